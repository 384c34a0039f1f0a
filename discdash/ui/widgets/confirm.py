"""A button that destroys something, and so asks first."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from discdash.runs.dependencies import Dependents
from discdash.ui.widgets.text import literal

MOST_NAMED = 8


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


def remove_button(
    name: str,
    loss_of: Callable[[str], Dependents],
    key: str,
    remove: Callable[[str], None],
    undo: str = "",
) -> None:
    """For a corpus or vectors: the question names the runs that depend on them."""

    def question() -> str:
        loss = loss_of(name)
        runs = "".join(f"\n- {literal(line)}" for line in loss.names(MOST_NAMED))
        return f"{undo}Your own files stay. {literal(loss.meaning)}{runs}"

    answer = literal(f"Remove {name}")
    confirmed_button("Remove", question, answer, f"{key}.{name}", partial(remove, name))
