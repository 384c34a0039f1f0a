"""English sentence ends: the tokenizer proposes them, and rules decide at every stop.

The tokenizer learnt from a treebank with few abbreviations, so on its own it cuts after many.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from discdash.reading import english
from discdash.reading.passage import Passage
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
_FRONTED_PHRASE = re.compile(
    r"\"?(?:At|By|In|Around|About|After|Before|Until) (?:the |about )?(?:[\d:.]+ )?"
)
_TIME_WORD = re.compile(r"[A-Z][a-z]+day|[A-Z]{2,4}|Eastern|Central|Pacific|Day")
_LABEL_WORDS = 4  # "Step 1:" is no sentence
_CONTEXT = 80  # characters after a stop


def spaced(passage: Passage) -> Passage:
    """With the space that was left out after a stop."""
    return passage.replace(_MISSING_SPACE, " ")


def english_sentences(text: str, proposed: Iterable[list[Word]]) -> Iterator[list[Word]]:
    proposed = list(proposed)
    starts = {words[0][1] for words in proposed}
    rulings, abbreviations = {}, set()
    sentence_start = 0
    for stop in _STOP.finditer(text):
        ends = _ends_sentence(stop, sentence_start)
        rulings[stop.end()] = stop.end() in starts if ends is None else ends
        if rulings[stop.end()]:
            sentence_start = stop.end()
        elif stop["stop"] == "." and _is_abbreviation(stop):
            abbreviations.add(stop.start("stop"))
    sentence: list[Word] = []
    for word in _quotes_apart(text, (word for words in proposed for word in words)):
        form, start, end = word
        unmarked = start in starts and len(sentence) > _LABEL_WORDS * text.endswith(": ", 0, start)
        if sentence and rulings.get(start, unmarked and _starts_unmarked(text, start)):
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


def _ends_sentence(stop: re.Match[str], sentence_start: int) -> bool | None:
    """`None` leaves it to the tokenizer."""
    word, following, text = stop["word"], stop["next"], stop.string
    after = text[stop.end() : stop.end() + _CONTEXT].split()[:4]
    if stop["stop"] == "." and _is_abbreviation(stop):
        fronted = _FRONTED_PHRASE.fullmatch(text, sentence_start, stop.start())
        return not fronted and _abbreviation_ends(stop, after)
    trails_off = stop["stop"].startswith("..")
    if following[0].islower():
        tagged = any(form.strip(".,") in english.SPEECH_VERBS for form in after[:2])
        doubtful = stop["closers"] or trails_off or word.istitle()
        return False if doubtful or (tagged and stop["stop"] != ".") else None
    if stop["closers"] and stop["stop"] != "." and not stop["openers"] and _is_speech_tag(after):
        return False
    if word.isdigit() and len(word) < 3 and stop["stop"] == ".":
        # "Do this: 1. Boil the water. 2. Pour it."
        after_colon = word == "1" and text.endswith(": ", 0, stop.start())
        if after_colon or stop.start() == sentence_start:
            return False
    if trails_off or (stop["closers"] and not word):
        return None
    if following[0].isdigit() and word.istitle():
        return None if len(word) > 3 else False  # "9th Cir. 1999"
    return True if following[0].isalnum() or following in "$£€" else None


def _abbreviation_ends(stop: re.Match[str], after: list[str]) -> bool:
    word, following = stop["word"].lstrip("'"), stop["next"]
    if not following[0].isupper() or word.lower() in english.LEADING:
        return False
    if stop["closers"] == '"':
        return True
    if word.title() in english.TITLES and word not in ("St", "Dr"):  # also Street and Drive
        return False
    if len(following) == 2 and following.endswith("."):  # an initial
        return False
    following = following.rstrip(".")
    if following.lower() in english.OPENERS:
        return True
    if word.lower() not in english.TRAILING or _TIME_WORD.fullmatch(following):
        return False
    # "Acme Inc. Sales rose", but "Acme Inc. Chairman Roy Lee".
    return following in english.TITLES or word == "etc" or not "".join(after[1:2])[:1].isupper()


def _is_speech_tag(after: list[str]) -> bool:
    """As in `"Why not?" Ben asked.`"""
    for before, form in pairwise(after):
        if not before[0].isupper():
            break
        if form.rstrip(".,;:") in english.SPEECH_VERBS:
            return True
    return False


def _starts_unmarked(text: str, start: int) -> bool:
    """Whether to trust the tokenizer where no stop comes before."""
    before = text[max(start - 12, 0) : start]
    if not before.endswith(" ") or before[-2:-1] in ",;" or before.split()[-1] in english.DANGLING:
        return False
    word = _NEXT_WORD.match(text, start)
    return bool(word and word[1].istitle() and word[1].lower() in english.OPENERS - {"i"})
