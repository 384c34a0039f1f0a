"""Finds a connective's arguments: Arg2 among the runs around it, then Arg1 given that."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.progress import Progress, silent, stage
from discdash.tasks.explicit.cuts import CutModel, Passage
from discdash.tasks.explicit.examples import explicit_relations, name_of
from discdash.tasks.explicit.matching import counted_tokens
from discdash.tasks.explicit.options import Describer
from discdash.tasks.explicit.ranker import Ranker
from discdash.tasks.explicit.segments import Run, Segmented, stretch_tokens

SENTENCES_BACK = 5
_LEAST_OVERLAP = 0.7  # an option further from the gold argument teaches nothing


class Passages:
    """A document's sentences, each analysed when it is first needed."""

    def __init__(self, document: Document, syntax: str) -> None:
        self.document, self.syntax = document, syntax
        self._known: dict[int, Passage] = {}

    def at(self, index: int) -> Passage:
        if index not in self._known:
            self._known[index] = Passage.of(self.document, index, self.syntax)
        return self._known[index]

    def holding(self, connective: tuple[int, ...]) -> Passage:
        return self.at(self.document.locate(connective[-1])[0])

    def before(self, passage: Passage) -> list[Passage]:
        """The sentences that could be Arg1, from the nearest."""
        nearest = range(passage.index - 1, -1, -1)[:SENTENCES_BACK]
        found = (self.at(index) for index in nearest if index not in self.document.headings)
        return [each for each in found if each.positions]


class Arguments(NamedTuple):
    """Token positions; none where the text has no such argument."""

    arg1: Sequence[int] = ()
    arg2: Sequence[int] = ()


class _Lesson(NamedTuple):
    describer: Describer
    arg2: Run
    earlier: list[Passage]


@dataclass(frozen=True, eq=False)
class ArgumentModel:
    cuts: CutModel
    arg2: Ranker
    arg1: Ranker

    @classmethod
    def fit(cls, train: Sequence[Passages], language: str, progress: Progress = silent) -> Self:
        progress(0, "Learning where arguments start and end")
        examples = [(each, r) for each in train for r in explicit_relations(each.document)]
        passages = list(dict.fromkeys(each.holding(r.connective_tokens) for each, r in examples))
        cuts, held_out = CutModel.fit(passages)
        log_odds = dict(zip(passages, held_out, strict=True))

        second: list[tuple[Describer, int]] = []
        first: list[tuple[_Lesson, int]] = []
        for each, relation in examples:
            document, connective = each.document, relation.connective_tokens
            passage = each.holding(connective)
            sentence = Segmented(passage, log_odds[passage], connective)
            one, two = (counted_tokens(document, role, connective) for role in relation.roles)
            runs = sentence.arg2_runs()
            best = _closest([sentence.words(run) for run in runs], two & set(passage.positions))
            if best is None:
                continue
            describer = Describer(sentence, name_of(document, connective, language))
            second.append((describer, best))
            lesson = _Lesson(describer, runs[best], each.before(passage))
            options = [sentence.words(run) for run in sentence.arg1_runs(lesson.arg2)]
            best = _closest(options + [earlier.positions for earlier in lesson.earlier], one)
            if best is not None:
                first.append((lesson, best))
        if not first:
            raise DiscdashError(
                "No explicit relation in the training split has Arg2 beside its connective and "
                "Arg1 in the same or an earlier sentence, so there is nothing to learn from. "
                "Check that the corpus's arguments and connectives line up with its text."
            )
        arg2 = Ranker.fit(
            (each.arg2(each.sentence.arg2_runs()) for each, _ in second),
            [answer for _, answer in second],
            stage(progress, 0.3, 0.65),
        )
        arg1 = Ranker.fit(
            (each.arg1(run, each.sentence.arg1_runs(run), back) for (each, run, back), _ in first),
            [answer for _, answer in first],
            stage(progress, 0.65, 1),
        )
        return cls(cuts, arg2, arg1)

    def find(
        self, passages: Passages, connectives: Sequence[tuple[int, ...]], language: str
    ) -> list[Arguments]:
        document = passages.document
        held = {connective: passages.holding(connective) for connective in connectives}
        log_odds = {passage: self.cuts.log_odds(passage) for passage in set(held.values())}
        sentences = [Segmented(each, log_odds[each], tokens) for tokens, each in held.items()]
        describers = [
            Describer(each, name_of(document, each.connective, language))
            for each in sentences
            if each.segments and each.passage.index not in document.headings
        ]
        runs = [each.sentence.arg2_runs() for each in describers]
        ranked = self.arg2.probabilities(list(map(Describer.arg2, describers, runs)))
        seconds = [options[shares.argmax()] for options, shares in zip(runs, ranked, strict=True)]

        runs = [each.sentence.arg1_runs(run) for each, run in zip(describers, seconds, strict=True)]
        # At the start of a text a missing sentence competes, so "However, ..." is left alone.
        earlier: list[Sequence[Passage | None]] = [
            passages.before(each.sentence.passage) or [None] for each in describers
        ]
        ranked = self.arg1.probabilities(
            list(map(Describer.arg1, describers, seconds, runs, earlier))
        )
        found = {}
        for describer, second, options, back, shares in zip(
            describers, seconds, runs, earlier, ranked, strict=True
        ):
            sentence, best = describer.sentence, int(shares.argmax())
            arg1: Sequence[int] = ()
            if best < len(options):
                arg1 = sentence.tokens(options[best])
            elif passage := back[best - len(options)]:
                whole = stretch_tokens(passage, 0, len(passage.positions))
                arg1 = [at for at in whole if at not in sentence.connective]
            found[sentence.connective] = Arguments(arg1, sentence.tokens(second))
        return [found.get(connective, Arguments()) for connective in connectives]


def _closest(options: Sequence[Collection[int]], gold: frozenset[int]) -> int | None:
    """The option with the best F1 over words, if that is good enough."""
    scores = [2 * len(gold.intersection(each)) / (len(gold) + len(each)) for each in options]
    return scores.index(max(scores)) if max(scores, default=0) >= _LEAST_OVERLAP else None
