"""Templates over the constituents that lie inside an argument."""

from collections.abc import Iterator
from statistics import fmean

from discdash.syntax.tree import Tree
from discdash.tasks.implicit.arguments import Argument
from discdash.tasks.implicit.templates.features import Features, per_side

_TYPICAL_VP_LENGTH = 10  # keeps the one continuous feature on the scale of the binary ones


def _phrases(argument: Argument) -> Iterator[tuple[Tree, list[Tree]]]:
    """Each phrase with its children that reach into the argument, unless it merely encloses it."""
    for sentence, positions in argument.pieces:
        if not sentence.tree:
            continue
        inside = set(positions)
        for node in sentence.tree.nodes():
            kept = [c for c in node.children if not inside.isdisjoint(range(c.start, c.end))]
            whole = inside.issuperset(range(node.start, node.end))
            if len(kept) > 1 or (kept and whole):
                yield node, kept


def production_rules(first: Argument, second: Argument) -> Features:
    left, right = (
        {f"{node.label} → {' '.join(c.label for c in kept)}" for node, kept in _phrases(argument)}
        for argument in (first, second)
    )
    return per_side(left, right) | {f"both {rule}": 1.0 for rule in left & right}


def verb_phrase_length(first: Argument, second: Argument) -> Features:
    features = {}
    for side, argument in (("Arg1", first), ("Arg2", second)):
        phrases = [kept for node, kept in _phrases(argument) if node.label == "VP"]
        if phrases:
            mean = fmean(sum(child.end - child.start for child in kept) for kept in phrases)
            features[f"{side} mean length"] = mean / _TYPICAL_VP_LENGTH
    return features
