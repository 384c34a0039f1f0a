"""The text to analyse: an example, or the visitor's own, which stays out of the URL."""

from pathlib import Path, PurePath

import streamlit as st

from discdash.errors import DiscdashError
from discdash.pipeline.examples import EXAMPLES
from discdash.reading.blocks import with_notes
from discdash.reading.files import SUFFIXES, read_source
from discdash.reading.source import Source
from discdash.ui import url
from discdash.ui.widgets.text import literal

PAGE_LIMIT = 20_000  # characters of prose; more is slow to draw and hard to read
_OWN_TEXT = "own"
_PASTED = "text"


def _keep(source: Source, name: str = _PASTED) -> None:
    st.session_state["demo.own"] = source, name
    url.write("example", _OWN_TEXT)


def _take_upload() -> None:
    if upload := st.session_state["demo-upload"]:
        try:
            encoding = st.session_state["demo-encoding"].strip()
            _keep(read_source(upload.getvalue(), upload.name, encoding), PurePath(upload.name).stem)
        except DiscdashError as error:
            st.session_state["demo.problem"] = str(error)


def choose_text() -> tuple[Source, str]:
    """The text, and a name for the files that are made from it."""
    titles = {name: example.title for name, example in EXAMPLES.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = titles | {_OWN_TEXT: "Your own text"}
        chosen = url.select("Text", "example", options, pin=False, label_visibility="collapsed")
        with st.popover("Upload", icon=":material/upload_file:"):
            kinds = " ".join(filter(None, SUFFIXES))
            st.file_uploader(
                f"A file: {kinds}", key="demo-upload", on_change=_take_upload, max_upload_size=20
            )
            st.text_input(
                "Encoding", placeholder="detected", key="demo-encoding", on_change=_take_upload
            )
        st.button("Analyse", type="primary")  # clicking it leaves the box, which sends the text
    if problem := st.session_state.pop("demo.problem", None):
        st.error(literal(problem), icon=":material/error:")
    source, name = st.session_state.get("demo.own", (Source(""), _PASTED))
    if chosen in EXAMPLES:
        source, name = Source(EXAMPLES[chosen].text), chosen
    st.session_state["demo-text"] = source.text
    st.text_area(
        "Paste or type English text",
        key="demo-text",
        height=92,
        placeholder=f"Paste up to {PAGE_LIMIT:,} characters of English, plain or in Markdown.",
        label_visibility="collapsed",
        on_change=lambda: _keep(with_notes(Source(st.session_state["demo-text"]))),
    )
    return source, name


def watch_editor(analysed: str) -> None:
    """Called once the results are drawn. `editor.js` says what the browser then does."""

    def restore() -> None:
        if isinstance(text := st.session_state["demo-editor"]["restored"], str):
            _keep(with_notes(Source(text)))

    own = st.session_state.get("demo.own")
    editor = st.components.v2.component(
        "discdash_editor", js=Path(__file__).with_name("editor.js").read_text(encoding="utf-8")
    )
    data = {
        "own": own[0].text if own else None,
        "wanted": url.read("example") == _OWN_TEXT,
        "analysed": analysed,
    }
    editor(key="demo-editor", data=data, on_restored_change=restore)
