"""The live demo's two modes: a whole text, and a pair of arguments."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.pipeline import exports
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.checks import require_within_limit
from discdash.pipeline.examples import ARGUMENTS, EXAMPLES
from discdash.pipeline.result import Analysis, Connective
from discdash.pipeline.text_files import read_text
from discdash.ui import url
from discdash.ui.demo.details import show_connective, show_implicit
from discdash.ui.demo.passage import Item, items_of, show_passage
from discdash.ui.widgets.tables import show_downloads
from discdash.ui.widgets.text import counted, literal

PAGE_LIMIT = 20_000  # characters; a longer page is slow to draw and hard to read
_ARGUMENT_LIMIT = 2_000
_OWN_TEXT = "own"
_OPENS_ON = ("connective", "implicit", "rejected")  # the first item of the first kind there is


def _remembered(analyzer: Analyzer, make: Callable[..., Analysis], *texts: str) -> Analysis:
    """Kept in the visitor's session alone, so that a click does not analyse the text again."""
    key = analyzer.identity, texts
    if st.session_state.get("demo.analysis", (None,))[0] != key:
        with st.spinner("Analysing"):
            st.session_state["demo.analysis"] = key, make(*texts)
    return st.session_state["demo.analysis"][1]


def _keep_own_text(text: str) -> None:
    st.session_state["demo.own"] = text
    url.write("example", _OWN_TEXT)


def _take_upload() -> None:
    if upload := st.session_state["demo-upload"]:
        try:
            text = read_text(upload, upload.name)
            require_within_limit(text, upload.name, PAGE_LIMIT)
            _keep_own_text(text)
        except DiscdashError as error:
            st.session_state["demo.problem"] = str(error)


def choose_text() -> str:
    """An example, or the visitor's own text, which stays out of the URL."""
    titles = {name: example.title for name, example in EXAMPLES.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = url.select("Text", "example", titles | {_OWN_TEXT: "Your own text"}, pin=False)
        with st.popover("Upload a file", icon=":material/upload_file:"):
            st.file_uploader(
                "A plain text file", key="demo-upload", on_change=_take_upload, max_upload_size=4
            )
        st.button("Analyse", type="primary")  # clicking it leaves the box, which sends the text
    if problem := st.session_state.pop("demo.problem", None):
        st.error(literal(problem), icon=":material/error:")
    text = EXAMPLES[chosen].text if chosen in EXAMPLES else st.session_state.get("demo.own", "")
    st.session_state["demo-text"] = text
    st.text_area(
        "Paste or type English text",
        key="demo-text",
        height=104,
        placeholder=f"Paste up to {PAGE_LIMIT:,} characters. An empty line parts paragraphs.",
        label_visibility="collapsed",
        on_change=lambda: _keep_own_text(st.session_state["demo-text"]),
    )
    return text


def show_text_analysis(analyzer: Analyzer, text: str) -> None:
    if not text.strip():
        st.info("The text is empty. Paste some, upload a file or choose an example.")
        return
    require_within_limit(text, "The text", PAGE_LIMIT)
    analysis = _remembered(analyzer, analyzer.analyze, text)
    items = {item.id: item for item in items_of(analysis)}
    key = f"demo-item-{digest_of([analyzer.identity, text])}"  # a new text, a new selection
    first = min(items.values(), key=lambda item: _OPENS_ON.index(item.kind), default=None)
    # Assigned on every run, or a menu that the browser draws anew shows its first option.
    selected = st.session_state[key] = st.session_state.get(key, first.id if first else "")

    def select(picked: str) -> None:
        if picked in items:
            st.session_state[key] = picked

    with st.container(border=True):
        show_passage(analysis, list(items.values()), selected, select)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{counted(len(analysis.connectives), 'connective')} (filled), "
            f"{len(analysis.rejected):,} rejected (dotted), "
            f"{counted(len(analysis.implicit), 'sentence pair')} with no connective (rounded)."
            + " Click one to see why."
            * bool(items),
            width="stretch",
        )
        kinds = ("json", "csv", "conllu")
        show_downloads("analysis", {kind: partial(_exported, analysis, kind) for kind in kinds})
    if items:
        labels = {name: _label(analysis, item) for name, item in items.items()}
        found = items[st.selectbox("Why?", labels, format_func=labels.__getitem__, key=key)].found
        if isinstance(found, Connective):
            show_connective(analyzer, analysis, found)
        else:
            show_implicit(analyzer, analysis, found)


def _exported(analysis: Analysis, kind: str) -> bytes:
    # Excel reads UTF-8 only after a byte-order mark.
    content = "".join(exports.FORMATS[kind]([("text", analysis)]))
    return content.encode("utf-8-sig" if kind == "csv" else "utf-8", errors="replace")


def _label(analysis: Analysis, item: Item) -> str:
    """With the place in the text, since Streamlit tells options apart by their labels."""
    text, start, end = analysis.text, item.start, item.end
    context = f"{text[max(start - 25, 0) : start]}[{text[start:end] or ' '}]{text[end : end + 25]}"
    return f"{item.verdict}:  …{exports.one_line(context)}…  (character {start})"


def choose_arguments() -> tuple[str, str]:
    def keep(swap: bool) -> None:
        typed = st.session_state["demo-arg1"], st.session_state["demo-arg2"]
        st.session_state["demo.arguments"] = typed[::-1] if swap else typed

    first, second = st.session_state.get("demo.arguments", ARGUMENTS)
    st.session_state.update({"demo-arg1": first, "demo-arg2": second})
    box = partial(st.text_input, max_chars=_ARGUMENT_LIMIT, on_change=keep, args=(False,))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        box("First argument", key="demo-arg1")
        st.button("Swap", icon=":material/swap_horiz:", key="swap", on_click=keep, args=(True,))
        box("Second argument", key="demo-arg2")
    st.caption("Swap the two, or edit a word and press Enter. Arrows show the last change.")
    return first, second


def show_pair_analysis(analyzer: Analyzer, first: str, second: str) -> None:
    if analyzer.implicit is None:
        st.info("The shipped models are for English. Choose an implicit run for this language.")
        return
    analysis = _remembered(analyzer, analyzer.relate, first, second)
    [pair] = analysis.implicit
    # Per choice of models, the last two different pairs' probabilities.
    history = st.session_state.setdefault(f"demo.history.{analyzer.identity}", [])
    if pair.probabilities not in history[-1:]:
        history[:] = [*history[-1:], pair.probabilities]
    show_implicit(analyzer, analysis, pair, before=history[0])
