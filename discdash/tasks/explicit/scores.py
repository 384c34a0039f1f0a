"""Scores of explicit relations, the trivial baseline's, and the differences between two runs."""

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import percent
from discdash.evaluation.pairing import paired
from discdash.evaluation.significance import paired_difference
from discdash.tasks.explicit.predictions import KEY, PARTS

# Each metric is the share of connectives for which these parts are all right.
METRICS = {
    "both": ("arg1", "arg2"),
    "arg1": ("arg1",),
    "arg2": ("arg2",),
    "sense_accuracy": ("sense",),
    "top_sense_accuracy": ("top_sense",),
    "relation": ("arg1", "arg2", "sense"),
}


def right_answers(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        metric: table[[f"{part}_right" for part in parts]].all(axis=1)
        for metric, parts in METRICS.items()
    }


def as_baseline(table: pd.DataFrame) -> pd.DataFrame:
    """The same examples with the trivial baseline's verdicts."""
    return table.assign(**{f"{part}_right": table[f"baseline_{part}_right"] for part in PARTS})


def baseline_metrics(table: pd.DataFrame) -> list[str]:
    """With no training split, a connective has no usual sense to compare with."""
    return list(METRICS) if table["baseline"].ne("").all() else ["both", "arg1", "arg2"]


def baseline_scores(table: pd.DataFrame) -> dict[str, float]:
    right = right_answers(as_baseline(table))
    return {each: round(100 * float(right[each].mean()), 2) for each in baseline_metrics(table)}


def difference(
    a: pd.DataFrame, b: pd.DataFrame, metric: str = "both", comparisons: int = 1
) -> dict[str, float]:
    """A metric of `a` minus that of `b`, with its paired interval."""
    a, b = paired(a, b, KEY)
    first, second = (np.column_stack([right_answers(x)[metric], np.ones(len(x))]) for x in (a, b))
    found = paired_difference(a["doc"], first, second, _share, [0], comparisons)
    return {name: float(values[0]) for name, values in found.items()}


def _share(sums: np.ndarray) -> np.ndarray:
    return percent(sums[:, :1], sums[:, 1:])
