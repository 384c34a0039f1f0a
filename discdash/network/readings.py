"""The senses that a gap between two arguments can have, and the connectives that stand for them."""

from typing import NamedTuple

LINKS = ("implicit", "entrel", "hypophora", "norel")
"""The PDTB's types for two sentences that no signal joins. Only the first has a sense."""


class Reading(NamedTuple):
    connective: str  # the one that is shown as fitting
    cues: str  # single words that a language model might put in the gap
    direction: str = ""  # the third level, where implicit relations nearly always have one


READINGS = {
    "Temporal.Asynchronous.Precedence": Reading("then", "then later afterwards next finally"),
    "Temporal.Asynchronous.Succession": Reading("before that", "previously earlier"),
    "Temporal.Synchronous": Reading("meanwhile", "meanwhile simultaneously"),
    "Contingency.Cause.Reason": Reading("because", "because since"),
    "Contingency.Cause.Result": Reading("so", "so therefore thus consequently hence"),
    "Contingency.Purpose": Reading("in order", "hoping", "Arg2-as-goal"),
    "Comparison.Concession": Reading(
        "however", "but however nevertheless yet still", "Arg2-as-denier"
    ),
    "Comparison.Contrast": Reading("by contrast", "whereas conversely while"),
    "Comparison.Similarity": Reading("similarly", "similarly likewise"),
    "Expansion.Conjunction": Reading("and", "and also furthermore moreover additionally"),
    "Expansion.Level-of-detail": Reading("specifically", "specifically indeed", "Arg2-as-detail"),
    "Expansion.Instantiation": Reading("for example", "example notably", "Arg2-as-instance"),
    "Expansion.Equivalence": Reading("in other words", "basically essentially"),
    "Expansion.Substitution": Reading("instead", "instead rather", "Arg2-as-subst"),
    "Expansion.Disjunction": Reading("or", "or alternatively"),
    "Expansion.Manner": Reading("by", "by", "Arg2-as-manner"),
}
"""A reading is a second-level sense, with its direction where that changes the connective."""


def are_compatible(one: str, other: str) -> bool:
    """Whether two senses are the same, or one refines the other."""
    return f"{one}.".startswith(f"{other}.") or f"{other}.".startswith(f"{one}.")


def readings_of(sense: str) -> list[str]:
    """The readings that a PDTB sense of any depth allows; none for another label."""
    return [reading for reading in READINGS if are_compatible(reading, sense)]


def with_direction(label: str) -> str:
    """A reading as a sense of the PDTB 3's full depth. Any other label stays as it is."""
    if label in READINGS and READINGS[label].direction:
        return f"{label}.{READINGS[label].direction}"
    return label
