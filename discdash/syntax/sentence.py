"""A sentence as columns of annotations, one value per word."""

from dataclasses import dataclass
from functools import cached_property

from discdash.syntax.tree import Tree

ROOT = -1
"""The head of a root word, and of a word that has no arc."""


@dataclass(frozen=True)
class Sentence:
    """Syntactic words only: no multiword lines, no empty nodes. A missing layer is `None`."""

    forms: tuple[str, ...]
    lemmas: tuple[str, ...] | None = None
    upos: tuple[str, ...] | None = None
    xpos: tuple[str, ...] | None = None
    heads: tuple[int, ...] | None = None  # positions in the sentence, from 0
    deprels: tuple[str, ...] | None = None
    brackets: str | None = None  # see Tree.from_brackets; no function tags
    glued: frozenset[int] = frozenset()  # positions of the words with no space after them

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def tree(self) -> Tree | None:
        return Tree.from_brackets(self.brackets) if self.brackets else None

    @property
    def text(self) -> str:
        spaced = (form if at in self.glued else f"{form} " for at, form in enumerate(self.forms))
        return "".join(spaced).rstrip()
