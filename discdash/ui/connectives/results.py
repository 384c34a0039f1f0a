"""The Connectives page's scores and paired differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from discdash.errors import DiscdashError
from discdash.runs.identity import run_id
from discdash.runs.store import Run
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.scores import connective_difference, connective_scores
from discdash.ui import url
from discdash.ui.connectives import charts
from discdash.ui.widgets.charts import Spec, show_chart, to_spec
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal

METRICS = {
    "span_f1": "Span F1",
    "span_precision": "Precision",
    "span_recall": "Recall",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
    "weighted_f1": "Weighted F1",
}
_COLUMNS = METRICS | {"candidate_recall": "Candidate recall"}

TERMS = {
    "Connective": "a word or phrase that links two clauses. “When” does so in “leave when it "
    "rains”, but not in “since when?”.",
    "Candidate": "any occurrence of words that are a connective somewhere in the training split "
    "or, for English, in the Penn Discourse Treebank's list. A classifier accepts or rejects it.",
    "Candidate recall": "the share of the corpus's connectives that are candidates. No model can "
    "find more.",
    "PTB, UD": "two ways to write down syntax. The Penn Treebank nests phrases; Universal "
    "Dependencies links words, and uses the same tags in every language.",
    "Parse": "where the syntax comes from: the corpus, or the parser, as it would for new text.",
    "Span F1": "the harmonic mean of precision (the share of the spans found that are exactly "
    "right) and recall (the share of all connectives that are found).",
    "Accuracy; macro, micro and weighted F1": "the paper's scores, over candidates. They also "
    "reward each rejection, so a model that finds nothing still scores high.",
    "False positive, miss": "the model says yes and the corpus no; the other way round.",
    "95% interval": "the range of scores over resamples of the documents. To compare two models, "
    "read the interval of their difference, not the overlap of their own.",
    "Wilcoxon's p": "how often a gap this large would arise by chance.",
}


@dataclass(frozen=True)
class Row:
    """A model in the comparison, trained or not yet."""

    id: str
    name: str
    config: ConnectiveConfig | None  # an imported run has none

    @property
    def framework(self) -> str:
        return self.config.framework if self.config else charts.IMPORTED


@dataclass(frozen=True)
class Comparison:
    rows: Sequence[Row]
    runs: Mapping[str, Run]  # by id
    on: ScoredOn

    @property
    def ready(self) -> list[Row]:
        return [row for row in self.rows if row.id in self.runs]

    def predictions(self, row: Row) -> pd.DataFrame:
        return self.on.predictions(self.runs[row.id])

    def cache_key(self) -> Any:
        runs = [self.runs[row.id] for row in self.ready]
        return [row.name for row in self.ready], self.on.cache_key(runs)

    def choose(self, label: str, key: str, default: Row, **widget: Any) -> Row:
        """Unfinished models are offered too, so that a link keeps its choice while they train."""
        names = {row.id: row.name for row in self.rows}
        chosen = url.select(label, key, names, default.id, pin=False, **widget)
        return next(row for row in self.rows if row.id == chosen)

    def papers_pair(self) -> tuple[Row, Row]:
        """One feature set under PTB and under UD, or as near to that as the rows allow."""

        def likeness(pair: tuple[Row, Row]) -> tuple[bool, bool, bool]:
            first, second = (row.config and row.config.features for row in pair)
            crosses = [row.framework for row in pair] == ["PTB", "UD"]
            return crosses, first == second, pair[0] != pair[1]

        return max(((first, second) for first in self.rows for second in self.rows), key=likeness)


cached = st.cache_resource(
    max_entries=256, show_spinner=False, hash_funcs={Comparison: Comparison.cache_key}
)


def planned_rows(configs: Sequence[ConnectiveConfig], imported: Sequence[Run]) -> list[Row]:
    rows = [Row(run_id(config), config.label(), config) for config in configs]
    return rows + [Row(run.id, f"{run.label} (imported, {run.id[:4]})", None) for run in imported]


@cached
def _scores_of(single: Comparison) -> pd.DataFrame:
    [row] = single.rows
    run = single.runs[row.id]
    return connective_scores(single.predictions(row)).assign(
        model=row.name,
        framework=row.framework,
        split=single.on.split,
        features=None if run.imported else run.n_features,
    )


def _scores(comparison: Comparison, on: ScoredOn) -> list[pd.DataFrame]:
    rows = [row for row in comparison.ready if comparison.runs[row.id].has(on.split, on.digest)]
    return [_scores_of(Comparison([row], comparison.runs, on)) for row in rows]


@cached
def _score_chart(comparison: Comparison, metric: str) -> tuple[Spec, str]:
    scores = pd.concat(_scores(comparison, comparison.on))
    chart = charts.score_dots(scores[scores["metric"] == metric], METRICS[metric])
    listed = scores[scores["metric"] == "candidate_recall"].iloc[0]
    candidates = int(scores[scores["metric"] == "accuracy"].iloc[0]["n"])
    return to_spec(chart), (
        f"Scored on {comparison.on.label}: {counted(int(listed['n']), 'connective')} and "
        f"{counted(candidates, 'candidate')}, which cover {listed['value']:.1f}% of them. "
        "Lines are 95% intervals."
    )


@cached
def _score_table(comparison: Comparison) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every metric, here and on train: as cells to read, and as numbers to download."""
    places = dict.fromkeys([comparison.on, ScoredOn("train")])
    tables = [table for on in places for table in _scores(comparison, on)]
    rows = []
    for table in tables:
        first, scores = table.iloc[0], table.set_index("metric")
        row = {"Model": first["model"], "Split": first["split"], "Features": first["features"]}
        for metric, title in _COLUMNS.items():
            value, low, high = scores.loc[metric, ["value", "low", "high"]]
            row[title] = f"{value:.1f} ({low:.1f}–{high:.1f})"
        rows.append(row | {"Connectives": first["n"], "Candidates": scores.loc["accuracy", "n"]})
    columns = ["model", "split", "features", "metric", "value", "low", "high", "n"]
    return pd.DataFrame(rows).astype({"Features": "Int64"}), pd.concat(tables)[columns]


def show_scores(comparison: Comparison) -> str:
    """Gives the chosen metric."""
    card = st.card("Scores", height="content")
    with card.header_extras:
        metric = url.select(
            "Metric", "metric", METRICS, kind="segments", pin=False, label_visibility="collapsed"
        )
    with card:
        spec, caption = _score_chart(comparison, metric)
        st.caption(literal(caption))
        about = {"metric": METRICS[metric]} | comparison.on.about
        show_chart(spec, "connectives-scores", about=about, width="stretch")
        title = "Table of all the paper's metrics and feature counts, with the scores on train"
        with st.expander(title, icon=":material/table:", type="compact"):
            table, numbers = _score_table(comparison)
            show_table(
                table, "connectives-metrics", scores=True, csv=numbers, about=comparison.on.about
            )
    return metric


@cached
def _difference_view(
    comparison: Comparison, baseline: str, metric: str
) -> tuple[Spec, pd.DataFrame]:
    [reference] = [comparison.predictions(row) for row in comparison.ready if row.id == baseline]
    others = [row for row in comparison.ready if row.id != baseline]
    table = pd.DataFrame(
        {"model": row.name, "framework": row.framework}
        | connective_difference(comparison.predictions(row), reference, metric, len(others))
        for row in others
    )
    drawn = table.rename(columns={"difference": "value"})
    chart = charts.difference_dots(drawn, f"{METRICS[metric]}, minus the baseline's")
    names = {"wilcoxon_p": "Wilcoxon p, outputs", "errors_p": "Wilcoxon p, errors"}
    return to_spec(chart), table.drop(columns="framework").rename(columns=names)


def show_differences(comparison: Comparison, metric: str) -> list[str]:
    """Gives the commands."""
    others = len(comparison.ready) - 1
    caption = (
        "Points gained over the baseline, on the same text. "
        "A filled dot's 95% interval excludes zero."
    )
    if others > 1:
        caption += f" Intervals are widened for {counted(others, 'comparison')}."
    with st.card("Is the difference real?", caption=caption, height="content"):
        baseline = comparison.choose("Baseline", "baseline", comparison.papers_pair()[0], width=380)
        if baseline not in comparison.ready:
            st.caption("The baseline has no scores yet.")
            return []
        try:
            spec, table = _difference_view(comparison, baseline.id, metric)
        except DiscdashError as error:
            st.warning(literal(error))
            return []
        about = {"metric": METRICS[metric], **comparison.on.about, "baseline": baseline.name}
        show_chart(spec, "connectives-differences", about=about, width="stretch")
        with st.expander("Table, with Wilcoxon's test", icon=":material/table:", type="compact"):
            show_table(table, "connectives-differences", scores=True, about=about)
            st.caption(
                "The paper tests the outputs, which asks whether one model accepts more candidates "
                "than the other. The test on errors asks whether one is right more often. "
                "Neither is corrected for the number of comparisons."
            )
    rivals = [comparison.runs[row.id] for row in comparison.ready if row != baseline]
    return [comparison.on.analysis_command("compare", rivals, baseline=baseline.id, metric=metric)]
