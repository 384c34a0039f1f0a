"""Which pairs of arguments an experiment learns from, and their labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from discdash.corpus.model import Document, Relation
from discdash.network.answers import NO_RELATION, sentence_pair, unjoined_sentences
from discdash.network.labels import FINEST_SENSES, plain_sense


@dataclass(frozen=True)
class Example:
    document: Document
    relation: Relation
    index: int  # in document.relations; for a pair of sentences, minus the second one's index
    label: str
    sense: str = ""  # all that was annotated, which may go deeper than the label


def examples_of(documents: Iterable[Document], scope: str = "all", level: int = 1) -> list[Example]:
    if scope == "adjacent":
        return [example for each in documents for example in _sentence_examples(each, level)]
    wanted = "unknown" if scope == "untyped" else "implicit"
    return [
        Example(document, relation, index, label, relation.senses[0])
        for document in documents
        for index, relation in enumerate(document.relations)
        if relation.type == wanted
        and (label := label_of(relation, level))
        and (
            scope not in ("within", "across")
            or document.within_sentence(relation) == (scope == "within")
        )
    ]


def relation_at(document: Document, index: int) -> Relation:
    """The relation that a stored prediction's `relation` column stands for."""
    return document.relations[index] if index >= 0 else sentence_pair(document, -index)


def adjacent_pairs(document: Document) -> list[Relation]:
    """Adjacent sentences of a paragraph that no connective joins."""
    seconds = unjoined_sentences(document)
    if not any(relation.connective_tokens for relation in document.relations):
        # Without arguments, only the syntax says whether a connective links back.
        seconds = sorted(set(seconds).intersection(_unmarked_sentences(document)))
    return [sentence_pair(document, second) for second in seconds]


def label_of(relation: Relation, level: int) -> str | None:
    """`None` if the sense is not annotated that deep. Some are complete at the second level."""
    if level == 3 and relation.senses and plain_sense(relation.senses[0]) in FINEST_SENSES:
        return plain_sense(relation.senses[0])
    return relation.sense(level)


def _unmarked_sentences(document: Document) -> list[int]:
    marked = set()
    for start, end in document.connectives:
        index, position = document.locate(start)
        if _links_back(document, index, position, end - start):
            marked.add(index)
    return [index for index in range(1, len(document.sentences)) if index not in marked]


def _links_back(document: Document, index: int, position: int, length: int) -> bool:
    """Whether a connective ties its sentence to the one before, and not two of its own clauses."""
    sentence = document.sentences[index]
    opens = not any(form.isalnum() for form in sentence.forms[:position])
    if sentence.heads is None or sentence.deprels is None:
        return opens
    span = range(position, min(position + length, len(sentence)))
    top = next((at for at in span if sentence.heads[at] not in span), position)
    head = sentence.heads[top]
    if head >= 0 and sentence.heads[head] >= 0:
        return opens and sentence.deprels[top] == "cc"
    return True


def _sentence_examples(document: Document, level: int) -> Iterator[Example]:
    """A pair takes the sense of the implicit relation that joins its two sentences, if any."""
    joining: dict[int, Relation] = {}
    for relation in document.relations:
        if relation.type == "implicit" and relation.senses:
            second = document.locate(relation.arg2[0])[0]
            if document.locate(relation.arg1[-1])[0] == second - 1:
                joining.setdefault(second, relation)
    for second in _unmarked_sentences(document):
        label = label_of(joining[second], level) if second in joining else NO_RELATION
        if label:
            sense = joining[second].senses[0] if second in joining else label
            yield Example(document, sentence_pair(document, second), -second, label, sense)
