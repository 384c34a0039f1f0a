"""Lines of delimited text as rows of clean cells."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from discdash.corpus.report import Defect, Place

NumberedRow = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

_INVISIBLE = re.compile("[\0\xad\u200b\ufeff]")
_ESCAPED_QUOTE = "\ufdd0"  # not a character, so no text holds it


def filled(rows: Iterable[NumberedRow], keep_lines: bool = False) -> list[NumberedRow]:
    """The rows that are not empty. Unless told to `keep_lines`, a cell becomes one line."""
    cleaned = ((line, [_clean(cell, keep_lines) for cell in cells]) for line, cells in rows)
    return [(line, cells) for line, cells in cleaned if any(cells)]


def _clean(cell: str, keep_lines: bool) -> str:
    visible = _INVISIBLE.sub("", cell).replace(_ESCAPED_QUOTE, '"')
    composed = unicodedata.normalize("NFC", visible)
    return composed.strip() if keep_lines else " ".join(composed.split())


def split_line(line: str, delimiter: str) -> list[str]:
    """One line on its own, leniently: enough to find the separator and the header."""
    return next(csv.reader([line[:100_000].replace("\0", "")], delimiter=delimiter), [])


def delimited_rows(
    lines: Sequence[str],
    start: int,
    delimiter: str,
    name: str,
    set_aside: Callable[[Defect], None],
    keep_lines: bool = False,
) -> list[NumberedRow]:
    """The rows from the line with the index `start` on."""
    lines = lines[start:]
    # Some programs write \" for a quote. Elsewhere it occurs only where a cell ends in \.
    within_cell = re.compile(rf'\\"[^"{re.escape(delimiter)}]')
    if any('\\"' in line and within_cell.search(line) for line in lines):
        lines = [line.replace('\\"', _ESCAPED_QUOTE) for line in lines]
    literal = filled(
        ((at, line.split(delimiter)) for at, line in enumerate(lines, start + 1)), keep_lines
    )
    defects: list[Defect] = []
    quoted = filled(_quoted_rows(lines, Place(name, start + 1), delimiter, defects), keep_lines)
    # Many programs write TSV with no quoting, and then a quote that opens a cell is just text.
    is_even = len({len(cells) for _, cells in literal}) == 1
    is_too_long = any(defect.kind == "cell past the limit" for defect in defects)
    if is_even and len(literal) > len(quoted) and not is_too_long:
        return literal
    for defect in defects:
        set_aside(defect)
    return quoted


def _quoted_rows(
    lines: Sequence[str], first: Place, delimiter: str, defects: list[Defect]
) -> Iterator[NumberedRow]:
    """After a row that cannot be read, reading resumes at the line after its first."""
    padded = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    at = 0
    while (resumed := at) < len(lines):
        source = (padded.sub('"', lines[index]) + "\n" for index in range(at, len(lines)))
        reader = csv.reader(
            source, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True
        )
        try:
            for cells in reader:
                yield first.line + at, cells
                at = resumed + reader.line_num
        except csv.Error as error:
            defects.append(_unreadable(Place(first.file, first.line + at), error))
            at += 1


def _unreadable(place: Place, error: csv.Error) -> Defect:
    if "field limit" in str(error):
        cause = f"a cell is past the limit of {csv.field_size_limit():,} characters"
        return place.defect("cell past the limit", cause, "Shorten it, or close its quote.")
    return place.defect(
        "unclosed quote",
        "a quote that opens a cell is not closed at the cell's end",
        'Put the cell in quotes, and double each quote inside it: "say ""no""".',
    )
