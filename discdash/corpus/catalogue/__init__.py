"""The published corpora that can be fetched, one record each."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from discdash.errors import require_choice

if TYPE_CHECKING:
    from discdash.corpus.catalogue.record import Published

CATALOGUE = {
    "gum": "gum:RECORD",
    "discogem": "discogem:RECORD",
    "eng.pdtb.tedm": "disrpt:TED_ENGLISH",
    "por.pdtb.tedm": "disrpt:TED_PORTUGUESE",
    "tur.pdtb.tedm": "disrpt:TED_TURKISH",
    "ita.pdtb.luna": "disrpt:LUNA",
    "por.pdtb.crpc": "disrpt:CRPC",
    "tha.pdtb.tdtb": "disrpt:THAI",
}
"""Where in this package each record is. It is imported on demand, since it brings the readers."""

INCOMPLETE = "Incomplete: "
"""Starts the note of a corpus that was stored without some of its splits."""


def published(name: str) -> "Published":
    require_choice("download", name, CATALOGUE)
    return resolve_name(f"{__name__}.{CATALOGUE[name]}")
