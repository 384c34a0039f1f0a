"""The user's view of a page, kept by the session and mirrored in the browser's address.

Every request carries the address as the browser last knew it, which may be older than the latest
click. So the address is believed only when the user has navigated.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from discdash.files.storage import digest_of

UrlKeys = dict[str, list[str]]
Changes = dict[str, list[str] | None]

SIDEBAR_KEYS = ("corpus", "on", "split")


@dataclass
class _Session:
    page: str = ""
    view: UrlKeys = field(default_factory=dict)
    is_arriving: bool = False  # from a link or the menu, until the page has been drawn once
    # The addresses that it has had, by digest, each with the sidebar's choices at the time.
    seen: dict[str, Changes] = field(default_factory=dict)
    pending: Changes = field(default_factory=dict)  # what this run's widgets show
    chosen: dict[str, Changes] = field(default_factory=lambda: defaultdict(dict))  # by page
    bare: dict[str, UrlKeys] = field(default_factory=dict)  # what the menu's address stood for
    sidebar: Changes = field(default_factory=dict)
    visit: dict[str, Any] = field(default_factory=dict)


def _session() -> _Session:
    if "address" not in st.session_state:
        st.session_state["address"] = _Session()
    return st.session_state["address"]


def _is_back_or_forward() -> bool:
    run = get_script_run_ctx()
    return bool(run and run.is_history_navigation)


def is_users_input() -> bool:
    """False for a job's poll and for Back, which resend the widgets' values, perhaps stale."""
    run = get_script_run_ctx()
    return not (run and run.fragment_ids_this_run or _is_back_or_forward())


def enter(page: str) -> None:
    """Start a run. The menu empties the address, which brings back the page's last selections."""
    session, went_back = _session(), _is_back_or_forward()
    sent = {key: st.query_params.get_all(key) for key in st.query_params}
    session.pending = {}
    if page == session.page and not went_back and digest_of(sent) in session.seen:
        return
    if not sent and not went_back:
        kept = session.chosen[page].items()
        session.bare[page] = {key: each for key, each in kept if each and key not in SIDEBAR_KEYS}
    session.is_arriving = page != session.page and not went_back
    session.page, session.visit = page, {}
    session.view = sent or dict(session.bare.get(page, {}))
    if went_back:  # Back also undoes what a link set in the sidebar
        session.sidebar = dict(session.seen.get(digest_of(sent), session.sidebar))
    session.seen[digest_of(sent)] = dict(session.sidebar)


def current_page() -> str:
    return _session().page


def visit() -> dict[str, Any]:
    """State that outlasts a redraw and ends when the user navigates, such as an open dialog."""
    return _session().visit


def values_of(key: str) -> list[str]:
    """A key's unchecked values. The sidebar's follow the user from page to page."""
    session = _session()
    if session.is_arriving and key not in session.view and (kept := session.sidebar.get(key)):
        session.view[key] = session.chosen[session.page][key] = kept
    return session.view.get(key, [])


def was_chosen(key: str) -> bool:
    """Whether a key's values come from this session's widgets, and not from a link."""
    return values_of(key) == _session().chosen[current_page()].get(key)


def _listed(value: str | Sequence[str] | None) -> list[str] | None:
    if value is None:
        return None
    return [value] if isinstance(value, str) else list(value) or [""]


def stage(key: str, value: str | Sequence[str] | None) -> None:
    """What a widget shows, for `flush`. `None` leaves the key out."""
    _session().pending[key] = _listed(value)


def write(key: str, value: str | Sequence[str] | None) -> None:
    """Set a key, or remove it with `None`. Call it before the key's widget is drawn."""
    _session().pending.pop(key, None)
    _publish({key: _listed(value)})


def flush() -> None:
    """End a run. The address is sent even if unchanged, since the browser's may be stale."""
    _session().is_arriving = False
    _publish(_session().pending)


def _publish(changes: Changes) -> None:
    session = _session()
    session.view = {key: values for key, values in (session.view | changes).items() if values}
    session.chosen[session.page].update(changes)
    session.sidebar.update({key: changes[key] for key in SIDEBAR_KEYS if key in changes})
    session.seen[digest_of(session.view)] = dict(session.sidebar)
    st.query_params.from_dict(session.view)
