"""Corpora, documents and relations, apart from any file format."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, Literal, NamedTuple

from discdash.syntax.sentence import Sentence

PDTB_SENSES = ("Temporal", "Contingency", "Comparison", "Expansion")

Span = tuple[int, int]
"""Token positions in a document, from 0, the end excluded."""

Origin = Literal["annotated", "predicted", "corrected"]


def is_word(token: str) -> bool:
    """Whether it has a letter or a digit."""
    return token.isalnum() or any(map(str.isalnum, token))


def runs_of(positions: Iterable[int]) -> list[Span]:
    """Each run of consecutive positions."""
    runs: list[Span] = []
    for position in sorted(set(positions)):
        start = runs.pop()[0] if runs and runs[-1][1] == position else position
        runs.append((start, position + 1))
    return runs


def ordered_labels(labels: Iterable[str]) -> list[str]:
    """Distinct labels: the PDTB's senses in their usual order, then any others alphabetically."""
    rank = {sense: at for at, sense in enumerate(PDTB_SENSES)}
    return sorted(set(labels), key=lambda label: (rank.get(label.split(".")[0], len(rank)), label))


def ordered_splits(names: Iterable[str]) -> tuple[str, ...]:
    usual, present = ("train", "dev", "test"), set(names)
    return (*(name for name in usual if name in present), *sorted(present - set(usual)))


@dataclass(frozen=True)
class Relation:
    """Arguments are token positions in the document, in text order: `arg1` starts first.

    Features read them in that order. What a person sees is `roles`.
    """

    type: str  # implicit, explicit, altlex, altlexc, hypophora, entrel, norel or unknown
    senses: tuple[str, ...]  # dotted paths, such as Contingency.Cause.Reason; may be empty
    arg1: tuple[int, ...]
    arg2: tuple[int, ...]
    connective: str = ""  # for an implicit relation the inserted one, which is never a feature
    connective_tokens: tuple[int, ...] = ()
    arg2_first: bool | None = None  # the PDTB's Arg2 is `arg1`; None if the source is silent
    probabilities: Mapping[str, float] = field(default_factory=dict, hash=False)  # by sense
    origin: Origin = "annotated"
    connective_inferred: bool = False  # the source marks connectives, but not whose they are
    confidence: float | None = None  # that a predicted relation is right in every part
    source_fields: tuple[str, ...] = ()  # NAME=VALUE: what its file said that only an export needs

    @classmethod
    def from_roles(
        cls,
        type: str,
        senses: Iterable[str],
        arg1: Iterable[int],
        arg2: Iterable[int],
        connective: str = "",
        connective_tokens: Iterable[int] = (),
    ) -> "Relation":
        """A relation from the PDTB's Arg1 and Arg2, whichever of them comes first."""
        one, two, tokens = (tuple(sorted(set(part))) for part in (arg1, arg2, connective_tokens))
        return cls(type, tuple(senses), min(one, two), max(one, two), connective, tokens, two < one)

    @property
    def roles(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The PDTB's Arg1, and Arg2, to which the connective attaches.

        Where the source is silent this is a guess: a connective before both, or within the first
        and apart from the second, belongs to the first.
        """
        tokens = self.connective_tokens
        fronted = bool(tokens) and (
            tokens[0] <= self.arg1[0]
            or (tokens[0] in self.arg1 and self.arg2[0] not in range(tokens[0], tokens[-1] + 2))
        )
        arg2_first = fronted if self.arg2_first is None else self.arg2_first
        return (self.arg2, self.arg1) if arg2_first else (self.arg1, self.arg2)

    def sense(self, level: int = 1) -> str | None:
        """The first sense cut to `level`, or `None` if it is not annotated that deep."""
        parts = self.senses[0].split(".") if self.senses else []
        return ".".join(parts[:level]) if len(parts) >= level else None


@dataclass(frozen=True)
class Verdict:
    """The models' probabilities for a candidate connective, whether accepted or rejected."""

    span: Span
    probability: float
    by_model: Mapping[str, float] = field(default_factory=dict, hash=False)
    senses: Mapping[str, float] = field(default_factory=dict, hash=False)  # as a connective


@dataclass(frozen=True)
class Decision:
    """A user's decision on one spot in a text."""

    spot: str  # the place's key; see `decisions.py`
    relation: Relation | None  # `None` says that there is none
    time: int = 0  # of two decisions on one spot, the later holds

    @property
    def found(self) -> Relation | None:
        """Its relation, if that has a sense."""
        return self.relation if self.relation and self.relation.senses else None


class LeftOut(NamedTuple):
    """Characters of a document's text that were not analysed."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Document:
    """A corpus's document, or an analysed text. The layers after `genre` are optional."""

    id: str
    split: str
    sentences: tuple[Sentence, ...]
    relations: tuple[Relation, ...] = ()
    connectives: tuple[Span, ...] = ()  # each contiguous piece of an explicit connective, sorted
    genre: str = ""
    text: str = ""
    offsets: tuple[tuple[int, int], ...] = ()  # each token's characters in `text`
    paragraph_starts: tuple[int, ...] = ()  # indices of sentences; without any, it is one paragraph
    headings: tuple[int, ...] = ()  # indices of the sentences that relate to nothing
    verdicts: tuple[Verdict, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)  # more to group it by
    left_out: tuple[LeftOut, ...] = ()  # with `offsets`, these cover every word of `text`
    source: str = ""  # a digest of the text with its format, if it was added as a raw text
    decisions: tuple[Decision, ...] = ()  # those that `relations` has had applied to it
    answers: tuple[Relation, ...] = ()  # with `decisions`: its relations before them

    @cached_property
    def paragraphs(self) -> tuple[range, ...]:
        """The indices of each paragraph's sentences."""
        bounds = sorted({0, *self.paragraph_starts, len(self.sentences)})
        return tuple(range(first, end) for first, end in pairwise(bounds))

    def characters(self, positions: Iterable[int]) -> list[tuple[int, int]]:
        """Where in `text` each run of these tokens lies."""
        return [(self.offsets[a][0], self.offsets[b - 1][1]) for a, b in runs_of(positions)]

    def words(self, positions: Iterable[int]) -> str:
        """These tokens, spaced as they were written."""
        return "".join(
            sentence.forms[at] + ("" if at in sentence.glued and at + 1 in group else " ")
            for sentence, group in self.by_sentence(positions)
            for at in group
        ).rstrip()

    @cached_property
    def forms(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(sentence.forms for sentence in self.sentences))

    @cached_property
    def word_count(self) -> int:
        return sum(map(is_word, self.forms))

    @cached_property
    def sentence_starts(self) -> tuple[int, ...]:
        """Each sentence's first position in the document, then the number of tokens."""
        return tuple(accumulate(map(len, self.sentences), initial=0))

    def locate(self, position: int) -> tuple[int, int]:
        """The index of the sentence that holds a token, and the token's position in it."""
        index = bisect_right(self.sentence_starts, position) - 1
        return index, position - self.sentence_starts[index]

    def by_sentence(self, positions: Iterable[int]) -> list[tuple[Sentence, list[int]]]:
        """Document positions regrouped as positions within each sentence that they touch."""
        groups: dict[int, list[int]] = {}
        for position in positions:
            index, local = self.locate(position)
            groups.setdefault(index, []).append(local)
        return [(self.sentences[index], group) for index, group in groups.items()]

    def with_relations(self, relations: Iterable[Relation]) -> "Document":
        """With these relations in place of its own, and with the connectives that they have."""
        ordered = tuple(sorted(relations, key=lambda each: (each.arg1, each.arg2)))
        before, after = (
            {run for x in each if x.type == "explicit" for run in runs_of(x.connective_tokens)}
            for each in (self.relations, ordered)
        )
        spans: list[Span] = []
        for span in sorted(set(self.connectives) - before | after, key=lambda x: (x[0], -x[1])):
            if not spans or spans[-1][1] < span[1]:  # none inside another
                spans.append(span)
        return replace(self, relations=ordered, connectives=tuple(spans))

    def within_sentence(self, relation: Relation) -> bool:
        """Whether both arguments lie in one and the same sentence."""
        first = min(relation.arg1[0], relation.arg2[0])
        last = max(relation.arg1[-1], relation.arg2[-1])
        return self.locate(first)[0] == self.locate(last)[0]


@dataclass(frozen=True)
class Corpus:
    name: str
    digest: str  # a hash of the documents' content, whatever the name or the source format
    documents: tuple[Document, ...]
    language: str = "en"
    notes: tuple[str, ...] = ()  # what a reader of its scores should know
    skipped: Mapping[str, int] = field(default_factory=dict)  # counts by reason
    models: Mapping[str, Any] = field(default_factory=dict)  # that read a corpus of raw texts

    @cached_property
    def splits(self) -> tuple[str, ...]:
        return ordered_splits(document.split for document in self.documents)

    def split(self, name: str) -> list[Document]:
        return [document for document in self.documents if document.split == name]

    @cached_property
    def by_id(self) -> Mapping[str, Document]:
        return {document.id: document for document in self.documents}

    @cached_property
    def layers(self) -> frozenset[str]:
        """Those of lemmas, upos, xpos, heads and brackets that most sentences have."""
        sentences = [sentence for document in self.documents for sentence in document.sentences]
        return frozenset(
            layer
            for layer in ("lemmas", "upos", "xpos", "heads", "brackets")
            if 2 * sum(getattr(each, layer) is not None for each in sentences) > len(sentences)
        )
