"""The Errors page's views: a chart of one or two runs, beside the examples behind a mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from discdash.evaluation import slices
from discdash.runs.comparing import name_of, paired_outcomes, stacked
from discdash.runs.store import Run
from discdash.tasks.registry import task_named
from discdash.ui import url
from discdash.ui.errors import charts
from discdash.ui.errors.differences import show_group_differences
from discdash.ui.widgets.charts import Spec, highlighting, show_chart, to_spec
from discdash.ui.widgets.examples import RUN_LETTERS, show_examples
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import About, show_table

MOST_GROUPS = 16
ALL_ERRORS = "errors"

Labelled = dict[str, pd.DataFrame]
"""Each run's predictions with their outcomes, by its letter."""


@dataclass(frozen=True)
class Breakdown:
    labelled: Labelled
    marks: pd.DataFrame  # a row per mark; `fields` says which examples it counts
    fields: list[str]
    table: pd.DataFrame
    spec: Spec | None  # none if there are no errors to draw


@st.cache_resource(max_entries=64, show_spinner=False)
def _break_down(
    _runs: Sequence[Run], _on: ScoredOn, key: Any, view: str, aspect: str | None, measure: str
) -> Breakdown:
    """`key` stands in the cache for the runs and what they are scored on."""
    task, predictions = task_named(_runs[0].task), [_on.predictions(run) for run in _runs]
    titles = {letter: name_of(run) for letter, run in zip(RUN_LETTERS, _runs, strict=False)}
    if len(titles) > 1:
        titles = {letter: f"Run {letter}" for letter in titles}
    if view == "agreement":
        first, second = paired_outcomes(task, predictions, aspect)
        return _agreement(slices.with_agreement(first, second), " against ".join(titles.values()))
    frames = (task.with_outcomes(each, aspect) for each in predictions)
    labelled = dict(zip(titles, frames, strict=True))
    if view == "confusion":
        return _confusion(labelled, titles, _runs[0].labels)
    return _by_group(labelled, titles, task.slicings[view][0], measure)


def _stacked(labelled: Labelled, count: Callable[..., pd.DataFrame], argument: Any) -> pd.DataFrame:
    return stacked({letter: count(frame, argument) for letter, frame in labelled.items()})


def _marks(
    table: pd.DataFrame, fields: list[str], wording: str, titles: Mapping[str, str]
) -> pd.DataFrame:
    if len(titles) > 1:
        wording = "Run {run}: " + wording
    return table.assign(
        pick=[":".join(values) for values in table[["run", *fields]].to_numpy()],
        description=[wording.format_map(row) for row in table.to_dict("records")],
        title=table["run"].map(titles),
    )


def _agreement(first: pd.DataFrame, title: str) -> Breakdown:
    table = slices.agreement_counts(first)
    marks = _marks(table.assign(run="A"), ["agreement"], "{agreement}", {"A": title})
    spec = to_spec(charts.agreement_bars(marks))
    return Breakdown({"A": first}, marks, ["agreement"], table, spec)


def _confusion(labelled: Labelled, titles: Mapping[str, str], labels: Sequence[str]) -> Breakdown:
    table, fields = _stacked(labelled, slices.confusion, labels), ["gold", "predicted"]
    marks = _marks(table, fields, "{gold} taken as {predicted}", titles)
    return Breakdown(labelled, marks, fields, table, to_spec(charts.confusion_matrix(marks)))


def _by_group(labelled: Labelled, titles: Mapping[str, str], by: str, measure: str) -> Breakdown:
    for frame in labelled.values():
        if frame[by].dtype != "category":
            frame[by] = slices.group_names(frame, by)
    table, fields = _stacked(labelled, slices.error_counts, by), [by, "outcome"]
    marks = _marks(table, fields, f"{{{by}}}, {{outcome}}", titles)
    order = list(table[by].unique())
    if by == "connective" or len(order) > MOST_GROUPS:
        order = slices.worst_groups(table, by, MOST_GROUPS)
    if by != "connective":
        scores = _stacked(labelled, slices.slice_scores, by)
        metric = scores["metric"].iloc[0].replace("f1", "F1")
        scores = scores.drop(columns=["metric", "n"]).rename(columns={"value": metric})
        table = table.merge(scores.astype({by: str}), on=["run", by])
    drawn = marks[marks[by].isin(order)]
    spec = to_spec(charts.error_bars(drawn, by, order, measure)) if order else None
    return Breakdown(labelled, marks, fields, table, spec)


def show_view(runs: Sequence[Run], on: ScoredOn, view: str, aspect: str | None) -> list[str]:
    """Return the shell commands that reproduce what is drawn."""
    measure, slicing = "count", task_named(runs[0].task).slicings.get(view)
    if slicing and len(runs) == 2:
        show_group_differences(runs, on, view, aspect)
    chart_side, example_side = st.container(key="errors-sides").columns(2, gap="medium")
    if slicing:
        with chart_side:
            measure = url.select(
                "Errors as",
                "measure",
                {"count": "Counts", "rate": "Rates"},
                "count" if view == "connective" else "rate",
                kind="segments",
                pin=False,
                help="A rate is out of the examples that could have gone wrong in that way.",
            )
    breakdown = _break_down(runs, on, on.cache_key(runs), view, aspect, measure)
    marks = breakdown.marks.set_index("pick")
    # An empty cell can be clicked too, but would only clutter the menu.
    marks = marks[(marks["count"] > 0) | (marks.index == url.read("pick"))]
    models = {f"run {letter}": run.label for letter, run in zip(RUN_LETTERS, runs, strict=False)}
    about = {"errors of": aspect or "", **on.about, **models}
    with example_side:
        everything = "All errors of run A" if len(runs) > 1 else "All errors"
        options = {ALL_ERRORS: everything} | marks["description"].to_dict()
        picked = url.select(
            "Examples (click the chart, or choose here)", "pick", options, pin=False
        )
    with chart_side:
        marked = "" if picked == ALL_ERRORS else picked
        _show_chart(breakdown, view, marked, {"metric": f"error {measure}"} | about)
    with example_side:
        if picked == ALL_ERRORS:
            rows = breakdown.labelled["A"]
            rows = rows[slices.is_error(rows)]
        else:
            mark = marks.loc[picked]
            rows = slices.rows_behind(breakdown.labelled[mark["run"]], **mark[breakdown.fields])
        show_examples(rows, runs, on, "examples", aspect, {"listed": options[picked]} | about)
    return [on.analysis_command("errors", runs, by=view, aspect=aspect)]


def _show_chart(breakdown: Breakdown, view: str, picked: str, about: About) -> None:
    if breakdown.spec is None:
        st.success("No errors here.")
        return
    on_pick = url.mark_toggler("pick", "pick")
    show_chart(highlighting(breakdown.spec, picked), f"errors-{view}", on_pick, about)
    groups = breakdown.table[breakdown.fields[0]].nunique()
    if "outcome" in breakdown.fields and groups > MOST_GROUPS:
        st.caption(f"At most {MOST_GROUPS} are drawn, those with most errors. The table has all.")
    with st.expander("Table", icon=":material/table:", type="compact"):
        table = breakdown.table.rename(columns={"length_band": "tokens"})
        show_table(table, f"errors-{view}", scores=True, about=about)
