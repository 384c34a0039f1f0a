from dataclasses import replace

import pytest
from toy_store import store_toy

from discdash.files.storage import read_json, write_json
from discdash.runs.store import list_runs
from discdash.runs.training import train
from discdash.sweeps.cells import Cell
from discdash.sweeps.forecast import forecast, training_notice
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.finetuned import estimate

QUICK = ImplicitConfig(corpus="toy", penalty="l2")
OTHER = replace(QUICK, composition="product")


@pytest.fixture(autouse=True)
def corpus(home):
    return store_toy()


def test_a_dry_run_counts_the_cells_and_trains_nothing(cli, tmp_path):
    train(QUICK)
    (grid := tmp_path / "grid.toml").write_text(
        'corpus = "toy"\n[[implicit]]\npenalty = "l2"\nwords = ["all", "heads"]\n'
        'composition = ["concat", "product"]\n[[explicit]]\n[[connectives]]'
    )
    status, out, err = cli("sweep", grid, "--dry-run", "--jobs", "8")
    assert (status, out, len(list_runs())) == (0, "", 1)
    assert "3 of 6 cells can run: 1 stored and 2 to compute" in err and "in 2 processes" in err
    assert "2 cannot run: toy has no constituent trees" in err


def test_folds_count_and_stored_runs_set_the_pace():
    [alone] = forecast([Cell(OTHER)]).costs
    assert forecast([Cell(OTHER), Cell(OTHER, cv=True)]).costs == [pytest.approx(6 * alone)]
    [rival] = forecast([Cell(ConnectiveConfig("toy"))]).costs
    file = train(QUICK).folder / "run.json"
    write_json(file, read_json(file) | {"seconds": 600})
    found = forecast([Cell(QUICK, cv=True), Cell(OTHER), Cell(ConnectiveConfig("toy"))])
    assert found.costs == pytest.approx([3000, 600, rival])
    assert "about 60 minutes in one process" in found.sentence(1)
    assert "about 50 minutes in 3 processes" in found.sentence(3)


def test_a_finetuned_cell_takes_its_own_estimate(corpus, monkeypatch, tmp_path):
    monkeypatch.setattr("discdash.encoders.missing_reason", lambda: None)
    monkeypatch.setattr(estimate, "_probe", lambda: 1e8)
    config = ImplicitConfig(corpus="toy", classifier="finetuned")
    found = forecast([Cell(config)])
    assert found.costs == [estimate.finetuning_seconds(config, corpus)]
    assert "hours" in found.sentence() or "minutes" in found.sentence()
    assert training_notice(config) != training_notice(config, cv=True)
    assert "downloaded first" in training_notice(config)
    train(QUICK)
    assert training_notice(QUICK) == ""
