"""Rates from a model's counts, corrected by a random sample of documents that were checked.

This is prediction-powered inference with a weight on the model (PPI++), which for a rate is survey
sampling's regression estimator. The true counts of the checked documents are regressed on the
model's, and the line gives an estimate for each of the others.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from discdash.evaluation.bootstrap import ERROR_RATE
from discdash.evaluation.rates import Rates, Variance, divide

_FITTED = 2  # the line's intercept and slope


class Corrected(NamedTuple):
    rates: Rates  # its interval covers both the choice of documents and the model's errors
    margin: np.ndarray  # half the 95% interval for the true rate of just these documents


def corrected_rates(model: Rates, truth: Rates, checked: np.ndarray) -> Corrected:
    """`checked` numbers the model's documents for which `truth` has a row."""
    unchecked = np.ones(len(model.counts), dtype=bool)
    unchecked[checked] = False
    seen = Rates(model.counts[checked], model.sizes[checked])
    # Each count's distance from what its document's size leads one to expect.
    x = model.counts - seen.value * model.sizes
    y = truth.counts - truth.value * truth.sizes
    # The sums include one imagined document where the model is right, for rows that the sample
    # says nothing of, and one error, since a sample without any does not show that there are none.
    spread = (x[checked] ** 2).sum(axis=0) + 1
    weight = np.clip(((x[checked] * y).sum(axis=0) + 1) / spread, 0, 1)
    freedom = len(checked) - _FITTED
    # A document far from the others pulls the line to itself, which hides its error (HC3).
    errors = (y - weight * x[checked]) / (1 - x[checked] ** 2 / spread)
    residual = ((errors**2).sum(axis=0) + 1) / freedom

    sizes = model.sizes * divide(truth.size, seen.size)  # the model can miscount pairs too
    counts = truth.value * sizes + weight * x
    counts[checked], sizes[checked] = truth.counts, truth.sizes

    unchecked_share = divide(model.size - seen.size, seen.size)
    unseen_errors = len(checked) * unchecked_share
    intercept_error = len(checked) * unchecked_share**2
    slope_error = x[unchecked].sum(axis=0) ** 2 / spread
    scale = divide(residual, sizes.sum(axis=0) ** 2)
    checking = scale * (unseen_errors + intercept_error + slope_error)
    # The estimates lie on the line, so they vary less among documents than true counts do.
    imputation = Variance(checking + scale * unseen_errors, freedom)
    margin = stdtrit(freedom, 1 - ERROR_RATE / 2) * np.sqrt(checking)
    return Corrected(Rates(counts, sizes, model.is_share, imputation), margin)


def more_to_halve(checked: int, documents: int) -> int:
    """How many more checked documents should halve `Corrected.margin`."""
    sample = np.arange(checked, documents + 1)
    margins = stdtrit(sample - _FITTED, 1 - ERROR_RATE / 2) * np.sqrt(1 / sample - 1 / documents)
    return int(np.argmax(margins <= margins[0] / 2))
