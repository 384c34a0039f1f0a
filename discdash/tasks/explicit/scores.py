"""Scores of explicit relations, and the trivial baseline's."""

import pandas as pd

from discdash.tasks.explicit.predictions import PARTS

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
