"""The feature sets that add every feature that helped on GUM dev to the published ones."""

from discdash.syntax.heads import collins_child
from discdash.syntax.sentence import ROOT
from discdash.syntax.tree import Tree
from discdash.tasks.connectives.features.base import (
    NONE,
    Occurrence,
    alone_and_with_connective,
    magnitude,
    named,
)
from discdash.tasks.connectives.features.constituents import label, parent, self_node, sibling
from discdash.tasks.connectives.features.context import tag_context, word_context
from discdash.tasks.connectives.features.dependencies import Arcs, value_at
from discdash.tasks.connectives.features.published import lin, structure


def rich(occurrence: Occurrence, syntax: str) -> list[str]:
    context = named(word_context(occurrence) | tag_context(occurrence, syntax))
    if syntax == "ptb":
        base, added = lin(occurrence, syntax), context + _phrases(occurrence)
    else:
        base, added = structure(occurrence, syntax), context + _clauses(occurrence)
    return base + alone_and_with_connective(added, occurrence)


def combined(occurrence: Occurrence, syntax: str) -> list[str]:
    return rich(occurrence, "ud") + rich(occurrence, "ptb")


def _clauses(occurrence: Occurrence) -> list[str]:
    """Whether the candidate's head, and the word that it hangs on in turn, look like clauses."""
    arcs, tags, words = Arcs.of(occurrence), occurrence.tags("ud"), occurrence.sentence.forms
    top = arcs.top(occurrence)
    head = arcs.head(top)
    upper = arcs.head(head)
    link = f"{arcs.relation(top)} {value_at(tags, head)} {arcs.relation(head)}"
    dependents = [at for at in arcs.dependents(head) if at != top]
    kinds = {arcs.relation(at).split(":")[0] for at in dependents}
    subject = " with subject" if kinds & {"nsubj", "csubj", "expl"} else ""
    copula = " with copula" if "cop" in kinds else ""
    features = named(
        {
            "head word": value_at(words, head).lower(),
            "head's head word": value_at(words, upper).lower(),
            "head's head's tag": value_at(tags, upper),
            "head's head's relation": arcs.relation(upper),
            "two arcs up": link,
            "two arcs up to a tag": f"{link} {value_at(tags, upper)}",
            "clause": link + subject + copula,
            "way to head": f"{arcs.relation(top)} {_way(top, head)}",
            "way to head's head": f"{arcs.relation(head)} {_way(top, upper)}",
        }
    )
    features += [
        f"head has {arcs.relation(at)} {'before' if at < top else 'after'} it" for at in dependents
    ]
    return features + [
        f"head's head has {arcs.relation(at)}" for at in arcs.dependents(upper) if at != head
    ]


def _way(source: int, target: int) -> str:
    if target == ROOT:
        return NONE
    return f"{'left' if target < source else 'right'} {magnitude(abs(target - source))}"


def _phrases(occurrence: Occurrence) -> list[str]:
    """The rules and the head words of the nodes around the candidate."""
    node = self_node(occurrence)
    up, left, right = parent(node), sibling(node, -1), sibling(node, 1)
    values: dict[str, object] = {
        "parent and grandparent": f"{label(up)} {label(parent(up))}",
        "parent and its left sibling": f"{label(up)} {label(sibling(up, -1))}",
        "parent and its right sibling": f"{label(up)} {label(sibling(up, 1))}",
        "siblings": f"{label(sibling(node, -2))} {label(left)} _ {label(right)}",
    }
    around = {"left sibling": left, "right sibling": right, "parent": up, "grandparent": parent(up)}
    for name, other in around.items():
        if other is not None:
            head = _head_position(other)
            values[f"{name}'s head word"] = occurrence.sentence.forms[head].lower()
            values[f"{name}'s head tag"] = f"{other.label} {occurrence.tags('ptb')[head]}"
            if name != "grandparent":
                values[f"{name}'s rule"] = f"{other.label}>{' '.join(map(label, other.children))}"
    return named(values)


def _head_position(node: Tree) -> int:
    while node.children:
        node = collins_child(node)
    return node.start
