"""One text under two choices of models, with the places where they differ."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from discdash.pipeline.analyzer import Analyzer
from discdash.reading.source import Source
from discdash.ui.demo.details import show_item
from discdash.ui.demo.items import Item, Place, in_context, items_of
from discdash.ui.demo.modes import analysed
from discdash.ui.demo.passage import show_passage
from discdash.ui.widgets.text import counted, literal


def titled_columns(analyzers: Sequence[Analyzer]) -> Sequence[DeltaGenerator]:
    columns = st.columns(2, gap="medium")
    for column, letter, analyzer in zip(columns, "AB", analyzers, strict=True):
        column.markdown(f"**{letter}:** {literal(analyzer.description)}")
    return columns


def show_both(analyzers: Sequence[Analyzer], source: Source) -> None:
    """A click on a mark selects that place on both sides."""
    results = [analysed(each, source, side) for side, each in enumerate(analyzers)]
    sides = [items_of(analysis, with_rejected=False) for _, analysis in results]
    left, right = ({item.place: item for item in items} for items in sides)
    document, either = results[0][1].document, right | left
    differences = {at: _difference(left.get(at), right.get(at)) for at in sorted(either)}
    labels = {}
    for number, (at, difference) in enumerate(differences.items(), 1):
        labels[at] = f"{number}. {difference or 'same'}:  {in_context(document, either[at])}"
    differing = [at for at, difference in differences.items() if difference]
    key = f"demo-place-{results[0][0]}-{results[1][0]}"
    place: Any = st.session_state.get(key)
    if place not in labels:
        place = next(iter(differing or labels), None)
    st.session_state[key] = place
    with st.container(key="demo-result"):
        summary = f"They differ in {len(differing)} of {counted(len(labels), 'place')}."
        st.selectbox(summary, labels, format_func=labels.__getitem__, key=key)
        for side, column in enumerate(titled_columns(analyzers)):
            identity, analysis = results[side]
            items, item = sides[side], (left, right)[side].get(place)
            pick = partial(_pick, key, {each.id: each.place for each in items})
            selected = item.id if item else ""
            with column.container(border=True):
                show_passage(analysis.document, source, items, selected, identity, pick, side)
            with column.container(gap="xsmall"):
                if item:
                    show_item(analyzers[side], analysis, item, side=side)
                else:
                    st.caption("These models mark nothing here.")


def _pick(key: str, places: Mapping[str, Place], item: str) -> None:
    st.session_state[key] = places[item]


def _difference(first: Item | None, second: Item | None) -> str:
    """Empty if they agree. Senses count to the level that both give, and percentages do not."""
    if first is None or second is None:
        return "only in A" if first else "only in B"
    if first.found is None or second.found is None:
        return "" if first.verdict == second.verdict else "other answer"
    one, other = first.found, second.found
    levels = zip(one.fine_sense.split("."), other.fine_sense.split("."), strict=False)
    if any(a != b for a, b in levels) or bool(one.alternative) != bool(other.alternative):
        return "other sense"
    return "" if (one.arg1, one.arg2) == (other.arg1, other.arg2) else "other arguments"
