"""The arguments and the sense of each relation that has a signal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from discdash.corpus.model import Document, Relation, runs_of
from discdash.network.answers import signalled_answer, with_candidate_senses
from discdash.network.arguments import (
    Anchor,
    Arguments,
    anchor_marks,
    argument_scores,
    choose_arguments,
    have_words,
)
from discdash.network.candidates import Candidates
from discdash.network.labels import SIGNALLED, compatible
from discdash.network.pairing import is_two_handed, whole_connectives
from discdash.network.runner import Encoded, Runner
from discdash.network.windows import SIGNAL_ANCHOR
from discdash.progress import Progress, silent


def with_signalled(
    runner: Runner, candidates: Candidates, document: Document, progress: Progress = silent
) -> Document:
    """With a relation for each signal whose two arguments are in the text.

    Alternative lexicalizations are no connectives, so they leave the document's list of those.
    """
    found = signalled_relations(runner, candidates, document, whole_connectives(document), progress)
    relations = [relation for relation in found if relation]
    altlex = {
        span for span in document.connectives if candidates.type_of(document, span) == "altlex"
    }
    unused = altlex - {span for each in relations for span in runs_of(each.connective_tokens)}
    document = replace(
        document,
        relations=(*(x for x in document.relations if x.type not in SIGNALLED), *relations),
        connectives=tuple(span for span in document.connectives if span not in altlex),
        verdicts=tuple(each for each in document.verdicts if each.span not in unused),
    )
    words = [tuple(range(*verdict.span)) for verdict in document.verdicts]
    senses: dict[Anchor, dict[str, float]] = {}
    for encoded, signals in _by_window(runner, document, words):
        own = sense_probabilities(runner, candidates, document, encoded, signals)
        senses.update(zip(signals, own, strict=True))
    return with_candidate_senses(document, [senses[each] for each in words])


def signalled_relations(
    runner: Runner,
    candidates: Candidates,
    document: Document,
    signals: Sequence[Anchor],
    progress: Progress = silent,
) -> list[Relation | None]:
    """Each signal's relation, or `None` where the text lacks an argument."""
    found: dict[Anchor, Relation | None] = {}
    for encoded, here in _by_window(runner, document, signals, progress):
        heads = [candidates.head_of(document, signal) for signal in here]
        scores = argument_scores(
            runner, encoded, anchor_marks(encoded.window, heads, SIGNAL_ANCHOR)
        )
        senses = sense_probabilities(runner, candidates, document, encoded, here)
        for signal, (roles, ends), shares in zip(here, scores, senses, strict=True):
            arguments = _arguments(document, encoded, signal, roles, ends)
            entry = candidates.entry_of(document, signal)
            if entry and entry.form == "inversion":  # "Had I known" is no clause without "had"
                arguments = arguments._replace(arg2=[*signal, *arguments.arg2])
            found[signal] = None
            if have_words(document, arguments.arg1, arguments.arg2):
                relation = Relation.from_roles(
                    entry.type if entry else "explicit",
                    [],
                    arguments.arg1,
                    arguments.arg2,
                    document.words(signal).lower(),
                    signal,
                )
                found[signal] = signalled_answer(relation, shares, arguments.probability)
    return [found[signal] for signal in signals]


def sense_probabilities(
    runner: Runner,
    candidates: Candidates,
    document: Document,
    encoded: Encoded,
    signals: Sequence[Anchor],
) -> list[dict[str, float]]:
    """Among the senses that the lexicon allows each signal."""
    senses = runner.weights.labels.senses
    heads = [candidates.head_of(document, signal) for signal in signals]
    marks = anchor_marks(encoded.window, heads, SIGNAL_ANCHOR)
    [scores] = runner.head("sense", states=encoded.states, anchors=marks)
    for row, signal in zip(scores, signals, strict=True):
        entry = candidates.entry_of(document, signal)
        allowed = [compatible(senses, sense) for sense in entry.senses] if entry else []
        if np.any(allowed):
            row[~np.any(allowed, axis=0)] = -np.inf
    shares = softmax(scores.astype(float), axis=1).tolist()
    return [dict(zip(senses, row, strict=True)) for row in shares]


def _by_window(
    runner: Runner, document: Document, signals: Sequence[Anchor], progress: Progress = silent
) -> Iterator[tuple[Encoded, list[Anchor]]]:
    by_sentence: dict[int, list[Anchor]] = {}
    for signal in signals:
        by_sentence.setdefault(document.locate(signal[0])[0], []).append(signal)
    if not signals:
        return
    for encoded in runner.windows(document, progress):
        if here := [signal for index in encoded.own for signal in by_sentence.get(index, ())]:
            yield encoded, here


def _arguments(
    document: Document, encoded: Encoded, signal: Anchor, roles: np.ndarray, ends: np.ndarray
) -> Arguments:
    window, index = encoded.window, document.locate(signal[0])[0]
    if index in document.headings:
        usable = window.sentence_of == index
    else:
        usable = ~np.isin(window.sentence_of, document.headings)
    usable[[window.row(word) for word in signal if word in window.positions]] = False
    arguments = choose_arguments(window, roles, ends, usable)
    if is_two_handed(document, signal):
        return Arguments(*_after_each_hand(document, signal), arguments.probability)
    if not arguments.arg1:
        return arguments._replace(arg1=_previous_prose(document, index))
    return arguments


def _after_each_hand(document: Document, signal: Anchor) -> tuple[list[int], list[int]]:
    """Each of "on the one hand" and "on the other" has its own sentence, or its part of one."""
    first, second = runs_of(signal)
    one, other = (_sentence_at(document, start) for start, _ in (first, second))
    if one == other:
        arg1, arg2 = list(range(first[1], second[0])), list(range(second[1], other.stop))
        if arg1 and document.forms[arg1[-1]].lower() in ("and", "but", "while", "whereas"):
            arg1.pop()
        return arg1, arg2
    arg1, arg2 = ([word for word in words if word not in signal] for words in (one, other))
    if document.forms[arg2[0]].lower() in ("and", "but"):
        del arg2[0]
    return arg1, arg2


def _sentence_at(document: Document, position: int) -> range:
    index = document.locate(position)[0]
    return range(*document.sentence_starts[index : index + 2])


def _previous_prose(document: Document, index: int) -> list[int]:
    index -= 1
    while index in document.headings:
        index -= 1
    return list(range(*document.sentence_starts[index : index + 2])) if index >= 0 else []
