"""Inputs that several pages share."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from discdash import encoders
from discdash.errors import DiscdashError
from discdash.tasks.wording import setting_of
from discdash.ui import context, url
from discdash.ui.widgets.text import literal


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """Run a button's callback, and show a user's error as a toast instead of a traceback."""
    try:
        action(*arguments)
    except (DiscdashError, OSError) as error:
        st.toast(literal(error), icon=":material/error:", duration="long")


def page_of(count: int, size: int, key: str) -> slice:
    """Draw a pager if `count` items need one, and return the slice on the chosen page."""
    pages, page = math.ceil(count / size), 1
    if pages > 1:
        # At its default width, the pager assumes that it is short of room and hides pages.
        page = st.pagination(pages, key=key, width="stretch", persist_state="page")
    return slice((page - 1) * size, page * size)


def path_input(label: str, key: str) -> str:
    """A path on the server. It is empty for a visitor from another machine."""
    if not context.paths_allowed():
        return ""
    return st.text_input(label, key=key).strip().strip("\"'")  # file managers copy it in quotes


def choose_encoder() -> str:
    default = encoders.DEFAULT_ENCODER
    if not context.paths_allowed():
        return url.select("Encoder", "encoder", [default], pin=False)
    meaning = "The pretrained model, by name or folder."
    return url.text_input("Encoder", "encoder", default, pin=False, help=meaning).strip() or default


def choose_values(
    task: str,
    field: str,
    label: str,
    meanings: Mapping[str, str],
    default: Sequence[str],
    obstacles: Mapping[str, str | None] | None = None,
    **widget: Any,
) -> list[str]:
    """Pills for any number of a setting's values. Those with an obstacle are struck out."""
    obstacles = obstacles or {}
    names = {value: setting_of(task, field).say(value) for value in meanings}
    options = {value: name for value, name in names.items() if not obstacles.get(value)}
    if not set(default) & set(options):
        default = list(options)[:1]
    lines = (f"- **{names[value]}** (`{value}`): {text}" for value, text in meanings.items())
    chosen = url.multiselect(
        label, field, options, default, kind="pills", help="\n".join(lines), **widget
    )
    show_struck_out({names[value]: reason for value, reason in obstacles.items()})
    return chosen


def show_struck_out(obstacles: Mapping[str, str | None]) -> None:
    """Name the choices that are not on offer, and why."""
    for reason in dict.fromkeys(filter(None, obstacles.values())):
        names = ", ".join(name for name, each in obstacles.items() if each == reason)
        st.caption(f"~~{literal(names)}~~ {literal(reason)}")
