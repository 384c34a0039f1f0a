"""Intervals for counts per amount of text, with the document as the unit.

The standard error is the jackknife's, which leaves out one document at a time, and the interval is
Student's or Welch's. Percentiles of a bootstrap are far too narrow for ten documents, above all in
the thin tails that many comparisons ask for.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, stdtrit

from discdash.evaluation.bootstrap import ERROR_RATE, FEWEST_DOCUMENTS


class Rates(NamedTuple):
    total: np.ndarray
    size: float
    documents: int
    variance: np.ndarray

    @property
    def value(self) -> np.ndarray:
        return self.total / self.size


class Difference(NamedTuple):
    difference: np.ndarray
    low: np.ndarray  # missing with too few documents
    high: np.ndarray
    evidence: np.ndarray  # the difference in standard errors


def rates_of(counts: np.ndarray, sizes: np.ndarray) -> Rates:
    """`counts` has a row for each document, and `sizes` their lengths."""
    total, size, count = counts.sum(axis=0), float(sizes.sum()), len(sizes)
    if count < 2:
        return Rates(total, size, count, np.zeros(len(total)))
    without_each = (total - counts) / (size - sizes)[:, None]
    return Rates(total, size, count, (count - 1) * without_each.var(axis=0))


def interval(rates: Rates) -> tuple[np.ndarray, np.ndarray]:
    if rates.documents < FEWEST_DOCUMENTS:
        return np.full(len(rates.total), np.nan), np.full(len(rates.total), np.nan)
    variance = _at_least_chance(rates, np.maximum(rates.total, 1) / rates.size)
    margin = stdtrit(rates.documents - 1, 1 - ERROR_RATE / 2) * np.sqrt(variance)
    return np.maximum(rates.value - margin, 0), rates.value + margin


def difference(first: Rates, second: Rates, comparisons: int = 1) -> Difference:
    """Several `comparisons` share the 5% (Bonferroni)."""
    shared = np.maximum(first.total + second.total, 1) / (first.size + second.size)
    one, two = _at_least_chance(first, shared), _at_least_chance(second, shared)
    gap, error = first.value - second.value, np.sqrt(one + two)
    margin = np.full(len(gap), np.nan)
    if min(first.documents, second.documents) >= FEWEST_DOCUMENTS:
        freedom = (one + two) ** 2 / (
            one**2 / (first.documents - 1) + two**2 / (second.documents - 1)
        )
        margin = stdtrit(freedom, 1 - ERROR_RATE / 2 / max(comparisons, 1)) * error
    return Difference(gap, gap - margin, gap + margin, gap / error)


def _at_least_chance(rates: Rates, expected: np.ndarray) -> np.ndarray:
    """A rare word may by luck be equally rare in every document, which is no sign of precision."""
    return np.maximum(rates.variance, expected / rates.size)


def share_interval(part: int, whole: int) -> tuple[float, float]:
    """Clopper and Pearson's, which stays wide for three of three, as a bootstrap does not."""
    low = betaincinv(part, whole - part + 1, ERROR_RATE / 2) if part else 0
    high = betaincinv(part + 1, whole - part, 1 - ERROR_RATE / 2) if part < whole else 1
    return float(low), float(high)
