"""Han et al.'s future work: features from the UD tree, beside Li et al.'s."""

from discdash.tasks.connectives.features import li
from discdash.tasks.connectives.features.base import (
    FeatureSet,
    Occurrence,
    alone_and_with_connective,
    named,
)
from discdash.tasks.connectives.features.dependencies import Arcs, value_at


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    arcs = Arcs.of(occurrence)
    top = arcs.top(occurrence)
    head = arcs.head(top)
    structure = {
        "relation": arcs.relation(top),
        "head's tag": value_at(occurrence.tags("ud"), head),
        "head's relation": arcs.relation(head),
        "supertag": arcs.supertag(top),
        "head's supertag": arcs.supertag(head),
        "relation path": ">".join(arcs.path(top)),
    }
    return li.extract(occurrence, "ud") + alone_and_with_connective(named(structure), occurrence)


FEATURE_SET = FeatureSet(
    "li, and the connective's place in the dependency tree: relations, head and path",
    extract,
    {"ud": ("upos", "heads")},
)
