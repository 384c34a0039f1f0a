"""Bars of rates and of their differences, with whiskers for the intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from discdash.texts.rates.measures import unit_name
from discdash.ui.widgets.charts import Spec, colour_scale, dimmed_unless, in_order, pick, to_spec
from discdash.ui.widgets.colours import TEXT

_IS_NARROW = "windowSize()[0] < 600"
_LEGEND = alt.Legend(
    orient="top", title=None, labelLimit=220, columns=alt.ExprRef(f"{_IS_NARROW} ? 1 : 4")
)
_NAMES = alt.Axis(labelLimit=alt.ExprRef(f"{_IS_NARROW} ? 200 : 360"), labelOverlap=False)
_WORDS = {"text": "Text", "row": "Relations", "group": "Group"}
_BOUNDS = {"low": "95% interval, from", "high": "to"}


def _bars(
    table: pd.DataFrame,
    colours: Mapping[str, str],
    title: str,
    fields: Sequence[str],
    **place: Any,
) -> alt.LayerChart | alt.FacetChart:
    """A bar is as long as `rate`, which `title` describes. A click reports its `fields`."""
    numbers = {"rate": title, **_BOUNDS, "count": "Count"}
    numbers = {name: label for name, label in numbers.items() if name in table}
    words = {name: label for name, label in _WORDS.items() if name in table}
    tooltip = [alt.Tooltip(f"{name}:N", title=label) for name, label in words.items()]
    tooltip += [alt.Tooltip(f"{name}:Q", title=x, format=",.2~f") for name, x in numbers.items()]
    base = alt.Chart(table[[*words, *numbers]]).encode(tooltip=tooltip, **place)
    picked = pick(*fields)
    legend = _LEGEND if len(colours) > 1 else None
    bars = base.mark_bar(cursor="pointer").encode(
        x=alt.X("rate:Q", title=title, axis=alt.Axis(tickCount=6)),
        color=alt.Color("group:N", scale=colour_scale(colours), legend=legend),
        opacity=dimmed_unless(picked),
    )
    if "low" not in table or table["low"].isna().all():
        return alt.layer(bars.add_params(picked))
    whiskers = base.mark_rule(color=TEXT, opacity=0.7).encode(x="low:Q", x2="high:Q")
    return alt.layer(bars.add_params(picked), whiskers)


def _names(field: str, table: pd.DataFrame) -> alt.Y:
    scale = in_order(dict.fromkeys(table[field]))
    return alt.Y(f"{field}:N", scale=scale, title=None, axis=_NAMES)


def group_chart(table: pd.DataFrame, unit: str, colours: Mapping[str, str]) -> Spec:
    place = {"y": _names("row", table), "yOffset": alt.YOffset("group:N", scale=in_order(colours))}
    chart = _bars(table, colours, f"per {unit_name(unit)}", ["row", "group"], **place)
    return to_spec(chart.properties(height=alt.Step(max(10, 26 // len(colours)))))


def text_chart(table: pd.DataFrame, unit: str, colours: Mapping[str, str]) -> Spec:
    chart = _bars(table, colours, f"per {unit_name(unit)}", ["text"], y=_names("text", table))
    return to_spec(chart.properties(height=alt.Step(19)))


def difference_chart(table: pd.DataFrame, unit: str, colours: Mapping[str, str]) -> Spec:
    """`colours` has the two sides, of which `rate` is the first less the second."""
    sides = {f"more in {name}": colour for name, colour in colours.items()}
    first, second = sides
    marks = table.assign(group=[second if gap < 0 else first for gap in table["rate"]])
    title = f"difference per {unit_name(unit)}"
    chart = _bars(marks, sides, title, ["row"], y=_names("row", table))
    return to_spec(chart.properties(height=alt.Step(24)))
