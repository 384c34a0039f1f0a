"""Where a run errs. Every table here counts rows that `rows_behind` gives back."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import estimate, f1, percent
from discdash.evaluation.pairing import paired

HIT = "hit"
FALSE_POSITIVE = "false positive"
MISS = "miss"
REJECTION = "correct rejection"
RIGHT = "right"
WRONG = "wrong"
ERRORS = (FALSE_POSITIVE, MISS, WRONG)

AGREEMENTS = ("both right", "only first right", "only second right", "both wrong")
LENGTH_BANDS = ("1-10", "11-20", "21-30", "31-50", "51+")
_BAND_LIMITS = (10, 20, 30, 50)
POSITIONS = ("within a sentence", "across sentences")


def with_outcomes(predictions: pd.DataFrame, sense: str | None = None) -> pd.DataFrame:
    """Add the columns `outcome`, `length_band` and, for implicit relations, `position`.

    Connectives, and one `sense`'s binary classifier, have hits, false positives, misses and correct
    rejections. With no `sense`, the classifier over all senses is right or wrong.
    """
    if "candidate" in predictions:
        outcome = _binary_outcomes(predictions["gold"], predictions["predicted"])
    elif sense is not None:
        outcome = _binary_outcomes(predictions["gold"] == sense, predictions[f"is:{sense}"])
    else:
        right = (predictions["gold"] == predictions["predicted"]).to_numpy(int)
        outcome = pd.Categorical.from_codes(right, [WRONG, RIGHT])
    bands = np.searchsorted(_BAND_LIMITS, predictions["length"])
    added = {"outcome": outcome, "length_band": pd.Categorical.from_codes(bands, LENGTH_BANDS)}
    if "within" in predictions:
        across = 1 - predictions["within"].to_numpy(int)
        added["position"] = pd.Categorical.from_codes(across, POSITIONS)
    return predictions.assign(**added)


def _binary_outcomes(gold: pd.Series, predicted: pd.Series) -> pd.Categorical:
    codes = 2 * gold.to_numpy(int) + predicted.to_numpy(int)
    return pd.Categorical.from_codes(codes, [REJECTION, FALSE_POSITIVE, MISS, HIT])


def error_counts(labelled: pd.DataFrame, by: str = "connective") -> pd.DataFrame:
    """Rows of `by`, outcome, count, n and rate (0 to 100), for each group and kind of error.

    n is how many examples could have gone wrong in that way: the negatives for false positives,
    the positives for misses.
    """
    codes, groups = pd.factorize(labelled[by], sort=True, use_na_sentinel=False)
    outcomes = labelled["outcome"]

    def tally(outcome: str) -> np.ndarray:
        return np.bincount(codes[(outcomes == outcome).to_numpy()], minlength=len(groups))

    tables = []
    for error, avoided in ((FALSE_POSITIVE, REJECTION), (MISS, HIT), (WRONG, RIGHT)):
        if error in outcomes.cat.categories:
            count = tally(error)
            size = count + tally(avoided)
            table = {by: list(groups), "outcome": error, "count": count, "n": size}
            tables.append(pd.DataFrame({**table, "rate": percent(count, size)}))
    return pd.concat(tables, ignore_index=True)


def worst_groups(counts: pd.DataFrame, by: str = "connective", limit: int = 20) -> list[str]:
    """The groups with most errors, from one or several runs' `error_counts`."""
    totals = counts.groupby(by)["count"].sum().sort_values(ascending=False, kind="stable")
    return totals[totals > 0].index[:limit].tolist()


def slice_scores(labelled: pd.DataFrame, by: str) -> pd.DataFrame:
    """Rows of `by`, metric, value, low, high and n: F1, or accuracy over all senses."""
    is_binary = HIT in labelled["outcome"].cat.categories
    rows = []
    for group, members in labelled.groupby(by):
        outcome = members["outcome"]
        kinds = [[HIT], [HIT, MISS], [HIT, FALSE_POSITIVE]]
        if not is_binary:  # accuracy is the F1 of a classifier that answers every example
            kinds = [[RIGHT], [RIGHT, WRONG], [RIGHT, WRONG]]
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


def with_agreement(
    first: pd.DataFrame, second: pd.DataFrame, sense: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both runs `with_outcomes`, row for row, and a column `agreement` from `AGREEMENTS`."""
    first, second = (with_outcomes(each, sense) for each in paired(first, second))
    first_errs, second_errs = (
        each["outcome"].isin(ERRORS).to_numpy(int) for each in (first, second)
    )
    agreement = pd.Categorical.from_codes(2 * first_errs + second_errs, AGREEMENTS)
    return first.assign(agreement=agreement), second.assign(agreement=agreement)


def agreement_counts(labelled: pd.DataFrame) -> pd.DataFrame:
    """Rows of agreement and count, from either frame of `with_agreement`."""
    counts = labelled["agreement"].value_counts(sort=False)
    return pd.DataFrame({"agreement": list(counts.index), "count": counts.to_numpy()})


def rows_behind(labelled: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The examples that a bar or a cell counts, such as `connective="when", outcome=MISS`."""
    keep = np.ones(len(labelled), bool)
    for column, value in values.items():
        keep &= (labelled[column] == value).to_numpy(bool)
    return labelled[keep]
