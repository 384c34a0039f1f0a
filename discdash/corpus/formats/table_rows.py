"""From the tables among a corpus's files to rows whose cells are known by their roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from discdash.corpus.formats.columns import UnmappedColumns, match_columns, missing_roles
from discdash.corpus.formats.grids import Grid, has_header, read_grids, usual_width
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.table_labels import are_pdtb_senses, senses_in
from discdash.corpus.model import Origin
from discdash.corpus.predicted import predicted_note
from discdash.corpus.report import Defect, Place
from discdash.corpus.senses import TYPES
from discdash.corpus.splits import SPELLINGS, split_in_path, split_name
from discdash.files.spreadsheet import without_guard

_OWN_COLUMNS = frozenset({"group", "arg1_spans", "arg2_spans"})
_BEFORE_GROUPINGS = "roles_guessed"  # in a corpus's table, the user's own columns follow this one


@dataclass
class TableRecord:
    place: Place
    cells: dict[str, str]  # by role
    senses: Sequence[str] = ()
    origin: Origin = "annotated"
    groups: dict[str, str] = field(default_factory=dict)  # of its document, by column


def read_records(reading: Reading) -> list[TableRecord]:
    chosen = reading.options.columns
    defects: list[Defect] = []
    grids = [
        (file, grid)
        for file, kind in _table_files(reading)
        for grid in read_grids(file, kind, chosen, reading.options, defects.append)
    ]
    usable = [(file, grid) for file, grid in grids if _is_usable(grid, grids, reading)]
    names = {grid.name for _, grid in usable}
    for defect in defects:
        if defect.place.file in names or not grids:
            reading.set_aside(defect)
    records = []
    # With none usable, the message is about the largest, which is most likely the one meant.
    for file, grid in usable or sorted(grids, key=lambda pair: -len(pair[1].rows)):
        split = SPELLINGS.get(split_name(grid.layout.sheet)) or split_in_path(file.path)
        # One table is the whole corpus, whatever it is called.
        records += _records(grid, split if len(usable) > 1 else "", reading)
    for grid in (grid for _, grid in grids if grid.name not in names):
        reading.report.warn(
            f"{grid.name}: not read, since it lacks the arguments or the sense "
            f"(rows: {len(grid.all_rows):,})."
        )
    return records


def _is_usable(grid: Grid, grids: Sequence[tuple[SourceFile, Grid]], reading: Reading) -> bool:
    chosen, header = reading.options.columns, grid.header[1]
    if missing_roles(match_columns(header, chosen), chosen):
        return False
    is_named = not chosen.get("sense", "").isdecimal()
    if is_named or split_name(grid.layout.sheet) in SPELLINGS:
        return True
    # Column numbers fit any sheet, also one of notes.
    siblings = (each for _, each in grids if each.layout.file == grid.layout.file)
    return grid is max(siblings, key=lambda each: len(each.rows))


def _table_files(reading: Reading) -> list[tuple[SourceFile, Kind]]:
    files = [
        (file, kind)
        for kind in (Kind.WORKBOOK, Kind.JSON_TABLE, Kind.TEXT)
        for file in reading.of_kind(kind)
        if file.path.name != "splits.md"
    ]
    return [
        (file, kind)
        for file, kind in files
        if len(files) == 1
        or kind is Kind.JSON_TABLE
        or file.path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm")
        or has_header(file.opening(), reading.options.columns)
    ]


def _records(grid: Grid, split: str, reading: Reading) -> list[TableRecord]:
    columns, header = _columns(grid, reading), grid.header[1]
    grid.layout.columns = {role: grid.layout.header[at] for role, at in columns.items()}
    reading.report.tables.append(grid.layout)
    width, sense = usual_width(grid.rows), columns["sense"]
    labels = {cells[sense] for _, cells in grid.rows if sense < len(cells) <= width}

    def is_shifted(cells: list[str]) -> bool:
        """Whether an extra separator has moved the cells, even if the last one is empty."""
        if any(cells[len(header) :]):
            return True
        if len(cells) <= max(width, sense) or cells[sense] in labels or senses_in(cells[sense])[0]:
            return False
        return len(cells) > len(header) or not labels.isdisjoint(filter(None, cells[sense + 1 :]))

    records = []
    for line, cells in grid.rows:
        if grid.header[0] and cells == header:  # tables pasted under one another
            grid.layout.repeated_headers += 1
            continue
        with reading.row(place := Place(grid.name, line)):
            if grid.layout.separator and is_shifted(cells):
                raise place.defect(
                    "too many cells",
                    f"{len(cells)} cells under a header of {len(header)}",
                    "Put quotes around any cell that holds the separator, or name the column.",
                )
            values = {role: cells[at] if at < len(cells) else "" for role, at in columns.items()}
            values["split"] = split_name(values.get("split", split))
            values["genre"] = values.get("genre", "").lower()
            records.append(record := TableRecord(place, values))
            if _OWN_COLUMNS.issubset(header):
                _read_own_columns(record, dict(zip(header, cells, strict=False)), reading)
    return records


def _read_own_columns(record: TableRecord, row: dict[str, str], reading: Reading) -> None:
    """A table that discdash wrote also has finer senses, groups, origins and escaped formulas."""
    more = {"genre": row.get("group", "")}
    if "sense" not in reading.options.columns:
        more["sense"] = row.get("fine_sense") or row.get("level_2_sense", "")
    cells = record.cells | {role: cell for role, cell in more.items() if cell}
    record.cells = {role: without_guard(cell) for role, cell in cells.items()}
    if _BEFORE_GROUPINGS in (names := list(row)):
        at = names.index(_BEFORE_GROUPINGS) + 1
        for name in (each for each in names[at:] if row[each] and each != "predicted_by"):
            bare = name.removeprefix("text ")  # the prefix keeps it apart from a standard column
            column = bare if bare.casefold() in names[:at] else name
            record.groups[without_guard(column)] = without_guard(row[name])
    if credit := row.get("predicted_by"):
        reading.note(predicted_note(credit))
        record.origin = "predicted"
    elif row.get("origin") == "corrected":
        record.origin = "corrected"


def _columns(grid: Grid, reading: Reading) -> dict[str, int]:
    line, header = grid.header
    place, chosen = Place(grid.name, line), reading.options.columns
    found = match_columns(header, chosen)
    if missing := missing_roles(found, chosen):
        raise UnmappedColumns(place, grid.layout, missing)
    for role, fits in found.items():
        if len(fits) > 1:
            cause = f"{len(fits)} columns are called {header[fits[0]]!r}"
            raise UnmappedColumns(place, grid.layout, [role], cause)
    columns = {role: fits[0] for role, fits in found.items()}

    def values(at: int) -> list[str]:
        return [cell for _, cells in grid.rows for cell in cells[at : at + 1]]

    # "Type" and "set" are everyday words, so their values must bear the role out.
    for role, known in (("type", TYPES), ("split", SPELLINGS)):
        if role in columns and role not in chosen and grid.rows:
            at = columns[role]
            if not any(split_name(cell) in known for cell in set(values(at))):
                del columns[role]
                reading.report.warn(
                    f"{place}: the column {header[at]!r} holds no known {role}, and was not used. "
                    f"If it is the {role}, choose it: --column {role}={header[at]}"
                )
    if "type" not in columns:
        reading.report.warn("With no type column, every relation is taken to be implicit.")
    if "sense" not in chosen and not are_pdtb_senses(values(columns["sense"])):
        for at, name in enumerate(grid.layout.header):
            if at not in columns.values() and are_pdtb_senses(values(at)[:1000]):
                reading.report.warn(
                    f"{place}: {header[columns['sense']]!r} was taken for the sense, but {name!r} "
                    f"holds PDTB senses. To use those, choose it: --column sense={name}"
                )
    return columns
