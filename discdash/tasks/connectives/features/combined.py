"""Both frameworks at once."""

from discdash.tasks.connectives.features import rich
from discdash.tasks.connectives.features.base import FeatureSet, Occurrence

_LAYERS = ("upos", "heads", "xpos", "brackets")


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    return rich.extract(occurrence, "ud") + rich.extract(occurrence, "ptb")


FEATURE_SET = FeatureSet(
    "rich under PTB and UD together: the strongest set",
    extract,
    {"ud": _LAYERS, "ptb": _LAYERS},
    rich.CUTOFF,
)
