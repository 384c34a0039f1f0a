"""The Explicit relations page's errors per connective."""

import streamlit as st

from discdash.ui import url
from discdash.ui.comparison.rows import Comparison
from discdash.ui.errors.views import show_view


def show_errors(comparison: Comparison) -> list[str]:
    """Gives the commands."""
    caption = "Wrong arguments and senses. Click a bar to read the examples."
    with st.card("Errors per connective", caption=caption, height="content"):
        row = comparison.choose("Model", "run", comparison.ready[0], width=320)
        if row not in comparison.ready:
            st.caption("This model has no scores yet.")
            return []
        commands = show_view([comparison.runs[row.id]], comparison.on, "connective", None)
        keys = {"task": "explicit", "run": row.id, **comparison.on.url_keys}
        label = "By sense, place of Arg1 and genre, and two models side by side"
        url.link("errors", label, ":material/troubleshoot:", **keys)
    return commands
