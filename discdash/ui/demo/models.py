"""Which models the live demo uses, and how good the shipped ones are."""

import pandas as pd
import streamlit as st

from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.reliability import how_often_right, obvious_pairs_right, score_rows
from discdash.pipeline.shipped import ACCURATE, LIGHT
from discdash.pipeline.tiers import load_analyzer
from discdash.runs.store import list_runs
from discdash.ui import context, url
from discdash.ui.access import is_owner
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

_SHIPPED = "shipped"
_RUN_MENUS = {
    "connectives": ("Connectives", "connective_run"),
    "explicit": ("Explicit relations", "explicit_run"),
    "implicit": ("Implicit relations", "implicit_run"),
}


def _has_weights() -> bool:
    try:
        return weights.local_weights() is not None
    except DiscdashError as error:
        st.warning(literal(str(error)), icon=":material/warning:")
        return False


def choose_models() -> tuple[list[str], bool, bool]:
    """The user's runs, whether the accurate tier is wanted, and whether it needs no download."""
    chosen = []
    at_hand = _has_weights()
    with st.popover("Models", icon=":material/tune:"):
        wanted = url.toggle("The accurate tier", "encoder", at_hand, disabled=not at_hand)
        if not is_owner():
            return [], wanted and at_hand, at_hand
        runs = [run for run in list_runs() if not run.imported]
        for task, (label, key) in _RUN_MENUS.items():
            own = {run.id: f"{run.label} on {run.corpus_name}" for run in runs if run.task == task}
            chosen.append(url.select(label, key, {_SHIPPED: "Shipped model", **own}, pin=False))
        st.caption("Runs that you train on the other pages appear in these menus.")
    return [each for each in chosen if each != _SHIPPED], wanted and at_hand, at_hand


def loaded(runs: list[str], accurate: bool) -> Analyzer:
    """What cannot be loaded is named and left out, so that the page still works."""
    for own, encoder in dict.fromkeys([(tuple(runs), accurate), ((), accurate)]):
        try:
            with st.spinner("Loading the models"):
                return load_analyzer(own, encoder=encoder)
        except DiscdashError as error:
            instead = "shipped models answer" if own else "light tier answers"
            st.warning(literal(f"{error} The {instead} instead."), icon=":material/warning:")
    return load_analyzer(encoder=False)


def show_tier(analyzer: Analyzer, at_hand: bool) -> None:
    """Which tier answered, how often it is right, and the way to the other."""
    if any(run.corpus_name == "sample" for run in analyzer.runs):
        context.show_sample_notice()
    if analyzer.tier not in (LIGHT, ACCURATE):
        return
    is_light = analyzer.tier == LIGHT
    message = f"**The {analyzer.tier} tier answered**{', beside your runs' * bool(analyzer.runs)}. "
    message += f"On GUM test it gets {how_often_right(analyzer.tier)} right. "
    message += f"Of obvious implicit senses it gets {obvious_pairs_right(analyzer.tier)}"
    message += f", and **the accurate tier {obvious_pairs_right(ACCURATE)}**." if is_light else "."
    with st.container(
        key=f"demo-tier-{analyzer.tier}", horizontal=True, vertical_alignment="center"
    ):
        st.markdown(message, width="stretch")
        if is_light and not at_hand:
            if not is_owner():  # only the owner may start a download
                return
            background_button(
                f"Get the accurate tier ({weights.MEGABYTES} MB, once)",
                "get-accurate",
                "The accurate tier",
                f"{weights.__name__}:fetch_weights",
                on_start=lambda: url.write("encoder", None),
            )
            return
        st.button(
            f"Use the {ACCURATE if is_light else LIGHT} tier",
            key="other-tier",
            type="primary" if is_light else "tertiary",
            on_click=url.write,
            args=("encoder", str(int(is_light))),
        )


def command_for(analyzer: Analyzer) -> str:
    runs = "".join(f" --run {run.id}" for run in analyzer.runs)
    return f"discdash analyze FILE{runs} --{'' if analyzer.tier == ACCURATE else 'no-'}encoder"


def show_shipped_scores() -> None:
    with st.expander("How good are the shipped models?", icon=":material/speed:"):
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
