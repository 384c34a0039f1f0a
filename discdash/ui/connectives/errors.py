"""Han et al.'s figure, errors per connective for two models, and the examples behind each bar."""

from typing import Any

import pandas as pd
import streamlit as st

from discdash.evaluation import slices
from discdash.ui import url
from discdash.ui.comparison.rows import ModelComparison, ModelRow, cached
from discdash.ui.connectives import charts
from discdash.ui.errors.differences import show_group_differences
from discdash.ui.widgets.charts import Spec, highlighting, show_chart, to_spec
from discdash.ui.widgets.colours import OTHER_COLOURS
from discdash.ui.widgets.examples import RUN_LETTERS, show_examples
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

MOST_CONNECTIVES = 15
KINDS = {"all": "Errors", "false-positives": "False positives", "misses": "Misses"}
_OUTCOMES = {
    "all": [slices.FALSE_POSITIVE, slices.MISS],
    "false-positives": [slices.FALSE_POSITIVE],
    "misses": [slices.MISS],
}


def _colours(pair: ModelComparison) -> list[str]:
    """Each framework keeps its colour, unless the two bars would then look alike."""
    colours = [pair.colours()[row.group] for row in pair.rows]
    if len(colours) == 2 and colours[0] == colours[1]:
        colours[1] = OTHER_COLOURS[1]
    return colours


def _outcomes(pair: ModelComparison, row: ModelRow) -> pd.DataFrame:
    return pair.task.with_outcomes(pair.predictions(row))


@cached
def _error_view(pair: ModelComparison, kind: str) -> tuple[Spec | None, pd.DataFrame]:
    """The chart, unless there is no error, and a row for each bar, the worst connective first."""
    tables = []
    for letter, row in zip(RUN_LETTERS, pair.rows, strict=False):
        counts = slices.error_counts(_outcomes(pair, row), "connective")
        counts = counts[counts["outcome"].isin(_OUTCOMES[kind])]
        totals = counts.groupby("connective", as_index=False)[["count", "n"]].sum()
        bars = f"{letter}:" + totals["connective"].astype(str)
        tables.append(totals.assign(model=f"Run {letter}: {row.name}", bar=bars))
    table = pd.concat(tables)
    order = slices.worst_groups(table, "connective", limit=len(table))
    table = table.set_index("connective").loc[order].reset_index()
    if table.empty:
        return None, table
    shown = order[:MOST_CONNECTIVES]
    colours = dict(zip(sorted(set(table["model"])), _colours(pair), strict=False))
    drawn = table[table["connective"].isin(shown)]
    return to_spec(charts.error_bars(drawn, shown, colours, KINDS[kind])), table


def _choose_bar(picked: dict[str, Any] | None) -> None:
    if picked:
        url.write("bar", picked["bar"])


def show_errors(comparison: ModelComparison) -> list[str]:
    """Return the shell commands that reproduce what is drawn."""
    caption = "The connectives that the models get wrong most often. Click a bar to read why."
    with st.card("Errors per connective", caption=caption, height="content"):
        rows = comparison.choose_pair()
        if not rows:
            st.caption("These models have no scores yet.")
            return []
        pair = comparison.of(rows)
        runs = [pair.runs[row.id] for row in rows]
        if len(runs) == 2:
            show_group_differences(runs, pair.on, "connective", None)
        kind = url.select(
            "Kind", "kind", KINDS, kind="segments", pin=False, label_visibility="collapsed"
        )
        _show_figure(pair, kind)
        pair.link_to_errors("Rates, genres, and where the two disagree", [x.id for x in runs])
    return [pair.on.analysis_command("errors", runs, by="connective")]


def _show_figure(pair: ModelComparison, kind: str) -> None:
    spec, table = _error_view(pair, kind)
    if spec is None:
        st.caption(f"No {KINDS[kind].lower()} here.")
        return
    clicked = url.read("bar") if url.read("bar") in set(table["bar"]) else ""
    letter, connective = (clicked or table[table["count"] > 0]["bar"].iloc[0]).split(":", 1)
    about = {"metric": KINDS[kind].lower()} | pair.on.about
    figure, examples = st.columns([2, 3], gap="large")
    with figure:
        show_chart(
            highlighting(spec, clicked), "connectives-errors", _choose_bar, about, width="stretch"
        )
        with st.expander("Table of every connective", icon=":material/table:", type="compact"):
            show_table(
                table[["connective", "model", "count", "n"]],
                "connectives-error-counts",
                about=about,
            )
    with examples:
        row = pair.rows[RUN_LETTERS.index(letter)]
        st.markdown(f"**{literal(f'{KINDS[kind]} on “{connective}”')}** by {literal(row.name)}")
        behind = slices.rows_behind(_outcomes(pair, row), connective=connective)
        runs = [pair.runs[each.id] for each in pair.rows]
        wrong = behind[behind["outcome"].isin(_OUTCOMES[kind])]
        whose = {"model": row.name, "listed": f"{KINDS[kind].lower()} on {connective}"}
        show_examples(wrong, runs, pair.on, "connectives-examples", about=whose)
