"""Tables with two arguments and a sense on each row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from discdash.corpus.formats.columns import UnmappedColumns, match_columns, missing_roles
from discdash.corpus.formats.drafts import Draft, Entry
from discdash.corpus.formats.grids import Grid, has_header, read_grids
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.tokenizing import Segmenter, sentence_at
from discdash.corpus.report import Place
from discdash.corpus.senses import TYPES, TYPES_WITHOUT_SENSE, pdtb_sense, type_name
from discdash.corpus.splits import SPELLINGS, split_in_path, split_name

_RARE = 5
_MOST_LABELS = 200
_SEVERAL = re.compile(r"\s*[;|,]\s*|\s+(?=(?:temporal|contingency|comparison|expansion)\b)", re.I)


@dataclass
class _Record:
    place: Place
    cells: dict[str, str]  # by role
    senses: Sequence[str] = ()


def read_tables(reading: Reading) -> list[Draft]:
    chosen = reading.options.columns
    grids = [
        (file, grid)
        for file, kind in _table_files(reading)
        for grid in read_grids(file, kind, chosen)
    ]
    usable = [
        (file, grid)
        for file, grid in grids
        if not missing_roles(match_columns(grid.header[1], chosen), chosen)
    ]
    records = []
    for file, grid in usable or grids:
        split = SPELLINGS.get(split_name(grid.sheet)) or split_in_path(file.path)
        # One table is the whole corpus, whatever it is called.
        records += _records(grid, split if len(usable) > 1 else "", reading)
    read = {grid.name for _, grid in usable}
    for name in (grid.name for _, grid in grids if grid.name not in read):
        reading.report.warn(f"{name}: not read, since it lacks the arguments or the sense.")
    records = _with_senses(records, reading)
    return _drafts(records, reading) if records else []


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


def _records(grid: Grid, split: str, reading: Reading) -> list[_Record]:
    columns = _columns(grid, reading)
    header = grid.header[1]
    width = max(at for at, name in enumerate(header) if name) + 1
    reading.report.header = [name for name in header if name]
    records = []
    for line, cells in grid.rows:
        place = Place(grid.name, line)
        if cells == header:  # tables pasted under one another
            continue
        if any(cells[len(header) :]):
            raise place.error(
                f"{len(cells)} cells under a header of {width}",
                "Put quotes around any cell that holds the separator, or name the extra column.",
            )
        reading.report.read["relation"] += 1
        values = {role: cells[at] if at < len(cells) else "" for role, at in columns.items()}
        values["split"] = split_name(values.get("split", split))
        records.append(_Record(place, values))
    return records


def _columns(grid: Grid, reading: Reading) -> dict[str, int]:
    line, header = grid.header
    place, chosen = Place(grid.name, line), reading.options.columns
    found = match_columns(header, chosen)
    if missing := missing_roles(found, chosen):
        if sum(map(bool, header)) < 3:
            raise place.error(
                "this is neither a known corpus format nor a table of three or more columns",
                "A table needs the headers arg1, arg2 and sense; docs/formats.md lists the rest.",
            )
        raise UnmappedColumns(place, header, missing)
    for role, fits in found.items():
        if len(fits) > 1:
            raise place.error(
                f"{len(fits)} columns are called {header[fits[0]]!r}",
                f"Rename those that are not the {role}.",
            )
    columns = {role: fits[0] for role, fits in found.items()}
    # "Type" and "set" are everyday words, so their values must bear the role out.
    for role, known in (("type", TYPES), ("split", SPELLINGS)):
        if role in columns and role not in chosen and grid.rows:
            at = columns[role]
            if not any(
                split_name(cell) in known for _, cells in grid.rows for cell in cells[at : at + 1]
            ):
                del columns[role]
                reading.report.warn(
                    f"{place}: the column {header[at]!r} holds no known {role}, and was not used."
                )
    if "type" not in columns:
        reading.report.warn("With no type column, every relation is taken to be implicit.")
    return columns


def _with_senses(records: list[_Record], reading: Reading) -> list[_Record]:
    """Spell the senses one way. Rare strays among PDTB senses are slips, not a label set."""
    spellings = Counter(record.cells["sense"] for record in records if record.cells["sense"])
    counts: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        counts[spelling.casefold()] += count
        usual.setdefault(spelling.casefold(), spelling)
    own = {
        label
        for label in counts
        if not pdtb_sense(_SEVERAL.split(label)[0]) and label not in TYPES_WITHOUT_SENSE
    }
    is_pdtb = sum(counts[label] for label in own) <= 0.1 * counts.total()
    if len(own) > _MOST_LABELS:
        raise records[0].place.error(
            f"the sense column has {len(own):,} different values, past the limit of {_MOST_LABELS}",
            "Check that it is the right column.",
        )
    has_split = any(record.cells["split"] for record in records)
    kept = []
    for record in records:
        cells, label = record.cells, record.cells["sense"].casefold()
        if is_pdtb and label in TYPES_WITHOUT_SENSE:
            cells["type"] = label
        elif is_pdtb and label not in own:
            record.senses = [pdtb_sense(each) or "" for each in _SEVERAL.split(label)]
        elif label:
            record.senses = [usual[label]]
        if is_pdtb and label in own and counts[label] < _RARE:
            reading.report.skip("sense outside the PDTB's four", record.place)
        elif has_split and not cells["split"]:
            reading.report.skip("no split, unlike other rows", record.place)
        else:
            kept.append(record)
    return kept


def _drafts(records: Sequence[_Record], reading: Reading) -> list[Draft]:
    segment = reading.segmenter([f"{each.cells['arg1']} {each.cells['arg2']}" for each in records])
    names = {record.cells.get("document", "").casefold() for record in records}
    if len(names) < 3 and all(names) and not records[0].cells["split"]:
        reading.note("The table names too few documents to split by, so each row counts as one.")
        for record in records:
            del record.cells["document"]
    drafts: dict[tuple[str, str], Draft] = {}
    lengths: Counter[tuple[str, str]] = Counter()
    first_split: dict[str, str] = {}
    for number, record in enumerate(reading.each(records), 1):
        cells = record.cells
        name, split = cells.get("document") or f"row-{number}", cells["split"]
        key = (name.casefold(), split)
        if first_split.setdefault(key[0], split) != split:
            reading.note("Some documents have rows in several splits, which can flatter scores.")
            name = f"{name} ({split})"
        genre = cells.get("genre", "").lower()
        fresh = Draft(name, record.place, split=split, genre=genre, own_labels=True)
        fresh.is_row = not cells.get("document")
        draft = drafts.setdefault(key, fresh)
        lengths[key] = _append(record, draft, lengths[key], segment)
    if any(entry.connective_tokens for draft in drafts.values() for entry in draft.entries):
        reading.note(
            "A table marks only each row's own connective, so any other connective in its "
            "arguments counts as not being one."
        )
    return list(drafts.values())


def _append(record: _Record, draft: Draft, length: int, segment: Segmenter) -> int:
    """Add the row's text and relation to a document of `length` tokens; give its new length."""
    cells = record.cells
    kind = type_name(cells.get("type", "implicit")) or "unknown"
    connective = cells.get("connective", "").lower()
    texts = [cells["arg1"], cells["arg2"]]
    signal = _locate_connective(texts, connective) if kind == "explicit" and connective else None
    arguments: list[range] = []
    tokens: list[int] = []
    for index, text in enumerate(texts):
        start = length
        for spans in segment(text) if all(texts) else ():
            draft.sentences.append(sentence_at(text, spans))
            if signal and signal[0] == index:
                tokens += [
                    at for at, span in enumerate(spans, length) if signal[1] <= span[0] < signal[2]
                ]
            length += len(spans)
        arguments.append(range(start, length))
    draft.entries.append(
        Entry(record.place, kind, record.senses, arguments[0], arguments[1], connective, tokens)
    )
    return length


def _locate_connective(texts: list[str], connective: str) -> tuple[int, int, int] | None:
    """The connective's argument and characters. If it is in neither, it opens the second."""
    if not all(texts):
        return None
    pattern = re.compile(rf"(?<!\w){re.escape(connective)}(?!\w)", re.IGNORECASE)
    for find in (pattern.match, pattern.search):
        for index in (1, 0):
            if match := find(texts[index]):
                return index, *match.span()
    texts[1] = f"{connective} {texts[1]}"
    return 1, 0, len(connective)
