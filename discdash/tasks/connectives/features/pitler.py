"""Pitler and Nenkova (2009): the categories around the connective, and all their pairs."""

from functools import lru_cache
from itertools import combinations

from discdash.syntax.tree import Tree
from discdash.tasks.connectives.features.base import FeatureSet, Occurrence, named
from discdash.tasks.connectives.features.constituents import (
    holds,
    label,
    parent,
    self_node,
    sibling,
)

_NAMES = ("connective", "self category", "parent", "left sibling", "right sibling")


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    return around(self_node(occurrence), occurrence)


def around(node: Tree | None, occurrence: Occurrence) -> list[str]:
    right = sibling(node, 1)
    values = occurrence.form, label(node), label(parent(node)), label(sibling(node, -1))
    traced = right if "*" in (occurrence.sentence.brackets or "") else None
    has_trace = traced is not None and any(each.has_trace for each in traced.nodes())
    return list(_alone_and_in_pairs((*values, label(right)), holds(right, "VP"), has_trace))


@lru_cache(maxsize=8192)  # most candidates stand in a place that others have stood in
def _alone_and_in_pairs(values: tuple[str, ...], has_vp: bool, has_trace: bool) -> tuple[str, ...]:
    singles = named(dict(zip(_NAMES, values, strict=True)))
    if has_vp:
        singles.append("right sibling holds a VP")
    if has_trace:
        singles.append("right sibling holds a trace")
    return *singles, *map(" & ".join, combinations(singles, 2))


FEATURE_SET = FeatureSet(
    "Pitler and Nenkova (2009): the connective and the tree nodes around it, in all pairs",
    extract,
    {"ptb": ("brackets",)},
)
