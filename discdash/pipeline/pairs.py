"""Implicit relations: which pairs to ask about, and one answer for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logsumexp, softmax

from discdash.corpus.model import Document, Relation
from discdash.corpus.senses import by_level, likeliest_sense
from discdash.pipeline.answers import LINKS
from discdash.progress import Progress, silent
from discdash.tasks.implicit.cues import READINGS
from discdash.tasks.implicit.examples import NO_RELATION, adjacent_pairs, with_answers

Texts = tuple[str, str, bool]
"""Two arguments in text order, and whether they lie in one sentence."""

Scorer = Callable[[Sequence[Texts]], np.ndarray]
"""Per pair, a score for each of READINGS, as if all were equally common, and each of LINKS."""

_PAIRS_PER_STEP = 32
_MOST_OMISSIONS = 20  # each costs a pass of the encoder; longer pairs lose several words at once


def texts_of(document: Document, pair: Relation) -> Texts:
    return document.words(pair.arg1), document.words(pair.arg2), document.within_sentence(pair)


def add_sentence_pairs(document: Document, progress: Progress = silent) -> Document:
    """Add, with no sense yet, the adjacent sentences of a paragraph that no connective joins."""
    explicit = [each for each in document.relations if each.type == "explicit"]
    # Without arguments, only the syntax says whether a connective links back.
    pairs = adjacent_pairs(replace(document, connectives=()) if explicit else document)
    joined = set()
    for each in explicit:
        first, second = (document.locate(argument[0])[0] for argument in (each.arg1, each.arg2))
        joined.update([second] if first < second else [])
    kept = [
        replace(pair, arg2_first=False)
        for pair in pairs
        if document.locate(pair.arg2[0])[0] not in joined
        and all(any(map(str.isalpha, text)) for text in texts_of(document, pair)[:2])
    ]
    return replace(document, relations=(*document.relations, *kept))


class Calibration(NamedTuple):
    """Chosen on dev."""

    scale: float
    across: Sequence[float]  # each reading's log prior between sentences
    within: Sequence[float]
    none_shift: float  # added to the log odds of no relation, which must have good evidence

    def readings(self, scores: np.ndarray, within: Sequence[bool]) -> np.ndarray:
        priors = np.where(np.array(within)[:, None], self.within, self.across)
        return softmax(self.scale * scores[:, : len(READINGS)] + priors, axis=1)

    def no_relation(self, scores: np.ndarray) -> np.ndarray:
        related, others = np.hsplit(scores[:, len(READINGS) :], [1])
        return expit(logsumexp(others, axis=1) - related[:, 0] + self.none_shift)


@dataclass(frozen=True)
class ShippedPairs:
    scorer: Scorer
    calibration: Calibration

    def answers(
        self, document: Document, pairs: Sequence[Relation], assume_related: bool = False
    ) -> list[Relation]:
        texts = [texts_of(document, pair) for pair in pairs]
        scores, within = self.scorer(texts), np.array([each[2] for each in texts])
        shares = self.calibration.readings(scores, within.tolist())
        nones = np.where(within | assume_related, 0, self.calibration.no_relation(scores))
        kinds = np.take(LINKS[1:], scores[:, len(READINGS) + 1 :].argmax(axis=1))
        return [*map(answer, pairs, shares.tolist(), nones.tolist(), kinds.tolist())]

    def influences(self, document: Document, pair: Relation) -> list[tuple[str, float]]:
        """How far the answer's log odds fall when each word is left out."""
        words = [at for at in (*pair.arg1, *pair.arg2) if any(map(str.isalnum, document.forms[at]))]
        size = -(-len(words) // _MOST_OMISSIONS)
        groups = [
            set(own[at : at + size])
            for argument in (pair.arg1, pair.arg2)
            for own in [[word for word in words if word in argument]]
            for at in range(0, len(own), size)
        ]
        within = document.within_sentence(pair)

        def without(left_out: set[int]) -> Texts:
            first, second = ([at for at in x if at not in left_out] for x in (pair.arg1, pair.arg2))
            return document.words(first), document.words(second), within

        scores = self.scorer([*map(without, [set(), *groups])])
        share = self.calibration.no_relation(scores)
        if pair.senses:
            own = [reading.startswith(f"{pair.sense()}.") for reading in READINGS]
            share = self.calibration.readings(scores, [within] * len(scores)) @ np.array(own)
        odds = np.log(share / (1 - share).clip(1e-9))
        named = [document.words(range(min(group), max(group) + 1)) for group in groups]
        return list(zip(named, (odds[0] - odds[1:]).tolist(), strict=True))


def answer(pair: Relation, shares: Sequence[float], none: float, kind: str) -> Relation:
    readings = {name: share * (1 - none) for name, share in zip(READINGS, shares, strict=True)}
    pair = replace(
        pair, probabilities=by_level(readings, 2) | {NO_RELATION: none}, origin="predicted"
    )
    if none > max(by_level(readings).values()):
        return replace(pair, type=kind)
    reading = likeliest_sense(readings)
    return replace(pair, senses=(reading,), connective=READINGS[reading].connective)


@dataclass(frozen=True)
class RunPairs:
    """A run of the user's, with its own labels and uncalibrated probabilities."""

    model: Any

    def answers(
        self, document: Document, pairs: Sequence[Relation], assume_related: bool = False
    ) -> list[Relation]:
        labels = self.model.labels
        table = self.model.probabilities([(document, pair) for pair in pairs]).astype(float)
        if assume_related:
            table = table * [label != NO_RELATION for label in labels]
        shares = table / table.sum(axis=1, keepdims=True)
        return [*with_answers(replace(document, relations=()), pairs, labels, shares).relations]

    def influences(self, document: Document, pair: Relation) -> list[tuple[str, float]]:
        return self.model.explain(document, pair, pair.senses[0] if pair.senses else NO_RELATION)


PairModel = ShippedPairs | RunPairs


def label_pairs(model: PairModel, document: Document, progress: Progress = silent) -> Document:
    """Answer for each implicit relation, and put all relations in text order."""
    asked = [each for each in document.relations if each.type == "implicit"]
    relations = [each for each in document.relations if each.type != "implicit"]
    for at in range(0, len(asked), _PAIRS_PER_STEP):
        progress(at / len(asked), "Reading pairs of sentences")
        relations += model.answers(document, asked[at : at + _PAIRS_PER_STEP])
    return replace(document, relations=tuple(sorted(relations, key=lambda r: (r.arg1, r.arg2))))
