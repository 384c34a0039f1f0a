"""The table of predictions: a row for each of the corpus's connectives."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from discdash.corpus.model import Document, Relation, runs_of
from discdash.network.answers import cut_to
from discdash.tasks.explicit.examples import explicit_relations, name_of
from discdash.tasks.explicit.matching import (
    counted_tokens,
    same_argument,
    same_sense,
    second_level,
    top_level,
)

KEY = ["doc", "connective_tokens"]
PARTS = ("arg1", "arg2", "sense", "top_sense")
_COLUMNS = {
    **dict.fromkeys([*KEY, "genre", "connective", "arg1_place", "gold", "predicted"], "str"),
    "probability": "float64",
    **dict.fromkeys(["gold_arg1_tokens", "gold_arg2_tokens", "arg1_tokens", "arg2_tokens"], "str"),
    **{f"{part}_right": "bool" for part in PARTS},
    "baseline": "str",
    **{f"baseline_{part}_right": "bool" for part in PARTS},
}
_SPAN = re.compile(r"(\d{1,9})\.\.(\d{1,9})")


class ExplicitAnswer(NamedTuple):
    """What a system says of a connective; by default, nothing."""

    arg1: Sequence[int] = ()
    arg2: Sequence[int] = ()
    sense: str = ""
    probability: float = 0.0


def answer_of(relation: Relation | None) -> ExplicitAnswer:
    if relation is None:
        return ExplicitAnswer()
    sense = cut_to(2, relation.senses[0])
    return ExplicitAnswer(*relation.roles, second_level(sense), relation.probabilities[sense])


def spans_text(tokens: Iterable[int]) -> str:
    """`3..5 9..12`, which no spreadsheet takes for a date or a number."""
    return " ".join(f"{start}..{end}" for start, end in runs_of(tokens))


def spans_in(text: str) -> list[range]:
    """Parse what `spans_text` writes. Anything else raises `ValueError`."""
    matches = [_SPAN.fullmatch(piece) for piece in text.split()]
    spans = [range(int(match[1]), int(match[2])) for match in matches if match]
    if len(spans) < len(matches) or not all(spans):
        raise ValueError(text)
    return spans


def tokens_in(text: str) -> tuple[int, ...]:
    return tuple(at for span in spans_in(text) for at in span)


def usual_senses(documents: Iterable[Document], language: str) -> dict[str, str]:
    """Each connective's most frequent sense. The key "" has the most frequent overall."""
    counts = Counter(
        (name, second_level(relation.senses[0]))
        for document in documents
        for relation in explicit_relations(document)
        for name in ("", name_of(document, relation.connective_tokens, language))
    )
    return dict(pair for pair, _ in reversed(counts.most_common()))


def split_at(document: Document, connective: tuple[int, ...]) -> tuple[range, range]:
    """The baseline's arguments: the words before and after the connective in its sentence.

    If there are none before it, Arg1 is the previous sentence.
    """
    index, starts = document.locate(connective[-1])[0], document.sentence_starts
    before = range(starts[index], connective[-1])
    if not counted_tokens(document, before, connective):
        before = range(starts[max(index - 1, 0)], starts[index])
    return before, range(connective[-1] + 1, starts[index + 1])


def prediction_table(
    answered: Iterable[tuple[Document, Relation, ExplicitAnswer]],
    usual: Mapping[str, str],
    language: str,
) -> pd.DataFrame:
    rows = [_row(*each, usual, language) for each in answered]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _row(
    document: Document,
    gold: Relation,
    answer: ExplicitAnswer,
    usual: Mapping[str, str],
    language: str,
) -> list[Any]:
    connective = gold.connective_tokens
    name = name_of(document, connective, language)
    baseline = ExplicitAnswer(*split_at(document, connective), usual.get(name) or usual.get("", ""))
    return [
        document.id,
        spans_text(connective),
        document.genre,
        name,
        _place(document, gold),
        second_level(gold.senses[0]),
        answer.sense,
        answer.probability,
        *map(spans_text, (*gold.roles, answer.arg1, answer.arg2)),
        *_judged(document, gold, answer),
        baseline.sense,
        *_judged(document, gold, baseline),
    ]


def _judged(document: Document, gold: Relation, answer: ExplicitAnswer) -> list[bool]:
    """One verdict for each of `PARTS`."""
    pairs = zip(gold.roles, (answer.arg1, answer.arg2), strict=True)
    return [
        *(same_argument(document, *pair, gold.connective_tokens) for pair in pairs),
        same_sense(answer.sense, gold.senses),
        top_level(answer.sense) in map(top_level, gold.senses),
    ]


def _place(document: Document, gold: Relation) -> str:
    back = document.locate(gold.connective_tokens[-1])[0] - document.locate(gold.roles[0][-1])[0]
    return {0: "same sentence", 1: "previous sentence"}.get(back, "elsewhere")
