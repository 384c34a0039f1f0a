"""The table of predictions: a row for each relation that the corpus or the parser has."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from discdash.corpus.model import Document, Relation, runs_of
from discdash.evaluation.bootstrap import f1
from discdash.evaluation.pairing import paired
from discdash.network.answers import cut_to
from discdash.network.matching import MEASURES, matches
from discdash.tasks.task import Counted, Row, Score, Table

KEY = ["doc", "type", "connective_tokens", "arg1_tokens", "arg2_tokens"]
_COLUMNS = {
    **dict.fromkeys([*KEY, "genre", "connective", "gold", "predicted"], "str"),
    "confidence": "float64",
    **dict.fromkeys(["within", "top_sense_right", "sense_right"], "bool"),
}
_UNANSWERED = {
    "predicted": "",
    "confidence": np.nan,
    "top_sense_right": False,
    "sense_right": False,
}


def prediction_table(documents: Iterable[tuple[Document, Document]]) -> Table:
    """From gold and predicted documents. `gold` or `predicted` is empty where it has none."""
    rows = [row for gold, predicted in documents for row in _rows(gold, predicted)]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _rows(gold: Document, predicted: Document) -> Iterator[list[Any]]:
    for match in matches(gold, predicted):
        relation = match.gold or match.found
        assert relation is not None
        signal = relation.connective_tokens if relation.type == "explicit" else ()
        yield [
            gold.id,
            relation.type,
            *map(_written, (signal, *relation.roles)),
            gold.genre,
            gold.words(signal).lower() or "(implicit)",
            *(cut_to(2, each.senses[0]) if each else "" for each in (match.gold, match.found)),
            match.found.confidence if match.found else None,
            match.within,
            match.is_right(1),
            match.is_right(2),
        ]


def _written(positions: Iterable[int]) -> str:
    return " ".join(f"{start}..{end}" for start, end in runs_of(positions))


def relation_in(row: Row) -> Relation:
    def positions(column: str) -> list[int]:
        runs = (map(int, run.split("..")) for run in row[f"{column}_tokens"].split())
        return [position for run in runs for position in range(*run)]

    senses, arg1, arg2 = [row["gold"] or row["predicted"]], positions("arg1"), positions("arg2")
    return Relation.from_roles(row["type"], senses, arg1, arg2, "", positions("connective"))


def relation_counts(table: Table) -> Counted:
    """The F1 of each of `MEASURES`."""
    in_gold, is_found = table["gold"] != "", table["predicted"] != ""
    right = [in_gold & is_found, table["top_sense_right"], table["sense_right"]]
    columns, scores = [], []
    for name, measure in MEASURES.items():
        counted = table["type"].isin(measure.types)
        if measure.inner_only:
            counted &= table["within"]
        columns += [counted & each for each in (right[measure.level], in_gold, is_found)]
        scores.append(Score(name, int((counted & in_gold).sum())))

    def statistic(totals: np.ndarray) -> np.ndarray:
        return f1(totals[:, 0::3], totals[:, 1::3], totals[:, 2::3])

    return Counted(np.column_stack(columns).astype(int), statistic, scores)


def with_same_rows(first: Table, second: Table) -> tuple[Table, Table]:
    """Each gets a row, with no answer, for every relation that only the other found."""

    def completed(own: Table, other: Table) -> Table:
        lacking = other.assign(**_UNANSWERED)
        joined = pd.concat([own, lacking]).drop_duplicates(KEY)
        return joined.sort_values(KEY, ignore_index=True)

    one, other = (each[each["gold"] != ""].sort_values(KEY) for each in (first, second))
    paired(one, other, [*KEY, "gold"])  # refuses runs on different corpora
    return completed(first, second), completed(second, first)
