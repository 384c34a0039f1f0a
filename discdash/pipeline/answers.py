"""What the answer on a pair with no connective can be, besides one plain sense."""

from collections.abc import Mapping

from discdash.corpus.senses import by_level, likeliest_sense
from discdash.tasks.implicit.examples import NO_RELATION

LINKS = ("implicit", "entrel", "hypophora", "norel")
"""The PDTB's types for such a pair. Only the first has a sense."""

UNSURE_MARGIN = 0.1
"""A top-level sense that leads by less than this is given together with the runner-up."""


def close_second(probabilities: Mapping[str, float]) -> str:
    """The sense of another class that is almost as likely as the answer, if there is one."""
    tops = {sense: p for sense, p in by_level(probabilities).items() if sense != NO_RELATION}
    ranked = sorted(tops, key=tops.__getitem__, reverse=True)
    if len(ranked) < 2 or tops[ranked[0]] - tops[ranked[1]] >= UNSURE_MARGIN:
        return ""
    return likeliest_sense(probabilities, ranked[1])
