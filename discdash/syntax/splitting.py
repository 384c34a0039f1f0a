"""Text to sentences of words. The tokenizer proposes ends, and in English rules decide.

The tokenizer learnt from a treebank with few abbreviations, so on its own it cuts after many.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from discdash.syntax import english
from discdash.syntax.parser import Parser, Word

MAX_SENTENCE_WORDS = 150  # a longer run with no sentence end is cut into equal parts

PLAIN_PUNCTUATION = str.maketrans("‘’‚‛ʼ′´“”„‟″«»‐‑", "'''''''" + '"""""""' + "--")
_NOT_NUMBERED = "".join(rf"(?<!\b(?i:{word})\.)" for word in sorted(english.NUMBERED))
CITATION_MARK = re.compile(
    r"(?=\d)(?:(?<=[A-Za-z]{2}[.!?])|(?<=[%)\]][.!?])|(?<=[a-z][.!?][\"')]))"  # memory.4,5 Sleep
    + _NOT_NUMBERED
    + r"\d{1,3}(?:[,–-] ?\d{1,3})*+(?= [\"(]?[A-Z]|$)"
    r"|(?=[¹²³⁰⁴-⁹†‡])(?:(?<=[.,;:!?\"'])|(?<=[a-z]{3})|(?<=\.\)))"  # pier.¹, but not km²
    r"[¹²³⁰⁴-⁹†‡]++(?:[,⁻–-][¹²³⁰⁴-⁹]++)*+(?![\w⁄])"
)
_ONE_WORD = re.compile(
    r"\b(?:(?:https?|ftp)://|www\.|mailto:)[^\s<>\"“”]*[^\s<>\"“”’'.,;:!?)\]]"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?<!`)`[^\s`]+`"  # code
)
_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?![^\S\n]*\n))*+")
MISSING_SPACE = re.compile(
    r"(?:(?<=[a-z]{2}[.!?])|(?<=[a-z]{2}[.!?][\")])|(?<=\d\d\.)|(?<=\b[DM]r\.))"
    r"(?=(?:[A-Z][a-z]+|I|A)(?:[ ,']|[.!?](?![a-z])))"
    r"|(?<=[a-z]\.\.\.)(?=[A-Za-z])"
)
_ODD_SPACING = re.compile(rf"\s{{2,}}|[^\S ]|{MISSING_SPACE.pattern}")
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
_SENTENCE_ADVERB = re.compile(r"[A-Z][a-z]+(?:al|ive|ing|ent|ant|ous|ful|ed|lar|ate)ly,")
_LABEL_WORDS = 4  # "Step 1:" is no sentence
_CONTEXT = 80  # characters after a stop


def split_sentences(text: str, parser: Parser, language: str) -> Iterator[list[Word]]:
    """An empty line always ends a sentence. An address, or code in backticks, is one word."""
    for paragraph in _PARAGRAPH.finditer(text):
        masked = _ONE_WORD.sub(lambda match: "A".ljust(len(match[0]), "a"), paragraph[0])
        start = paragraph.start()
        for words in _bounded(
            _english(masked, parser) if language == "en" else parser.words(masked)
        ):
            # Both words of French "du" keep their own forms; others are as they were written.
            yield [
                (paragraph[0][a:b] if form == masked[a:b] else form, start + a, start + b)
                for form, a, b in words
            ]


def _bounded(sentences: Iterable[list[Word]]) -> Iterator[list[Word]]:
    for words in sentences:
        parts = math.ceil(len(words) / MAX_SENTENCE_WORDS)
        for start, end in pairwise(len(words) * part // parts for part in range(parts + 1)):
            yield words[start:end]


def _english(text: str, parser: Parser) -> Iterator[list[Word]]:
    """The rules see straight quotes, and exactly one space wherever one belongs."""
    plain = text.translate(PLAIN_PUNCTUATION)
    places, shifts = [0], [0]  # from each place in the tidy text on, how far `text` is ahead
    for gap in _ODD_SPACING.finditer(plain):
        shifts.append(shifts[-1] + len(gap[0]) - 1)
        places.append(gap.end() - shifts[-1])
    tidy = _ODD_SPACING.sub(" ", plain)

    def as_written(word: Word) -> Word:
        form, start, end = word
        shift = shifts[bisect_right(places, start) - 1]
        return form, start + shift, end + shift

    for words in _by_rules(tidy, parser.words(tidy)):
        yield [as_written(word) for word in words]


def _by_rules(text: str, proposed: Iterable[list[Word]]) -> Iterator[list[Word]]:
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
    for mark in CITATION_MARK.finditer(text):
        if text[mark.start() - 1] in ".!?" and text[mark.end() + 1 : mark.end() + 2].isupper():
            rulings[mark.end() + 1] = True
    sentence: list[Word] = []
    for word in _quotes_apart(text, (word for words in proposed for word in words)):
        form, start, end = word
        is_label = text.endswith(": ", 0, start) and len(sentence) <= _LABEL_WORDS
        unmarked = start in starts and not is_label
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
        if following.endswith("."):
            return True
        before = stop.string[max(stop.start() - 12, 0) : stop.start()].lower().split()[-1:]
        is_label = (
            word.isupper() and following[0].isupper() and english.LETTERED.intersection(before)
        )
        return word != "I" and not is_label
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
    if following.lower() in english.OPENERS or _SENTENCE_ADVERB.match(after[0]):
        return True
    if word.lower() in english.MONTHS:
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
    """Whether to accept a sentence start that the tokenizer proposes after no stop."""
    before = text[max(start - 12, 0) : start]
    if not before.endswith(" ") or before[-2:-1] in ",;" or before.split()[-1] in english.DANGLING:
        return False
    word = _NEXT_WORD.match(text, start)
    return bool(word and word[1].istitle() and word[1].lower() in english.OPENERS - {"i"})
