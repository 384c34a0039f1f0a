"""Words and tags further from the candidate. They still hold where a parser's tree is wrong."""

from collections.abc import Sequence

from discdash.tasks.connectives.features.base import NONE, Occurrence, magnitude

_VERB_TAGS = frozenset({"VERB", "AUX", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"})
_LONGEST_TAG_RUN = 5


def word_context(occurrence: Occurrence) -> dict[str, object]:
    words = occurrence.sentence.forms
    return {
        "previous word": occurrence.before(words).lower(),
        "next word": occurrence.after(words).lower(),
        "second word before": occurrence.before(words, 2).lower(),
        "second word after": occurrence.after(words, 2).lower(),
        "capitalised": words[occurrence.start][:1].isupper(),
        "sentence ends in": "a word" if words[-1].isalnum() else words[-1],
        "words before": magnitude(occurrence.start),
        "words after": magnitude(len(words) - occurrence.end),
    }


def tag_context(occurrence: Occurrence, syntax: str) -> dict[str, object]:
    tags, name = occurrence.tags(syntax), syntax.upper()
    before, after = occurrence.before(tags), occurrence.after(tags)
    two_after = f"{after} {occurrence.after(tags, 2)}"
    leftwards, rightwards = tags[: occurrence.start][::-1], tags[occurrence.end :]
    left_verb, left_gap = _first_verb(leftwards)
    right_verb, right_gap = _first_verb(rightwards)
    near = 0 < right_gap <= _LONGEST_TAG_RUN
    return {
        f"previous {name} tag": before,
        f"next {name} tag": after,
        f"{name} tags on either side": f"{before} {after}",
        f"previous two {name} tags": f"{occurrence.before(tags, 2)} {before}",
        f"next two {name} tags": two_after,
        f"next three {name} tags": f"{two_after} {occurrence.after(tags, 3)}",
        f"previous {name} verb and distance": f"{left_verb} {magnitude(left_gap)}",
        f"next {name} verb and distance": f"{right_verb} {magnitude(right_gap)}",
        f"{name} verbs on either side": f"{left_verb} {right_verb}",
        f"{name} tags up to the next verb": " ".join(rightwards[:right_gap]) if near else NONE,
    }


def _first_verb(tags: Sequence[str]) -> tuple[str, int]:
    return next(((tag, at) for at, tag in enumerate(tags, 1) if tag in _VERB_TAGS), (NONE, 0))
