"""Scores of implicit relations, from 0 to 100, and the differences between two runs."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import Statistic, estimate, f1, percent, point_scores
from discdash.evaluation.pairing import paired
from discdash.evaluation.significance import fold_f1, paired_difference, t_test_p, wilcoxon_p
from discdash.tasks.implicit.examples import Example

KEY = ("doc", "relation")
SENSE_METRICS = ("f1", "precision", "recall", "baseline_f1")
OVERALL_METRICS = ("mean_f1", "baseline_f1", "macro_f1", "accuracy")


def all_senses(labels: Collection[str], name: str = "all") -> str:
    """What stands beside the labels for all of them, in a name that none of them has."""
    while name in labels:
        name += " (overall)"
    return name


def implicit_scores(table: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """Rows of sense, metric, value, low, high and n. A sense's n counts its gold examples."""
    counts, statistic = implicit_counts(table, labels)
    senses, metrics = zip(*implicit_score_names(labels), strict=True)
    support = counts[:, : len(labels)].sum(axis=0)
    sizes = [*np.repeat(support, len(SENSE_METRICS)), *[len(counts)] * len(OVERALL_METRICS)]
    scores = estimate(table["doc"], counts, statistic)
    return pd.DataFrame({"sense": senses, "metric": metrics, **scores, "n": sizes})


def implicit_summary(table: pd.DataFrame, labels: Sequence[str]) -> dict[str, Any]:
    """Point scores, ready for JSON."""
    counts, statistic = implicit_counts(table, labels)
    values = [round(value, 2) for value in point_scores(counts, statistic).tolist()]
    step = len(SENSE_METRICS)
    by_sense, overall = values[: step * len(labels)], values[step * len(labels) :]
    mean_f1, mean_baseline_f1, macro_f1, accuracy = overall
    support = counts[:, : len(labels)].sum(axis=0).tolist()
    return {
        "n": len(table),
        **{
            metric: dict(zip(labels, by_sense[at::step], strict=True))
            for at, metric in enumerate(SENSE_METRICS)
        },
        "support": dict(zip(labels, support, strict=True)),
        "mean_f1": mean_f1,
        "mean_baseline_f1": mean_baseline_f1,
        "macro_f1": macro_f1,
        "accuracy": accuracy,
    }


def implicit_score_names(labels: Sequence[str]) -> list[tuple[str, str]]:
    """The sense and metric of each column that the statistic of `implicit_counts` gives."""
    by_sense = [(label, metric) for label in labels for metric in SENSE_METRICS]
    return by_sense + [(all_senses(labels), metric) for metric in OVERALL_METRICS]


def implicit_counts(table: pd.DataFrame, labels: Sequence[str]) -> tuple[np.ndarray, Statistic]:
    """What each example adds to the scores, and the function from those counts to the scores."""
    names = np.array(labels, dtype=object)
    gold_names = table["gold"].to_numpy(object)[:, None]
    chosen_names = table["predicted"].to_numpy(object)[:, None]
    gold, chosen = gold_names == names, chosen_names == names
    binary = binary_decisions(table, labels)
    overall = [gold_names == chosen_names, np.ones((len(gold), 1), bool)]
    counts = np.hstack([gold, binary, gold & binary, chosen, gold & chosen, *overall])
    return counts, partial(_implicit_statistic, attested=gold.any(axis=0))


def binary_decisions(table: pd.DataFrame, labels: Sequence[str]) -> np.ndarray:
    return np.column_stack([table[f"is:{label}"].to_numpy(bool) for label in labels])


def is_multi_class_only(table: pd.DataFrame, labels: Sequence[str]) -> bool:
    """Whether the yes-or-no answers only repeat `predicted`, as in most imported runs."""
    chosen = table["predicted"].to_numpy(object)[:, None] == np.array(labels, dtype=object)
    return f"p:{labels[0]}" not in table and np.array_equal(chosen, binary_decisions(table, labels))


def _implicit_statistic(totals: np.ndarray, attested: np.ndarray) -> np.ndarray:
    gold, binary, hits, chosen, chosen_hits = np.split(totals[:, :-2], 5, axis=1)
    right, size = totals[:, -2], totals[:, -1]
    binary_f1, baseline = f1(hits, gold, binary), f1(gold, gold, size[:, None])
    by_sense = np.stack([binary_f1, percent(hits, binary), percent(hits, gold), baseline], axis=2)
    # A sense with no example in the split has no F1, so it takes no part in the means.
    shares = attested / max(attested.sum(), 1)
    means = [each @ shares for each in (binary_f1, baseline, f1(chosen_hits, gold, chosen))]
    return np.column_stack([by_sense.reshape(len(totals), -1), *means, percent(right, size)])


def implicit_difference(
    a: pd.DataFrame, b: pd.DataFrame, labels: Sequence[str], comparisons: int = 1
) -> pd.DataFrame:
    """Binary F1 of `a` minus `b`: sense, difference, low, high, t_p, wilcoxon_p and n."""
    a, b = paired(a, b, [*KEY, "gold"])
    counts_a, statistic = implicit_counts(a, labels)
    counts_b, _ = implicit_counts(b, labels)
    names = implicit_score_names(labels)
    wanted = [at for at, (_, metric) in enumerate(names) if metric in ("f1", "mean_f1")]
    interval = paired_difference(a["doc"], counts_a, counts_b, statistic, wanted, comparisons)

    gold = counts_a[:, : len(labels)]
    decisions = [binary_decisions(each, labels) for each in (a, b)]
    columns = [*([at] for at in range(len(labels))), list(range(len(labels)))]
    gaps = [
        np.subtract(*(fold_f1(gold[:, senses], each[:, senses]) for each in decisions))
        for senses in columns
    ]
    return pd.DataFrame(
        {
            "sense": [*labels, all_senses(labels)],
            **interval,
            "t_p": [t_test_p(each) for each in gaps],
            "wilcoxon_p": [wilcoxon_p(each) for each in gaps],
            "n": [*gold.sum(axis=0), len(gold)],
        }
    )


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
