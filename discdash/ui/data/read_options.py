"""The menus for how a corpus's files are read.

Their values are needed before the files are read, and their options only known afterwards. So
`chosen_options` takes the values from the session, and `show_options` draws the menus later.
"""

from collections.abc import Sequence

import streamlit as st

from discdash.corpus.formats.columns import HEADERS, REQUIRED
from discdash.corpus.formats.options import LABEL_SETS, ImportOptions
from discdash.corpus.report import SEPARATORS, TableLayout
from discdash.files.decoding import ENCODINGS, encoding_label
from discdash.ui.widgets.text import literal

_AUTOMATIC, _UNUSED = "Automatic", "(none)"
_LAYOUT = ("encoding", "sheet", "header_row", "separator")


def _chosen(key: str) -> str:
    value = st.session_state.get(key)
    return "" if value is None else str(value)


def _columns_key(key: str) -> str:
    """Another layout has other headers, so its columns are chosen afresh."""
    return f"{key}.column.{[_chosen(f'{key}.{name}') for name in _LAYOUT]}"


def chosen_options(key: str, language: str) -> ImportOptions:
    encoding, sheet, header_row, separator = (_chosen(f"{key}.{name}") for name in _LAYOUT)
    named = {role: _chosen(f"{_columns_key(key)}.{role}") for role in HEADERS}
    columns = {role: "" if name == _UNUSED else name for role, name in named.items() if name}
    row = int(header_row) if header_row else None
    labels = _chosen(f"{key}.labels")
    return ImportOptions(language, columns, encoding, labels, sheet, row, separator)


def flags_for(options: ImportOptions) -> list[str]:
    flags = [f"--column={role}={header}" for role, header in options.columns.items()]
    for name in ("language", "labels", *_LAYOUT):
        if (value := getattr(options, name)) not in ("", None):
            flags.append(f"--{name.replace('_', '-')}={value}")
    return flags


def show_options(
    key: str, table: TableLayout | None, missing: Sequence[str], expanded: bool
) -> None:
    """`missing` are the roles for which no column was found."""
    # Choices that make the files unreadable must stay on the page, to be taken back.
    if table:
        st.session_state[f"{key}.table"] = table
    table, is_current = st.session_state.get(f"{key}.table"), table is not None
    with st.expander(
        "How the files are read", expanded=expanded or bool(table), icon=":material/tune:"
    ):
        if is_current:
            st.caption(literal(table))
        with st.container(horizontal=True):
            _menu("Encoding", f"{key}.encoding", {each: encoding_label(each) for each in ENCODINGS})
            _menu("Labels", f"{key}.labels", LABEL_SETS)
            if table:
                _show_layout(key, table)
        if table:
            _show_columns(_columns_key(key), table.header, missing)


def _menu(label: str, key: str, options: dict[str, str], unset: str = _AUTOMATIC) -> None:
    named = options.__getitem__
    st.selectbox(label, options, None, format_func=named, key=key, placeholder=unset, width=215)


def _show_layout(key: str, table: TableLayout) -> None:
    if len(table.sheets) > 1:
        _menu("Sheet", f"{key}.sheet", {title: title for title in table.sheets})
    if table.separator:
        _menu("Separator", f"{key}.separator", {name: name for name in SEPARATORS})
    if table.header_row is not None:
        st.number_input(
            "Header row (0 for none)",
            min_value=0,
            value=None,
            key=f"{key}.header_row",
            placeholder=_AUTOMATIC,
            width=215,
        )


def _show_columns(key: str, header: list[str], missing: Sequence[str]) -> None:
    names = {}
    for number, name in enumerate(header, 1):
        if header.count(name) == 1:
            names[name] = name
        else:
            names[str(number)] = f"{name} (column {number})"
    with st.container(horizontal=True):
        for role in HEADERS:
            unused = {} if role in REQUIRED else {_UNUSED: _UNUSED}
            unset = "Choose a column" if role in missing else _AUTOMATIC
            _menu(role.capitalize(), f"{key}.{role}", unused | names, unset)
