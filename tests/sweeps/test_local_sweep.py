import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from filelock import FileLock
from sweep_support import in_process, wait_until
from toy_store import store_toy

from discdash.files.paths import cache_dir
from discdash.runs.identity import run_id
from discdash.runs.store import find_run, list_runs
from discdash.sweeps.cells import Cell, sweep
from discdash.sweeps.local import run_locally
from discdash.tasks.implicit.config import ImplicitConfig

QUICK = ImplicitConfig(corpus="toy", penalty="l2")
OTHER = replace(QUICK, composition="product")


@pytest.fixture(autouse=True)
def corpus(home):
    return store_toy()


def held_up(config):
    """While this is held, a worker that reaches the config waits, and says so."""
    return FileLock(cache_dir("locks") / f"{run_id(config)}.lock", thread_local=False)


def workers_of(process):
    return [each for each in process.children() if "discdash.sweeps.worker" in each.cmdline()]


def test_a_sweep_computes_what_it_can_and_accounts_for_the_rest(cli, tmp_path):
    store_toy("few", change=lambda d: replace(d, split="x") if len(d.id) > 2 or d.id > "d3" else d)
    (grid := tmp_path / "grid.toml").write_text(
        """
        corpus = "toy"
        [[implicit]]
        penalty = "l2"
        composition = ["concat", "product"]
        normalization = ["l2", "segment"]
        [[implicit]]
        words = "heads"  # the corpus has no constituent trees
        [[implicit]]
        representation = "no-such-vectors"
        [[implicit]]
        corpus = "few"  # too few documents for five folds
        penalty = "l2"
        cv = true
        [[implicit]]
        penalty = "l2"
        cv = true
        """
    )
    status, out, err = cli("sweep", grid, "--jobs", "2", "--json")
    result = json.loads(out)
    assert status == 1
    assert result["counts"] == {"computed": 4, "cached": 0, "skipped": 1, "failed": 2, "invalid": 1}
    reasons = " ".join(cell["reason"] for cell in result["cells"])
    for cause in ("no constituent trees", "no-such-vectors", "needs 5 documents"):
        assert cause in reasons and cause in err
    assert " of 4 done; onehot" in err
    first, *_, last = result["cells"]
    assert first["run"] == last["run"] == run_id(QUICK)
    assert "cv" not in first and last["cv"] == find_run(QUICK).summary("cv")

    grid.write_text('corpus = "toy"\n[implicit]\npenalty = "l2"')
    status, out, err = cli("sweep", grid, "--output", tmp_path / "result.json")
    assert status == 0 and run_id(QUICK) in out and "0 computed, 1 cached" in err
    assert json.loads((tmp_path / "result.json").read_text())["cells"][0]["state"] == "cached"


def test_cells_that_name_one_run_are_computed_once():
    store_toy("twin")
    asked = []

    def runner(cells, progress):
        asked.extend(cells)
        return in_process(cells, progress)

    outcomes = sweep([Cell(QUICK), Cell(replace(QUICK, corpus="twin"), cv=True)], runner)
    assert asked == [Cell(QUICK, cv=True)]
    assert [outcome.state for outcome in outcomes] == ["computed", "computed"]


@pytest.mark.parametrize(("kills", "state"), [(1, "computed"), (2, "failed")])
def test_a_killed_worker_is_replaced_and_its_cell_tried_once_more(kills, state):
    (lock := held_up(QUICK)).acquire()
    killed = set()

    def kill_the_worker(fraction, message):
        if len(killed) < kills and "0 of" in message:
            for worker in workers_of(psutil.Process()):
                killed.add(worker.pid)
                worker.kill()
            if len(killed) == kills:
                lock.release()

    cells = [Cell(QUICK), Cell(OTHER)]
    outcomes = sweep(cells, lambda *given: run_locally(*given, jobs=1), kill_the_worker)
    assert len(killed) == kills
    assert [outcome.state for outcome in outcomes] == [state, "computed"]
    assert ("ended unexpectedly" in outcomes[0].reason) == (state == "failed")
    assert not workers_of(psutil.Process())


def test_a_killed_sweep_leaves_no_worker_and_goes_on_where_it_was(tmp_path):
    (grid := tmp_path / "grid.toml").write_text(
        'corpus = "toy"\n[implicit]\npenalty = "l2"\ncomposition = ["concat", "product"]'
    )
    command = [sys.executable, "-m", "discdash", "sweep", str(grid), "--jobs", "1"]
    with held_up(OTHER):
        process = psutil.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.DEVNULL)
        try:
            wait_until(lambda: find_run(QUICK))
            [worker] = workers_of(process)
        finally:
            process.kill()
            process.wait()
        with suppress(psutil.NoSuchProcess):
            wait_until(lambda: worker.status() == psutil.STATUS_ZOMBIE)
    assert len(list_runs()) == 1
    outcomes = sweep([Cell(QUICK), Cell(OTHER)], in_process)
    assert [outcome.state for outcome in outcomes] == ["cached", "computed"]


def test_no_library_in_a_worker_can_reach_its_pipes():
    script = (
        "import sys; from discdash.sweeps.worker import private_pipes\n"
        "requests, replies = private_pipes()\n"
        "print('a library reads', repr(sys.stdin.read()), flush=True)\n"
        "print('reply to', requests.read(), file=replies, flush=True)"
    )
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, input="a request", capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("reply to a request\n", "a library reads ''\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a sweep file or --preset"),
        (["missing.toml"], "missing.toml: No such file"),
        (["--preset", "hann"], "Did you mean 'han'"),
        (["--preset", "han", "--jobs", "2", "--scheduler", "x"], "--jobs counts local"),
    ],
)
def test_bad_options_are_explained(cli, arguments, message):
    status, out, err = cli("sweep", *arguments)
    assert status == 1 and not out and message in err
