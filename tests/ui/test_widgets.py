"""The widgets that all pages share, on a page of their own."""

import altair as alt
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.syntax.sentence import Sentence
from discdash.ui.widgets import charts, tables
from discdash.ui.widgets.colours import SENSE_COLOURS, sense_colours
from discdash.ui.widgets.passages import Highlight, passage_html
from discdash.ui.widgets.text import Mark, literal, marked_html


def widgets():
    import streamlit as st

    from discdash.ui import url

    url.enter_page(st.session_state.get("page", "one"))
    if url.current_page() == "one":
        size = url.select("Size", "size", {"s": "Small", "l": "Large"})
        tags = url.multiselect("Tags", "tag", ["a", "b,c"] + ["d"] * (size == "l"), ["a"])
        st.text(repr((size, tags, url.toggle("Loud", "loud"), url.text_input("Word", "word"))))
    url.flush()


def opened(**query):
    app = AppTest.from_function(widgets, default_timeout=60)
    app.query_params.update(query)
    return app.run()


@pytest.mark.parametrize(
    ("query", "values", "warned"),
    [
        ({}, ("s", ["a"], False, ""), ""),
        ({"size": "l", "tag": ["b,c", "d"]}, ("l", ["b,c", "d"], False, ""), ""),
        ({"tag": "", "loud": "1", "word": "$5 *"}, ("s", [], True, "$5 *"), ""),
        ({"size": "Large"}, ("s", ["a"], False, ""), "Large"),
        ({"tag": ["b,c", "nowhere"]}, ("s", ["b,c"], False, ""), "nowhere"),
    ],
)
def test_a_link_sets_the_widgets_and_an_unknown_value_is_named(query, values, warned):
    app = opened(**query)
    assert app.text[0].value == repr(values)
    assert [warned in each.value for each in app.warning] == [True] * bool(warned)


def test_the_url_holds_values_not_labels_and_defaults_too():
    app = opened()
    assert app.query_params == {"size": "s", "tag": "a"}
    app.selectbox(key="size").set_value("l").run()
    app.multiselect(key="tag").set_value([]).run()
    assert app.query_params == {"size": "l", "tag": ""}
    assert opened(**app.query_params).text[0].value == app.text[0].value


def test_a_value_that_another_choice_rules_out_goes_quietly():
    app = opened(size="l", tag=["b,c", "d"])
    app.selectbox(key="size").set_value("s").run()
    assert app.query_params["tag"] == "b,c"
    assert not app.warning


def test_a_page_remembers_its_selections():
    app = opened(size="l")
    for page in ("two", "one"):
        app.session_state["page"] = page
        app.query_params.clear()
        app.run()
    assert app.selectbox(key="size").value == "l"


def test_a_request_with_an_earlier_address_does_not_undo_a_choice():
    app = opened()
    earlier = dict(app.query_params)
    app.selectbox(key="size").set_value("l").run()
    app.query_params.update(earlier)
    assert app.run().selectbox(key="size").value == app.query_params["size"] == "l"


def test_markup_is_escaped():
    assert literal("$5 *now* <b>") == r"\$5 \*now\* \<b\>"
    html = marked_html("<b> & c", [Mark(0, 3, tag="<i>", tooltip='"'), Mark(1, 5)])
    assert "<b>" not in html and "<i>" not in html
    assert ">&lt;b&gt;</mark>" in html and "> &amp;</mark> c" in html


def test_a_passage_marks_each_piece_and_keeps_the_spacing():
    sentences = (
        Sentence(("Well", "."), glued=frozenset({0})),
        Sentence(("If", "so", ",", "then", "go"), glued=frozenset({1})),
    )
    html = passage_html(Document("d", "test", sentences), [Highlight([2, 5])])
    assert ">Well. </span>" in html
    assert ">If</mark> so, <mark" in html and ">then</mark> go" in html


def test_a_sense_keeps_its_colour_among_any_labels():
    colours = sense_colours(["other", "Temporal.Synchronous", "Expansion", "mine"])
    assert colours["Temporal.Synchronous"] == SENSE_COLOURS["Temporal"]
    assert colours["Expansion"] == SENSE_COLOURS["Expansion"]
    assert len(set(colours.values())) == 4


def test_a_chart_exports_as_svg_and_png():
    table = pd.DataFrame({"word": ["$5 <b>"], "count": [3]})
    spec = charts.to_spec(alt.Chart(table).mark_bar().encode(x="count:Q", y="word:N"))
    assert "$5 &lt;b&gt;" in charts.export_chart(spec, "svg")
    assert charts.export_chart(spec, "png").startswith(b"\x89PNG")
    assert "Split: dev" in charts.export_chart(spec, "svg", {"split": "dev"})


def test_without_the_extra_a_chart_says_how_to_get_figures(monkeypatch):
    def page():
        from discdash.ui.widgets.charts import show_chart_downloads

        show_chart_downloads({"mark": "bar"}, "scores")

    monkeypatch.setattr(charts, "find_spec", lambda name: None)
    shown = AppTest.from_function(page, default_timeout=60).run()
    assert not shown.get("download_button")
    assert 'pip install ".[figures]"' in shown.text[0].value
    with pytest.raises(DiscdashError, match=r"\[figures\]"):
        charts.export_chart({"mark": "bar"}, "svg")


def test_a_download_says_what_it_shows():
    about = {"corpus": "=a/b", "split": "dev", "baseline": ""}
    table = pd.DataFrame({"Split": ["train"], "value": [1]})
    lines = tables.csv_bytes(table, about).decode("utf-8-sig").splitlines()
    assert lines == ["Split,value,corpus", "train,1,'=a/b"]
    first, second = (tables.file_stem("scores", about, content) for content in "AB")
    assert first != second and first.startswith("scores_a-b_dev_")
