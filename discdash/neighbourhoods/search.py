"""The uses that lie nearest to one, and the function behind `discdash neighbours`."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.neighbourhoods.index import Index, open_index
from discdash.neighbourhoods.uses import Use, word_uses
from discdash.progress import Progress, silent
from discdash.reading.document import read_document
from discdash.reading.source import Source
from discdash.representations.library import load_representation
from discdash.representations.neighbours import known_spelling, nearest_words
from discdash.syntax.parser import load_parser

MAX_CHARACTERS = 2000
_QUOTATION_WORDS = 6  # a sentence that contains a text this long counts as a copy of it


class NearUse(NamedTuple):
    use: Use
    similarity: float


def neighbours(
    word: str,
    representation: str = "hlbl-100",
    *,
    sentence: str | None = None,
    corpus: str = "",
    count: int = 10,
    occurrence: int = 1,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The words nearest to a word or phrase in `representation`, with their `similarity`.

    With a `sentence` that holds the word, its nearest uses in `corpus` instead: `document`, `text`,
    `connective`, `sense` and `similarity`. The first such call encodes the corpus.
    """
    if count < 1:
        raise DiscdashError(f"Ask for one neighbour or more, not {count}.")
    if sentence is None:
        loaded = load_representation(representation, progress)
        found = nearest_words(loaded, known_spelling(loaded, word), count)
        return pd.DataFrame(found, columns=["word", "similarity"])
    own = uses_in_sentence(word, sentence)
    if not 1 <= occurrence <= len(own):
        raise DiscdashError(
            f"The sentence has no occurrence {occurrence} of {word!r}. It has {len(own)}."
        )
    index = open_index(corpus)
    if not any(word_uses(document, word) for document in index.corpus.documents):
        raise DiscdashError(f"{word!r} does not occur in {index.corpus.name}.")
    index.build(progress)
    return as_table(nearest_uses(index, own[occurrence - 1], count))


def typed_document(text: str) -> Document:
    source, name = Source(text, "plain"), "The sentence"
    return read_document(source, load_parser(), "en", name, MAX_CHARACTERS, check_language=False)


def uses_in_sentence(phrase: str, sentence: str) -> list[Use]:
    if uses := word_uses(typed_document(sentence), phrase):
        return uses
    raise DiscdashError(f"The sentence does not have the word {phrase!r}. Give one that has.")


def nearest_uses(index: Index, use: Use, count: int = 10) -> list[NearUse]:
    """Uses of the same words, or implicit relations of the same kind, by their cosine.

    No sentence of the use's own text is among them, in whichever document it stands.
    """
    uses, vectors = index.uses(use.kind, use.phrase if use.kind == "word" else "")
    if not uses:
        return []
    similarities = vectors @ index.vector(use)
    own_text = _letters(" ".join(use.document.forms))
    is_quotable = len(use.document.forms) >= _QUOTATION_WORDS
    found = []
    for at in np.argsort(-similarities, kind="stable"):
        other = uses[at]
        sentence = _letters(" ".join(other.document.sentences[other.sentence].forms))
        is_copy = sentence in own_text or (is_quotable and own_text in _letters(other.text))
        if not is_copy:
            found.append(NearUse(other, round(float(similarities[at]), 4)))
        if len(found) == count:
            break
    return found


def as_table(found: list[NearUse]) -> pd.DataFrame:
    rows = [
        (use.document.id, use.text, use.is_signal, use.sense, similarity)
        for use, similarity in found
    ]
    return pd.DataFrame(rows, columns=["document", "text", "connective", "sense", "similarity"])


def _letters(text: str) -> str:
    """What two copies of a text share, however they are spaced, punctuated or tokenized."""
    return re.sub(r"[\W_]+", "", text.lower())
