"""The groups, such as connectives, in which two runs' errors differ most."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from discdash.errors import DiscdashError
from discdash.evaluation import slices
from discdash.runs.comparing import difference_sentence, paired_outcomes
from discdash.runs.store import Run
from discdash.tasks.registry import task_named
from discdash.ui import url
from discdash.ui.comparison.charts import interval_chart
from discdash.ui.widgets.charts import Spec, highlighting, show_chart
from discdash.ui.widgets.colours import ACCENT
from discdash.ui.widgets.examples import show_examples
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

MOST_GROUPS = 8


class _Differences(NamedTuple):
    table: pd.DataFrame
    spec: Spec | None  # none if no group differs
    disputed: pd.DataFrame  # the examples on which the runs' errors differ, with their `group`


@st.cache_resource(max_entries=64, show_spinner=False)
def _differences(
    _runs: Sequence[Run], _on: ScoredOn, key: Any, view: str, aspect: str | None
) -> _Differences:
    """`key` stands in the cache for the runs and what they are scored on."""
    task = task_named(_runs[0].task)
    by = task.slicings[view][0]
    first, second = paired_outcomes(task, [_on.predictions(run) for run in _runs], aspect)
    table = slices.error_differences(first, second, by, task.key)
    disputed = first.assign(group=slices.group_names(first, by))
    disputed = disputed[slices.errors_made(first) != slices.errors_made(second)]
    drawn = table[table["difference"] != 0].head(MOST_GROUPS)
    if drawn.empty:
        return _Differences(table, None, disputed)
    names = drawn["group"]
    if drawn["share"].notna().all():
        names = names + drawn["share"].map(" ({:.0f}% of the difference)".format)
    drawn = drawn.assign(model=names, mark=drawn["group"], value=drawn["difference"], group="")
    title = "errors of run A minus errors of run B"
    spec = interval_chart(drawn, {"": ACCENT}, title, signed=True, clickable=True, number=".0f")
    return _Differences(table, spec, disputed)


def show_group_differences(
    runs: Sequence[Run], on: ScoredOn, view: str, aspect: str | None
) -> None:
    """Of two runs. The URL holds the clicked group under `group`."""
    try:
        table, spec, disputed = _differences(runs, on, on.cache_key(runs), view, aspect)
    except DiscdashError as error:
        st.warning(literal(error))
        return
    st.markdown(f"**{literal(difference_sentence(table))}**")
    if spec is None:
        return
    about = {"errors of": aspect or "", **on.about, "run A": runs[0].label, "run B": runs[1].label}
    name, behind = f"differences-by-{view}", disputed[disputed["group"] == url.read("group")]
    marked = highlighting(spec, url.read("group") if len(behind) else "")
    show_chart(marked, name, url.mark_toggler("group", "mark"), about, width="stretch")
    st.caption(
        "The largest differences. Their 95% intervals are paired over documents and widened for "
        "their number; a filled dot's excludes zero. Click a row to read where the runs disagree."
    )
    with st.expander("Table of every difference", icon=":material/table:", type="compact"):
        show_table(table.rename(columns={"share": "share, %"}), name, scores=True, about=about)
    if len(behind):
        listed = f"Where the runs disagree on “{url.read('group')}”"
        st.markdown(f"**{literal(listed)}**")
        rows = behind.drop(columns="group")
        show_examples(rows, runs, on, "disputed", aspect, {"listed": listed} | about)
        st.divider()
