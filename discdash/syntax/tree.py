"""Constituent trees over a sentence's token positions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_PIECE = re.compile(r"\(([^\s()]*)|\)|[^\s()]+")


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
        for piece in _PIECE.finditer(brackets):
            if piece[1] is not None:
                child = cls(piece[1], position, position, parent=node)
                node.children.append(child)
                node = child
            elif piece[0] == ")":
                position += not node.children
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
