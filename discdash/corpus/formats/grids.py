"""CSV, TSV, xlsx and JSON Lines, each as rows of text cells."""

import csv
import datetime
import io
import itertools
import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from discdash.corpus.formats.columns import REQUIRED, match_columns
from discdash.corpus.formats.json_records import json_records
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile, checked_members
from discdash.corpus.limits import MAX_TABLE_COLUMNS
from discdash.corpus.report import Place

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

_DELIMITERS = "\t,;|"
_INVISIBLE = re.compile("[\0\xad\u200b\ufeff]")
_HEADER_WITHIN = 50


@dataclass
class Grid:
    name: str  # of the file, and of the sheet if there are several
    header: Row
    rows: list[Row]
    sheet: str = ""


def read_grids(file: SourceFile, kind: Kind, chosen: Mapping[str, str]) -> list[Grid]:
    if kind is Kind.WORKBOOK:
        sheets = {title: rows for title, rows in _sheets(file).items() if rows}
        return [
            _grid(
                f"{file.name}, sheet {title}" if len(sheets) > 1 else file.name, rows, chosen, title
            )
            for title, rows in sheets.items()
        ]
    rows = _json_rows(file) if kind is Kind.JSON_TABLE else _delimited_rows(file, chosen)
    return [_grid(file.name, rows, chosen)] if rows else []


def has_header(text: str, chosen: Mapping[str, str]) -> bool:
    """Whether a line near the start of this text names all the required columns."""
    return _best_header(text.split("\n"), chosen)[0] == len(REQUIRED)


def _grid(name: str, rows: list[Row], chosen: Mapping[str, str], sheet: str = "") -> Grid:
    start = max(range(len(rows[:_HEADER_WITHIN])), key=lambda at: _fitness(rows[at][1], chosen))
    return Grid(name, rows[start], rows[start + 1 :], sheet)


def _fitness(cells: Sequence[str], chosen: Mapping[str, str]) -> tuple[int, int]:
    """How much a row looks like the header, and not like a title above it."""
    roles = match_columns(cells[:MAX_TABLE_COLUMNS], chosen).keys() & REQUIRED
    return len(roles), min(sum(map(bool, cells)), len(REQUIRED))


def _best_header(lines: Sequence[str], chosen: Mapping[str, str]) -> tuple[int, int, str]:
    """The number of required columns found, the index of their line, and its delimiter."""
    filled = ((at, line) for at, line in enumerate(lines) if line.strip(_DELIMITERS + " "))
    options = [
        (_fitness([cell.strip() for cell in line.split(mark)], chosen), -at, line.count(mark), mark)
        for at, line in itertools.islice(filled, _HEADER_WITHIN)
        for mark in _DELIMITERS
    ]
    (roles, _), at, _, delimiter = max(options, default=((0, 0), 0, 0, ","))
    return roles, -at, delimiter


def _delimited_rows(file: SourceFile, chosen: Mapping[str, str]) -> list[Row]:
    lines = file.lines()
    _, start, delimiter = _best_header(lines, chosen)
    literal = _filled(
        [(at, line.split(delimiter)) for at, line in enumerate(lines[start:], start + 1)]
    )
    # Many programs write TSV with no quoting, and then a quote that opens a cell is just text.
    is_even = len({len(cells) for _, cells in literal}) == 1
    quoted: list[Row] = []
    try:
        quoted.extend(_quoted_rows(lines, start, delimiter))
    except csv.Error as error:
        line = quoted[-1][0] if quoted else start + 1
        if "field limit" in str(error):
            cause = f"a cell is past the limit of {csv.field_size_limit():,} characters"
            raise Place(file.name, line).error(cause, "Shorten it, or close its quote.") from None
        if is_even:
            return literal
        raise Place(file.name, line).error(
            "a quote that opens a cell is not closed at the cell's end",
            'Put the cell in quotes, and double each quote inside it: "say ""no""".',
        ) from None
    quoted = _filled(quoted)
    return literal if is_even and len(literal) > len(quoted) else quoted


def _quoted_rows(lines: Sequence[str], start: int, delimiter: str) -> Iterator[Row]:
    """Each row's place is given before it is read, so a caller knows where reading failed."""
    padded = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    source = (padded.sub('"', line) + "\n" for line in lines[start:])
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        cells: list[str] = []
        yield start + reader.line_num + 1, cells
        if (row := next(reader, None)) is None:
            return
        cells += row


def _filled(rows: Sequence[Row]) -> list[Row]:
    cleaned = ((line, [_clean(cell) for cell in cells]) for line, cells in rows)
    return [(line, cells) for line, cells in cleaned if any(cells)]


def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def _json_rows(file: SourceFile) -> list[Row]:
    records = list(json_records(file))
    keys = list(dict.fromkeys(key for _, record in records for key in record))[:MAX_TABLE_COLUMNS]
    rows = [(line, [_cell(record.get(key)) for key in keys]) for line, record in records]
    return _filled([(1, keys), *rows])


def _sheets(file: SourceFile) -> dict[str, list[Row]]:
    import openpyxl

    checked_members(file)  # for its limits
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            return {sheet.title: _sheet_rows(sheet) for sheet in book.worksheets}
    except Exception as error:  # openpyxl lets through whatever its XML parser raises
        raise Place(file.name).error(
            "not a readable xlsx workbook", "Save it again as xlsx, or as CSV."
        ) from error


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut the table short
    rows: list[Row] = []
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        rows += _filled([(line, [_cell(value) for value in values[:MAX_TABLE_COLUMNS]])])
    return rows


def _cell(value: object) -> str:
    """A typed value as the user saw it."""
    if value is None or value != value:  # NaN is how pandas writes an empty cell
        return ""
    if isinstance(value, list):  # tokens, or several senses
        return " ".join(str(item) for item in value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value).encode(errors="replace").decode()  # JSON can hold half a surrogate pair
