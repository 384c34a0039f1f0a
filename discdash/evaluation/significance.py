"""The papers' own tests of a difference between two runs. No p-value is corrected."""

import numpy as np

from discdash.evaluation.bootstrap import f1

FOLDS = 20
_LARGEST_ENUMERATION = 13


def stratified_folds(gold: np.ndarray) -> np.ndarray:
    """A fold for each example. `gold` has a column per sense; every fold gets a positive."""
    folds = int(np.clip(gold.sum(axis=0).max(), 1, FOLDS))
    strata = gold @ np.arange(1, gold.shape[1] + 1)
    order = np.lexsort([np.random.default_rng(0).permutation(len(gold)), strata])
    return np.argsort(order) % folds


def fold_f1(gold: np.ndarray, decisions: np.ndarray) -> np.ndarray:
    """Each fold's F1, as a mean over the senses (columns) of which it holds an example."""
    members = (stratified_folds(gold) == np.arange(FOLDS)[:, None]).astype(float)
    members = members[(members @ gold).any(axis=1)]
    positives = members @ gold
    by_sense = f1(members @ (gold & decisions), positives, members @ decisions)
    return by_sense.sum(axis=1) / (positives > 0).sum(axis=1)


def t_test_p(differences: np.ndarray) -> float:
    """The two-sided paired t-test; 1 where there is no evidence to weigh."""
    from scipy import stats

    differences = _without_noise(differences)
    if len(differences) < 2 or not differences.any():
        return 1.0
    if np.ptp(differences) == 0:
        return 0.0
    return float(stats.ttest_1samp(differences, 0).pvalue)


def wilcoxon_p(differences: np.ndarray) -> float:
    """The two-sided signed-rank test; 1 where there is no evidence to weigh."""
    from scipy import stats

    differences = _without_noise(differences)
    if len(differences) < 2 or not differences.any():
        return 1.0
    if len(differences) > _LARGEST_ENUMERATION:
        return float(stats.wilcoxon(differences).pvalue)
    # SciPy also tries every choice of signs at this size, but takes seconds when ranks tie.
    differences = differences[differences != 0]
    ranks = stats.rankdata(np.abs(differences))
    signs = np.arange(2 ** len(ranks))[:, None] >> np.arange(len(ranks)) & 1
    sums, observed = signs @ ranks, ranks[differences > 0].sum()
    return float(min(1, 2 * (sums <= observed).mean(), 2 * (sums >= observed).mean()))


def _without_noise(differences: np.ndarray) -> np.ndarray:
    """Rounding error would break ties between equal differences, and so change their ranks."""
    return np.round(differences, 9)
