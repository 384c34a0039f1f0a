"""Calibrate a tier's model of implicit relations on dev, and score it on gold arguments."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from discdash.build.pair_data import Pair, allowed_by, log_shares, pairs_of
from discdash.corpus.model import PDTB_SENSES, Corpus
from discdash.corpus.senses import likeliest_sense
from discdash.evaluation.bootstrap import estimate, f1, percent, point_scores
from discdash.evaluation.calibration import calibration_error
from discdash.files.paths import data_dir
from discdash.pipeline.answers import LINKS, UNSURE_MARGIN
from discdash.pipeline.pairs import Calibration, Scorer
from discdash.tasks.implicit.cues import READINGS

_TOPS = np.array([allowed_by(sense) for sense in PDTB_SENSES]).T  # readings by top-level senses
_MOST_LOST = 0.04  # of dev's implicit relations in GUM, to "no relation"
_SHIFTS = np.arange(0, -6, -0.25)
_GRID = (0.0, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Scored:
    """Gold pairs with a model's raw scores."""

    documents: pd.Series
    pairs: Sequence[Pair]
    scores: np.ndarray

    def only(self, kept: Sequence[bool]) -> "Scored":
        rows = np.flatnonzero(kept).tolist()
        return Scored(self.documents.iloc[rows], [self.pairs[at] for at in rows], self.scores[rows])

    @property
    def related(self) -> "Scored":
        return self.only([bool(pair.sense) for pair in self.pairs])

    @property
    def across(self) -> "Scored":
        return self.only([not pair.within for pair in self.pairs])

    @property
    def gold(self) -> np.ndarray:
        return np.array([PDTB_SENSES.index(pair.sense.split(".")[0]) for pair in self.pairs])

    def readings(self, calibration: Calibration) -> np.ndarray:
        return calibration.readings(self.scores, [pair.within for pair in self.pairs])

    def counts(self, predicted: np.ndarray) -> np.ndarray:
        wanted, given = np.eye(len(PDTB_SENSES), dtype=int)[[self.gold, predicted]]
        return np.hstack([wanted * given, wanted, given])

    def called_unrelated(self, calibration: Calibration) -> np.ndarray:
        none = calibration.no_relation(self.scores)
        return none > (1 - none) * (self.readings(calibration) @ _TOPS).max(axis=1)


def scored_sets(scorer: Scorer, corpora: Mapping[str, Corpus], split: str) -> dict[str, Scored]:
    """The corpora that have this split, and the model-written pairs with an obvious sense."""
    found = {
        name: [
            (document.id, pair)
            for document in corpora[name].split(split)
            for pair in pairs_of([document], *LINKS)
        ]
        for name in ("gum", "discogem")
    }
    with (data_dir() / "models" / "obvious-pairs.tsv").open(encoding="utf-8") as stream:
        found["obvious"] = [
            (row["arg1"], Pair(row["arg1"], row["arg2"], False, row["sense"], "implicit"))
            for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["split"] == split
        ]
    return {
        name: Scored(pd.Series(ids), pairs, scorer([pair[:3] for pair in pairs]))
        for name, rows in found.items()
        if rows
        for ids, pairs in [zip(*rows, strict=True)]
    }


def calibrate(dev: Mapping[str, Scored], corpora: Mapping[str, Corpus]) -> Calibration:
    """The prior with the best mean macro F1 over the dev sets, and a cautious "no relation"."""
    gum, discogem = (pairs_of(corpora[x].split("train"), "implicit") for x in ("gum", "discogem"))
    across, within = (log_shares([x for x in gum if x.within == each]) for each in (False, True))
    own_priors = {"gum": across, "discogem": log_shares(discogem)}
    related = {name: each.related for name, each in dev.items()}

    def surprise(scale: float) -> float:
        total = 0.0
        for name, prior in own_priors.items():
            calibration = Calibration(scale, prior.tolist(), within.tolist(), 0)
            shares = related[name].readings(calibration) @ _TOPS
            total -= np.log(shares[np.arange(len(shares)), related[name].gold]).sum()
        return total

    def quality(calibration: Calibration) -> float:
        guesses = ((x, (x.readings(calibration) @ _TOPS).argmax(axis=1)) for x in related.values())
        # A score's noise falls with the root of its size, so the few obvious pairs count less.
        return sum(
            len(guess) ** 0.5 * point_scores(each.counts(guess), _statistic)[1]
            for each, guess in guesses
        )

    scale = float(minimize_scalar(surprise, bounds=(0.1, 3), method="bounded").x)
    options = []
    for mix, levelling in product(_GRID, _GRID):
        mixed = np.log(mix * np.exp(across) + (1 - mix) * np.exp(own_priors["discogem"]))
        priors = (_levelled(each, levelling).round(4).tolist() for each in (mixed, within))
        options.append(Calibration(round(scale, 4), next(priors), next(priors), 0))
    best, joined = max(options, key=quality), related["gum"].across
    shifted = [best._replace(none_shift=float(shift)) for shift in _SHIFTS]
    return next(
        (x for x in shifted if joined.called_unrelated(x).mean() <= _MOST_LOST), shifted[-1]
    )


def _levelled(prior: np.ndarray, amount: float) -> np.ndarray:
    """At 1 the four top-level senses are equally likely; the shares within each stay."""
    return prior - amount * _TOPS @ logsumexp(prior[:, None], b=_TOPS, axis=0)


def _statistic(totals: np.ndarray) -> np.ndarray:
    hits, wanted, given = np.hsplit(totals, 3)
    accuracy = percent(hits.sum(axis=1), wanted.sum(axis=1))
    return np.column_stack([accuracy, f1(hits, wanted, given).mean(axis=1)])


def pair_scores(scored: Scored, calibration: Calibration) -> dict[str, Any]:
    """Four-way scores where there is a relation, and how often "no relation" is the answer."""
    related = scored.related
    readings = related.readings(calibration)
    shares, gold = readings @ _TOPS, related.gold
    right, ranked = shares.argmax(axis=1) == gold, np.sort(shares, axis=1)
    unsure = ranked[:, -1] - ranked[:, -2] < UNSURE_MARGIN
    lost = related.called_unrelated(calibration) & [not pair.within for pair in related.pairs]
    finer = [
        likeliest_sense(dict(zip(READINGS, row, strict=True))).split(".")[:2]
        == pair.sense.split(".")[:2]
        for row, pair in zip(readings.tolist(), related.pairs, strict=True)
        if "." in pair.sense
    ]
    unrelated = scored.across.only([not pair.sense for pair in scored.across.pairs])
    outcomes = {
        "level_2_accuracy": finer,
        "right_answer": right & ~lost,
        "unsure": unsure,
        "accuracy_when_sure": right[~unsure],
        "related_called_unrelated": related.across.called_unrelated(calibration),
        "unrelated_called_unrelated": unrelated.pairs and unrelated.called_unrelated(calibration),
    }

    def intervals(predicted: np.ndarray) -> dict[str, Any]:
        found = estimate(related.documents, related.counts(predicted), _statistic)
        return {
            name: {part: round(float(values[at]), 2) for part, values in found.items()}
            for at, name in enumerate(("accuracy", "macro_f1"))
        }

    return {
        "n": len(gold),
        **intervals(shares.argmax(axis=1)),
        "majority": intervals(np.full(len(gold), np.bincount(gold).argmax())),
        "calibration_error": round(calibration_error(ranked[:, -1], right), 2),
        **{name: round(100 * float(np.mean(x)), 2) for name, x in outcomes.items() if len(x)},
    }
