"""Syntax, connectives, arguments and explicit senses, all from one pass of the encoder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import softmax

from discdash.corpus.model import Document, Relation, Span
from discdash.corpus.senses import likeliest_sense
from discdash.encoders.pieces import Pieces
from discdash.pipeline.accurate import windows as layout
from discdash.pipeline.accurate.arguments import choose_arguments
from discdash.pipeline.accurate.encoder import AdaptedEncoder, Arrays, under
from discdash.pipeline.accurate.heads import Heads
from discdash.pipeline.accurate.windows import Window, fitting, window_of
from discdash.progress import Progress, silent
from discdash.syntax.constituents import with_brackets
from discdash.syntax.eisner import best_tree
from discdash.syntax.sentence import ROOT, Sentence
from discdash.tasks.explicit.pairing import whole_connectives

_CONTEXT_PIECES = 90  # of earlier sentences, in which a window's first Arg1s may lie
_REMEMBERED_WINDOWS = 256  # about 100 MB; the later stages of a longer text encode it again

Anchor = tuple[int, ...]


class StructureModel:
    def __init__(
        self, encoder: AdaptedEncoder, pieces: Pieces, header: Mapping[str, Any], arrays: Arrays
    ) -> None:
        self.labels = header["labels"]
        self._pieces, self.heads = pieces, Heads(arrays)
        adapters = under("encoder.", arrays)

        @lru_cache(maxsize=_REMEMBERED_WINDOWS)
        def encode(sequence: tuple[int, ...]) -> np.ndarray:
            return next(encoder.states([sequence], adapters)).astype(np.float16)

        self._encode = encode

    def windows(self, document: Document) -> Iterator[tuple[Window, np.ndarray, range]]:
        """Each window, its rows' states, and the sentences that it answers for."""
        cut, first = [*map(self._pieces.of_words, document.sentences)], 0
        while first < len(cut):
            start = first - fitting(cut, range(first - 1, -1, -1), _CONTEXT_PIECES)
            end = start + fitting(cut, range(start, len(cut)), layout.WINDOW_PIECES)
            if end <= first:  # a sentence so long that it leaves no room for context
                start, end = first, first + 1
            window = window_of(
                cut, range(start, end), document.sentence_starts[start], self._pieces
            )
            states = self._encode(tuple(window.pieces))[window.first_pieces].astype(np.float32)
            yield window, states, range(first, end)
            first = end

    def parse(self, document: Document, progress: Progress = silent) -> Document:
        """With tags and trees, but no lemmas."""
        sentences = []
        for window, states, own in self.windows(document):
            progress(own.start / len(document.sentences), "Reading with the encoder")
            arcs = self.heads.arcs(window, states)
            for index in own:
                rows = np.flatnonzero(window.sentence_of == index)
                heads = best_tree(arcs[np.ix_(rows, rows)], arcs[rows, 0])
                sentences.append(self._tagged(document.sentences[index], heads, states[[0, *rows]]))
        return replace(document, sentences=tuple(sentences))

    def _tagged(self, sentence: Sentence, heads: tuple[int, ...], states: np.ndarray) -> Sentence:
        def named(layer: str, scores: np.ndarray) -> tuple[str, ...]:
            return tuple(self.labels[layer][at] for at in scores[1:].argmax(axis=1))

        governors = np.array([ROOT, *heads]) + 1
        deprels = self.heads.deprels(states, governors)
        deprels[:, self.labels["deprels"].index("root")] = np.where(governors, -np.inf, np.inf)
        upos, xpos = (named(layer, self.heads.tags(layer, states)) for layer in ("upos", "xpos"))
        return with_brackets(
            replace(sentence, upos=upos, xpos=xpos, heads=heads, deprels=named("deprels", deprels))
        )

    def _shares(self, document: Document, tagger: str) -> np.ndarray:
        """A tagger's probabilities for each word of the document."""
        return np.concatenate(
            [
                softmax(self.heads.tags(tagger, states[window.sentence_of >= own.start]), axis=1)
                for window, states, own in self.windows(document)
            ]
        )

    def judge(self, document: Document, spans: Sequence[Span]) -> list[float]:
        """For each span, the probability that exactly these words are a connective."""
        shares = self._shares(document, "connective")
        inside = np.r_[shares[:, layout.INSIDE], 0]
        return [
            float(shares[start, layout.BEGINS] * inside[start + 1 : end].prod() * (1 - inside[end]))
            for start, end in spans
        ]

    def _marked(
        self, document: Document, anchors: Sequence[Anchor], kind: int
    ) -> Iterator[tuple[Window, np.ndarray, list[Anchor], np.ndarray]]:
        by_sentence: dict[int, list[Anchor]] = {}
        for anchor in anchors:
            by_sentence.setdefault(document.locate(anchor[0])[0], []).append(anchor)
        for window, states, own in self.windows(document) if anchors else ():
            if here := [anchor for index in own for anchor in by_sentence.get(index, ())]:
                marks = np.zeros((len(here), len(window)), int)
                for marked, anchor in zip(marks, here, strict=True):
                    marked[[row for row in map(window.row, anchor) if row < len(window)]] = kind
                yield window, states, here, marks

    def sense_probabilities(
        self, document: Document, connectives: Sequence[Anchor]
    ) -> list[dict[str, float]]:
        found: dict[Anchor, dict[str, float]] = {}
        for _, states, here, marks in self._marked(document, connectives, layout.EXPLICIT_ANCHOR):
            scores = self.heads.senses(states, marks)
            for anchor, shares in zip(here, softmax(scores.astype(float), axis=1), strict=True):
                found[anchor] = dict(zip(self.labels["senses"], shares.tolist(), strict=True))
        return [found[anchor] for anchor in connectives]

    def _arguments(
        self, document: Document, anchors: Sequence[Anchor], kind: int
    ) -> Iterator[tuple[Anchor, list[int], list[int]]]:
        for window, states, here, marks in self._marked(document, anchors, kind):
            cuts = self.heads.tags("cut", states).argmax(axis=1)
            prose = ~np.isin(window.sentence_of, document.headings)
            tables = self.heads.arguments(window, states, marks)
            for anchor, marked, scores in zip(here, marks, tables, strict=True):
                own = window.sentence_of == window.sentence_of[window.row(anchor[0])]
                is_explicit = kind == layout.EXPLICIT_ANCHOR
                signal = np.flatnonzero(marked).tolist() if is_explicit else []
                usable = prose if is_explicit and prose[own].all() else own
                rows = choose_arguments(window, scores, cuts, signal, usable)
                arg1, arg2 = ([window.start + row - 1 for row in each] for each in rows)
                yield anchor, arg1, arg2

    def annotate(self, document: Document) -> Document:
        """Add an explicit relation for each connective that has both arguments in the text."""
        connectives = whole_connectives(document)
        senses = dict(
            zip(connectives, self.sense_probabilities(document, connectives), strict=True)
        )
        found = []
        for signal, arg1, arg2 in self._arguments(document, connectives, layout.EXPLICIT_ANCHOR):
            arg1 = arg1 or _previous_prose(document, arg2[0] if arg2 else 0)
            if _have_words(document, arg1, arg2):
                written, sense = document.words(signal).lower(), likeliest_sense(senses[signal])
                relation = Relation.from_roles("explicit", [sense], arg1, arg2, written, signal)
                found.append(replace(relation, probabilities=senses[signal], origin="predicted"))
        return replace(document, relations=(*document.relations, *found))

    def find_inner(
        self, cutoff: float, document: Document, progress: Progress = silent
    ) -> Document:
        """Add the implicit relations inside sentences, as yet with no sense."""
        starts = np.flatnonzero(self._shares(document, "inner")[:, 1] > cutoff)
        taken = {at for start, end in document.connectives for at in range(start, end + 1)}
        anchors = [(int(start),) for start in starts if start not in taken]
        found = {
            Relation.from_roles("implicit", [], arg1, arg2): None
            for _, arg1, arg2 in self._arguments(document, anchors, layout.IMPLICIT_ANCHOR)
            if _have_words(document, arg1, arg2)
        }
        return replace(document, relations=(*document.relations, *found))


def _have_words(document: Document, *arguments: Sequence[int]) -> bool:
    return all(any(map(str.isalnum, document.words(argument))) for argument in arguments)


def _previous_prose(document: Document, position: int) -> list[int]:
    index = document.locate(position)[0] - 1
    while index in document.headings:
        index -= 1
    return [*range(*document.sentence_starts[index : index + 2])] if index >= 0 else []
