"""Finds every match of a known connective form, and settles overlaps between accepted ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from discdash.corpus.model import Document, Span
from discdash.tasks.connectives.english import PDTB_FORMS
from discdash.tasks.connectives.features.base import Occurrence

Words = tuple[str, ...]


@dataclass(slots=True)
class Candidate:
    document: Document
    span: Span
    occurrence: Occurrence
    gold: bool


@dataclass(frozen=True)
class CandidateList:
    forms: frozenset[Words]  # in lower case
    language: str

    @classmethod
    def from_training(cls, documents: Iterable[Document], language: str) -> Self:
        attested = {
            _lowered(document.forms[start:end])
            for document in documents
            for start, end in document.connectives
        }
        forms = {words for words in attested if any(map(str.isalnum, "".join(words)))}
        if language == "en":
            forms |= {tuple(form.split()) for form in PDTB_FORMS}
        return cls(frozenset(forms), language)

    @cached_property
    def _lengths_by_first_word(self) -> dict[str, list[int]]:
        lengths: dict[str, set[int]] = {}
        for words in self.forms:
            lengths.setdefault(words[0], set()).add(len(words))
        return {word: sorted(each) for word, each in lengths.items()}

    def find(self, documents: Iterable[Document]) -> list[Candidate]:
        """Every match within a sentence, nested ones too, in text order."""
        found = []
        for document in documents:
            gold = set(document.connectives)
            for sentence, offset in zip(document.sentences, document.sentence_starts, strict=False):
                for start, end, form in self._matches(_lowered(sentence.forms)):
                    span = offset + start, offset + end
                    occurrence = Occurrence(sentence, start, end, form)
                    found.append(Candidate(document, span, occurrence, span in gold))
        return found

    def _matches(self, words: Words) -> list[tuple[int, int, str]]:
        lengths = self._lengths_by_first_word
        return [
            (start, start + length, " ".join(piece))
            for start, word in enumerate(words)
            if word in lengths
            for length in lengths[word]
            if (piece := words[start : start + length]) in self.forms and len(piece) == length
        ]

    def at(self, document: Document, span: Span) -> Candidate | None:
        """The candidate over exactly these words, if there is one."""
        span = int(span[0]), int(span[1])
        index, start = document.locate(span[0])
        sentence, end = document.sentences[index], start + span[1] - span[0]
        words = _lowered(sentence.forms[start:end])
        if end > len(sentence) or words not in self.forms:
            return None
        occurrence = Occurrence(sentence, start, end, " ".join(words))
        return Candidate(document, span, occurrence, span in document.connectives)


def form_at(document: Document, span: Span) -> str:
    return " ".join(_lowered(document.forms[span[0] : span[1]]))


def _lowered(words: Sequence[str]) -> Words:
    return tuple(map(str.lower, words))


def resolve_overlaps(candidates: Sequence[Candidate], scores: np.ndarray) -> np.ndarray:
    """Keep the candidates with a positive score that overlap no better one."""
    kept = np.zeros(len(candidates), bool)
    taken: set[tuple[str, int]] = set()
    for at in np.argsort(-scores, kind="stable")[: (scores > 0).sum()]:
        candidate = candidates[at]
        words = [(candidate.document.id, position) for position in range(*candidate.span)]
        if taken.isdisjoint(words):
            taken.update(words)
            kept[at] = True
    return kept
