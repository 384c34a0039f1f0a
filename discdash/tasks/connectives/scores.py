"""What each span adds to the scores of connectives, and Han et al.'s test."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import f1, percent
from discdash.evaluation.pairing import agree, paired
from discdash.evaluation.significance import wilcoxon_p
from discdash.tasks.task import Counted, Score

KEY = ["doc", "start", "end"]
SPAN_METRICS = ("span_f1", "span_precision", "span_recall", "candidate_recall")
CANDIDATE_METRICS = ("accuracy", "macro_f1", "micro_f1", "weighted_f1")
CONNECTIVE_METRICS = SPAN_METRICS + CANDIDATE_METRICS


def connective_counts(table: pd.DataFrame, labels: Sequence[str]) -> Counted:
    gold, predicted, listed, accepted = (
        table[column].to_numpy(bool) for column in ("gold", "predicted", "candidate", "accepted")
    )
    spans = [gold, predicted, gold & predicted]
    candidates = [listed, listed & gold, listed & accepted, listed & gold & accepted]
    scores = [Score(metric, int(gold.sum())) for metric in SPAN_METRICS]
    scores += [Score(metric, int(listed.sum())) for metric in CANDIDATE_METRICS]
    sizes = {"candidates": int(listed.sum())}
    return Counted(np.column_stack(spans + candidates), _statistic, scores, sizes)


def _statistic(totals: np.ndarray) -> np.ndarray:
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


def every_candidate(table: pd.DataFrame) -> pd.DataFrame:
    """The baseline that accepts every candidate. Of overlapping ones, the longest is kept."""
    spans = table[KEY].to_numpy().tolist()
    is_candidate, kept = table["candidate"].to_numpy(bool), np.zeros(len(table), bool)
    taken: set[tuple[str, int]] = set()
    for at in np.argsort((table["start"] - table["end"]).to_numpy(), kind="stable"):
        document, start, end = spans[at]
        words = [(document, position) for position in range(start, end)]
        if is_candidate[at] and taken.isdisjoint(words):
            taken.update(words)
            kept[at] = True
    return table.assign(accepted=is_candidate, predicted=kept)


def paired_spans(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Candidate lists may differ. A span that a run never considered is one that it rejects."""

    def with_spans_of(other: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
        unseen = other.assign(candidate=False, probability=0.0, accepted=False, predicted=False)
        return pd.concat([own, unseen]).drop_duplicates(KEY).sort_values(KEY)

    if not agree(first, second, KEY):
        gold_spans = [each[each["gold"]].sort_values(KEY) for each in (first, second)]
        paired(gold_spans[0], gold_spans[1], KEY)  # raises if they are not the same
        first, second = with_spans_of(second, first), with_spans_of(first, second)
    return paired(first, second, ["gold"])


def wilcoxon_tests(a: pd.DataFrame, b: pd.DataFrame) -> dict[str, list[float]]:
    """`wilcoxon_p` is the paper's test on two models' outputs: does one accept more candidates?

    `errors_p` is the same test on their errors: is one right more often?
    """
    gaps = a["accepted"].to_numpy(float) - b["accepted"].to_numpy(float)
    error_gaps = np.where(a["gold"], gaps, -gaps)
    return {"wilcoxon_p": [wilcoxon_p(gaps)], "errors_p": [wilcoxon_p(error_gaps)]}
