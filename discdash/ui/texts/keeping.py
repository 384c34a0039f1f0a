"""The live demo's text is stored only if its user asks, and then in a corpus of raw texts."""

import re
from contextlib import suppress

import streamlit as st

from discdash.corpus import library
from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.shipped import ACCURATE
from discdash.reading.source import Source
from discdash.texts.adding import stored_models
from discdash.texts.folders import keep_for_job, uploaded_files
from discdash.ui import url
from discdash.ui.access import is_owner
from discdash.ui.data.names import name_obstacle
from discdash.ui.texts import jobs
from discdash.ui.widgets.text import literal, show_error


def show_keep_button(analyzer: Analyzer, source: Source, title: str) -> None:
    if not is_owner() or not source.text.strip():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        popover = st.popover(
            "Keep this text", icon=":material/save:", key="keep", on_change="rerun"
        )
        if popover.open:
            with popover, st.form("keep.form", border=False):
                st.caption("It is stored on the server, in a corpus to search, count and correct.")
                # A stray text would skew a corpus that is being studied, so none is the default.
                own = list(dict.fromkeys(["my-texts", *_corpora_of_texts()]))
                st.selectbox(
                    "Corpus, or type a new name", own, accept_new_options=True, key="keep.name"
                )
                st.text_input("Title", title, max_chars=80, key=f"keep.title.{title}")
                st.text_input("Group", placeholder="optional", max_chars=60, key="keep.group")
                st.form_submit_button(
                    "Keep",
                    key="keep.submit",
                    type="primary",
                    on_click=_keep,
                    args=(analyzer, source, title),
                )
        text, name, awaited = st.session_state.get("keep.last", (None, "", ""))
        own_jobs = [job for job in jobs.text_jobs() if job.id == awaited] if awaited else []
        if text == source.text and not own_jobs and name in library.corpus_names():
            url.link("correct", literal(f"Kept in {name}"), ":material/check:", corpus=name)
    if problem := st.session_state.pop("keep.problem", None):
        show_error(problem)
    jobs.show_jobs(own_jobs)


def _corpora_of_texts() -> list[str]:
    names = []
    for name in library.corpus_names():
        with suppress(DiscdashError):  # a damaged corpus takes no texts
            if stored_models(name):
                names.append(name)
    return names


def _keep(analyzer: Analyzer, source: Source, suggested: str) -> None:
    state = st.session_state
    name, state["keep"] = (state["keep.name"] or "").strip(), False
    title = re.sub(r"[\\/]", "-", state[f"keep.title.{suggested}"]).strip(". ~$_") or "text"
    file = f"{title}.txt", source.to_json().encode()  # with its markup and its layout
    try:
        if obstacle := name_obstacle(name, for_texts=True):
            raise DiscdashError(obstacle)
        models = {"encoder": analyzer.tier == ACCURATE, "runs": [run.id for run in analyzer.runs]}
        path = str(keep_for_job(uploaded_files([file], state["keep.group"])))
        if stored_models(name):  # a corpus keeps the models that read it
            models = {}
        job = jobs.submit(name, path=path, existing="number", **models)
        state["keep.last"] = source.text, name, job.id
    except (DiscdashError, OSError) as error:
        state["keep.problem"] = str(error)
