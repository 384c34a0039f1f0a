"""Pitler and Nenkova (2009): the categories around the connective, and all their pairs."""

from itertools import combinations

from discdash.tasks.connectives.features.base import FeatureSet, Occurrence, named
from discdash.tasks.connectives.features.constituents import (
    holds,
    label,
    parent,
    self_node,
    sibling,
)


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    node = self_node(occurrence)
    right = sibling(node, 1)
    has_trace = right is not None and any(each.has_trace for each in right.nodes())
    singles = named(
        {
            "connective": occurrence.form,
            "self category": label(node),
            "parent": label(parent(node)),
            "left sibling": label(sibling(node, -1)),
            "right sibling": label(right),
        }
    )
    singles += ["right sibling holds a VP"] * holds(right, "VP")
    singles += ["right sibling holds a trace"] * has_trace
    return singles + [" & ".join(pair) for pair in combinations(singles, 2)]


FEATURE_SET = FeatureSet(
    "Pitler and Nenkova (2009): the connective and the tree nodes around it, in all pairs",
    extract,
    {"ptb": ("brackets",)},
)
