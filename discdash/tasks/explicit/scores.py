"""What each connective adds to the scores of explicit relations, and the trivial baseline."""

import pandas as pd

from discdash.tasks.explicit.predictions import PARTS
from discdash.tasks.task import Counted, accuracies

# Each metric is the share of connectives for which these parts are all right.
METRICS = {
    "both": ("arg1", "arg2"),
    "arg1": ("arg1",),
    "arg2": ("arg2",),
    "sense_accuracy": ("sense",),
    "top_sense_accuracy": ("top_sense",),
    "relation": ("arg1", "arg2", "sense"),
}


def explicit_counts(table: pd.DataFrame) -> Counted:
    """For the metrics whose parts the table has verdicts on."""
    right = {}
    for metric, parts in METRICS.items():
        columns = [f"{part}_right" for part in parts]
        if all(column in table for column in columns):
            right[metric] = table[columns].all(axis=1)
    return accuracies(right)


def as_baseline(table: pd.DataFrame) -> pd.DataFrame:
    """The same examples with the trivial baseline's verdicts."""
    verdicts = {f"{part}_right": table[f"baseline_{part}_right"] for part in PARTS}
    baseline = table.assign(**verdicts)
    if table["baseline"].eq("").any():  # with no training split, there is no usual sense
        return baseline.drop(columns=["sense_right", "top_sense_right"])
    return baseline
