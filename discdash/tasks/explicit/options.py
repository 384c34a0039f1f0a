"""The rankers' features for each stretch of text that could be an argument."""

from collections.abc import Sequence
from itertools import groupby
from math import log

from discdash.syntax.sentence import ROOT
from discdash.tasks.explicit.cuts import Passage
from discdash.tasks.explicit.english import USUAL_SENSES
from discdash.tasks.explicit.ranker import Choice, Option
from discdash.tasks.explicit.segments import Segmented, SegmentRun
from discdash.tasks.explicit.structure import ancestors

EARLIER = "earlier"
_NUMBERS_OF_A_RUN = 7
_SHORTEST_CONTENT_WORD = 4


class Describer:
    """Describes the options for one connective."""

    def __init__(self, sentence: Segmented, name: str) -> None:
        self.sentence, self.name = sentence, name
        s, own, place = sentence.structure, sentence.own, sentence.place
        self.s = s
        word = min(own, key=s.depths.__getitem__, default=min(place, len(s) - 1))
        above = [each for each in ancestors(s.heads, word) if each not in own]
        self.governors = [sentence.segment_of[each] for each in above[:2]]
        after = min(own[-1] + 1 if own else place, len(s))
        self.tag = s.tags[word]
        self.attachment = s.relations[above[0]] if above else ""
        self.context = [
            f"connective {name}",
            f"usual sense {USUAL_SENSES.get(name)}",
            f"tag {self.tag}",
            f"relation {s.relations[word]}",
            f"place {min(place, 3)}",
            f"verb before {any(s.verbs[:place])}",
            f"mark before {s.marks[place]}",
            f"mark after {s.marks[after]}",
            f"word before {s.words[place - 1] if place else ''}",
            f"tag before {s.tags[place - 1] if place else ''}",
            f"tag after {s.tags[after] if after < len(s) else ''}",
            f"after another {place - 1 in sentence.passage.connective_words}",
            *(f"governor {n} {s.relations[each]}" for n, each in enumerate(above[:2])),
            *(f"governor's tag {s.tags[each]} {each < place}" for each in above[:1]),
        ]
        self.starts = [self._edge("start", each.start) for each in sentence.segments]
        self.ends = [self._edge("end", each.end) for each in sentence.segments]

    def _edge(self, side: str, gap: int) -> list[str]:
        s, sentence = self.s, self.sentence
        if gap == len(s):
            return [f"{side} at the end {s.marks[gap]}"]
        found = [f"{side} word {s.words[gap]}", f"{side} tag {s.tags[gap]}"]
        if gap in sentence.passage.connective_words and gap not in sentence.own:
            found.append(f"{side} before another")
        if gap == 0:
            return [*found, f"{side} at the start"]
        if gap in sentence.beside:
            return [*found, f"{side} at the connective {gap in sentence.own}"]
        outside = sentence.segments[sentence.segment_of[gap - 1 if side == "start" else gap]]
        return [
            *found,
            f"{side} mark {s.marks[gap]}",
            f"{side} after word {s.words[gap - 1]}",
            f"{side} after tag {s.tags[gap - 1]}",
            f"{side} after another {gap - 1 in sentence.passage.connective_words}",
            f"{side} opens {s.opens[gap].label}",
            f"{side} closes {s.closes[gap - 1].label}",
            f"{side} leaves {s.relations[outside.head]} {outside.has_verb}",
            f"{side} leaves lemma {s.lemmas[outside.head]}",
        ]

    def _run(self, run: SegmentRun) -> Option:
        s, sentence = self.s, self.sentence
        segments = [sentence.segments[at] for at in run]
        start, end, head = segments[0].start, segments[-1].end, sentence.head_of(run)
        names = [*self.starts[run[0]], *self.ends[run[-1]]]
        roots = lost = 0
        for dependent, governor, word in sentence.arcs:
            if dependent not in run:
                if governor in run:
                    lost += 1
                    names.append(f"loses {s.relations[word]} {word < start}")
            elif governor in run:
                names.append(f"joins {s.relations[word]}")
            elif word != head:
                roots += 1
                names.append(f"also holds {s.relations[word]}")
        inner = [each.start for each in segments[1:] if each.start not in sentence.beside]
        for gap in inner:
            if sentence.cut[gap] > 0.25:
                marked = gap in sentence.passage.connective_words
                names.append(f"spans {s.marks[gap]} {s.words[gap] if marked else ''}")
        marks = "".join(s.marks[start + 1 : end])
        unclosed = marks.count("(") + marks.count("[") - marks.count(")") - marks.count("]")
        names += [
            f"head {s.relations[head]}",
            f"head tag {s.tags[head]}",
            f"roots {min(roots, 3)} lost {min(lost, 3)}",
            f"verbs {min(sum(each.has_verb for each in segments), 3)}",
            f"first has verb {segments[0].has_verb}",
            f"governors {[each in run for each in self.governors]}",
            f"brackets {(unclosed > 0) - (unclosed < 0)}",
        ]
        cuts = [sentence.cut[gap] for gap in inner]
        edges = [1.0 if gap in sentence.beside else sentence.cut[gap] for gap in (start, end)]
        numbers = [*edges, *(log(each + 1e-3) / 2 for each in edges), max(cuts, default=0.0)]
        size = sum(each.end - each.start for each in segments)
        return Option(list(dict.fromkeys(names)), [*numbers, min(sum(cuts), 4) / 2, log(size) / 2])

    def arg2(self, runs: Sequence[SegmentRun]) -> Choice:
        options = []
        for run in runs:
            option = self._run(run)
            before, after = self.sentence.segments[: run[0]], self.sentence.segments[run[-1] + 1 :]
            start, end = self.sentence.segments[run[0]].start, self.sentence.segments[run[-1]].end
            shape = f"{start < self.sentence.place} {end > self.sentence.place}"
            verbs = [any(each.has_verb for each in side) for side in (before, after)]
            option.names.extend(
                [
                    f"shape {shape}",
                    f"shape {shape} {self.name}",
                    f"rest {bool(before)} {bool(after)} {self.name}",
                    f"verbs in the rest {verbs}",
                    f"holds {[each in run for each in self.governors]} {self.attachment}",
                    f"clauses {self._verb_groups(start, end)} {bool(before or after)} {self.tag}",
                    f"pieces {sum(start < gap < end for gap in self.sentence.own)}",
                ]
            )
            options.append(option)
        return Choice(self.context, options)

    def arg1(
        self, arg2: SegmentRun, runs: Sequence[SegmentRun], earlier: Sequence[Passage | None]
    ) -> Choice:
        """Describe Arg1's options: runs, then earlier sentences. `None` is a missing sentence."""
        s, sentence = self.s, self.sentence
        head2, start2 = sentence.head_of(arg2), sentence.segments[arg2[0]].start
        above = sentence.segment_of.get(s.heads[head2])
        verb2 = self._first_verb(start2, sentence.segments[arg2[-1]].end)
        context = [
            *self.context,
            f"arg2 head {s.relations[head2]}",
            f"arg2 head tag {s.tags[head2]}",
            f"arg2 first tag {s.tags[start2]}",
            f"arg2 first word {s.words[start2]}",
            f"arg2 leaves {arg2[0] > 0} {arg2[-1] + 1 < len(sentence.segments)}",
        ]
        options = []
        for run in runs:
            option = self._run(run)
            head, start = sentence.head_of(run), sentence.segments[run[0]].start
            if run[-1] < arg2[0]:
                side = "before"
            elif run[0] > arg2[-1]:
                side = "after"
            else:
                side = "around"
            skipped = max(arg2[0] - run[-1] - 1, run[0] - arg2[-1] - 1, 0)
            verb = self._first_verb(start, sentence.segments[run[-1]].end)
            option.names.extend(
                [
                    f"side {side}",
                    f"side {side} {self.name}",
                    f"skips {min(skipped, 3)}",
                    f"governs arg2 {above in run} {s.heads[head2] == head}",
                    f"under arg2 {sentence.segment_of.get(s.heads[head]) in arg2}",
                    f"sister {s.heads[head] == s.heads[head2] != ROOT}",
                    f"same first {self._likeness(start, start2)}",
                    f"same head {self._likeness(head, head2)}",
                    f"same verb form {verb == verb2}",
                ]
            )
            option.numbers.extend([0.0, 0.0])
            options.append(option)
        options += [self._earlier(each, back) for back, each in enumerate(earlier, 1)]
        return Choice(context, options)

    def _likeness(self, one: int, other: int) -> tuple[bool, bool]:
        return self.s.lemmas[one] == self.s.lemmas[other], self.s.tags[one] == self.s.tags[other]

    def _verb_groups(self, start: int, end: int) -> int:
        return min(sum(is_verb for is_verb, _ in groupby(self.s.verbs[start:end])), 3)

    def _first_verb(self, start: int, end: int) -> str:
        return next((self.s.tags[at] for at in range(start, end) if self.s.verbs[at]), "")

    def _earlier(self, passage: Passage | None, back: int) -> Option:
        names = [EARLIER, f"earlier {self.name}", f"back {back}"]
        blank = [0.0] * _NUMBERS_OF_A_RUN
        if passage is None:
            return Option([*names, "earlier verb True"], [*blank, 0.0, 1.0])
        s, other, here = self.s, passage.structure, self.sentence.passage
        shared = set(s.lemmas).intersection(other.lemmas)
        overlap = sum(len(lemma) >= _SHORTEST_CONTENT_WORD for lemma in shared)
        starts = passage.document.paragraph_starts
        breaks = sum(index in starts for index in range(passage.index + 1, here.index + 1))
        names += [
            f"earlier verb {any(other.verbs)}",
            f"earlier word {other.words[0]}",
            f"earlier mark {other.marks[-1]}",
            f"earlier length {len(other).bit_length()}",
            f"earlier opens with a connective {0 in passage.connective_words}",
            f"paragraphs back {min(breaks, 2)} {breaks > 0 and passage.index in starts}",
        ]
        return Option(names, [*blank, min(overlap, 4) / 2, log(len(other)) / 2])
