"""Which models the live demo uses, and how good the shipped ones are."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import streamlit as st
from huggingface_hub import constants

from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.jobs import queue
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.reliability import how_often_right, score_rows
from discdash.pipeline.shipped import ACCURATE, LIGHT
from discdash.pipeline.tiers import load_analyzer
from discdash.runs.comparing import name_of
from discdash.runs.store import Run, list_runs
from discdash.ui import context, url
from discdash.ui.access import is_owner
from discdash.ui.widgets.jobs import show_failure, watch_jobs
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

_SHIPPED, _NONE = "shipped", "none"
_DOWNLOAD = "Getting the accurate tier"
_LIGHT_ANSWERS = "The light tier answers, which is far less accurate."
_RUN_MENUS = {
    "relations": ("The whole parser", "relations_run"),
    "connectives": ("Connectives", "connective_run"),
    "explicit": ("Explicit relations", "explicit_run"),
    "implicit": ("Implicit relations", "implicit_run"),
}


class Choice(NamedTuple):
    runs: tuple[str, ...]  # the user's, in place of the shipped models
    accurate: bool


def choose_models() -> list[Choice]:
    """One choice of models, or two to be shown side by side."""
    with st.popover("Models", icon=":material/tune:"):
        accurate = url.toggle("The accurate tier", "encoder", True)
        stored = {run.id: run for run in list_runs() if not run.imported} if is_owner() else {}
        chosen = {}
        for task, (label, key) in _RUN_MENUS.items():
            own = {run.id: _name(run) for run in stored.values() if run.task == task}
            if own or url.read(key):
                chosen[task] = url.select(label, key, {_SHIPPED: "Shipped model", **own}, pin=False)
        chosen = {task: each for task, each in chosen.items() if each != _SHIPPED}
        rivals = {_NONE: "Nothing", LIGHT: "The light tier"}
        for run in stored.values():
            if run.task in _RUN_MENUS:
                rivals[run.id] = f"{_RUN_MENUS[run.task][0]}: {_name(run)}"
        versus = url.select("Side by side with", "versus", rivals, pin=False)
        st.caption("Runs that you train appear here, each in the place of one shipped model.")
    choices = [Choice(tuple(chosen.values()), accurate)]
    if versus == LIGHT:
        choices.append(Choice((), accurate=False))
    elif versus != _NONE:
        replaced = chosen | {stored[versus].task: versus}
        choices.append(Choice(tuple(replaced.values()), accurate))
    return choices


def _name(run: Run) -> str:
    return f"{name_of(run)}, on {run.corpus_name}"


def load_models(choices: Sequence[Choice]) -> list[Analyzer]:
    """What cannot be loaded is named and left out, so that the page still works."""
    has_weights = choices[0].accurate and _get_weights()
    analyzers = [_loaded(each.runs, each.accurate and has_weights) for each in choices]
    if any(run.corpus_name == "sample" for each in analyzers for run in each.runs):
        context.show_sample_notice()
    if not choices[0].accurate and analyzers[0].tier == LIGHT:
        with st.container(key="demo-light", horizontal=True, vertical_alignment="center"):
            st.markdown(_LIGHT_ANSWERS, width="stretch")
            st.button("Use the accurate tier", on_click=url.write, args=("encoder", "1"))
    return analyzers


def _loaded(runs: tuple[str, ...], accurate: bool) -> Analyzer:
    for own in dict.fromkeys([runs, ()]):
        try:
            with st.spinner("Loading the models"):
                return load_analyzer(own, encoder=accurate)
        except DiscdashError as error:
            instead = "The shipped models answer instead." if own else _LIGHT_ANSWERS
            st.warning(literal(f"{error} {instead}"), icon=":material/warning:")
    return load_analyzer(encoder=False)


def _get_weights() -> bool:
    """Whether the accurate tier's weights are here. If not, fetch them, or say why that fails."""
    # Read before the weights are looked for, so that a job that ends in between is noticed.
    job = next((job for job in queue.list_jobs() if job.label == _DOWNLOAD), None)
    try:
        if weights.local_weights():
            return True
        if constants.is_offline_mode():
            problem = f"The accurate tier needs {weights.NAME}; HF_HUB_OFFLINE forbids a download."
        elif not is_owner():
            problem = "The accurate tier's weights are not on this server yet."
        else:
            _show_download(job)
            return False
    except DiscdashError as error:
        problem = str(error)
    st.warning(literal(f"{problem} {_LIGHT_ANSWERS}"), icon=":material/warning:")
    return False


def _start_download() -> queue.Job:
    return queue.submit_call("get-accurate", _DOWNLOAD, f"{weights.__name__}:fetch_weights")


def _show_download(job: queue.Job | None) -> None:
    """It starts unasked once in a visit, and never after the user has cancelled it."""
    is_cancelled = job is not None and job.state == "cancelled"
    if not st.session_state.get("demo.fetch-started") and not is_cancelled:
        job = _start_download()
    st.session_state["demo.fetch-started"] = True
    size = f"{weights.MEGABYTES} MB, once"
    if job and job.active:
        with st.container(key="demo-fetching", gap="xsmall"):
            st.caption(f"Lighter models answer while the accurate ones download ({size}).")
            watch_jobs([job.id], "get-accurate")
        return
    if job and job.state == "failed":
        show_failure(job)
    with st.container(key="demo-light", horizontal=True, vertical_alignment="center"):
        st.markdown(_LIGHT_ANSWERS, width="stretch")
        if st.button(f"Get the accurate tier ({size})", key="get-accurate"):
            _start_download()
            st.rerun()


def command_for(analyzer: Analyzer) -> str:
    runs = "".join(f" --run {run.id}" for run in analyzer.runs)
    tier = " --no-encoder" if analyzer.tier == LIGHT else ""
    return f"discdash analyze FILE{runs}{tier}"


def show_shipped_scores() -> None:
    with st.expander("How good are the shipped models?", icon=":material/speed:"):
        st.markdown(
            f"On the test texts of GUM, an annotated corpus, the accurate tier gets "
            f"{how_often_right(ACCURATE)} right. The light tier, which needs no download, gets "
            f"{how_often_right(LIGHT)}."
        )
        pairs = zip(score_rows(LIGHT), score_rows(ACCURATE), strict=True)
        table = pd.DataFrame([row for pair in pairs for row in pair])
        show_table(table, "shipped-models", scores=True)
        st.caption(
            "Low and high bound a 95% interval over documents. Arguments must match word for "
            "word. Implicit senses are scored on the corpus's own arguments, and their baseline "
            "always gives the commonest sense. GENTLE has eight genres that no model has seen. "
            "GUM's labels were converted from other annotations and DiscoGeM's come from crowd "
            "workers, so none of these scores can be compared with scores on the PDTB."
        )
