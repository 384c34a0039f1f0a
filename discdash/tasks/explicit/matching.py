"""When a predicted argument or sense counts as right."""

from collections.abc import Iterable

from discdash.corpus.model import Document


def is_word(form: str) -> bool:
    return any(map(str.isalnum, form))


def counted_tokens(
    document: Document, argument: Iterable[int], connective: Iterable[int] = ()
) -> frozenset[int]:
    """An argument without punctuation and the connective, which corpora treat differently."""
    return frozenset(at for at in argument if is_word(document.forms[at])).difference(connective)


def same_argument(
    document: Document, one: Iterable[int], other: Iterable[int], connective: Iterable[int] = ()
) -> bool:
    """Whether two arguments match exactly."""
    return not counted_tokens(document, set(one).symmetric_difference(other), connective)


def second_level(sense: str) -> str:
    return ".".join(sense.split(".")[:2])


def top_level(sense: str) -> str:
    return sense.split(".")[0]


def same_sense(predicted: str, gold: Iterable[str]) -> bool:
    """Whether a sense is among the gold ones, at two levels or as deep as they are annotated."""
    accepted = (second_level(predicted), top_level(predicted))
    return any(second_level(sense) in accepted for sense in gold)
