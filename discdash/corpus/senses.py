"""One spelling for relation types and senses, whatever the corpus's."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from discdash.corpus.model import PDTB_SENSES, ordered_labels
from discdash.errors import DiscdashError, require_choice

TYPES = ("implicit", "explicit", "altlex", "altlexc", "hypophora", "entrel", "norel")
TYPE_NAMES = {
    "implicit": "Implicit", "explicit": "Explicit", "altlex": "AltLex", "altlexc": "AltLexC",
    "hypophora": "Hypophora", "entrel": "EntRel", "norel": "NoRel",
}  # fmt: skip
TYPES_WITHOUT_SENSE = ("hypophora", "entrel", "norel")
SENSE_COLOURS = {  # on the pages and in notebooks
    "Temporal": "#e69f00",
    "Contingency": "#56b4e9",
    "Comparison": "#cc79a7",
    "Expansion": "#009e73",
    "NoRel": "#8a909c",
}

# The Chinese Discourse Treebank's flat set. This mapping is a proposal, not an official one.
CHINESE_SENSES = {
    **{name: f"Contingency.{name}" for name in ("causation", "conditional", "purpose")},
    **{name: f"Expansion.{name}" for name in ("conjunction", "progression", "alternative")},
    **{"contrast": "Comparison.contrast", "temporal": "Temporal", "expansion": "Expansion"},
}

SHARED_LABELS = frozenset({
    "alternation", "attribution", "causal", "comment", "concession", "condition", "conjunction",
    "contrast", "elaboration", "explanation", "frame", "mode", "organization", "purpose", "query",
    "reformulation", "temporal",
})  # fmt: skip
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
THIRD_LEVEL = tuple(path for path in _LEAVES if path.count(".") == 2)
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


@lru_cache(maxsize=4096)
def _comparable(sense: str) -> str:
    """Between dots, whatever its case, spaces and hyphens. GUM spells out the PDTB's "excpt"."""
    parts = re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", sense).casefold()).split(".")
    path = ".".join(_RESPELLINGS.get(part, part) for part in parts if part)
    return f".{path}.".replace("asexcept.", "asexcpt.")


def falls_under(sense: str, coarser: str) -> bool:
    """Whether `sense` is `coarser` or one of its finer senses."""
    return _comparable(sense).startswith(_comparable(coarser))


def ends_in(sense: str, written: str) -> bool:
    """Whether `written` is some spelling of the whole path, or of its last levels."""
    return _comparable(sense).endswith(_comparable(written))


def with_coarser(senses: Iterable[str]) -> list[str]:
    paths = [sense.split(".") for sense in senses]
    return ordered_labels(".".join(path[: end + 1]) for path in paths for end in range(len(path)))


def lacks_level(sense: str, level: int) -> bool:
    """Whether it stops short of `level`, although the PDTB 3 has finer senses for it."""
    return sense.count(".") + 1 < level and any(leaf.startswith(f"{sense}.") for leaf in _LEAVES)


def find_sense(written: str, present: Iterable[str]) -> str:
    """The sense that a user means: one of those `present` in a corpus, or else of the PDTB 3."""
    own = with_coarser(present)
    standard = with_coarser(_LEAVES) if not own or any(map(pdtb_sense, own)) else []
    for senses in (own, standard):
        matches = [sense for sense in senses if ends_in(sense, written)]
        # Of labels that differ only in spelling, the one that was typed comes first.
        whole = sorted((x for x in matches if falls_under(x, written)), key=written.__ne__)
        if whole or len(matches) == 1:
            return (whole or matches)[0]
        if matches:
            raise DiscdashError(f"The sense {written!r} can be any of: {', '.join(matches)}.")
    require_choice("sense", written, own or standard)
    return written


def find_type(written: str) -> str:
    """The relation type that a user means."""
    kind = type_name(written).replace("untyped", "unknown")
    require_choice("type", kind or written, (*TYPES, "unknown"))
    return kind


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
