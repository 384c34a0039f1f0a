"""A button that destroys something, and so asks first."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from discdash.ui.widgets.text import literal


def remove_button(name: str, what_stays: str, key: str, remove: Callable[[str], None]) -> None:
    with st.popover("Remove", icon=":material/delete:", key=f"{key}.confirm.{name}"):
        st.markdown(what_stays)
        label = literal(f"Remove {name}")
        st.button(label, key=f"{key}.remove.{name}", type="primary", on_click=partial(remove, name))


def confirmed_button(
    label: str, question: Callable[[], str], answer: str, target: str, act: Callable[[], None]
) -> None:
    """`target` identifies the object, and `question` gives Markdown.

    The answer exists only while this object's own question is open, so a click that comes late
    cannot reach the object that has taken its place.
    """
    popover = st.popover(label, icon=":material/delete:", key=f"ask.{target}", on_change="rerun")
    if popover.open:
        with popover:
            st.markdown(question())
            st.button(answer, key=f"confirm.{target}", type="primary", on_click=act)
