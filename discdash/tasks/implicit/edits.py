"""Tells an export whose `predicted` was corrected from a system with two kinds of answer.

In both, `predicted` and the `is:SENSE` columns disagree, so the table alone does not show it.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from discdash.errors import DiscdashError
from discdash.tasks.implicit.scores import KEY, binary_decisions, is_multi_class_only
from discdash.tasks.prediction_files import Record, plain


def following_predicted(table: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    return table.assign(**{f"is:{label}": table["predicted"] == label for label in labels})


def only_predicted_was_edited(
    table: pd.DataFrame,
    records: Sequence[Record],
    labels: Sequence[str],
    stored: Iterable[pd.DataFrame],
) -> bool:
    """By the file's own probabilities, or else by the stored run that it was exported from."""
    if is_multi_class_only(table, labels):
        return False
    decisions = binary_decisions(table, labels)
    try:
        binary, joint = (_probabilities(records, kind, labels) for kind in "pq")
    except DiscdashError:  # no score needs them, so they may hold anything
        binary = joint = np.array(np.nan)
    if np.isnan(binary + joint).any():
        return _differs_from_its_source(table, labels, stored)
    chosen = table["predicted"].to_numpy(object)[:, None] == np.array(labels, dtype=object)
    # A spreadsheet may round probabilities, which makes ties but keeps their order.
    is_likeliest = (chosen & (joint == joint.max(axis=1, keepdims=True))).any(axis=1)
    is_untouched = np.where(decisions, binary >= 0.5, binary <= 0.5)
    return bool(is_untouched.all() and not is_likeliest.all())


def _probabilities(records: Sequence[Record], kind: str, labels: Sequence[str]) -> np.ndarray:
    names = [f"{kind}:{plain(label)}" for label in labels]
    return np.array([[record.probability(name, np.nan) for name in names] for record in records])


def _differs_from_its_source(
    table: pd.DataFrame, labels: Sequence[str], stored: Iterable[pd.DataFrame]
) -> bool:
    columns = [*KEY, *(f"is:{label}" for label in labels)]
    joined = (table.merge(each, on=columns) for each in stored if set(columns) <= set(each))
    sources = [each for each in joined if len(each) == len(table)]
    return bool(sources) and all(any(x["predicted_x"] != x["predicted_y"]) for x in sources)
