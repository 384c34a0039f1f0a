"""A table with a row for each file, whose other columns are ways to group the texts."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from discdash.corpus.formats.cells import NumberedRow, filled
from discdash.corpus.formats.grids import usual_width
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.report import ImportReport, Place
from discdash.errors import DiscdashError
from discdash.reading.files import SUFFIXES
from discdash.reading.tables import by_column, sheets_of

Columns = dict[str, dict[str, str]]
"""For each text's id, its value in each column."""


def columns_from(
    tables: Sequence[SourceFile], ids: Sequence[str], report: ImportReport, insist: bool
) -> Columns:
    """A table that gives no groups is an error with `insist`, and otherwise a warning."""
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
    """Whether one column names over half of these texts, or names a text in over half its rows."""
    try:
        sheet = _best_sheet(file, _TextFinder(ids))
    except DiscdashError:
        return False
    return sheet is not None and 2 * sheet.named > min(len(ids), len(sheet.rows) - 1)


def _warn_of_spellings(columns: Columns, report: ImportReport) -> None:
    first: dict[tuple[str, str], str] = {}
    for column, value in sorted({pair for values in columns.values() for pair in values.items()}):
        key = column, unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        if first.setdefault(key, value) != value:
            kind = "Groups that differ only in spelling, and were kept apart"
            report.flaw(kind, f"{first[key]!r} and {value!r} in {column}")


class _NoGroups(DiscdashError):
    """The table names none of the texts, or says nothing about them."""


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


class _Sheet(NamedTuple):
    name: str  # the file's, and the sheet's if there are several
    rows: list[NumberedRow]
    key: int  # the column of the texts' names
    named: int  # how many texts that column names


def _best_sheet(file: SourceFile, finder: _TextFinder) -> _Sheet | None:
    """The sheet and column that name most texts, if any names one."""
    sheets, candidates = sheets_of(file), []
    for title, rows in sheets.items():
        name = f"{file.name}, sheet {title}" if len(sheets) > 1 else file.name
        rows = filled(rows)  # each cell as one line
        for at in range(usual_width(rows)):
            cells = (row[at] for _, row in rows if at < len(row))
            if named := {each for cell in cells for each in finder.find(cell)}:
                candidates.append(_Sheet(name, rows, at, len(named)))
    return max(candidates, key=lambda sheet: sheet.named, default=None)


def _read(file: SourceFile, finder: _TextFinder, report: ImportReport) -> Columns:
    if not (sheet := _best_sheet(file, finder)):
        example = finder.example
        raise _NoGroups(f"{file.name} has no column of the texts' names, such as {example!r}.")
    header = sheet.rows[0][1]
    # The tables of relations and of rates that discdash writes name the texts too.
    if {"arg1", "arg2"} <= set(header) or any(name.startswith("type: ") for name in header):
        raise _NoGroups(f"{file.name} is a table of results.")
    if sheet.key >= len(header) or finder.find(header[sheet.key]):
        report.warn(f"{sheet.name} has no header row, so its columns are known by their numbers.")
        header = [""] * usual_width(sheet.rows)
    body = [(line, row) for line, row in sheet.rows if row != header]
    cells = by_column(header, body, sheet.name)
    names = cells.pop(list(cells)[sheet.key])
    cells = {column: values for column, values in cells.items() if any(values)}
    if not cells:
        raise _NoGroups(f"{file.name} has no column besides that of the texts' names.")

    columns: Columns = {}
    for at, (line, _) in enumerate(body):
        place, name = Place(sheet.name, line), names[at]
        groups = {column: values[at] for column, values in cells.items() if values[at]}
        if not (found := finder.find(name)):
            report.flaw("Rows of the table of groups that name no text", place)
        elif len(found) > 1:
            cause = f"{name!r} could be {found[0]} or {found[1]}"
            raise place.error(cause, "Write each name in full, with its subfolder.")
        elif columns.setdefault(found[0], groups) != groups:
            raise place.error(f"a second row for {name!r}, with other values", "Remove one.")
    report.remarks.append(f"{sheet.name} groups {sheet.named:,} texts by: {', '.join(cells)}.")
    return columns
