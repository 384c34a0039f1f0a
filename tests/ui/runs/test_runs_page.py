from dataclasses import replace
from urllib.parse import parse_qs

import pytest
from toy_store import store_toy
from ui_support import confirm, open_page, page_text

from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.library import remove_corpus, stored_path
from discdash.errors import DiscdashError
from discdash.jobs import queue
from discdash.jobs.worker import act
from discdash.progress import silent
from discdash.runs.exchange.imports import import_predictions
from discdash.runs.store import find_run, list_runs
from discdash.runs.training import train
from discdash.runs.trash import delete_run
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


def test_deleting_removes_the_run_on_show_until_it_is_undone():
    run = find_run(ImplicitConfig(corpus="toy"))
    app = confirm(opened(run=run.id), run.id)
    assert run.id not in {each.id for each in list_runs()} and len(list_runs()) == 5
    assert not [each for each in app.button if each.label == "Yes, delete it"]
    app.button(key=f"undo.{run.id}").click().run()
    assert len(list_runs()) == 6 and app.selectbox(key="run").value == run.id


def test_the_run_on_show_stays_when_a_newer_one_arrives():
    app = opened()
    shown = app.selectbox(key="run").value
    newer = train(ImplicitConfig(corpus="toy", penalty="l2", cutoff=3))
    assert app.run().selectbox(key="run").value == shown != newer.id
    assert opened(**app.query_params).selectbox(key="run").value == shown


def test_a_queued_job_does_not_bring_a_deleted_run_back():
    config = ImplicitConfig(corpus="toy")
    job = queue.submit(config, "cv")
    delete_run(find_run(config).id)
    with pytest.raises(DiscdashError, match="deleted while"):
        act(**job.arguments, progress=silent)
    assert not find_run(config)
    act(**queue.submit(config).arguments, progress=silent)
    assert find_run(config)


@pytest.mark.parametrize("page", ["runs", "implicit", "errors"])
def test_deleted_runs_are_not_trained_again_unasked(page):
    for run in list_runs():
        delete_run(run.id)
    app = open_page(page, corpus="toy")
    assert not app.warning and not queue.list_jobs()


def test_damage_to_a_corpus_or_a_table_leaves_the_page_whole():
    stored_path("empty").touch()
    for table in list_runs()[0].folder.glob("evaluations/*"):
        table.write_bytes(b"")
    app = opened()
    assert not app.error and "is damaged" in app.warning[0].value
    assert len(app.dataframe[0].value) == 6 and app.button(key="import")


def test_a_damaged_default_corpus_gives_way_to_the_sample(home):
    (home / "corpora" / "gum.json.gz").touch()
    app = open_page("runs")
    assert app.selectbox(key="corpus").value == "sample" and not app.error
    assert "is damaged" in app.sidebar.warning[0].value


def test_commands_name_a_corpus_as_it_is_now_called():
    run = find_run(ImplicitConfig(corpus="toy"))
    remove_corpus("toy")
    app = opened(run=run.id, all="1")
    assert "“toy” was removed" in page_text(app)
    assert "discdash implicit" not in app.code[-1].value and "was removed" in app.code[-1].value
    store_toy("toy", seed=1)
    store_toy("renamed")
    assert "discdash implicit --corpus renamed" in opened(run=run.id, all="1").code[-1].value


def test_an_imported_run_leads_to_its_comparison_and_its_kind_of_f1_is_named():
    run = find_run(ImplicitConfig(corpus="toy"))
    table = run.predictions()[["doc", "relation", "predicted"]].to_csv(index=False)
    theirs = import_predictions(files_from_uploads([("a.csv", table.encode())]), "toy")
    metrics = opened().dataframe[0].value.set_index("Id")["Metric"]
    assert (metrics[run.id], metrics[theirs.id]) == ("mean binary F1", "mean multi-class F1")
    link = opened(run=theirs.id).get("page_link")[-1].proto
    assert link.label == "Compare it with trained models"
    tables = open_page("implicit", **parse_qs(link.query_string)).dataframe
    scores = next(table.value for table in tables if "Model" in table.value)
    assert ["multi-class" in name for name in scores["Model"]] == [False] * 4 + [True, False]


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
