"""A table with a row for each file, whose other columns are ways to group the texts."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from discdash.corpus.formats.cells import NumberedRow
from discdash.corpus.formats.grids import Grid, read_grids, usual_width
from discdash.corpus.formats.recognition import Kind, kind_of
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.report import ImportReport, Place
from discdash.errors import DiscdashError
from discdash.reading.files import SUFFIXES

Columns = dict[str, dict[str, str]]
"""For each text's id, its value in each column."""


def columns_from(
    tables: Sequence[SourceFile], ids: Sequence[str], report: ImportReport, insist: bool
) -> Columns:
    """Unless told to `insist`, a table that names none of the texts is passed over."""
    finder = _TextFinder(ids)
    columns: Columns = defaultdict(dict)
    for file in tables:
        try:
            for identifier, values in _read(file, finder, report).items():
                columns[identifier] |= values
        except _NoGroups as error:
            if insist:
                raise
            report.warn(f"Not used to group the texts: {error}")
        for notice in file.guesses.values():
            report.warn(notice)
    for identifier in ids:
        if columns and identifier not in columns:
            report.flaw("Texts that the table of groups has no row for", identifier)
    _warn_of_spellings(columns, report)
    return dict(columns)


def names_texts(file: SourceFile, ids: Sequence[str]) -> bool:
    """Whether a column of this table holds the names of most of these texts, or mostly such."""
    try:
        named, _, grid = _key_column(file, _TextFinder(ids))
    except DiscdashError:
        return False
    return grid is not None and 2 * named > min(len(ids), len(grid.rows))


def _warn_of_spellings(columns: Columns, report: ImportReport) -> None:
    first: dict[tuple[str, str], str] = {}
    for column, value in sorted({pair for values in columns.values() for pair in values.items()}):
        key = column, unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        if first.setdefault(key, value) != value:
            kind = "Groups that differ only in spelling, and were kept apart"
            report.flaw(kind, f"{first[key]!r} and {value!r} in {column}")


class _NoGroups(DiscdashError):
    """The file is some other table."""


class _TextFinder:
    """Finds a text by its name, with or without folders, extension and leading zeros."""

    def __init__(self, ids: Sequence[str]) -> None:
        self.example = ids[0] if ids else "essay-1"
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._endings: dict[str, list[str]] = defaultdict(list)
        for identifier in ids:
            name = _without_zeros(_plain(identifier))
            self._whole[name].append(identifier)
            for ending in _endings(name):
                self._endings[ending].append(identifier)

    def find(self, cell: str) -> list[str]:
        name = _plain(cell)
        suffix = PurePosixPath(name).suffix
        for written in (name, name.removesuffix(suffix)) if suffix in SUFFIXES else (name,):
            key = _without_zeros(written)
            # A cell may also hold more of the path than the text's name does.
            longer = (self._whole[each] for each in _endings(key) if each in self._whole)
            if found := self._whole.get(key) or self._endings.get(key) or next(longer, None):
                exact = [each for each in found if written in _endings(_plain(each))]
                return exact or found
        return []


def _endings(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("\\", "/").split())


def _without_zeros(name: str) -> str:
    """A spreadsheet turns 001 into 1, and pandas may turn that into 1.0."""
    return re.sub(r"(?<!\d)0+(?=\d)|(?<=\d)\.0$", "", name)


def _key_column(file: SourceFile, finder: _TextFinder) -> tuple[int, int, Grid | None]:
    """How many texts the best column names, its position, and its sheet."""
    kind = Kind.WORKBOOK if kind_of(file) is Kind.WORKBOOK else Kind.TEXT
    best: tuple[int, int, Grid | None] = 0, 0, None
    for grid in read_grids(file, kind, {}):
        rows = grid.all_rows
        for at in range(usual_width(rows)):
            cells = (row[at] for _, row in rows if at < len(row))
            named = len({each for cell in cells for each in finder.find(cell)})
            if named > best[0]:
                best = named, at, grid
    return best


def _is_own_output(grid: Grid) -> bool:
    """A table of relations or of rates that discdash wrote, which also names the texts."""
    names = grid.all_rows[0][1]
    return {"arg1", "arg2"} <= set(names) or any(name.startswith("type: ") for name in names)


def _read(file: SourceFile, finder: _TextFinder, report: ImportReport) -> Columns:
    named, key, grid = _key_column(file, finder)
    if grid is None:
        example = finder.example
        raise _NoGroups(f"{file.name} has no column of the texts' names, such as {example!r}.")
    if _is_own_output(grid):
        raise _NoGroups(f"{file.name} is a table of results.")
    header, rows = _header_and_rows(grid, key, finder, report)
    if not header:
        raise _NoGroups(f"{file.name} has no column besides that of the texts' names.")
    columns: Columns = {}
    for line, cells in rows:
        place, name = Place(grid.name, line), "".join(cells[key : key + 1])
        values = {column: cells[at] for at, column in header.items() if "".join(cells[at : at + 1])}
        if not (found := finder.find(name)):
            report.flaw("Rows of the table of groups that name no text", place)
        elif len(found) > 1:
            cause = f"{name!r} could be {found[0]} or {found[1]}"
            raise place.error(cause, "Write each name in full, with its subfolder.")
        elif any(cells[len(grid.layout.header) :]):
            raise place.error("more cells than columns", "Put quotes around a cell with a comma.")
        elif columns.setdefault(found[0], values) != values:
            raise place.error(f"a second row for {name!r}, with other values", "Remove one.")
    report.remarks.append(f"{grid.name} groups {named:,} texts by: {', '.join(header.values())}.")
    return columns


def _header_and_rows(
    grid: Grid, key: int, finder: _TextFinder, report: ImportReport
) -> tuple[Mapping[int, str], list[NumberedRow]]:
    """The header is the first row, unless that names a text. Columns without one get numbers."""
    rows = grid.all_rows
    first = rows[0][1]
    if finder.find("".join(first[key : key + 1])):
        report.warn(f"{grid.name} has no header row, so its columns are known by their numbers.")
        first = []
    header: dict[int, str] = {}
    for at in range(len(grid.layout.header)):
        name = "".join(first[at : at + 1])
        if at != key:
            header[at] = name if name and name not in header.values() else f"column {at + 1}"
    body = rows[1:] if first else rows
    filled = {at for _, cells in body for at, cell in enumerate(cells) if cell}
    kept = {at: name for at, name in header.items() if at in filled}
    return kept, [row for row in rows if row[1] != first]
