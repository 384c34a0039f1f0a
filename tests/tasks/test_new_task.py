"""A task that only the registry has heard of works everywhere."""

import json

import pytest
from sweep_support import in_process
from toy_task import ToyConfig, ToyModel, toy_task  # noqa: F401
from ui_support import open_page, page_text

from discdash.corpus.library import load_corpus
from discdash.runs import training
from discdash.runs.command import command_for

pytestmark = pytest.mark.usefixtures("toy_task", "home")


def test_it_trains_is_stored_scored_and_listed(cli):
    run = training.train(ToyConfig("sample"))
    relations = [x for each in load_corpus("sample").split("test") for x in each.relations]
    right = sum((len(x.arg1) > 10) == (len(x.arg2) > 10) for x in relations)
    expected = {"n": len(relations), "accuracy": round(100 * right / len(relations), 2)}
    assert json.loads(cli("runs", "show", run.id, "--json")[1])["test"].items() >= expected.items()
    assert f"{expected['accuracy']:.1f}" in cli("runs", "show", run.id)[1]
    assert [each["task"] for each in json.loads(cli("runs", "list", "--json")[1])["runs"]] == [
        "toy"
    ]
    assert len(cli("export", run.id)[1].splitlines()) == len(relations) + 1
    assert command_for(ToyConfig("sample", 5)) == "discdash toy --corpus sample --longest-short 5"


def test_it_is_swept(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("discdash.cli.sweep.choose_runner", lambda jobs, scheduler: in_process)
    (file := tmp_path / "grid.toml").write_text("cv = true\n[[toy]]\nlongest_short = [5, 999]\n")
    cells = json.loads(cli("sweep", str(file), "--json")[1])["cells"]
    assert [cell["cv"]["accuracy"] == 100 for cell in cells] == [False, True]
    assert "Scores: accuracy." in cli("sweep", str(file))[1]


def test_it_is_on_the_runs_and_errors_pages():
    first = training.train(ToyConfig("sample"))
    assert list(open_page("runs").dataframe[0].value["Metric"]) == ["accuracy"]
    wrong = len(first.predictions().query("gold != predicted"))
    for view in ("confusion", "genre"):
        page = open_page("errors", run=first.id, view=view)
        assert f"{wrong} examples" in page_text(page)
    assert "does not explain" in page_text(page.button(key="examples.why.0").click().run())


def test_checkpoints_outlast_an_interruption_and_go_with_success(monkeypatch):
    found = []

    def fit(config, train, dev, language, progress, checkpoints):
        found.append(checkpoints)
        if not checkpoints.exists():
            checkpoints.mkdir()
            raise KeyboardInterrupt
        return ToyModel(config, {})

    monkeypatch.setattr(ToyModel, "fit", fit)
    with pytest.raises(KeyboardInterrupt):
        training.train(ToyConfig("sample"))
    assert training.train(ToyConfig("sample")).has("test")
    assert found[0] == found[1] and not found[0].exists()
