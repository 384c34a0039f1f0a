"""One chart for scores, differences and effects: a dot and an interval in each row."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import (
    HIGHLIGHT,
    Spec,
    colour_scale,
    dimmed_unless_highlighted,
    in_order,
    panel_header,
    pick,
    to_spec,
)
from discdash.ui.widgets.colours import GREY, TEXT

_WIDTH = 1020
_MOST_COLUMNS = 6
_ROW_HEIGHT = 36
_SPACING = 48  # between panels; it holds the numbers
_CHARACTER_WIDTH = 6
_LONGEST_NAME = 480
# On a phone the names move from the axis into each panel, where scrolling cannot lose them.
_IS_NARROW = "windowSize()[0] < 700"


def row_axis(field: str, order: Sequence[str]) -> alt.Y:
    """The axis of the rows' names. On a phone it is blank, and `narrow_row_names` draws them."""
    axis = alt.Axis(
        labelExpr=f"{_IS_NARROW} ? '' : datum.value",
        labelLimit=_LONGEST_NAME,
        labelFontSize=13,
        labelColor=TEXT,
        labelFlush=False,
        grid=False,
    )
    scale = in_order(
        order, paddingInner=alt.ExprRef(f"{_IS_NARROW} ? 0.45 : 0.08"), paddingOuter=0.1
    )
    return alt.Y(f"{field}:N", scale=scale, title=None, axis=axis)


def narrow_row_names(field: str, order: Sequence[str], limit: int = 230) -> alt.Chart:
    names = alt.Chart().transform_filter(_IS_NARROW)
    text = names.mark_text(x=0, dy=-15, align="left", color=TEXT, limit=limit)
    return text.encode(y=row_axis(field, order), text=f"{field}:N")


def in_panels(layers: alt.LayerChart, table: pd.DataFrame, rows: Sequence[str]) -> alt.FacetChart:
    """A panel for each value of the column `panel`, with the rows' names on the left."""
    panels = list(table["panel"].unique())
    columns = min(len(panels), _MOST_COLUMNS)
    names_width = min(_CHARACTER_WIDTH * max(map(len, rows)) + 20, _LONGEST_NAME)
    width = min(max((_WIDTH - names_width) // columns - _SPACING, 90), 320)
    header = panel_header(labelAnchor="start", labelLimit=width + _SPACING)
    sized = layers.properties(width=width, height=_ROW_HEIGHT * len(rows))
    facet = alt.Facet("panel:N", sort=panels, header=header)
    padding = dict.fromkeys(("left", "top", "right", "bottom"), 4)
    return sized.facet(facet, columns=columns, spacing=12, data=table).properties(padding=padding)


def interval_chart(
    table: pd.DataFrame,
    colours: Mapping[str, str],
    title: str,
    *,
    signed: bool = False,
    clickable: bool = False,
    number: str = ".1f",
) -> Spec:
    """From the columns model, group, value, low and high, and any of panel, baseline and mark.

    `signed` values are differences: their dot is filled only if its interval excludes zero.
    """
    rows = list(table["model"].unique())
    if signed:
        number = f"+{number}"
    has_panels = "panel" in table and table["panel"].nunique() > 1
    has_legend = not has_panels and not signed and table["group"].nunique() > 1
    scale = colour_scale({x: colours[x] for x in table["group"].unique()})
    legend = alt.Legend(orient="top", title=None) if has_legend else None
    numbers = [name for name in ("value", "low", "high", "baseline") if name in table]
    names = [alt.Tooltip("model:N", title="name")]
    if has_panels:
        names.append(alt.Tooltip("panel:N", title="score"))
    base = alt.Chart().encode(
        y=row_axis("model", rows),
        tooltip=[*names, *(alt.Tooltip(f"{name}:Q", format=number) for name in numbers)],
    )
    coloured = base.encode(color=alt.Color("group:N", scale=scale, legend=legend))
    if clickable:
        coloured = coloured.encode(opacity=dimmed_unless_highlighted("mark"))
    scale = alt.Scale(zero=signed, nice=False, padding=8)
    if signed and not table[["low", "high"]].any(axis=None):  # the runs never differ
        scale = alt.Scale(domain=[-1, 1])
    x = alt.X(
        "low:Q",
        title=None if has_panels else title,
        scale=scale,
        axis=alt.Axis(tickCount=3 if has_panels else 6, grid=not has_panels),
    )
    dots = coloured.mark_circle(size=100, opacity=1).encode(x="value:Q")
    layers = [
        coloured.mark_rule(strokeWidth=2).encode(x=x, x2="high:Q"),
        coloured.mark_point(size=80, opacity=1).encode(x="value:Q"),
        dots.transform_filter("datum.low > 0 || datum.high < 0") if signed else dots,
        base.mark_text(x="width", dx=4, align="left", color=TEXT, fontSize=12).encode(
            text=alt.Text("value:Q", format=number)
        ),
        narrow_row_names("model", rows, 230 if has_panels else 290),
    ]
    if signed:
        layers.insert(0, alt.Chart().mark_rule(color=GREY).encode(x=alt.datum(0)))
    elif table["baseline"].notna().any():
        dashed = alt.Chart().mark_rule(color=TEXT, opacity=0.6, strokeDash=[4, 3])
        layers.insert(0, dashed.encode(x="mean(baseline):Q"))
    if clickable:  # a dot alone is too small to aim at
        row = base.mark_rect(fill="transparent", cursor="pointer", x=0, x2="width")
        layers.append(row.add_params(pick("mark")))
    chart: Any
    if has_panels:
        chart = in_panels(alt.LayerChart(layer=layers), table, rows)
        chart = chart.resolve_scale(x="independent")
    else:
        chart = alt.layer(*layers, data=table, height=alt.Step(_ROW_HEIGHT))
    return to_spec(chart.add_params(alt.param(name=HIGHLIGHT, value="")))


def width_of(spec: Spec) -> str:
    """Panels have a width of their own, and a single chart fills the card."""
    return "content" if "facet" in spec else "stretch"
