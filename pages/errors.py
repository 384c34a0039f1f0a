"""Where one run errs, or two side by side, down to the examples."""

import streamlit as st

from discdash.ui import context, url
from discdash.ui.errors import views as error_views
from discdash.ui.errors.run_choice import choose_runs
from discdash.ui.widgets import glossary, training
from discdash.ui.widgets.scored_on import choose_scored_on
from discdash.ui.widgets.text import page_header, show_commands, show_terms

MULTI_CLASS = "all"

page_header(
    "Errors",
    "Where a model goes wrong, alone or beside another. "
    "Click a bar or a cell to read the examples behind it.",
)
corpus = context.current_corpus()
on = choose_scored_on(corpus)
chosen = choose_runs(corpus)
runs = on.ready(chosen)

with st.container():
    if runs and len(runs) == len(chosen):
        training.show_warnings(runs)
        task, sense = runs[0].task, MULTI_CLASS
        with st.container(horizontal=True, vertical_alignment="bottom"):
            views = error_views.view_names(task, len(runs))
            view = url.select("View", "view", views, kind="segments", label_visibility="collapsed")
            if task == "implicit" and view != "confusion":
                classifiers = {MULTI_CLASS: "All senses at once"}
                classifiers |= {label: f"{label} or not" for label in runs[0].labels}
                sense = url.select(
                    "Classifier",
                    "sense",
                    classifiers,
                    pin=False,
                    width=220,
                    label_visibility="collapsed",
                )
        error_views.show_view(runs, on, view, None if sense == MULTI_CLASS else sense)

show_terms(glossary.ERRORS)
show_commands(on.commands([run.config for run in chosen if not run.imported]))
