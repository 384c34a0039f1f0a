"""Runs of every task and classifier, as release 3e67c4c wrote them. The zip is never rebuilt.

They were trained on the corpus `excerpt`. Some read with `tiny-roberta`, a RoBERTa of two layers
with random weights, which they name by a path relative to the data folder.
`runs-3e67c4c.json` has their ids and the scores that the release gave them.
"""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import discdash
from discdash import encoders
from discdash.corpus.library import load_corpus
from discdash.runs.identity import run_id
from discdash.sweeps.cells import Cell, sweep

ARCHIVE = Path(__file__).with_name("runs-3e67c4c.zip")
RUNS = json.loads(ARCHIVE.with_suffix(".json").read_text("utf-8"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("stored-runs"))
    return folder


@pytest.fixture(autouse=True)
def inside_folder(folder, monkeypatch):
    monkeypatch.setenv("DISCDASH_HOME", str(folder))
    monkeypatch.chdir(folder)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_keeps_its_id_and_scores(name):
    run, then = discdash.open_run(RUNS[name]["run"]), RUNS[name]["test"]
    now = run.summary("test")
    assert {key: now[key] for key in then} == then
    assert run.imported or run_id(run.config) == run.id


@pytest.mark.parametrize("name", [name for name in RUNS if not name.startswith("imported")])
def test_a_runs_model_still_predicts_what_it_did(name, monkeypatch):
    run = discdash.open_run(RUNS[name]["run"])
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)  # the plain install
    then = run.predictions("test")
    now = run.model().predict(load_corpus("excerpt").split("test"))
    pd.testing.assert_frame_equal(now[then.columns], then, atol=1e-3, check_dtype=False)


def test_a_sweep_finds_a_stored_finetuned_run_without_torch(monkeypatch):
    run = discdash.open_run(RUNS["finetuned"]["run"])
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    [outcome] = sweep([Cell(run.config)], runner=pytest.fail)
    assert (outcome.state, outcome.run.id) == ("cached", run.id)
