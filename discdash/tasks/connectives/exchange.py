"""Another system's connectives lined up with a corpus's tokens, and ours as DISRPT files."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from discdash.corpus.formats.conllu_output import conllu_lines, tok_lines
from discdash.corpus.model import Document, Span
from discdash.corpus.report import Place
from discdash.errors import DiscdashError
from discdash.syntax.conllu import ConlluSentence
from discdash.tasks.config import Config
from discdash.tasks.connectives.candidates import CandidateList
from discdash.tasks.connectives.predictions import Judgement, prediction_table
from discdash.tasks.prediction_files import Matching, PredictionFile, PredictionRow, plain

_TAGS = {f"{key}={tag}-conn": tag for key in ("conn", "seg") for tag in "bi"}

SpanAnswers = dict[str, dict[Span, Judgement]]
"""By document."""


def connective_tables(
    files: Sequence[PredictionFile], matching: Matching, config: Config
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """Predictions by split. A known candidate that the files omit counts as rejected."""
    corpus = matching.corpus
    if not any(document.connectives for document in corpus.documents):
        raise DiscdashError(f"{corpus.name} marks no connectives to score predictions against.")
    answers: SpanAnswers = {}
    for file in files:
        for record in file.records:
            _add_row(record, answers, matching)
        for blocks in _documents(file):
            _add_document(blocks, file.name, answers, matching)
    known = CandidateList.from_training(corpus.split("train"), corpus.language)
    tables = {}
    for split, documents in matching.splits().items():
        if absent := [document.id for document in documents if document.id not in answers]:
            place = Place(matching.first_place(split).file)
            lack = f"{len(absent)} of the {len(documents)} documents of {split}, first {absent[0]},"
            if any(file.blocks for file in files):
                raise place.error(f"{lack} are missing", "Give every document of a split.")
            matching.notes.append(f"{place}: {lack} have no row, and so no connective.")
        judged = []
        for document in documents:
            rejected = {candidate.span: Judgement() for candidate in known.find([document])}
            judged.append((document, rejected | answers.get(document.id, {})))
        if len(table := prediction_table(judged, corpus.language)):
            tables[split] = table
    if not tables:
        raise DiscdashError(
            f"{files[0].name}: its documents have no connective, gold or predicted."
        )
    return ["connective"], tables


def _add_row(record: PredictionRow, answers: SpanAnswers, matching: Matching) -> None:
    if not (document := matching.document(record.text("doc"), record.place)):
        return
    span = start, end = record.integer("start"), record.integer("end")
    counting = "Count the document's tokens from 0, and leave the end out."
    if not 0 <= start < end <= len(document.forms):
        cause = (
            f"{start} to {end} is no span of the {len(document.forms):,} tokens of {document.id}"
        )
        raise record.place.error(cause, counting)
    words, text = " ".join(document.forms[start:end]), record.cells.get("text")
    if text and plain(text).replace(" ", "") != plain(words).replace(" ", ""):
        cause = f"the text is {text[:40]!r}, but tokens {start} to {end} are {words[:40]!r}"
        raise record.place.error(cause, counting)
    if span in (found := answers.setdefault(document.id, {})):
        raise record.place.error("this span already has a row", "Keep one row for each span.")
    if "probability" in record.cells and "predicted" not in record.cells:
        raise record.place.error(
            "there is a probability but no decision", "Add a column predicted, true or false."
        )
    predicted = record.truth("predicted", True)
    accepted = record.truth("accepted", predicted) or predicted
    is_candidate = record.truth("candidate", True) or accepted
    probability = record.probability("probability", float(accepted))
    found[span] = Judgement(probability, accepted, predicted, is_candidate)


def _documents(file: PredictionFile) -> list[list[ConlluSentence]]:
    groups: list[list[ConlluSentence]] = []
    for block in file.blocks:
        if block.new_document:
            groups.append([])
        elif not groups or block.new_document == "":
            raise Place(file.name, block.lines[0]).error(
                "this document has no id", "Start each one with a line: # newdoc id = ID"
            )
        groups[-1].append(block)
    labels = [misc for block in file.blocks for misc in block.misc]
    is_labelled = any(_tag(misc) == "b" or "conn=o" in misc.lower().split("|") for misc in labels)
    if not file.records and not is_labelled:
        raise Place(file.name).error(
            "no token has a connective label", "Write Conn=B-conn, Conn=I-conn or Conn=O last."
        )
    return groups


def _tag(misc: str) -> str:
    return next((_TAGS[item] for item in misc.lower().strip().split("|") if item in _TAGS), "")


def _add_document(
    blocks: Sequence[ConlluSentence], file: str, answers: SpanAnswers, matching: Matching
) -> None:
    places = [Place(file, line) for block in blocks for line in block.lines]
    if not (document := matching.document(blocks[0].new_document or "", places[0])):
        return
    if document.id in answers:
        raise places[0].error(f"{document.id} is here twice", "Give each document once.")
    _require_same_tokens(
        [form for each in blocks for form in each.sentence.forms], places, document
    )
    spans: list[Span] = []
    for at, tag in enumerate(_tag(misc) for block in blocks for misc in block.misc):
        if tag == "b":
            spans.append((at, at + 1))
        elif tag == "i" and spans and spans[-1][1] == at:
            spans[-1] = spans[-1][0], at + 1
        elif tag == "i":
            matching.ignore("an I label follows no B, so it opens no connective", places[at])
    answers[document.id] = dict.fromkeys(spans, Judgement(1.0, accepted=True, predicted=True))


def _require_same_tokens(forms: Sequence[str], places: Sequence[Place], document: Document) -> None:
    remedy = "Predict on the corpus's own tokens; `discdash export RUN --gold` writes them."
    for form, own, place in zip(forms, document.forms, places, strict=False):
        if form.split() != own.split():
            cause = f"the token is {form[:40]!r}, but {document.id} has {own[:40]!r} here"
            raise place.error(cause, remedy)
    if len(forms) != len(document.forms):
        cause = f"{document.id} ends after {len(forms):,} tokens, not {len(document.forms):,}"
        raise places[-1].error(cause, remedy)


def token_lines(
    spans: pd.DataFrame, documents: Collection[Document], parsed: bool
) -> Iterator[str]:
    by_document: dict[str, list[Span]] = {document.id: [] for document in documents}
    for name, start, end in spans[["doc", "start", "end"]].itertuples(index=False):
        by_document[name].append((start, end))
    for document in documents:
        marked = replace(document, connectives=tuple(by_document[document.id]))
        yield from conllu_lines(marked) if parsed else tok_lines(marked)
