"""Predictions out to files, and another system's predictions or a packed run in."""

from functools import partial

import streamlit as st

from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.files.shell import shell_line
from discdash.runs.exchange.exports import export_predictions
from discdash.runs.exchange.imports import import_predictions
from discdash.runs.exchange.reading import columns_hint
from discdash.runs.packing import unpack_run
from discdash.runs.store import Run
from discdash.tasks.registry import TASKS, task_named
from discdash.ui import context, url
from discdash.ui.widgets.text import literal, show_error

_FORMAT_NAMES = {"csv": "CSV", "json": "CoNLL-2016 .json"}


def show_prediction_downloads(run: Run) -> None:
    """Files for any evaluation whose corpus is still stored."""
    stored = run.evaluations()  # listed once, since a job may add one at any moment
    names = {each.key: context.stored_name(each.corpus_digest) for each in stored}
    evaluations = {each.key: each for each in stored if names[each.key]}
    with st.expander("Export predictions", type="compact"):
        if not evaluations:
            st.caption("Its corpus was removed, or was read from a path. For a path, use:")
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
            for extension in task_named(run.task).formats:
                kind = "gold" if gold and extension != "csv" else run.id
                st.download_button(
                    _FORMAT_NAMES.get(extension, f"DISRPT .{extension}"),
                    partial(export_predictions, run, extension, split, corpus, gold),
                    f"{corpus}_{split}_{kind}.{extension}",
                    "text/csv" if extension == "csv" else "text/plain",
                    key=f"export-{extension}",
                    on_click="ignore",
                    icon=":material/download:",
                )
        words = ["discdash", "export", run.id, "--corpus", corpus, "--split", split]
        if gold:
            words.append("--gold")
        st.code(shell_line(words), language="bash", wrap_lines=True)


def reveal(run: Run) -> None:
    """Open a run on this page, whichever corpus it is of."""
    if context.stored_name(run.corpus_digest) != context.corpus_name():
        url.write("all", "1")
    url.write("run", run.id)


def show_import_form(corpus: Corpus) -> None:
    st.caption(
        literal(
            f"Predictions on one or more whole splits of {corpus.name}, as DISRPT files (.rels, "
            f".conllu, .tok), in CoNLL-2016's output format, or as a table. {columns_hint()}"
        )
    )
    with st.form("import-predictions", border=False):
        uploads = st.file_uploader("Files", accept_multiple_files=True, key="import-files")
        choices = {k: v for x in TASKS for k, v in task_named(x).example_settings.items()}
        name_side, *sides = st.columns(1 + len(choices))
        name = name_side.text_input("Name", placeholder="the file's name", key="import-name")
        settings = {
            key: side.selectbox(
                key.capitalize(), list(values), format_func=values.__getitem__, key=f"import-{key}"
            )
            for side, (key, values) in zip(sides, choices.items(), strict=True)
        }
        if not st.form_submit_button("Import", type="primary", key="import"):
            return
    try:
        with st.spinner("Matching the predictions with the corpus"):
            files = files_from_uploads((each.name, each.getvalue()) for each in uploads)
            run = import_predictions(files, corpus.name, name, **settings)
    except DiscdashError as error:
        show_error(error)
        return
    st.toast(literal(f"Imported {run.label}."))
    reveal(run)
    st.rerun()


def show_unpack_form() -> None:
    if not context.paths_allowed():
        st.caption("A run can name files and models, so only the server's own user may add one.")
        return
    with st.form("unpack-run", border=False):
        upload = st.file_uploader(
            "A zip from “Export as zip” or `discdash runs pack`", type="zip", key="unpack-file"
        )
        if not st.form_submit_button("Open", type="primary", key="unpack") or not upload:
            return
    try:
        run = unpack_run(upload, upload.name)
    except DiscdashError as error:
        show_error(error)
        return
    st.toast(literal(f"Opened {run.label}."))
    reveal(run)
    st.rerun()
