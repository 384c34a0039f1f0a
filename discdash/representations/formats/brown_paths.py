"""Brown clusters as Liang's tool writes them: a bit string, a word and a count on each line."""

import re
from collections.abc import Iterator

from discdash.errors import DiscdashError
from discdash.representations.formats.lines import first_lines, lines_of, shown
from discdash.representations.streams import Stream

MAX_DEPTH = 1000
_ROWS = (
    re.compile(rb"([01]+) *\t *([^\t]*[^\t ]) *(?:\t *(\d{1,18}))?"),
    re.compile(rb"([01]+) +([^\t ]+)(?: +(\d{1,18}))?"),
)


def is_paths(stream: Stream) -> bool:
    rows = [_match(line) for line in first_lines(stream)]
    # Lines vote, since one may be broken. Two bare numbers, such as `100 50`, are a header.
    votes = sum(bool(row and (row[3] or not row[2].isdigit())) for row in rows)
    return 2 * votes > len(rows) and b"\0" not in stream.head


def read_paths(stream: Stream) -> Iterator[tuple[int, bytes, str, int]]:
    """Line number, word, path and count. Paths stay text: 01 and 001 are different clusters."""
    for number, line in lines_of(stream):
        row = _match(line)
        if not row or len(row[1]) > MAX_DEPTH:
            raise DiscdashError(
                f"{stream.source}, line {number}: expected up to {MAX_DEPTH} bits, a word and a "
                f"count, separated by tabs, but found {shown(line)}. Mend or delete the line."
            )
        yield number, row[2], row[1].decode(), int(row[3] or 1)


def _match(line: bytes) -> re.Match[bytes] | None:
    line = line.lstrip(b" ")
    return _ROWS[0].fullmatch(line) or _ROWS[1].fullmatch(line)
