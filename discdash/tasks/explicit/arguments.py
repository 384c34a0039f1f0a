"""Finds a connective's arguments: Arg2 among the runs around it, then Arg1 given that."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.progress import Progress, silent, stage
from discdash.tasks.explicit.cuts import CutModel, Passage
from discdash.tasks.explicit.english import SUBORDINATORS
from discdash.tasks.explicit.examples import explicit_relations, name_of
from discdash.tasks.explicit.matching import counted_tokens
from discdash.tasks.explicit.options import EARLIER, Describer
from discdash.tasks.explicit.ranker import Choice, Ranker
from discdash.tasks.explicit.segments import Segmented, SegmentRun, stretch_tokens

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


class Ranking(NamedTuple):
    ranker: Ranker
    choice: Choice
    words: Sequence[Sequence[int]]  # each option's token positions


class _Search(NamedTuple):
    """The options for Arg1 given Arg2: the sentence's other runs, then earlier sentences."""

    describer: Describer
    arg2: SegmentRun
    earlier: Sequence[Passage | None]

    @property
    def runs(self) -> list[SegmentRun]:
        return self.describer.sentence.arg1_runs(self.arg2)

    def choice(self) -> Choice:
        return self.describer.arg1(self.arg2, self.runs, self.earlier)

    def words(self) -> list[list[int]]:
        """The token positions of each option."""
        earlier = [each.positions if each else [] for each in self.earlier]
        return [*map(self.describer.sentence.words, self.runs), *earlier]

    def arguments(self, option: int) -> Arguments:
        sentence, runs = self.describer.sentence, self.runs
        arg1: Sequence[int] = ()
        if option < len(runs):
            arg1 = sentence.tokens(runs[option])
        elif passage := self.earlier[option - len(runs)]:
            whole = stretch_tokens(passage, 0, len(passage.positions))
            arg1 = [at for at in whole if at not in sentence.connective]
        return Arguments(arg1, sentence.tokens(self.arg2))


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

        arg2_examples: list[tuple[Describer, int]] = []
        arg1_examples: list[tuple[_Search, int]] = []
        for each, relation in examples:
            document, connective = each.document, relation.connective_tokens
            passage = each.holding(connective)
            sentence = Segmented(passage, log_odds[passage], connective)
            gold1, gold2 = (counted_tokens(document, role, connective) for role in relation.roles)
            runs = sentence.arg2_runs()
            best = _closest([sentence.words(run) for run in runs], gold2 & set(passage.positions))
            if best is None:
                continue
            describer = Describer(sentence, name_of(document, connective, language))
            arg2_examples.append((describer, best))
            search = _Search(describer, runs[best], each.before(passage))
            if (best := _closest(search.words(), gold1)) is not None:
                arg1_examples.append((search, best))
        if not arg1_examples:
            raise DiscdashError(
                "No explicit relation in the training split has Arg2 beside its connective and "
                "Arg1 in the same or an earlier sentence, so there is nothing to learn from. "
                "Check that the corpus's arguments and connectives line up with its text."
            )
        arg2 = Ranker.fit(
            (each.arg2(each.sentence.arg2_runs()) for each, _ in arg2_examples),
            [answer for _, answer in arg2_examples],
            stage(progress, 0.3, 0.65),
        )
        arg1 = Ranker.fit(
            (search.choice() for search, _ in arg1_examples),
            [answer for _, answer in arg1_examples],
            stage(progress, 0.65, 1),
        )
        return cls(cuts, arg2, arg1)

    def find(
        self, passages: Passages, connectives: Sequence[tuple[int, ...]], language: str
    ) -> list[Arguments]:
        searches = [search for search, _ in self._arg2s(passages, connectives, language)]
        ranked = self.arg1.probabilities([search.choice() for search in searches])
        found = {
            search.describer.sentence.connective: search.arguments(int(probs.argmax()))
            for search, probs in zip(searches, ranked, strict=True)
        }
        return [found.get(connective, Arguments()) for connective in connectives]

    def rankings(
        self, passages: Passages, connective: tuple[int, ...], language: str
    ) -> dict[str, Ranking]:
        """The two choices that `find` makes for a connective, by role; none in a heading."""
        if not (found := self._arg2s(passages, [connective], language)):
            return {}
        [(search, runs)] = found
        words = list(map(search.describer.sentence.words, runs))
        return {
            "arg2": Ranking(self.arg2, search.describer.arg2(runs), words),
            "arg1": Ranking(self.arg1, search.choice(), search.words()),
        }

    def _arg2s(
        self, passages: Passages, connectives: Sequence[tuple[int, ...]], language: str
    ) -> list[tuple[_Search, list[SegmentRun]]]:
        """Chooses each Arg2. Gives the search for Arg1 that follows, and Arg2's options."""
        document = passages.document
        held = {connective: passages.holding(connective) for connective in connectives}
        log_odds = {passage: self.cuts.log_odds(passage) for passage in set(held.values())}
        sentences = [Segmented(each, log_odds[each], tokens) for tokens, each in held.items()]
        describers, runs, arg1_sources = [], [], []
        for sentence in sentences:
            if not sentence.segments or sentence.passage.index in document.headings:
                continue
            name, leading = name_of(document, sentence.connective, language), []
            # Corpora of speech are full of fragments, but in "Because it rained, we left" a reader
            # expects both arguments in the sentence.
            if language == "en" and name in SUBORDINATORS:
                leading = sentence.leading_clauses()
            describers.append(Describer(sentence, name))
            runs.append(leading or sentence.arg2_runs())
            arg1_sources.append(None if leading else passages)
        ranked = self.arg2.probabilities(list(map(Describer.arg2, describers, runs)))
        chosen = zip(describers, runs, ranked, arg1_sources, strict=True)
        return [
            (self._search(describer, options[probs.argmax()], source), options)
            for describer, options, probs, source in chosen
        ]

    def _search(self, describer: Describer, arg2: SegmentRun, passages: Passages | None) -> _Search:
        """Arg1's options. Without `passages`, only those in the connective's sentence."""
        within = _Search(describer, arg2, [])
        if passages is None or (within.runs and EARLIER not in self.arg1.vocabulary.columns):
            return within
        # A text that starts with "However, ..." has no Arg1, so `None` is an option there.
        return _Search(describer, arg2, passages.before(describer.sentence.passage) or [None])


def _closest(options: Sequence[Collection[int]], gold: frozenset[int]) -> int | None:
    """The option with the best F1 over words, if that is good enough."""
    scores = [2 * len(gold.intersection(each)) / (len(gold) + len(each)) for each in options]
    return scores.index(max(scores)) if max(scores, default=0) >= _LEAST_OVERLAP else None
