"""Which models made an analysis and how accurate they are, as it is passed on with the results."""

from discdash.pipeline.reliability import how_often_right
from discdash.pipeline.shipped import ACCURATE, LIGHT


def credit_for(models: str, tier: str) -> str:
    """`models` is an analyzer's description, which names any runs after a semicolon."""
    if tier not in (LIGHT, ACCURATE):
        return f"{models}, for which there is no score on GUM test"
    scored = "Without those runs, that tier" if ";" in models else "It"
    return f"{models}. {scored} gets {how_often_right(tier)} right on GUM test"
