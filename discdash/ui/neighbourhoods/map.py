"""A labelled map of a word's neighbourhood, where a click recentres."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from discdash.corpus.model import Corpus
from discdash.representations.base import Embedding
from discdash.representations.catalogue import ENCODER_VECTORS
from discdash.representations.library import load_representation
from discdash.representations.neighbours import nearest_words
from discdash.representations.projection import MARGIN, PROJECTIONS, place_labels, project
from discdash.ui import context, url
from discdash.ui.neighbourhoods import inputs
from discdash.ui.widgets import charts
from discdash.ui.widgets.colours import GREY, OTHER_COLOURS, TEXT, sense_colours
from discdash.ui.widgets.text import literal

_NEIGHBOURS = 50
_WIDTHS = (980, 620, 330)  # in pixels; the labels are laid out for each
_LETTER_PIXELS = 6.8
_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PROPN", "NUM", "AUX")
_OTHER_TAG, _UNSEEN = "other tag", "not in the training text"
_NO_SENSE, _RARE = "no clear sense", "too rare to say"
_FAINT = "#8a909c55"
_COLOURINGS = {"tag": "Tag", "sense": "Sense it predicts"}
_EXPLANATIONS = {
    "tag": "Colour is the word's most frequent UD tag in the training text of {}.",
    "sense": "Colour is the sense whose implicit training examples in {} hold the word more often "
    "than chance would have it.",
}


def show_map(word: str, compared: Sequence[str]) -> None:
    st.subheader("Map", anchor=False)
    names = inputs.stored_names("embedding")
    preferred = (ENCODER_VECTORS, "hlbl-100", *compared)
    default = next((name for name in preferred if name in names and name in compared), None)
    with st.container(horizontal=True, gap="medium"):
        name = url.select("Vectors", "map", names, default, pin=False, width=220)
        method = url.select("Projection", "projection", PROJECTIONS, kind="segments", pin=False)
        colouring = url.select("Colour by", "colour", _COLOURINGS, kind="segments", pin=False)
    embedding = load_representation(name)
    assert isinstance(embedding, Embedding)
    if inputs.unknown_word(embedding, word):
        st.info(literal(f"“{word}” is not in {name}. Choose other vectors for the map."))
        return
    corpus = context.current_corpus()
    points = _points(embedding.digest, word, method, embedding)
    groups, colours, explanation = _colouring(corpus, colouring, list(points["word"]))
    st.caption(
        literal(
            f"The {len(points) - 1} nearest words. Click one to recentre on it; "
            f"hover over one that has no room for its label. {explanation}"
        )
    )
    chart = _chart(points.assign(group=groups), colours, _COLOURINGS[colouring])
    about = {
        "word": word,
        "vectors": name,
        "projection": PROJECTIONS[method],
        "colours from": corpus.name,
    }
    charts.show_chart(chart, "map", inputs.recentre, about, width="stretch")


@st.cache_data(max_entries=50, show_spinner="Laying out the map")
def _points(digest: str, word: str, method: str, _embedding: Embedding) -> pd.DataFrame:
    found = [(word, 1.0), *nearest_words(_embedding, word, _NEIGHBOURS)]
    points = pd.DataFrame(found, columns=["word", "similarity"])
    places = project(_embedding, list(points["word"]), method)
    points[["x", "y"]] = places.round(4)
    for width in _WIDTHS:
        letter = _LETTER_PIXELS * (1 + 2 * MARGIN) / width
        labels = place_labels(places, list(points["word"]), letter)
        points[[f"x_{width}", f"y_{width}"]] = labels.round(4)
    return points.assign(centre=points.index == 0)


def _colouring(
    corpus: Corpus, colouring: str, words: list[str]
) -> tuple[list[str], dict[str, str], str]:
    """Each word's group, each group's colour, and a sentence on what they mean."""
    training = inputs.training_pairs(corpus)
    if colouring == "tag":
        known = training.word_tags
        tags = [known.get(word) or known.get(word.lower()) for word in words]
        groups = [tag if tag in _TAGS else _OTHER_TAG if tag else _UNSEEN for tag in tags]
        colours = dict(zip(_TAGS, OTHER_COLOURS, strict=False))
        colours |= {_OTHER_TAG: GREY, _UNSEEN: _FAINT}
        lack = "" if known else "tagged training text"
    else:
        groups = [training.word_senses.get(word.lower(), _RARE) or _NO_SENSE for word in words]
        colours = sense_colours(training.labels) | {_NO_SENSE: GREY, _RARE: _FAINT}
        lack = "" if training.examples else "implicit training examples"
    explanation = _EXPLANATIONS[colouring].format(corpus.name)
    if lack:
        explanation = f"There is nothing to colour by: {corpus.name} has no {lack}."
    present = {group: colour for group, colour in colours.items() if group in groups}
    return groups, present, explanation


def _for_width(axis: str) -> str:
    """A Vega expression for a label's place in the widest layout that the chart has room for."""
    wider = "".join(f"width >= {each} ? datum.{axis}_{each} : " for each in _WIDTHS[:-1])
    return f"{wider}datum.{axis}_{_WIDTHS[-1]}"


def _chart(points: pd.DataFrame, colours: dict[str, str], legend: str) -> alt.TopLevelMixin:
    def across(field: str) -> alt.X:
        return alt.X(
            f"{field}:Q", axis=None, scale=alt.Scale(domain=[-MARGIN, 1 + MARGIN], nice=False)
        )

    def up(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", axis=None, scale=alt.Scale(domain=[-0.07, 1.07], nice=False))

    base = alt.Chart(points).encode(
        tooltip=["word:N", "similarity:Q", alt.Tooltip("group:N", title=legend.lower())]
    )
    placed = base.transform_calculate(label_x=_for_width("x"), label_y=_for_width("y"))
    leaders = (
        placed.mark_rule(color=GREY, opacity=0.35)
        .encode(across("x"), up("y"), x2="label_x:Q", y2="label_y:Q")
        .transform_filter("abs(datum.label_y - datum.y) > 0.04")
    )
    dots = base.mark_circle(opacity=1, cursor="pointer").encode(
        across("x"),
        up("y"),
        color=alt.Color("group:N", scale=charts.colour_scale(colours), title=legend).legend(
            orient="top"
        ),
        size=alt.when(alt.datum.centre).then(alt.value(260)).otherwise(alt.value(100)),
    )
    labels = placed.mark_text(
        color=TEXT,
        cursor="pointer",
        fontSize=13,
        fontWeight=alt.expr("datum.centre ? 'bold' : 'normal'"),
    ).encode(across("label_x"), up("label_y"), text="word:N")
    return alt.layer(leaders, dots.add_params(charts.pick("word")), labels).properties(height=540)
