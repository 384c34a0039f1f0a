"""Intervals from leaving out one document at a time.

Effects and differences by group come many at once, so their intervals reach far into the tails.
There a percentile bootstrap over a few dozen documents is too narrow, and the jackknife with
Student's t is not: see `benchmarks/coverage.py`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from discdash.errors import DiscdashError
from discdash.evaluation.bootstrap import ERROR_RATE, FEWEST_DOCUMENTS


def units_of(tables: Sequence[pd.DataFrame], key: Sequence[str]) -> tuple[list[np.ndarray], int]:
    """For each table the number of each row's document, and how many documents there are.

    With too few documents, each example is a unit of its own. `key` identifies an example.
    """
    rows = pd.concat([table[list(key)] for table in tables], ignore_index=True)
    by = ["doc"] if rows["doc"].nunique() >= FEWEST_DOCUMENTS else list(key)
    groups = rows.groupby(by, sort=False)
    if groups.ngroups < 2:
        raise DiscdashError("An interval needs at least two examples. Score on a larger split.")
    ends = np.cumsum([len(table) for table in tables])
    return np.split(groups.ngroup().to_numpy(), ends[:-1]), groups.ngroups


def totals_without_each(units: np.ndarray, size: int, counts: np.ndarray) -> np.ndarray:
    """The sum of the rows of `counts`, and under it that sum without each of `size` units."""
    by_unit = np.column_stack([np.bincount(units, column, size) for column in counts.T])
    total = by_unit.sum(axis=0)
    return np.vstack([total, total - by_unit])


def intervals(scores: np.ndarray, comparisons: int) -> dict[str, np.ndarray]:
    """The `difference` in each column of `scores`, with `low` and `high` ends at 95%.

    Its rows are those of `totals_without_each`. The `comparisons` share the 5% (Bonferroni).
    """
    from scipy.special import stdtrit

    # Equal scores must cancel exactly, or rounding error would pass for a difference.
    value, without = np.round(scores[0], 9) + 0.0, np.round(scores[1:], 9)
    freedom = len(without) - 1
    error = np.sqrt(freedom * without.var(axis=0))
    margin = error * stdtrit(freedom, 1 - ERROR_RATE / 2 / max(comparisons, 1))
    return {"difference": value, "low": value - margin, "high": value + margin}
