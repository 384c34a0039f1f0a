"""Intervals for counts per amount of text, with the document as the unit.

The standard error is the jackknife's, which leaves out one document at a time, and the interval is
Student's or Welch's. Percentiles of a bootstrap are far too narrow for ten documents, above all in
the thin tails that many comparisons ask for.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from discdash.evaluation.bootstrap import ERROR_RATE, FEWEST_DOCUMENTS

Numbers = np.ndarray | float


class Variance(NamedTuple):
    value: Numbers
    degrees_of_freedom: Numbers


class Difference(NamedTuple):
    """`low`, `high` and `p` are NaN with too few documents."""

    difference: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray
    evidence: np.ndarray  # the difference in standard errors, with any number of documents


def divide(top: Numbers, bottom: Numbers, otherwise: float = np.nan) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.greater(bottom, 0), np.divide(top, bottom), otherwise)


@dataclass(frozen=True)
class Rates:
    """One group's counts and their denominators: a row per document, a column per rate."""

    counts: np.ndarray
    sizes: np.ndarray  # one column will do if all rates share it
    is_share: np.ndarray | bool = False  # a unit of size is counted at most once
    imputation: Variance = Variance(0.0, 1.0)  # added by counts that are estimates

    @cached_property
    def total(self) -> np.ndarray:
        return np.maximum(self.counts.sum(axis=0), 0)

    @cached_property
    def size(self) -> np.ndarray:
        return self.sizes.sum(axis=0)

    @cached_property
    def documents(self) -> np.ndarray:
        return (self.sizes > 0).sum(axis=0)

    @cached_property
    def value(self) -> np.ndarray:
        return divide(self.total, self.size)

    @cached_property
    def shifts(self) -> np.ndarray:
        """How far each rate moves when each document is left out."""
        return divide(self.value * self.sizes - self.counts, self.size - self.sizes, otherwise=0)

    def merged(self, labels: np.ndarray) -> "Rates":
        """With the documents that share a label as one, in the order of the labels."""
        order = np.argsort(labels, kind="stable")
        starts = np.unique(labels[order], return_index=True)[1]
        counts, sizes = (np.add.reduceat(x[order], starts) for x in (self.counts, self.sizes))
        return replace(self, counts=counts, sizes=sizes)


def interval(rates: Rates) -> tuple[np.ndarray, np.ndarray]:
    sampling = _sampling_variance(rates, rates.total, rates.size)
    error, freedom = _combined([sampling, rates.imputation])
    margin = stdtrit(freedom, 1 - ERROR_RATE / 2) * error
    margin = np.where(rates.documents >= FEWEST_DOCUMENTS, margin, np.nan)
    highest = np.where(rates.is_share, 1, np.inf)
    return np.maximum(rates.value - margin, 0), np.minimum(rates.value + margin, highest)


def difference(first: Rates, second: Rates, comparisons: Numbers = 1) -> Difference:
    """Between independent groups. Several `comparisons` share the 5% (Bonferroni)."""
    total, size = first.total + second.total, first.size + second.size
    variances = [_sampling_variance(each, total, size) for each in (first, second)]
    return _difference(first, second, variances, comparisons)


def paired_difference(first: Rates, second: Rates, comparisons: Numbers = 1) -> Difference:
    """Between groups whose documents match row by row. A match is left out as a whole."""
    sizes = first.sizes + second.sizes
    matches = (sizes > 0).sum(axis=0)
    variance = _jackknife(first.shifts - second.shifts, matches)
    # As in McNemar's test, only the counts on which a match disagrees are left to chance.
    expected = (first.counts + second.counts) * divide(first.sizes, sizes, otherwise=0)
    discordant = 2 * np.abs(first.counts - expected).sum(axis=0)
    floor = divide(np.maximum(discordant, 1), first.size * second.size)
    sampling = Variance(np.maximum(variance, floor), matches - 1)
    return _difference(first, second, [sampling], comparisons)


def _difference(
    first: Rates, second: Rates, sampling: list[Variance], comparisons: Numbers
) -> Difference:
    error, freedom = _combined([*sampling, first.imputation, second.imputation])
    enough = np.minimum(first.documents, second.documents) >= FEWEST_DOCUMENTS
    freedom, comparisons = np.where(enough, freedom, np.nan), np.maximum(comparisons, 1)
    gap = first.value - second.value
    margin = stdtrit(freedom, 1 - ERROR_RATE / 2 / comparisons) * error
    p = np.minimum(2 * stdtr(freedom, -np.abs(gap / error)) * comparisons, 1)
    return Difference(gap, gap - margin, gap + margin, p, gap / error)


def _jackknife(shifts: np.ndarray, documents: np.ndarray) -> np.ndarray:
    squares = (shifts**2).sum(axis=0) - divide(shifts.sum(axis=0) ** 2, documents)
    return divide(documents - 1, documents) * squares


def _sampling_variance(rates: Rates, total: np.ndarray, size: np.ndarray) -> Variance:
    """At least a Poisson or binomial count's, at a rate of `total` in `size`.

    A rare word may by luck be equally rare in every document, which is no sign of precision.
    """
    rate, rest = divide(np.maximum(total, 1), size), divide(np.maximum(size - total, 1), size)
    floor = divide(rate * np.where(rates.is_share, rest, 1), rates.size)
    variance = np.maximum(_jackknife(rates.shifts, rates.documents), floor)
    return Variance(variance, rates.documents - 1)


def _combined(variances: list[Variance]) -> tuple[np.ndarray, np.ndarray]:
    """The standard error of a sum, and its degrees of freedom (Welch and Satterthwaite)."""
    total = sum(each.value for each in variances)
    weights = sum(divide(each.value**2, each.degrees_of_freedom) for each in variances)
    return np.sqrt(total), divide(total**2, weights)


def share_interval(part: int, whole: int) -> tuple[float, float]:
    """Clopper and Pearson's, which stays wide for three of three, as a bootstrap does not."""
    low = betaincinv(part, whole - part + 1, ERROR_RATE / 2) if part else 0
    high = betaincinv(part + 1, whole - part, 1 - ERROR_RATE / 2) if part < whole else 1
    return float(low), float(high)
