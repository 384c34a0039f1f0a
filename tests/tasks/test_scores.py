import json

import numpy as np
import pytest
from prediction_tables import CONNECTIVES, IMPLICIT, LABELS, connective_table, implicit_table
from scipy import stats
from sklearn import metrics

from discdash.runs.config import config_from_dict
from discdash.tasks.wording import describe


def test_implicit_scores_equal_scikit_learn():
    table = implicit_table()
    scores = IMPLICIT.scores(table).set_index(["sense", "metric"])
    expected = {
        ("all", "macro_f1"): metrics.f1_score(table.gold, table.predicted, average="macro"),
        ("all", "accuracy"): metrics.accuracy_score(table.gold, table.predicted),
    }
    for label in LABELS:
        gold, decided = table.gold == label, table[f"is:{label}"]
        expected[label, "f1"] = metrics.f1_score(gold, decided)
        expected[label, "precision"] = metrics.precision_score(gold, decided)
        expected[label, "recall"] = metrics.recall_score(gold, decided)
        expected[label, "baseline_f1"] = metrics.f1_score(gold, np.ones(len(gold), bool))
        assert scores.n[label, "f1"] == gold.sum()
    for metric in ("f1", "precision", "recall", "baseline_f1"):
        expected["all", f"mean_{metric}"] = np.mean([expected[label, metric] for label in LABELS])
    assert (scores.value / 100).to_dict() == pytest.approx(expected)
    assert ((scores.low < scores.value) & (scores.value < scores.high)).all()


@pytest.mark.parametrize("rows", ["gold | ~gold", "gold", "~gold", "gold & accepted"])
def test_connective_scores_equal_scikit_learn(rows):
    table = connective_table().query(rows)
    listed = table[table.candidate]
    spans = metrics.precision_recall_fscore_support(
        table.gold, table.predicted, average="binary", zero_division=0
    )
    expected = {
        **dict(zip(("span_precision", "span_recall", "span_f1"), spans[:3], strict=True)),
        "candidate_recall": metrics.recall_score(table.gold, table.candidate, zero_division=0),
        "accuracy": metrics.accuracy_score(listed.gold, listed.accepted),
        **{
            f"{kind}_f1": metrics.f1_score(listed.gold, listed.accepted, average=kind)
            for kind in ("macro", "micro", "weighted")
        },
    }
    scores = CONNECTIVES.scores(table).set_index("metric")
    assert (scores.value / 100).to_dict() == pytest.approx(expected)
    assert (scores.n["span_f1"], scores.n["accuracy"]) == (table.gold.sum(), len(listed))


def test_summaries_repeat_the_tables():
    table = implicit_table()
    summary = IMPLICIT.summary(table)
    values = IMPLICIT.scores(table).set_index(["sense", "metric"]).value.round(2)
    for metric in ("f1", "precision", "recall", "baseline_f1"):
        assert summary[metric] == {label: values[label, metric] for label in LABELS}
    for metric in ("mean_f1", "macro_f1", "accuracy"):
        assert summary[metric] == values["all", metric]
    spans = connective_table()
    values = CONNECTIVES.scores(spans).set_index("metric").value.round(2).to_dict()
    sizes = {"n": spans.gold.sum(), "candidates": spans.candidate.sum()}
    summary = CONNECTIVES.summary(spans)
    assert summary.pop("baseline")["span_recall"] == values["candidate_recall"]
    assert summary == values | sizes


def test_interval_is_scipy_bootstrap_over_documents():
    table = implicit_table()
    # Whole documents are right or wrong, so resampling examples would give a far narrower one.
    table["predicted"] = table.gold.where(table.doc < "d3", "Other")
    shares = (table.gold == table.predicted).groupby(table.doc).mean() * 100
    plain = stats.bootstrap([shares], np.mean, method="percentile", rng=0).confidence_interval
    ours = IMPLICIT.scores(table).set_index("metric").loc["accuracy"]
    assert (ours.low, ours.high) == pytest.approx(plain, abs=5)
    assert ours.high - ours.low > 30


@pytest.mark.parametrize("documents", [1, 20_000])
def test_one_document_or_one_for_each_example_gives_the_binomial_interval(documents):
    table = implicit_table(size=20_000, documents=documents)
    right = int((table.gold == table.predicted).sum())
    exact = stats.binomtest(right, len(table)).proportion_ci()
    ours = IMPLICIT.scores(table).set_index("metric").loc["accuracy"]
    assert (ours.low / 100, ours.high / 100) == pytest.approx(exact, abs=0.001)


def test_a_sense_with_no_examples_stays_out_of_the_means():
    table = implicit_table(skill=1).query("gold != 'Comparison'")
    summary = IMPLICIT.summary(table)
    assert summary["support"]["Comparison"] == 0
    assert (summary["mean_f1"], summary["macro_f1"]) == (100, 100)


def test_a_sense_that_the_model_never_learned_counts_against_accuracy():
    table = implicit_table(skill=1, size=10)
    table.loc[0, "gold"] = "Other"
    assert IMPLICIT.summary(table)["accuracy"] == 90


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [0, 1, 2, 7])
def test_tiny_splits_give_finite_scores(size):
    relations, spans = implicit_table().head(size), connective_table().head(size)
    json.dumps([IMPLICIT.summary(relations), CONNECTIVES.summary(spans)], allow_nan=False)
    for scores in (IMPLICIT.scores(relations), CONNECTIVES.scores(spans)):
        assert scores[["value", "low", "high"]].stack().between(0, 100).all()


@pytest.mark.parametrize("task", ["implicit", "connectives", "explicit", "relations"])
def test_the_shipped_network_is_described_by_no_setting_of_other_models(task):
    assert describe(config_from_dict(task, {"preset": "shipped"})) == "the demo's network"
