"""English sentence ends: the tokenizer proposes them, and rules decide at every stop.

The tokenizer learnt from a treebank with few abbreviations, so on its own it cuts after many.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from discdash.pipeline.text import english
from discdash.pipeline.text.passage import Passage
from discdash.syntax.parser import Word

_MISSING_SPACE = re.compile(
    r"(?:(?<=[a-z]{2}[.!?])|(?<=[a-z]{2}[.!?][\")])|(?<=\d\d\.)|(?<=\b[DM]r\.))"
    r"(?=(?:[A-Z][a-z]+|I|A)(?:[ ,']|[.!?](?![a-z])))"
    r"|(?<=[a-z]\.\.\.)(?=[A-Za-z])"
)
_STOP = re.compile(
    r"(?<![\w.'-])(?P<word>[\w.'-]*?)(?P<stop>(?<![.!?])[.!?]++)(?P<closers>[\"')\]]*+)"
    r"(?: ?\[\d[\d, –-]*+\])*+ (?=(?P<openers>[\"'(\[]*+)(?P<next>\w+\.?|.))"
)
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]{1,2}")  # U.S, p.m, Ph.D
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-gj-np-tv-xz]+")
_QUOTED_WORD = re.compile(r"'(?!(?:s|em|tis|twas|cause|til|n)$)[a-z]", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[\"(]?([A-Za-z]+)")
_INLINE_NUMBER = re.compile(r"(?:^|[.:;!?] )\d{1,2}$")


def spaced(passage: Passage) -> Passage:
    """With the space that was left out after a stop."""
    return passage.replace(_MISSING_SPACE, " ")


def english_sentences(text: str, proposed: Iterable[list[Word]]) -> Iterator[list[Word]]:
    proposed = list(proposed)
    starts = {words[0][1] for words in proposed}
    rulings, abbreviations = {}, set()
    for stop in _STOP.finditer(text):
        ends = _ends_sentence(stop)
        rulings[stop.end()] = stop.end() in starts if ends is None else ends
        if stop["stop"] == "." and _is_abbreviation(stop) and not rulings[stop.end()]:
            abbreviations.add(stop.start("stop"))
    sentence: list[Word] = []
    for word in _quotes_apart(text, (word for words in proposed for word in words)):
        form, start, end = word
        if sentence and rulings.get(start, start in starts and _starts_unmarked(text, start)):
            yield sentence
            sentence = []
        if sentence and form == "." and start in abbreviations:
            before, start, _ = sentence.pop()
            word = before + form, start, end
        sentence.append(word)
    if sentence:
        yield sentence


def _quotes_apart(text: str, words: Iterable[Word]) -> Iterator[Word]:
    """The tokenizer takes the single quote that opens 'However for an apostrophe."""
    for form, start, end in words:
        if _QUOTED_WORD.match(form) and not text[start - 1 : start].isalnum():
            yield from (("'", start, start + 1), (form[1:], start + 1, end))
        else:
            yield form, start, end


def _is_abbreviation(stop: re.Match[str]) -> bool:
    word, following = stop["word"].rpartition("-")[2].lstrip("'"), stop["next"]
    lower = word.lower()
    if word.title() in english.TITLES and not word.islower():
        return True
    if lower in english.ABBREVIATIONS or lower in english.LEADING or _DOTTED.fullmatch(word):
        return True
    if len(word) == 1 and word.isalpha():
        return word != "I" or following.endswith(".")
    if following[0].isupper():
        return lower in ("fig", "no", "tab") and not following.rstrip(".").isalpha()
    return lower in english.ALSO_WORDS or bool(_NO_VOWEL.fullmatch(word))


def _ends_sentence(stop: re.Match[str]) -> bool | None:
    """`None` leaves it to the tokenizer."""
    word, following = stop["word"].lstrip("'"), stop["next"]
    if stop["stop"] == "." and _is_abbreviation(stop):
        if word.lower() in english.LEADING:
            return False
        if word.title() in english.TITLES and word not in ("St", "Dr") and not stop["closers"]:
            return False
        is_initial = len(following) == 2 and following.endswith(".")
        opens = following.rstrip(".").lower() in english.OPENERS and not is_initial
        if following[0].isupper() and (opens or stop["closers"] == '"'):
            return True
        return None if word == "etc" and following[0].isupper() else False
    if following[0].islower():
        doubtful = stop["closers"] or stop["stop"].startswith("..") or word.istitle()
        return False if doubtful else None
    if stop["closers"] and stop["stop"] != "." and not stop["openers"] and _is_speech_tag(stop):
        return False
    if stop["stop"].startswith("..") or not following[0].isupper():
        return None
    end = stop.start("stop")
    if _INLINE_NUMBER.search(stop.string[max(end - 4, 0) : end]) and word.isdigit():
        return False  # "Do this: 1. Boil the water."
    return True if word or not stop["closers"] else None


def _is_speech_tag(stop: re.Match[str]) -> bool:
    """As in `"Why not?" Ben asked.`"""
    words = re.match(r"(?:[\w.'-]+ ?){1,4}", stop.string[stop.end() : stop.end() + 80])
    forms = [form.rstrip(".") for form in words[0].split()] if words else []
    for before, form in pairwise(forms):
        if not before[:1].isupper():
            break
        if form in english.SPEECH_VERBS:
            return True
    return False


def _starts_unmarked(text: str, start: int) -> bool:
    """Whether to trust the tokenizer where no stop comes before."""
    before = text[max(start - 12, 0) : start]
    if not before.endswith(" ") or before[-2:-1] in ",;" or before.split()[-1] in english.DANGLING:
        return False
    word = _NEXT_WORD.match(text, start)
    return bool(word and word[1].istitle() and word[1].lower() in english.OPENERS - {"i"})
