"""Intervals from resampling documents.

Every score here is a function of counts that add up over examples. So a resample is a weighted
sum of per-document counts, and all resamples together are one matrix product.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd

ERROR_RATE = 0.05
RESAMPLES = 2_000
MOST_RESAMPLES = 20_000
FEWEST_DOCUMENTS = 5
"""With fewer, the interval would be far too narrow (a point, for one): examples are resampled."""

Statistic = Callable[[np.ndarray], np.ndarray]
"""From summed counts, one row per resample, to scores, one row per resample."""


def percent(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part` out of `whole` on a scale to 100, and 0 where there is nothing to count."""
    part, whole = np.broadcast_arrays(part, whole)
    return np.divide(100.0 * part, whole, out=np.zeros(part.shape), where=whole > 0)


def f1(hits: np.ndarray, gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return percent(2 * hits, gold + predicted)


def point_scores(counts: np.ndarray, statistic: Statistic) -> np.ndarray:
    return statistic(counts.sum(axis=0, keepdims=True, dtype=float))[0]


def estimate(
    documents: pd.Series, counts: np.ndarray, statistic: Statistic, comparisons: int = 1
) -> dict[str, np.ndarray]:
    """Each score's `value`, and the `low` and `high` ends of its 95% percentile interval.

    `counts` has a row per example. Several `comparisons` share the 5% (Bonferroni).
    """
    value = point_scores(counts, statistic)
    if not len(counts):
        return {"value": value, "low": value, "high": value}
    # Thinner tails need more resamples to be placed as precisely.
    resamples = int(np.clip(RESAMPLES * comparisons // 4, RESAMPLES, MOST_RESAMPLES))
    units, repeats = _distinct_rows(_sum_by_document(documents, counts))
    scores = statistic(_weights(repeats, resamples) @ units)
    tail = ERROR_RATE / 2 / max(comparisons, 1)
    low, high = np.quantile(scores, [tail, 1 - tail], axis=0)
    return {"value": value, "low": low, "high": high}


def _sum_by_document(documents: pd.Series, counts: np.ndarray) -> np.ndarray:
    codes, names = pd.factorize(documents)
    if len(names) < FEWEST_DOCUMENTS:
        return counts.astype(float)
    return np.column_stack([np.bincount(codes, column) for column in counts.T])


def _distinct_rows(units: np.ndarray) -> tuple[np.ndarray, tuple[int, ...]]:
    """Equal units are drawn as one with their joint chance, so 100,000 short ones cost little."""
    codes, _ = pd.factorize(np.array([row.tobytes() for row in units], dtype=object))
    _, first, repeats = np.unique(codes, return_index=True, return_counts=True)
    return units[first], tuple(repeats.tolist())


@lru_cache(maxsize=16)
def _weights(repeats: tuple[int, ...], resamples: int) -> np.ndarray:
    """How often each distinct unit is drawn in each resample."""
    total = sum(repeats)
    draws = np.random.default_rng(0).multinomial(total, np.array(repeats) / total, resamples)
    return draws.astype(np.min_scalar_type(draws.max()))
