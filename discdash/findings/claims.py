"""Claims as bounds on paired differences, judged on cross-validated predictions."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from discdash.evaluation.bootstrap import FEWEST_DOCUMENTS, Statistic, estimate, f1
from discdash.findings.store import FAILS, HOLDS, NOT_TESTABLE, UNDECIDED
from discdash.findings.study import rounded
from discdash.runs.store import Run
from discdash.runs.training import CROSS_VALIDATION

MARGIN = 2.0
"""In points of F1, the largest difference that a claim of "no better" or "no worse" allows."""

System = Mapping[str, Run]
"""The run that answers for each sense. Connectives have one sense, and any name for it."""

Counts = tuple[pd.DataFrame, Statistic]
"""What each document adds to a quantity, and the function from those counts to the quantity."""


class Term(NamedTuple):
    weight: float
    run: Run
    sense: str
    split: str = CROSS_VALIDATION


@dataclass(frozen=True)
class Inequality:
    """The claim is that a quantity lies above one bound and below another."""

    text: str
    runs: Sequence[Run]  # none, if a cell that it needs was left out
    counts: Callable[[], Counts] | float  # a number is exact, and needs no interval
    above: float = -math.inf
    below: float = math.inf

    @property
    def is_exact(self) -> bool:
        return not callable(self.counts)


@dataclass(frozen=True)
class Claim:
    id: str
    text: str
    comparisons: Sequence[Inequality]
    lacks: Sequence[str] = ()  # why each thing that it needs is missing; "" if it is not

    @property
    def obstacles(self) -> list[str]:
        """Why it cannot be tested."""
        if reasons := list(dict.fromkeys(filter(None, self.lacks))):
            return reasons
        has_runs = self.comparisons and all(each.runs for each in self.comparisons)
        return [] if has_runs else ["It needs cells that were left out, or that failed."]


def verdict_of(low: float, high: float, above: float, below: float) -> str:
    if above < low and high < below:
        return HOLDS
    return FAILS if high <= above or low >= below else UNDECIDED


def combined(verdicts: Sequence[str]) -> str:
    """A claim holds if all its parts do, and fails if any does."""
    if FAILS in verdicts:
        return FAILS
    return HOLDS if set(verdicts) == {HOLDS} else UNDECIDED


def mean_f1(system: System, split: str = CROSS_VALIDATION) -> list[Term]:
    return [Term(1 / len(system), run, sense, split) for sense, run in system.items()]


def difference(
    text: str, plus: Sequence[Sequence[Term]], minus: Sequence[Sequence[Term]], **bounds: float
) -> Inequality:
    """The sum of some scores less the sum of others."""
    terms = [term for score in plus for term in score]
    terms += [term._replace(weight=-term.weight) for score in minus for term in score]
    runs = [term.run for term in terms] if all([*plus, *minus]) else []
    return Inequality(text, runs, partial(_weighted_f1, terms), **bounds)


def _weighted_f1(terms: Sequence[Term]) -> Counts:
    weights = np.array([term.weight for term in terms])

    def total(counts: np.ndarray) -> np.ndarray:
        scores = f1(counts[:, 0::3], counts[:, 1::3], counts[:, 2::3])
        # Equal scores must cancel exactly, or rounding error would decide a verdict.
        return np.round(scores @ weights, 9)[:, None]

    tables = [_f1_counts(term) for term in terms]
    joined = pd.concat(tables, axis=1).fillna(0)
    # Scores on a split are paired with others on that split's documents only.
    for term, table in zip(terms, tables, strict=True):
        if term.split != CROSS_VALIDATION:
            joined = joined.loc[joined.index.intersection(table.index)]
    return joined, total


def _f1_counts(term: Term) -> pd.DataFrame:
    table = term.run.predictions(term.split)
    if term.run.task == "implicit":
        gold, predicted = table["gold"] == term.sense, table[f"is:{term.sense}"]
    else:
        gold, predicted = table["gold"], table["predicted"]
    counts = pd.DataFrame({"hits": gold & predicted, "gold": gold, "predicted": predicted})
    return counts.groupby(table["doc"]).sum()


def runs_to_cross_validate(claims: Sequence[Claim]) -> list[Run]:
    needed = {
        run.id: run
        for claim in claims
        if not claim.obstacles
        for comparison in claim.comparisons
        if not comparison.is_exact
        for run in comparison.runs
    }
    return list(needed.values())


def judge(claims: Sequence[Claim], excluded: Sequence[str]) -> list[dict[str, Any]]:
    """Each claim with its verdict. All the intervals of `claims` share one 5% chance of error.

    The `excluded` documents are dev's: they chose the best runs, and so would flatter them.
    """
    obstacles = [claim.obstacles or _fold_obstacles(claim, excluded) for claim in claims]
    testable = [claim for claim, reasons in zip(claims, obstacles, strict=True) if not reasons]
    intervals = sum(not each.is_exact for claim in testable for each in claim.comparisons)
    judged = []
    for claim, reasons in zip(claims, obstacles, strict=True):
        parts = [] if reasons else claim.comparisons
        measured = [_measure(comparison, excluded, intervals) for comparison in parts]
        verdict = NOT_TESTABLE if reasons else combined([each["verdict"] for each in measured])
        judged.append(
            {
                "id": claim.id,
                "claim": claim.text,
                "verdict": verdict,
                "untested": " ".join(reasons),
                **({"reasons": reasons} if reasons else {}),
                "comparisons": measured,
            }
        )
    return judged


def _fold_obstacles(claim: Claim, excluded: Sequence[str]) -> list[str]:
    for run in runs_to_cross_validate([claim]):
        if not run.has(CROSS_VALIDATION):
            return [f"{run.label} could not be cross-validated."]
        if len(set(run.predictions(CROSS_VALIDATION)["doc"]) - set(excluded)) < FEWEST_DOCUMENTS:
            return [f"An interval needs {FEWEST_DOCUMENTS} documents outside dev."]
    return []


def _measure(comparison: Inequality, excluded: Sequence[str], intervals: int) -> dict[str, Any]:
    if callable(comparison.counts):
        counts, statistic = comparison.counts()
        counts = counts[~counts.index.isin(excluded)].sort_index()
        found = estimate(counts.index.to_series(), counts.to_numpy(float), statistic, intervals)
        value, low, high = (float(found[name][0]) for name in ("value", "low", "high"))
        documents = len(counts)
    else:
        value = low = high = comparison.counts
        documents = None
    bounds = {"above": comparison.above, "below": comparison.below}
    return {
        "text": comparison.text,
        "score": rounded([value, low, high]),
        **{name: bound if math.isfinite(bound) else None for name, bound in bounds.items()},
        "documents": documents,
        "verdict": verdict_of(low, high, **bounds),
    }
