"""The Findings page's charts: F1 against size, and errors per connective."""

from collections.abc import Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import colour_scale, panel_header
from discdash.ui.widgets.colours import FRAMEWORK_COLOURS, GREY, OTHER_COLOURS
from discdash.ui.widgets.text import chip_html

PANEL_WIDTH = 220
MOST_COLUMNS = 4
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross")


def _with_panels(points: pd.DataFrame) -> pd.DataFrame:
    points = points.assign(panel=points["sense"] + ", " + points["composition"])
    points = points.sort_values("composition", kind="stable")
    return points.assign(order=pd.factorize(points["panel"])[0])


def _family_colours(points: pd.DataFrame) -> dict[str, str]:
    return dict(zip(sorted(set(points["family"]) - {"onehot"}), cycle(OTHER_COLOURS)))


def curve_legend(points: pd.DataFrame) -> str:
    chips = (chip_html(family, colour) for family, colour in _family_colours(points).items())
    return f'<div class="dd-facts">{"".join(chips)}</div>'


def size_curves(points: pd.DataFrame) -> alt.FacetChart:
    """A panel for each composition and sense, a line for each family, a rule for one-hot."""
    header = panel_header()
    facet = alt.Facet("panel:N", sort=alt.EncodingSortField("order", "min"), header=header)
    layers = _curves(points, alt.Legend(title=None, orient="top", labelFontSize=13))
    columns = min(points["sense"].nunique(), MOST_COLUMNS)
    whole = layers.facet(facet, columns=columns, data=_with_panels(points))
    return whole.resolve_scale(y="independent")


def curve_panels(points: pd.DataFrame) -> list[alt.LayerChart]:
    """The same panels as charts of their own, which a page wraps to its width."""
    layers = _curves(points, None)
    return [
        layers.properties(
            data=panel, title=alt.Title(str(name), fontSize=13), width=PANEL_WIDTH, height=230
        )
        for name, panel in _with_panels(points).groupby("panel", sort=False)
    ]


def _curves(points: pd.DataFrame, legend: alt.Legend | None) -> alt.LayerChart:
    sizes = sorted(points[points["family"] != "onehot"]["size"].unique().tolist())
    families, colours = list(_family_colours(points)), colour_scale(_family_colours(points))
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
    return (rule + curve.mark_line() + dots).properties(width=PANEL_WIDTH - 30, height=150)


def error_bars(counts: pd.DataFrame, rows: Sequence[str]) -> alt.Chart:
    """Two set-ups side by side, each in its framework's colour."""
    colours = {row: FRAMEWORK_COLOURS["PTB" if "PTB" in row else "UD"] for row in rows}
    order = alt.Scale(domain=list(counts["connective"].unique()))
    names = alt.Axis(labelOverlap=False, labelFlush=False)
    return (
        alt.Chart(counts, height=24 * counts["connective"].nunique() + 100)
        .mark_bar()
        .encode(
            y=alt.Y("connective:N", scale=order, title=None, axis=names),
            yOffset=alt.YOffset("row:N", scale=alt.Scale(domain=list(rows))),
            x=alt.X("errors:Q", title="errors", axis=alt.Axis(tickMinStep=1)),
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
