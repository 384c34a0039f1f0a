"""Find relations by word, connective, sense, genre and type. Queries are literal text."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from discdash.corpus.groups import group_names
from discdash.corpus.model import Corpus, Document, Relation, Span
from discdash.corpus.statistics import connective_uses, words_at

# Words, which in scripts without spaces may start anywhere, and single marks of punctuation.
_PIECE = regex.compile(r"(?V1)[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hira}\p{Kana}\p{Thai}]]+|\S")
# Turkish has two letters i, and its capitals fold to neither as they should.
_ALIKE = str.maketrans("ı‘’“”", "i''\"\"", "\u0307")


@dataclass(frozen=True)
class Query:
    """An empty field matches everything."""

    words: str = ""  # whole words in a row, in an argument or the connective, in any case
    connective: str = ""  # as written, or as the corpus names it; also an inserted one
    sense: str = ""  # a sense, or the start of its path
    genre: str = ""  # any of `group_names`
    type: str = ""


class Hit(NamedTuple):
    document: Document
    relation: Relation | None  # none for a connective that is only marked as one
    tokens: tuple[int, ...]  # the connective's

    @property
    def is_explicit(self) -> bool:
        return self.relation is None or self.relation.type == "explicit"


def in_split_order(corpus: Corpus) -> list[Document]:
    """The documents, those of train first: the ones that a modeller may freely read."""
    return sorted(corpus.documents, key=lambda document: corpus.splits.index(document.split))


def hits_in(document: Document) -> Iterator[Hit]:
    """Its relations; and its connectives, where the corpus gives none of them a relation."""
    for relation in document.relations:
        yield Hit(document, relation, relation.connective_tokens)
    if not any(each.connective_tokens for each in document.relations):
        yield from (Hit(document, None, tuple(range(*span))) for span in document.connectives)


def connective_of(hit: Hit) -> str:
    """In lower case, and as the corpus names it."""
    named = hit.relation.connective if hit.relation else ""
    return " ".join((named or hit.document.words(hit.tokens)).lower().split()).strip(",;: ")


def find_hits(corpus: Corpus, query: Query) -> Iterator[Hit]:
    connective = _bare(query.connective)
    for document in in_split_order(corpus):
        if query.genre not in ("", *group_names(document)):
            continue
        found = set(word_positions(document, query.words))
        for hit in hits_in(document):
            relation = hit.relation or Relation("explicit", (), (), ())
            names = (relation.connective, words_at(document, hit.tokens)) if connective else ("",)
            if (
                query.type in ("", relation.type)
                and (not query.sense or _has_sense(relation.senses, query.sense))
                and connective in map(_bare, names)
                and (
                    not query.words.strip()
                    or not found.isdisjoint(relation.arg1 + relation.arg2 + hit.tokens)
                )
            ):
                yield hit


def find_uses(corpus: Corpus, form: str, use: str) -> list[tuple[Document, Span]]:
    """The occurrences behind one count of `connective_ambiguity`."""
    uses = connective_uses(corpus)
    found = [(document, span) for document, span, *named in uses if named == [form, use]]
    return sorted(found, key=lambda pair: corpus.splits.index(pair[0].split))


def word_positions(document: Document, words: str) -> list[int]:
    """The tokens that spell `words`, however they are tokenised.

    "don't" finds "do n't", and "Leone" finds the token "Leone'da".
    """
    wanted = "".join(_pieces(words))
    tokens = [_pieces(form) for form in document.forms] if wanted else []
    text = "".join(piece for pieces in tokens for piece in pieces)
    if not wanted or wanted not in text:
        return []
    bounds = set(accumulate((len(piece) for pieces in tokens for piece in pieces), initial=0))
    ends = list(accumulate(sum(map(len, pieces)) for pieces in tokens))
    positions: list[int] = []
    for match in regex.finditer(regex.escape(wanted), text, overlapped=True):
        if bounds.issuperset(match.span()):
            first, last = bisect_right(ends, match.start()), bisect_right(ends, match.end() - 1)
            positions += range(first, last + 1)
    return positions


@lru_cache(maxsize=1 << 16)
def _pieces(text: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(unicodedata.normalize("NFKC", text).casefold().translate(_ALIKE)))


def _bare(connective: str) -> str:
    """Without the punctuation that some corpora leave on their tokens."""
    pieces = _pieces(connective)
    return " ".join([piece for piece in pieces if piece[0].isalnum()] or pieces)


def _has_sense(senses: Sequence[str], wanted: str) -> bool:
    return any(f"{sense}.".startswith(f"{wanted}.") for sense in senses)
