"""What an analysis found. Offsets count characters of the text as given, the end excluded."""

from dataclasses import dataclass, field
from typing import Any

from discdash.corpus.model import Relation, Span
from discdash.pipeline.parsing import ParsedText
from discdash.tasks.implicit.examples import NO_RELATION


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
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "probability": round(self.probability, 6),
            "verdicts": _rounded(self.verdicts),
            "sense": self.sense,
            "sense_probabilities": _rounded(self.sense_probabilities),
        }


@dataclass(frozen=True)
class ImplicitRelation:
    """Two adjacent sentences that no connective joins. The sense may be "NoRel"."""

    arg1: tuple[int, int]
    arg2: tuple[int, int]
    sense: str
    probabilities: dict[str, float]
    words: Relation = field(repr=False)

    @property
    def likeliest_sense(self) -> str:
        """The sense that the pair has if it has one at all."""
        senses = (label for label in self.probabilities if label != NO_RELATION)
        return max(senses, key=self.probabilities.__getitem__)

    def to_dict(self) -> dict[str, Any]:
        return {
            "arg1": list(self.arg1),
            "arg2": list(self.arg2),
            "sense": self.sense,
            "probabilities": _rounded(self.probabilities),
        }


@dataclass(frozen=True)
class Analysis:
    text: str = field(repr=False)
    connectives: list[Connective]
    rejected: list[Connective]  # candidates in another use, such as "and" between two nouns
    implicit: list[ImplicitRelation]
    models: str  # which models made it, in words
    parsed: ParsedText = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "connectives": [each.to_dict() for each in self.connectives],
            "rejected": [each.to_dict() for each in self.rejected],
            "implicit": [each.to_dict() for each in self.implicit],
            "models": self.models,
        }


def _rounded(probabilities: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 6) for name, value in probabilities.items()}
