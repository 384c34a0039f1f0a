"""Han, Leavitt and Balard (2020): tables 1 to 4, both figures and the claims."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import percent
from discdash.evaluation.slices import FALSE_POSITIVE, MISS, error_counts
from discdash.findings.claims import MARGIN, Claim, Counts, Inequality, Term, difference, mean_f1
from discdash.findings.han.cells import (
    PTB_GOLD,
    PTB_PREDICTED,
    UD_GOLD,
    UD_PREDICTED,
    lacks_by_claim,
    set_ups,
)
from discdash.findings.study import (
    Estimate,
    Study,
    cell_record,
    measured_effects,
    rounded,
    scores_by,
)
from discdash.runs.store import Run
from discdash.runs.training import CROSS_VALIDATION
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer

CHANGES = ((PTB_GOLD, UD_GOLD), (UD_GOLD, UD_PREDICTED), (PTB_GOLD, UD_PREDICTED))
COMPARED_METRICS = ("weighted_f1", "span_f1")
PLOTTED = (PTB_GOLD, UD_GOLD, UD_PREDICTED)
FEWER_FEATURES = 3.5  # per cent, in the paper; "about" is read as from half of it to twice it
SHARED_ERRORS = 67  # per cent


def measure(study: Study, representations: Sequence[str]) -> tuple[dict[str, Any], list[Claim]]:
    configs, reasons = set_ups(study.corpus, representations)
    study.leave_out({configs[name]: reason for name, reason in reasons.items()})
    found = study.compute((configs[name] for name in configs if name not in reasons), (0, 0.4))
    runs = {name: found[config] for name, config in configs.items() if config in found}
    if not runs:
        return {}, _claims(runs, reasons)
    summary = next(iter(runs.values())).summary()
    tables = {
        "test": {"connectives": summary["n"], "candidates": summary["candidates"]},
        "cells": [
            {"row": name} | cell_record(run, ("train", "test"), cell_scores)
            for name, run in runs.items()
        ],
        **measured_effects(runs.values()),
        "changes": _changes(runs),
        "errors": [row for name in PLOTTED if name in runs for row in _errors(name, runs[name])],
    }
    return tables, _claims(runs, reasons)


def _changes(runs: Mapping[str, Run]) -> list[dict[str, Any]]:
    possible = [pair for pair in CHANGES if set(pair) <= set(runs)]
    scorer, records = Scorer(task_named("connectives"), ()), []
    comparisons = len(possible) * len(COMPARED_METRICS)
    for before, after in possible:
        record: dict[str, Any] = {"from": before, "to": after}
        for metric in COMPARED_METRICS:
            tables = runs[after].predictions(), runs[before].predictions()
            gap = scorer.differences(*tables, metric, comparisons).iloc[0]
            record[metric] = rounded([gap["difference"], gap["low"], gap["high"]])
        records.append(record | {name: round(gap[name], 4) for name in ("wilcoxon_p", "errors_p")})
    return records


def _errors(name: str, run: Run) -> list[dict[str, Any]]:
    """Test errors for each connective that has any."""
    counts = error_counts(task_named(run.task).with_outcomes(run.predictions()), "connective")
    table = counts.pivot_table("count", "connective", "outcome", aggfunc="sum")
    return [
        {"row": name, "connective": form, "false_positives": int(wrong), "misses": int(missed)}
        for form, wrong, missed in table[[FALSE_POSITIVE, MISS]].itertuples()
        if wrong or missed
    ]


def _claims(runs: Mapping[str, Run], reasons: Mapping[str, str]) -> list[Claim]:
    """A difference is one of exact-span F1."""

    def score(name: str, split: str = CROSS_VALIDATION) -> list[Term]:
        return mean_f1({"connective": runs[name]} if name in runs else {}, split)

    def no_worse(first: str, second: str) -> Inequality:
        return difference(f"{first} − {second}", [score(first)], [score(second)], above=-MARGIN)

    def shared(other: str) -> Inequality:
        pair = [runs[PTB_GOLD], runs[other]] if {PTB_GOLD, other} <= set(runs) else []
        text = f"% of errors per connective that {PTB_GOLD} and {other} have in common"
        return Inequality(text, pair, partial(_shared_errors, pair), above=SHARED_ERRORS)

    gold = [runs[PTB_GOLD], runs[UD_GOLD]] if {PTB_GOLD, UD_GOLD} <= set(runs) else []
    saved = 100 * (1 - gold[1].n_features / gold[0].n_features) if gold else 0.0
    claims = [
        Claim(
            "ud",
            "UD tags do at least as well as PTB tags.",
            [no_worse(UD_GOLD, PTB_GOLD), no_worse(UD_PREDICTED, PTB_PREDICTED)],
        ),
        Claim(
            "features",
            f"UD tags need about {FEWER_FEATURES}% fewer features.",
            [
                Inequality(
                    f"% fewer features in {UD_GOLD} than in {PTB_GOLD}",
                    gold,
                    saved,
                    FEWER_FEATURES / 2,
                    FEWER_FEATURES * 2,
                )
            ],
        ),
        Claim(
            "predicted",
            "Predicted syntax costs little.",
            [no_worse(PTB_PREDICTED, PTB_GOLD), no_worse(UD_PREDICTED, UD_GOLD)],
        ),
        Claim(
            "generalisation",
            "The lin features lose less from train to test than the li features.",
            [
                difference(
                    "loss of li − loss of lin, between training on a document and holding it out",
                    [score(PTB_GOLD, "train"), score("lin")],
                    [score(PTB_GOLD), score("lin", "train")],
                    above=0,
                )
            ],
        ),
        Claim(
            "same-errors",
            "Both frameworks stumble on the same connectives.",
            [shared(UD_GOLD), shared(UD_PREDICTED)],
        ),
    ]
    lacks = lacks_by_claim(reasons)
    return [replace(claim, lacks=lacks[claim.id]) for claim in claims]


def _shared_errors(pair: Sequence[Run]) -> Counts:
    """For each connective the smaller error count, as a share of the two runs' mean total."""
    tables = [run.predictions(CROSS_VALIDATION) for run in pair]
    errors = [table[table["gold"] != table["predicted"]] for table in tables]
    documents = tables[0]["doc"].unique()
    forms = sorted({form for each in errors for form in each["connective"]}) or [""]
    counts = [
        pd.crosstab(each["doc"], each["connective"]).reindex(documents, columns=forms, fill_value=0)
        for each in errors
    ]

    def overlap(totals: np.ndarray) -> np.ndarray:
        common = np.minimum(*np.split(totals, 2, axis=1)).sum(axis=1)
        total = totals.sum(axis=1)
        return np.where(total > 0, percent(2 * common, total), 100)[:, None]

    return pd.concat(counts, axis=1), overlap


def cell_scores(predictions: pd.DataFrame, labels: Sequence[str]) -> dict[str, Estimate]:
    return scores_by(Scorer(task_named("connectives"), labels).scores(predictions), "metric")
