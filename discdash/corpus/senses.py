"""One spelling for relation types and senses, whatever the corpus's."""

import re
import unicodedata
from functools import lru_cache

from discdash.corpus.model import PDTB_SENSES

TYPES = ("implicit", "explicit", "altlex", "altlexc", "hypophora", "entrel", "norel")
TYPES_WITHOUT_SENSE = ("hypophora", "entrel", "norel")

# The Chinese Discourse Treebank's flat set. This mapping is a proposal, not an official one.
CHINESE_SENSES = {
    **{name: f"Contingency.{name}" for name in ("causation", "conditional", "purpose")},
    **{name: f"Expansion.{name}" for name in ("conjunction", "progression", "alternative")},
    **{"contrast": "Comparison.contrast", "temporal": "Temporal", "expansion": "Expansion"},
}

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
