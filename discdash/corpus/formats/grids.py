"""CSV, TSV, xlsx and JSON Lines, each as a header and rows: which sheet, separator and row."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from discdash.corpus.formats.cells import NumberedRow, delimited_rows, filled, split_line
from discdash.corpus.formats.columns import REQUIRED, match_columns
from discdash.corpus.formats.json_records import json_records, refuse
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.workbooks import cell_text, read_sheets
from discdash.corpus.limits import MAX_TABLE_COLUMNS
from discdash.corpus.report import SEPARATORS, Defect, Place, TableLayout
from discdash.corpus.senses import leaf_sense, pdtb_sense
from discdash.errors import require_choice

_HEADER_WITHIN = 50


@dataclass
class Grid:
    name: str  # of the file, and of the sheet if there are several
    header: NumberedRow
    rows: list[NumberedRow]
    layout: TableLayout

    @property
    def all_rows(self) -> list[NumberedRow]:
        """With the header, if the file has one."""
        return [self.header, *self.rows] if self.header[0] else self.rows


def read_grids(
    file: SourceFile,
    kind: Kind,
    chosen: Mapping[str, str],
    options: ImportOptions | None = None,
    set_aside: Callable[[Defect], None] = refuse,
) -> list[Grid]:
    options = options or ImportOptions()
    if kind is Kind.WORKBOOK:
        return _sheet_grids(file, chosen, options)
    if kind is Kind.JSON_TABLE:
        rows = json_rows(file, set_aside)
        if not rows:
            return []
        layout = TableLayout(file.name, rows[0][1], header_row=None)
        return [Grid(file.name, rows[0], rows[1:], layout)]
    lines = file.lines()
    delimiter = options.delimiter or _delimiter(lines, chosen)
    if not (opening := _opening(lines, delimiter)):
        return []
    header_row = _header_row(opening, chosen, options.header_row)
    start = max(header_row - 1, 0)
    rows = delimited_rows(lines, start, delimiter, file.name, set_aside)
    above = filled((at, line.split(delimiter)) for at, line in enumerate(lines[:start], 1))
    grid = _grid(file, above + rows, header_row)
    grid.layout.separator = delimiter
    return [grid]


def has_header(text: str, chosen: Mapping[str, str]) -> bool:
    """Whether a line near the start of this text names all the required columns."""
    lines = text.split("\n")
    rows = _opening(lines, _delimiter(lines, chosen))
    return any(_roles_named(cells, chosen) == len(REQUIRED) for _, cells in rows)


def _sheet_grids(file: SourceFile, chosen: Mapping[str, str], options: ImportOptions) -> list[Grid]:
    sheets = read_sheets(file)
    if options.sheet:
        require_choice("sheet", options.sheet, sheets)
    grids = []
    for title, rows in sheets.items():
        header_row = _header_row(rows[:_HEADER_WITHIN], chosen, options.header_row)
        is_too_short = not options.sheet and len(sheets) > 1 and header_row > rows[-1][0]
        if options.sheet in ("", title) and not is_too_short:
            grids.append(grid := _grid(file, rows, header_row))
            if len(sheets) > 1:
                grid.name += f", sheet {title}"
            grid.layout.sheet, grid.layout.sheets = title, list(sheets)
    return grids


def _grid(file: SourceFile, rows: list[NumberedRow], header_row: int) -> Grid:
    below = [row for row in rows if row[0] > header_row]
    if header_row:
        header = next((cells for line, cells in rows if line == header_row), None)
        if header is None:
            raise Place(file.name, header_row).error(
                "this row is empty or unreadable, so it is no header", "Choose another row."
            )
    else:
        header = [str(at + 1) for at in range(min(usual_width(rows), MAX_TABLE_COLUMNS))]
    names = [name or str(at + 1) for at, name in enumerate(header[:MAX_TABLE_COLUMNS])]
    above = sum(line < header_row for line, _ in rows)
    layout = TableLayout(file.name, names, header_row, rows_above=above)
    return Grid(file.name, (header_row, header), below, layout)


def usual_width(rows: Sequence[NumberedRow]) -> int:
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _roles_named(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    """Count the required columns that a row names. Without the sense column, none counts."""
    named = {role: name for role, name in chosen.items() if not name.isdecimal()}
    roles = match_columns(cells[:MAX_TABLE_COLUMNS], named).keys() & REQUIRED
    return len(roles) if roles & {"sense", *named} else 0


def _header_row(rows: Sequence[NumberedRow], chosen: Mapping[str, str], given: int | None) -> int:
    """The row that names most roles; else the first full one, unless it looks like data."""
    if given is not None:
        return given

    def fitness(row: NumberedRow) -> tuple[int, int]:
        return _roles_named(row[1], chosen), min(sum(map(bool, row[1])), len(REQUIRED))

    line, cells = max(rows, key=fitness)
    if _roles_named(cells, chosen):
        return line
    values = {pair for at, row in rows if at > line and row != cells for pair in enumerate(row)}
    is_data = any(
        cell and (pdtb_sense(cell) or leaf_sense(cell) or (at, cell) in values)
        for at, cell in enumerate(cells)
    )
    return 0 if is_data else line


def _opening(lines: Sequence[str], delimiter: str) -> list[NumberedRow]:
    numbered = ((at, line) for at, line in enumerate(lines, 1) if line.strip(delimiter + " "))
    first = itertools.islice(numbered, _HEADER_WITHIN)
    return filled((at, split_line(line, delimiter)) for at, line in first)


def _delimiter(lines: Sequence[str], chosen: Mapping[str, str]) -> str:
    """The one under which a row names most roles; else that which gives the evenest table."""

    def fitness(delimiter: str) -> tuple[int, int, int]:
        rows = _opening(lines, delimiter)
        width = usual_width(rows)
        roles = max((_roles_named(cells, chosen) for _, cells in rows), default=0)
        return roles, min(width, len(REQUIRED)), sum(len(cells) == width for _, cells in rows)

    return max(SEPARATORS.values(), key=fitness)


def json_rows(
    file: SourceFile, set_aside: Callable[[Defect], None] = refuse, keep_lines: bool = False
) -> list[NumberedRow]:
    """The objects' keys as a header, and then a row for each object."""
    records = list(json_records(file, set_aside))
    keys = list(dict.fromkeys(key for _, record in records for key in record))[:MAX_TABLE_COLUMNS]
    rows = [(line, [cell_text(record.get(key)) for key in keys]) for line, record in records]
    return filled([(1, keys), *rows], keep_lines)
