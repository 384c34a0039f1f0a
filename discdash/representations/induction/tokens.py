"""Splits raw text in any script the way that English UD treebanks do."""

import unicodedata

import regex

from discdash.representations.base import PLAIN_TYPOGRAPHY

_LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d--\p{Han}]"
_CLITIC = rf"(?i:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
_KINDS = (
    r"[A-Za-z]++(?=[ ,\n])(?<!(?i:cannot|gonna|wanna|gotta))",  # most tokens, found quickly
    r"(?:https?://|www\.)[^\s<>\"]*[\w/]",
    r"(?:\p{L}\.){2,}",
    r"(?:Mrs?|Ms|Dr|St|Jr|Prof|Inc|Corp|Co|Ltd|etc|vs)\.",
    _CLITIC,
    rf"{_LETTER}{{1,6}}?(?=(?i:n't)(?!{_LETTER}))",
    r"(?i:can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b))",
    r"(?i:(?:[cdjlmnst]|qu|un|(?:de|ne|a|da|su)ll)'(?=[aeiouhàâéèêîô]))",  # Romance elision
    r"\d+(?:[.,:/]\d+)+",
    rf"(?i:(?:anti|co|cross|e|ex|mid|multi|non|post|pre|pro|re|semi|sub)-(?=\p{{L}}))?"
    rf"{_LETTER}+(?:(?!{_CLITIC})'{_LETTER}+)*",
    r"\.{2,}|-{2,}",
    r"[^\s\p{Cc}\p{Cf}]",  # punctuation, symbols, and Chinese characters one by one
)
_TOKEN = regex.compile("|".join(_KINDS), regex.VERSION1)


def tokenize(text: str) -> list[str]:
    """Words, clitics (do n't, it 's) and punctuation, with plain quotes and dashes."""
    return _TOKEN.findall(unicodedata.normalize("NFC", text).translate(PLAIN_TYPOGRAPHY))
