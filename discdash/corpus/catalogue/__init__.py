"""The published corpora that can be fetched, one record each."""

from importlib import import_module
from typing import TYPE_CHECKING

from discdash.errors import require_choice

if TYPE_CHECKING:
    from discdash.corpus.catalogue.record import Published

CATALOGUE = {
    "gum": "discdash.corpus.catalogue.gum",
    "discogem": "discdash.corpus.catalogue.discogem",
}
"""The module with each corpus's `RECORD`, imported on demand since it brings the readers."""


def published(name: str) -> "Published":
    require_choice("download", name, CATALOGUE)
    return import_module(CATALOGUE[name]).RECORD
