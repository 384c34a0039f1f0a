"""Widgets whose values live in the URL, under keys and values that outlast their labels.

A widget is set from the view in `address` before it is drawn, and writes to it when changed. Only
a value among the options is ever returned, so a link cannot name a path. None of these widgets
works inside a fragment, where a change cannot be told from a poll's stale value.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from discdash.files.paths import app_script
from discdash.ui import access, address
from discdash.ui.widgets.text import literal

Options = Mapping[str, str] | Iterable[str]
"""Stable values, or stable values with their labels."""


write = address.write
flush = address.flush
current_page = address.current_page


def enter_page(name: str) -> None:
    address.enter(name)
    # Messages go to the top of the page, since their widget may be folded away.
    st.session_state["url.messages"] = st.container()


def read(key: str, default: str = "") -> str:
    """A key's unchecked value."""
    return (address.values_of(key) or [default])[-1]


def _resolve(
    label: str, key: str, allowed: Mapping[str, str], default: list[str], pin: bool
) -> list[str]:
    given = address.values_of(key)
    values = [value for value in dict.fromkeys(given) if value in allowed]
    unknown = [value for value in given if value and value not in allowed]
    if not values and (unknown or not given):
        values = default
    if unknown:
        _explain(label, unknown, [allowed[value] for value in values], address.was_chosen(key))
    if not unknown or address.was_chosen(key):
        address.stage(key, values if pin or values != default else None)
    return values


def _explain(label: str, unknown: Sequence[str], shown: Sequence[str], was_chosen: bool) -> None:
    from discdash.runs.dependencies import was_removed

    named = ", ".join(f"“{value[:80]}”" for value in unknown)
    if access.is_owner() and all(map(was_removed, unknown)):
        fact = f"{named} was removed"
    elif was_chosen:  # another choice has since ruled it out, which needs no message
        return
    else:
        fact = f"the link asks for {named}, which is not available"
    message = f"{label}: {fact}. Using {', '.join(shown) or 'none'}."
    st.session_state["url.messages"].warning(literal(message), icon=":material/link_off:")


def _labelled(options: Options) -> dict[str, str]:
    labels = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    # Streamlit tells options apart by their labels.
    uses = Counter(labels.values())
    return {k: f"{v} ({k})" if uses[v] > 1 else v for k, v in labels.items()}


def _bind(key: str, value: Any, encode: Callable[[Any], Any] = lambda value: value) -> Any:
    """The arguments that tie a widget to a URL key."""

    def changed() -> None:
        if address.is_users_input():
            write(key, encode(st.session_state[key]))
        else:
            st.session_state[key] = value  # a real change comes again, with its own request

    st.session_state[key] = value
    return {"key": key, "on_change": changed}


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
    """One value, from a `menu` or `segments`; by default the first.

    With `pin` off, the default is left out of the URL. The widget's session key is `key`.
    """
    labels = _labelled(options)
    fallback = default if default is not None and default in labels else next(iter(labels))
    value = (_resolve(label, key, labels, [fallback], pin) or [fallback])[-1]
    widget |= _bind(key, value)
    if kind == "menu":
        st.selectbox(label, list(labels), format_func=labels.__getitem__, **widget)
    else:
        widget["format_func"] = lambda each: literal(labels[each])
        st.segmented_control(label, list(labels), required=True, wrap=True, **widget)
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
        widget["format_func"] = lambda value: literal(labels[value])
        st.pills(label, list(labels), selection_mode="multi", wrap=True, **widget)
    return values


def toggle(label: str, key: str, default: bool = False, **widget: Any) -> bool:
    states = {"0": "off", "1": "on"}
    value = _resolve(label, key, states, [str(int(default))], pin=False)[-1:] == ["1"]
    st.toggle(label, **_bind(key, value, lambda state: str(int(state))), **widget)
    return value


def text_input(label: str, key: str, default: str = "", *, pin: bool = True, **widget: Any) -> str:
    """Free text. Check `context.paths_allowed` before treating it as a file or a model's name."""
    value = read(key, default)
    address.stage(key, value if value != default or (pin and default) else None)
    st.text_input(label, **_bind(key, value), **widget)
    return value


def mark_toggler(key: str, field: str) -> Callable[[dict[str, Any] | None], None]:
    """A click on a chart chooses a mark, and another click on it lets it go.

    It goes by the mark that is drawn as chosen, so a click that is reported twice acts once.
    """
    drawn = read(key)

    def toggle(mark: dict[str, Any] | None) -> None:
        if mark:
            write(key, None if mark[field] == drawn else mark[field])

    return toggle


def link(page: str, label: str, icon: str | None = None, **keys: str | Sequence[str]) -> None:
    """A link to another page, on the same corpus, with the given selections."""
    # A visitor without the token has no corpus menu.
    query = {"corpus": st.session_state["corpus"], **keys} if access.is_owner() else keys
    st.page_link(
        app_script().parent / "pages" / f"{page}.py", label=label, icon=icon, query_params=query
    )


def go_to(page: str, **keys: str) -> None:
    """Leave for another page, as a click on a link to it would."""
    st.switch_page(app_script().parent / "pages" / f"{page}.py", query_params=keys)
