"""The rows of DISRPT's `.rels`, in every dialect."""

import re
from dataclasses import dataclass

from discdash.corpus.formats.drafts import DraftRelation
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.spans import token_positions
from discdash.corpus.report import Defect, Place
from discdash.corpus.senses import TYPES, type_name

_UNITS = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt")
_CONTEXT = ("s1_toks", "s2_toks", "unit1_sent", "unit2_sent", "dir")
_LAYOUTS = {
    12: (*_UNITS, *_CONTEXT, "orig_label", "label"),
    13: (*_UNITS, *_CONTEXT, "rel_type", "orig_label", "label"),
    15: (*_UNITS, "u1_raw", "u2_raw", *_CONTEXT, "rel_type", "orig_label", "label"),
}
_TYPE_HEADERS = ("type", "reltype", "relationtype")
_NO_TYPE = ("", "none", "unknown", "na", "nan", "null")
_CSV_QUOTED = re.compile(r'"((?:[^"]|"")*)"')

Quote = tuple[list[int], list[str]]
"""Token positions, and the words that the row gives for them."""


@dataclass
class RelsRow:
    document: str
    entry: DraftRelation
    units: tuple[Quote, Quote]
    sentences: tuple[Quote, ...]  # none if their spans are malformed
    label: str  # the last column


def read_rows(file: SourceFile, reading: Reading) -> list[RelsRow]:
    """Quotes are mostly ordinary text here, so lines are split on tabs and nothing else."""
    header: list[str] = []
    rows, above = [], []
    for number, line in enumerate(file.lines(), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        while len(cells) > len(header) and not cells[-1]:
            cells.pop()
        names = [cell.lower().strip('"') for cell in cells]
        place = Place(file.name, number)
        if set(_UNITS) <= set(names) and {"orig_label", "label"} & set(names):
            header = ["rel_type" if type_name(name) in _TYPE_HEADERS else name for name in names]
        elif header and any(cells):
            with reading.row(place):
                rows.append(_row(cells, header, place))
        elif any(cells):
            above.append(place)
    if not header:
        raise Place(file.name, 1).error(
            "there is no .rels header",
            f"Start with the tab-separated names {', '.join(_LAYOUTS[15])}.",
        )
    for place in above:
        reading.report.flaw("Lines above a header, not read", place)
    _repair_columns(rows, reading)
    return rows


def _repair_columns(rows: list[RelsRow], reading: Reading) -> None:
    """Mend faults of a whole column: bad sentence spans, foreign types, missing senses."""
    if first := next((row for row in rows if not row.sentences), None):
        kind = "Files whose sentence spans are malformed or count from 0, and were not used"
        reading.report.flaw(kind, first.entry.place)
        for row in rows:
            row.sentences = ()
    strange = [row.entry for row in rows if row.entry.type not in (*TYPES, "unknown")]
    if 2 * len(strange) > len(rows):
        kind = f"Files whose types, such as {strange[0].type!r}, are not the PDTB's: left untyped"
        reading.report.flaw(kind, strange[0].place)
        for entry in strange:
            entry.type = "unknown"
    if not any("".join(row.entry.senses).strip("_ ") for row in rows):
        for row in rows:
            row.entry.senses = [row.label]


def _row(cells: list[str], header: list[str], place: Place) -> RelsRow:
    # GUM's repository has rows of 15 fields under a header of 13.
    layout = header if len(cells) == len(header) else _LAYOUTS.get(len(cells), ())
    row = dict(zip(layout, _unquoted(cells), strict=False))
    if layout is not header and row.get("dir") not in ("1<2", "1>2", "_"):
        raise place.defect(
            "wrong number of fields",
            f"{len(cells)} fields under a header of {len(header)}",
            "Separate fields with single tabs, and write _ in an empty one.",
        )

    def quote(span: str, text: str) -> Quote:
        words = [word for word in row.get(text, "").split() if word != "<*>"]
        return token_positions(row.get(span, ""), place), words

    units = quote("unit1_toks", "unit1_txt"), quote("unit2_toks", "unit2_txt")
    sentences: tuple[Quote, ...]
    try:
        sentences = quote("s1_toks", "unit1_sent"), quote("s2_toks", "unit2_sent")
    except Defect:  # they only help to rebuild a document, so the relation stays
        sentences = ()
    kind = type_name(row.get("rel_type", ""))
    # Not `label`: in most releases it is another sense, or no PDTB sense at all.
    senses = row.get("orig_label", "").lower().split(";")
    entry = DraftRelation(
        place,
        "unknown" if kind in _NO_TYPE else kind,
        senses,
        units[0][0],
        units[1][0],
        has_roles=False,
    )
    if row.get("dir") in ("1<2", "1>2"):
        entry.source_fields = (f"dir={row['dir']}",)
    return RelsRow(row["doc"], entry, units, sentences, row.get("label", "").lower())


def _unquoted(cells: list[str]) -> list[str]:
    """Undo a CSV writer's quoting, which doubled quotes or a quoted span give away."""
    matches = [_CSV_QUOTED.fullmatch(cell) for cell in cells]
    if not (any(matches[:3]) or any(match and '""' in match[1] for match in matches)):
        return cells
    pairs = zip(cells, matches, strict=True)
    return [match[1].replace('""', '"') if match else cell for cell, match in pairs]
