"""Joins the pieces of connectives such as "if ... then" and "either ... or"."""

from discdash.corpus.model import Document, Span, runs_of

_NOT_ONLY = ("not only", "not just", "not simply", "not merely")
_ONE_HAND = ("on the one hand", "on one hand")
# What may continue a connective, given the pieces that it has so far.
_CONTINUATIONS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("if",): ("then",),
    ("either",): ("or",),
    ("neither",): ("nor",),
    ("both",): ("and",),
    ("whether",): ("or",),
    ("no sooner",): ("than",),
    **{(first,): ("but", "but also", "also") for first in _NOT_ONLY},
    **{(first, "but"): ("also",) for first in _NOT_ONLY},
    **{(first,): ("on the other hand", "on the other") for first in _ONE_HAND},
}
_SENTENCES_BETWEEN_HANDS = 3


def whole_connectives(document: Document) -> list[tuple[int, ...]]:
    """The token positions of each connective, in text order."""
    wholes: list[list[Span]] = []
    for piece in document.connectives:
        waiting = (whole for whole in wholes[:-10:-1] if _continues(document, whole, piece))
        if begun := next(waiting, None):
            begun.append(piece)
        else:
            wholes.append([piece])
    return [tuple(at for piece in whole for at in range(*piece)) for whole in wholes]


def _continues(document: Document, whole: list[Span], piece: Span) -> bool:
    so_far, wording = tuple(_wording(document, each) for each in whole), _wording(document, piece)
    if wording not in _CONTINUATIONS.get(so_far, ()):
        return False
    apart = document.locate(piece[0])[0] - document.locate(whole[-1][0])[0]
    if so_far[0] in _ONE_HAND:
        return apart <= _SENTENCES_BETWEEN_HANDS
    return apart == 0 and not (wording == "then" and _is_next_step(document, piece[0]))


def _is_next_step(document: Document, then: int) -> bool:
    """As in "If it boils, stir and then wait", or "If it boils, stir, then wait"."""
    index, word = document.locate(then)
    sentence = document.sentences[index]
    if sentence.forms[word - 1].lower() in ("and", "but", "or"):
        return True
    if not sentence.heads or not sentence.deprels or sentence.heads[word] != word + 1:
        return False
    return sentence.deprels[word + 1] in ("conj", "parataxis")


def _wording(document: Document, piece: Span) -> str:
    return " ".join(document.forms[piece[0] : piece[1]]).lower()


def is_two_handed(document: Document, connective: tuple[int, ...]) -> bool:
    """Whether it is the whole of "on the one hand ... on the other hand"."""
    pieces = runs_of(connective)
    return len(pieces) == 2 and _wording(document, pieces[0]) in _ONE_HAND
