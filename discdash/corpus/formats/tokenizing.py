"""Cut raw text into sentences and tokens, keeping each token's place in the text."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise

from discdash.corpus.model import Span
from discdash.syntax.sentence import Sentence

Segmenter = Callable[[str], list[list[Span]]]
"""Gives each sentence as the character spans of its tokens."""

_LONGEST_SENTENCE = 200
_STOPS = frozenset(".?!。？！")
_CLOSERS = frozenset("”’)]»")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"  # one token per character


def segmenter_for(language: str, texts: Iterable[str]) -> Segmenter:
    """Spaces for text that is tokenised already; else the language's parser, or plain rules."""
    sample = " ".join(text[:2000] for text in texts)
    apart = len(re.findall(r"\s[.,?!](?:\s|$)", sample))
    attached = len(re.findall(r"\w[.,?!](?:\s|$)", sample))
    if apart > 4 * attached:
        return lambda text: _segment(text, re.compile(r"\S+"))
    from discdash.syntax.parser import parser_for

    parser = parser_for(language)
    if parser is None:
        return lambda text: _segment(text, _plain_token())
    if language == "en":
        from discdash.syntax.splitting import split_sentences

        return lambda text: [
            list(dict.fromkeys((start, end) for _, start, end in words))
            for words in split_sentences(text, parser, language)
        ]
    return lambda text: [
        # Both words of a contraction such as French "du" have the same span.
        list(dict.fromkeys(spans[start : start + _LONGEST_SENTENCE]))
        for spans in parser.segment(text)
        for start in range(0, len(spans), _LONGEST_SENTENCE)
    ]


def sentence_spans(forms: Sequence[str], known_starts: Collection[int] = ()) -> list[Span]:
    """Sentences of a run of tokens: they end at final punctuation and before `known_starts`."""
    starts = [0]
    ended = False
    for at, form in enumerate(forms):
        is_stop = bool(form) and set(form) <= _STOPS
        trails = is_stop or form in _CLOSERS
        if at and (
            at in known_starts
            or (ended and not trails and not form[:1].islower())
            or at - starts[-1] >= _LONGEST_SENTENCE
        ):
            starts.append(at)
        ended = is_stop or (ended and trails)
    return list(pairwise([*starts, len(forms)])) if forms else []


def sentence_at(text: str, tokens: Sequence[Span]) -> Sentence:
    glued = (at for at, (left, right) in enumerate(pairwise(tokens)) if left[1] == right[0])
    return Sentence(tuple(text[start:end] for start, end in tokens), glued=frozenset(glued))


def _segment(text: str, token: re.Pattern[str]) -> list[list[Span]]:
    spans = [match.span() for match in token.finditer(text)]
    paragraphs = {
        at
        for at, (left, right) in enumerate(pairwise(spans), 1)
        if text.count("\n", left[1], right[0]) > 1
    }
    forms = [text[start:end] for start, end in spans]
    return [spans[start:end] for start, end in sentence_spans(forms, paragraphs)]


@cache
def _plain_token() -> re.Pattern[str]:
    # \w leaves out combining marks, and would cut Hindi or decomposed accents mid-word.
    marks = "".join(
        char for char in map(chr, range(0x3000)) if unicodedata.category(char)[0] == "M"
    )
    letter = f"(?:[^\\W{_UNSPACED}]|[{marks}])"
    return re.compile(f"\\d+(?:[.,]\\d+)+|{letter}+(?:['’]{letter}+)*|\\.{{2,}}|\\S[{marks}]*")
