"""Another system's explicit relations, lined up with a corpus's connectives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from discdash.corpus.model import Document, ordered_labels
from discdash.corpus.report import Place
from discdash.corpus.senses import pdtb_sense
from discdash.errors import DiscdashError
from discdash.tasks.config import Config
from discdash.tasks.explicit.examples import explicit_relations
from discdash.tasks.explicit.matching import second_level, top_level
from discdash.tasks.explicit.predictions import (
    ExplicitAnswer,
    prediction_table,
    spans_in,
    usual_senses,
)
from discdash.tasks.prediction_files import Matching, PredictionFile, PredictionRow, plain

TOKEN_COLUMNS = ("connective_tokens", "arg1_tokens", "arg2_tokens")


class _Given(NamedTuple):
    place: Place
    document: Document
    connective: tuple[int, ...]
    answer: ExplicitAnswer


def explicit_tables(
    files: Sequence[PredictionFile], matching: Matching, config: Config
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """The corpus's senses, and predictions by split. A connective with no answer is wrong."""
    corpus = matching.corpus
    gold = {document.id: explicit_relations(document) for document in corpus.documents}
    marked = {(name, each.connective_tokens) for name in gold for each in gold[name]}
    if not marked:
        raise DiscdashError(
            f"{corpus.name} has no explicit relations to score predictions against."
        )
    senses = {
        second_level(s) for each in gold.values() for relation in each for s in relation.senses
    }
    spellings = {plain(sense): sense for sense in senses}
    tops = set(map(top_level, senses))

    answers: dict[tuple[str, tuple[int, ...]], ExplicitAnswer] = {}
    for place, document, connective, answer in _given(files, matching):
        sense = second_level(pdtb_sense(answer.sense) or answer.sense)
        sense = spellings.get(plain(sense), sense)
        if sense and top_level(sense) not in tops and not pdtb_sense(sense):
            raise place.error(
                f"{corpus.name} has no sense {sense[:40]!r}",
                f"Use its own: {', '.join(ordered_labels(senses))}.",
            )
        if (key := (document.id, connective)) not in marked:
            matching.ignore("the corpus has no explicit relation with this connective", place)
        elif key in answers:
            matching.ignore("this connective already has a relation", place)
        else:
            answers[key] = answer._replace(sense=sense)

    splits, tables = matching.splits(), {}
    if not answers:
        raise DiscdashError(
            f"{files[0].name}: none of its explicit relations has a connective of {corpus.name}. "
            "Count the corpus's own tokens from 0 in each document."
        )
    usual = usual_senses(corpus.split("train"), corpus.language)
    for split, documents in splits.items():
        found = [
            (d, r, answers.get((d.id, r.connective_tokens))) for d in documents for r in gold[d.id]
        ]
        if missing := sum(answer is None for *_, answer in found):
            matching.notes.append(
                f"{matching.first_place(split).file}: {missing:,} of the {len(found):,} "
                f"connectives of {split} have no relation, and count as wrong."
            )
        if found:
            answered = ((d, r, answer or ExplicitAnswer()) for d, r, answer in found)
            tables[split] = prediction_table(answered, usual, corpus.language)
    return ordered_labels(senses), tables


def _given(files: Sequence[PredictionFile], matching: Matching) -> Iterator[_Given]:
    for file in files:
        for each in file.relations:
            if each.type == "explicit" and (
                document := matching.document(each.document, each.place)
            ):
                each.require_within(document)
                answer = ExplicitAnswer(
                    each.arg1, each.arg2, each.senses[0] if each.senses else "", 1.0
                )
                yield _Given(each.place, document, each.connective_tokens, answer)
        for record in file.records:
            document = matching.document(record.text("doc"), record.place)
            if document and not _is_missed(record):
                connective, arg1, arg2 = (_tokens(record, name, document) for name in TOKEN_COLUMNS)
                sense, probability = record.cells["predicted"], record.probability("probability", 1)
                yield _Given(
                    record.place,
                    document,
                    connective,
                    ExplicitAnswer(arg1, arg2, sense, probability),
                )


def _is_missed(record: PredictionRow) -> bool:
    """The whole parser's export lists the relations that it missed, with their gold arguments."""
    cells = record.cells
    return "type" in cells and bool(cells.get("gold")) and not cells["predicted"]


def _tokens(record: PredictionRow, column: str, document: Document) -> tuple[int, ...]:
    text = record.cells[column]
    remedy = "Write spans such as 3..5 9..12: tokens of the document from 0, the end left out."
    try:
        spans = spans_in(text)
    except ValueError:
        raise record.place.error(f"{column} is {text[:40]!r}", remedy) from None
    if any(span.stop > len(document.forms) for span in spans):
        cause = f"{column} runs past the {len(document.forms):,} tokens of {document.id}"
        raise record.place.error(cause, remedy)
    return tuple(sorted({at for span in spans for at in span}))
