"""The Connectives page's charts."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import HIGHLIGHT, colour_scale, dimmed_unless_highlighted, pick
from discdash.ui.widgets.colours import FRAMEWORK_COLOURS, GREY, OTHER_COLOURS, TEXT

ROW_HEIGHT = 30
IMPORTED = "imported"
COLOURS = FRAMEWORK_COLOURS | {IMPORTED: OTHER_COLOURS[2]}


def _by_model(table: pd.DataFrame, numbers: Sequence[str], legend: bool) -> alt.Chart:
    colours = {name: each for name, each in COLOURS.items() if name in set(table["framework"])}
    axis = alt.Axis(labelLimit=360, labelFontSize=13, labelFlush=False, grid=False)
    return alt.Chart(table, height=alt.Step(ROW_HEIGHT)).encode(
        y=alt.Y("model:N", sort=list(table["model"]), title=None, axis=axis),
        color=alt.Color(
            "framework:N",
            scale=colour_scale(colours),
            legend=alt.Legend(orient="top", title=None) if legend else None,
        ),
        tooltip=["model:N", *(alt.Tooltip(f"{number}:Q", format=".1f") for number in numbers)],
    )


def _with_interval(base: alt.Chart, title: str, scale: alt.Scale, number: str) -> alt.LayerChart:
    x = alt.X("low:Q", title=title, scale=scale, axis=alt.Axis(tickCount=8))
    interval = base.mark_rule(strokeWidth=2).encode(x=x, x2="high:Q")
    label = base.mark_text(align="left", dx=9, fontSize=12).encode(
        x="high:Q", text=alt.Text("value:Q", format=number), color=alt.value(TEXT)
    )
    return interval + label


def score_dots(table: pd.DataFrame, title: str) -> alt.LayerChart:
    """Dots and not bars, since the gaps that matter are small and the axis starts near them."""
    base = _by_model(table, ["value", "low", "high"], legend=True)
    dots = base.mark_circle(size=110, opacity=1).encode(x="value:Q")
    scale = alt.Scale(zero=False, nice=False, padding=44)
    return _with_interval(base, title, scale, ".1f") + dots


def difference_dots(table: pd.DataFrame, title: str) -> alt.LayerChart:
    """A dot is filled where its interval excludes zero."""
    base = _by_model(table, ["value", "low", "high"], legend=False)
    clear = (alt.datum.low > 0) | (alt.datum.high < 0)
    rings = base.mark_point(size=90, opacity=1).encode(x="value:Q")
    dots = base.mark_circle(size=110, opacity=1).encode(x="value:Q").transform_filter(clear)
    zero = alt.Chart(alt.Data(values=[{"zero": 0}])).mark_rule(color=GREY).encode(x="zero:Q")
    scale = alt.Scale(nice=False, padding=44)
    return _with_interval(base, title, scale, "+.1f") + rings + dots + zero


def error_bars(
    table: pd.DataFrame, order: Sequence[str], colours: Mapping[str, str], title: str
) -> alt.LayerChart:
    """Han et al.'s figure: the error count of each connective, one run beside the other."""
    x_scale = alt.Scale(domain=[0, max(table["count"].max(), 1) * 1.1], nice=False)
    base = alt.Chart(table, height=max(len(order), 3) * 17 * len(colours) + 90).encode(
        # Vega compiles a `sort` list into an expression, which the word "if" breaks.
        y=alt.Y("connective:N", title=None)
        .scale(domain=list(order))
        .axis(labelFontSize=13, labelFlush=False),
        yOffset=alt.YOffset("model:N", sort=list(colours)),
        x=alt.X("count:Q", title=title, scale=x_scale, axis=alt.Axis(tickCount=5, tickMinStep=1)),
        tooltip=["connective:N", "model:N", "count:Q", alt.Tooltip("n:Q", title="out of")],
    )
    legend = alt.Legend(orient="top", title=None, labelLimit=400, direction="vertical")
    bars = base.mark_bar(cursor="pointer", cornerRadiusEnd=2).encode(
        color=alt.Color("model:N", scale=colour_scale(colours), legend=legend),
        opacity=dimmed_unless_highlighted("bar"),
    )
    numbers = base.mark_text(align="left", dx=3, fontSize=11, color=TEXT, cursor="pointer")
    layers = bars.add_params(pick("bar")) + numbers.encode(text="count:Q")
    return layers.add_params(alt.param(name=HIGHLIGHT, value=""))
