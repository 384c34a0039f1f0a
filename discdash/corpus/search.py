"""Search queries and their hits. A query's words are literal text."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from discdash.corpus.model import Corpus, Document, Relation, Span
from discdash.corpus.senses import falls_under
from discdash.corpus.statistics import connective_uses, words_at

# Words, which in scripts without spaces may start anywhere, and single marks of punctuation.
_PIECE = regex.compile(r"(?V1)[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hira}\p{Kana}\p{Thai}]]+|\S")
# Turkish has two letters i, and its capitals fold to neither as they should.
_ALIKE = str.maketrans("ı‘’“”", "i''\"\"", "\u0307")


@dataclass(frozen=True)
class Query:
    """An empty field matches everything."""

    words: str = ""  # whole words in a row, in the arguments or the connective, in any case
    connective: str = ""  # as written, or as the corpus names it; also an inserted one
    sense: str = ""  # a sense, which includes its finer ones
    genre: str = ""  # any of `group_names`
    type: str = ""


class Hit(NamedTuple):
    document: Document
    relation: Relation | None  # none for a connective that is only marked as one
    tokens: tuple[int, ...]  # the connective's


class RelationKind(NamedTuple):
    """What rates and searches need to know of a hit, apart from its arguments' words."""

    type: str  # empty for a connective that is only marked as one
    senses: tuple[str, ...]
    connective: str  # as the corpus names it
    written: str  # the connective as the text has it
    within_sentence: bool

    @property
    def sense(self) -> str:
        """The first, which is the one that is counted."""
        return self.senses[0] if self.senses else ""

    def matches(self, query: Query) -> bool:
        if query.type not in ("", self.type or "explicit"):
            return False
        if query.sense and not any(falls_under(sense, query.sense) for sense in self.senses):
            return False
        wanted = _bare(query.connective)
        return not wanted or wanted in (_bare(self.connective), self.written)


def kind_of(hit: Hit) -> RelationKind:
    document, relation = hit.document, hit.relation
    names = connective_of(hit), _bare(words_at(document, hit.tokens))
    if relation is None:
        return RelationKind("", (), *names, within_sentence=False)
    return RelationKind(relation.type, relation.senses, *names, document.within_sentence(relation))


def in_split_order(corpus: Corpus) -> list[Document]:
    """The documents, with train first, since reading those cannot leak test data."""
    return sorted(corpus.documents, key=lambda document: corpus.splits.index(document.split))


def hits_in(document: Document) -> Iterator[Hit]:
    """One for each relation; and for each connective, if no relation is linked to any."""
    for relation in document.relations:
        yield Hit(document, relation, relation.connective_tokens)
    if not any(each.connective_tokens for each in document.relations):
        yield from (Hit(document, None, tuple(range(*span))) for span in document.connectives)


def connective_of(hit: Hit) -> str:
    """In lower case, and as the corpus names it."""
    named = hit.relation.connective if hit.relation else ""
    return " ".join((named or hit.document.words(hit.tokens)).lower().split()).strip(",;: ")


def find_uses(corpus: Corpus, form: str, use: str) -> list[tuple[Document, Span]]:
    """The occurrences behind one count of `connective_ambiguity`."""
    uses = connective_uses(corpus)
    found = [(document, span) for document, span, *named in uses if named == [form, use]]
    return sorted(found, key=lambda pair: corpus.splits.index(pair[0].split))


def pieces_of(text: str) -> list[str]:
    """Words and punctuation marks, normalised for search. A match covers whole pieces."""
    return _PIECE.findall(unicodedata.normalize("NFKC", text).casefold().translate(_ALIKE))


@lru_cache(maxsize=4096)
def _bare(connective: str) -> str:
    """Without the punctuation that some corpora leave on their tokens."""
    pieces = pieces_of(connective)
    return " ".join([piece for piece in pieces if piece[0].isalnum()] or pieces)
