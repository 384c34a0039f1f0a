"""A connective's sentence, divided at its likeliest cuts. An argument is a run of segments."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from discdash.syntax.sentence import ROOT
from discdash.tasks.explicit.cuts import Passage

MOST_CUTS = 8
_FEWEST_CUTS = 2
_LEAST_LOG_ODDS = -3.8
_CLAUSE_END = 0.05
_CLOSERS = {"(": ")", "[": "]", "“": "”", "‘": "’", "«": "»", '"': '"'}

SegmentRun = tuple[int, ...]
"""Indices of segments. Arg1's may be interrupted by Arg2."""


class Segment(NamedTuple):
    start: int
    end: int
    head: int
    has_verb: bool


class Segmented:
    def __init__(self, passage: Passage, log_odds: np.ndarray, connective: tuple[int, ...]) -> None:
        self.passage, self.connective = passage, connective
        s = self.structure = passage.structure
        self.own = [word for word, at in enumerate(passage.positions) if at in connective]
        # A connective such as "&" has no word, and lies in a gap.
        self.place = self.own[0] if self.own else bisect_right(passage.positions, connective[-1])
        self.beside = {self.place, *self.own, *(word + 1 for word in self.own)}
        self.cut = [1.0, *expit(log_odds).tolist(), 1.0]
        self.log_odds = [0.0, *log_odds.tolist(), 0.0]
        ranked = [g for g in (np.argsort(-log_odds) + 1).tolist() if g not in self.beside]
        likely = [gap for gap in ranked[:MOST_CUTS] if self.log_odds[gap] > _LEAST_LOG_ODDS]
        gaps = sorted({0, len(s), *self.beside, *likely, *ranked[:_FEWEST_CUTS]})
        self.segments = [
            Segment(a, b, min(range(a, b), key=s.depths.__getitem__), any(s.verbs[a:b]))
            for a, b in pairwise(gaps)
            if a not in self.own
        ]
        self.segment_of = {w: n for n, each in enumerate(self.segments) for w in range(*each[:2])}

    @cached_property
    def arcs(self) -> list[tuple[int, int, int]]:
        """(segment, head's segment, word) for each word whose head is in another segment."""
        heads, segment_of = self.structure.heads, self.segment_of
        arcs = ((n, segment_of.get(heads[word], ROOT), word) for word, n in segment_of.items())
        return [arc for arc in arcs if arc[0] != arc[1]]

    def head_of(self, run: SegmentRun) -> int:
        heads = (self.segments[at].head for at in run)
        return min(heads, key=self.structure.depths.__getitem__)

    def arg2_runs(self) -> list[SegmentRun]:
        """The runs that touch or hold a piece of the connective."""
        return [
            run
            for run in _runs(tuple(range(len(self.segments))))
            if any(
                self.segments[run[0]].start <= gap <= self.segments[run[-1]].end
                for gap in self.beside
            )
        ]

    def leading_clauses(self) -> list[SegmentRun]:
        """For a connective before any verb, the Arg2 runs that end a clause before another."""
        if any(self.structure.verbs[: self.place]):
            return []
        verbs = [each.has_verb for each in self.segments]
        return [
            run
            for run in self.arg2_runs()
            if any(verbs[at] for at in run)
            and any(verbs[run[-1] + 1 :])
            and self.cut[self.segments[run[-1]].end] > _CLAUSE_END
        ]

    def arg1_runs(self, arg2: SegmentRun) -> list[SegmentRun]:
        return list(_runs(tuple(at for at in range(len(self.segments)) if at not in arg2)))

    def words(self, run: SegmentRun) -> list[int]:
        """The document positions of a run's words."""
        positions = self.passage.positions
        return [at for n in run for at in positions[self.segments[n].start : self.segments[n].end]]

    def tokens(self, run: SegmentRun) -> list[int]:
        """The document positions of a run's words and of the punctuation among them."""
        stretches: list[list[int]] = []
        for start, end, *_ in map(self.segments.__getitem__, run):
            if stretches and stretches[-1][1] == start:
                stretches[-1][1] = end
            else:
                stretches.append([start, end])
        found = (at for each in stretches for at in stretch_tokens(self.passage, *each))
        return [at for at in found if at not in self.connective]


def _runs(segments: SegmentRun) -> Iterator[SegmentRun]:
    return (segments[start:end] for start, end in combinations(range(len(segments) + 1), 2))


def stretch_tokens(passage: Passage, start: int, end: int) -> range:
    """From word `start` to before word `end`, with the signs and brackets that belong to them."""
    forms = passage.document.forms
    low, high = passage.document.sentence_starts[passage.index : passage.index + 2]
    first, after = passage.positions[start], passage.positions[end - 1] + 1
    if first > low and forms[first - 1] in ("$", "£", "€", "#"):
        first -= 1
    if after < high and forms[after] == "%":
        after += 1
    for opener, closer in _CLOSERS.items():
        inside = forms[first:after]
        opened, closed = inside.count(opener), inside.count(closer)
        is_unbalanced = opened % 2 == 1 if opener == closer else opened != closed
        if is_unbalanced:
            if after < high and forms[after] == closer and opened >= closed:
                after += 1
            elif first > low and forms[first - 1] == opener and opened <= closed:
                first -= 1
    return range(first, after)
