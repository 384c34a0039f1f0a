import io

import pandas as pd
import pytest

from discdash.corpus.formats.sources import files_from_uploads
from discdash.runs.exchange.exports import export_predictions
from discdash.runs.exchange.imports import import_predictions
from discdash.runs.training import train
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.registry import task_named

TASK = task_named("implicit")


@pytest.fixture(scope="module", autouse=True)
def own_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCDASH_HOME", str(tmp_path_factory.mktemp("exports")))
        yield


@pytest.fixture
def run():
    return train(ImplicitConfig(corpus="sample", penalty="l2", cutoff=2))


def exported(run):
    return pd.read_csv(io.BytesIO(export_predictions(run, "csv")))


def imported(table):
    files = files_from_uploads([("edited.csv", table.to_csv(index=False).encode())])
    return import_predictions(files, "sample")


def corrected(table):
    return table.assign(predicted=table["gold"])


@pytest.mark.parametrize("also_edited", [{}, {"is:Temporal": False}])
def test_scores_follow_a_corrected_prediction(run, also_edited):
    edited = imported(corrected(exported(run)).assign(**also_edited))
    assert edited.summary()["mean_f1"] == 100
    assert "predicted was edited" in edited.warnings[0]
    assert TASK.headline_of(edited.predictions(), edited.labels) == "mean multi-class F1"


def test_every_score_of_connectives_follows_a_corrected_prediction():
    run = train(ConnectiveConfig("sample", "string"))
    table = exported(run)
    assert imported(table.astype({"predicted": int})).summary() == run.summary()
    scores = imported(corrected(table)).summary()
    assert run.summary()["accuracy"] < scores["accuracy"] == scores["span_f1"] == 100


def test_a_second_round_of_corrections_counts_too(run):
    first = imported(exported(run)[["doc", "relation", "predicted"]])
    assert imported(corrected(exported(first))).summary()["mean_f1"] == 100


def test_an_untouched_export_keeps_its_yes_or_no_answers(run):
    table = exported(run)
    for saved in (table.round(1), table.assign(predicted=table["predicted"].str.upper())):
        again = imported(saved)
        assert (again.summary(), again.warnings) == (run.summary(), [])
        assert TASK.headline_of(again.predictions(), again.labels) == "mean binary F1"


def test_yes_or_no_answers_can_be_edited_alone(run):
    edited = imported(exported(run).assign(**{"is:Temporal": False}))
    assert (edited.summary()["f1"]["Temporal"], edited.warnings) == (0, [])
