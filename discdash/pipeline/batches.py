"""Many files, analysed one at a time."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.result import Analysis
from discdash.progress import Progress, stage
from discdash.reading.files import MAX_BYTES, STANDARD_INPUT, read_source


def one_line(text: str) -> str:
    """No line ends, and no control characters for a terminal to act on."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def text_names(paths: Sequence[PurePath]) -> list[tuple[str, str]]:
    """For each file in a folder: an id of its own, and its group, which is its top subfolder."""

    def written(path: PurePath) -> str:
        return one_line(unicodedata.normalize("NFC", path.as_posix()))

    bare = [written(path.with_suffix("")) for path in paths]
    uses = Counter(bare)
    ids = [x if uses[x] == 1 else written(path) for x, path in zip(bare, paths, strict=True)]
    return [(each, each.partition("/")[0] if "/" in each else "") for each in ids]


def analyze_files(
    analyzer: Analyzer,
    files: Sequence[str],
    encoding: str,
    progress: Progress,
    on_problem: Callable[[str], None],
    folders: Sequence[str] = (),
) -> Iterator[tuple[str, Analysis]]:
    """A file that cannot be analysed is reported and passed over.

    Documents are named and grouped from the folder that holds all the files and `folders`.
    """
    whole = [Path(path) for path in map(os.path.abspath, files)]
    root = os.path.commonpath([*(x.parent for x in whole), *map(os.path.abspath, folders)])
    names = text_names([path.relative_to(root) for path in whole])
    for at, (file, (identifier, group)) in enumerate(zip(files, names, strict=True)):
        prefix = f"{file}: " if len(files) > 1 else ""
        step = stage(progress, at / len(files), (at + 1) / len(files), prefix)
        name = "Standard input" if file == STANDARD_INPUT else file
        try:
            analysis = analyzer.analyze(read_source(_content(file), name, encoding), name, step)
        except DiscdashError as error:
            on_problem(str(error))
        except OSError as error:
            on_problem(f"{file}: {error.strerror}")
        else:
            document = replace(analysis.document, id=identifier, genre=group)
            yield file, replace(analysis, document=document)


def _content(file: str) -> bytes:
    if file == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with Path(file).open("rb") as stream:
        return stream.read(MAX_BYTES + 1)
