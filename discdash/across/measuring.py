"""Means and differences of scores on the same documents, with their bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import estimate
from discdash.tasks.task import Table, Task


class Interval(NamedTuple):
    value: float = nan
    low: float = nan
    high: float = nan

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


@dataclass(frozen=True)
class Scorer:
    task: Task
    labels: Sequence[str]
    metric: str

    def trivial(self, tables: Sequence[Table]) -> list[Table]:
        """The trivial baseline's answers in place of each table's; nothing if there is none."""
        found = (self.task.trivial_baseline(table, self.metric) for table in tables)
        return [table for table in found if table is not None]

    def mean(self, tables: Sequence[Table]) -> Interval:
        return self._sum(tables, [1 / len(tables)] * len(tables), 1) if tables else Interval()

    def difference(self, a: Sequence[Table], b: Sequence[Table], comparisons: int) -> Interval:
        """The mean of `a` minus that of `b`, on the same resamples."""
        if not a or not b:
            return Interval()
        weights = [1 / len(a)] * len(a) + [-1 / len(b)] * len(b)
        return self._sum([*a, *b], weights, comparisons)

    def _sum(self, tables: Sequence[Table], weights: Sequence[float], comparisons: int) -> Interval:
        counted = [self.task.counts(table, self.labels) for table in tables]
        # A row that only some tables have, such as a candidate, counts for nothing in the others.
        blocks = [
            pd.DataFrame(
                each.counts, pd.MultiIndex.from_frame(table[list(self.task.key)]), dtype=float
            )
            for each, table in zip(counted, tables, strict=True)
        ]
        joined = pd.concat(blocks, axis=1, sort=False).fillna(0)

        def statistic(totals: np.ndarray) -> np.ndarray:
            parts = zip(counted, np.split(totals, len(tables), axis=1), strict=True)
            scores = [
                each.statistic(own)[:, each.metrics.index(self.metric)] for each, own in parts
            ]
            return np.column_stack(scores) @ np.array(weights)[:, None]

        documents = pd.Series(joined.index.get_level_values("doc"))
        found = estimate(documents, joined.to_numpy(), statistic, comparisons)
        return Interval(*(round(float(found[end][0]), 2) + 0.0 for end in Interval._fields))


def worded(value: float, low: float, high: float, sign: str = "") -> str:
    return "–" if np.isnan(value) else f"{value:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"
