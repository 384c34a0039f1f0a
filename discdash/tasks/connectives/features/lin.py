"""Lin et al. (2014): Pitler and Nenkova's features, neighbouring words and tags, and paths."""

from functools import lru_cache
from itertools import groupby

from discdash.tasks.connectives.features import li, pitler
from discdash.tasks.connectives.features.base import FeatureSet, Occurrence
from discdash.tasks.connectives.features.constituents import self_node


def extract(occurrence: Occurrence, syntax: str) -> list[str]:
    node = self_node(occurrence)
    path = tuple([each.label for each in node.ancestors()]) if node else ()
    return [*pitler.around(node, occurrence), *li.extract(occurrence, syntax), *_paths(path)]


@lru_cache(maxsize=8192)
def _paths(path: tuple[str, ...]) -> tuple[str, str]:
    collapsed = (label for label, _ in groupby(path))
    return f"path={'>'.join(path)}", f"collapsed path={'>'.join(collapsed)}"


FEATURE_SET = FeatureSet(
    "Lin et al. (2014): pitler and li together, with the path to the root of the tree",
    extract,
    {"ptb": ("xpos", "brackets")},
)
