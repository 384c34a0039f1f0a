"""One spelling for relation types and senses, whatever the corpus's."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from discdash.corpus.model import PDTB_SENSES, ordered_labels

TYPES = ("implicit", "explicit", "altlex", "altlexc", "hypophora", "entrel", "norel")
TYPE_NAMES = {
    **{"implicit": "Implicit", "explicit": "Explicit", "altlex": "AltLex", "altlexc": "AltLexC"},
    **{"hypophora": "Hypophora", "entrel": "EntRel", "norel": "NoRel"},
}
TYPES_WITHOUT_SENSE = ("hypophora", "entrel", "norel")

# The Chinese Discourse Treebank's flat set. This mapping is a proposal, not an official one.
CHINESE_SENSES = {
    **{name: f"Contingency.{name}" for name in ("causation", "conditional", "purpose")},
    **{name: f"Expansion.{name}" for name in ("conjunction", "progression", "alternative")},
    **{"contrast": "Comparison.contrast", "temporal": "Temporal", "expansion": "Expansion"},
}

SHARED_LABELS = frozenset(
    {"alternation", "attribution", "causal", "comment", "concession", "condition", "conjunction"}
    | {"contrast", "elaboration", "explanation", "frame", "mode", "organization", "purpose"}
    | {"query", "reformulation", "temporal"}
)
"""DISRPT 2025's, across frameworks."""

# The PDTB 3's hierarchy. # stands for a pair of leaves, Arg1-as-X and Arg2-as-X.
_PDTB3 = {
    "Temporal.Synchronous": "",
    "Temporal.Asynchronous": "precedence succession",
    "Contingency.Cause": "reason result negresult",
    "Contingency.Cause+belief": "reason+belief result+belief",
    "Contingency.Cause+speechact": "reason+speechact result+speechact",
    "Contingency.Condition": "#cond",
    "Contingency.Condition+speechact": "",
    "Contingency.Negative-condition": "#negcond",
    "Contingency.Negative-condition+speechact": "",
    "Contingency.Purpose": "#goal",
    "Comparison.Concession": "#denier",
    "Comparison.Concession+speechact": "arg2-as-denier+speechact",
    **{f"Comparison.{name}": "" for name in ("Contrast", "Similarity")},
    **{f"Expansion.{name}": "" for name in ("Conjunction", "Disjunction", "Equivalence")},
    "Expansion.Exception": "#excpt",
    "Expansion.Instantiation": "#instance",
    "Expansion.Level-of-detail": "#detail",
    "Expansion.Manner": "#manner",
    "Expansion.Substitution": "#subst",
}
SECOND_LEVEL = tuple(path for path in _PDTB3 if "+" not in path)
_LEAVES = [
    f"{path}.{leaf.capitalize()}".rstrip(".")
    for path, leaves in _PDTB3.items()
    for leaf in re.sub(r"#(\w+)", r"arg1-as-\1 arg2-as-\1", leaves).split(" ")
]
_RESPELLINGS = {"cmparison": "comparison", "synchrony": "synchronous", "goal": "purpose"}


def type_name(written: str) -> str:
    """A relation type in lower case, without spaces or punctuation: `Alt-Lex` is `altlex`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", written).lower())


@lru_cache(maxsize=4096)
def pdtb_sense(written: str) -> str | None:
    """A dotted PDTB path with each level capitalised, or `None` outside the four top senses."""
    plain = unicodedata.normalize("NFKC", written)
    parts = [" ".join(part.split()).lower() for part in plain.split(".") if part.strip()]
    parts = [_RESPELLINGS.get(part, part).capitalize() for part in parts]
    return ".".join(parts) if parts and parts[0] in PDTB_SENSES else None


@lru_cache(maxsize=4096)
def leaf_sense(written: str, inner: bool = False) -> str | None:
    """The PDTB 3 path that ends so: `reason`, `Cause.Reason`, and with `inner` also `cause`."""
    ending = "." + re.sub(r"[\s_]+", "-", written.strip().lower())
    paths = [*_LEAVES, *_PDTB3] if inner else _LEAVES
    return next((path for path in paths if path.lower().endswith(ending)), None)


def by_level(probabilities: Mapping[str, float], level: int = 1) -> dict[str, float]:
    totals: dict[str, float] = {}
    for sense, share in probabilities.items():
        cut = ".".join(sense.split(".")[:level])
        totals[cut] = totals.get(cut, 0.0) + share
    return {sense: totals[sense] for sense in ordered_labels(totals)}


def likeliest_sense(probabilities: Mapping[str, float], within: str = "") -> str:
    """Chosen level by level, so that the finer sense never contradicts the coarser one."""
    while within not in probabilities:
        below = by_level(probabilities, within.count(".") + 2 if within else 1)
        options = [sense for sense in below if not within or sense.startswith(f"{within}.")]
        within = max(options, key=below.__getitem__)
    return within
