"""Implicit relations: in the gaps between sentences, and inside a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from discdash.corpus.model import Document, Relation
from discdash.network.answers import NO_RELATION, implicit_answer, sentence_pair, unjoined_sentences
from discdash.network.arguments import anchor_marks, argument_scores, choose_arguments, have_words
from discdash.network.calibration import Calibration
from discdash.network.excerpts import pair_excerpt
from discdash.network.readings import LINKS
from discdash.network.runner import Encoded, Runner
from discdash.network.windows import IMPLICIT_ANCHOR, Window, window_of
from discdash.progress import Progress, silent

_PAIR_PIECES = 100  # of each argument that is read without its document


class Gap(NamedTuple):
    """The gap head's scores."""

    readings: np.ndarray
    links: np.ndarray


def with_implicit(
    runner: Runner, calibration: Calibration, document: Document, progress: Progress = silent
) -> Document:
    """With an answer for each pair of sentences that no signal joins, and the inner relations."""
    kept = tuple(each for each in document.relations if each.type not in LINKS)
    document = replace(document, relations=kept)
    gaps, found = gaps_of(runner, document, progress), []
    for second in unjoined_sentences(document):
        shares = gap_probabilities(runner, calibration, gaps[second])
        unrelated_type = LINKS[1 + gaps[second].links[1:].argmax()]
        found.append(implicit_answer(sentence_pair(document, second), shares, unrelated_type))
    found += [each for each, _ in inner_relations(runner, document, calibration.inner_cutoff)]
    return replace(document, relations=(*kept, *found))


def gaps_of(runner: Runner, document: Document, progress: Progress = silent) -> dict[int, Gap]:
    """By the index of the sentence after the gap."""
    gaps: dict[int, Gap] = {}
    for encoded in runner.windows(document, progress):
        seconds = encoded.window.sentences[1:]
        if seconds:
            scores = zip(seconds, *runner.gap_scores(encoded.gap_states), strict=True)
            gaps |= {index: Gap(*own) for index, *own in scores if index in encoded.own}
    for index in range(1, len(document.sentences)):
        if index not in gaps:  # the sentence before is too long to be this one's context
            gaps[index] = gap_between(runner, document, sentence_pair(document, index))
    return gaps


def gap_between(runner: Runner, document: Document, pair: Relation) -> Gap:
    """From the two arguments alone."""
    window, _ = pair_window(runner, document, pair)
    return first_gap(runner, runner.encode(window))


def first_gap(runner: Runner, encoded: Encoded) -> Gap:
    readings, links = runner.gap_scores(encoded.gap_states[:1])
    return Gap(readings[0], links[0])


def pair_window(runner: Runner, document: Document, pair: Relation) -> tuple[Window, list[int]]:
    """The words nearest to the gap as two sentences, and their positions in the document."""
    first, second = runner.pieces_of(pair_excerpt(document, pair, _PAIR_PIECES).sentences)
    while sum(map(len, first)) > _PAIR_PIECES:
        first = first[1:]
    while sum(map(len, second)) > _PAIR_PIECES:
        second = second[:-1]
    positions = [*pair.arg1[-len(first) :], *pair.arg2[: len(second)]]
    return window_of([first, second], range(2), 0, runner.tokenizer), positions


def gap_probabilities(
    runner: Runner, calibration: Calibration, gap: Gap, assume_related: bool = False
) -> dict[str, float]:
    unrelated = 0.0 if assume_related else float(calibration.unrelated(gap.links[None])[0])
    shares = (1 - unrelated) * calibration.readings(gap.readings[None])[0]
    readings = dict(zip(runner.weights.labels.readings, shares.tolist(), strict=True))
    return readings | {NO_RELATION: unrelated}


def inner_probabilities(runner: Runner, encoded: Encoded, start: int) -> dict[str, float]:
    """The readings of a relation inside a sentence, from the first word of its Arg2."""
    _, scores = runner.head("inner", states=encoded.states[[encoded.window.row(start)]])
    shares = softmax(scores[0].astype(float)).tolist()
    return dict(zip(runner.weights.labels.readings, shares, strict=True)) | {NO_RELATION: 0.0}


def inner_relations(
    runner: Runner, document: Document, cutoff: float
) -> Iterator[tuple[Relation, float]]:
    """Each relation inside a sentence, with the probability that an Arg2 starts there."""
    taken = {word for start, end in document.connectives for word in range(start, end + 1)}
    for relation in document.relations:
        taken.update(relation.connective_tokens, relation.roles[1][:1])
    for encoded in runner.windows(document):
        window = encoded.window
        shares = expit(runner.head("inner", states=encoded.states)[0])
        likely = [window.positions[row - 1] for row in np.flatnonzero(shares > cutoff) if row]
        starts = [start for start in likely if encoded.holds(start) and start not in taken]
        if not starts:
            continue
        marks = anchor_marks(window, [(start,) for start in starts], IMPLICIT_ANCHOR)
        seen = set()
        for start, scores in zip(starts, argument_scores(runner, encoded, marks), strict=True):
            in_sentence = window.sentence_of == window.sentence_of[window.row(start)]
            arg1, arg2, probability = choose_arguments(window, *scores, in_sentence)
            if not have_words(document, arg1, arg2) or arg2[0] in seen:
                continue
            seen.add(arg2[0])
            share = float(shares[window.row(start)])
            pair = Relation.from_roles("implicit", [], arg1, arg2)
            answer = implicit_answer(pair, inner_probabilities(runner, encoded, start))
            yield replace(answer, confidence=share * probability), share


def given_pairs(
    runner: Runner,
    calibration: Calibration,
    document: Document,
    pairs: Sequence[Relation],
    assume_related: bool,
) -> list[dict[str, float]]:
    """The probabilities for pairs whose arguments are given."""
    inner = {pair: pair.roles[1][0] for pair in pairs if document.within_sentence(pair)}
    found = {}
    for encoded in runner.windows(document) if inner else ():
        for pair, start in inner.items():
            if encoded.holds(start):
                found[pair] = inner_probabilities(runner, encoded, start)
    across = [pair for pair in pairs if pair not in inner]
    for pair, gap in zip(across, given_gaps(runner, document, across), strict=True):
        found[pair] = gap_probabilities(runner, calibration, gap, assume_related)
    return [found[pair] for pair in pairs]


def given_gaps(runner: Runner, document: Document, pairs: Sequence[Relation]) -> list[Gap]:
    """As in training, a document with no connectives is taken for a list of separate pairs."""
    in_context = gaps_of(runner, document) if pairs and document.connectives else {}
    gaps = []
    for pair in pairs:
        first, second = (document.locate(word)[0] for word in (pair.arg1[-1], pair.arg2[0]))
        if in_context and second == first + 1:
            gaps.append(in_context[second])
        else:
            gaps.append(gap_between(runner, document, pair))
    return gaps
