"""What each head chooses from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discdash.corpus.model import Document
from discdash.corpus.senses import SECOND_LEVEL, THIRD_LEVEL, pdtb_sense
from discdash.network.candidates import words_at
from discdash.network.readings import READINGS, are_compatible

SIGNALLED = ("explicit", "altlex")
_DIRECTED = [x for x in THIRD_LEVEL if "+" not in x and not x.endswith("Negresult")]
_UNDIRECTED = set(SECOND_LEVEL) - {sense.rpartition(".")[0] for sense in _DIRECTED}
FINEST_SENSES = sorted([*_DIRECTED, *_UNDIRECTED])
"""The PDTB 3's senses at their full depth."""


@dataclass(frozen=True)
class Labels:
    upos: list[str]  # the three layers of syntax are empty if no corpus has them
    xpos: list[str]
    deprels: list[str]
    senses: list[str]  # of relations with a signal
    readings: list[str]  # of implicit relations
    connectives: dict[str, int]  # how often each form is annotated as one

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Labels":
        sentences = [sentence for document in documents for sentence in document.sentences]
        upos, xpos, deprels = (
            sorted({tag for sentence in sentences for tag in getattr(sentence, layer) or ()})
            for layer in ("upos", "xpos", "deprels")
        )
        return cls(
            upos,
            xpos,
            deprels,
            _inventory(documents, SIGNALLED, FINEST_SENSES),
            _inventory(documents, ("implicit",), list(READINGS)),
            attested_connectives(documents),
        )


def attested_connectives(documents: Sequence[Document]) -> dict[str, int]:
    counts = Counter(
        " ".join(words_at(document, span))
        for document in documents
        for span in document.connectives
    )
    return {form: counts[form] for form in sorted(counts) if any(map(str.isalnum, form))}


def plain_sense(sense: str) -> str:
    """Without +Belief and +SpeechAct, which are too rare to learn, and in one spelling."""
    if pdtb_sense(sense) is None:
        return sense
    return re.sub(r"\+\w+", "", sense).replace("-as-except", "-as-excpt")


def compatible(labels: Sequence[str], sense: str, level: int = 3) -> np.ndarray:
    """Which labels agree with a sense down to `level`, or as deep as the sense goes."""
    wanted = plain_sense(sense)
    if wanted not in labels or level < 3:
        wanted = ".".join(wanted.split(".")[:level])
    return np.array([are_compatible(label, wanted) for label in labels])


def _inventory(documents: Sequence[Document], types: Sequence[str], usual: list[str]) -> list[str]:
    """The PDTB's senses, unless the corpora have only labels of their own."""
    seen = {
        relation.senses[0]
        for document in documents
        for relation in document.relations
        if relation.type in types and relation.senses
    }
    own = sorted(sense for sense in seen if pdtb_sense(sense) is None)
    if own and len(own) == len(seen):
        return own
    return [*usual, *own]
