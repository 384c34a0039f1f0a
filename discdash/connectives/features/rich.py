"""All that helped on GUM dev within one framework."""

from discdash.connectives.features import lin, structure
from discdash.connectives.features.base import FeatureSet, Occurrence


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    return (lin if syntax == "ptb" else structure).extract(occurrence, syntax)


FEATURE_SET = FeatureSet(
    "lin (PTB) or structure (UD), with wider context and head words; suits predicted parses",
    extract,
    {"ud": ("upos", "heads"), "ptb": ("xpos", "brackets")},
)
