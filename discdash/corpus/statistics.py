"""Counts that describe a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from discdash.corpus.model import Corpus, Document, Span, ordered_labels, ordered_splits

NOT_A_CONNECTIVE = "not a connective"
NO_SENSE = "no sense given"

_EXAMPLE_TYPES = ("implicit", "unknown")


def corpus_statistics(
    corpus: Corpus, documents: Iterable[Document] | None = None
) -> dict[str, Any]:
    """What `discdash corpus stats --json` prints. `documents` stand in for the corpus's own."""
    counted: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for document in corpus.documents if documents is None else documents:
        own, tokens = counted[document.split], document.sentence_starts[-1]
        own["sizes"].update(documents=1, tokens=tokens, connectives=len(document.connectives))
        own["relations"].update(each.type for each in document.relations)
        for kind in _EXAMPLE_TYPES:
            own[kind].update(sense_counts([document], kind))
    labels, untyped_labels = (
        ordered_labels(label for own in counted.values() for label in own[kind])
        for kind in _EXAMPLE_TYPES
    )
    splits = {}
    for name in ordered_splits(counted):
        own = counted[name]
        splits[name] = {
            "documents": own["sizes"]["documents"],
            "tokens": own["sizes"]["tokens"],
            "implicit": {label: own["implicit"][label] for label in labels},
            "untyped": {label: own["unknown"][label] for label in untyped_labels},
            "connectives": own["sizes"]["connectives"],
            "relations": dict(own["relations"]),
        }
    return {
        "splits": splits,
        "skipped": dict(corpus.skipped),
        "language": corpus.language,
        "notes": list(corpus.notes),
    }


def label_rows(statistics: dict[str, Any]) -> list[list[Any]]:
    """For each label: its relations' type, the label, and its count in each split."""
    splits = list(statistics["splits"].values())
    return [
        [kind, label, *(split[kind][label] for split in splits)]
        for kind in ("implicit", "untyped")
        for label in splits[0][kind]
    ]


def fit_in_a_row(labels: Sequence[Sequence[Any]]) -> bool:
    """Whether these `label_rows` can be columns beside the other counts, and stay readable."""
    return len(labels) <= 6 and all(kind == "implicit" for kind, *_ in labels)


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
    return " ".join(map(document.forms.__getitem__, positions))


def connective_ambiguity(corpus: Corpus) -> dict[str, Counter[str]]:
    """How each form that is ever a connective is used, the commonest connective first."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for _, _, form, use in connective_uses(corpus):
        uses[form][use] += 1
    ranked = sorted(
        uses, key=lambda form: (uses[form][NOT_A_CONNECTIVE] - uses[form].total(), form)
    )
    return {form: uses[form] for form in ranked}


def connective_uses(corpus: Corpus) -> Iterator[tuple[Document, Span, str, str]]:
    """Each occurrence of such a form, lower-cased, with its first sense or why it has none.

    An occurrence inside a longer connective, as "as" in "as a result", is left to that one.
    """
    lowered = [tuple(form.lower() for form in document.forms) for document in corpus.documents]
    forms_from: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for document, words in zip(corpus.documents, lowered, strict=True):
        for start, end in document.connectives:
            forms_from[words[start]].add(words[start:end])
    lengths = {word: sorted({len(form) for form in forms}) for word, forms in forms_from.items()}
    for document, words in zip(corpus.documents, lowered, strict=True):
        sense_at = {
            token: relation.sense()
            for relation in reversed(document.relations)
            if relation.type == "explicit"
            for token in relation.connective_tokens
        }
        spans = set(document.connectives)
        inside = {at for span in spans for at in range(*span)}
        for start, word in enumerate(words):
            for end in (start + length for length in lengths.get(word, ())):
                if (start, end) in spans:
                    use = sense_at.get(start) or NO_SENSE
                elif (
                    words[start:end] in forms_from[word]
                    and end <= len(words)
                    and not inside.issuperset(range(start, end))
                ):
                    use = NOT_A_CONNECTIVE
                else:
                    continue
                yield document, (start, end), " ".join(words[start:end]), use
