"""A corpus at a glance: its counts, its senses and how it was read."""

import altair as alt
import pandas as pd
import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Corpus, Document, ordered_labels
from discdash.corpus.statistics import sense_counts
from discdash.texts.hits import select
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES, corpus_colours
from discdash.ui.data.report import show_counts, show_report
from discdash.ui.texts.concordance import show_concordance
from discdash.ui.texts.export import show_export
from discdash.ui.texts.state import indexed
from discdash.ui.widgets.charts import Spec, colour_scale, dimmed_unless, pick, show_chart, to_spec
from discdash.ui.widgets.colours import GREY
from discdash.ui.widgets.text import literal

_LAYERS = {
    "upos": "UD tags",
    "xpos": "PTB-style tags",
    "heads": "dependencies",
    "brackets": "constituent trees",
}
_GROUPINGS = {"all": "Whole corpus", "split": "By split", "genre": "By genre"}


def show_overview(corpus: Corpus) -> None:
    show_counts(corpus)
    present = [name for layer, name in _LAYERS.items() if layer in corpus.layers]
    absent = [name for layer, name in _LAYERS.items() if layer not in corpus.layers]
    syntax = f"Syntax: {', '.join(present) or 'none'}."
    lacks = f" Missing: {', '.join(absent)}; choices that need them are off." if absent else ""
    st.caption(literal(f"Language: {corpus.language}. {syntax}{lacks}"))
    _show_senses(corpus)
    if report := library.import_report(corpus.name):
        show_report(report)
    show_export(corpus.name)


def _show_senses(corpus: Corpus) -> None:
    present = {each.type for doc in corpus.documents for each in doc.relations if each.senses}
    if not present:
        st.info("This corpus marks connectives, but has no relations with a sense.")
        return
    st.subheader("Senses", anchor=False)
    has_genres = any(document.genre for document in corpus.documents)
    groupings = {key: name for key, name in _GROUPINGS.items() if key != "genre" or has_genres}
    types = {kind: name for kind, name in TYPE_NAMES.items() if kind in present}
    with st.container(horizontal=True, gap="medium"):
        kind = url.select("Relations", "type", types, kind="segments", pin=False)
        levels = {"1": "Top", "2": "Second"}
        level = int(url.select("Level of sense", "level", levels, kind="segments", pin=False))
        by = url.select("Count", "by", groupings, kind="segments", pin=False)
    about = {"corpus": corpus.name, "relations": kind, "level": str(level), "count": groupings[by]}
    picked = show_chart(_sense_chart(corpus, corpus.digest, kind, level, by), "senses", about=about)
    if not picked:
        st.caption("Click a bar to read its relations.")
        return
    index = indexed(corpus.name)
    texts = (_group_of(document, by) == picked["group"] for document in corpus.documents)
    kinds = (
        each.type == kind and ".".join(each.sense.split(".")[:level]) == picked["sense"]
        for each in index.kinds
    )
    show_concordance(select(index, texts, kinds), {"type": kind, **picked})


def _group_of(document: Document, by: str) -> str:
    return {"all": "all", "split": document.split, "genre": document.genre or "no genre"}[by]


@st.cache_data(max_entries=64, show_spinner=False)
def _sense_chart(_corpus: Corpus, digest: str, kind: str, level: int, by: str) -> Spec:
    groups: dict[str, list[Document]] = {}
    for document in _corpus.documents:
        groups.setdefault(_group_of(document, by), []).append(document)
    table = pd.DataFrame(
        {
            "group": group,
            "sense": sense,
            "top": sense.split(".")[0],
            "count": count,
            "share": count / counts.total(),
        }
        for group, documents in groups.items()
        if (counts := sense_counts(documents, kind, level))
        for sense, count in counts.items()
    )
    senses = ordered_labels(table["sense"])
    table["rank"] = table["sense"].map(senses.index)
    picked = pick("group", "sense")
    legend = alt.Legend(orient="bottom", title=None) if by != "all" else None
    base = alt.Chart(table).encode(
        tooltip=["sense:N", "count:Q", alt.Tooltip("share:Q", format=".1%")]
    )
    bars = (
        base.mark_bar(cursor="pointer", stroke="white", strokeWidth=0.5)
        .add_params(picked)
        .encode(
            color=alt.Color("top:N", scale=colour_scale(corpus_colours(_corpus)), legend=legend),
            opacity=dimmed_unless(picked),
            order="rank:Q",  # left to Vega-Lite, stacking fails on a sense called "if"
        )
    )
    if by == "all":
        axes = {
            "y": alt.Y(
                "sense:N", scale=alt.Scale(domain=senses), title=None, axis=alt.Axis(labelLimit=260)
            ),
            "x": alt.X("count:Q", title="relations", axis=alt.Axis(tickMinStep=1, tickCount=8)),
        }
        numbers = base.mark_text(align="left", dx=4, color=GREY).encode(text="count:Q", **axes)
        return to_spec((bars.encode(**axes) + numbers).properties(height=alt.Step(26)))
    order = list(_corpus.splits) if by == "split" else sorted(groups)
    shares = bars.encode(
        y=alt.Y("group:N", scale=alt.Scale(domain=order), title=None),
        x=alt.X(
            "share:Q",
            title="share of relations",
            axis=alt.Axis(format="%", tickCount=5),
            scale=alt.Scale(domain=[0, 1]),
        ),
    )
    return to_spec(shares.properties(height=alt.Step(26 if by == "split" else 20)))
