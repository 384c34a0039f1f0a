"""Templates that need only the words."""

import re
import unicodedata

from discdash.tasks.implicit.arguments import Argument
from discdash.tasks.implicit.templates.features import Features, crossed, per_side

_MODALS = {"can", "could", "may", "might", "must", "ought", "shall", "should", "will", "would"}
_CLIPPED_MODALS = {"'ll": "will", "’ll": "will", "wo": "will", "ca": "can", "sha": "shall"}
_MONEY_WORDS = {"dollar", "dollars", "cent", "cents", "euro", "euros", "yen"}
_NUMERAL = re.compile(r"\W?\d[\d.,/]*%?")


def _modals(argument: Argument) -> set[str]:
    found = set()
    for form, tag in zip(argument.forms, argument.layer("xpos"), strict=True):
        word = _CLIPPED_MODALS.get(form.lower(), form.lower())
        if tag == "MD" or (not tag and word in _MODALS):
            found.add(word)
    return found


def modality(first: Argument, second: Argument) -> Features:
    left, right = _modals(first), _modals(second)
    return crossed(left, right) | crossed(
        ["has a modal"] if left else [], ["has a modal"] if right else []
    )


def _amounts(argument: Argument) -> set[str]:
    words = ["", *(form.lower() for form in argument.forms), ""]
    found = set()
    for at, tags in enumerate(zip(argument.layer("xpos"), argument.layer("upos"), strict=True), 1):
        before, word, after = words[at - 1 : at + 2]
        if not (_NUMERAL.fullmatch(word) or {"CD", "NUM"} & set(tags)):
            continue
        signs = before[-1:] + word[0] + after[:1]
        if word.endswith("%") or after in ("%", "percent"):
            found.add("percentage")
        elif after in _MONEY_WORDS or any(unicodedata.category(sign) == "Sc" for sign in signs):
            found.add("money")
        else:
            found.add("number")
    return found


def numbers(first: Argument, second: Argument) -> Features:
    return crossed(_amounts(first), _amounts(second))


def first_and_last(first: Argument, second: Argument) -> Features:
    # The last token is nearly always a full stop, which says nothing.
    left, right = (
        [form for form in argument.forms if any(map(str.isalnum, form))] or argument.forms
        for argument in (first, second)
    )
    edges = (
        [f"first {words[0]}", f"last {words[-1]}", f"first three {' '.join(words[:3])}"]
        for words in (left, right)
    )
    together = [f"first words {left[0]} × {right[0]}", f"last words {left[-1]} × {right[-1]}"]
    return per_side(*edges) | dict.fromkeys(together, 1.0)
