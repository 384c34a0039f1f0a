"""The check that a command makes on its output file, before it does any work."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from discdash.errors import DiscdashError


def check_output(
    output: Path | None, suffixes: Collection[str], inputs: Iterable[str | Path | None] = ()
) -> None:
    """Refuse a file that the command must not write. None, for standard output, passes.

    `suffixes` are those that the command writes, such as ".csv"; "" allows a name without one.
    `inputs` are the arguments that it reads: files, folders, "-" for standard input, or names of
    stored things. Every file that is already in an input folder counts as an input.
    """
    if output is None:
        return
    if output.is_dir():
        raise DiscdashError(f"{output} is a folder. Name a file in it.")
    if output.exists():
        if any(_holds(source, output) for source in inputs if source):
            raise DiscdashError(f"{output} is an input of this command. Write to another file.")
        if not output.is_file():
            raise DiscdashError(f"{output} is not an ordinary file. Write to another file.")
        if not os.access(output, os.W_OK):
            raise DiscdashError(f"{output} is read-only. Write to another file.")
    if output.suffix.lower() not in suffixes:
        allowed = ", ".join(suffix for suffix in suffixes if suffix)
        raise DiscdashError(f"{output}: name a file that ends in {allowed}.")


def _holds(source: str | Path, file: Path) -> bool:
    """Whether `source` is this file, under any name or link, or a folder with the file in it."""
    try:
        path = Path("/dev/stdin" if source == "-" else source).expanduser()
        return any(place.samefile(path) for place in (file, *file.resolve().parents))
    except (OSError, RuntimeError):  # it is a name, and no path
        return False
