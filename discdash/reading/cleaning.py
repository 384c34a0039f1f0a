"""A block's text as the tokenizer expects it."""

import re
import unicodedata

from discdash.reading.passage import Passage
from discdash.syntax.splitting import PLAIN_PUNCTUATION

SPACE_IN_WORD = "\ue000"  # a private character, at which nothing splits

_EMOJI = (
    "\U0001f000-\U0001faff\u2300-\u23ff\u25a0-\u27bf\u2934\u2935\u2b00-\u2bff"
    "\u203c\u2049\u3030\u303d\u3297\u3299"
)
# Controls, soft hyphens, zero-width and direction marks, emoji modifiers, and lone surrogates.
_INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u206f\u20e3"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
)
_GAP = re.compile(rf"(?! [!-~])[\s{_EMOJI}{_INVISIBLE}]+|\A +")
_ODD_CHARACTER = re.compile(r".[\u0300-\u036f]{1,8}|[^ -~]", re.DOTALL)
_SEPARATES = re.compile(rf"[\s{_EMOJI}]")
_CLOSES = re.compile(rf"[.,;:!?…)\]”’]|(?<=[{_EMOJI}])['\"](?:\s|\Z)")
_EMPHASIS = re.compile(r"(?<![\w*])([*_]{1,3})(?=[^\W_])[^*_]{1,300}(?<=\S)(\1)(?![\w*])")
_BACKTICK_APOSTROPHE = re.compile(r"(?<=[A-Za-z])`(?=(?:[stdm]|re|ve|ll)\b)")


def clean(given: Passage | str) -> Passage:
    """One line with straight quotes, and with no emoji or marks of emphasis."""
    passage = Passage.of(given) if isinstance(given, str) else given
    passage = _without_emphasis(passage.replace(_BACKTICK_APOSTROPHE, "'")).replace(_GAP, _gap)
    return passage.replace(_ODD_CHARACTER, lambda odd: _plain(odd[0]))


def as_one_word(code: Passage) -> Passage:
    """Inline code in backticks. It stays in its sentence, and no part of it is a connective."""
    words = code.text.replace("`", " ").split()
    return code.read_as(f"`{SPACE_IN_WORD.join(words)}`") if words else code


def _without_emphasis(passage: Passage) -> Passage:
    parts, done = [], 0
    for match in _EMPHASIS.finditer(passage.text):
        parts += [passage[done : match.start()], passage[match.end(1) : match.start(2)]]
        done = match.end()
    return Passage.joined([*parts, passage[done:]]) if parts else passage


def _gap(match: re.Match[str]) -> str:
    gap, given = match[0], match.string
    start, end = match.span()
    if start == 0 or end == len(given):
        return ""
    if not gap[-1].isspace() and _CLOSES.match(given, end):
        return ""  # "fun 🎉!" reads as "fun!"
    if not gap[0].isspace() and given[start - 1] in "“‘([":
        return ""
    return " " if _SEPARATES.search(gap) else ""


def _plain(character: str) -> str:
    """Accents joined to their letters; ligatures and full-width letters spelt out."""
    if character == "…":
        return "..."
    character = character.translate(PLAIN_PUNCTUATION)
    spelt_out = "\ufb00" <= character <= "\ufb06" or "\uff01" <= character <= "\uff5e"
    return unicodedata.normalize("NFKC" if spelt_out else "NFC", character)
