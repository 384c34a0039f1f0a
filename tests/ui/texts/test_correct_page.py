"""The order of the Correct page's queue, and training on what was corrected."""

from dataclasses import replace

import pytest
from network_support import tiny_parser_settings
from text_support import accept
from ui_support import open_page, page_text, table_with

from discdash.corpus.library import stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.jobs import queue, worker
from discdash.network import named
from discdash.runs.store import find_run
from discdash.runs.training import train
from discdash.tasks.relations.config import RelationsConfig
from discdash.texts.corrected import take_snapshot

pytestmark = pytest.mark.usefixtures("home", "idle_queue")


def queued(corpus):
    app = open_page("correct", corpus=corpus, kinds=["explicit", "implicit"])
    entries = app.session_state["address"].visit["correct.list"].entries
    return [(document.id, spot.position) for document, spot in entries if spot.found]


def test_the_queue_goes_by_confidence_and_not_by_the_probability_of_the_sense(essays):
    """Confidence also covers the signal and the arguments, so the two orders can differ."""

    def with_confidence(name, confidence_of):
        documents = []
        for document in essays.documents:
            relations = (
                replace(x, confidence=confidence_of(document, x)) for x in document.relations
            )
            documents.append(replace(document, relations=tuple(relations)))
        write_corpus(make_corpus(name, documents, notes=essays.notes), stored_path(name))
        return name

    by_probability = queued(with_confidence("uncalibrated", lambda document, relation: None))
    opposite = by_probability[::-1]

    def rising_along_the_opposite(document, relation):
        place = document.id, (relation.connective_tokens or relation.arg2)[0]
        return opposite.index(place) / len(opposite) if relation.senses else None

    assert len(opposite) >= 20
    assert queued(with_confidence("calibrated", rising_along_the_opposite)) == opposite


def test_a_snapshot_trains_a_parser_that_is_set_beside_the_shipped_one(essays, monkeypatch):
    tiny, folder_of = (
        train(RelationsConfig(**tiny_parser_settings() | {"epochs": 1})),
        named._folder,
    )
    monkeypatch.setattr(named, "_folder", lambda x: tiny.folder if x == "shipped" else folder_of(x))
    accept(essays, "new/text 0", "but", "Comparison.Similarity")
    assert "Train on my corrections" not in page_text(open_page("correct", corpus="essays"))

    snapshot = take_snapshot("essays")
    app = open_page("correct", corpus="essays")
    assert "Train on my corrections" in page_text(app) and "Training should take" in page_text(app)
    assert not queue.list_jobs()  # it takes too long to start unasked
    app.button(key="train-on-corrections").click().run()
    for job in queue.list_jobs():
        assert worker._perform(job) is None
        queue.remove_job(job.id)

    own = find_run(RelationsConfig(corpus=snapshot))
    shipped = find_run(RelationsConfig(corpus=snapshot, network="shipped"))
    table = table_with(app.run(), "Gain")
    for column, run in (("Yours", own), ("Shipped", shipped)):
        shown = [float(cell.split()[0]) for cell in table[column]]
        scores = [run.summary("test")[metric] for metric in ("relations", "explicit", "implicit")]
        assert shown == pytest.approx(scores, abs=0.051)
    links = {each.proto.label: each.proto.query_string for each in app.get("page_link")}
    assert links["See where they differ"] == f"corpus={snapshot}&run={own.id}&versus={shipped.id}"
    assert f"relations_run={own.id}" in links["Try your parser"]
