"""Li et al.'s (2016) full set."""

from discdash.tasks.connectives.features import li
from discdash.tasks.connectives.features.base import FeatureSet, Occurrence
from discdash.tasks.connectives.features.constituents import label, self_node


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    return [*li.extract(occurrence, syntax), f"self category={label(self_node(occurrence))}"]


FEATURE_SET = FeatureSet(
    "Li et al.'s full set: li, and the category of the connective's own tree node",
    extract,
    {"ptb": ("xpos", "brackets")},
)
