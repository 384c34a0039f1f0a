"""The card of each model's paired difference from a baseline of the user's choice."""

import pandas as pd
import streamlit as st

from discdash.errors import DiscdashError
from discdash.runs.comparing import TRIVIAL
from discdash.ui import url
from discdash.ui.comparison.charts import interval_chart, width_of
from discdash.ui.comparison.rows import ModelComparison, cached
from discdash.ui.comparison.scores import BASELINE
from discdash.ui.widgets.charts import Spec, show_chart
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

# Each p-value's heading, and what it tests.
_P_VALUES = {
    "t_p": ("t-test p", "The paper's tests are paired over 20 folds of the examples."),
    "wilcoxon_p": ("Wilcoxon p", "No p is corrected for the number of comparisons."),
    "errors_p": (
        "Wilcoxon p, errors",
        "The paper tests the outputs, which asks whether one model accepts more candidates. "
        "The test on errors asks whether one is right more often.",
    ),
}


@cached
def _has_trivial_baseline(first: ModelComparison, metric: str) -> bool:
    return bool(first.scorer.trivial([first.predictions(first.ready[0])], metric))


@cached
def _view(comparison: ModelComparison, baseline: str, metric: str) -> tuple[Spec, pd.DataFrame]:
    scorer = comparison.scorer
    others = [row for row in comparison.ready if row.id != baseline]
    if baseline == TRIVIAL:
        [reference] = scorer.trivial([comparison.predictions(others[0])], metric)
    else:
        reference = comparison.predictions(next(x for x in comparison.ready if x.id == baseline))
    tables = {
        row: scorer.differences(comparison.predictions(row), reference, metric, len(others))
        for row in others
    }
    drawn = comparison.drawn(tables, metric)
    title = f"{comparison.task.metrics[metric].title}, minus the baseline's"
    values = drawn.rename(columns={"difference": "value"})
    names = ["model", "sense"] if scorer.all_senses else ["model"]
    table = drawn.assign(model=drawn["label"])[
        [*names, "difference", "low", "high", *drawn.filter(_P_VALUES), "n"]
    ]
    return interval_chart(values, comparison.colours(), title, signed=True), table


def show_differences(comparison: ModelComparison, metric: str, default: str = "") -> list[str]:
    """Return the shell commands. `default` is the first baseline: a run's id, or TRIVIAL."""
    names = {row.id: row.name for row in comparison.rows}
    if _has_trivial_baseline(comparison.of(comparison.ready[:1]), metric):
        names[TRIVIAL] = BASELINE
    if len(comparison.rows) == 1:
        if default != TRIVIAL or TRIVIAL not in names:
            return []
        names = {TRIVIAL: BASELINE}
    caption = "Points gained over the baseline, on the same examples."
    with st.card("Is the difference real?", caption=caption, height="content"):
        baseline = url.select("Baseline", "baseline", names, default, pin=False, width=380)
        rivals = [comparison.runs[row.id] for row in comparison.ready if row.id != baseline]
        if baseline != TRIVIAL and baseline not in comparison.runs:
            st.caption("The baseline has no scores yet.")
            return []
        if not rivals:
            st.caption("The other models have no scores yet.")
            return []
        try:
            spec, table = _view(comparison, baseline, metric)
        except DiscdashError as error:
            st.warning(literal(error))
            return []
        about = comparison.about(metric) | {"baseline": names[baseline]}
        name = f"{comparison.task_name}-differences"
        legend = "A filled dot's 95% interval excludes zero."
        if len(rivals) > 1:
            legend += f" Intervals are widened for {len(rivals)} comparisons."
        st.caption(legend)
        show_chart(spec, name, about=about, width=width_of(spec))
        with st.expander("Table", icon=":material/table:", type="compact"):
            tests = {key: each for key, each in _P_VALUES.items() if key in table}
            headings = {key: heading for key, (heading, _) in tests.items()}
            show_table(table.rename(columns=headings), name, scores=True, about=about)
            if tests:
                st.caption(" ".join(meaning for _, meaning in tests.values()))
    return [comparison.on.analysis_command("compare", rivals, baseline=baseline, metric=metric)]
