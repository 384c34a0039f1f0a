import io

import pandas as pd
import pytest

from discdash.corpus.formats.sources import files_from_uploads
from discdash.runs.exchange.exports import export_predictions
from discdash.runs.exchange.imports import import_predictions
from discdash.runs.training import train
from discdash.runs.trash import delete_run
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.registry import task_named

TASK = task_named("implicit")


@pytest.fixture
def run(home):
    return train(ImplicitConfig(corpus="sample", penalty="l2", cutoff=2))


def exported(run):
    return pd.read_csv(io.BytesIO(export_predictions(run, "csv")))


def imported(table):
    files = files_from_uploads([("edited.csv", table.to_csv(index=False).encode())])
    return import_predictions(files, "sample")


def corrected(table):
    return table.assign(predicted=table["gold"])


def without_probabilities(table):
    return table.filter(regex="^(?![pq]:)")


@pytest.mark.parametrize("evidence", ["probabilities", "rounded", "the stored run"])
def test_scores_follow_a_corrected_prediction(run, evidence):
    table = exported(run)
    if evidence == "the stored run":
        table = without_probabilities(table)
    else:
        delete_run(run.id)
    edited = imported(corrected(table.round(2) if evidence == "rounded" else table))
    assert edited.summary()["mean_f1"] == 100
    assert "predicted was edited" in edited.warnings[0]
    assert TASK.headline_of(edited.predictions(), edited.labels) == "mean multi-class F1"


def test_a_second_round_of_corrections_counts_too(run):
    first = imported(exported(run)[["doc", "relation", "predicted"]])
    assert imported(corrected(exported(first))).summary()["mean_f1"] == 100


def test_an_untouched_export_keeps_its_yes_or_no_answers(run):
    for table in (exported(run), exported(run).round(1), without_probabilities(exported(run))):
        again = imported(table)
        assert (again.summary(), again.warnings) == (run.summary(), [])
        assert TASK.headline_of(again.predictions(), again.labels) == "mean binary F1"


def test_edited_yes_or_no_answers_are_kept(run):
    edited = imported(corrected(exported(run)).assign(**{"is:Temporal": False}))
    assert (edited.summary()["f1"]["Temporal"], edited.warnings) == (0, [])
