"""The Errors page's charts. Each row of their tables is one mark, with an id in `pick`."""

from collections.abc import Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from discdash.ui.widgets.charts import (
    HIGHLIGHT,
    colour_scale,
    dimmed_unless_highlighted,
    in_order,
    panel_header,
    pick,
)
from discdash.ui.widgets.colours import ACCENT, GREY, HEAT_RANGE, INK, TEXT

WIDTH = 400
_ERROR = "#cc6677"
_OUTCOME_COLOURS = (_ERROR, ACCENT, "#ddaa33", "#44aa99")


def _by_run(layers: alt.LayerChart, table: pd.DataFrame, columns: int = 2) -> alt.TopLevelMixin:
    limit = WIDTH // min(table["title"].nunique(), columns) + 20
    header = panel_header(labelLimit=limit)
    faceted = layers.facet(
        alt.Facet("title:N", header=header), columns=columns, data=table, spacing=26
    )
    return faceted.add_params(alt.param(name=HIGHLIGHT, value=""))


def error_bars(
    table: pd.DataFrame, by: str, order: Sequence[str], measure: str
) -> alt.TopLevelMixin:
    """Each kind of error per group: as `count` or as `rate`."""
    kinds = dict(zip(table["outcome"].unique(), cycle(_OUTCOME_COLOURS)))
    title = "errors" if measure == "count" else "errors, % of the examples that could go wrong"
    runs = table["run"].nunique()
    base = alt.Chart().encode(
        y=alt.Y(
            f"{by}:N",
            scale=in_order(order),
            title=None,
            axis=alt.Axis(
                labelLimit=130, labelFlush=False, labelColor=TEXT, grid=True, tickBand="extent"
            ),
        ),
        yOffset=alt.YOffset("outcome:N", sort=list(kinds)),
        x=alt.X(
            f"{measure}:Q",
            title=title if runs == 1 else title.split(" of ")[0],
            axis=alt.Axis(tickCount=4, tickMinStep=1),
            scale=alt.Scale(domain=[0, max(table[measure].max(), 1) * 1.15], nice=False),
        ),
        tooltip=[
            alt.Tooltip("description:N", title="examples"),
            alt.Tooltip("count:Q"),
            alt.Tooltip("n:Q", title="out of"),
            alt.Tooltip("rate:Q", format=".1f", title="rate, %"),
        ],
    )
    legend = alt.Legend(orient="bottom", title=None) if len(kinds) > 1 else None
    bars = base.mark_bar(cursor="pointer", cornerRadiusEnd=2).encode(
        color=alt.Color("outcome:N", scale=colour_scale(kinds), legend=legend),
        opacity=dimmed_unless_highlighted("pick"),
    )
    numbers = base.mark_text(align="left", dx=3, fontSize=11, color=TEXT).encode(
        text=alt.Text(f"{measure}:Q", format=".0f")
    )
    layers = bars.add_params(pick("pick")) + numbers.transform_filter("datum.count > 0")
    height = len(order) * (15 if len(order) > 6 else 24) * max(len(kinds), 2)
    return _by_run(layers.properties(width=WIDTH // runs, height=height), table)


def confusion_matrix(table: pd.DataFrame) -> alt.TopLevelMixin:
    labels = list(table["gold"].unique())
    columns = table["run"].nunique() if len(labels) <= 5 else 1
    side = WIDTH // columns
    if columns == 1 and len(labels) <= 5:
        side = 340
    senses = in_order(labels, paddingInner=0.06)
    base = alt.Chart().encode(
        x=alt.X(
            "predicted:N",
            scale=senses,
            title="predicted",
            axis=alt.Axis(labelAngle=-35, labelOverlap=False, labelFlush=False),
        ),
        y=alt.Y("gold:N", scale=senses, title="in the corpus", axis=alt.Axis(labelFlush=False)),
        tooltip=[
            alt.Tooltip("description:N", title="examples"),
            alt.Tooltip("count:Q"),
            alt.Tooltip("share:Q", format=".1f", title="% of the row"),
        ],
    )
    cells = base.mark_rect(cursor="pointer", cornerRadius=4, stroke=_ERROR, strokeWidth=3).encode(
        color=alt.Color("share:Q", scale=alt.Scale(domain=[0, 100], range=HEAT_RANGE), legend=None),
        strokeOpacity=alt.when(f"datum.pick == {HIGHLIGHT}")
        .then(alt.value(1))
        .otherwise(alt.value(0)),
    )
    numbers = base.mark_text(fontSize=14 if len(labels) <= 5 else 10, cursor="pointer").encode(
        text="count:Q",
        color=alt.when(alt.datum.share > 55).then(alt.value("white")).otherwise(alt.value(INK)),
    )
    layers = cells.add_params(pick("pick")) + numbers
    return _by_run(layers.properties(width=side, height=side), table, columns)


def agreement_bars(table: pd.DataFrame) -> alt.TopLevelMixin:
    colours = dict(zip(table["description"], (GREY, ACCENT, "#ddaa33", _ERROR), strict=True))
    base = alt.Chart().encode(
        y=alt.Y(
            "description:N",
            sort=list(colours),
            title=None,
            axis=alt.Axis(labelFlush=False, labelColor=TEXT),
        ),
        x=alt.X("count:Q", title="examples", axis=alt.Axis(tickCount=4)),
        tooltip=[alt.Tooltip("description:N", title="examples"), alt.Tooltip("count:Q")],
    )
    bars = base.mark_bar(cursor="pointer", cornerRadiusEnd=2, minBandSize=3).encode(
        color=alt.Color("description:N", scale=colour_scale(colours), legend=None),
        opacity=dimmed_unless_highlighted("pick"),
    )
    numbers = base.mark_text(align="left", dx=4, color=TEXT, cursor="pointer").encode(
        text="count:Q"
    )
    layers = bars.add_params(pick("pick")) + numbers
    return _by_run(layers.properties(width=WIDTH - 30, height=190), table)
