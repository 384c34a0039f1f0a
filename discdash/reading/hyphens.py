"""Hyphens at line ends: dropped from broken words ("be-cause"), and kept in compounds."""

import re
from functools import cached_property

from discdash.reading.passage import Passage
from discdash.syntax import english

_LETTER = r"[^\W\d_]"
_BREAK = re.compile(rf"(?<=[^\W_])([-‐‑\xad])[ \t]*[\r\n]\s*(?=({_LETTER}+)(-?))")
_HEAD = re.compile(rf"(-?)({_LETTER}+)$")
_WORD = re.compile(rf"{_LETTER}+(?:-{_LETTER}+)*")
_LONGEST_HEAD = 40


class Hyphens:
    """Goes by how the rest of the text spells the word, then by the English vocabulary."""

    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language

    def mend(self, passage: Passage) -> Passage:
        return passage.replace(_BREAK, self._replacement)

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self._text.lower()))

    def _replacement(self, match: re.Match[str]) -> str:
        before = _HEAD.search(match.string[max(match.start() - _LONGEST_HEAD, 0) : match.start()])
        if match[1] == "\xad":
            return ""
        if not before:  # "12-year"
            return "-"
        head, tail = before[2].lower(), match[2].lower()
        if f"{head}-{tail}" in self._spellings:
            return "-"
        if head + tail in self._spellings:
            return ""
        if match[2].istitle():  # "anti-American"
            return "-"
        if self._language != "en":
            return ""
        whole, knows_head, knows_tail = _known([head + tail, head, tail])
        if whole:
            return ""
        if tail in ("and", "or") and not match[3]:  # "pre- and post-war"
            return "- "
        if tail in english.AFFIXES:
            return ""
        two_words = knows_head and knows_tail and (head not in english.AFFIXES or before[1])
        return "-" if two_words or head in english.COMPOUND_STARTS or len(head) == 1 else ""


def _known(words: list[str]) -> list[bool]:
    from discdash.representations.library import load_representation

    return (load_representation("hpca-50").rows(words) >= 0).tolist()
