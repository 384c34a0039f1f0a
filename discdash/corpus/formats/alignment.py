"""A raw text's tokens and paragraphs, by their character offsets."""

import re
from collections.abc import Sequence
from itertools import accumulate

from discdash.corpus.formats.tokenizing import Segmenter, sentence_at
from discdash.corpus.model import Span
from discdash.syntax.ptb import Parse
from discdash.syntax.sentence import Sentence

_PLAIN_QUOTES = str.maketrans("“”‘’`", "\"\"'''")


Tokenized = tuple[list[Sentence], list[Span]]
"""A text's sentences, and each token's characters in it."""


def paragraph_starts(
    text: str, sentences: Sequence[Sentence], offsets: Sequence[Span]
) -> list[int]:
    """The sentences that follow an empty line."""
    firsts = accumulate(map(len, sentences[:-1]))
    return [
        index
        for index, first in enumerate(firsts, 1)
        if text.count("\n", offsets[first - 1][1], offsets[first][0]) > 1
    ]


def tokenize(text: str, segment: Segmenter) -> Tokenized:
    segments = segment(text)
    sentences = [sentence_at(text, tokens) for tokens in segments]
    return sentences, [token for tokens in segments for token in tokens]


def align_trees(text: str, parses: Sequence[Parse]) -> Tokenized | None:
    """Take the tokens from treebank trees, or give `None` if they are not this text's."""
    places = [match.start() for match in re.finditer(r"\S", text)]
    letters = "".join(text[at] for at in places).translate(_PLAIN_QUOTES)
    forms = [form.translate(_PLAIN_QUOTES) for parse in parses for form in parse.forms]
    tokens: list[Span] = []
    cursor = found = 0
    for index, form in enumerate(forms):
        at = cursor
        if not letters.startswith(form, cursor):
            # Trees omit headlines and the like: look for this word and the next ones further on.
            at = letters.find("".join(forms[index : index + 4]), cursor, cursor + 3000)
        if at < 0:
            # They also add words, such as a full stop after a final "U.S.".
            last = tokens[-1][1] if tokens else 0
            tokens.append((max(last - 1, 0), last))
        else:
            cursor = at + len(form)
            found += 1
            tokens.append((places[at], places[cursor - 1] + 1))
    if not forms or found < 0.8 * len(forms):
        return None
    return [parse.sentence() for parse in parses if parse.forms], tokens


def boundary_fit(text: str, spans: Sequence[Span]) -> float:
    """The share of spans that start and end on word boundaries, and not on a space."""

    def fits(start: int, end: int) -> bool:
        piece = text[start:end]
        cuts = (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])
        within_word = any(len(cut) == 2 and cut.isalpha() and cut < "\u0e00" for cut in cuts)
        return end <= len(text) and piece == piece.strip() and not within_word

    return sum(fits(*span) for span in spans) / len(spans) if spans else 1.0
