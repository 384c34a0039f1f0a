"""Whether a text, or one of its paragraphs, is plainly in another language than English."""

import re

from discdash.corpus.language import evident_language, has_english_words

_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile("[^\0-\u024f]")
_SAMPLE = 2_000  # words, taken evenly from the whole text
_ENGLISH_SHARE = 0.4  # of words that the shipped vocabulary must know
_SHARE_AGAINST_GUESS = 0.85  # the same, where the commonest words point to another language
_ENOUGH_WORDS = 12  # in lower case, to judge a paragraph by its vocabulary alone


def is_foreign_paragraph(text: str) -> bool:
    """Stricter than `looks_english`: a line of names, jargon or misspellings is not foreign."""
    # Initials and the letters of formulas would pass for Portuguese or Italian words.
    words = [word for word in _WORD.findall(text) if len(word) > 1 or not word.isascii()]
    if has_english_words(words) and not _has_other_script(words):  # most paragraphs, and quickly
        return False
    is_long = sum(map(str.islower, words)) >= _ENOUGH_WORDS
    if len(text) < 6 or not (is_long or _has_other_script(words) or _is_other_language(words)):
        return False
    return not looks_english(text)


def _has_other_script(words: list[str]) -> bool:
    letters = "".join(words)
    return 2 * len(_NOT_LATIN.findall(letters)) > len(letters)


def _is_other_language(words: list[str]) -> bool:
    return evident_language(" ".join(words)) not in (None, "en")


def looks_english(text: str) -> bool:
    """False only when the case is plain: jargon, names and very short texts all pass."""
    words = _WORD.findall(text)
    words = words[:: len(words) // _SAMPLE + 1]
    if _has_other_script(words):
        return False
    is_foreign = _is_other_language(words)
    if has_english_words(words) and not (is_foreign and len(words) > 50):
        return True
    # Names and short words prove nothing: "de", "na" and "en" all occur in English text.
    content_words = [word.lower() for word in words if len(word) > 2 and not word.istitle()]
    if len(content_words) < (2 if is_foreign else 3):
        return max(map(len, words), default=0) < 100
    from discdash.representations.library import load_representation

    known = load_representation("hpca-50").rows(content_words) >= 0
    return bool(known.mean() > (_SHARE_AGAINST_GUESS if is_foreign else _ENGLISH_SHARE))
