"""Scores of stored predictions, from 0 to 100, with their n and 95% intervals."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import Statistic, estimate, f1, percent, point_scores

ALL_SENSES = "all"
SENSE_METRICS = ("f1", "precision", "recall", "baseline_f1")
OVERALL_METRICS = ("mean_f1", "baseline_f1", "macro_f1", "accuracy")
SPAN_METRICS = ("span_f1", "span_precision", "span_recall", "candidate_recall")
CANDIDATE_METRICS = ("accuracy", "macro_f1", "micro_f1", "weighted_f1")
CONNECTIVE_METRICS = SPAN_METRICS + CANDIDATE_METRICS


def implicit_scores(predictions: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """Rows of sense, metric, value, low, high and n. A sense's n counts its gold examples."""
    counts, statistic = implicit_counts(predictions, labels)
    senses, metrics = zip(*implicit_score_names(labels), strict=True)
    support = counts[:, : len(labels)].sum(axis=0)
    sizes = [*np.repeat(support, len(SENSE_METRICS)), *[len(counts)] * len(OVERALL_METRICS)]
    scores = estimate(predictions["doc"], counts, statistic)
    return pd.DataFrame({"sense": senses, "metric": metrics, **scores, "n": sizes})


def implicit_summary(predictions: pd.DataFrame, labels: Sequence[str]) -> dict[str, Any]:
    """Point scores, ready for JSON."""
    counts, statistic = implicit_counts(predictions, labels)
    values = [round(value, 2) for value in point_scores(counts, statistic).tolist()]
    step = len(SENSE_METRICS)
    by_sense, overall = values[: step * len(labels)], values[step * len(labels) :]
    mean_f1, mean_baseline_f1, macro_f1, accuracy = overall
    support = counts[:, : len(labels)].sum(axis=0).tolist()
    return {
        "n": len(predictions),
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
    return by_sense + [(ALL_SENSES, metric) for metric in OVERALL_METRICS]


def implicit_counts(
    predictions: pd.DataFrame, labels: Sequence[str]
) -> tuple[np.ndarray, Statistic]:
    """What each example adds to the scores, and the function from those counts to the scores."""
    names = np.array(labels, dtype=object)
    gold_names = predictions["gold"].to_numpy(object)[:, None]
    chosen_names = predictions["predicted"].to_numpy(object)[:, None]
    gold, chosen = gold_names == names, chosen_names == names
    binary = binary_decisions(predictions, labels)
    overall = [gold_names == chosen_names, np.ones((len(gold), 1), bool)]
    counts = np.hstack([gold, binary, gold & binary, chosen, gold & chosen, *overall])
    return counts, partial(_implicit_statistic, attested=gold.any(axis=0))


def binary_decisions(predictions: pd.DataFrame, labels: Sequence[str]) -> np.ndarray:
    return np.column_stack([predictions[f"is:{label}"].to_numpy(bool) for label in labels])


def _implicit_statistic(totals: np.ndarray, attested: np.ndarray) -> np.ndarray:
    gold, binary, hits, chosen, chosen_hits = np.split(totals[:, :-2], 5, axis=1)
    right, size = totals[:, -2], totals[:, -1]
    binary_f1, baseline = f1(hits, gold, binary), f1(gold, gold, size[:, None])
    by_sense = np.stack([binary_f1, percent(hits, binary), percent(hits, gold), baseline], axis=2)
    # A sense with no example in the split has no F1, so it takes no part in the means.
    shares = attested / max(attested.sum(), 1)
    means = [each @ shares for each in (binary_f1, baseline, f1(chosen_hits, gold, chosen))]
    return np.column_stack([by_sense.reshape(len(totals), -1), *means, percent(right, size)])


def connective_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """Rows of metric, value, low, high and n: gold connectives for spans, else candidates."""
    scores = estimate(predictions["doc"], connective_counts(predictions), connective_statistic)
    gold, candidates = (int(predictions[column].sum()) for column in ("gold", "candidate"))
    sizes = [gold] * len(SPAN_METRICS) + [candidates] * len(CANDIDATE_METRICS)
    return pd.DataFrame({"metric": CONNECTIVE_METRICS, **scores, "n": sizes})


def connective_summary(predictions: pd.DataFrame) -> dict[str, Any]:
    """Point scores, ready for JSON. `n` counts the gold connectives."""
    values = point_scores(connective_counts(predictions), connective_statistic).tolist()
    return {
        "n": int(predictions["gold"].sum()),
        "candidates": int(predictions["candidate"].sum()),
        **{name: round(value, 2) for name, value in zip(CONNECTIVE_METRICS, values, strict=True)},
    }


def connective_counts(predictions: pd.DataFrame) -> np.ndarray:
    """What each span adds to the counts that `connective_statistic` reads."""
    gold, predicted, listed, accepted = (
        predictions[column].to_numpy(bool)
        for column in ("gold", "predicted", "candidate", "accepted")
    )
    spans = [gold, predicted, gold & predicted]
    candidates = [listed, listed & gold, listed & accepted, listed & gold & accepted]
    return np.column_stack(spans + candidates)


def connective_statistic(totals: np.ndarray) -> np.ndarray:
    """One column for each of `CONNECTIVE_METRICS`."""
    gold, predicted, found, size, positive, accepted, hits = totals.T
    negative = size - positive
    rejections = negative - (accepted - hits)
    yes_f1, no_f1 = f1(hits, positive, accepted), f1(rejections, negative, size - accepted)
    classes = np.sign(positive + accepted) + np.sign(negative + size - accepted)
    accuracy = percent(hits + rejections, size)
    scores = {
        "span_f1": f1(found, gold, predicted),
        "span_precision": percent(found, predicted),
        "span_recall": percent(found, gold),
        "candidate_recall": percent(positive, gold),
        "accuracy": accuracy,
        "macro_f1": (yes_f1 + no_f1) / np.maximum(classes, 1),
        "micro_f1": accuracy,  # the same by definition, when every example has one label
        "weighted_f1": (positive * yes_f1 + negative * no_f1) / np.maximum(size, 1),
    }
    return np.column_stack([scores[metric] for metric in CONNECTIVE_METRICS])
