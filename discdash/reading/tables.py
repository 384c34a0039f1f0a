"""Tables of texts, with one text in each row; and the reading that tables of groups share."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from discdash.corpus.formats.cells import NumberedRow, delimited_rows
from discdash.corpus.formats.grids import json_rows, usual_width
from discdash.corpus.formats.json_records import refuse
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.workbooks import read_sheets
from discdash.corpus.report import SEPARATORS, Place
from discdash.errors import DiscdashError, require_choice
from discdash.reading.lines import is_prose
from discdash.reading.source import Source

_ID_COLUMN = re.compile(r"(?i:(?:^|[\W_])(?:id|name|file|filename)$)|[a-z]I[dD]$")
_TEXT_COLUMN = re.compile(r"(?i)(?:^|[\W_])(?:text|essay|review|answer|response|comment)$")
_SAMPLE = 2_000  # lines that show the separator


@dataclass(frozen=True)
class TextRow:
    id: str
    source: Source
    columns: dict[str, str]


@dataclass(frozen=True)
class TextTable:
    text_column: str
    columns: list[str]
    rows: list[TextRow]
    notes: tuple[str, ...]


def read_text_table(file: SourceFile, column: str = "", markup: str = "") -> TextTable | None:
    """The texts in `column`, or else in the column with most prose. `None` if no column has any."""
    notes: list[str] = []
    if not (sheets := sheets_of(file)):
        return None
    sizes = {title: sum(len("".join(row)) for _, row in rows) for title, rows in sheets.items()}
    title = max(sizes, key=sizes.__getitem__)
    if len(sheets) > 1:
        notes.append(f"{file.name}: only the fullest sheet, {title!r}, is read.")
    header, body = _header_and_body(sheets[title], file.name, notes)
    cells = by_column(header, body, file.name)
    prose = [name for name, values in cells.items() if _holds_prose(name, values)]
    if column:
        require_choice("column", column, cells)
    elif "roles_guessed" in cells:  # a column of every table that discdash exports
        raise DiscdashError(
            f"{file.name} holds an export of relations, and no raw texts. Add it on the Data page, "
            "or with: discdash corpus add NAME FILE"
        )
    elif prose and not {"arg1", "arg2"} <= cells.keys():  # that is a table of relations
        # Distinct cells, because a prompt is repeated in many rows.
        column = max(prose, key=lambda name: sum(map(len, set(cells[name]))))
    else:
        return None
    texts = cells[column]
    notes.insert(0, f"{file.name}: each row is a text, from the column {column!r}.")
    rivals = [name for name in prose if name != column and 2 * len(set(cells[name])) > len(texts)]
    if rivals:
        notes.append(f"{file.name}: other columns of prose are not read: {', '.join(rivals)}.")
    if empty := texts.count(""):
        notes.append(f"{file.name}: {column!r} is empty in {empty:,} of {len(texts):,} rows.")
    id_column, ids = _ids(cells, column)
    groups = [name for name in cells if name not in (column, id_column, *rivals)]
    rows = [
        TextRow(
            ids[at],
            Source(text, markup or "plain"),
            {name: _one_line(cells[name][at]) for name in groups if cells[name][at]},
        )
        for at, text in enumerate(texts)
        if text
    ]
    return TextTable(column, list(cells), rows, (*notes, *file.guesses.values()))


def sheets_of(file: SourceFile) -> dict[str, list[NumberedRow]]:
    """Each sheet's rows, from the header on. Any file but a workbook is one sheet, called ""."""
    if file.head(4) == b"PK\x03\x04":
        sheets = read_sheets(file, keep_lines=True)
    elif file.path.suffix.lower() == ".jsonl":
        sheets = {"": json_rows(file, keep_lines=True)}
    else:
        lines = file.lines()
        start = 1 if lines[0].startswith("sep=") else 0  # Excel's line that names the separator
        separator = _separator(lines[start : start + _SAMPLE])
        sheets = {"": delimited_rows(lines, start, separator, file.name, refuse, keep_lines=True)}
    return {title: _below_title(rows) for title, rows in sheets.items() if rows}


def _below_title(rows: list[NumberedRow]) -> list[NumberedRow]:
    """A title fills one cell. So does the header ",text", which pandas writes for one column."""
    has_two_columns = usual_width(rows) == 2
    for at, (_, row) in enumerate(rows):
        if len(row) - row.count("") > 1 or (has_two_columns and any(row[1:])):
            return rows[at:]
    return rows


def by_column(
    header: Sequence[str], rows: Sequence[NumberedRow], file: str
) -> dict[str, list[str]]:
    """Each column's cells. A column with no name, or with a repeated one, goes by its number."""
    for line, row in rows:
        if any(row[len(header) :]):
            raise Place(file, line).error(
                "more cells than columns", "Put quotes around each cell that holds the separator."
            )
    columns: dict[str, list[str]] = {}
    for at, written in enumerate(map(_one_line, header)):
        name = written if written and written not in columns else f"column {at + 1}"
        columns[name] = [row[at] if at < len(row) else "" for _, row in rows]
    return columns


def _separator(lines: Sequence[str]) -> str:
    """The one that gives most rows the same number of cells. One column needs no separator."""
    evenness = {"\x1f": 0.0}
    for separator in SEPARATORS.values():
        try:
            rows = [row for row in csv.reader(lines, delimiter=separator) if any(row)]
        except csv.Error:  # an overlong cell, from a quote that this separator leaves open
            continue
        for width, count in Counter(map(len, rows)).most_common(1):
            # A lone column of unquoted prose has commas too, with spaces after them.
            is_lone = len(rows[0]) == 1 or is_prose(lines[0])
            is_punctuation = is_lone and rows[-1][-1].startswith(" ")
            if width > 1 and count > len(rows) / 2 and not is_punctuation:
                evenness[separator] = count / len(rows)
    return max(evenness, key=evenness.__getitem__)


def _header_and_body(
    rows: Sequence[NumberedRow], file: str, notes: list[str]
) -> tuple[list[str], Sequence[NumberedRow]]:
    """The first row is the header, unless it looks like data."""
    header = rows[0][1]
    body = [(line, row) for line, row in rows if row != header]
    seen = {pair for _, row in body for pair in enumerate(row) if pair[1]}
    is_data = any(
        cell.isdigit() or (at, cell) in seen or (is_prose(cell) and not cell.endswith("?"))
        for at, cell in enumerate(header)
    )
    if is_data and not any(map(_ID_COLUMN.search, header)):
        notes.append(f"{file} seems to have no header, so its columns are known by their numbers.")
        return [""] * usual_width(rows), rows
    return header, body


def _holds_prose(name: str, cells: Sequence[str]) -> bool:
    sample = [cell for cell in cells if cell][:200]
    if _TEXT_COLUMN.search(name) and any(len(cell.split()) > 3 for cell in sample):
        return True
    return sum(map(is_prose, sample)) > len(sample) / 4


def _ids(cells: dict[str, list[str]], text_column: str) -> tuple[str, list[str]]:
    """The column that names the texts and its values, or else the rows' numbers."""
    count = len(cells[text_column])
    for name, values in cells.items():
        ids = [_one_line(value) for value in values]
        if name != text_column and _ID_COLUMN.search(name) and len(set(ids) - {""}) == count:
            return name, ids
    return "", [str(number).zfill(len(str(count))) for number in range(1, count + 1)]


def _one_line(cell: str) -> str:
    return " ".join(cell.split())
