from dataclasses import replace

import pytest
from text_support import TEXTS, accept
from toy_store import idle_queue  # noqa: F401
from ui_support import open_page, page_text

from discdash.corpus import library
from discdash.corpus.model import Relation
from discdash.jobs import queue, worker
from discdash.texts.corrected import streamed
from discdash.texts.corrections import Corrections
from discdash.texts.export import export_corpus
from discdash.texts.spots import Spot
from discdash.ui.correct.corrector import _answer

pytestmark = pytest.mark.usefixtures("home", "idle_queue")


def work_off():
    [job] = queue.list_jobs()
    assert worker._perform(job) is None
    queue.remove_job(job.id)


@pytest.mark.parametrize("page", ["rates", "search", "correct", "data", "runs"])
def test_every_view_says_whose_relations_these_are(essays, page):
    app = open_page(page, corpus="essays")
    assert not app.error and "not annotated, by the light tier" in page_text(app)
    assert "right on GUM test" in page_text(app)
    assert ("learns the model's own answers" in page_text(app)) == (page == "runs")


def test_uploads_are_previewed_analysed_and_resumed(home):
    app = open_page("texts", encoder="0")
    files = [(f"mine/{x}", TEXTS[x].encode(), "text/plain") for x in TEXTS if "0" in x]
    app.file_uploader[0].set_value([*files, ("mine/empty.txt", b"", "text/plain")]).run()
    assert "in the groups (no group) (1), Old (1), new (1)" in page_text(app)
    app.button(key="texts.0.start").click().run()
    queue.cancel((job := queue.list_jobs()[0]).id)
    app.run().button(key=f"resume.{job.id}").click().run()
    work_off()
    assert app.run().selectbox(key="corpus").value == "mine"
    assert "2 texts" in page_text(app) and "empty.txt" in app.dataframe[-1].value["File"].tolist()
    assert not any((home / "cache" / "uploads").iterdir())


@pytest.mark.parametrize(
    ("kind", "name"),
    [("standoff", "a.zip"), ("disrpt", "a.zip"), ("table", "a.zip"), ("table", "a.xlsx")],
)
def test_an_export_is_sent_to_the_data_page(essays, tmp_path, kind, name):
    export_corpus(*streamed("essays"), tmp_path / name, kind)
    app = open_page("texts", corpus="essays")
    app.file_uploader[0].set_value([(name, (tmp_path / name).read_bytes(), "")]).run()
    [error] = app.error
    assert "an export" in error.value and "on the Data page" in error.value


def test_a_text_is_replaced_or_removed_and_that_is_undone(essays):
    accept(essays, "Old/text 0", "because", "Contingency.Cause")
    app = open_page("texts", corpus="essays")
    assert "not annotated, by the light tier" in page_text(app)
    mended = TEXTS["Old/text 0.txt"].replace("rained", "poured").encode()
    app.file_uploader[0].set_value([("text 0.txt", mended, "text/plain")]).run()
    assert "1 updated (Old/text 0)" in page_text(app) and "updated texts: 1" in page_text(app)
    app.button(key="texts.0.start").click().run()
    work_off()
    decisions = app.run().dataframe[0].value["Decision"]
    assert decisions.tolist() == ["“because”: Contingency.Cause.Reason"]
    next(each for each in app.button if each.label == "Undo").click().run()
    assert library.load_corpus("essays") == essays
    app.session_state["texts.listing"] = True
    app.run().multiselect[0].set_value(["new/text 1"])
    target = "texts.essays.['new/text 1']"
    for _ in range(2):
        app.session_state["texts.listing"] = app.session_state[f"ask.{target}"] = True
        app.run()
    app.button(key=f"confirm.{target}").click().run()
    assert set(essays.by_id) - set(library.load_corpus("essays").by_id) == {"new/text 1"}


def test_the_demo_keeps_its_text_only_when_asked(essays):
    app = open_page("demo", encoder="0")
    app.text_area[0].set_value("He stayed, although it was late.").run()
    assert not queue.list_jobs()
    app.session_state["keep"] = True
    app.run().text_input(key="keep.group").set_value("mine")
    app.selectbox(key="keep.name").set_value("essays")
    app.session_state["keep"] = True
    app.button(key="keep.submit").click().run()
    work_off()
    kept = library.load_corpus("essays").by_id["mine/text"]
    assert (kept.genre, kept.relations[0].connective) == ("mine", "although")


def test_search_shows_corrections_and_leads_to_them(essays):
    accept(essays, "new/text 0", "but", "Comparison.Similarity")
    text = page_text(open_page("search", corpus="essays", sense="Comparison.Similarity"))
    assert "1 hit" in text and '<b class="dd-node">but</b>' in text and "Similarity ✓" in text
    app = open_page("correct", corpus="essays", check="hits", sense="Comparison.Similarity")
    [(document, spot)] = app.session_state["address"].visit["correct.list"].entries
    assert (document.id, document.words(spot.tokens)) == ("new/text 0", "but")
    for name in ("essays-v1", "essays-v1", "other"):
        next(each for each in app.text_input if each.label == "Name").set_value(name)
        assert not app.button(key="snapshot.take").click().run().error
    assert library.corpus_names() == ["essays", "essays-v1", "other", "sample"]


def test_the_queue_offers_the_least_certain_of_the_unchecked_first(essays):
    accept(essays, "new/text 0", "but", "Comparison.Similarity")
    entries = (
        open_page("correct", corpus="essays").session_state["address"].visit["correct.list"].entries
    )
    certainties = [spot.certainty for _, spot in entries]
    assert certainties == sorted(certainties) and certainties[0] < 0.5 < certainties[-1]
    assert {spot.kind for _, spot in entries} == {"explicit", "implicit", "candidate"}
    assert not any(spot.key in Corrections("essays").of(each) for each, spot in entries)


@pytest.mark.parametrize(
    ("cause", "ending"), [(0.3, "Cause: the Contingency senses add up to 60%."), (0.5, "Cause.")]
)
def test_a_sense_that_wins_by_its_class_says_so(cause, ending):
    shares = {"Contingency.Cause": cause, "Contingency.Purpose": 0.6 - cause}
    relation = replace(
        Relation.from_roles("implicit", ["Contingency.Cause"], (0,), (1,)),
        origin="predicted",
        probabilities=shares | {"Expansion.Conjunction": 0.4},
    )
    assert _answer(Spot("pair", (), relation)) == f"The model says Contingency.{ending}"
