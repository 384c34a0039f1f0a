"""The card of scores: one metric as a chart, and all of them as a table."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from discdash.evaluation.slices import is_error
from discdash.runs.comparing import stacked
from discdash.tasks.scoring import worded
from discdash.tasks.wording import capitalised
from discdash.ui import url
from discdash.ui.comparison.charts import interval_chart, width_of
from discdash.ui.comparison.rows import ModelComparison, cached
from discdash.ui.widgets.charts import Spec, highlighting, show_chart
from discdash.ui.widgets.examples import show_examples
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import About, show_table
from discdash.ui.widgets.text import literal

BASELINE = "trivial baseline"


@cached
def _all_scores(single: ModelComparison) -> pd.DataFrame:
    """Cached for one model at a time, so that a growing grid scores only its new rows."""
    [row] = single.rows
    return single.scorer.scores(single.predictions(row))


def scores_of(comparison: ModelComparison, metric: str) -> pd.DataFrame:
    """Every model's rows of a metric, and of each sense if the metric is their mean."""
    wanted = [comparison.task.metrics[metric].per_sense, metric]
    tables = {row: _all_scores(comparison.of([row])) for row in comparison.ready}
    return comparison.drawn({row: x[x["metric"].isin(wanted)] for row, x in tables.items()}, metric)


@cached
def _chart(comparison: ModelComparison, metric: str) -> tuple[Spec, int]:
    """The chart, and the number of examples."""
    drawn, title = scores_of(comparison, metric), comparison.task.metrics[metric].title
    has_senses = bool(comparison.scorer.all_senses)
    spec = interval_chart(drawn, comparison.colours(), title, clickable=has_senses)
    return spec, int(drawn["n"].max())


@cached
def _table(comparison: ModelComparison, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The metric sense by sense, then every metric: as cells to read, and as plain numbers."""
    metrics, whole = comparison.task.metrics, comparison.scorer.all_senses
    lines, numbers = [], {}
    baseline: dict[str, Any] = {"Model": BASELINE}
    for row in comparison.ready:
        run, scores = comparison.runs[row.id], _all_scores(comparison.of([row]))
        features = None if run.imported else run.n_features
        line: dict[str, Any] = {"Model": row.label}
        for score in scores.to_dict("records"):
            if score["metric"] in metrics:
                name = capitalised(metrics[score["metric"]].title)
            elif score["metric"] == metrics[metric].per_sense and score["n"]:
                name = score["sense"]
            else:
                continue
            heading = f"{name} (n = {score['n']})"
            line[heading] = worded(score["value"], score["low"], score["high"])
            if not pd.isna(score["baseline"]):
                baseline.setdefault(heading, f"{score['baseline']:.1f}")
        lines.append(line | {"Features": features})
        numbers[row.label] = scores.assign(features=features)
    if len(baseline) > 1:
        lines.append(baseline)
    plain = stacked(numbers, "model")
    table = pd.DataFrame(lines).astype({"Features": "Int64"})
    return table, plain if whole else plain.drop(columns="sense")


def show_scores(comparison: ModelComparison, metric: str, with_train: bool = False) -> None:
    """`with_train` adds a table of the scores on the training split."""
    spec, size = _chart(comparison, metric)
    caption = f"Scored on {comparison.on.label}, n = {size:,}. Lines are 95% intervals."
    if baseline := comparison.task.metrics[metric].baseline:
        caption += f" A dashed line is the trivial baseline: {baseline}."
    if comparison.scorer.all_senses:
        caption += " Click a score to read its errors."
    if comparison.shared:
        caption += f" Shared settings: {comparison.shared}."
    name, about = f"{comparison.task_name}-scores", comparison.about(metric)
    with st.card("Scores", caption=literal(caption), height="content"):
        show_clickable(comparison, spec, name, "bar", about)
        with st.expander("Table of all metrics", icon=":material/table:", type="compact"):
            table, numbers = _table(comparison, metric)
            show_table(table, name, scores=True, csv=numbers, about=about)
            if with_train and comparison.on != ScoredOn("train"):
                _show_train(comparison, metric)


def _show_train(comparison: ModelComparison, metric: str) -> None:
    runs = {name: run for name, run in comparison.runs.items() if run.has("train")}
    if runs:
        on_train = replace(comparison, runs=runs, on=ScoredOn("train"))
        table, numbers = _table(on_train, metric)
        st.caption("On the training split:")
        name = f"{comparison.task_name}-scores-on-train"
        show_table(table, name, True, numbers, on_train.about(metric))


def show_clickable(
    comparison: ModelComparison, spec: Spec, name: str, key: str, about: About
) -> None:
    """A chart, and the errors behind its clicked score, which the URL holds under `key`.

    A sense stands for its yes-or-no classifier, and the mean for the multi-class one.
    """
    scorer = comparison.scorer
    identifier, _, sense = url.read(key).partition(":")
    row = next((row for row in comparison.ready if row.id == identifier), None)
    if sense not in comparison.task.aspects(scorer.labels):
        row = None
    marked = highlighting(spec, url.read(key) if row else "")
    show_chart(marked, name, url.mark_toggler(key, "mark"), about, width=width_of(spec))
    if row is None:
        return
    run, aspect = comparison.runs[row.id], None if sense == scorer.all_senses else sense
    classifier = aspect or "multi-class"
    st.markdown(f"**{literal(f'Errors of {row.name}: its {classifier} classifier')}**")
    labelled = comparison.task.with_outcomes(comparison.predictions(row), aspect)
    whose = {"model": run.label, "classifier": classifier}
    show_examples(
        labelled[is_error(labelled)], [run], comparison.on, f"{key}-errors", aspect, whose
    )
