"""A candidate's place in the constituent tree."""

from discdash.syntax.tree import Tree
from discdash.tasks.connectives.features.base import NONE, Occurrence


def self_node(occurrence: Occurrence) -> Tree | None:
    """The highest node that covers only the candidate, else the lowest that covers it."""
    start, end = occurrence.start, occurrence.end
    node = occurrence.sentence.tree
    while node is not None and (node.start != start or node.end != end):
        for child in node.children:
            if end <= child.end and child.start <= start:
                node = child
                break
        else:
            break
    return node


def sibling(node: Tree | None, offset: int) -> Tree | None:
    if node is None or node.parent is None:
        return None
    at = node.parent.children.index(node) + offset
    return node.parent.children[at] if 0 <= at < len(node.parent.children) else None


def parent(node: Tree | None) -> Tree | None:
    return node.parent if node else None


def label(node: Tree | None) -> str:
    return node.label if node else NONE


def holds(node: Tree | None, category: str) -> bool:
    pending = [node] if node else []
    for each in pending:
        if each.label == category:
            return True
        pending += each.children
    return False
