"""Find relations by word, connective, sense, genre and type. Queries are literal text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from discdash.corpus.model import Corpus, Document, Relation, Span
from discdash.corpus.statistics import connective_uses, words_at


@dataclass(frozen=True)
class Query:
    """An empty field matches everything."""

    words: str = ""  # whole words in a row, within an argument, in any case
    connective: str = ""  # as written, or as the corpus names it; also an inserted one
    sense: str = ""  # a sense, or the start of its path
    genre: str = ""
    type: str = ""


def in_split_order(corpus: Corpus) -> list[Document]:
    """The documents, those of train first: the ones that a modeller may freely read."""
    return sorted(corpus.documents, key=lambda document: corpus.splits.index(document.split))


def find_relations(corpus: Corpus, query: Query) -> Iterator[tuple[Document, Relation]]:
    connective = " ".join(query.connective.casefold().split())
    for document in in_split_order(corpus):
        if query.genre not in ("", document.genre):
            continue
        found = set(word_positions(document, query.words))
        for relation in document.relations:
            written = words_at(document, relation.connective_tokens) if connective else ""
            if (
                query.type in ("", relation.type)
                and (not query.sense or _has_sense(relation.senses, query.sense))
                and connective in ("", relation.connective.casefold(), written.casefold())
                and (not query.words.strip() or not found.isdisjoint(relation.arg1 + relation.arg2))
            ):
                yield document, relation


def find_uses(corpus: Corpus, form: str, use: str) -> list[tuple[Document, Span]]:
    """The occurrences behind one count of `connective_ambiguity`."""
    uses = connective_uses(corpus)
    found = [(document, span) for document, span, *named in uses if named == [form, use]]
    return sorted(found, key=lambda pair: corpus.splits.index(pair[0].split))


def word_positions(document: Document, words: str) -> list[int]:
    """The tokens that spell `words`, however they are tokenised: "don't" finds "do n't"."""
    wanted = re.sub(r"\s", "", words.casefold())
    positions: list[int] = []
    if not wanted:
        return positions
    forms = [form.casefold() for form in document.forms]
    for start in range(len(forms)):
        end, spelt = start, 0
        while end < len(forms) and spelt < len(wanted) and wanted.startswith(forms[end], spelt):
            spelt += len(forms[end])
            end += 1
        if spelt == len(wanted):
            positions += range(start, end)
    return positions


def _has_sense(senses: Sequence[str], wanted: str) -> bool:
    return any(f"{sense}.".startswith(f"{wanted}.") for sense in senses)
