"""Check a corpus's relations one by one, and keep the result."""

import streamlit as st

from discdash.files.shell import shell_line
from discdash.texts.corrections import Corrections
from discdash.ui import context
from discdash.ui.correct.corrector import show_corrector
from discdash.ui.correct.lists import checkable, choose_list
from discdash.ui.correct.missed import show_missed
from discdash.ui.correct.results import show_agreement, show_snapshot
from discdash.ui.correct.training import show_training
from discdash.ui.texts.export import show_export
from discdash.ui.texts.state import show_origin
from discdash.ui.widgets.text import page_header, show_commands

page_header("Correct", "Accept, reject or change relations. Each decision is saved at once.")
name = context.corpus_name()
state, corrections = checkable(name), Corrections(name)
with st.container():  # so that what comes and goes here does not move the corrector
    show_origin(state.corpus)
    worklist = choose_list(state, corrections)
with st.container():
    if worklist.entries:
        show_corrector(state, corrections, worklist)
    else:
        st.info("There is nothing to check in this list.", icon=":material/done_all:")
with st.container():
    if worklist.document:
        show_missed(name, worklist.document, state.senses)
left, right = st.columns(2, gap="large")
with left:
    show_agreement(state, corrections)
with right:
    show_snapshot(name, corrections)
    show_export(name)
show_training(name)
commands = (["agreement", name], ["snapshot", name], ["export", name, "--output", f"{name}.zip"])
show_commands([shell_line(["discdash", "corpus", *each]) for each in commands])
