"""The Implicit relations page's heat map of representation against composition."""

from collections.abc import Mapping

import altair as alt
import pandas as pd
import streamlit as st

from discdash.tasks.wording import describe, varying_settings
from discdash.ui.comparison.charts import in_panels, narrow_row_names, row_axis
from discdash.ui.comparison.rows import ModelComparison, cached
from discdash.ui.comparison.scores import scores_of, show_clickable
from discdash.ui.widgets.charts import HIGHLIGHT, Spec, colour_scale, pick, to_spec
from discdash.ui.widgets.colours import INK, TEXT


def show_heat_map(comparison: ModelComparison) -> None:
    """Presets and imported runs have no place on the grid, and one run alone makes no map."""
    grid = comparison.of([row for row in comparison.ready if row.cell])
    if len(grid.rows) < 2:
        return
    caption = "F1 of each pairing. Stronger colour is higher, within a sense. Click a cell."
    with st.card("Representation × composition", caption=caption, height="content"):
        show_clickable(grid, _spec(grid), "implicit-heat-map", "cell", grid.about("mean_f1"))


@cached
def _spec(grid: ModelComparison) -> Spec:
    cells = {row.name: row.cell for row in grid.rows if row.cell}
    others = {"representation", *varying_settings(list(cells.values()))} - {"composition"}
    rows = {name: describe(cell, others) for name, cell in cells.items()}
    columns = {name: getattr(cell, "composition", "") for name, cell in cells.items()}
    table = scores_of(grid, "mean_f1")
    table = table.assign(row=table["model"].map(rows), composition=table["model"].map(columns))
    return to_spec(_chart(table, grid.colours()))


def _chart(table: pd.DataFrame, colours: Mapping[str, str]) -> alt.FacetChart:
    """Each panel is shaded over its own range."""
    rows = list(table["row"].unique())
    by_sense = table.groupby("sense")["value"]
    lowest = by_sense.transform("min")
    spread = by_sense.transform("max") - lowest
    # A range of at least five points keeps noise from looking like contrast.
    table = table.assign(shade=0.15 + 0.65 * (table["value"] - lowest) / spread.clip(lower=5))
    gaps = alt.Scale(paddingInner=0.06)
    base = alt.Chart().encode(
        x=alt.X("composition:N", title=None, axis=alt.Axis(labelAngle=0), scale=gaps),
        y=row_axis("row", rows),
        tooltip=[
            "model:N",
            "sense:N",
            *(alt.Tooltip(f"{x}:Q", format=".1f") for x in ("value", "low", "high")),
        ],
    )
    paper = base.mark_rect(color="white", cornerRadius=3)
    cells = base.mark_rect(cornerRadius=3).encode(
        color=alt.Color("sense:N", scale=colour_scale(colours), legend=None),
        opacity=alt.Opacity("shade:Q", scale=None),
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
    chart = in_panels(
        paper + cells + numbers + narrow_row_names("row", rows) + outline, table, rows
    )
    return chart.add_params(alt.param(name=HIGHLIGHT, value=""))
