"""Each sense in plain words."""

_MEANINGS = {
    "Asynchronous": "one happens before the other",
    "Precedence": "{1} happens before {2}",
    "Succession": "{1} happens after {2}",
    "Synchronous": "they happen at the same time",
    "Cause": "one is the reason for the other",
    "Reason": "{2} is the reason for {1}",
    "Result": "{2} is the result of {1}",
    "Contrast": "they differ",
    "Similarity": "they are alike",
    "Conjunction": "{2} adds to {1}",
    "Disjunction": "they are alternatives",
    "Equivalence": "they say the same",
}
# For senses such as Arg2-as-goal: {this} is the argument that has the role.
_ROLES = {
    "Purpose": "{this} is the goal of {other}",
    "Condition": "{other} holds if {this} does",
    "Negative-condition": "{other} holds unless {this} does",
    "Concession": "{this} holds in spite of {other}",
    "Exception": "{this} is an exception to {other}",
    "Instantiation": "{this} is an example of {other}",
    "Level-of-detail": "{this} gives {other} in more detail",
    "Manner": "{this} says how {other} is done",
    "Substitution": "{this} takes the place of {other}",
}


def meaning_of(sense: str, arg2_first: bool) -> str:
    """A sentence, or nothing for a sense outside the PDTB's."""
    # Where Arg2 comes first in the text, "the first" could mean either.
    arg1, arg2 = ("Arg1", "Arg2") if arg2_first else ("the first", "the second")
    levels = sense.split(".")
    if levels[-1] in _MEANINGS:
        words = _MEANINGS[levels[-1]].format("", arg1, arg2)
    elif len(levels) > 1 and levels[1] in _ROLES:
        this, other = "one", "the other"
        if levels[-1].startswith("Arg"):
            this, other = (arg1, arg2) if levels[-1].startswith("Arg1") else (arg2, arg1)
        words = _ROLES[levels[1]].format(this=this, other=other)
    else:
        return ""
    return f"{words[0].upper()}{words[1:]}."
