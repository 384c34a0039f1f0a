"""Stored runs and the jobs under way."""

import streamlit as st

from discdash.runs.store import scan_runs
from discdash.tasks.registry import TASKS, task_named
from discdash.ui import context, url
from discdash.ui.runs import deleting, history
from discdash.ui.runs.exchange import show_import_form, show_unpack_form
from discdash.ui.task_views import starter_pair
from discdash.ui.widgets import glossary, training
from discdash.ui.widgets.scored_on import choose_scored_on
from discdash.ui.widgets.text import literal, page_header, show_commands, show_terms, show_warning

page_header(
    "Runs",
    "Every model that you train is kept, with its predictions, "
    "and shared by these pages, the command line and the Python API.",
)
corpus = context.current_corpus()
on = choose_scored_on(corpus)
stored, problems = scan_runs()
runs = [run for run in stored if run.corpus_digest == corpus.digest]
first_task = next(iter(TASKS))
if training.first_visit("runs") and not runs:
    training.start_unasked([x for x in starter_pair(first_task, corpus) if not x.obstacle(corpus)])

history.show_jobs()
commands = ["discdash runs list"]
with st.container():
    for problem in problems:
        show_warning(problem)
    if len(stored) > len(runs) and url.toggle("Include runs on other corpora", "all"):
        runs = stored
        if "sample" in {run.corpus_name for run in runs} - {corpus.name, on.corpus}:
            context.show_sample_notice()
    if runs:
        history.show_history(runs, on)
    deleting.show_undo()
    if runs:
        commands += on.run_commands([history.show_run(runs, on)])
    else:
        st.info(literal(f"No finished run on {corpus.name} yet."))
        label = f"Train models of {task_named(first_task).title.lower()}"
        url.link(first_task, label, ":material/compare_arrows:")

with st.expander("Import another system's predictions", icon=":material/upload:"):
    show_import_form(corpus)
with st.expander("Open a packed run", icon=":material/folder_zip:"):
    show_unpack_form()
deleting.show_trash()
show_terms(glossary.RUNS)
show_commands(commands)
