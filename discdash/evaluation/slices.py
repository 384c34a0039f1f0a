"""Where a run errs. Every table here counts rows that `rows_behind` gives back."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import estimate, f1, percent
from discdash.evaluation.jackknife import intervals, units_of

HIT = "hit"
FALSE_POSITIVE = "false positive"
MISS = "miss"
REJECTION = "correct rejection"
RIGHT = "right"
WRONG = "wrong"
_CORRECT = (HIT, REJECTION, RIGHT)
_AND = " + "
NO_GROUP = "(none)"

AGREEMENTS = ("both right", "only A right", "only B right", "both wrong")
LENGTH_BANDS = ("1-10", "11-20", "21-30", "31-50", "51+")
_BAND_LIMITS = (10, 20, 30, 50)


def outcomes(errors: Mapping[str, pd.Series]) -> pd.Categorical:
    """From the examples that have each kind of error. An example may have several, or be RIGHT."""
    names = [RIGHT]
    for kind in errors:
        names += [kind, *(name + _AND + kind for name in names[1:])]
    # Bit n of a code says whether the example has the nth kind of error.
    codes = np.column_stack(list(errors.values())) @ 2 ** np.arange(len(errors))
    return pd.Categorical.from_codes(codes, pd.Index(names))


def binary_outcomes(gold: pd.Series, predicted: pd.Series) -> pd.Categorical:
    codes = 2 * gold.to_numpy(int) + predicted.to_numpy(int)
    return pd.Categorical.from_codes(codes, [REJECTION, FALSE_POSITIVE, MISS, HIT])


def length_bands(lengths: pd.Series) -> pd.Categorical:
    return pd.Categorical.from_codes(np.searchsorted(_BAND_LIMITS, lengths), LENGTH_BANDS)


def is_error(labelled: pd.DataFrame) -> np.ndarray:
    return ~labelled["outcome"].isin(_CORRECT).to_numpy()


def _has(labelled: pd.DataFrame, outcome: object) -> np.ndarray:
    column = labelled["outcome"]
    return column.isin([x for x in column.cat.categories if outcome in x.split(_AND)]).to_numpy()


def error_counts(labelled: pd.DataFrame, by: str) -> pd.DataFrame:
    """Rows of `by`, outcome, count, n and rate (0 to 100), for each group and kind of error.

    n is how many examples could have gone wrong in that way: the negatives for false positives,
    the positives for misses, and otherwise all.
    """
    codes, groups = pd.factorize(labelled[by], sort=True, use_na_sentinel=False)
    avoided = {FALSE_POSITIVE: REJECTION, MISS: HIT}
    tables = []
    for error in labelled["outcome"].cat.categories:
        if error not in _CORRECT and _AND not in error:
            made = _has(labelled, error)
            possible = made | (_has(labelled, avoided[error]) if error in avoided else True)
            count, size = (np.bincount(codes[x], minlength=len(groups)) for x in (made, possible))
            table = {by: list(groups), "outcome": error, "count": count, "n": size}
            tables.append(pd.DataFrame({**table, "rate": percent(count, size)}))
    return pd.concat(tables, ignore_index=True)


def errors_made(labelled: pd.DataFrame) -> np.ndarray:
    """How many kinds of error each example has."""
    outcome = labelled["outcome"].cat
    kinds = [0 if x in _CORRECT else len(x.split(_AND)) for x in outcome.categories]
    return np.array(kinds)[outcome.codes]


def group_names(labelled: pd.DataFrame, by: str) -> pd.Series:
    return labelled[by].astype("str").fillna("").replace("", NO_GROUP)


def error_differences(
    first: pd.DataFrame, second: pd.DataFrame, by: str, key: Sequence[str]
) -> pd.DataFrame:
    """The first run's errors minus the second's in each group with any, the largest gap first.

    The tables are paired. The result has group, errors_a, errors_b, difference, low, high, and the
    group's share of the whole difference, in per cent. The intervals are widened for the number of
    groups in which the runs ever disagree.
    """
    codes, groups = pd.factorize(group_names(first, by), sort=True)
    [units], size = units_of([first], key)
    ours, theirs = errors_made(first), errors_made(second)
    disputed = np.unique(codes[ours != theirs])
    # A sum drops when a document is left out, so the rest is scaled up to the split's size.
    gaps = np.zeros((size, len(disputed)))
    rows = np.flatnonzero(ours != theirs)
    np.add.at(gaps, (units[rows], np.searchsorted(disputed, codes[rows])), (ours - theirs)[rows])
    total = gaps.sum(axis=0)
    found = intervals(np.vstack([total, (total - gaps) * size / (size - 1)]), len(disputed))
    table = pd.DataFrame(
        {
            "group": groups,
            "errors_a": np.bincount(codes, ours).astype(int),
            "errors_b": np.bincount(codes, theirs).astype(int),
        }
    )
    table = table.join(pd.DataFrame(found, disputed)).fillna(0).astype({"difference": int})
    whole = table["difference"].sum()
    table["share"] = 100 * table["difference"] / whole + 0.0 if whole else np.nan
    table = table[table["errors_a"] + table["errors_b"] > 0]
    order = np.lexsort([-np.sign(whole) * table["difference"], -table["difference"].abs()])
    return table.iloc[order].reset_index(drop=True)


def worst_groups(counts: pd.DataFrame, by: str, limit: int = 20) -> list[str]:
    """The groups with most errors, from one or several runs' `error_counts`."""
    totals = counts.groupby(by)["count"].sum().sort_values(ascending=False, kind="stable")
    return totals[totals > 0].index[:limit].tolist()


def slice_scores(labelled: pd.DataFrame, by: str) -> pd.DataFrame:
    """Rows of `by`, metric, value, low, high and n: F1 for binary outcomes, else accuracy."""
    is_binary = HIT in labelled["outcome"].cat.categories
    rows = []
    for group, members in labelled.groupby(by):
        outcome = members["outcome"]
        kinds = [[HIT], [HIT, MISS], [HIT, FALSE_POSITIVE]]
        if not is_binary:  # accuracy is the F1 of a classifier that answers every example
            kinds = [[RIGHT], *[list(outcome.cat.categories)] * 2]
        counts = np.column_stack([outcome.isin(kind) for kind in kinds])
        score = estimate(members["doc"], counts, lambda totals: f1(*totals.T)[:, None])
        metric = "f1" if is_binary else "accuracy"
        rows.append((group, metric, *(each[0] for each in score.values()), counts[:, 1].sum()))
    return pd.DataFrame(rows, columns=[by, "metric", "value", "low", "high", "n"])


def confusion(predictions: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """Every cell as gold, predicted, count and share (of the gold sense, 0 to 100)."""
    columns = predictions["gold"], predictions["predicted"]
    names = pd.Index([*labels, *sorted(set(pd.concat(columns).unique()) - set(labels))])
    gold, predicted = (names.get_indexer(column) for column in columns)
    matrix = np.zeros((len(names), len(names)), int)
    np.add.at(matrix, (gold, predicted), 1)
    cells = pd.MultiIndex.from_product([names, names], names=["gold", "predicted"])
    shares = percent(matrix, matrix.sum(axis=1, keepdims=True))
    return cells.to_frame(index=False).assign(count=matrix.ravel(), share=shares.ravel())


def with_agreement(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The first of two paired tables of outcomes, with a column `agreement` from `AGREEMENTS`."""
    codes = 2 * is_error(first) + is_error(second)
    return first.assign(agreement=pd.Categorical.from_codes(codes, AGREEMENTS))


def agreement_counts(labelled: pd.DataFrame) -> pd.DataFrame:
    """Rows of agreement and count, from `with_agreement`."""
    counts = labelled["agreement"].value_counts(sort=False)
    return pd.DataFrame({"agreement": list(counts.index), "count": counts.to_numpy()})


def rows_behind(labelled: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The examples that a bar or a cell counts, such as `genre="news", outcome=MISS`."""
    keep = np.ones(len(labelled), bool)
    for column, value in values.items():
        is_outcome = column == "outcome"
        keep &= _has(labelled, value) if is_outcome else (labelled[column] == value).to_numpy(bool)
    return labelled[keep]
