"""The Errors page's views: a chart of one or two runs, beside the examples behind a mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from discdash.evaluation import slices
from discdash.runs.store import Run
from discdash.ui import url
from discdash.ui.errors import charts as error_charts
from discdash.ui.widgets.charts import Spec, show_chart, to_spec
from discdash.ui.widgets.examples import RUN_LETTERS, show_examples
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import show_table

MOST_GROUPS = 16
ALL_ERRORS = "errors"

# The column that each view of bars groups by.
GROUPS = {
    "connective": "connective",
    "genre": "genre",
    "length": "length_band",
    "position": "position",
}
AGREEMENTS = ("both right", "only A right", "only B right", "both wrong")

Labelled = dict[str, pd.DataFrame]
"""Each run's predictions with their outcomes, by its letter."""


def view_names(task: str, run_count: int) -> dict[str, str]:
    if task == "implicit":
        names = {
            "confusion": "Confusion matrix",
            "connective": "Inserted connective",
            "genre": "Genre",
            "length": "Argument length",
            "position": "Within or across sentences",
        }
    else:
        names = {"connective": "Connective", "genre": "Genre", "length": "Sentence length"}
    return names | ({"agreement": "A against B"} if run_count == 2 else {})


@dataclass(frozen=True)
class Analysis:
    labelled: Labelled
    marks: pd.DataFrame  # a row per mark; `fields` says which examples it counts
    fields: list[str]
    table: pd.DataFrame
    spec: Spec | None  # none if there are no errors to draw


@st.cache_resource(max_entries=64, show_spinner=False)
def _analyse(
    _runs: Sequence[Run], _on: ScoredOn, key: Any, view: str, sense: str | None, measure: str
) -> Analysis:
    """`key` stands in the cache for the runs and what they are scored on."""
    predictions = [_on.predictions(run) for run in _runs]
    titles = {
        letter: f"{letter}: " * (len(_runs) > 1) + run.label
        for letter, run in zip(RUN_LETTERS, _runs, strict=False)
    }
    if view == "agreement":
        first, _ = slices.with_agreement(predictions[0], predictions[1], sense)
        return _agreement(first, " against ".join(titles.values()))
    frames = (slices.with_outcomes(each, sense) for each in predictions)
    labelled = dict(zip(titles, frames, strict=True))
    if view == "confusion":
        return _confusion(labelled, titles, _runs[0].labels)
    return _by_group(labelled, titles, GROUPS[view], measure)


def _stacked(labelled: Labelled, count: Callable[..., pd.DataFrame], argument: Any) -> pd.DataFrame:
    tables = {letter: count(frame, argument) for letter, frame in labelled.items()}
    return pd.concat(tables, names=["run"]).reset_index("run").reset_index(drop=True)


def _marks(
    table: pd.DataFrame, fields: list[str], wording: str, titles: Mapping[str, str]
) -> pd.DataFrame:
    wording = "Run {run}: " * (len(titles) > 1) + wording
    return table.assign(
        pick=[":".join(values) for values in table[["run", *fields]].to_numpy()],
        description=[wording.format_map(row) for row in table.to_dict("records")],
        title=table["run"].map(titles),
    )


def _agreement(first: pd.DataFrame, title: str) -> Analysis:
    first["agreement"] = first["agreement"].cat.rename_categories(list(AGREEMENTS))
    table = slices.agreement_counts(first)
    marks = _marks(table.assign(run="A"), ["agreement"], "{agreement}", {"A": title})
    spec = to_spec(error_charts.agreement_bars(marks))
    return Analysis({"A": first}, marks, ["agreement"], table, spec)


def _confusion(labelled: Labelled, titles: Mapping[str, str], labels: Sequence[str]) -> Analysis:
    table, fields = _stacked(labelled, slices.confusion, labels), ["gold", "predicted"]
    marks = _marks(table, fields, "{gold} taken as {predicted}", titles)
    return Analysis(labelled, marks, fields, table, to_spec(error_charts.confusion_matrix(marks)))


def _by_group(labelled: Labelled, titles: Mapping[str, str], by: str, measure: str) -> Analysis:
    if by in ("connective", "genre"):
        for frame in labelled.values():
            frame[by] = frame[by].fillna("").replace("", "(none)")
    table, fields = _stacked(labelled, slices.error_counts, by), [by, "outcome"]
    marks = _marks(table, fields, f"{{{by}}}, {{outcome}}", titles)
    if by == "connective":
        order = slices.worst_groups(table, by, MOST_GROUPS)
    else:
        order = list(table[by].unique())
        if len(order) > MOST_GROUPS:
            order = slices.worst_groups(table, by, MOST_GROUPS)
        scores = _stacked(labelled, slices.slice_scores, by)
        metric = scores["metric"].iloc[0].replace("f1", "F1")
        scores = scores.drop(columns=["metric", "n"]).rename(columns={"value": metric})
        table = table.merge(scores.astype({by: str}), on=["run", by])
    drawn = marks[marks[by].isin(order)]
    spec = to_spec(error_charts.error_bars(drawn, by, order, measure)) if order else None
    return Analysis(labelled, marks, fields, table, spec)


def _follow_click(mark: dict[str, Any] | None) -> None:
    """A click lists a mark's examples; another click on it lists all errors again."""
    if mark:
        url.write("pick", None if mark["pick"] == url.read("pick") else mark["pick"])


def show_view(runs: Sequence[Run], on: ScoredOn, view: str, sense: str | None) -> None:
    chart_side, example_side = st.columns(2, gap="medium")
    measure = "count"
    if view in GROUPS:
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
    analysis = _analyse(runs, on, on.cache_key(runs), view, sense, measure)
    marks = analysis.marks[analysis.marks["count"] > 0].set_index("pick")
    with example_side:
        everything = "All errors" + " of run A" * (len(runs) > 1)
        options = {ALL_ERRORS: everything} | marks["description"].to_dict()
        picked = url.select(
            "Examples (click the chart, or choose here)", "pick", options, pin=False
        )
    with chart_side:
        _show_chart(analysis, view, "" if picked == ALL_ERRORS else picked)
    with example_side:
        if picked == ALL_ERRORS:
            rows = analysis.labelled["A"]
            rows = rows[rows["outcome"].isin(slices.ERRORS)]
        else:
            mark = marks.loc[picked]
            rows = slices.rows_behind(analysis.labelled[mark["run"]], **mark[analysis.fields])
        show_examples(rows, runs, on, "examples", sense)


def _show_chart(analysis: Analysis, view: str, picked: str) -> None:
    if analysis.spec is None:
        st.success("No errors here.")
        return
    parameters = [
        each | {"value": picked} if each["name"] == error_charts.HIGHLIGHT else each
        for each in analysis.spec["params"]
    ]
    show_chart(analysis.spec | {"params": parameters}, f"errors-{view}", _follow_click)
    if view in GROUPS and analysis.table[GROUPS[view]].nunique() > MOST_GROUPS:
        st.caption(f"At most {MOST_GROUPS} are drawn, those with most errors. The table has all.")
    with st.expander("Table", icon=":material/table:", type="compact"):
        table = analysis.table.rename(columns={"length_band": "tokens"})
        show_table(table, f"errors-{view}", scores=True)
