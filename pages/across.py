"""Transfer between corpora, training on several at once, and learning curves."""

import streamlit as st

from discdash.across.entries import read_entries
from discdash.corpus import library
from discdash.ui import context, url
from discdash.ui.across import choices, results, work
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.text import page_header, show_commands, show_terms, text_row

page_header(
    "Across corpora",
    "Does a model carry over to another corpus? Does training on both help? "
    "How much data does it need?",
)
corpus = context.current_corpus()
choice = choices.choose(corpus)
if choice.view == "transfer" and library.corpus_names() == ["gum", "sample"]:
    with text_row("A transfer table needs a second corpus.", border=True):
        fetch = "discdash.corpus.library:fetch_corpus"
        job = "Downloading DiscoGeM"
        background_button("Get DiscoGeM", "get-discogem", job, fetch, name="discogem")
        url.link("data", "Other corpora", ":material/database:", view="corpora")

if not choice.cells:
    needed = "one model and one share" if choice.view == "curves" else "one model"
    st.info(f"Choose at least {needed}.")
else:
    entries = read_entries(choice.cells, choice.split)
    with st.container():
        work.offer_missing(entries, f"{choice.view}-{choice.cells[0].config.task}")
    with st.container():
        results.show_results(choice.view, entries, choice.metric)
        for name in dict.fromkeys(entry.tested_on for entry in entries):
            if name != corpus.name:
                context.show_notes(library.load_corpus(name))

show_terms(results.TERMS)
show_commands([choices.command_line(choice)] if choice.cells else [])
