"""Text files, analysed one at a time."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.result import Analysis
from discdash.pipeline.text.files import MAX_BYTES, STANDARD_INPUT, read_source
from discdash.progress import Progress, stage


def read_text(stream: BinaryIO, source: str) -> str:
    return read_source(stream.read(MAX_BYTES + 1), source).text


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
