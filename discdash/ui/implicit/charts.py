"""The Implicit relations page's charts: one panel per sense, one row per model."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import (
    HIGHLIGHT,
    colour_scale,
    dimmed_unless_highlighted,
    in_order,
    pick,
)
from discdash.ui.widgets.colours import GREY, INK, TEXT

WIDTH = 1020
MOST_COLUMNS = 6
ROW_HEIGHT = 28
_SPACING = 18
_CHARACTER_WIDTH = 6
_LONGEST_NAME = 330
_NO_HIGHLIGHT = alt.param(name=HIGHLIGHT, value="")


def _rows(field: str, order: Sequence[str]) -> alt.Y:
    axis = alt.Axis(
        labelLimit=_LONGEST_NAME, labelFontSize=13, labelColor=TEXT, labelFlush=False, grid=False
    )
    return alt.Y(f"{field}:N", scale=in_order(order, paddingInner=0.08), title=None, axis=axis)


def _by_sense(layers: alt.LayerChart, table: pd.DataFrame, names: Sequence[str]) -> alt.FacetChart:
    panels = list(table["panel"].unique())
    columns = min(len(panels), MOST_COLUMNS)
    labels_width = min(_CHARACTER_WIDTH * max(map(len, names)) + 20, _LONGEST_NAME)
    width = min((WIDTH - labels_width) // columns - _SPACING, 320)
    header = alt.Header(
        title=None,
        labelFontWeight=600,
        labelFontSize=13,
        labelColor=TEXT,
        labelAnchor="start",
        labelLimit=width + _SPACING - 4,
    )
    sized = layers.properties(width=width, height=ROW_HEIGHT * len(names))
    facet = alt.Facet("panel:N", sort=panels, header=header)
    return sized.facet(facet, columns=columns, spacing=_SPACING, data=table).properties(
        padding={"left": 4, "top": 4, "right": 4, "bottom": 4}
    )


def _colour(colours: Mapping[str, str]) -> alt.Color:
    return alt.Color("sense:N", scale=colour_scale(colours), legend=None)


def _tooltips(*numbers: str) -> list[alt.Tooltip]:
    named = [alt.Tooltip("model:N"), alt.Tooltip("sense:N")]
    return named + [alt.Tooltip(f"{number}:Q", format=".1f") for number in numbers]


def score_bars(table: pd.DataFrame, colours: Mapping[str, str]) -> alt.FacetChart:
    """Bars with their intervals, and a dashed line at the all-positive baseline."""
    models = list(table["model"].unique())
    axis = alt.Axis(values=[0, 50, 100], grid=False, labelFlush=True)
    # The room left of zero holds the numbers.
    x = alt.X(
        "value:Q", title=None, stack=None, scale=alt.Scale(domain=[-26, 100], nice=False), axis=axis
    )
    base = alt.Chart().encode(
        y=_rows("model", models), tooltip=_tooltips("value", "low", "high", "baseline")
    )
    bars = (
        base.mark_bar(size=17, cornerRadiusEnd=3, cursor="pointer")
        .encode(x=x, color=_colour(colours), opacity=dimmed_unless_highlighted("mark"))
        .add_params(pick("mark"))
    )
    whiskers = base.mark_rule(color=TEXT, opacity=0.7, strokeWidth=1.2).encode(
        x="low:Q", x2="high:Q"
    )
    numbers = base.mark_text(align="right", color=TEXT, fontSize=12).encode(
        x=alt.datum(-4), text=alt.Text("value:Q", format=".1f")
    )
    baseline = (
        alt.Chart()
        .mark_rule(color=TEXT, opacity=0.6, strokeDash=[4, 3], strokeWidth=1.3)
        .encode(x="mean(baseline):Q")
    )
    return _by_sense(bars + baseline + whiskers + numbers, table, models).add_params(_NO_HIGHLIGHT)


def heat_map(table: pd.DataFrame, colours: Mapping[str, str]) -> alt.FacetChart:
    """F1 by representation and composition. Each panel is shaded over its own range."""
    rows = list(table["row"].unique())
    by_sense = table.groupby("sense")["value"]
    lowest, spread = (
        by_sense.transform("min"),
        by_sense.transform("max") - by_sense.transform("min"),
    )
    # A range of at least five points keeps noise from looking like contrast.
    table = table.assign(shade=0.15 + 0.65 * (table["value"] - lowest) / spread.clip(lower=5))
    gaps = alt.Scale(paddingInner=0.06)
    base = alt.Chart().encode(
        x=alt.X("composition:N", title=None, axis=alt.Axis(labelAngle=0), scale=gaps),
        y=_rows("row", rows),
        tooltip=_tooltips("value", "low", "high"),
    )
    paper = base.mark_rect(color="white", cornerRadius=3)
    cells = base.mark_rect(cornerRadius=3).encode(
        color=_colour(colours), opacity=alt.Opacity("shade:Q", scale=None)
    )
    numbers = base.mark_text(color=INK, fontSize=12).encode(text=alt.Text("value:Q", format=".1f"))
    # On top, so that a click on the number reaches the cell.
    outline = (
        base.mark_rect(fill="transparent", stroke=TEXT, cornerRadius=3, cursor="pointer")
        .encode(
            strokeWidth=alt.when(f"datum.mark == {HIGHLIGHT}")
            .then(alt.value(2))
            .otherwise(alt.value(0))
        )
        .add_params(pick("mark"))
    )
    return _by_sense(paper + cells + numbers + outline, table, rows).add_params(_NO_HIGHLIGHT)


def difference_dots(table: pd.DataFrame, colours: Mapping[str, str]) -> alt.FacetChart:
    """Differences with their intervals. A dot is filled where its interval excludes zero."""
    models = list(table["model"].unique())
    p_values = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("t_p", "wilcoxon_p")]
    base = alt.Chart().encode(
        y=_rows("model", models),
        color=_colour(colours),
        tooltip=_tooltips("difference", "low", "high") + p_values,
    )
    x = alt.X("low:Q", title=None, axis=alt.Axis(tickCount=3, format="d", grid=False))
    intervals = base.mark_rule(strokeWidth=2).encode(x=x, x2="high:Q")
    clear = (alt.datum.low > 0) | (alt.datum.high < 0)
    dots = base.mark_point(size=70, opacity=1, strokeWidth=2).encode(
        x="difference:Q",
        fill=alt.when(clear)
        .then(alt.Fill("sense:N", scale=colour_scale(colours), legend=None))
        .otherwise(alt.value("transparent")),
    )
    zero = alt.Chart().mark_rule(color=GREY).encode(x=alt.datum(0))
    return _by_sense(intervals + zero + dots, table, models)
