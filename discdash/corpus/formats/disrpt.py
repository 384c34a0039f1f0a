"""CoNLL-U corpora: DISRPT's `.rels` with `.conllu`, `.tok` or neither, and GUM's own files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from discdash.corpus.formats.conllu import read_documents
from discdash.corpus.formats.drafts import Draft, adopt_label_set, runs_of
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.rels import Passage, Row, read_rows
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.tokenizing import sentence_spans
from discdash.corpus.language import language_code
from discdash.corpus.splits import split_in_path
from discdash.syntax.sentence import Sentence


def read_disrpt(reading: Reading) -> list[Draft]:
    sources = _without_redundant_tok(reading.of_kind(Kind.CONLLU))
    drafts = [draft for file in reading.each(sources) for draft in read_documents(file, reading)]
    _take_language_from_names(reading)
    if any(draft.entries for draft in drafts):
        reading.report.format = "CoNLL-U with PDTB= relations"
        if reading.of_kind(Kind.RELS):
            reading.report.warn("The CoNLL-U files hold the relations, so .rels were not read.")
        return drafts

    by_id: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        by_id[draft.id].append(draft)
    sentence_starts: dict[int, set[int]] = defaultdict(set)
    for file in reading.of_kind(Kind.RELS):
        for identifier, rows in _rows_by_document(file, reading).items():
            if identifier not in by_id:
                drafts.append(_rebuilt(rows, file, reading))
                continue
            draft = max(by_id[identifier], key=lambda each: _nearness(each.place.file, file))
            _attach(rows, draft, reading)
            draft.split = draft.split or split_in_path(file.path)
            sentence_starts[id(draft)] |= _starts(rows)
    for draft in drafts:
        first, *others = draft.sentences or [Sentence(())]
        if not others and not (first.upos or first.xpos or first.heads):  # .tok has no sentences
            draft.sentences = _cut(first.forms, sentence_starts[id(draft)])
    if note := adopt_label_set(drafts):
        reading.note(note)
    return drafts


def _without_redundant_tok(files: Sequence[SourceFile]) -> list[SourceFile]:
    parsed = {file.path.with_suffix("") for file in files if file.path.suffix.lower() != ".tok"}
    return [
        file
        for file in files
        if file.path.suffix.lower() != ".tok" or file.path.with_suffix("") not in parsed
    ]


def _take_language_from_names(reading: Reading) -> None:
    """DISRPT names its corpora language.framework.corpus."""
    names = [file.path.stem.split(".") for file in reading.of_kind(Kind.CONLLU, Kind.RELS)]
    codes = {parts[0] if len(parts) == 3 else "" for parts in names}
    code = codes.pop()
    if not (reading.language or codes) and len(code) == 3 and code.isascii() and code.isalpha():
        reading.language = language_code(code)


def _rows_by_document(file: SourceFile, reading: Reading) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for row in read_rows(file):
        reading.report.read["relation"] += 1
        rows[row.document].append(row)
    return rows


def _nearness(name: str, rels: SourceFile) -> tuple[bool, bool]:
    path = PurePosixPath(name)
    return path.stem == rels.path.stem, path.parent == rels.path.parent


def _attach(rows: Sequence[Row], draft: Draft, reading: Reading) -> None:
    forms = draft.forms()
    span_from = dict(draft.connectives)
    span_before = {end: start for start, end in draft.connectives}
    disagreeing = []
    for row in rows:
        entry = row.entry
        draft.entries.append(entry)
        if any(
            "".join(forms[at] for at in positions if at < len(forms)) != "".join(words)
            for positions, words in row.units
            if positions
        ):
            disagreeing.append(entry.place)
        if entry.type.lower() != "explicit" or not (entry.arg1 and entry.arg2):
            continue
        # The files do not say which connective signals a relation: take one that opens a unit.
        first, second = sorted((entry.arg1[0], entry.arg2[0]))
        for start in (second, span_before.get(second), first):
            if start in span_from:
                entry.connective_tokens = range(start, span_from[start])
                entry.connective = " ".join(forms[start : span_from[start]]).lower()
                break
    if disagreeing:
        reading.report.warn(
            f"{disagreeing[0]}: the unit's text differs from the tokens at its span, as in "
            f"{len(disagreeing)} of the {len(rows)} rows of {draft.id}. The spans were used."
        )


def _rebuilt(rows: Sequence[Row], file: SourceFile, reading: Reading) -> Draft:
    """A document with no token file, put together from the sentences that its rows quote."""
    reading.note(
        "Documents with no .conllu or .tok file were rebuilt from the sentences in their .rels "
        "rows, so their connectives are not marked."
    )
    known: dict[int, str] = {}
    placed: list[Row] = []
    unplaced: list[Row] = []
    for row in rows:
        (placed if _merge(row.units, known) else unplaced).append(row)
    for row in placed:
        _merge(row.sentences, known)
    index_of = {position: index for index, position in enumerate(sorted(known))}
    starts = _starts(placed) | {start for start, _ in runs_of(known)}
    forms = [known[position] for position in index_of]
    breaks = {index_of[start] for start in starts if start in index_of}
    for row in placed:
        row.entry.arg1, row.entry.arg2 = ([index_of[at] for at in unit] for unit, _ in row.units)
    for row in unplaced:  # its spans contradict its text or other rows: it stands on its own
        spans = []
        for positions, words in row.units:
            breaks.add(len(forms))
            spans.append(range(len(forms), len(forms) + len(words)) if positions else range(0))
            forms += words if positions else []
        row.entry.arg1, row.entry.arg2 = spans
    return Draft(
        id=rows[0].document,
        place=rows[0].entry.place,
        sentences=_cut(forms, breaks),
        entries=[row.entry for row in rows],
        split=split_in_path(file.path),
    )


def _merge(passages: Sequence[Passage], known: dict[int, str]) -> bool:
    """Add the passages' words to `known`, unless they contradict it or themselves."""
    added: dict[int, str] = {}
    for positions, words in passages:
        if len(positions) != len(words):
            return False
        for position, word in zip(positions, words, strict=True):
            if added.setdefault(position, known.get(position, word)) != word:
                return False
    known.update(added)
    return True


def _starts(rows: Sequence[Row]) -> set[int]:
    def bounds(row: Row) -> Iterator[int]:
        for positions, _ in row.sentences:
            for run in runs_of(positions):
                yield from run

    return {bound for row in rows for bound in bounds(row)}


def _cut(forms: Sequence[str], starts: set[int]) -> list[Sentence]:
    return [Sentence(tuple(forms[start:end])) for start, end in sentence_spans(forms, starts)]
