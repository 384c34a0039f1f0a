"""Documents from CoNLL-U or `.tok`: GUM's `PDTB=` relations, and DISRPT's connective labels."""

from dataclasses import replace

from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.spans import token_positions
from discdash.corpus.model import Span
from discdash.corpus.predicted import predicted_note
from discdash.corpus.report import Place
from discdash.corpus.splits import split_in_path
from discdash.syntax.conllu import ConlluSentence, read_conllu

_BEGIN = {"seg=b-conn", "conn=b-conn"}
_INSIDE = {"seg=i-conn", "conn=i-conn"}


def read_documents(file: SourceFile, reading: Reading) -> list[Draft]:
    groups: list[list[ConlluSentence]] = []
    for block in read_conllu(file.lines(), file.name, reading.report.flaw):
        if not groups or block.new_document is not None:
            groups.append([])
        groups[-1].append(block)
    drafts = []
    for number, blocks in enumerate(groups, 1):
        fallback = file.path.stem if len(groups) == 1 else f"{file.path.stem}-{number}"
        draft = Draft(
            id=blocks[0].new_document or fallback,
            place=Place(file.name, blocks[0].lines[0]),
            sentences=[block.sentence for block in blocks],
            connectives=_labelled_spans([misc for block in blocks for misc in block.misc]),
            entries=[entry for block in blocks for entry in _entries(block, file.name, reading)],
            split=split_in_path(file.path),
            genre=blocks[0].comments.get("meta::genre", ""),
            paragraph_starts=[at for at, block in enumerate(blocks) if _opens_paragraph(block)],
        )
        if credit := blocks[0].comments.get("predicted_by"):
            reading.note(predicted_note(credit))
            draft.is_predicted = True
        _add_trees(draft, reading)
        drafts.append(draft)
    return drafts


def _opens_paragraph(block: ConlluSentence) -> bool:
    return not block.comments.keys().isdisjoint(("newpar", "newpar id", "newpar_id"))


def _labelled_spans(column: list[str]) -> list[Span]:
    """An I that follows no connective token opens a span: it is a gapped connective's part."""
    spans: list[Span] = []
    for position, misc in enumerate(column):
        if "-conn" not in misc.lower():
            continue
        items = set(misc.lower().split("|"))
        if items & _INSIDE and spans and spans[-1][1] == position:
            spans[-1] = (spans[-1][0], position + 1)
        elif items & (_BEGIN | _INSIDE):
            spans.append((position, position + 1))
    return spans


def _entries(block: ConlluSentence, file_name: str, reading: Reading) -> list[DraftRelation]:
    items = [
        (written, Place(file_name, line))
        for misc, line in zip(block.misc, block.lines, strict=True)
        if "PDTB=" in misc
        for item in misc.split("|")
        if item.startswith("PDTB=")
        for written in item.removeprefix("PDTB=").split(";")
    ]
    entries = []
    for written, place in items:
        with reading.row(place):
            entries.append(_entry(written, place))
    return entries


def _entry(written: str, place: Place) -> DraftRelation:
    fields = written.split(":")
    if len(fields) < 6:
        raise place.defect(
            "wrong number of fields",
            f"the relation {written[:60]!r} has {len(fields)} fields",
            "Write PDTB=Type:Sense:connective:tokens:arg1:arg2.",
        )
    tokens, arg1, arg2 = (token_positions(span, place) for span in fields[-3:])
    return DraftRelation(place, fields[0], [fields[1]], arg1, arg2, ":".join(fields[2:-3]), tokens)


def _add_trees(draft: Draft, reading: Reading) -> None:
    parses = reading.trees_of(draft.id)
    if [len(parse.forms) for parse in parses] == [len(each) for each in draft.sentences]:
        draft.sentences = [
            replace(sentence, brackets=parse.brackets)
            for sentence, parse in zip(draft.sentences, parses, strict=True)
        ]
    elif parses:
        kind = "Documents whose constituent trees have other tokens, and were left out"
        reading.report.flaw(kind, draft.id)
