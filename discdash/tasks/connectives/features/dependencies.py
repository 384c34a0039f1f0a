"""A candidate's place in the dependency tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from discdash.syntax.sentence import ROOT
from discdash.tasks.connectives.features.base import NONE, Occurrence


@dataclass(frozen=True, slots=True)
class Arcs:
    """A sentence's arcs. Without a parse, every word is a root with no relation."""

    heads: Sequence[int]
    relations: Sequence[str]

    @classmethod
    def of(cls, occurrence: Occurrence) -> Self:
        sentence = occurrence.sentence
        size = len(sentence)
        return cls(sentence.heads or (ROOT,) * size, sentence.deprels or (NONE,) * size)

    def top(self, occurrence: Occurrence) -> int:
        """The candidate's first word whose head lies outside it."""
        span = range(occurrence.start, occurrence.end)
        return next((at for at in span if self.heads[at] not in span), occurrence.start)

    def head(self, position: int) -> int:
        return ROOT if position == ROOT else self.heads[position]

    def relation(self, position: int) -> str:
        return value_at(self.relations, position)

    def dependents(self, position: int) -> list[int]:
        if position == ROOT:
            return []
        return [at for at, head in enumerate(self.heads) if head == position]

    def supertag(self, position: int) -> str:
        """The incoming relation, then the outgoing ones without punctuation."""
        outgoing = {self.relations[at] for at in self.dependents(position)} - {"punct"}
        return f"{self.relation(position)}[{','.join(sorted(outgoing))}]"

    def path(self, position: int) -> list[str]:
        """The relations from a word up to the root."""
        path: list[str] = []
        while position != ROOT and len(path) < len(self.heads):  # faulty files have cycles
            path.append(self.relations[position])
            position = self.heads[position]
        return path


def value_at(column: Sequence[str], position: int) -> str:
    return NONE if position == ROOT else column[position]
