"""Predictions out to files, and another system's predictions in as a run."""

import shlex
from functools import partial

import streamlit as st

from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.runs.exchange.exports import FORMATS, export_predictions
from discdash.runs.store import Run
from discdash.tasks.implicit.config import CHOICES
from discdash.ui import context, url
from discdash.ui.widgets.text import literal


def show_prediction_downloads(run: Run) -> None:
    """Files for any evaluation whose corpus is still stored."""
    names = {each.key: context.stored_name(each.corpus_digest) for each in run.evaluations()}
    evaluations = {each.key: each for each in run.evaluations() if names[each.key]}
    with st.expander("Export predictions", type="compact"):
        if not evaluations:
            st.caption("Its corpus is not among the stored ones. Use the command line:")
            st.code(f"discdash export {run.id}", language="bash")
            return
        splits = [each.split for each in evaluations.values()]
        key = st.selectbox(
            "Predictions on",
            list(evaluations),
            splits.index("test") if "test" in splits else 0,
            format_func=lambda key: f"{names[key]} {evaluations[key].split}",
            key=f"export-on-{run.id}",
        )
        split, corpus = evaluations[key].split, names[key] or ""
        gold = st.toggle(
            "Gold labels instead",
            key="export-gold",
            help="The same rows with the corpus's labels: the file that DISRPT's scorer compares "
            "with. The CSV always has both.",
        )
        with st.container(horizontal=True, gap="small"):
            for extension in FORMATS[run.task]:
                kind = "gold" if gold and extension != "csv" else run.id
                st.download_button(
                    "CSV" if extension == "csv" else f"DISRPT .{extension}",
                    partial(export_predictions, run, extension, split, corpus, gold),
                    f"{corpus}_{split}_{kind}.{extension}",
                    "text/csv" if extension == "csv" else "text/plain",
                    key=f"export-{extension}",
                    on_click="ignore",
                    icon=":material/download:",
                )
        words = ["discdash", "export", run.id, "--corpus", corpus, "--split", split]
        st.code(shlex.join(words + ["--gold"] * gold), language="bash", wrap_lines=True)


def show_import_form(corpus: Corpus) -> None:
    st.caption(
        literal(
            f"Predictions on one or more whole splits of {corpus.name}, as DISRPT files (.rels, "
            ".conllu, .tok) or as a table with the columns doc, relation and predicted, or for "
            "connectives doc, start and end. Any run's export is an example."
        )
    )
    with st.form("import-predictions", border=False):
        uploads = st.file_uploader("Files", accept_multiple_files=True, key="import-files")
        name_side, scope_side, level_side = st.columns([2, 2, 1])
        name = name_side.text_input("Name", placeholder="the file's name", key="import-name")
        scope = scope_side.selectbox(
            "Relations scored",
            list(CHOICES["scope"]),
            format_func=CHOICES["scope"].__getitem__,
            key="import-scope",
        )
        level = level_side.selectbox("Sense level", list(CHOICES["level"]), key="import-level")
        if not st.form_submit_button("Import", type="primary", key="import"):
            return
    from discdash.corpus.formats.sources import files_from_uploads
    from discdash.runs.exchange.imports import import_predictions

    try:
        with st.spinner("Matching the predictions with the corpus"):
            files = files_from_uploads((each.name, each.getvalue()) for each in uploads)
            run = import_predictions(files, corpus.name, name, scope, level)
    except DiscdashError as error:
        st.error(literal(error), icon=":material/error:")
        return
    st.toast(literal(f"Imported {run.label}."))
    url.write("run", run.id)
    st.rerun()
