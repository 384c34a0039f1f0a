"""What the sense column of a table holds: PDTB paths, their leaves, or labels of its own."""

import re
from collections import Counter
from collections.abc import Iterable

from discdash.corpus.senses import TYPES_WITHOUT_SENSE, leaf_sense, pdtb_sense

_SEVERAL = re.compile(r"\s*[;|,]\s*|\s+(?=(?:temporal|contingency|comparison|expansion)\b)", re.I)


def senses_in(label: str, inner: bool = True) -> list[str]:
    """A cell's PDTB senses; the first is "" if it is none. `inner` admits "cause" and its like."""
    return [pdtb_sense(each) or leaf_sense(each, inner) or "" for each in _SEVERAL.split(label)]


def is_abbreviated(label: str) -> bool:
    return bool(senses_in(label)[0]) and not pdtb_sense(_SEVERAL.split(label)[0])


def are_pdtb_senses(labels: Iterable[str]) -> bool:
    """Whether nine labels in ten are PDTB senses. The rest are then taken for mistakes."""
    counts = Counter(label.casefold() for label in labels if label)
    own = sum(
        count
        for label, count in counts.items()
        if not senses_in(label, inner=False)[0] and label not in TYPES_WITHOUT_SENSE
    )
    return bool(counts) and own <= 0.1 * counts.total()
