import csv
import json
from dataclasses import replace
from statistics import fmean

import pytest
from sweep_support import in_process
from toy_store import relabelled, store_toy
from toy_task import toy_task  # noqa: F401

from discdash.across.models import model_of, read_model, written
from discdash.corpus.library import corpus_digest
from discdash.runs.store import list_runs, open_run
from discdash.runs.training import train
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.registry import TASKS, task_named
from discdash.tasks.scoring import Scorer
from discdash.ui.task_views import view_of

QUICK = ImplicitConfig(corpus="toy", penalty="l2")
MODEL = ("--model", "penalty=l2")


@pytest.fixture(autouse=True)
def corpora(home, monkeypatch):
    for module in ("across", "sweep"):
        monkeypatch.setattr(f"discdash.cli.{module}.choose_runner", lambda *given: in_process)
    store_toy()
    store_toy("other", seed=1)


def rows_of(cli, view, *arguments):
    status, out, err = cli(view, *arguments, "--json")
    assert status == 0, err
    return json.loads(out)[view]


def test_a_transfer_table_has_each_runs_own_scores_and_is_written_in_every_format(cli, tmp_path):
    files = [tmp_path / f"table.{extension}" for extension in ("svg", "csv", "tex")]
    outputs = [word for file in files for word in ("--output", file)]
    rows = rows_of(cli, "transfer", "implicit", "toy", "other", "--together", *MODEL, *outputs)
    assert [(row["trained_on"], row["tested_on"]) for row in rows] == [
        (trained, tested)
        for trained in ("toy", "other", "toy + other")
        for tested in ("toy", "other")
    ]
    for row in rows:
        run = open_run(row["run"])
        table = run.predictions("test", corpus_digest(row["tested_on"]))
        scores = (
            Scorer(task_named("implicit"), run.labels).scores(table).set_index(["sense", "metric"])
        )
        for ours, theirs in (("score", "mean_f1"), ("baseline", "mean_baseline_f1")):
            expected = scores.loc[("all", theirs), ["value", "low", "high"]].tolist()
            found = [row[ours], row[f"{ours}_low"], row[f"{ours}_high"]]
            assert found == pytest.approx(expected)  # rounded only when shown
        assert row["gain"] == pytest.approx(row["score"] - row["baseline"], abs=0.011)
    svg, table, latex = (file.read_text("utf-8-sig") for file in files)
    assert f">{rows[1]['score']:.1f}<" in svg and "always yes: 40.0" in svg
    assert [float(x["score"]) for x in csv.DictReader(table.splitlines())] == [
        row["score"] for row in rows
    ]
    assert "Baseline: always yes & 40.0 (40.0 to 40.0) & 40.0" in latex and "% Split: test" in latex


def test_mismatches_are_named_and_an_unlearned_label_counts_against_the_model(cli):
    store_toy("odd", seed=2, change=relabelled({"Temporal": "Odd"}))
    senses = {sense: sense.upper() for sense in train(QUICK).labels}
    store_toy("alien", change=relabelled(senses))
    tests = ["--test", "odd", "--test", "alien", "--test", "sample"]
    own, odd, alien, sample = rows_of(cli, "transfer", "implicit", "toy", *MODEL, *tests)
    assert [x["mismatch"] for x in (own, odd, sample)] == ["", "other labels", "other language"]
    over_three = open_run(odd["run"]).summary("test", corpus_digest("odd"))["mean_f1"]
    assert odd["score"] == pytest.approx(over_three * 3 / 4, abs=0.02)
    assert alien["score"] is None and "do not match at all" in alien["note"]


def test_a_curve_averages_its_seeds_and_is_compared_on_the_same_draws(cli, tmp_path):
    second = ("--model", "penalty=l2 composition=product")
    options = ("--shares", "30,100", "--seeds", "2", "--output", tmp_path / "curves.svg")
    rows = rows_of(cli, "curves", "implicit", "toy", *MODEL, *second, *options)
    assert [(x["share"], x["documents"], x["seeds"]) for x in rows[::2]] == [
        (30, 3, 2),
        (100, 10, 1),
    ]
    for row in rows:
        alone = [open_run(each).summary()["mean_f1"] for each in row["runs"].split()]
        assert row["score"] == pytest.approx(fmean(alone), abs=0.011)
        assert (row["worst_seed"], row["best_seed"]) == pytest.approx(
            (min(alone), max(alone)), abs=0.006
        )
        assert row["score_low"] < row["score"] < row["score_high"]
    assert rows[0]["difference"] is None
    assert rows[1]["difference"] == pytest.approx(rows[1]["score"] - rows[0]["score"], abs=0.011)
    assert "onehot · product" in (tmp_path / "curves.svg").read_text("utf-8")


@pytest.mark.usefixtures("toy_task")
@pytest.mark.parametrize("task", ["connectives", "toy"])
def test_other_tasks_have_both_from_a_sweep_file(cli, tmp_path, task):
    (grid := tmp_path / "grid.toml").write_text(
        f'corpus = "toy"\non = ["toy", "other"]\nshare = [50, 100]\nshare_seed = [0, 1]\n[[{task}]]'
    )
    files = tmp_path / "transfer.csv", tmp_path / "curves.csv"
    assert cli("sweep", grid, "--transfer", files[0], "--curves", files[1])[0] == 0
    cells, points = (list(csv.DictReader(x.read_text("utf-8-sig").splitlines())) for x in files)
    assert (len(cells), len(points)) == (6, 4)
    summary = open_run(cells[-1]["run"]).summary("test", corpus_digest("other"))
    assert (
        float(cells[-1]["score"])
        == float(points[-1]["score"])
        == pytest.approx(summary[task_named(task).headline], abs=0.006)
    )
    assert float(points[-1]["baseline"]) > 0


def test_every_candidate_keeps_the_longest_of_those_that_overlap():
    table = train(ConnectiveConfig("toy", "string")).predictions().head(3)
    spans = {"start": [0, 0, 5], "end": [1, 2, 6], "candidate": [True, True, False]}
    [trivial] = Scorer(task_named("connectives"), []).trivial([table.assign(**spans)])
    assert trivial["predicted"].tolist() == [False, True, False]


@pytest.mark.parametrize("task", TASKS)
def test_a_model_reads_back_as_it_is_written(task):
    presets = [read_model(task, name) for name in task_named(task).presets]
    for model in [*presets, *map(model_of, view_of(task).rivals())]:
        assert read_model(task, written(model)) == model


def test_a_model_may_be_a_run_or_have_awkward_settings():
    assert read_model("implicit", train(replace(QUICK, share=50)).id) == replace(QUICK, corpus="")
    model = model_of(ImplicitConfig(representation="my $5.vec", fuse=("cnw-50", "cnw-25"), level=2))
    assert read_model("implicit", written(model)) == model


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("transfer implict toy", "Did you mean 'implicit'"),
        ("transfer implicit toy absent", "no such corpus"),
        ("transfer implicit toy --model bset", "'bset' is no model"),
        ("transfer implicit toy --model level=two", "Unknown level"),
        ("transfer implicit toy --model share=5", "not a setting of the model"),
        ("transfer implicit toy --metric f2", "Unknown metric"),
        ("transfer implicit toy --output table.docx", "ends in .svg"),
        ("transfer implicit toy --split blind", "toy has no blind split"),
        ("transfer explicit toy", "no explicit relation"),
        ("curves implicit toy --shares 0.1,0.5", "whole percentages"),
        ("curves implicit toy --shares 200", "from 1 to 100"),
    ],
)
def test_bad_input_is_explained_before_any_training(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, list_runs()) == (1, "", []) and message in err
