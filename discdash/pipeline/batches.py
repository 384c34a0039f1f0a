"""Many files, analysed one at a time."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.result import Analysis
from discdash.pipeline.text.files import MAX_BYTES, STANDARD_INPUT, read_source
from discdash.progress import Progress, stage


def analyze_files(
    analyzer: Analyzer,
    files: Sequence[str],
    encoding: str,
    progress: Progress,
    on_problem: Callable[[str], None],
) -> Iterator[tuple[str, Analysis]]:
    """A file that cannot be analysed is reported and passed over."""
    for at, file in enumerate(files):
        prefix = f"{file}: " if len(files) > 1 else ""
        step = stage(progress, at / len(files), (at + 1) / len(files), prefix)
        name = "Standard input" if file == STANDARD_INPUT else file
        try:
            yield file, analyzer.analyze(read_source(_content(file), name, encoding), name, step)
        except DiscdashError as error:
            on_problem(str(error))
        except OSError as error:
            on_problem(f"{file}: {error.strerror}")


def _content(file: str) -> bytes:
    if file == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with Path(file).open("rb") as stream:
        return stream.read(MAX_BYTES + 1)
