"""Tables with their downloads."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import streamlit as st

from discdash.files.spreadsheet import latex_table, number_format, safe_csv

if TYPE_CHECKING:
    import pandas as pd

# Each file extension's button and media type.
_FORMATS = {
    "csv": ("CSV", "text/csv"),
    "tex": ("LaTeX", "text/x-tex"),
    "svg": ("SVG", "image/svg+xml"),
    "png": ("PNG", "image/png"),
    "json": ("JSON", "application/json"),
    "conllu": ("CoNLL-U", "text/plain"),
}


def show_downloads(name: str, makers: Mapping[str, Callable[[], str | bytes]]) -> None:
    """A quiet row of buttons, one per file extension. A file is made only when clicked."""
    with st.container(horizontal=True, horizontal_alignment="right", gap="small"):
        for extension, make in makers.items():
            label, media_type = _FORMATS[extension]
            st.download_button(
                label,
                make,
                f"{name}.{extension}",
                media_type,
                key=f"{name}.{extension}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
                size="small",
            )


def csv_bytes(frame: "pd.DataFrame") -> bytes:
    # Excel reads UTF-8 only after a byte-order mark.
    return safe_csv(frame).encode("utf-8-sig")


def show_table_downloads(
    frame: "pd.DataFrame", name: str, scores: bool = False, csv: "pd.DataFrame | None" = None
) -> None:
    """The downloads of `show_table`, for a table that is drawn in another way."""
    makers: dict[str, Callable[[], str | bytes]] = {
        "csv": lambda: csv_bytes(frame if csv is None else csv)
    }
    if scores:
        makers["tex"] = lambda: latex_table(frame)
    show_downloads(name, makers)


def show_table(
    frame: "pd.DataFrame",
    name: str,
    scores: bool = False,
    csv: "pd.DataFrame | None" = None,
    **dataframe: Any,
) -> Any:
    """Show a table, without its index, and offer it as CSV; with `scores`, as LaTeX too.

    `name` is the file's name, unique on the page. `csv` stands in for a table whose cells are
    worded for reading. Other arguments go to `st.dataframe`.
    """
    formats = {
        str(column): st.column_config.NumberColumn(format=number_format(values))
        for column, values in frame.items()
        if values.dtype.kind == "f"
    }
    dataframe["column_config"] = formats | dataframe.get("column_config", {})
    with st.container(gap="xxsmall"):
        shown = st.dataframe(frame, hide_index=True, placeholder="–", **dataframe)
        show_table_downloads(frame, name, scores, csv)
    return shown
