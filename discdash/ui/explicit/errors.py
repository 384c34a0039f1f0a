"""The Explicit relations page's errors per connective."""

import streamlit as st

from discdash.ui.comparison.rows import ModelComparison
from discdash.ui.errors.views import show_view


def show_errors(comparison: ModelComparison) -> list[str]:
    """Return the shell commands that reproduce what is drawn."""
    caption = "Wrong arguments and senses. Click a bar to read the examples."
    with st.card("Errors per connective", caption=caption, height="content"):
        runs = [comparison.runs[row.id] for row in comparison.choose_pair()]
        if not runs:
            st.caption("These models have no scores yet.")
            return []
        commands = show_view(runs, comparison.on, "connective", None)
        comparison.link_to_errors("By sense, place of Arg1 and genre", [x.id for x in runs])
    return commands
