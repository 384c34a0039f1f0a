"""Which pairs of arguments an experiment learns from, and their labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from discdash.corpus.model import Document, Relation

NO_RELATION = "NoRel"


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
        and (label := relation.sense(level))
        and (
            scope not in ("within", "across")
            or document.within_sentence(relation) == (scope == "within")
        )
    ]


def relation_at(document: Document, index: int) -> Relation:
    """The relation that a stored prediction's `relation` column stands for."""
    return document.relations[index] if index >= 0 else _sentence_pair(document, -index)


def adjacent_pairs(document: Document) -> list[Relation]:
    """Adjacent sentences of a paragraph where no connective stands at the start of the second."""
    apart = {*document.paragraph_starts, *(x + step for x in document.headings for step in (0, 1))}
    return [_sentence_pair(document, at) for at in _unmarked_sentences(document) if at not in apart]


def with_answers(
    document: Document,
    pairs: Iterable[Relation],
    labels: Sequence[str],
    probabilities: Iterable[Iterable[float]],
) -> Document:
    """The document with a model's answers on `pairs` in place of its own unmarked relations."""
    relations = [x for x in document.relations if x.type not in ("implicit", "entrel", "norel")]
    for pair, row in zip(pairs, probabilities, strict=True):
        shares = dict(zip(labels, map(float, row), strict=True))
        best = max(shares, key=shares.__getitem__)
        kind, senses = ("norel", ()) if best == NO_RELATION else ("implicit", (best,))
        relations.append(
            replace(pair, type=kind, senses=senses, probabilities=shares, origin="predicted")
        )
    return replace(document, relations=tuple(sorted(relations, key=lambda x: (x.arg1, x.arg2))))


def _sentence_pair(document: Document, second: int) -> Relation:
    start, middle, end = document.sentence_starts[second - 1 : second + 2]
    return Relation("implicit", (), tuple(range(start, middle)), tuple(range(middle, end)))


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
        label = joining[second].sense(level) if second in joining else NO_RELATION
        if label:
            sense = joining[second].senses[0] if second in joining else label
            yield Example(document, _sentence_pair(document, second), -second, label, sense)
