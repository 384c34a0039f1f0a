"""The pairs of arguments that both tiers learn implicit relations from."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from discdash.corpus.model import Document, Relation
from discdash.pipeline.answers import LINKS
from discdash.tasks.implicit.cues import READINGS, readings_of

_SHORT_SENTENCE = range(5, 26)


class Pair(NamedTuple):
    first: str
    second: str
    within: bool  # one sentence
    sense: str  # empty for a pair that only teaches whether there is a relation
    link: str  # one of LINKS


def pair_of(document: Document, relation: Relation) -> Pair:
    return Pair(
        document.words(relation.arg1),
        document.words(relation.arg2),
        document.within_sentence(relation),
        relation.senses[0] if relation.senses else "",
        relation.type if relation.type in LINKS else "implicit",
    )


def pairs_of(documents: Iterable[Document], *types: str) -> list[Pair]:
    pairs = (
        pair_of(doc, each) for doc in documents for each in doc.relations if each.type in types
    )
    return [pair for pair in pairs if not pair.sense or readings_of(pair.sense)]


def stripped_pairs(documents: Iterable[Document]) -> list[Pair]:
    """Adjacent sentences without the connective that opened the second, for the rarer senses."""
    return [
        pair_of(document, each)._replace(second=document.words(each.arg2).lstrip(", "))
        for document in documents
        for each in document.relations
        if each.type == "explicit"
        and each.connective_tokens[:1] == (each.arg1[-1] + 1,)
        and each.connective_tokens[0] in document.sentence_starts
        and each.senses[0].startswith(("Temporal", "Comparison", "Expansion.Inst"))
        and readings_of(each.senses[0])
    ]


def unrelated_pairs(documents: Sequence[Document], count: int, chance: random.Random) -> list[Pair]:
    """Sentences of different documents: corpora have few pairs that plainly have no relation."""
    texts = [
        [each.text for each in doc.sentences if len(each) in _SHORT_SENTENCE] for doc in documents
    ]
    texts = [sentences for sentences in texts if sentences]
    return [
        Pair(chance.choice(one), chance.choice(other), False, "", "norel")
        for one, other in (chance.sample(texts, 2) for _ in range(count))
    ]


def allowed_by(sense: str) -> list[bool]:
    """Which of the readings agree with a sense. With no sense, all do."""
    readings = readings_of(sense) if sense else READINGS
    return [reading in readings for reading in READINGS]


def log_shares(pairs: Sequence[Pair]) -> np.ndarray:
    """How common each reading is. A sense that allows several counts a part for each."""
    allowed = np.array([allowed_by(pair.sense) for pair in pairs if pair.sense], float)
    allowed = allowed.reshape(-1, len(READINGS))
    counts = (allowed / allowed.sum(axis=1, keepdims=True)).sum(axis=0) + 2
    return np.log(counts / counts.sum())
