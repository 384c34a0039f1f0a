"""Text files and folders of them, analysed one file at a time."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from discdash.errors import DiscdashError
from discdash.files.decoding import decode_text
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.checks import MAX_CHARACTERS
from discdash.pipeline.result import Analysis
from discdash.progress import Progress, stage

STANDARD_INPUT = "-"
SUFFIXES = (".txt", ".text", ".md", "")
_MAX_BYTES = 4 * MAX_CHARACTERS + 4  # UTF-32, with a byte-order mark
_NOT_PLAIN_TEXT = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip or Word", b"{\\rtf": "an RTF"}


def text_files(paths: Sequence[str]) -> list[str]:
    """Each file as named, and the text files in and below each folder."""
    found = []
    for name in paths:
        path = Path(name)
        if name != STANDARD_INPUT and not path.exists():
            raise DiscdashError(
                f"{name} does not exist. Name a text file, a folder, or - for standard input."
            )
        found += _files_below(path) if name != STANDARD_INPUT and path.is_dir() else [name]
    return list(dict.fromkeys(found))


def _files_below(folder: Path) -> list[str]:
    files = [
        str(file)
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and file.suffix.lower() in SUFFIXES
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise DiscdashError(
            f"{folder} holds no file that ends in .txt, .text or .md, or has no extension. "
            "Name the files themselves."
        )
    return files


def read_text(stream: BinaryIO, source: str) -> str:
    data = stream.read(_MAX_BYTES + 1)
    for start, kind in _NOT_PLAIN_TEXT.items():
        if data.startswith(start):
            raise DiscdashError(f"{source} is {kind} file. Save it as plain text.")
    if len(data) > _MAX_BYTES:
        raise DiscdashError(
            f"{source} is past the limit of {MAX_CHARACTERS:,} characters. "
            "Split it into shorter texts."
        )
    return decode_text(data, source)


def analyze_files(
    analyzer: Analyzer,
    files: Sequence[str],
    progress: Progress,
    on_problem: Callable[[str], None],
) -> Iterator[tuple[str, Analysis]]:
    """A file that cannot be analysed is reported and passed over."""
    for at, name in enumerate(files):
        prefix = f"{name}: " if len(files) > 1 else ""
        step = stage(progress, at / len(files), (at + 1) / len(files), prefix)
        try:
            yield name, _analyze_file(analyzer, name, step)
        except DiscdashError as error:
            on_problem(str(error))
        except OSError as error:
            on_problem(f"{name}: {error.strerror}")


def _analyze_file(analyzer: Analyzer, name: str, progress: Progress) -> Analysis:
    if name == STANDARD_INPUT:
        source = "Standard input"
        return analyzer.analyze(read_text(sys.stdin.buffer, source), source, progress)
    with Path(name).open("rb") as stream:
        return analyzer.analyze(read_text(stream, name), name, progress)
