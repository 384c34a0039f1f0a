"""The English senses of CoNLL-2016, which are a selection of the PDTB 2's."""

import re

_PRECEDENCE, _REASON, _RESULT = (
    "Temporal.Asynchronous.Precedence",
    "Contingency.Cause.Reason",
    "Contingency.Cause.Result",
)

# Each entry also stands for the senses below it that have no entry of their own.
_NEAREST = {
    "Temporal": _PRECEDENCE,
    "Temporal.Asynchronous.Succession": "Temporal.Asynchronous.Succession",
    "Temporal.Synchronous": "Temporal.Synchrony",
    "Contingency": _REASON,
    "Contingency.Cause.Result": _RESULT,
    "Contingency.Cause.Negresult": _RESULT,
    "Contingency.Purpose": _RESULT,
    "Contingency.Purpose.Arg1-as-goal": _REASON,
    "Contingency.Condition": "Contingency.Condition",
    "Contingency.Pragmatic condition": "Contingency.Condition",
    "Contingency.Negative-condition": "Expansion.Alternative",  # as the PDTB 2 has "unless"
    "Comparison": "Comparison.Contrast",
    "Comparison.Concession": "Comparison.Concession",
    "Comparison.Pragmatic concession": "Comparison.Concession",
    "Comparison.Similarity": "Expansion.Conjunction",
    "Expansion": "Expansion.Conjunction",
    "Expansion.Alternative": "Expansion.Alternative",
    "Expansion.Alternative.Chosen alternative": "Expansion.Alternative.Chosen alternative",
    "Expansion.Disjunction": "Expansion.Alternative",
    "Expansion.Substitution": "Expansion.Alternative.Chosen alternative",
    "Expansion.Exception": "Expansion.Exception",
    "Expansion.Instantiation": "Expansion.Instantiation",
    "Expansion.Restatement": "Expansion.Restatement",
    "Expansion.Equivalence": "Expansion.Restatement",
    "Expansion.Level-of-detail": "Expansion.Restatement",
    "Expansion.Manner": "Expansion.Restatement",
}


def conll2016_sense(sense: str) -> str:
    """The nearest sense that the shared task accepts. A label outside the PDTB's stays as it is."""
    path = re.sub(r"\+\w+", "", sense).split(".")  # without +belief and +speechact
    while path and ".".join(path) not in _NEAREST:
        path.pop()
    return _NEAREST.get(".".join(path), sense)
