"""The table of predictions: a row for each candidate, and for each connective that is none."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import pandas as pd

from discdash.corpus.model import Document, Span
from discdash.tasks.connectives.candidates import form_at
from discdash.tasks.connectives.english import head_form

_COLUMNS = {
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
    predicted: bool = False  # accepted, and not dropped for a better span that overlaps it
    candidate: bool = True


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
            *answer, is_candidate = judgements.get(span, Judgement(candidate=False))
            rows.append((*about, span in gold, is_candidate, *answer))
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
