"""Lines up two runs' predictions, example by example."""

import numpy as np
import pandas as pd

from discdash.errors import DiscdashError

SPAN_KEY = ["doc", "start", "end"]


def paired(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both runs' predictions with the same examples in the same order."""
    if "candidate" not in first:
        _require_agreement(first, second, ["doc", "relation", "gold"])
    elif _agree(first, second, SPAN_KEY):
        _require_agreement(first, second, ["gold"])
    else:
        gold_spans = [each[each["gold"]].sort_values(SPAN_KEY) for each in (first, second)]
        _require_agreement(gold_spans[0], gold_spans[1], SPAN_KEY)
        first, second = _with_spans_of(second, first), _with_spans_of(first, second)
    return first.reset_index(drop=True), second.reset_index(drop=True)


def _with_spans_of(other: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """Candidate lists may differ. A span that a run never considered is one that it rejects."""
    unseen = other.assign(candidate=False, probability=0.0, accepted=False, predicted=False)
    return pd.concat([own, unseen]).drop_duplicates(SPAN_KEY).sort_values(SPAN_KEY)


def _require_agreement(first: pd.DataFrame, second: pd.DataFrame, columns: list[str]) -> None:
    if not _agree(first, second, columns):
        raise DiscdashError(
            "These runs were scored on different examples, so they cannot be compared. "
            "Choose runs with the same corpus, split, scope and sense level."
        )


def _agree(first: pd.DataFrame, second: pd.DataFrame, columns: list[str]) -> bool:
    return len(first) == len(second) and all(
        np.all(first[column].array == second[column].array) for column in columns
    )
