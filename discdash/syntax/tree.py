"""Constituent trees over a sentence's token positions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache


@lru_cache(maxsize=4096)
def _label_and_marks(piece: str) -> tuple[str, str]:
    """Split the text between two opening brackets into a label and the `)` and `*` after it."""
    label = re.split(r"[\s)]", piece, maxsplit=1)[0]
    return label, "".join(piece[len(label) :].split())


@dataclass(eq=False, slots=True)
class Tree:
    """A node over tokens `start` to `end` (excluded). A leaf is a tag; words are not kept here."""

    label: str
    start: int
    end: int
    children: list["Tree"] = field(default_factory=list)
    parent: "Tree | None" = field(default=None, repr=False)
    has_trace: bool = False

    @classmethod
    def from_brackets(cls, brackets: str) -> "Tree":
        """Read the stored form, `(ROOT (S (NP (PRP)) (VP (VBD) *)))`: `*` marks a removed trace."""
        holder = node = cls("", 0, 0)
        position = 0
        for label, marks in map(_label_and_marks, brackets.split("(")[1:]):
            child = cls(label, position, position, [], node)
            node.children.append(child)
            node = child
            for mark in marks:
                if mark == ")":
                    if not node.children:
                        position += 1
                    node.end = position
                    node = node.parent or holder
                else:
                    node.has_trace = True
        root = holder.children[0]
        root.parent = None
        return root

    def to_brackets(self) -> str:
        inner = "".join(f" {child.to_brackets()}" for child in self.children)
        return f"({self.label}{inner}{' *' if self.has_trace else ''})"

    def nodes(self) -> Iterator["Tree"]:
        """This node and all below it, parents first, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def leaves(self) -> list["Tree"]:
        return [node for node in self.nodes() if not node.children]

    def ancestors(self) -> Iterator["Tree"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent
