"""A window of a training text, with what each head should say of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from discdash.corpus.model import Document, Relation, Span
from discdash.network.labels import Labels, compatible
from discdash.network.readings import LINKS
from discdash.network.windows import ARG1, ARG2, IMPLICIT_ANCHOR, SIGNAL_ANCHOR, Window

IGNORED = -100  # a target that adds nothing to the loss


@dataclass(frozen=True)
class TrainingText:
    document: Document
    prior: np.ndarray  # the log share of each reading between sentences, in its source
    signals: Mapping[Span, bool]  # the candidates of which it is known whether they are signals
    is_excerpt: bool  # only one of its relations is annotated

    @cached_property
    def anchored(self) -> dict[tuple[int, ...], Relation]:
        """Relations by their connective or, if implicit in one sentence, by Arg2's first word."""
        anchored: dict[tuple[int, ...], Relation] = {}
        for relation in self.document.relations:
            if relation.type == "explicit" and relation.connective_tokens:
                anchored.setdefault(relation.connective_tokens, relation)
            elif relation.type == "implicit" and self.document.within_sentence(relation):
                anchored.setdefault(relation.roles[1][:1], relation)
        return anchored

    @cached_property
    def has_all_relations(self) -> bool:
        return not self.is_excerpt and is_fully_annotated(self.document)

    @cached_property
    def gaps(self) -> dict[int, Relation]:
        return relations_by_gap(self.document)


def is_fully_annotated(document: Document) -> bool:
    """False where most connectives have no relation, as when only the checked ones were kept."""
    in_relations = {word for each in document.relations for word in each.connective_tokens}
    annotated = sum(start in in_relations for start, _ in document.connectives)
    return 2 * annotated >= len(document.connectives)


def relations_by_gap(document: Document) -> dict[int, Relation]:
    """The relations with no signal between adjacent sentences, by the second one's index."""
    gaps: dict[int, Relation] = {}
    for relation in document.relations:
        second = document.locate(relation.arg2[0])[0]
        if relation.type in LINKS and document.locate(relation.arg1[-1])[0] == second - 1:
            gaps.setdefault(second, relation)
    return gaps


@dataclass(frozen=True)
class Anchors:
    """The relations of a window whose arguments are to be found."""

    marks: np.ndarray  # per relation and row
    roles: np.ndarray  # the same
    ends: np.ndarray  # per relation: the first and last row of Arg1, and of Arg2
    relations: list[Relation]


@dataclass(frozen=True)
class Example:
    text: TrainingText
    window: Window

    def tags(self, layer: str, labels: Labels) -> np.ndarray:
        """Per row, for one layer of syntax."""
        index_of = {tag: at for at, tag in enumerate(getattr(labels, layer))}
        targets = [IGNORED]
        for index in self.window.sentences:
            sentence = self.text.document.sentences[index]
            tags = getattr(sentence, layer) or [""] * len(sentence)
            targets += [index_of.get(tag, IGNORED) for tag in tags]
        return np.array(targets)

    def heads(self) -> np.ndarray:
        """The row of each row's head."""
        document, targets = self.text.document, [IGNORED]
        for index in self.window.sentences:
            sentence, start = document.sentences[index], document.sentence_starts[index]
            if sentence.heads is None:
                targets += [IGNORED] * len(sentence)
                continue
            for word, head in enumerate(sentence.heads):
                is_root = head < 0 or head == word
                targets.append(0 if is_root else self.window.row(start + head))
        return np.array(targets)

    def signals(self) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's first and last row, and whether it is a signal."""
        window = self.window
        spans = [span for span in self.text.signals if span[0] in window.positions]
        rows = [(window.row(start), window.row(end - 1)) for start, end in spans]
        return np.array(rows), np.array([self.text.signals[span] for span in spans], np.float32)

    def inner_starts(self) -> np.ndarray:
        """Per row, whether the Arg2 of an implicit relation inside a sentence starts there."""
        starts = np.zeros(len(self.window), np.float32)
        for (position, *_), relation in self.text.anchored.items():
            if relation.type == "implicit" and position in self.window.positions:
                starts[self.window.row(position)] = 1
        return starts

    def anchors(self) -> Anchors:
        window, inside = self.window, self.window.positions
        anchored = [
            (anchor, relation)
            for anchor, relation in self.text.anchored.items()
            if anchor[0] in inside
            and relation.roles[1][0] in inside
            and relation.roles[0][0] < inside.stop
        ]
        marks, roles = np.zeros((2, len(anchored), len(window)), int)
        ends = np.zeros((len(anchored), 4), int)
        for at, (anchor, relation) in enumerate(anchored):
            # An Arg1 that lies before the window is row 0.
            anchor_rows, arg1, arg2 = (
                [window.row(word) for word in part if word in inside] or [0]
                for part in (anchor, *relation.roles)
            )
            roles[at, arg1], roles[at, arg2] = ARG1, ARG2
            ends[at] = arg1[0], arg1[-1], arg2[0], arg2[-1]
            if relation.type == "explicit":
                marks[at, anchor_rows], roles[at, anchor_rows] = SIGNAL_ANCHOR, IGNORED
            else:
                marks[at, anchor_rows] = IMPLICIT_ANCHOR
        return Anchors(marks, roles, ends, [relation for _, relation in anchored])

    def gap_relations(self) -> dict[int, Relation]:
        """The annotated gaps, by their place among the window's gaps."""
        seconds = enumerate(self.window.sentences[1:])
        return {at: self.text.gaps[index] for at, index in seconds if index in self.text.gaps}


def reading_prior(documents: list[Document], readings: list[str]) -> np.ndarray:
    """Log shares between sentences. A sense that allows several readings counts a part for each."""
    counts = np.full(len(readings), 2.0)
    for document in documents:
        for relation in relations_by_gap(document).values():
            if relation.senses and (allowed := compatible(readings, relation.senses[0])).any():
                counts += allowed / allowed.sum()
    return np.log(counts / counts.sum())
