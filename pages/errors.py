"""Where one run errs, or two side by side, down to the examples."""

import streamlit as st

from discdash.runs.comparing import error_views
from discdash.tasks.registry import task_named
from discdash.ui import context, url
from discdash.ui.errors.run_choice import choose_runs
from discdash.ui.errors.views import show_view
from discdash.ui.widgets import glossary, training
from discdash.ui.widgets.scored_on import choose_scored_on
from discdash.ui.widgets.text import page_header, show_commands, show_terms

page_header(
    "Errors",
    "Where a model goes wrong, alone or beside another. "
    "Click a bar or a cell to read the examples behind it.",
)
corpus = context.current_corpus()
on = choose_scored_on(corpus)
chosen = choose_runs(corpus)
runs = on.ready(chosen)
commands = on.run_commands(chosen)

with st.container():
    if runs and len(runs) == len(chosen):
        training.show_warnings(runs)
        task, aspect = task_named(runs[0].task), None
        with st.container(horizontal=True, vertical_alignment="bottom"):
            views = error_views(task, len(runs))
            view = url.select("View", "view", views, kind="segments", label_visibility="collapsed")
            if view != "confusion" and (aspects := task.aspects(runs[0].labels)):
                part = url.select(
                    "Classifier",
                    "sense",
                    aspects,
                    pin=False,
                    width=220,
                    label_visibility="collapsed",
                )
                aspect = None if part == next(iter(aspects)) else part
        commands += show_view(runs, on, view, aspect)

show_terms(glossary.ERRORS)
show_commands(commands)
