"""Bars of rates and of their differences, with whiskers for the intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import Spec, colour_scale, dimmed_unless, in_order, pick, to_spec
from discdash.ui.widgets.colours import TEXT

_LEGEND = alt.Legend(orient="top", title=None, labelLimit=220, columns=4)


def _bars(
    table: pd.DataFrame, colours: Mapping[str, str], x: alt.X, fields: Sequence[str], **place: Any
) -> alt.LayerChart | alt.FacetChart:
    picked = pick(*fields)
    numbers = table.select_dtypes("number").columns.drop("evidence", errors="ignore")
    tooltip: list[Any] = [f"{field}:N" for field in dict.fromkeys([*fields, "group"])]
    tooltip += [alt.Tooltip(f"{name}:Q", format=",.2~f") for name in numbers]
    base = alt.Chart(table).encode(tooltip=tooltip, **place)
    legend = _LEGEND if len(colours) > 1 else None
    colour = alt.Color("group:N", scale=colour_scale(colours), legend=legend)
    bars = base.mark_bar(cursor="pointer").encode(x=x, color=colour, opacity=dimmed_unless(picked))
    if "low" not in table or table["low"].isna().all():
        return alt.layer(bars.add_params(picked))
    whiskers = base.mark_rule(color=TEXT, opacity=0.7).encode(x="low:Q", x2="high:Q")
    return alt.layer(bars.add_params(picked), whiskers)


def _names(field: str, table: pd.DataFrame) -> alt.Y:
    scale = in_order(dict.fromkeys(table[field]))
    return alt.Y(
        f"{field}:N", scale=scale, title=None, axis=alt.Axis(labelLimit=200, labelOverlap=False)
    )


def _rate(field: str = "per_1000", title: str = "per 1,000 words") -> alt.X:
    return alt.X(f"{field}:Q", title=title, axis=alt.Axis(tickCount=6))


def group_chart(table: pd.DataFrame, colours: Mapping[str, str]) -> Spec:
    offset = alt.YOffset("group:N", scale=in_order(colours))
    chart = _bars(table, colours, _rate(), ["row", "group"], y=_names("row", table), yOffset=offset)
    return to_spec(chart.properties(height=alt.Step(max(10, 30 // len(colours)))))


def text_chart(table: pd.DataFrame, colours: Mapping[str, str]) -> Spec:
    chart = _bars(table, colours, _rate(), ["text"], y=_names("text", table))
    return to_spec(chart.properties(height=alt.Step(19)))


def difference_chart(table: pd.DataFrame, first: str, second: str, colours: Sequence[str]) -> Spec:
    sides = [f"more in {first}", f"more in {second}"]
    marks = table.assign(group=[sides[gap < 0] for gap in table["difference"]])
    x = _rate("difference", "difference per 1,000 words")
    chart = _bars(
        marks, dict(zip(sides, colours, strict=False)), x, ["row"], y=_names("row", table)
    )
    return to_spec(chart.properties(height=alt.Step(24)))
