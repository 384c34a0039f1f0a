"""Short documents that are cut from a corpus or put together, for one relation each."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from discdash.corpus.model import Document, Relation
from discdash.syntax.sentence import Sentence

_TOKEN = re.compile(r"n't|'s\b|\w+(?=n't)|\w+|[^\w\s]")


class Word(NamedTuple):
    form: str
    glued: bool = False  # no space follows
    role: str = ""  # "arg1", "arg2", "signal" or none


def words_of(document: Document, positions: Iterable[int], role: str = "") -> list[Word]:
    return [
        Word(sentence.forms[at], at in sentence.glued and at + 1 in group, role)
        for sentence, group in document.by_sentence(positions)
        for at in group
    ]


def tokenized(text: str, role: str = "") -> list[Word]:
    """For the plain English of made-up and distant examples."""
    return [
        Word(match[0], text[match.end() : match.end() + 1] != " ", role)
        for match in _TOKEN.finditer(text)
    ]


def excerpt(sentences: Sequence[Sequence[Word]], type: str, sense: str = "") -> Document:
    """A document with one relation, between the words that have those roles."""
    words = [word for sentence in sentences for word in sentence]
    arg1, arg2, signal = (
        [at for at, word in enumerate(words) if word.role == role]
        for role in ("arg1", "arg2", "signal")
    )
    senses = [sense] if sense else []
    relation = Relation.from_roles(type, senses, arg1, arg2, connective_tokens=signal)
    return Document("", "train", tuple(map(sentence_of, sentences)), (relation,))


def sentence_of(words: Sequence[Word]) -> Sentence:
    glued = frozenset(at for at, word in enumerate(words[:-1]) if word.glued)
    return Sentence(tuple(word.form for word in words), glued=glued)


def pair_excerpt(document: Document, relation: Relation, most_words: int) -> Document:
    """The two arguments alone, as two sentences, cut to the words nearest to the gap."""
    first = words_of(document, relation.arg1[-most_words:], "arg1")
    second = words_of(document, relation.arg2[:most_words], "arg2")
    return excerpt([first, second], relation.type, relation.senses[0] if relation.senses else "")


def capitalized(words: Sequence[Word]) -> list[Word]:
    first = words[0].form
    return [words[0]._replace(form=first[0].upper() + first[1:]), *words[1:]]
