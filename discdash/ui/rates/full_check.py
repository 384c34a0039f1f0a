"""On the Correct page: the text that was drawn at random to be checked in full."""

import streamlit as st

from discdash.texts.rates.full_check import draw, progress_note
from discdash.texts.rates.grouping import grouped
from discdash.ui import address, url
from discdash.ui.texts.state import indexed
from discdash.ui.widgets.text import literal

_ALL = "*"


def choose_drawn_text(name: str) -> str | None:
    """Return the text's id. A finished text stays, so that the last decision can be undone."""
    index = indexed(name)
    grouping = grouped(index)
    groups = {_ALL: "All texts"} | {group: group for group in grouping.groups}
    group = url.select("Draw from", "group", groups, pin=False, width=180)
    members = grouping.has_words if group == _ALL else grouping.members(group)
    sample, upcoming = draw(index, members)
    finished = [index.texts[position].id for position in sample]
    key, visit = f"full-check.{name}.{group}", address.visit()
    if visit.get(key) in finished:
        st.button(
            "Next text", type="primary", key="next-text", on_click=visit.pop, args=(key, None)
        )
    else:
        visit[key] = None if upcoming is None else index.texts[upcoming].id
    remark = progress_note(groups[group], len(sample), int(members.sum()))
    if visit[key] and visit[key] not in finished:
        remark = f"Decide on every mark in {visit[key]}, which was drawn at random. {remark}"
    st.caption(literal(remark))
    return visit[key]
