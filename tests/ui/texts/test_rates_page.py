import pytest
from ui_support import open_page, page_text

from discdash.texts.corrections import decide
from discdash.ui.rates import figures
from discdash.ui.widgets.charts import export_chart


@pytest.mark.parametrize(
    ("query", "picked", "hits"),
    [
        ({"view": "groups", "measure": "connective"}, {"row": "but", "group": "new"}, "5 hits"),
        ({"view": "texts", "measure": "type"}, {"text": "new/text 1"}, "1 hit"),
        ({"view": "difference", "measure": "type"}, {"row": "explicit"}, "10 hits"),
        ({"view": "apart"}, {"row": "because"}, "5 hits"),
    ],
)
def test_a_bar_lists_its_examples(essays, monkeypatch, query, picked, hits):
    specs = []
    monkeypatch.setattr(figures, "show_chart", lambda spec, *_: specs.append(spec) or picked)
    assert f"<b>{hits}</b>" in page_text(open_page("rates", corpus="essays", **query))
    assert "per 1,000 words" in export_chart(specs[0], "svg")


def test_a_comparison_offers_pairing_and_says_when_texts_are_too_few(essays):
    app = open_page("rates", corpus="essays", view="difference", test="explicit Comparison")
    text = page_text(app.selectbox(key="paired").set_value("file").run())
    assert "Matches by file: 5" in text and "5.0 words a sentence" in text
    assert "explicit Comparison (planned)" in set(app.dataframe[0].value["sense"])
    assert (
        "--test=explicit Comparison" in app.code[0].value and "--paired=file" in app.code[0].value
    )
    app.selectbox(key="by").set_value("split").run()
    assert "Too few texts for an interval" in app.warning[0].value
    assert set(app.dataframe[0].value["95% interval"]) == {"too few texts"}


def test_a_full_check_draws_the_next_text_when_one_is_done(essays):
    app = open_page("correct", corpus="essays", check="full", group="Old")

    def listed():
        return app.session_state["address"].visit["correct.list"]

    first = listed().document
    assert first.genre == "Old" and "candidate" in {spot.kind for _, spot in listed().entries}
    for _, spot in listed().entries:
        decide("essays", first, spot.key, spot.found)
    assert "1 of 5 texts are fully checked" in page_text(app.run()) and listed().document == first
    app.button(key="next-text").click().run()
    assert listed().document.genre == "Old" and listed().document != first
