"""The Findings page's charts: F1 against size, and errors per connective."""

from collections.abc import Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import colour_scale
from discdash.ui.widgets.colours import FRAMEWORK_COLOURS, GREY, OTHER_COLOURS, TEXT

WIDTH = 960
MOST_COLUMNS = 4
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross")


def size_curves(points: pd.DataFrame) -> alt.FacetChart:
    """A panel for each composition and sense, a line for each family, a rule for one-hot."""
    points = points.assign(panel=points["sense"] + ", " + points["composition"])
    points = points.sort_values("composition", kind="stable")
    sized = points[points["family"] != "onehot"]
    families, sizes = list(sized["family"].unique()), sorted(sized["size"].unique().tolist())
    columns = min(points["sense"].nunique(), MOST_COLUMNS)
    legend = alt.Legend(title=None, orient="top", labelFontSize=13)
    colours = colour_scale(dict(zip(families, cycle(OTHER_COLOURS))))
    shapes = alt.Scale(domain=families, range=list(_SHAPES))
    tooltips = [alt.Tooltip("run:N")]
    tooltips += [alt.Tooltip(f"{name}:Q", format=".1f") for name in ("value", "low", "high")]
    base = alt.Chart().encode(
        y=alt.Y("value:Q", title="F1", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=4)),
        tooltip=tooltips,
    )
    rule = base.transform_filter("datum.family == 'onehot'").mark_rule(
        color=GREY, strokeDash=[4, 3], strokeWidth=1.5
    )
    curve = base.transform_filter("datum.family != 'onehot'").encode(
        x=alt.X(
            "size:Q",
            title="dimensions or clusters",
            scale=alt.Scale(type="log", nice=False, padding=10),
            axis=alt.Axis(values=sizes, format="d", grid=False, labelOverlap="greedy"),
        ),
        color=alt.Color("family:N", scale=colours, legend=legend),
    )
    dots = curve.mark_point(filled=True, size=55, opacity=1).encode(
        shape=alt.Shape("family:N", scale=shapes, legend=legend)
    )
    header = alt.Header(title=None, labelFontWeight=600, labelFontSize=13, labelColor=TEXT)
    facet = alt.Facet("panel:N", sort=alt.EncodingSortField("order", "min"), header=header)
    layers = (rule + curve.mark_line() + dots).properties(width=WIDTH // columns - 50, height=150)
    ordered = points.assign(order=pd.factorize(points["panel"])[0])
    return layers.facet(facet, columns=columns, data=ordered).resolve_scale(y="independent")


def error_bars(counts: pd.DataFrame, rows: Sequence[str]) -> alt.Chart:
    """Two set-ups side by side, each in its framework's colour."""
    colours = {row: FRAMEWORK_COLOURS["PTB" if "PTB" in row else "UD"] for row in rows}
    order = alt.Scale(domain=list(counts["connective"].unique()))
    return (
        alt.Chart(counts, height=400)
        .mark_bar()
        .encode(
            x=alt.X("connective:N", scale=order, title=None, axis=alt.Axis(labelAngle=-40)),
            xOffset=alt.XOffset("row:N", scale=alt.Scale(domain=list(rows))),
            y=alt.Y("errors:Q", title="errors", axis=alt.Axis(tickMinStep=1)),
            color=alt.Color(
                "row:N", scale=colour_scale(colours), legend=alt.Legend(title=None, orient="top")
            ),
            tooltip=[
                "connective:N",
                alt.Tooltip("row:N", title="set-up"),
                alt.Tooltip("false_positives:Q", title="false positives"),
                "misses:Q",
            ],
        )
    )
