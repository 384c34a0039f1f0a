"""The live demo's two modes: a whole text, and a pair of arguments."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.pipeline import exports
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.examples import ARGUMENTS, EXAMPLES
from discdash.pipeline.result import Analysis
from discdash.reading.source import Source
from discdash.tasks.wording import listed
from discdash.ui import url
from discdash.ui.demo.details import show_item
from discdash.ui.demo.items import Item, in_context, items_of
from discdash.ui.demo.own_text import PAGE_LIMIT
from discdash.ui.demo.passage import show_passage
from discdash.ui.widgets.tables import show_downloads
from discdash.ui.widgets.text import counted, literal

_ARGUMENT_LIMIT = 2_000
_DOWNLOADS = {"json": "json", "csv": "csv", "conllu": "conllu", "jsonl": "conll2016"}


def _remembered(key: str, make: Callable[[], Analysis], side: int) -> Analysis:
    """Kept in the visitor's session alone, so that a click does not analyse the text again."""
    kept = f"demo.analysis.{side}"
    if st.session_state.get(kept, (None,))[0] != key:
        with st.spinner("Analysing"):
            st.session_state[kept] = key, make()
    return st.session_state[kept][1]


def analysed(analyzer: Analyzer, source: Source, side: int = 0) -> tuple[str, Analysis]:
    """An identity for the text under these models, and its analysis."""
    if not source.text.strip():
        raise DiscdashError("The text is empty. Paste some, upload a file or choose an example.")
    identity = digest_of([analyzer.identity, source.to_json()])
    analyze = partial(analyzer.analyze, source, limit=PAGE_LIMIT)
    return identity, _remembered(identity, analyze, side)


def show_text_analysis(
    analyzer: Analyzer, source: Source, name: str, aside: DeltaGenerator
) -> None:
    identity, analysis = analysed(analyzer, source)
    with st.container(key="demo-result", gap="xsmall"):
        frame = st.container(border=True)
        with st.container(horizontal=True, vertical_alignment="center"):
            with_rejected = url.toggle("Rejected candidates", "rejected")
            makers = {
                extension: partial(_exported, analysis, name, kind, with_rejected)
                for extension, kind in _DOWNLOADS.items()
            }
            show_downloads(f"{name}-relations", makers)
        st.caption(literal(" ".join([_summary(analysis), *analysis.notes])))
        _show_miss(analysis, name)
    items = {item.id: item for item in items_of(analysis, with_rejected)}
    key = f"demo-item-{identity}"  # a new text, a new selection
    first = max(items.values(), key=_is_sure, default=None)
    chosen = st.session_state.get(key)
    # Assigned on every run, or a menu that the browser draws anew shows its first option.
    selected = st.session_state[key] = chosen if chosen in items else first.id if first else ""
    with frame:
        pick = partial(st.session_state.__setitem__, key)
        show_passage(analysis.document, source, [*items.values()], selected, identity, pick)
    if items:
        labels = {  # numbered, since Streamlit tells options apart by their labels
            item.id: f"{number}. {item.verdict}:  {in_context(analysis.document, item)}"
            for number, item in enumerate(items.values(), 1)
        }
        with aside, st.container(key="demo-reasons", gap="xsmall"):
            named = labels.__getitem__
            st.selectbox("Why?", labels, format_func=named, key=key, label_visibility="collapsed")
            show_item(analyzer, analysis, items[selected])


def _is_sure(item: Item) -> bool:
    return item.found is not None and item.found.probability > 0.5


def _summary(analysis: Analysis) -> str:
    implicit = sum(each.type == "implicit" for each in analysis.relations)
    counts = [counted(len(analysis.connectives), "connective")]
    if analysis.lexicalizations:
        counts.append(counted(len(analysis.lexicalizations), "other signal"))
    counts.append(counted(implicit, "implicit relation"))
    hint = " An italic word is one that would fit." if implicit else ""
    return f"{listed(counts)}.{hint}"


def _show_miss(analysis: Analysis, name: str) -> None:
    example = EXAMPLES.get(name)
    if example and example.text == analysis.text and (missed := example.missed_in(analysis)):
        st.caption(literal(f"These models miss {missed}."))


def _exported(analysis: Analysis, name: str, kind: str, with_rejected: bool) -> bytes:
    if kind == "csv":  # Excel reads UTF-8 only after a byte-order mark
        content = "\ufeff" + "".join(exports.as_csv([(name, analysis)], with_rejected))
    else:
        content = "".join(exports.FORMATS[kind]([(name, analysis)]))
    return content.encode(errors="replace")


def choose_arguments() -> tuple[str, str]:
    def keep(swap: bool) -> None:
        typed = st.session_state["demo-arg1"], st.session_state["demo-arg2"]
        st.session_state["demo.arguments"] = typed[::-1] if swap else typed

    first, second = st.session_state.get("demo.arguments", ARGUMENTS)
    st.session_state.update({"demo-arg1": first, "demo-arg2": second})
    box = partial(st.text_input, max_chars=_ARGUMENT_LIMIT, on_change=keep, args=(False,))
    box("First argument", key="demo-arg1")
    box("Second argument", key="demo-arg2")
    st.button("Swap", icon=":material/swap_vert:", key="swap", on_click=keep, args=(True,))
    st.caption(
        "The two are taken to be related. Swap them, or edit a word and press Enter: arrows show "
        "the last change."
    )
    return first, second


def show_pair_analysis(analyzer: Analyzer, first: str, second: str, side: int = 0) -> None:
    if "implicit" not in analyzer.models:
        st.info("The shipped models are for English. Choose an implicit run for this language.")
        return
    identity = digest_of([analyzer.identity, first, second, "pair"])
    analysis = _remembered(identity, partial(analyzer.relate, first, second), side)
    [item], [pair] = items_of(analysis, with_rejected=False), analysis.relations
    # Per choice of models, the last two different pairs' probabilities.
    history = st.session_state.setdefault(f"demo.history.{analyzer.identity}", [])
    if pair.probabilities not in history[-1:]:
        history[:] = [*history[-1:], pair.probabilities]
    with st.container(gap="xsmall"):
        show_item(analyzer, analysis, item, history[0], side)
