"""What a feature set sees, and what it declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from discdash.syntax.sentence import Sentence

NONE = "(none)"
START = "(start)"
END = "(end)"


@dataclass(slots=True)  # not frozen, which would make it three times as slow to create
class Occurrence:
    """A candidate in its sentence. Features never look at other sentences or at annotations."""

    sentence: Sentence
    start: int  # positions in the sentence, the end excluded
    end: int
    form: str  # the words in lower case, joined by spaces

    def before(self, column: Sequence[str], distance: int = 1) -> str:
        return column[self.start - distance] if self.start >= distance else START

    def after(self, column: Sequence[str], distance: int = 1) -> str:
        at = self.end - 1 + distance
        return column[at] if at < len(column) else END

    def inside(self, column: Sequence[str]) -> str:
        return " ".join(column[self.start : self.end])

    def tags(self, syntax: str) -> Sequence[str]:
        tags = self.sentence.xpos if syntax == "ptb" else self.sentence.upos
        return tags or (NONE,) * len(self.sentence)


@dataclass(frozen=True)
class FeatureSet:
    description: str
    extract: Callable[[Occurrence, str], Iterable[str]]
    """From a candidate and a framework to the names of the features that are on."""
    layers: Mapping[str, tuple[str, ...]]
    """For each framework that it works under, the layers of a `Sentence` that it reads."""
    cutoff: int = 1
    """Features of fewer training candidates than this are dropped."""

    @property
    def frameworks(self) -> tuple[str, ...]:
        return tuple(self.layers)


def named(values: Mapping[str, object]) -> list[str]:
    return [f"{name}={value}" for name, value in values.items()]


def alone_and_with_connective(features: list[str], occurrence: Occurrence) -> list[str]:
    prefix = f"connective={occurrence.form} & "
    return features + [prefix + feature for feature in features]


def magnitude(count: int) -> str:
    return ("0", "1", "2-3", "4-7", "8-15", "16+")[min(count.bit_length(), 5)]
