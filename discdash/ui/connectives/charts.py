"""The Connectives page's charts."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import HIGHLIGHT, colour_scale, dimmed_unless_highlighted, pick
from discdash.ui.widgets.colours import TEXT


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
