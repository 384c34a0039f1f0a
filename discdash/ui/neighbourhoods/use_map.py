"""A scatter plot of uses, on which one can be clicked or an area dragged over."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import cycle, islice

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from discdash.corpus.model import PDTB_SENSES
from discdash.files.storage import digest_of
from discdash.neighbourhoods.uses import Use
from discdash.representations.projection import principal_plane
from discdash.ui.widgets import charts
from discdash.ui.widgets.colours import TEXT
from discdash.ui.widgets.tables import About

_AREA = "area"
_PDTB_TYPE = re.compile(rf"({'|'.join(PDTB_SENSES)})\.")
# Senses of one class share a colour, and differ in shape.
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left")
_TOOLTIP_WORDS = 6  # on each side


@dataclass(frozen=True)
class Groups:
    title: str
    names: Sequence[str]  # one for each use
    colours: dict[str, str]  # in the order of drawing

    def rank(self, at: int) -> int:
        return list(self.colours).index(self.names[at])


def show_use_map(
    uses: Sequence[Use], vectors: np.ndarray, groups: Groups, own: np.ndarray | None, about: About
) -> np.ndarray | None:
    """Return the indices of the selected uses, or None if there is no selection."""
    centre, axes = principal_plane(vectors)
    points = pd.DataFrame(((vectors - centre) @ axes).astype(float).round(4), columns=["x", "y"])
    counts = Counter(groups.names)
    short = _without_classes([name for name in groups.colours if name in counts])
    legend = {name: f"{label} ({counts[name]:,})" for name, label in short.items()}
    points = points.assign(
        use=range(len(uses)),
        group=[legend[name] for name in groups.names],
        text=[_excerpt(use) for use in uses],
    )
    drawn = points.iloc[sorted(range(len(uses)), key=groups.rank)]
    colours = {label: groups.colours[name] for name, label in legend.items()}
    chart = alt.layer(_scatter(drawn, colours))
    if own is not None:
        chart += _own_mark(*((own - centre) @ axes).tolist())
    spec = charts.to_spec(chart.properties(height=520))
    # A selection outlives a change of data unless the key changes too.
    key = f"uses-{digest_of(spec)}"
    with st.container(gap="xxsmall", key="chart-uses"):
        event = st.vega_lite_chart(spec=deepcopy(spec), key=key, on_select="rerun", width="stretch")
        charts.show_chart_downloads(spec, "use-map", about)
    st.caption(
        "Each mark is one use, placed by PCA of the encoder's state there. Drag over an area, or "
        "click a mark, to read the sentences."
    )
    if area := event["selection"].get(_AREA):
        inside = points["x"].between(*sorted(area["x"])) & points["y"].between(*sorted(area["y"]))
        return np.flatnonzero(inside)
    if picked := event["selection"].get(charts.PICK):
        return np.array([mark["use"] for mark in picked], int)
    return None


def _without_classes(names: Sequence[str]) -> dict[str, str]:
    """Drop each PDTB sense's top level, which its colour shows, so that a legend fits a phone."""
    short = {name: name.partition(".")[2] if _PDTB_TYPE.match(name) else name for name in names}
    return short if len(set(short.values())) == len(names) else {name: name for name in names}


def _excerpt(use: Use) -> str:
    forms, (start, end) = use.document.forms, use.span
    before, after = forms[max(start - _TOOLTIP_WORDS, 0) : start], forms[end : end + _TOOLTIP_WORDS]
    words = " ".join(forms[start:end])
    return " ".join([*before, f"[{words}]" if use.kind == "word" else f"[…] {words}", *after])


def _position() -> tuple[alt.X, alt.Y]:
    scale = alt.Scale(zero=False, nice=False, padding=16)
    return alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)


def _scatter(points: pd.DataFrame, colours: dict[str, str]) -> alt.Chart:
    shapes = alt.Scale(domain=list(colours), range=list(islice(cycle(_SHAPES), len(colours))))
    legend = alt.Legend(orient="bottom", title=None, columns=2, labelLimit=220, symbolOpacity=1)
    size = 70 if len(points) < 400 else 28
    return (
        alt.Chart(points)
        .mark_point(filled=True, size=size, opacity=0.8, cursor="pointer")
        .encode(
            *_position(),
            color=alt.Color("group:N", scale=charts.colour_scale(colours), legend=legend),
            shape=alt.Shape("group:N", scale=shapes, legend=legend),
            tooltip=["text:N", "group:N"],
        )
        .add_params(alt.selection_interval(name=_AREA), charts.pick("use"))
    )


def _own_mark(x: float, y: float) -> alt.LayerChart:
    mark = alt.Chart(pd.DataFrame({"x": [round(x, 4)], "y": [round(y, 4)]})).encode(*_position())
    ring = mark.mark_point(size=260, color=TEXT, strokeWidth=2.5, opacity=1)
    return ring + mark.mark_text(text="yours", dy=-18, color=TEXT, fontWeight="bold")
