"""Which models the live demo uses, and how good the shipped ones are."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from discdash.pipeline import shipped
from discdash.pipeline.analyzer import Analyzer, load_analyzer
from discdash.representations.encoders import DEFAULT_ENCODER, load_encoder
from discdash.runs.store import list_runs
from discdash.ui import context, url
from discdash.ui.widgets.tables import show_table

_SHIPPED = "shipped"
_RUN_MENUS = {
    "connectives": ("Connectives", "connective_run"),
    "implicit": ("Implicit relations", "implicit_run"),
}
_SPLITS = {"test": "GUM test", "test2": "GENTLE"}


def choose_models() -> tuple[Analyzer, bool]:
    """The models to use now, and whether the encoder is wanted and has yet to be loaded."""
    runs = [run for run in list_runs() if not run.imported]
    chosen = []
    with st.popover("Models", icon=":material/tune:"):
        for task, (label, key) in _RUN_MENUS.items():
            own = {run.id: f"{run.label} on {run.corpus_name}" for run in runs if run.task == task}
            options = {_SHIPPED: "Shipped model, trained on GUM", **own}
            chosen.append(url.select(label, key, options, pin=False))
        st.caption("Runs that you train on the other pages appear in these menus.")
        obstacle = shipped.encoder_obstacle()
        wanted = url.toggle(
            "Use the encoder: more accurate, and slower",
            "encoder",
            default=not obstacle,
            disabled=bool(obstacle),
        )
        if obstacle:
            st.text(obstacle)
    ids = [each for each in chosen if each != _SHIPPED]
    wanted = wanted and not obstacle
    ready = wanted and load_encoder(DEFAULT_ENCODER).is_loaded
    return load_analyzer(ids, encoder=ready), wanted and not ready


def switch_to_encoder(notice: DeltaGenerator) -> None:
    """Called last, so that the page is drawn with the plain models in the meantime."""
    with notice.spinner(f"Loading {DEFAULT_ENCODER}, which will then refine this analysis"):
        load_encoder(DEFAULT_ENCODER).load()
    st.rerun()


def command_for(analyzer: Analyzer) -> str:
    runs = "".join(f" --run {run.id}" for run in analyzer.runs)
    return f"discdash analyze FILE{runs} --{'' if analyzer.encoder else 'no-'}encoder"


def show_sample_notice(analyzer: Analyzer) -> None:
    if any(run.corpus_name == "sample" for run in analyzer.runs):
        context.show_sample_notice()


def show_shipped_scores() -> None:
    scores = shipped.shipped_scores()
    with st.expander("How good are the shipped models?", icon=":material/speed:"):
        show_table(_score_table(scores), "shipped-models", scores=True, height="content")
        parser = scores["parser"]["test"]
        st.caption(
            "Low and high bound a 95% interval over documents. Connectives are scored from raw "
            "text, senses on gold sentences and connectives. The baseline always gives the "
            "commonest answer. GENTLE has eight genres that no model has seen. GUM's discourse "
            "labels were converted from other annotations, so the implicit ones are noisy, and "
            "none of these scores can be compared with scores on the PDTB.\n\n"
            f"On GUM test the parser gets {parser['upos']:.1f}% of UD tags, {parser['xpos']:.1f}% "
            f"of PTB tags and {parser['las']:.1f}% of labelled arcs right. The derived trees reach "
            f"a bracket F1 of {parser['bracket_f1']:.1f} against GUM's, also parser output."
        )


def _score_table(scores: dict[str, Any]) -> pd.DataFrame:
    rows = []
    for name, title in (
        ("connectives", "Connectives"),
        ("connectives-encoder", "Connectives, with the encoder"),
        ("explicit-senses", "Explicit senses"),
        ("implicit", "Implicit sense or none"),
        ("implicit-encoder", "Implicit sense or none, with the encoder"),
    ):
        for split, corpus in _SPLITS.items() if name in scores else ():
            found = scores[name][split]
            if "span_f1" in found:
                measured = [("span F1", found["span_f1"], None)]
            else:
                measured = [
                    (label, found["model"][key], found["majority"][key]["value"])
                    for key, label in (("accuracy", "accuracy"), ("macro_f1", "macro F1"))
                ]
            rows += [
                (title, corpus, label, own["value"], own["low"], own["high"], baseline, found["n"])
                for label, own, baseline in measured
            ]
    columns = ["Model", "Scored on", "Measure", "Score", "Low", "High", "Baseline", "n"]
    return pd.DataFrame(rows, columns=columns)
