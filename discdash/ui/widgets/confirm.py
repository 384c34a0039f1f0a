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
