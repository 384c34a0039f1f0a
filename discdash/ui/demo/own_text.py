"""The text to analyse: an example, or one of the visitor's own, which stay out of the URL."""

import re
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

import streamlit as st

from discdash.errors import DiscdashError
from discdash.pipeline.examples import EXAMPLES
from discdash.reading.files import SUFFIXES, read_source
from discdash.reading.formats import markup_of
from discdash.reading.source import MARKUP_NAMES, Source
from discdash.ui import url
from discdash.ui.widgets.text import literal

PAGE_LIMIT = 20_000  # characters of prose; more is slow to draw and hard to read
_OWN_KEY = re.compile(r"own(?:-(\d{1,4}))?")


class _Text(NamedTuple):
    source: Source = Source("")
    name: str = "text"  # for the files that are made from it


def _own_texts() -> dict[str, _Text]:
    """By their keys in the menu: own, own-2 and so on."""
    return st.session_state.setdefault("demo.texts", {})


def _keep(text: _Text, key: str = "") -> None:
    """Under `key` if that is one of the visitor's, and otherwise beside their other texts."""
    texts, number = _own_texts(), 1
    if not _OWN_KEY.fullmatch(key):
        key = "own"
        while key in texts and texts[key].source.text.strip():
            number += 1
            key = f"own-{number}"
    texts[key] = text
    url.write("example", key)


def _take_upload() -> None:
    if not (upload := st.session_state["demo-upload"]):
        return
    try:
        encoding = st.session_state["demo-encoding"].strip()
        source = read_source(upload.getvalue(), upload.name, encoding)
    except DiscdashError as error:
        st.session_state["demo.problem"] = str(error)
        return
    text = _Text(source, PurePath(upload.name).stem)
    _keep(text, next((key for key, each in _own_texts().items() if each == text), ""))


def choose_text() -> tuple[Source, str]:
    """The text, and a name for the files that are made from it."""
    titles = {name: example.title for name, example in EXAMPLES.items()}
    # After a reload, the URL names a text that the browser has yet to send back.
    for key in ("own", *_own_texts(), url.read("example")):
        if own := _OWN_KEY.fullmatch(key):
            titles[key] = f"Your own text {own[1] or ''}".strip()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = url.select("Text", "example", titles, pin=False, label_visibility="collapsed")
        text = _own_texts().get(chosen, _Text())
        if chosen in EXAMPLES:
            text = _Text(Source(EXAMPLES[chosen].text), chosen)
        else:
            _choose_markup(text, chosen)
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

    def take_edit() -> None:
        source = text.source.edited(st.session_state["demo-text"])
        is_from_file = source.markup and chosen not in EXAMPLES
        _keep(_Text(source, text.name) if is_from_file else _Text(source), chosen)

    st.session_state["demo-text"] = text.source.text
    st.text_area(
        "Paste or type English text",
        key="demo-text",
        height=92,
        placeholder=f"Paste up to {PAGE_LIMIT:,} characters of English, plain or in Markdown.",
        label_visibility="collapsed",
        on_change=take_edit,
    )
    return text


def _choose_markup(text: _Text, key: str) -> None:
    """Shows what the text was taken for. That of a Word file or a PDF is not in doubt."""

    def take() -> None:
        source = replace(text.source, markup=st.session_state["demo-markup"])
        _keep(_Text(source, text.name), key)

    if text.source.extracted:
        return
    st.session_state["demo-markup"] = markup_of(text.source)
    st.selectbox(
        "Read as",
        MARKUP_NAMES,
        format_func=lambda markup: f"As {MARKUP_NAMES[markup]}",
        key="demo-markup",
        on_change=take,
        label_visibility="collapsed",
        width=155,
    )


def watch_editor(analysed: str | None) -> None:
    """Called once the results are drawn. `editor.js` says what the browser then does."""
    texts = {key: [text.source.to_json(), text.name] for key, text in _own_texts().items()}
    arguments = st.session_state.get("demo.arguments")
    data = {
        "session": st.session_state.setdefault("demo.session", uuid.uuid4().hex),
        "restored": st.session_state.get("demo.restored", False),
        "typed": {"texts": texts, "arguments": arguments} if texts or arguments else None,
        "analysed": analysed,
    }
    editor = st.components.v2.component(
        "discdash_editor", js=Path(__file__).with_name("editor.js").read_text(encoding="utf-8")
    )
    editor(key="demo-editor", data=data, on_restored_change=_restore)


def _restore() -> None:
    """What this session has of its own stays, and what cannot be read is passed over."""
    typed = st.session_state["demo-editor"]["restored"]
    if not typed:
        return
    st.session_state["demo.restored"] = True
    with suppress(DiscdashError, ValueError, LookupError, TypeError, AttributeError):
        for key, (source, name) in typed["texts"].items():
            _own_texts().setdefault(key, _Text(Source.from_json(source), str(name)))
        if typed["arguments"]:
            first, second = map(str, typed["arguments"])
            st.session_state.setdefault("demo.arguments", (first, second))
