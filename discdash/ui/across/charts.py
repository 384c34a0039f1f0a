"""The transfer table as a grid of cells, and the learning curves."""

from itertools import cycle
from textwrap import wrap
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from discdash.across.curves import curve_names
from discdash.across.entries import WAITING
from discdash.across.transfer import row_names
from discdash.ui.widgets.charts import colour_scale, in_order, panel_header, pick
from discdash.ui.widgets.colours import GREY, INK, OTHER_COLOURS, TEXT

CELL_WIDTH, CELL_HEIGHT = 160, 92
PANEL_WIDTH = 380
VERDICTS = {
    "above the baseline": "#b9d3f2",
    "not told apart from it": "#eceef2",
    "below it": "#f6cfae",
}
_LINE = 22  # characters of a row's name
_NAMES: dict[str, Any] = {
    "labelExpr": "split(datum.label, '\\n')",
    "labelFontSize": 13,
    "labelLimit": 0,
    "labelColor": TEXT,
    "titleColor": GREY,
    **dict.fromkeys(("domain", "ticks", "grid"), False),
}
_PADDING = {"left": 4, "top": 4, "right": 8, "bottom": 4}


def _wrapped(names: pd.Series) -> pd.Series:
    return names.map(lambda name: "\n".join(wrap(name, _LINE, break_on_hyphens=False)))


def _cells(table: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """The grid's cells with their texts, without the rows that could not be trained."""
    table = table.assign(row=_wrapped(row_names(table)), column=_wrapped(table["tested_on"]))
    scored, waiting = table["run"] != "", table["note"] == WAITING
    sides = [table["gain_low"] > 0, table["gain_high"] < 0, scored]
    above, unclear, below = VERDICTS
    lines = {
        "headline": "{score:.1f}",
        "interval": "{score_low:.1f} to {score_high:.1f}, n = {n:,}",
        "against": "{name}: {baseline:.1f}",
        "gain": "{gain:+.1f} ({gain_low:+.1f} to {gain_high:+.1f})",
    }
    records = table.to_dict("records")
    texts = {
        field: [line.format(name=baseline, **row) if row["run"] else "" for row in records]
        for field, line in lines.items()
    }
    cells = table[["row", "column", "trained_on", "tested_on", "mismatch", "note"]].assign(
        entry=range(len(table)),
        verdict=np.select(sides, [above, below, unclear], ""),
        status=np.select([scored, waiting], ["", "not computed yet"], "cannot be scored"),
        **texts,
    )
    cells.loc[table["baseline"].isna(), ["against", "gain"]] = ""
    return cells[(scored | waiting).groupby(table["row"]).transform("any")]


def transfer_grid(table: pd.DataFrame, baseline: str) -> alt.TopLevelMixin:
    """A click picks `entry`, the position of the cell's row in `table`."""
    cells = _cells(table, baseline)
    rows, columns = cells["row"].unique(), cells["column"].unique()
    lift = 13 * max(name.count("\n") for name in columns)
    base = alt.Chart(cells).encode(
        x=alt.X(
            "column:N",
            title="Tested on",
            scale=in_order(columns, paddingInner=0.03),
            axis=alt.Axis(orient="top", labelAngle=0, labelPadding=6 + lift, **_NAMES),
        ),
        y=alt.Y(
            "row:N",
            title="Trained on",
            scale=in_order(rows, paddingInner=0.06),
            axis=alt.Axis(labelPadding=8, **_NAMES),
        ),
    )
    legend = alt.Legend(title=None, orient="bottom", labelColor=TEXT, symbolType="square")
    colour = alt.Color("verdict:N", scale=colour_scale(VERDICTS), legend=legend)
    top = -2 if cells["mismatch"].any() else 5
    layers = [
        base.transform_filter("!datum.verdict").mark_rect(
            fill="transparent", stroke=GREY, strokeDash=[3, 3], strokeWidth=0.7, cornerRadius=5
        ),
        base.transform_filter("datum.verdict").mark_rect(cornerRadius=5).encode(color=colour),
        base.mark_text(color=GREY, fontSize=12).encode(text="status:N"),
        base.mark_text(color=INK, fontSize=21, fontWeight=600, dy=top - 22).encode(
            text="headline:N"
        ),
        base.mark_text(color=INK, fontSize=12, dy=top).encode(text="interval:N"),
        base.mark_text(color=INK, fontSize=12, dy=top + 16).encode(text="against:N"),
        base.mark_text(color="#8f3400", fontSize=11, fontWeight=600, dy=top + 33).encode(
            text="mismatch:N"
        ),
    ]
    titles = {"trained_on": "Trained on", "tested_on": "Tested on", "gain": "Gain", "note": "Note"}
    # On top, so that a click on a number reaches the cell.
    target = base.mark_rect(fill="transparent", cursor="pointer").encode(
        tooltip=[alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
    )
    return alt.layer(*layers, target.add_params(pick("entry"))).properties(
        width=CELL_WIDTH * len(columns),
        height=CELL_HEIGHT * len(rows),
        padding=_PADDING,
        autosize="pad",
    )


def _curves(table: pd.DataFrame, key: str) -> tuple[pd.DataFrame, alt.Chart, alt.Color]:
    flags = (" (" + table["mismatch"] + ")").replace(" ()", "")
    panels = "Tested on " + table["tested_on"] + flags.groupby(table["tested_on"]).transform("max")
    points = table.drop(columns="runs").assign(curve=curve_names(table), panel=panels)
    shares = sorted(points["share"].unique().tolist())
    x = alt.X(
        "share:Q",
        title="Share of the training documents, %",
        scale=alt.Scale(type="log", nice=False, padding=14),
        axis=alt.Axis(values=shares, format="d", grid=False),
    )
    colours = dict(zip(points["curve"].unique(), cycle(OTHER_COLOURS)))
    legend = alt.Legend(
        title=key,
        titleLimit=0,
        titleColor=GREY,
        titleFontWeight="normal",
        orient="bottom",
        direction="vertical",
        labelLimit=0,
        labelColor=TEXT,
        symbolOpacity=1,
    )
    colour = alt.Color("curve:N", scale=colour_scale(colours), legend=legend)
    return points, alt.Chart().encode(x=x), colour


def _by_corpus(layers: alt.LayerChart, points: pd.DataFrame, height: int) -> alt.FacetChart:
    header = panel_header(labelAnchor="start")
    facet = alt.Facet("panel:N", sort=list(points["panel"].unique()), header=header)
    faceted = layers.properties(width=PANEL_WIDTH, height=height).facet(
        facet, columns=2, spacing=28, data=points
    )
    return faceted.resolve_scale(x="independent", y="independent").properties(padding=_PADDING)


def _tooltips(*numbers: str) -> list[alt.Tooltip]:
    plain = [alt.Tooltip(field) for field in ("curve:N", "share:Q", "documents:Q", "seeds:Q")]
    return plain + [alt.Tooltip(f"{x}:Q", title=x.replace("_", " "), format=".1f") for x in numbers]


def learning_curves(table: pd.DataFrame, metric: str) -> alt.FacetChart:
    points, base, colour = _curves(table, "Band: 95% interval. Bar: seeds. Dashed: baseline.")
    y = alt.Y("score_low:Q", title=metric, scale=alt.Scale(zero=False))
    coloured = base.encode(color=colour)
    band = coloured.mark_area(opacity=0.14).encode(y=y, y2="score_high:Q")
    line = coloured.mark_line(strokeWidth=2).encode(y="score:Q")
    seeds = coloured.mark_rule(strokeWidth=2).encode(y="worst_seed:Q", y2="best_seed:Q")
    dots = coloured.mark_circle(size=60, opacity=1).encode(
        y="score:Q",
        tooltip=_tooltips(
            "score", "score_low", "score_high", "worst_seed", "best_seed", "baseline"
        ),
    )
    trivial = base.mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1.5).encode(
        y="baseline:Q", detail="curve:N"
    )
    return _by_corpus(band + trivial + line + seeds + dots, points, 280)


def difference_curves(table: pd.DataFrame) -> alt.FacetChart:
    """A dot is filled where its interval excludes zero."""
    points, base, colour = _curves(table, "Band: paired interval.")
    coloured = base.transform_filter("isValid(datum.difference)").encode(color=colour)
    y = alt.Y("difference_low:Q", title="Points gained")
    band = coloured.mark_area(opacity=0.14).encode(y=y, y2="difference_high:Q")
    line = coloured.mark_line(strokeWidth=2).encode(y="difference:Q")
    clear = (alt.datum.difference_low > 0) | (alt.datum.difference_high < 0)
    dots = coloured.mark_point(size=60, opacity=1, strokeWidth=2).encode(
        y="difference:Q", tooltip=_tooltips("difference", "difference_low", "difference_high")
    )
    filled = coloured.transform_filter(clear).mark_circle(size=70, opacity=1)
    zero = alt.Chart().mark_rule(color=GREY).encode(y=alt.datum(0))
    return _by_corpus(band + zero + line + filled.encode(y="difference:Q") + dots, points, 180)
