"""How often the models' answers agree with the user's decisions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from discdash.corpus.model import Document, Relation
from discdash.evaluation.rates import share_interval
from discdash.pipeline.result import trimmed
from discdash.texts.corrections import Corrections
from discdash.texts.spots import spots_of

MEASURES = {
    "everything": "Needed no change",
    "relation": "A relation or none",
    "top_sense": "Top-level sense",
    "sense": "Second-level sense",
    "direction": "Its direction",
    "arguments": "Both arguments",
}
CAVEAT = (
    "Senses and arguments count where both of you see a relation. The least certain cases are the "
    "hardest, so check in random order for a figure that speaks for the corpus."
)
NO_ANSWERS = "These relations came corrected, without the answers that they replaced."


def agreement(
    documents: Iterable[Document], corrections: Corrections
) -> tuple[int, dict[str, dict[str, Any]]]:
    """The number of decisions; and by measure, `agreed` of `n` as a `percent` with its interval.

    The answers are the corpus's present ones, which other models may have given since the check.
    """
    checked, outcomes = 0, defaultdict(list)
    for document in documents:
        checked += len(decided := corrections.of(document))
        spots = {spot.key: spot for spot in spots_of(document)} if decided else {}
        for key, decision in decided.items():
            spot = spots.get(key)
            if spot and spot.relation and spot.relation.origin == "corrected":
                continue  # it came corrected, without the answer that it replaced
            compared = dict(_compared(document, spot.found if spot else None, decision.found))
            for measure, agrees in (compared | {"everything": all(compared.values())}).items():
                outcomes[measure].append(agrees)
    figures = {}
    for measure in MEASURES:
        agreed, n = sum(outcomes[measure]), len(outcomes[measure])
        if not n:
            continue
        low, high = share_interval(agreed, n)
        figures[measure] = {"agreed": agreed, "n": n, "percent": 100 * agreed / n}
        figures[measure] |= {"low": 100 * low, "high": 100 * high}
    return checked, figures


def _compared(
    document: Document, answer: Relation | None, own: Relation | None
) -> Iterator[tuple[str, bool]]:
    yield "relation", (answer is None) == (own is None)
    if answer and own:
        yield "top_sense", answer.sense() == own.sense()
        yield "sense", answer.senses[0].split(".")[:2] == own.senses[0].split(".")[:2]
        if answer.sense(3) and own.sense(3) and answer.sense(2) == own.sense(2):
            yield "direction", answer.sense(3) == own.sense(3)
        pairs = zip(answer.roles, own.roles, strict=True)
        yield "arguments", all(trimmed(document, a) == trimmed(document, b) for a, b in pairs)
