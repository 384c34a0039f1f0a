"""The published corpora, each with what it supports, its credit and terms, and a way to get it."""

import streamlit as st

from discdash.corpus import library
from discdash.corpus.catalogue import CATALOGUE, published
from discdash.corpus.catalogue.record import Published
from discdash.jobs import queue
from discdash.ui import context
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.text import literal

_FETCH = "discdash.corpus.library:fetch_corpus"
_BADGES = {
    "stored": ":green-badge[:material/check: stored]",
    "incomplete": ":orange-badge[incomplete]",
    "damaged": ":red-badge[damaged]",
}


def show_catalogue() -> None:
    st.subheader("Published corpora", anchor=False)
    st.caption("Each is downloaded from its publishers at a fixed commit, and checked.")
    for name in CATALOGUE:
        record, state = published(name), library.fetch_state(name)
        with st.container(border=True, gap="xsmall"):
            st.markdown(
                f"**{literal(record.title)}** `{name}` :gray-badge[{record.language}] "
                f"{_BADGES.get(state, '')}  \n{literal(record.about)} {literal(record.supports)}"
            )
            st.caption(f"{literal(f'{record.credit} {record.terms}')} [Source]({record.address})")
            if state == "name taken":
                st.caption("A corpus of yours has this name. Remove it to get the published one.")
            elif state != "stored":
                _show_download(name, record, state)
            if state in ("stored", "incomplete") and name != context.corpus_name():
                label = literal(f"Switch to {record.title}")
                st.button(label, key=f"use-{name}", on_click=context.switch_corpus, args=(name,))


def _show_download(name: str, record: Published, state: library.FetchState) -> None:
    if name == "gum":
        context.show_gum_button()
        return
    label = "Get the rest" if state == "incomplete" else f"Get {record.title} ({record.size})"
    job = f"Downloading {record.title}"
    background_button(literal(label), f"get-{name}", job, _FETCH, name=name)
    has_failed = any(each.label == job and each.state == "failed" for each in queue.list_jobs())
    splits = record.splits_in(library.downloads_path(name))
    if has_failed and splits and state != "incomplete":
        label = f"Make do with {' and '.join(splits)}"
        st.button(label, key=f"get-part-{name}", on_click=_get_part, args=(name, job))


def _get_part(name: str, job: str) -> None:
    for failed in (each for each in queue.list_jobs() if each.label == job):
        queue.dismiss(failed.id)  # or it would stand in for the new job, whose label it has
    queue.submit_call(f"get-{name}", job, _FETCH, name=name, partial=True)
