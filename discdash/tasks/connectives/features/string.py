"""The baseline: a word is a connective if it usually is one."""

from discdash.tasks.connectives.features.base import FeatureSet, Occurrence


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    return [f"connective={occurrence.form}"]


FEATURE_SET = FeatureSet("The connective alone, with no syntax", extract, {"ud": (), "ptb": ()})
