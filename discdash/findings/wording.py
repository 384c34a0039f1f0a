"""Findings in words and tables, the same on the page, on the command line and in the docs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from discdash.files.shell import shell_line
from discdash.findings.store import Findings
from discdash.representations.catalogue import ENCODER_VECTORS
from discdash.representations.library import SHIPPED
from discdash.runs.effects import TITLE, Effects
from discdash.runs.folds import FOLDS


@dataclass(frozen=True)
class Table:
    name: str  # for files
    title: str
    caption: str
    shown: pd.DataFrame
    numbers: pd.DataFrame | None = None  # the same with one number a cell, where they differ
    published: pd.DataFrame | None = None
    is_detail: bool = False  # a page folds it away
    about: Mapping[str, str] = field(default_factory=dict)  # what its columns leave unsaid


def with_interval(score: Sequence[float], signed: bool = False) -> str:
    if not signed:
        return "{:.1f} ({:.1f}–{:.1f})".format(*score)
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*score).replace("-", "−")


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "below 0.001"


def numbers_of(score: Sequence[float]) -> dict[str, float]:
    return dict(zip(("value", "low", "high"), score, strict=True))


def evidence(comparison: Mapping[str, Any]) -> tuple[str, str]:
    """What was measured, and what the claim needs it to be."""
    is_share = comparison["text"].startswith("%")
    if comparison["documents"] is None:
        measured = f"{comparison['score'][0]:.1f}, exactly".replace("-", "−")
    else:
        measured = with_interval(comparison["score"], signed=not is_share)
    bounds = (side for side in ("above", "below") if comparison[side] is not None)
    needs = " and ".join(f"{side} {comparison[side]:g}" for side in bounds)
    return measured, needs.replace("-", "−")


def claims_table(findings: Findings) -> Table:
    rows, numbers = [], []
    for claim in findings["claims"]:
        about = {"Claim": claim["claim"], "Verdict": claim["verdict"]}
        if claim["untested"]:
            rows.append(about | {"Comparison": claim["untested"], "Measured": "", "Needs": ""})
            numbers.append(about)
        for at, comparison in enumerate(claim["comparisons"]):
            measured, needs = evidence(comparison)
            part = {"Comparison": comparison["text"], "Measured": measured, "Needs": needs}
            rows.append((dict.fromkeys(about, "") if at else about) | part)
            bounds = {name: comparison[name] for name in ("above", "below", "documents")}
            score = numbers_of(comparison["score"])
            numbers.append(about | {"Comparison": comparison["text"]} | score | bounds)
    about = {"metric": _claims_metric(findings), "split": "cross-validation"}
    shown = pd.DataFrame(rows)
    return Table("claims", "Claims", rule(findings), shown, pd.DataFrame(numbers), about=about)


def _claims_metric(findings: Findings) -> str:
    return "exact-span F1" if findings["paper"] == "han" else "mean binary F1 over the senses"


def rule(findings: Findings) -> str:
    """How the verdicts were reached."""
    sizes = [
        comparison["documents"]
        for claim in findings["claims"]
        for comparison in claim["comparisons"]
        if comparison["documents"]
    ]
    if not sizes:
        return "No claim could be tested on cross-validated predictions."
    score = _claims_metric(findings)
    widened = f", and widened for {len(sizes)} comparisons (Bonferroni)" if len(sizes) > 1 else ""
    return (
        f"Differences are in points of {score}, from {FOLDS}-fold cross-validation, scored on up "
        f"to {max(sizes):,} documents: all of train and test, but not dev, where choices are made. "
        f"The 95% intervals are paired{widened}. "
        "A claim holds if every interval lies where it needs to, fails if one lies wholly "
        "elsewhere, and is otherwise undecided. A claim of no gain or no loss is allowed "
        f"{findings['margin']:g} points."
    )


def caveats(findings: Findings) -> list[str]:
    """What a reader should know before setting these results beside the paper's."""
    if not findings["cells"]:
        own = []
    elif findings["paper"] == "han":
        own = [
            "“Gold” is the corpus's own syntax, and “predicted” the parser's on the same tokens, "
            "in training and in testing. One parser predicts both tag sets. The shipped one is "
            "small, and a stronger one should cost less.",
            "The verdicts use exact-span F1, in which differences are larger than in the paper's "
            "weighted F1. The tables give both.",
            "The penalty's strength is chosen on dev, not by the paper's ten-fold "
            "cross-validation. The li features are reconstructed from the paper's description.",
        ]
    else:
        rarest = min(findings["examples"], key=lambda counts: counts["test"])
        own = [
            f"{rarest['sense']} has {rarest['test']} test examples. Single test scores can mean "
            "little, which is why the verdicts rest on cross-validation.",
            "In the extra features, open lexicons stand in for Levin's classes, MPQA and the "
            "General Inquirer, unless the originals were added.",
        ]
        named = findings["representations"]
        if shipped := [each for each in findings["coverage"] if each["representation"] in SHIPPED]:
            own.append(_on_better_vectors(findings))
        if shipped and named:
            own.append(f"“Best” is chosen among one-hot and these alone: {', '.join(named)}.")
    return [*findings["notes"], *own]


def _on_better_vectors(findings: Findings) -> str:
    """Whether the shipped vectors' small text explains a result, as far as it was measured."""
    text = "The shipped clusters and embeddings were induced from far less text than the paper's."
    better = [each for each in findings.get("effects", ()) if each["level"] == ENCODER_VECTORS]
    if not better:
        return f"{text} A claim that does not hold here may hold with those."
    [effect] = better
    gap = with_interval([effect[end] for end in ("difference", "low", "high")], signed=True)
    if effect["low"] > 0:
        verdict = "So a claim that does not hold here may hold with better vectors."
    else:
        verdict = "So more text alone does not clearly put vectors ahead of one-hot words here."
    return (
        f"{text} RoBERTa's own word vectors come from far more; across the grid, they score {gap} "
        f"against one-hot words. {verdict}"
    )


def effects_in(findings: Findings) -> Effects | None:
    """Findings stored by a release before 0.2 have none."""
    if "effects" not in findings:
        return None
    return Effects(effects=findings["effects"], **findings["about_effects"])


def effects_table(findings: Findings) -> Table | None:
    if not (found := effects_in(findings)):
        return None
    shown = pd.DataFrame(
        {
            "Effect": each["name"],
            "Points": with_interval([each["difference"], each["low"], each["high"]], signed=True),
            "Pairs": each["pairs"],
        }
        for each in found.effects
    )
    caption = " ".join([found.sentence, "Scored on test.", found.method(), *found.notes])
    return Table("effects", TITLE, caption, shown)


def left_out_table(findings: Findings) -> Table | None:
    by_reason: dict[str, list[str]] = {}
    for each in findings["left_out"]:
        by_reason.setdefault(each["reason"], []).append(each["cell"])
    rows = [
        {"Cells": len(cells), "First": cells[0], "Why": reason}
        for reason, cells in by_reason.items()
    ]
    caption = "Cells that this corpus or installation cannot support, or that failed."
    return Table("left-out", "Left out", caption, pd.DataFrame(rows)) if rows else None


def sweep_command(paper: str, corpus: str, representations: Sequence[str] = ()) -> str:
    named = [word for name in representations for word in ("--representation", name)]
    return shell_line(["discdash", "sweep", "--preset", paper, "--corpus", corpus, *named])
