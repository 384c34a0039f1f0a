"""Counts that describe a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from discdash.corpus.model import Corpus, Document, Relation, Span, ordered_labels

_EXAMPLE_TYPES = ("implicit", "unknown")


def corpus_statistics(corpus: Corpus) -> dict[str, Any]:
    """What `discdash corpus stats --json` prints."""
    labels = ordered_labels(sense_counts(corpus.documents, "implicit"))
    splits = {}
    for name in corpus.splits:
        documents = corpus.split(name)
        implicit = sense_counts(documents, "implicit")
        splits[name] = {
            "documents": len(documents),
            "tokens": sum(document.sentence_starts[-1] for document in documents),
            "implicit": {label: implicit[label] for label in labels},
            "connectives": sum(len(document.connectives) for document in documents),
            "relations": dict(Counter(each.type for doc in documents for each in doc.relations)),
        }
    return {
        "splits": splits,
        "skipped": dict(corpus.skipped),
        "language": corpus.language,
        "notes": list(corpus.notes),
    }


def sense_counts(documents: Sequence[Document], kind: str, level: int = 1) -> Counter[str]:
    """Relations of one type by sense; one not annotated to `level` counts at the top."""
    return Counter(
        sense
        for document in documents
        for relation in document.relations
        if relation.type == kind and (sense := relation.sense(level) or relation.sense())
    )


def duplicate_warning(corpus: Corpus) -> str | None:
    """Say so if test examples have the very arguments of a training example."""
    training = {words for _, words in _examples(corpus.split("train"))}
    tested = list(_examples(corpus.split("test")))
    repeated = [document for document, words in tested if words in training]
    if not repeated:
        return None
    return (
        f"Train has identical copies of {len(repeated):,} of the {len(tested):,} test examples "
        f"(first in the document {repeated[0].id}). Such duplicates make test scores "
        "too high: remove them, or keep them in one split."
    )


def _examples(documents: Sequence[Document]) -> Iterator[tuple[Document, tuple[str, str]]]:
    for document in documents:
        for relation in document.relations:
            if relation.type in _EXAMPLE_TYPES:
                first, second = (words_at(document, arg) for arg in (relation.arg1, relation.arg2))
                yield document, (first.casefold(), second.casefold())


def words_at(document: Document, positions: Sequence[int]) -> str:
    return " ".join(document.forms[at] for at in positions)


@dataclass
class Ambiguity:
    """How one form is used."""

    occurrences: int = 0
    as_connective: int = 0
    senses: Counter[str] = field(default_factory=Counter)


def connective_ambiguity(corpus: Corpus) -> dict[str, Ambiguity]:
    """Each form that is a connective somewhere, lower-cased, the commonest connective first."""
    uses: dict[tuple[str, ...], Ambiguity] = defaultdict(Ambiguity)
    lowered = [[form.lower() for form in document.forms] for document in corpus.documents]
    for document, forms in zip(corpus.documents, lowered, strict=True):
        for (start, end), relations in _signalled(document).items():
            use = uses[tuple(forms[start:end])]
            use.as_connective += 1
            use.senses.update({sense for each in relations if (sense := each.sense())})
    lengths: dict[str, set[int]] = defaultdict(set)
    for words in uses:
        lengths[words[0]].add(len(words))
    for forms in lowered:
        for start, form in enumerate(forms):
            for length in lengths.get(form, ()):
                words = tuple(forms[start : start + length])
                if len(words) == length and words in uses:
                    uses[words].occurrences += 1
    ranked = sorted(uses.items(), key=lambda item: (-item[1].as_connective, item[0]))
    return {" ".join(words): use for words, use in ranked}


def _signalled(document: Document) -> dict[Span, list[Relation]]:
    by_token: dict[int, list[Relation]] = defaultdict(list)
    for relation in document.relations:
        for token in relation.connective_tokens if relation.type == "explicit" else ():
            by_token[token].append(relation)
    return {span: by_token[span[0]] for span in document.connectives}
