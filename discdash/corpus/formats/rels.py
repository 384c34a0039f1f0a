"""The rows of DISRPT's `.rels`, in every dialect."""

from collections.abc import Iterator
from dataclasses import dataclass

from discdash.corpus.formats.drafts import Entry
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.spans import token_positions
from discdash.corpus.report import Place

_UNITS = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt")
_CONTEXT = ("s1_toks", "s2_toks", "unit1_sent", "unit2_sent", "dir")
_LAYOUTS = {
    12: (*_UNITS, *_CONTEXT, "orig_label", "label"),
    13: (*_UNITS, *_CONTEXT, "rel_type", "orig_label", "label"),
    15: (*_UNITS, "u1_raw", "u2_raw", *_CONTEXT, "rel_type", "orig_label", "label"),
}

Passage = tuple[list[int], list[str]]
"""Token positions, and the words that the row gives for them."""


@dataclass
class Row:
    document: str
    entry: Entry
    units: tuple[Passage, Passage]
    sentences: tuple[Passage, Passage]


def read_rows(file: SourceFile) -> Iterator[Row]:
    """Quotes are ordinary text here, so lines are split on tabs and nothing else."""
    header: list[str] = []
    for number, line in enumerate(file.lines(), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        while len(cells) > len(header) and not cells[-1]:
            cells.pop()
        names = [cell.lower().strip('"') for cell in cells]
        if {*_UNITS, "orig_label"} <= set(names):
            header = names
        elif header and any(cells):
            yield _row(cells, header, Place(file.name, number))
    if not header:
        raise Place(file.name, 1).error(
            "there is no .rels header",
            f"Start with the tab-separated names {', '.join(_LAYOUTS[15])}.",
        )


def _row(cells: list[str], header: list[str], place: Place) -> Row:
    # GUM's repository has rows of 15 fields under a header of 13.
    layout = header if len(cells) == len(header) else _LAYOUTS.get(len(cells), ())
    row = dict(zip(layout, cells, strict=False))
    is_shifted = layout is not header and row.get("dir") not in ("1<2", "1>2", "_")
    if is_shifted:
        raise place.error(
            f"{len(cells)} fields under a header of {len(header)}",
            "Separate fields with single tabs, and write _ in an empty one.",
        )

    def passage(span: str, text: str) -> Passage:
        words = [word for word in row.get(text, "").split() if word != "<*>"]
        return token_positions(row.get(span, ""), place), words

    units = passage("unit1_toks", "unit1_txt"), passage("unit2_toks", "unit2_txt")
    sentences = passage("s1_toks", "unit1_sent"), passage("s2_toks", "unit2_sent")
    kind = row.get("rel_type", "").strip("_") or "unknown"
    # Not `label`: in most releases it is another sense, or no PDTB sense at all.
    senses = row["orig_label"].lower().split(";")
    entry = Entry(place, kind, senses, units[0][0], units[1][0], has_roles=False)
    return Row(row["doc"], entry, units, sentences)
