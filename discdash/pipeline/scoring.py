"""The whole parser against a corpus, from raw text, so that every stage's mistakes count."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from discdash.corpus.model import Document, Relation
from discdash.evaluation.bootstrap import estimate, f1, percent
from discdash.pipeline.analyzer import Analyzer
from discdash.progress import Progress, silent
from discdash.reading.segmenting import segment
from discdash.reading.source import Source

MEASURES = {
    "connectives": "Connectives",
    "explicit_arguments": "Explicit: both arguments",
    "explicit": "Explicit: arguments and level-2 sense",
    "inner_arguments": "Implicit in one sentence: both arguments",
    "implicit_arguments": "Implicit: both arguments",
    "implicit": "Implicit: arguments and top-level sense",
    "relations": "All: arguments and level-2 sense",
}


class Located(NamedTuple):
    """A relation by the letters and digits of its parts, which two tokenizations share."""

    type: str
    within: bool
    connective: frozenset[int]
    arg1: frozenset[int]
    arg2: frozenset[int]


def with_text(document: Document) -> Document:
    """For a corpus without raw text: sentences joined by spaces, so no line break gives a hint."""
    if document.text:
        return document
    text, offsets, done = " ".join(each.text for each in document.sentences), [], 0
    for form in map(str.strip, document.forms):
        start = text.index(form, done)
        offsets.append((start, done := start + len(form)))
    return replace(document, text=text, offsets=tuple(offsets))


def from_raw_text(analyzer: Analyzer, gold: Document) -> Document:
    """Split anew, and given only the corpus's paragraphs, across which no pair is annotated."""
    read = segment(Source(gold.text, "plain"), analyzer.parser, analyzer.language)
    starts = [read.offsets[at][0] for at in read.sentence_starts[:-1]]
    breaks = (gold.offsets[gold.sentence_starts[each.start]][0] for each in gold.paragraphs)
    paragraphs = {*read.paragraph_starts, *(bisect_left(starts, each) for each in breaks)}
    return replace(read, id=gold.id, paragraph_starts=tuple(sorted(paragraphs)))


def score_parser(
    analyzer: Analyzer, documents: Sequence[Document], progress: Progress = silent
) -> dict[str, dict[str, Any]]:
    """Each measure that the documents have examples for, with a 95% interval over documents."""
    counts = []
    for done, gold in enumerate(map(with_text, documents)):
        progress(done / len(documents), f"Analysing document {done + 1} of {len(documents)}")
        read = from_raw_text(analyzer, gold)
        counts.append(match_counts(gold, analyzer.annotate(read) if read.sentences else read))
    names = pd.Series([document.id for document in documents])
    tables = {name: np.array([each[name] for each in counts]) for name in MEASURES}
    return {name: f1_scores(names, table) for name, table in tables.items() if table[:, 1].any()}


def f1_scores(documents: pd.Series, counts: np.ndarray) -> dict[str, Any]:
    """From rows of hits, gold and found."""
    scores = estimate(documents, counts, lambda totals: f1(*totals.T)[:, None])
    hits, gold, found = counts.sum(axis=0)
    shares = {"precision": percent(hits, found), "recall": percent(hits, gold)}
    figures = {"f1": scores["value"][0], "low": scores["low"][0], "high": scores["high"][0]}
    return {"n": int(gold)} | {name: round(float(x), 2) for name, x in (figures | shares).items()}


def match_counts(gold: Document, predicted: Document) -> dict[str, tuple[int, int, int]]:
    wanted, found = _located(gold), _located(predicted)
    spans = [{doc.characters(range(*x))[0] for x in doc.connectives} for doc in (gold, predicted)]

    def count(types: Sequence[str], level: int = 0, within: bool = False) -> tuple[int, int, int]:
        own, truth = (
            {key for key in side if key.type in types and (key.within or not within)}
            for side in (found, wanted)
        )
        # Either of a relation's two annotated senses is right.
        hits = sum(
            any(_agree(sense, found[key][0], level) for sense in wanted[twin])
            for key in own
            for twin in (key, key._replace(within=not key.within))
            if twin in truth
        )
        return hits, len(truth), len(own)

    return {
        "connectives": (len(spans[0] & spans[1]), len(spans[0]), len(spans[1])),
        "explicit_arguments": count(["explicit"]),
        "explicit": count(["explicit"], 2),
        "inner_arguments": count(["implicit"], within=True),
        "implicit_arguments": count(["implicit"]),
        "implicit": count(["implicit"], 1),
        "relations": count(["explicit", "implicit"], 2),
    }


def _agree(gold: str, predicted: str, level: int) -> bool:
    """To `level`, or as deep as the corpus goes."""
    wanted = gold.split(".")[:level]
    return predicted.split(".")[: len(wanted)] == wanted


def _located(document: Document) -> dict[Located, list[str]]:
    def letters(positions: Iterable[int]) -> frozenset[int]:
        places = (at for word in positions for at in range(*document.offsets[word]))
        return frozenset(at for at in places if document.text[at].isalnum())

    def key(relation: Relation) -> Located:
        signal = letters(relation.connective_tokens if relation.type == "explicit" else ())
        arg1, arg2 = (letters(argument) - signal for argument in relation.roles)
        return Located(relation.type, document.within_sentence(relation), signal, arg1, arg2)

    senses: dict[Located, list[str]] = {}
    for relation in document.relations:
        senses.setdefault(key(relation), []).extend(relation.senses or [""])
    return senses
