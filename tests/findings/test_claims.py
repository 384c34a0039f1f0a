import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from discdash.findings.claims import Claim, combined, difference, judge, mean_f1, verdict_of

INFINITY = math.inf
DOCUMENTS = np.repeat([f"d{at}" for at in range(40)], 25)
GOLD = np.random.default_rng(0).random(len(DOCUMENTS)) < 0.4


def run_with(wrong):
    table = pd.DataFrame({"doc": DOCUMENTS, "gold": GOLD, "predicted": GOLD ^ wrong})
    splits = {"cv": table, "train": table[:250]}
    return SimpleNamespace(
        id=id(table), task="connectives", has=splits.__contains__, predictions=splits.get
    )


def erring(rate, seed=1):
    return run_with(np.random.default_rng(seed).random(len(GOLD)) < rate)


def claim(first, second, split="cv", **bounds):
    scores = mean_f1({"c": first}, split), mean_f1({"c": second} if second else {})
    return Claim("id", "text", [difference("a − b", scores[:1], scores[1:], **bounds)])


@pytest.mark.parametrize(
    ("low", "high", "above", "below", "verdict"),
    [
        (0.1, 3, 0, INFINITY, "holds"),
        (-0.1, 3, 0, INFINITY, "undecided"),
        (-3, -0.1, 0, INFINITY, "fails"),
        (0, 0, 0, INFINITY, "fails"),  # the same predictions are not better
        (-1, 1.9, -INFINITY, 2, "holds"),
        (-1, 2.1, -INFINITY, 2, "undecided"),  # not significant is not the same as no gain
        (2.1, 5, -INFINITY, 2, "fails"),
        (8, 8, 1, 7, "fails"),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, above, below, verdict):
    assert verdict_of(low, high, above, below) == verdict


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        (["holds", "holds"], "holds"),
        (["holds", "undecided"], "undecided"),
        (["holds", "undecided", "fails"], "fails"),
        ([], "undecided"),
    ],
)
def test_a_claim_is_all_of_its_parts(parts, verdict):
    assert combined(parts) == verdict


def test_verdicts_follow_the_predictions():
    good, bad, alike = erring(0.05), erring(0.3), erring(0.05, seed=2)
    claims = [
        claim(good, bad, above=0),
        claim(bad, good, above=0),
        claim(good, alike, above=0),
        claim(good, good, below=2),
        claim(good, None, above=0),
    ]
    judged = judge(claims, [])
    assert [each["verdict"] for each in judged] == [
        "holds",
        "fails",
        "undecided",
        "holds",
        "not testable",
    ]
    assert judged[4]["untested"] and not judged[4]["comparisons"]
    plain = [100 * f1_score(GOLD, run.predictions("cv")["predicted"]) for run in (good, bad)]
    assert judged[0]["comparisons"][0]["score"][0] == pytest.approx(plain[0] - plain[1], abs=0.01)


def test_more_claims_widen_each_interval():
    one = claim(erring(0.1), erring(0.12, seed=2), above=0)
    alone, among = (judge([one] * n, [])[0]["comparisons"][0]["score"] for n in (1, 10))
    assert among[1] < alone[1] < alone[0] == among[0] < alone[2] < among[2]


def test_the_documents_that_chose_the_runs_do_not_count():
    dev = [f"d{at}" for at in range(10)]
    flattered = claim(erring(0), run_with(np.isin(DOCUMENTS, dev)), above=0)
    assert judge([flattered], [])[0]["verdict"] == "holds"
    [comparison] = judge([flattered], dev)[0]["comparisons"]
    assert (comparison["score"], comparison["documents"]) == ([0, 0, 0], 30)
    assert "needs 5 documents" in judge([flattered], list(DOCUMENTS[:-100]))[0]["untested"]


def test_scores_on_train_are_paired_with_the_same_documents_held_out():
    run = erring(0.2)
    [comparison] = judge([claim(run, run, "train", above=0)], [])[0]["comparisons"]
    assert (comparison["score"], comparison["documents"]) == ([0, 0, 0], 10)
