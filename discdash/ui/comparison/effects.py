"""The card that says what each setting of a grid does."""

from collections.abc import Sequence
from itertools import cycle

import streamlit as st

from discdash.errors import DiscdashError
from discdash.runs.effects import TITLE, Effects, effects_of_runs, is_clear
from discdash.runs.store import Run
from discdash.tasks.wording import capitalised, setting_of, varying_settings
from discdash.ui import url
from discdash.ui.comparison.charts import interval_chart
from discdash.ui.comparison.rows import ModelComparison, cached
from discdash.ui.widgets.charts import Spec, show_chart
from discdash.ui.widgets.colours import OTHER_COLOURS
from discdash.ui.widgets.controls import attempt
from discdash.ui.widgets.tables import About, show_table
from discdash.ui.widgets.text import counted, literal, text_row
from discdash.ui.widgets.training import submit_all


def effects_chart(found: Effects, task: str) -> Spec:
    titles = {name: capitalised(setting_of(task, name).title) for name in found.factors}
    table = found.table().rename(columns={"difference": "value"})
    table["group"] = table["factor"].map(titles)
    table["model"] = table["group"] + ": " + table["name"]
    colours = dict(zip(titles.values(), cycle(OTHER_COLOURS)))
    title = f"points of {found.metric}"
    return interval_chart(table, colours, title, signed=True)


def draw_effects(found: Effects, spec: Spec, name: str, about: About) -> None:
    """The sentence, the chart and the table, for a card."""
    st.markdown(f"**{literal(found.sentence)}**")
    about = {**about, "finding": " ".join([found.sentence, *found.notes])}
    show_chart(spec, name, about=about, width="stretch")
    filled = "A dot is filled where it excludes zero."
    st.caption(literal(" ".join([found.method(), filled, *found.notes])))
    with st.expander("Table", icon=":material/table:", type="compact"):
        show_table(found.table().drop(columns="name"), name, scores=True, about=about)


@cached
def _view(grid: ModelComparison, metric: str) -> tuple[Effects, Spec]:
    runs = [grid.runs[row.id] for row in grid.rows]
    found = effects_of_runs(runs, metric, grid.on.split, grid.on.corpus)
    return found, effects_chart(found, grid.task_name)


def show_effects(comparison: ModelComparison, metric: str) -> list[str]:
    """Draw the card if the grid has several axes, and return the shell commands."""
    grid = comparison.of([row for row in comparison.ready if row.cell])
    if len(varying_settings([row.cell for row in grid.rows if row.cell])) < 2:
        return []
    try:
        found, spec = _view(grid, metric)
    except DiscdashError:  # no matched pair yet; the scores below stand alone
        return []
    runs = [grid.runs[row.id] for row in grid.rows]
    with st.card(TITLE, height="content"):
        draw_effects(found, spec, f"{grid.task_name}-effects", grid.about(metric))
        if grid.on.split != "cv" and not grid.on.corpus and not all(map(is_clear, found.effects)):
            _offer_cross_validation(runs, grid.on.label)
    return [grid.on.analysis_command("effects", runs, metric=metric)]


def _offer_cross_validation(runs: Sequence[Run], split: str) -> None:
    missing = [run for run in runs if not run.has("cv")]
    if missing:
        cost = "trains each model five more times"
        label = f"Cross-validate {counted(len(missing), 'model')}"
    else:
        cost, label = "is ready", "Use cross-validation"
    text = (
        f"Where an interval spans zero, {split} is too small to tell. "
        f"Cross-validation scores every document, and {cost}."
    )
    with text_row(literal(text)):
        st.button(label, key="effects-cv", on_click=_cross_validate, args=(missing,))


def _cross_validate(missing: Sequence[Run]) -> None:
    attempt(submit_all, [run.config for run in missing], "cv")
    url.write("split", "cv")
