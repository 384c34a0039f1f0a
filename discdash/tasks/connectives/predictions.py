"""The table of predictions: a row for each candidate, and for each connective that is none."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import pandas as pd

from discdash.corpus.model import Document, Span
from discdash.tasks.connectives.candidates import form_at
from discdash.tasks.connectives.english import head_form

COLUMNS = {
    "doc": "str",
    "start": "int64",
    "end": "int64",
    "genre": "str",
    "connective": "str",
    "length": "int64",
    "gold": "bool",
    "candidate": "bool",
    "probability": "float64",
    "accepted": "bool",
    "predicted": "bool",
}


class Judgement(NamedTuple):
    probability: float = 0.0
    accepted: bool = False
    stands: bool = False  # once overlaps between accepted candidates are settled


def prediction_table(
    judged: Iterable[tuple[Document, Mapping[Span, Judgement]]], language: str
) -> pd.DataFrame:
    name_of = cache(head_form) if language == "en" else str
    rows = []
    for document, judgements in judged:
        gold = set(document.connectives)
        for span in sorted(gold.union(judgements)):
            length = len(document.sentences[document.locate(span[0])[0]])
            about = document.id, *span, document.genre, name_of(form_at(document, span)), length
            answer = judgements.get(span, Judgement())
            rows.append((*about, span in gold, span in judgements, *answer))
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
