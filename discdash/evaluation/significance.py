"""Paired differences between two runs: the bootstrap interval, and the papers' own tests.

`comparisons` widens the intervals. The p-values are the papers', and so are not corrected.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from discdash.errors import require_choice
from discdash.evaluation import scores
from discdash.evaluation.bootstrap import Statistic, estimate, f1
from discdash.evaluation.pairing import paired

FOLDS = 20
_LARGEST_ENUMERATION = 13


def implicit_difference(
    a: pd.DataFrame, b: pd.DataFrame, labels: Sequence[str], comparisons: int = 1
) -> pd.DataFrame:
    """Binary F1 of `a` minus `b`: sense, difference, low, high, t_p, wilcoxon_p and n."""
    a, b = paired(a, b)
    counts_a, statistic = scores.implicit_counts(a, labels)
    counts_b, _ = scores.implicit_counts(b, labels)
    names = scores.implicit_score_names(labels)
    wanted = [at for at, (_, metric) in enumerate(names) if metric in ("f1", "mean_f1")]
    interval = _difference(a["doc"], counts_a, counts_b, statistic, wanted, comparisons)

    gold = counts_a[:, : len(labels)]
    decisions = [scores.binary_decisions(each, labels) for each in (a, b)]
    columns = [*([at] for at in range(len(labels))), list(range(len(labels)))]
    gaps = [
        np.subtract(*(fold_f1(gold[:, senses], each[:, senses]) for each in decisions))
        for senses in columns
    ]
    return pd.DataFrame(
        {
            "sense": [*labels, scores.ALL_SENSES],
            **interval,
            "t_p": [t_test_p(each) for each in gaps],
            "wilcoxon_p": [wilcoxon_p(each) for each in gaps],
            "n": [*gold.sum(axis=0), len(gold)],
        }
    )


def connective_difference(
    a: pd.DataFrame, b: pd.DataFrame, metric: str = "span_f1", comparisons: int = 1
) -> dict[str, float]:
    """A metric of `a` minus `b`, with its interval and two p-values.

    `wilcoxon_p` is the paper's test on the two models' outputs: it asks whether one accepts more
    candidates. `errors_p` is the same test on their errors: it asks whether one is right more.
    """
    require_choice("metric", metric, scores.CONNECTIVE_METRICS)
    a, b = paired(a, b)
    counts = scores.connective_counts(a), scores.connective_counts(b)
    wanted = [scores.CONNECTIVE_METRICS.index(metric)]
    interval = _difference(a["doc"], *counts, scores.connective_statistic, wanted, comparisons)
    gaps = a["accepted"].to_numpy(float) - b["accepted"].to_numpy(float)
    return {
        **{name: float(values[0]) for name, values in interval.items()},
        "wilcoxon_p": wilcoxon_p(gaps),
        "errors_p": wilcoxon_p(np.where(a["gold"], gaps, -gaps)),
    }


def _difference(
    documents: pd.Series,
    counts_a: np.ndarray,
    counts_b: np.ndarray,
    statistic: Statistic,
    wanted: list[int],
    comparisons: int,
) -> dict[str, np.ndarray]:
    def gap(totals: np.ndarray) -> np.ndarray:
        totals_a, totals_b = np.split(totals, 2, axis=1)
        return (statistic(totals_a) - statistic(totals_b))[:, wanted]

    interval = estimate(documents, np.hstack([counts_a, counts_b]), gap, comparisons)
    return {"difference": interval.pop("value"), **interval}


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
