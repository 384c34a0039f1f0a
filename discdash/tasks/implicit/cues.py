"""The connectives that stand for each sense in the gap between two arguments."""

from typing import NamedTuple


class Reading(NamedTuple):
    connective: str  # the one that is shown as fitting
    cues: str  # single words that a language model might put there


READINGS = {
    "Temporal.Asynchronous.Precedence": Reading("then", "then later afterwards next finally"),
    "Temporal.Asynchronous.Succession": Reading("before that", "previously earlier"),
    "Temporal.Synchronous": Reading("meanwhile", "meanwhile simultaneously"),
    "Contingency.Cause.Reason": Reading("because", "because since"),
    "Contingency.Cause.Result": Reading("so", "so therefore thus consequently hence"),
    "Contingency.Purpose": Reading("in order", "hoping"),
    "Comparison.Concession": Reading("however", "but however nevertheless yet still"),
    "Comparison.Contrast": Reading("by contrast", "whereas conversely while"),
    "Comparison.Similarity": Reading("similarly", "similarly likewise"),
    "Expansion.Conjunction": Reading("and", "and also furthermore moreover additionally"),
    "Expansion.Level-of-detail": Reading("specifically", "specifically indeed"),
    "Expansion.Instantiation": Reading("for example", "example notably"),
    "Expansion.Equivalence": Reading("in other words", "basically essentially"),
    "Expansion.Substitution": Reading("instead", "instead rather"),
    "Expansion.Disjunction": Reading("or", "or alternatively"),
    "Expansion.Manner": Reading("by", "by"),
}
"""A reading is a second-level sense, with its direction where that changes the connective."""


def readings_of(sense: str) -> list[str]:
    """The readings that a PDTB sense of any depth allows; none for another label."""
    return [
        reading
        for reading in READINGS
        if f"{reading}.".startswith(f"{sense}.") or sense.startswith(f"{reading}.")
    ]
