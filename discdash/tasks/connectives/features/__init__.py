"""The feature sets. A new one is a function, and an entry in this table."""

from discdash.tasks.connectives.features import published, rich
from discdash.tasks.connectives.features.base import FeatureSet

_UD, _PTB = ("upos", "heads"), ("xpos", "brackets")
_RICH_CUTOFF = 2  # no loss on dev, and models a third of the size

FEATURE_SETS = {
    "string": FeatureSet(
        "The connective alone, with no syntax", published.string, {"ud": (), "ptb": ()}
    ),
    "pitler": FeatureSet(
        "Pitler and Nenkova (2009): the connective and the tree nodes around it, in all pairs",
        published.pitler,
        {"ptb": ("brackets",)},
    ),
    "lin": FeatureSet(
        "Lin et al. (2014): pitler and li together, with the path to the root of the tree",
        published.lin,
        {"ptb": _PTB},
    ),
    "li": FeatureSet(
        "Li et al. (2016): the connective, its tag, and the words and tags on either side",
        published.li,
        {"ud": ("upos",), "ptb": ("xpos",)},
    ),
    "li-self": FeatureSet(
        "Li et al.'s full set: li, and the category of the connective's own tree node",
        published.li_self,
        {"ptb": _PTB},
    ),
    "structure": FeatureSet(
        "li, and the connective's place in the dependency tree: relations, head and path",
        published.structure,
        {"ud": _UD},
    ),
    "rich": FeatureSet(
        "lin (PTB) or structure (UD), with wider context and head words; suits predicted parses",
        rich.rich,
        {"ud": _UD, "ptb": _PTB},
        _RICH_CUTOFF,
    ),
    "combined": FeatureSet(
        "rich under PTB and UD together: the strongest set",
        rich.combined,
        {"ud": _UD + _PTB, "ptb": _UD + _PTB},
        _RICH_CUTOFF,
    ),
}
