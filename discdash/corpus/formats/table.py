"""Tables with two arguments and a sense on each row."""

import re
from collections import Counter
from collections.abc import Sequence

from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.table_labels import are_pdtb_senses, is_abbreviated, senses_in
from discdash.corpus.formats.table_rows import TableRecord, read_records
from discdash.corpus.formats.tokenizing import Segmenter, sentence_at
from discdash.corpus.senses import TYPES_WITHOUT_SENSE, type_name

_RARE = 5
_MOST_LABELS = 200


def read_tables(reading: Reading) -> list[Draft]:
    records = _with_senses(read_records(reading), reading)
    return _drafts(records, reading) if records else []


def _with_senses(records: list[TableRecord], reading: Reading) -> list[TableRecord]:
    """Spell the senses one way, and leave out rows that cannot be placed."""
    spellings = Counter(record.cells["sense"] for record in records if record.cells["sense"])
    counts: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        counts[spelling.casefold()] += count
        usual.setdefault(spelling.casefold(), spelling)
    own = {each for each in counts if not senses_in(each)[0] and each not in TYPES_WITHOUT_SENSE}
    is_pdtb = reading.options.labels != "own" and are_pdtb_senses(spellings.elements())
    if is_pdtb and (leaf := next(filter(is_abbreviated, counts), None)):
        reading.report.warn(
            f"Short names were read as the PDTB 3's senses: {usual[leaf]!r} as "
            f"{senses_in(leaf)[0]}, and so on. They can also be kept as written: --labels own"
        )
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
            record.senses = senses_in(label)
        elif label:
            record.senses = [usual[label]]
        if is_pdtb and label in own and counts[label] < _RARE:
            reading.report.skip("sense outside the PDTB's four", record.place)
        elif has_split and not cells["split"]:
            reading.report.skip("no split, unlike other rows", record.place)
        else:
            kept.append(record)
    return kept


def _drafts(records: Sequence[TableRecord], reading: Reading) -> list[Draft]:
    segment = reading.segmenter([f"{each.cells['arg1']} {each.cells['arg2']}" for each in records])
    names = {record.cells.get("document", "").casefold() for record in records}
    if len(names) < 3 and all(names) and not records[0].cells["split"]:
        reading.note("The table names too few documents to split by, so each row counts as one.")
        for record in records:
            del record.cells["document"]
    has_documents = any(record.cells.get("document") for record in records)
    # Headers such as text1 or left give an order, not the PDTB's roles.
    has_roles = all("arg" in table.columns["arg1"].lower() for table in reading.report.tables)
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
        if has_documents and not cells.get("document"):
            reading.report.flaw("Rows with no document, each counted as one", record.place)
        if cells["arg1"] and cells["arg1"] == cells["arg2"]:
            reading.report.flaw("Rows whose two arguments are the same text, kept", record.place)
        fresh = Draft(name, record.place, split=split, genre=cells["genre"], own_labels=True)
        fresh.is_row, fresh.columns = not cells.get("document"), record.groups
        draft = drafts.setdefault(key, fresh)
        lengths[key] = _append(record, draft, lengths[key], segment)
        draft.entries[-1].has_roles &= has_roles
    if any(entry.connective_tokens for draft in drafts.values() for entry in draft.entries):
        reading.note(
            "A table marks only each row's own connective, so any other connective in its "
            "arguments counts as not being one."
        )
    return list(drafts.values())


def _append(record: TableRecord, draft: Draft, length: int, segment: Segmenter) -> int:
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
        sentences = segment(text) if all(texts) else []
        for spans in sentences:
            draft.sentences.append(sentence_at(text, spans))
            if signal and signal[0] == index:
                tokens += [
                    at for at, span in enumerate(spans, length) if signal[1] <= span[0] < signal[2]
                ]
            length += len(spans)
        arguments.append(range(start, length))
    entry = DraftRelation(
        record.place, kind, record.senses, arguments[0], arguments[1], connective, tokens
    )
    entry.has_roles = not signal or signal[0] == 1  # the PDTB's Arg2 is the one with the connective
    entry.origin = record.origin
    draft.entries.append(entry)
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
