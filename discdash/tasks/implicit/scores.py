"""What each implicit relation adds to the scores, and Braud and Denis's tests."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import f1, percent
from discdash.evaluation.significance import fold_f1, t_test_p, wilcoxon_p
from discdash.tasks.implicit.examples import Example
from discdash.tasks.task import Counted, Score

KEY = ("doc", "relation")
SENSE_METRICS = ("f1", "precision", "recall", "baseline_f1")
OVERALL_METRICS = (*(f"mean_{each}" for each in SENSE_METRICS), "macro_f1", "accuracy")


def all_senses(labels: Collection[str], name: str = "all") -> str:
    """A name for the overall score that clashes with no label."""
    while name in labels:
        name += " (overall)"
    return name


def implicit_counts(table: pd.DataFrame, labels: Sequence[str]) -> Counted:
    names = np.array(labels, dtype=object)
    gold_names = table["gold"].to_numpy(object)[:, None]
    chosen_names = table["predicted"].to_numpy(object)[:, None]
    gold, chosen = gold_names == names, chosen_names == names
    binary = binary_decisions(table, labels)
    overall = [gold_names == chosen_names, np.ones((len(gold), 1), bool)]
    counts = np.hstack([gold, binary, gold & binary, chosen, gold & chosen, *overall])
    support = dict(zip(labels, gold.sum(axis=0).tolist(), strict=True))
    scores = [Score(metric, support[label], label) for label in labels for metric in SENSE_METRICS]
    scores += [Score(metric, len(table)) for metric in OVERALL_METRICS]
    statistic = partial(_implicit_statistic, attested=gold.any(axis=0))
    return Counted(counts, statistic, scores, {"support": support})


def binary_decisions(table: pd.DataFrame, labels: Sequence[str]) -> np.ndarray:
    return np.column_stack([table[f"is:{label}"].to_numpy(bool) for label in labels])


def is_multi_class_only(table: pd.DataFrame, labels: Sequence[str]) -> bool:
    """Whether the yes-or-no answers only repeat `predicted`, as in most imported runs."""
    chosen = table["predicted"].to_numpy(object)[:, None] == np.array(labels, dtype=object)
    return f"p:{labels[0]}" not in table and np.array_equal(chosen, binary_decisions(table, labels))


def _implicit_statistic(totals: np.ndarray, attested: np.ndarray) -> np.ndarray:
    gold, binary, hits, chosen, chosen_hits = np.split(totals[:, :-2], 5, axis=1)
    right, size = totals[:, -2], totals[:, -1]
    by_sense = [
        f1(hits, gold, binary),
        percent(hits, binary),
        percent(hits, gold),
        f1(gold, gold, size[:, None]),
    ]
    # A sense with no example in the split has no F1, so it takes no part in the means.
    shares = attested / max(attested.sum(), 1)
    means = [each @ shares for each in (*by_sense, f1(chosen_hits, gold, chosen))]
    sense_columns = np.stack(by_sense, axis=2).reshape(len(totals), -1)
    return np.column_stack([sense_columns, *means, percent(right, size)])


def fold_tests(a: pd.DataFrame, b: pd.DataFrame, labels: Sequence[str]) -> dict[str, list[float]]:
    """The p-values of the difference in binary F1, for each sense and then for their mean."""
    gold = a["gold"].to_numpy(object)[:, None] == np.array(labels, dtype=object)
    ours, theirs = binary_decisions(a, labels), binary_decisions(b, labels)
    each_sense = [[at] for at in range(len(labels))]
    gaps = [
        fold_f1(gold[:, senses], ours[:, senses]) - fold_f1(gold[:, senses], theirs[:, senses])
        for senses in [*each_sense, list(range(len(labels)))]
    ]
    return {"t_p": list(map(t_test_p, gaps)), "wilcoxon_p": list(map(wilcoxon_p, gaps))}


def example_table(examples: Sequence[Example]) -> pd.DataFrame:
    """The columns of a predictions table that do not depend on a model."""
    rows = [
        (
            example.document.id,
            example.index,
            example.document.genre,
            example.relation.connective,
            len(example.relation.arg1) + len(example.relation.arg2),
            example.document.within_sentence(example.relation),
            example.label,
        )
        for example in examples
    ]
    types = {
        "doc": "str",
        "relation": int,
        "genre": "str",
        "connective": "str",
        "length": int,
        "within": bool,
        "gold": "str",
    }
    return pd.DataFrame(rows, columns=list(types)).astype(types)
