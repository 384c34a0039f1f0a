"""Scores, intervals and paired differences for any task, all derived from `Task.counts`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from discdash.errors import DiscdashError, require_choice
from discdash.evaluation.bootstrap import estimate, point_scores
from discdash.evaluation.jackknife import totals_without_each, units_of
from discdash.tasks.task import Counted, Score, Table, Task


class Interval(NamedTuple):
    value: float = nan
    low: float = nan
    high: float = nan

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


@dataclass(frozen=True)
class Scorer:
    """Where a method takes a `metric`, an empty one means the task's headline."""

    task: Task
    labels: Sequence[str]

    @property
    def all_senses(self) -> str:
        """What the column `sense` holds for an overall score."""
        return next(iter(self.task.aspects(self.labels)), "")

    def scores(self, table: Table) -> pd.DataFrame:
        """Rows of sense, metric, n, value, low, high and the trivial baseline's value."""
        counted = self.task.counts(table, self.labels)
        baselines = self._baselines(table)
        return self._rows(counted.scores).assign(
            **estimate(table["doc"], counted.counts, counted.statistic),
            baseline=[baselines.get((each.metric, each.sense), nan) for each in counted.scores],
        )

    def summary(self, table: Table) -> dict[str, Any]:
        """Point scores, ready for JSON. `n` is the headline's."""
        counted = self.task.counts(table, self.labels)
        headline = counted.scores[self._column(counted, self.task.headline)]
        summary: dict[str, Any] = {"n": headline.n, **counted.sizes}
        for (metric, sense), value in _point_scores(counted).items():
            if sense:
                summary.setdefault(metric, {})[sense] = round(value, 2)
            else:
                summary[metric] = round(value, 2)
        summary["baseline"] = {
            metric: round(value, 2)
            for (metric, _), value in self._baselines(table).items()
            if metric in self.task.metrics
        }
        return summary

    def value(self, table: Table, metric: str = "") -> float:
        return _point_scores(self.task.counts(table, self.labels))[self.checked(metric), ""]

    def size(self, table: Table, metric: str = "") -> int:
        """The metric's n."""
        counted = self.task.counts(table, self.labels)
        return counted.scores[self._column(counted, self.checked(metric))].n

    def differences(
        self, a: Table, b: Table, metric: str = "", comparisons: int = 1
    ) -> pd.DataFrame:
        """`a` minus `b`, as rows of sense, n, difference, low, high and the task's p-values.

        A mean over the senses comes last, after a row for each sense.
        """
        metric = self.checked(metric)
        a, b = self.task.paired(a, b)
        ours, theirs = (self.task.counts(each, self.labels) for each in (a, b))
        our_columns, their_columns = (self._columns(each, metric) for each in (ours, theirs))

        def gap(totals: np.ndarray) -> np.ndarray:
            first, second = np.split(totals, [ours.counts.shape[1]], axis=1)
            return (
                ours.statistic(first)[:, our_columns] - theirs.statistic(second)[:, their_columns]
            )

        found = estimate(a["doc"], np.hstack([ours.counts, theirs.counts]), gap, comparisons)
        rows = self._rows([ours.scores[at] for at in our_columns]).drop(columns="metric")
        p_values = self.task.p_values(a, b, self.labels, metric)
        return rows.assign(difference=found.pop("value"), **found, **p_values)

    def mean(self, tables: Sequence[Table], metric: str = "") -> Interval:
        """The mean score of several runs on the same documents."""
        if not tables:
            return Interval()
        return self._weighted_sum(tables, [1 / len(tables)] * len(tables), metric, 1)

    def difference_of_means(
        self, a: Sequence[Table], b: Sequence[Table], metric: str = "", comparisons: int = 1
    ) -> Interval:
        if not a or not b:
            return Interval()
        weights = [1 / len(a)] * len(a) + [-1 / len(b)] * len(b)
        return self._weighted_sum([*a, *b], weights, metric, comparisons)

    def without_each_document(self, tables: Sequence[Table], metric: str = "") -> np.ndarray:
        """A column for each table: its score, then that without each document, for a jackknife."""
        units, size = units_of(tables, self.task.key)
        columns = []
        for table, own in zip(tables, units, strict=True):
            counted = self.task.counts(table, self.labels)
            scores = counted.statistic(totals_without_each(own, size, counted.counts))
            columns.append(scores[:, self._column(counted, self.checked(metric))])
        return np.column_stack(columns)

    def trivial(self, tables: Sequence[Table], metric: str = "") -> list[Table]:
        """The trivial baseline's answers in place of each table's; none if it lacks the metric."""
        metric, found = self.checked(metric), []
        for table in tables:
            baseline = self.task.trivial_baseline(table)
            if baseline is None:
                continue
            scores = self.task.counts(baseline, self.labels).scores
            if any(each.metric == metric for each in scores):
                found.append(baseline)
        return found

    def checked(self, metric: str) -> str:
        require_choice("metric", metric or self.task.headline, self.task.metrics)
        return metric or self.task.headline

    def _baselines(self, table: Table) -> dict[tuple[str, str], float]:
        baseline = self.task.trivial_baseline(table)
        return {} if baseline is None else _point_scores(self.task.counts(baseline, self.labels))

    def _rows(self, scores: Sequence[Score]) -> pd.DataFrame:
        rows = [(each.sense or self.all_senses, each.metric, each.n) for each in scores]
        return pd.DataFrame(rows, columns=["sense", "metric", "n"])

    def _column(self, counted: Counted, metric: str) -> int:
        metrics = [each.metric for each in counted.scores]
        if metric not in metrics:
            raise DiscdashError(f"These predictions have no {self.task.metrics[metric].title}.")
        return metrics.index(metric)

    def _columns(self, counted: Counted, metric: str) -> list[int]:
        per_sense = self.task.metrics[metric].per_sense
        senses = [at for at, each in enumerate(counted.scores) if each.metric == per_sense]
        return [*senses, self._column(counted, metric)]

    def _weighted_sum(
        self, tables: Sequence[Table], weights: Sequence[float], metric: str, comparisons: int
    ) -> Interval:
        metric = self.checked(metric)
        counted = [self.task.counts(table, self.labels) for table in tables]
        # A row that only some tables have, such as a candidate, counts for nothing in the others.
        blocks = [
            pd.DataFrame(
                each.counts, pd.MultiIndex.from_frame(table[list(self.task.key)]), dtype=float
            )
            for each, table in zip(counted, tables, strict=True)
        ]
        joined = pd.concat(blocks, axis=1, sort=False).fillna(0)
        ends = np.cumsum([each.counts.shape[1] for each in counted])

        def statistic(totals: np.ndarray) -> np.ndarray:
            parts = zip(counted, np.split(totals, ends[:-1], axis=1), strict=True)
            scores = [each.statistic(own)[:, self._column(each, metric)] for each, own in parts]
            return np.column_stack(scores) @ np.array(weights)[:, None]

        documents = pd.Series(joined.index.get_level_values("doc"))
        found = estimate(documents, joined.to_numpy(), statistic, comparisons)
        # Equal scores must cancel exactly, or rounding error would pass for a difference.
        return Interval(*(round(float(found[end][0]), 9) + 0.0 for end in Interval._fields))


def _point_scores(counted: Counted) -> dict[tuple[str, str], float]:
    """By metric and sense."""
    values = point_scores(counted.counts, counted.statistic).tolist()
    names = [(each.metric, each.sense) for each in counted.scores]
    return dict(zip(names, values, strict=True))


def worded(value: float, low: float, high: float, sign: str = "") -> str:
    """A score with its interval. `sign` is "+" for a difference."""
    return "–" if np.isnan(value) else f"{value:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"
