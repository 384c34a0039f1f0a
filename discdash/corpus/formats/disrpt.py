"""CoNLL-U corpora: DISRPT's `.rels` with `.conllu`, `.tok` or neither, and GUM's own files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from discdash.corpus.formats.conllu import read_documents
from discdash.corpus.formats.drafts import Draft
from discdash.corpus.formats.linking import link_connectives
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.rels import Quote, RelsRow, read_rows
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.tokenizing import sentence_spans
from discdash.corpus.language import language_code
from discdash.corpus.model import runs_of
from discdash.corpus.senses import SHARED_LABELS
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
    rels = [(file, read_rows(file, reading)) for file in reading.of_kind(Kind.RELS)]
    _choose_labels([row for _, rows in rels for row in rows], reading)
    for file, all_rows in rels:
        for identifier, rows in _by_document(all_rows).items():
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
    if linked := link_connectives(drafts):
        explicit = sum(entry.type == "explicit" for draft in drafts for entry in draft.entries)
        reading.report.remarks.append(
            f"The files do not say which connective signals which relation. One was inferred for "
            f"{linked:,} of the {explicit:,} explicit relations."
        )
    return drafts


def _choose_labels(rows: Sequence[RelsRow], reading: Reading) -> None:
    if not rows or sum(row.label in SHARED_LABELS for row in rows) < 0.9 * len(rows):
        return
    if reading.options.labels != "shared":
        reading.report.remarks.append(
            "The labels are the corpus's own. DISRPT 2025's shared ones are there too: "
            "--labels shared"
        )
        return
    reading.has_shared_labels = True
    for row in rows:
        row.entry.senses = [row.label]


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
    corpora = sorted({".".join(parts).rpartition("_")[0] for parts in names if len(parts) == 3})
    if len(corpora) > 1:
        reading.report.warn(
            f"Several corpora lie here, and were read as one: {', '.join(corpora)}. Give one "
            "corpus's folder or file at a time."
        )
    code = codes.pop()
    if not (reading.language or codes) and len(code) == 3 and code.isascii() and code.isalpha():
        reading.language = language_code(code)


def _by_document(rows: Sequence[RelsRow]) -> dict[str, list[RelsRow]]:
    grouped: dict[str, list[RelsRow]] = defaultdict(list)
    for row in rows:
        grouped[row.document].append(row)
    return grouped


def _nearness(name: str, rels: SourceFile) -> tuple[bool, bool]:
    path = PurePosixPath(name)
    return path.stem == rels.path.stem, path.parent == rels.path.parent


def _attach(rows: Sequence[RelsRow], draft: Draft, reading: Reading) -> None:
    forms = draft.forms()
    for row in rows:
        draft.entries.append(row.entry)
        if any(
            "".join("".join(forms[at] for at in positions if at < len(forms)).split())
            != "".join(words)
            for positions, words in row.units
            if positions
        ):
            kind = "Rows whose text differs from the tokens at their spans, which were used"
            reading.report.flaw(kind, row.entry.place)


def _rebuilt(rows: Sequence[RelsRow], file: SourceFile, reading: Reading) -> Draft:
    """A document with no token file, put together from the sentences that its rows quote."""
    reading.note(
        "Documents with no .conllu or .tok file were rebuilt from the sentences in their .rels "
        "rows, so their connectives are not marked."
    )
    known: dict[int, str] = {}
    placed: list[RelsRow] = []
    unplaced: list[RelsRow] = []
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


def _merge(quotes: Sequence[Quote], known: dict[int, str]) -> bool:
    """Add the quotes' words to `known`, unless they contradict it or themselves."""
    added: dict[int, str] = {}
    for positions, words in quotes:
        if len(positions) != len(words):
            return False
        for position, word in zip(positions, words, strict=True):
            if added.setdefault(position, known.get(position, word)) != word:
                return False
    known.update(added)
    return True


def _starts(rows: Sequence[RelsRow]) -> set[int]:
    def bounds(row: RelsRow) -> Iterator[int]:
        for positions, _ in row.sentences:
            for run in runs_of(positions):
                yield from run

    return {bound for row in rows for bound in bounds(row)}


def _cut(forms: Sequence[str], starts: set[int]) -> list[Sentence]:
    return [Sentence(tuple(forms[start:end])) for start, end in sentence_spans(forms, starts)]
