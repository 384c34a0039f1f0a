"""An analysed document as users get it. Offsets count characters, the end excluded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from discdash.corpus.model import Document, LeftOut, Relation, Span, Verdict, runs_of
from discdash.corpus.senses import by_level
from discdash.pipeline.answers import close_second
from discdash.reading.accounting import notes_on
from discdash.reading.source import Source
from discdash.tasks.implicit.examples import NO_RELATION

Characters = tuple[int, int]
_SEPARATORS = frozenset(",;:.!?-–—…")


@dataclass(frozen=True)
class Connective:
    """A candidate, accepted or not. `sense` is the one that it would have as a connective."""

    start: int
    end: int
    text: str
    probability: float
    verdicts: dict[str, float]  # each model's own probability
    sense: str  # empty if no sense model serves the text's language
    sense_probabilities: dict[str, float]
    words: Span = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True)
class ImplicitRelation:
    """Two adjacent sentences that no connective joins. The sense may be "NoRel"."""

    arg1: Characters
    arg2: Characters
    sense: str
    probabilities: dict[str, float]
    words: Relation = field(repr=False)

    @property
    def likeliest_sense(self) -> str:
        """The sense that the pair has if it has one at all."""
        senses = (label for label in self.probabilities if label != NO_RELATION)
        return max(senses, key=self.probabilities.__getitem__)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True)
class FoundRelation:
    """A relation of either type, with the PDTB's Arg1 and Arg2 and a sense of two levels."""

    type: str
    connective: list[Characters]  # empty for an implicit relation
    connective_text: str  # for an implicit relation, the one that would fit
    arg1: list[Characters]
    arg2: list[Characters]
    arg1_text: str
    arg2_text: str
    sense: str
    probability: float  # of that sense
    alternative: str | None  # the other sense, where the model is unsure between two
    probabilities: dict[str, float]
    words: Relation = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True)
class Analysis:
    document: Document = field(repr=False)
    source: Source = field(repr=False)
    models: str  # which models made it, in words
    tier: str
    own_labels: bool = field(repr=False)  # pairs have a run's labels, which are not cut to a level

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def left_out(self) -> list[LeftOut]:
        """The spans of the text that were not analysed, each with its reason."""
        return list(self.document.left_out)

    @cached_property
    def notes(self) -> list[str]:
        return notes_on(self.source, self.document)

    @cached_property
    def relations(self) -> list[FoundRelation]:
        with_sense = (each for each in self.document.relations if each.senses)
        return [*map(self._found, sorted(with_sense, key=anchor_of))]

    @cached_property
    def connectives(self) -> list[Connective]:
        return self._candidates(accepted=True)

    @cached_property
    def rejected(self) -> list[Connective]:
        """Candidates in another use, such as "and" between two nouns."""
        return self._candidates(accepted=False)

    @cached_property
    def implicit(self) -> list[ImplicitRelation]:
        document, found = self.document, []
        for each in document.relations:
            if each.type != "explicit" and not document.within_sentence(each):
                shares = (
                    dict(each.probabilities) if self.own_labels else by_level(each.probabilities)
                )
                [arg1], [arg2] = document.characters(each.arg1), document.characters(each.arg2)
                found.append(ImplicitRelation(arg1, arg2, _likeliest(shares), shares, each))
        return found

    def to_dict(self) -> dict[str, Any]:
        lists = ("relations", "connectives", "rejected", "implicit")
        return {
            **{name: [each.to_dict() for each in getattr(self, name)] for name in lists},
            "models": self.models,
            "tier": self.tier,
            "left_out": [{"span": [a, b], "reason": reason} for a, b, reason in self.left_out],
            "notes": self.notes,
            **({"text": self.text} if self.source.extracted else {}),
        }

    def _candidates(self, accepted: bool) -> list[Connective]:
        def viewed(verdict: Verdict) -> Connective:
            [(start, end)] = self.document.characters(range(*verdict.span))
            senses = by_level(verdict.senses)
            judged = verdict.probability, dict(verdict.by_model), _likeliest(senses), senses
            return Connective(start, end, self.text[start:end], *judged, verdict.span)

        spans = set(self.document.connectives)
        return [viewed(each) for each in self.document.verdicts if (each.span in spans) == accepted]

    def _found(self, relation: Relation) -> FoundRelation:
        document, shares = self.document, dict(relation.probabilities)
        arg1, arg2 = (trimmed(document, argument) for argument in relation.roles)
        sense = relation.senses[0] if relation.senses[0] in shares else relation.sense(2) or ""
        return FoundRelation(
            relation.type,
            document.characters(relation.connective_tokens),
            relation.connective,
            document.characters(arg1),
            document.characters(arg2),
            quoted(document, arg1),
            quoted(document, arg2),
            sense,
            shares[sense],
            (relation.type == "implicit" and close_second(shares)) or None,
            shares,
            relation,
        )


def anchor_of(relation: Relation) -> int:
    """The position of the connective, or of the word before which one would fit."""
    return (relation.connective_tokens or relation.roles[1])[0]


def trimmed(document: Document, argument: Sequence[int]) -> list[int]:
    """Without the punctuation that only separates each of its parts from the next words."""
    kept: list[int] = []
    for start, end in runs_of(argument):
        words = [at for at in range(start, end) if set(document.forms[at]) - _SEPARATORS]
        kept += range(words[0], words[-1] + 1) if words else ()
    return kept or list(argument)


def quoted(document: Document, argument: Sequence[int]) -> str:
    return " … ".join(document.words(range(*run)) for run in runs_of(argument))


def _likeliest(probabilities: Mapping[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__, default="")


def _as_json(item: object) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [*map(plain, value)]
        return round(value, 6) if isinstance(value, float) else value

    return {name: plain(value) for name, value in vars(item).items() if name != "words"}
