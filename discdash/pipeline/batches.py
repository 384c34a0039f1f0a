"""Many files, analysed one at a time."""

import io
import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from discdash.corpus.formats.sources import SourceFile
from discdash.errors import DiscdashError
from discdash.files.decoding import codec_name
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.result import Analysis
from discdash.progress import Progress, stage
from discdash.reading.files import MAX_BYTES, STANDARD_INPUT, TABLE_SUFFIXES, read_source
from discdash.reading.source import Source
from discdash.reading.tables import TextRow, read_text_table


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


def read_text(data: bytes, name: str, encoding: str = "", markup: str = "") -> Source:
    """As `read_source`, but whatever is wrong with a file costs only that file."""
    try:
        return read_source(data, name, encoding, markup)
    except (DiscdashError, MemoryError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise DiscdashError(
            f"{name} cannot be read ({cause}). Save it again, or as text."
        ) from error


def analyze_files(
    analyzer: Analyzer,
    files: Sequence[str],
    encoding: str,
    progress: Progress,
    on_problem: Callable[[str], None],
    folders: Sequence[str] = (),
    markup: str = "",
    column: str = "",
) -> Iterator[tuple[str, Analysis]]:
    """A file that cannot be analysed is reported and passed over. A table's rows are texts.

    Documents are named and grouped from the folder that holds all the files and `folders`.
    """
    whole = [Path(path) for path in map(os.path.abspath, files)]
    root = os.path.commonpath([*(x.parent for x in whole), *map(os.path.abspath, folders)])
    names = text_names([path.relative_to(root) for path in whole])
    for at, (file, (identifier, group)) in enumerate(zip(files, names, strict=True)):
        prefix = f"{file}: " if len(files) > 1 else ""
        step = stage(progress, at / len(files), (at + 1) / len(files), prefix)
        try:
            rows = _rows(file, encoding, markup, column)
        except DiscdashError as error:
            on_problem(str(error))
            continue
        except OSError as error:
            on_problem(f"{file}: {error.strerror}")
            continue
        for done, row in enumerate(rows):
            name = f"{file}#{row.id}" if row.id else file
            part = stage(step, done / len(rows), (done + 1) / len(rows))
            try:
                analysis = analyzer.analyze(row.source, _shown(name), part)
            except DiscdashError as error:
                on_problem(str(error))
                continue
            own_id = f"{identifier}/{row.id}" if row.id else identifier
            document = replace(analysis.document, id=own_id, genre=group, columns=row.columns)
            yield name, replace(analysis, document=document)


def _shown(file: str) -> str:
    return "Standard input" if file == STANDARD_INPUT else file


def _rows(file: str, encoding: str, markup: str, column: str) -> list[TextRow]:
    """A file that is no table is one row, with no id."""
    data = _content(file)
    if Path(file).suffix.lower() in TABLE_SUFFIXES and len(data) <= MAX_BYTES:
        opened = SourceFile(PurePosixPath(file), len(data), partial(io.BytesIO, data))
        opened = replace(opened, encoding=encoding and codec_name(encoding))
        if (table := read_text_table(opened, column, markup)) and table.rows:
            first, *others = table.rows
            return [replace(first, source=replace(first.source, notes=table.notes)), *others]
    return [TextRow("", read_text(data, _shown(file), encoding, markup), {})]


def _content(file: str) -> bytes:
    if file == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with Path(file).open("rb") as stream:
        return stream.read(MAX_BYTES + 1)
