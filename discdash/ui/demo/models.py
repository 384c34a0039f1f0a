"""Which models the live demo uses, and how good the shipped ones are."""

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
from discdash.runs.store import list_runs
from discdash.ui import context, url
from discdash.ui.access import is_owner
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

_SHIPPED = "shipped"
_DOWNLOAD = "The accurate tier"
_LIGHT_ANSWERS = "The light tier answers, which is far less accurate."
_RUN_MENUS = {
    "relations": ("The whole parser", "relations_run"),
    "connectives": ("Connectives", "connective_run"),
    "explicit": ("Explicit relations", "explicit_run"),
    "implicit": ("Implicit relations", "implicit_run"),
}


def _weights_problem() -> str | None:
    """`None` if the weights are here. Else why they cannot be fetched, which may be nothing."""
    try:
        if weights.local_weights():
            return None
    except DiscdashError as error:
        return str(error)
    if constants.is_offline_mode():
        return f"The accurate tier needs {weights.NAME}, and HF_HUB_OFFLINE forbids a download."
    return "" if is_owner() else "The accurate tier's weights are not on this server yet."


def choose_models() -> tuple[list[str], bool]:
    """The user's runs, and whether the accurate tier is wanted."""
    chosen = []
    with st.popover("Models", icon=":material/tune:"):
        accurate = url.toggle("The accurate tier", "encoder", True)
        if not is_owner():
            return [], accurate
        runs = [run for run in list_runs() if not run.imported]
        for task, (label, key) in _RUN_MENUS.items():
            own = {x.id: f"{name_of(x)}, on {x.corpus_name}" for x in runs if x.task == task}
            chosen.append(url.select(label, key, {_SHIPPED: "Shipped model", **own}, pin=False))
        st.caption("Runs that you train appear in these menus.")
    return [each for each in chosen if each != _SHIPPED], accurate


def loaded(runs: list[str], accurate: bool) -> Analyzer:
    """What cannot be loaded is named and left out, so that the page still works."""
    problem = _weights_problem() if accurate else None
    if problem:
        st.warning(literal(f"{problem} {_LIGHT_ANSWERS}"), icon=":material/warning:")
    elif problem is not None:
        _fetch_weights()
    accurate = accurate and problem is None
    for own, encoder in dict.fromkeys([(tuple(runs), accurate), ((), accurate)]):
        try:
            with st.spinner("Loading the models"):
                return load_analyzer(own, encoder=encoder)
        except DiscdashError as error:
            instead = "The shipped models answer instead." if own else _LIGHT_ANSWERS
            st.warning(literal(f"{error} {instead}"), icon=":material/warning:")
    return load_analyzer(encoder=False)


def _fetch_weights() -> None:
    """In the background. After a failure or a cancellation, the user says when to try again."""
    function = f"{weights.__name__}:fetch_weights"
    job = next((job for job in queue.list_jobs() if job.label == _DOWNLOAD), None)
    if not st.session_state.get("demo.fetch-started"):
        st.session_state["demo.fetch-started"] = True
        job = queue.submit_call("get-accurate", _DOWNLOAD, function)
    with st.container(key="demo-fetching", gap="xsmall"):
        if job and job.active:
            st.caption(
                f"Fetching {weights.NAME} for the accurate models ({weights.MEGABYTES} MB, once). "
                "Until it is here, lighter and less accurate ones answer."
            )
        else:
            st.caption(_LIGHT_ANSWERS)
        label = f"Get the accurate tier ({weights.MEGABYTES} MB, once)"
        background_button(label, "get-accurate", _DOWNLOAD, function)


def show_tier(analyzer: Analyzer, accurate: bool) -> None:
    """The accurate tier needs no notice, and `loaded` has said why if it was wanted in vain."""
    if any(run.corpus_name == "sample" for run in analyzer.runs):
        context.show_sample_notice()
    if accurate or analyzer.tier != LIGHT:
        return
    with st.container(key="demo-tier-light", horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**The light tier answered.** On GUM test it gets {how_often_right(LIGHT)} right.",
            width="stretch",
        )
        st.button(
            "Use the accurate tier", key="other-tier", on_click=url.write, args=("encoder", "1")
        )


def command_for(analyzer: Analyzer) -> str:
    runs = "".join(f" --run {run.id}" for run in analyzer.runs)
    tier = " --no-encoder" if analyzer.tier == LIGHT else ""
    return f"discdash analyze FILE{runs}{tier}"


def show_shipped_scores() -> None:
    with st.expander("How good are the shipped models?", icon=":material/speed:"):
        st.markdown(f"On GUM test the accurate tier gets {how_often_right(ACCURATE)} right.")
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
