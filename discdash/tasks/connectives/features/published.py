"""The feature sets that Han et al. compare, and the one that they propose as future work."""

from functools import lru_cache
from itertools import combinations, groupby

from discdash.syntax.tree import Tree
from discdash.tasks.connectives.features.base import Occurrence, alone_and_with_connective, named
from discdash.tasks.connectives.features.constituents import (
    holds,
    label,
    parent,
    self_node,
    sibling,
)
from discdash.tasks.connectives.features.dependencies import Arcs, value_at

_PITLER_NAMES = ("connective", "self category", "parent", "left sibling", "right sibling")


def string(occurrence: Occurrence, syntax: str) -> list[str]:
    return [f"connective={occurrence.form}"]


def li(occurrence: Occurrence, syntax: str) -> list[str]:
    """Reconstructed from Han et al.'s description."""
    words, tags = occurrence.sentence.forms, occurrence.tags(syntax)
    connective = f"connective={occurrence.form}"
    tag = f"{syntax.upper()} tag"
    own_tag = f"{tag}={occurrence.inside(tags)}"
    features = [connective, own_tag]
    for side, neighbour in (("previous", occurrence.before), ("next", occurrence.after)):
        side_tag = f"{side} {tag}={neighbour(tags)}"
        side_word = f"{side} word={neighbour(words).lower()}"
        features += [f"{connective} & {side_word}", side_tag, f"{own_tag} & {side_tag}"]
    return features


def li_self(occurrence: Occurrence, syntax: str) -> list[str]:
    return [*li(occurrence, syntax), f"self category={label(self_node(occurrence))}"]


def pitler(occurrence: Occurrence, syntax: str) -> list[str]:
    return _around(self_node(occurrence), occurrence)


def _around(node: Tree | None, occurrence: Occurrence) -> list[str]:
    right = sibling(node, 1)
    values = occurrence.form, label(node), label(parent(node)), label(sibling(node, -1))
    has_trace = False
    if right is not None and "*" in (occurrence.sentence.brackets or ""):
        has_trace = any(each.has_trace for each in right.nodes())
    return list(_alone_and_in_pairs((*values, label(right)), holds(right, "VP"), has_trace))


@lru_cache(maxsize=8192)  # most candidates share these values with others
def _alone_and_in_pairs(values: tuple[str, ...], has_vp: bool, has_trace: bool) -> tuple[str, ...]:
    singles = named(dict(zip(_PITLER_NAMES, values, strict=True)))
    if has_vp:
        singles.append("right sibling holds a VP")
    if has_trace:
        singles.append("right sibling holds a trace")
    return *singles, *map(" & ".join, combinations(singles, 2))


def lin(occurrence: Occurrence, syntax: str) -> list[str]:
    node = self_node(occurrence)
    path = tuple([each.label for each in node.ancestors()]) if node else ()
    return [*_around(node, occurrence), *li(occurrence, syntax), *_paths(path)]


@lru_cache(maxsize=8192)
def _paths(path: tuple[str, ...]) -> tuple[str, str]:
    collapsed = (category for category, _ in groupby(path))
    return f"path={'>'.join(path)}", f"collapsed path={'>'.join(collapsed)}"


def structure(occurrence: Occurrence, syntax: str) -> list[str]:
    arcs = Arcs.of(occurrence)
    top = arcs.top(occurrence)
    head = arcs.head(top)
    values = {
        "relation": arcs.relation(top),
        "head's tag": value_at(occurrence.tags("ud"), head),
        "head's relation": arcs.relation(head),
        "supertag": arcs.supertag(top),
        "head's supertag": arcs.supertag(head),
        "relation path": ">".join(arcs.path(top)),
    }
    return li(occurrence, "ud") + alone_and_with_connective(named(values), occurrence)
