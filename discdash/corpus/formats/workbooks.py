"""The sheets of an xlsx workbook, with each cell as the spreadsheet shows it."""

import datetime
import io
import re
import warnings
from bisect import bisect_left, bisect_right
from typing import Any

from discdash.corpus.formats.cells import NumberedRow, filled
from discdash.corpus.formats.sources import SourceFile, checked_members
from discdash.corpus.limits import MAX_TABLE_COLUMNS
from discdash.corpus.report import Place

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell [^>]*?ref=.([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})")


def read_sheets(file: SourceFile, keep_lines: bool = False) -> dict[str, list[NumberedRow]]:
    """The sheets that are not empty, by title."""
    import openpyxl

    checked_members(file)  # for its limits
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            sheets = {sheet.title: _rows(sheet, keep_lines) for sheet in book.worksheets}
            return {title: rows for title, rows in sheets.items() if rows}
    except Exception as error:  # openpyxl lets through whatever its XML parser raises
        raise Place(file.name).error(
            "not a readable xlsx workbook", "Save it again as xlsx, or as CSV."
        ) from error


def _rows(sheet: Any, keep_lines: bool) -> list[NumberedRow]:
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut the table short
    rows: list[NumberedRow] = []
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [cell_text(value) for value in values[:MAX_TABLE_COLUMNS]]
        rows += filled([(line, cells)], keep_lines)
    _fill_merged(sheet, rows)
    return rows


def _fill_merged(sheet: Any, rows: list[NumberedRow]) -> None:
    """A cell merged downwards is stored in its first row only, and holds for all of them."""
    from openpyxl.utils import column_index_from_string

    # Only the mode that builds every cell of a sheet, used or not, offers the merged ranges.
    with sheet._get_source() as source:
        ranges = _MERGED.findall(source.read())
    lines = [line for line, _ in rows]
    for letters, top, bottom in ranges:
        column = column_index_from_string(letters.decode()) - 1
        covered = rows[bisect_left(lines, int(top)) : bisect_right(lines, int(bottom))]
        if covered and covered[0][0] == int(top) and column < len(covered[0][1]):
            for _, cells in covered[1:]:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = covered[0][1][column]


def cell_text(value: object) -> str:
    """A typed value as a spreadsheet shows it."""
    if value is None or value != value:  # NaN is how pandas writes an empty cell
        return ""
    if isinstance(value, list):  # tokens, or several senses
        return " ".join(str(item) for item in value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value).encode(errors="replace").decode()  # JSON can hold half a surrogate pair
