"""The Implicit relations page's results: scores, the heat map, and paired differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import pandas as pd
import streamlit as st

from discdash.errors import DiscdashError
from discdash.evaluation.slices import is_error
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.scores import all_senses, implicit_difference, implicit_scores
from discdash.tasks.registry import task_named
from discdash.ui import url
from discdash.ui.implicit import charts
from discdash.ui.implicit.names import MULTI_CLASS
from discdash.ui.widgets.charts import Spec, highlighting, show_chart, to_spec
from discdash.ui.widgets.colours import ACCENT, sense_colours
from discdash.ui.widgets.examples import show_examples
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import About, show_table
from discdash.ui.widgets.text import counted, literal

METRICS = {"f1": "F1", "precision": "Precision", "recall": "Recall"}
BASELINE = "all-positive baseline"
_OVERALL = {"macro_f1": "Multi-class macro F1", "accuracy": "Multi-class accuracy"}


@dataclass(frozen=True)
class Comparison:
    """Runs on the same examples, each under the name of its row."""

    runs: Mapping[str, Run]
    on: ScoredOn
    shared: str = ""  # the settings that the rows' names leave out

    def about(self, metric: str) -> dict[str, str]:
        named = {"metric": f"binary {METRICS[metric]}"}
        return named | self.on.about | {"shared settings": self.shared}

    @property
    def labels(self) -> list[str]:
        return next(iter(self.runs.values())).labels

    @property
    def overall(self) -> str:
        """The sense of the rows that hold a mean."""
        return all_senses(self.labels)

    def titled(self, senses: pd.Series) -> pd.Series:
        return senses.replace(self.overall, all_senses(self.labels, "Mean"))

    @property
    def colours(self) -> dict[str, str]:
        return sense_colours(self.labels) | {self.overall: ACCENT}

    def cache_key(self) -> Any:
        return list(self.runs), self.on.cache_key(list(self.runs.values()))


_cached = st.cache_resource(
    max_entries=256, show_spinner=False, hash_funcs={Comparison: Comparison.cache_key}
)


@_cached
def _scores_of(single: Comparison) -> pd.DataFrame:
    [run] = single.runs.values()
    return implicit_scores(single.on.predictions(run), run.labels)


def _scores(comparison: Comparison) -> pd.DataFrame:
    tables = {
        name: _scores_of(Comparison({"": run}, comparison.on))
        for name, run in comparison.runs.items()
    }
    table = pd.concat(tables, names=["model"]).reset_index("model").reset_index(drop=True)
    ids = table["model"].map({name: run.id for name, run in comparison.runs.items()})
    return table.assign(mark=ids + ":" + table["sense"])


def _with_panels(comparison: Comparison, table: pd.DataFrame) -> pd.DataFrame:
    """Title each sense's panel. A sense with no example has no score, and so no panel."""
    table = table[table["n"] > 0]
    names = comparison.titled(table["sense"])
    # Second-level senses are told apart by their last part, and by their top level's colour.
    short = names.str.split(".").str[-1]
    names = short if short.nunique() == names.nunique() else names
    return table.assign(panel=names + " (n = " + table["n"].astype(str) + ")")


def _of_metric(comparison: Comparison, metric: str) -> pd.DataFrame:
    """One metric's rows, with what calling every example positive would score."""
    scores = _scores(comparison)
    rows = _with_panels(comparison, scores[scores["metric"].isin([metric, f"mean_{metric}"])])
    if metric == "f1":
        baselines = scores[scores["metric"] == "baseline_f1"].groupby("sense")["value"].first()
        return rows.assign(baseline=rows["sense"].map(baselines))
    return rows.assign(
        baseline=100 * rows["n"] / scores["n"].max() if metric == "precision" else 100.0
    )


def _cell(value: float, low: float, high: float) -> str:
    return f"{value:.1f} ({low:.1f}–{high:.1f})"


@_cached
def _score_view(comparison: Comparison, metric: str) -> tuple[Spec, pd.DataFrame, pd.DataFrame]:
    scores = _scores(comparison)
    drawn = _of_metric(comparison, metric)
    overall = scores[scores["metric"].isin(_OVERALL)]
    listed = pd.concat([drawn, overall.assign(panel=overall["metric"].map(_OVERALL))])
    rows: dict[str, dict[str, Any]] = {
        name: {"Model": name} for name in [*comparison.runs, BASELINE]
    }
    for row in listed.itertuples():
        rows[row.model][row.panel] = _cell(row.value, row.low, row.high)
    for row in drawn.itertuples():
        rows[BASELINE][row.panel] = f"{row.baseline:.1f}"
    counts = [None if run.imported else run.n_features for run in comparison.runs.values()]
    table = pd.DataFrame(rows.values()).assign(Features=pd.array([*counts, None], "Int64"))
    return to_spec(charts.score_bars(drawn, comparison.colours)), table, scores.drop(columns="mark")


def _show_clickable(comparison: Comparison, spec: Spec, name: str, key: str, about: About) -> None:
    """A chart, and the errors behind its clicked score, which the URL holds under `key`.

    The mean stands for the multi-class classifier's errors.
    """
    identifier, _, sense = url.read(key).partition(":")
    model = next((name for name, run in comparison.runs.items() if run.id == identifier), None)
    is_drawn = model is not None and sense in (*comparison.labels, comparison.overall)
    marked = highlighting(spec, url.read(key) if is_drawn else "")
    show_chart(marked, name, url.mark_toggler(key, "mark"), about)
    if model is None or not is_drawn:
        return
    run, aspect = comparison.runs[model], None if sense == comparison.overall else sense
    classifier = aspect or "multi-class"
    st.markdown(f"**{literal(f'Errors of {model}: its {classifier} classifier')}**")
    labelled = task_named(run.task).with_outcomes(comparison.on.predictions(run), aspect)
    whose = {"model": run.label, "classifier": classifier}
    show_examples(
        labelled[is_error(labelled)], [run], comparison.on, f"{key}-errors", aspect, whose
    )


def show_scores(comparison: Comparison) -> None:
    caption = (
        f"One yes-or-no classifier per sense, scored on {comparison.on.label}. "
        "Whiskers are 95% intervals; the dashed line is what always answering yes would score. "
        "Click a bar to read its errors."
    )
    if comparison.shared:
        caption += f" Shared settings: {comparison.shared}."
    if any(name.endswith(MULTI_CLASS) for name in comparison.runs):
        caption += " A row marked multi-class has no such classifiers, only one sense an example."
    card = st.card("Scores per sense", caption=literal(caption), height="content")
    with card.header_extras:
        metric = url.select(
            "Metric", "metric", METRICS, kind="segments", pin=False, label_visibility="collapsed"
        )
    with card:
        spec, table, scores = _score_view(comparison, metric)
        about = comparison.about(metric)
        _show_clickable(comparison, spec, "implicit-scores", "bar", about)
        with st.expander("Table", icon=":material/table:", type="compact"):
            show_table(table, "implicit-scores", scores=True, csv=scores, about=about)


@_cached
def _heat_map(comparison: Comparison) -> Spec:
    compositions = {
        name: cast(ImplicitConfig, run.config).composition for name, run in comparison.runs.items()
    }
    rows = {
        name: " · ".join(part for part in name.split(" · ") if part != composition)
        for name, composition in compositions.items()
    }
    table = _of_metric(comparison, "f1")
    table = table.assign(row=table["model"].map(rows), composition=table["model"].map(compositions))
    return to_spec(charts.heat_map(table, comparison.colours))


def show_heat_map(comparison: Comparison, grid: Sequence[Config]) -> None:
    """Presets and imported runs have no place on the grid, and one run alone makes no map."""
    runs = {
        name: run
        for name, run in comparison.runs.items()
        if not run.imported and run.config in grid
    }
    if len(runs) < 2:
        return
    caption = "F1 of each pairing. Stronger colour is higher, within a sense. Click a cell."
    with st.card("Representation × composition", caption=caption, height="content"):
        on_grid = replace(comparison, runs=runs)
        _show_clickable(
            on_grid, _heat_map(on_grid), "implicit-heat-map", "cell", on_grid.about("f1")
        )


@_cached
def _difference_view(comparison: Comparison, baseline: str) -> tuple[Spec, pd.DataFrame]:
    others = {name: run for name, run in comparison.runs.items() if name != baseline}
    reference = comparison.on.predictions(comparison.runs[baseline])
    tables = {
        name: implicit_difference(
            comparison.on.predictions(run), reference, comparison.labels, len(others)
        )
        for name, run in others.items()
    }
    drawn = _with_panels(
        comparison, pd.concat(tables, names=["model"]).reset_index("model").reset_index(drop=True)
    )
    table = drawn.drop(columns="panel").assign(sense=comparison.titled(drawn["sense"]))
    table = table.rename(columns={"t_p": "t-test p", "wilcoxon_p": "Wilcoxon p"})
    return to_spec(charts.difference_dots(drawn, comparison.colours)), table


def show_differences(comparison: Comparison, planned: Mapping[str, str]) -> list[str]:
    """Gives the commands. `planned` names every run by its id, the unfinished too."""
    others = len(comparison.runs) - 1
    if not others:
        return []
    caption = (
        "Points of F1 gained over the baseline, on the same examples. "
        "A filled dot's 95% interval excludes zero."
    )
    if others > 1:
        caption += f" Intervals are widened for {counted(others, 'comparison')} per sense."
    card = st.card("Is the difference real?", caption=caption, height="content")
    with card:
        baseline = planned[url.select("Baseline", "baseline", planned, pin=False, width=380)]
        if baseline not in comparison.runs:
            st.caption("The baseline has no scores yet.")
            return []
        try:
            spec, table = _difference_view(comparison, baseline)
        except DiscdashError as error:
            st.warning(literal(error))
            return []
        about = comparison.about("f1") | {"baseline": baseline}
        show_chart(spec, "implicit-differences", about=about)
        with st.expander(
            "Table, with the t-test and Wilcoxon's", icon=":material/table:", type="compact"
        ):
            show_table(table, "implicit-differences", scores=True, about=about)
            st.caption("The paper's tests, paired over 20 folds of the examples, and uncorrected.")
    rivals = [run for name, run in comparison.runs.items() if name != baseline]
    return [
        comparison.on.analysis_command("compare", rivals, baseline=comparison.runs[baseline].id)
    ]
