"""What a text must be like to be analysed."""

import re

from discdash.corpus.language import evident_language, has_english_words
from discdash.errors import DiscdashError

MAX_CHARACTERS = 1_000_000

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 2_000  # words, taken evenly from the whole text
_ENGLISH_SHARE = 0.4  # of words that the shipped vocabulary must know
_SHARE_AGAINST_GUESS = 0.85  # the same, where the commonest words point to another language


def require_within_limit(text: str, source: str, limit: int = MAX_CHARACTERS) -> None:
    if len(text) > limit:
        raise DiscdashError(
            f"{source} has {len(text):,} characters, and the limit is {limit:,}. "
            "Split it into shorter texts."
        )


def require_words(text: str, source: str) -> None:
    if not _WORD.search(text):
        state = "has no words" if text.strip() else "is empty"
        raise DiscdashError(f"{source} {state}. Give at least one sentence.")


def require_english(text: str, source: str) -> None:
    if not looks_english(text):
        raise DiscdashError(
            f"{source} does not look like English, the only language of the shipped models. For "
            "another language, add a parser, train a run on a corpus of it, and use that run."
        )


def looks_english(text: str) -> bool:
    """False only when the case is plain: jargon, names and very short texts all pass."""
    from discdash.representations.library import load_representation

    words = _WORD.findall(text)
    words = words[:: len(words) // _SAMPLE + 1]
    letters = "".join(words)
    if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):  # past the Latin blocks
        return False
    is_foreign = evident_language(" ".join(words)) not in (None, "en")
    if has_english_words(words) and not (is_foreign and len(words) > 50):
        return True
    # Names and short words prove nothing: "de", "na" and "en" all occur in English text.
    telling = [word.lower() for word in words if len(word) > 2 and not word.istitle()]
    if len(telling) < (2 if is_foreign else 3):
        return max(map(len, words)) < 100
    known = load_representation("hpca-50").rows(telling) >= 0
    return bool(known.mean() > (_SHARE_AGAINST_GUESS if is_foreign else _ENGLISH_SHARE))
