"""Li et al. (2016): words and tags, reconstructed from Han et al.'s description."""

from discdash.tasks.connectives.features.base import FeatureSet, Occurrence


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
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


FEATURE_SET = FeatureSet(
    "Li et al. (2016): the connective, its tag, and the words and tags on either side",
    extract,
    {"ud": ("upos",), "ptb": ("xpos",)},
)
