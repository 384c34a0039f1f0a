"""Widgets whose values live in the URL, under keys and values that outlast their labels.

The URL is the one source of truth: a widget is set from it before it is drawn, and writes to it
when changed. Only a value among the options is ever returned, so a link cannot name a path.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from discdash.files.paths import app_script
from discdash.ui.widgets.text import literal

Options = Mapping[str, str] | Iterable[str]
"""Stable values, or stable values with their labels."""


def enter_page(name: str) -> None:
    """Bring back a page's selections when the menu, which empties the URL, leads back to it."""
    st.session_state["url.pending"] = {}
    # Messages go to the top of the page, since their widget may be folded away.
    st.session_state["url.messages"] = st.container()
    if st.session_state.get("url.page") != name:
        st.session_state["url.page"] = name
        if not st.query_params:
            kept = {key: values for key, values in _written().items() if values and key != "corpus"}
            st.query_params.from_dict(kept)


def current_page() -> str:
    return st.session_state.get("url.page", "")


def _written() -> dict[str, list[str] | None]:
    """What this session's widgets last put in the URL of the current page."""
    return st.session_state.setdefault(f"url.written.{current_page()}", {})


def write(key: str, value: str | Sequence[str] | None) -> None:
    """Set a key, or remove it with `None`. Call it before the key's widget is drawn."""
    values = _written()[key] = _listed(value)
    st.session_state["url.pending"].pop(key, None)
    if values is None:
        if key in st.query_params:
            del st.query_params[key]
    elif st.query_params.get_all(key) != values:
        st.query_params[key] = values


def _listed(value: str | Sequence[str] | None) -> list[str] | None:
    if value is None:
        return None
    return [value] if isinstance(value, str) else list(value) or [""]


def _stage(key: str, value: str | Sequence[str] | None) -> None:
    st.session_state["url.pending"][key] = _listed(value)


def flush() -> None:
    """Write out what this run's widgets show. At once, since each write is a history entry."""
    before = {key: st.query_params.get_all(key) for key in st.query_params}
    pending = st.session_state["url.pending"]
    after = {key: values for key, values in (before | pending).items() if values is not None}
    if after != before:
        st.query_params.from_dict(after)
    _written().update(pending)


def read(key: str, default: str = "") -> str:
    """A key's unchecked value."""
    return st.query_params.get(key, default)


def _resolve(
    label: str, key: str, allowed: Mapping[str, str], default: list[str], pin: bool
) -> list[str]:
    given = st.query_params.get_all(key)
    values = [value for value in dict.fromkeys(given) if value in allowed]
    unknown = [value for value in given if value and value not in allowed]
    if not values and (unknown or not given):
        values = default
    # A value that this session chose, and another choice has since ruled out, needs no message.
    if unknown and given != _written().get(key):
        named = ", ".join(f"“{value[:80]}”" for value in unknown)
        shown = ", ".join(allowed[value] for value in values) or "none"
        message = f"{label}: the link asks for {named}, which is not available. Using {shown}."
        st.session_state["url.messages"].warning(literal(message), icon=":material/link_off:")
    else:
        _stage(key, values if pin or values != default else None)
    return values


def _labelled(options: Options) -> dict[str, str]:
    labels = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    # Streamlit tells options apart by their labels.
    uses = Counter(labels.values())
    return {k: f"{v} ({k})" if uses[v] > 1 else v for k, v in labels.items()}


def _bind(key: str, value: Any, encode: Callable[[Any], Any] = lambda value: value) -> Any:
    """The arguments that tie a widget to a URL key."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: write(key, encode(st.session_state[key]))}


def select(
    label: str,
    key: str,
    options: Options,
    default: str | None = None,
    *,
    kind: str = "menu",
    pin: bool = True,
    **widget: Any,
) -> str:
    """One value, from a `menu`, `segments`, `pills` or `radio`; by default the first.

    With `pin` off, the default is left out of the URL. The widget's session key is `key`.
    """
    labels = _labelled(options)
    fallback = default if default is not None and default in labels else next(iter(labels))
    value = (_resolve(label, key, labels, [fallback], pin) or [fallback])[-1]
    widget |= _bind(key, value)
    if kind == "menu":
        st.selectbox(label, list(labels), format_func=labels.__getitem__, **widget)
    elif kind == "radio":
        st.radio(label, list(labels), format_func=lambda each: literal(labels[each]), **widget)
    else:
        widget.setdefault("wrap", True)
        draw: Any = {"segments": st.segmented_control, "pills": st.pills}[kind]
        draw(label, list(labels), format_func=lambda v: literal(labels[v]), required=True, **widget)
    return value


def multiselect(
    label: str,
    key: str,
    options: Options,
    default: Sequence[str] = (),
    *,
    kind: str = "menu",
    pin: bool = True,
    **widget: Any,
) -> list[str]:
    """Any number of values, from a `menu` or `pills`; the URL repeats the key for each."""
    labels = _labelled(options)
    fallback = [value for value in default if value in labels]
    values = _resolve(label, key, labels, fallback, pin and bool(fallback))
    widget |= _bind(key, values)
    if kind == "menu":
        st.multiselect(label, list(labels), format_func=labels.__getitem__, **widget)
    else:
        widget.setdefault("wrap", True)
        widget["format_func"] = lambda value: literal(labels[value])
        st.pills(label, list(labels), selection_mode="multi", **widget)
    return values


def toggle(label: str, key: str, default: bool = False, **widget: Any) -> bool:
    states = {"0": "off", "1": "on"}
    value = _resolve(label, key, states, [str(int(default))], pin=False)[-1:] == ["1"]
    st.toggle(label, **_bind(key, value, lambda state: str(int(state))), **widget)
    return value


def text_input(label: str, key: str, default: str = "", *, pin: bool = True, **widget: Any) -> str:
    """Free text. Check `context.paths_allowed` before treating it as a file or a model's name."""
    value = read(key, default)
    _stage(key, value if value != default or (pin and default) else None)
    st.text_input(label, **_bind(key, value), **widget)
    return value


def link(page: str, label: str, icon: str | None = None, **keys: str | Sequence[str]) -> None:
    """A link to another page, on the same corpus, with the given selections."""
    query = {"corpus": st.session_state["corpus"], **keys}
    st.page_link(
        app_script().parent / "pages" / f"{page}.py", label=label, icon=icon, query_params=query
    )
