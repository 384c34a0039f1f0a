import json
import shlex

import pytest
from sweep_support import in_process
from toy_store import relabelled, store_toy
from ui_support import open_page, page_text

from discdash.corpus.library import stored_path
from discdash.jobs import queue
from discdash.jobs.worker import act
from discdash.progress import silent
from discdash.runs.identity import run_id
from discdash.tasks.implicit.config import ImplicitConfig

pytestmark = pytest.mark.usefixtures("toy", "idle_queue")


def work_off():
    for job in queue.list_jobs():
        act(**job.arguments, progress=silent)
        queue.remove_job(job.id)


def test_it_opens_on_the_corpora_alike_and_its_command_gives_the_same_table(cli, monkeypatch):
    store_toy("odd", seed=1, change=relabelled({"Temporal": "Odd"}))
    page = open_page("across", corpus="toy", model="default")
    assert page.multiselect(key="with").value == ["odd"] and len(queue.list_jobs()) == 3
    work_off()
    matrix = page.run().dataframe[0].value.set_index("Trained on / tested on")
    assert list(matrix.index) == ["toy", "odd", "Baseline: always yes", "n"]
    assert matrix.loc["toy", "odd"].endswith("other labels")
    assert "4 warnings" in page.expander[1].label
    errors = open_page("errors", corpus="toy", on="odd", run=run_id(ImplicitConfig(corpus="toy")))
    assert "never answers Odd" in page_text(errors)
    monkeypatch.setattr("discdash.cli.across.choose_runner", lambda *given: in_process)
    monkeypatch.chdir(queue.home())
    _, out, err = cli(*shlex.split(page.code[0].value)[1:], "--json")
    assert "none needs computing" in err
    assert matrix.loc["toy", "odd"].startswith(f"{json.loads(out)['transfer'][1]['score']:.1f} (")


def test_curves_wait_for_a_click_and_say_how_long_they_will_take():
    page = open_page("across", corpus="toy", view="curves", share=["50", "100"])
    assert not queue.list_jobs()
    assert "8 of 8 cells can run: 2 stored and 6 to compute" in page_text(page)
    assert list(page.dataframe[0].value["Share"]) == ["100%"] * 2
    page.button(key="compute").click().run()
    work_off()
    assert list(page.run().dataframe[0].value["Documents"]) == [5, 5, 10, 10]
    assert len(page.get("vega_lite_chart")) == 2


def test_a_task_that_the_corpus_cannot_support_says_why():
    page = open_page("across", corpus="toy", task="explicit")
    assert "no explicit relation" in page_text(page) and not queue.list_jobs()


def test_with_gum_alone_it_offers_discogem():
    stored_path("toy").rename(stored_path("gum"))
    open_page("across", model="default").button(key="get-discogem").click().run()
    assert [job.arguments for job in queue.list_jobs()] == [{"name": "discogem"}]
