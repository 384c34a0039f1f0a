"""A word's Brown cluster, and the branches that it meets on the way to the root."""

import altair as alt
import pandas as pd
import streamlit as st

from discdash.representations.base import Clusters
from discdash.representations.library import load_representation
from discdash.representations.neighbours import Branch, place_in_tree
from discdash.ui import url
from discdash.ui.neighbourhoods import inputs
from discdash.ui.widgets import charts
from discdash.ui.widgets.colours import ACCENT, GREY, TEXT
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, show_commands

_WORDS_PER_BRANCH = 7


def show_tree() -> None:
    left, middle, _ = st.columns([2, 2, 4])
    with left:
        word = inputs.typed("Word", "word", inputs.DEFAULT_WORD)
    with middle:
        name = url.select("Clusters", "clusters", inputs.stored_names("clusters"), "brown-1000")
    clusters = load_representation(name)
    assert isinstance(clusters, Clusters)
    if not inputs.knowing(word, [clusters]):
        return
    branches = place_in_tree(clusters, word)
    own, about = branches[0], {"near": word, "clusters": name}
    members, tree = st.columns([1, 3], gap="large")
    with members:
        st.subheader("Its cluster", anchor=False)
        st.caption(f"Path {own.path}, with {counted(len(own.words), 'word')}.")
        show_table(pd.DataFrame({"word": own.words, "count": own.counts}), "cluster", about=about)
    with tree:
        st.subheader("Its place in the tree", anchor=False)
        st.caption(
            "From the root down to the cluster, each branch that leaves the path, with its most "
            "frequent words. The lower a branch, the closer its words. Click one to go there."
        )
        charts.show_chart(_chart(branches), "tree", inputs.recentre, about, width="stretch")
    show_commands([inputs.neighbours_command(word, name, max(len(own.words) - 1, 10))])


def _label(branch: Branch) -> str:
    label = " · ".join(branch.words[:_WORDS_PER_BRANCH])
    return f"{label} …" if len(branch.words) > _WORDS_PER_BRANCH else label


def _chart(branches: list[Branch]) -> alt.TopLevelMixin:
    steps = len(branches)
    rows = pd.DataFrame(
        {
            "row": row,
            "above": max(row - 1, 0),
            "fork": min(row, steps - 2),
            "parent": max(min(row - 1, steps - 2), 0),
            "tip": steps,
            "own": row == steps - 1,
            "word": branch.words[0],
            "label": _label(branch),
            "path": branch.path,
            "clusters": branch.n_clusters,
            "words": len(branch.words),
        }
        for row, branch in enumerate(reversed(branches))
    )

    def across(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=None, scale=alt.Scale(domain=[0, 3.5 * steps], nice=False))

    def down(field: str) -> alt.Y:
        return alt.Y(
            f"{field}:Q", axis=None, scale=alt.Scale(domain=[steps - 0.5, -0.5], nice=False)
        )

    base = alt.Chart(rows).encode(tooltip=["path:N", "clusters:Q", "words:Q"])
    colour = alt.when(alt.datum.own).then(alt.value(ACCENT)).otherwise(alt.value(GREY))
    twigs = base.mark_rule(strokeWidth=1.5).encode(
        across("fork"), down("row"), x2="tip:Q", color=colour
    )
    path = base.mark_rule(color=ACCENT, strokeWidth=2.5, strokeCap="round")
    drops = path.encode(across("parent"), down("above"), y2="row:Q")
    turns = path.encode(across("parent"), down("row"), x2="fork:Q")
    tips = base.mark_circle(opacity=1, cursor="pointer").encode(
        across("tip"),
        down("row"),
        color=colour,
        size=alt.Size("words:Q", scale=alt.Scale(type="log", range=[30, 260]), legend=None),
    )
    labels = base.mark_text(
        align="left",
        dx=14,
        color=TEXT,
        cursor="pointer",
        fontSize=13,
        limit=520,
        fontWeight=alt.expr("datum.own ? 'bold' : 'normal'"),
    ).encode(across("tip"), down("row"), text="label:N")
    layers = (twigs, drops, turns, tips, labels.add_params(charts.pick("word")))
    return alt.layer(*layers).properties(height=30 * steps + 20)
