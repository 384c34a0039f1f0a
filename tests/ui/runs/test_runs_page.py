from dataclasses import replace

import pytest
from toy_store import store_toy
from ui_support import open_page, page_text

from discdash.jobs import queue
from discdash.runs.store import find_run, list_runs
from discdash.tasks.implicit.config import ImplicitConfig

pytestmark = pytest.mark.usefixtures("toy", "idle_queue")


def opened(**query):
    return open_page("runs", **{"corpus": "toy"} | query)


@pytest.mark.parametrize("split", ["test", "dev"])
def test_the_history_gives_each_runs_score(split):
    history = opened(split=split).dataframe[0].value.set_index("Id")
    assert len(history) == 6
    for run in list_runs():
        score = run.summary(split)["mean_f1" if run.task == "implicit" else "span_f1"]
        assert history.loc[run.id, "Score"] == pytest.approx(score, abs=0.01)


def test_deleting_removes_the_run_on_show_and_trains_nothing():
    run = find_run(ImplicitConfig(corpus="toy"))
    app = opened(run=run.id)
    app.button(key="delete").click().run()
    assert run.id not in {each.id for each in list_runs()} and len(list_runs()) == 5
    for _ in range(5):
        app.button(key="delete").click().run()
    assert "No finished run" in page_text(app)
    assert not app.warning and not queue.list_jobs()


def test_jobs_are_cancelled_one_by_one_and_cleared():
    first, second = (queue.submit(ImplicitConfig(corpus="toy", cutoff=n)) for n in (2, 3))
    app = opened()
    app.button(key=f"jobs.{first.id}.cancel").click().run()
    assert [job.state for job in queue.list_jobs()] == ["cancelled", "queued"]
    queue.write_job(replace(second, state="failed", message="No *memory*."))
    assert "failed. No *memory*." in page_text(app.run())
    app.button(key="dismiss").click().run()
    assert not queue.list_jobs()


def test_a_damaged_run_is_named_and_the_rest_are_shown():
    run = list_runs()[0]
    (run.folder / "run.json").write_text("{")
    app = opened()
    assert run.id in app.warning[0].value
    assert len(app.dataframe[0].value) == 5


def test_a_corpus_with_no_run_starts_a_pair_and_can_show_the_others():
    store_toy("fresh", seed=1)
    app = opened(corpus="fresh")
    assert len(queue.list_jobs()) == 2 and not app.dataframe
    app.toggle(key="all").set_value(True).run()
    assert set(app.dataframe[0].value["Corpus"]) == {"toy"}
