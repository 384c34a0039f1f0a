"""Lin et al. (2014): Pitler and Nenkova's features, neighbouring words and tags, and paths."""

from itertools import groupby

from discdash.tasks.connectives.features import li, pitler
from discdash.tasks.connectives.features.base import FeatureSet, Occurrence, named
from discdash.tasks.connectives.features.constituents import self_node


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    node = self_node(occurrence)
    path = [each.label for each in node.ancestors()] if node else []
    paths = {
        "path": ">".join(path),
        "collapsed path": ">".join(label for label, _ in groupby(path)),
    }
    return pitler.extract(occurrence, syntax) + li.extract(occurrence, syntax) + named(paths)


FEATURE_SET = FeatureSet(
    "Lin et al. (2014): pitler and li together, with the path to the root of the tree",
    extract,
    {"ptb": ("xpos", "brackets")},
)
