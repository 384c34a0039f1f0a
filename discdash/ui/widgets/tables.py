"""Tables with their downloads."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import streamlit as st

from discdash.files.spreadsheet import latex_table, number_format, safe_csv
from discdash.files.storage import digest_of

if TYPE_CHECKING:
    import pandas as pd

About = Mapping[str, str]
"""What a download must say to stand on its own: its metric, corpus, split, baseline and so on."""

NO_ABOUT: About = MappingProxyType({})
_LONGEST_STEM = 110
_LONGEST_PINNED = 32  # characters
_PINNED_WIDTH = 170  # pixels, to which a phone cuts longer names

# Each file extension's button and media type.
_FORMATS = {
    "csv": ("CSV", "text/csv"),
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "tex": ("LaTeX", "text/x-tex"),
    "svg": ("SVG", "image/svg+xml"),
    "png": ("PNG", "image/png"),
    "json": ("JSON", "application/json"),
    "conllu": ("CoNLL-U", "text/plain"),
    "jsonl": ("CoNLL-2016", "application/jsonl"),
}


def about_lines(about: About) -> list[str]:
    return [" ".join(f"{k[0].upper()}{k[1:]}: {v}".split()) for k, v in about.items() if v]


def file_stem(name: str, about: About, content: object = "") -> str:
    """A name that tells a download from others. It ends in a digest of what it leaves unsaid."""
    if not about:
        return name
    slugs = ("-".join(re.findall(r"[^\W_]+", value.lower()))[:32] for value in about.values())
    words = "_".join([name, *(slug for slug in slugs if slug and slug not in name.split("-"))])
    stem = words.encode()[:_LONGEST_STEM].decode(errors="ignore")
    return f"{stem}_{digest_of([about, content])[:6]}"


def show_downloads(
    name: str, makers: Mapping[str, Callable[[], str | bytes]], stem: str = ""
) -> None:
    """A quiet row of buttons, one per file extension. A file is made only when clicked.

    `name` is unique on the page, and is the file's name too unless there is a `stem`.
    """
    with st.container(horizontal=True, horizontal_alignment="right", gap="small"):
        for extension, make in makers.items():
            label, media_type = _FORMATS[extension]
            st.download_button(
                label,
                make,
                f"{stem or name}.{extension}",
                media_type,
                key=f"{name}.{extension}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
                size="small",
            )


def csv_bytes(frame: "pd.DataFrame", about: About = NO_ABOUT) -> bytes:
    """`about` becomes further columns, which any program reads, unless the table has its own."""
    taken = {str(column).casefold() for column in frame}
    described = frame.assign(**{k: v for k, v in about.items() if v and k.casefold() not in taken})
    # Excel reads UTF-8 only after a byte-order mark.
    return safe_csv(described).encode("utf-8-sig")


def latex_text(frame: "pd.DataFrame", about: About = NO_ABOUT) -> str:
    return "".join(f"% {line}\n" for line in about_lines(about)) + latex_table(frame)


def show_table_downloads(
    frame: "pd.DataFrame",
    name: str,
    scores: bool = False,
    csv: "pd.DataFrame | None" = None,
    about: About = NO_ABOUT,
) -> None:
    """The downloads of `show_table`, for a table that is drawn in another way."""
    makers: dict[str, Callable[[], str | bytes]] = {
        "csv": lambda: csv_bytes(frame if csv is None else csv, about)
    }
    if scores:
        makers["tex"] = lambda: latex_text(frame, about)
    show_downloads(name, makers, file_stem(name, about, frame.to_csv() if about else ""))


def _pinned_names(frame: "pd.DataFrame") -> dict[str, Any]:
    """A first column of names stays in view while a wide table scrolls, if it leaves room."""
    if len(frame.columns) < 3 or frame.empty or frame.dtypes.iloc[0] != "str":
        return {}
    is_short = frame.iloc[:, 0].str.len().max() <= _LONGEST_PINNED
    if not is_short and "Mobi" not in st.context.headers.get("User-Agent", ""):
        return {}
    width = None if is_short else _PINNED_WIDTH
    return {str(frame.columns[0]): st.column_config.Column(pinned=True, width=width)}


def show_table(
    frame: "pd.DataFrame",
    name: str,
    scores: bool = False,
    csv: "pd.DataFrame | None" = None,
    about: About = NO_ABOUT,
    **dataframe: Any,
) -> Any:
    """Show a table, without its index, and offer it as CSV; with `scores`, as LaTeX too.

    `name` starts the file's name, and is unique on the page. `csv` stands in for a table whose
    cells are worded for reading. Other arguments go to `st.dataframe`.
    """
    # Headings are on the left, so in a wide column a number on the right sits by the next one.
    formats = {
        str(column): st.column_config.NumberColumn(
            format=number_format(values) if values.dtype.kind == "f" else None, alignment="left"
        )
        for column, values in frame.items()
        if values.dtype.kind in "fiu"
    }
    dataframe["column_config"] = formats | _pinned_names(frame) | dataframe.get("column_config", {})
    with st.container(gap="xxsmall"):
        shown = st.dataframe(frame, hide_index=True, placeholder="–", **dataframe)
        show_table_downloads(frame, name, scores, csv, about)
    return shown
