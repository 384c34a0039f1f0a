"""Vectors as text: word2vec, fastText, GloVe and Turian's files, and H-PCA's pair of files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile

import numpy as np

from discdash.errors import DiscdashError
from discdash.representations.formats.lines import (
    MAX_SIZE,
    Line,
    fields_of,
    first_lines,
    is_number,
    lines_of,
    shown,
)
from discdash.representations.streams import Stream

Batch = tuple[list[Line], np.ndarray]
"""Numbered words, still as bytes, and their vectors."""

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,9})\s*")
_CSV_ROW = re.compile(rb"[,;][^,;]+[,;]-?[\d.]+$")
_NUMBERS_PER_BATCH = 500_000


def header_of(stream: Stream) -> tuple[int, int] | None:
    """word2vec's first line: how many words, and how many dimensions."""
    match = _HEADER.fullmatch(next(iter(first_lines(stream, 1)), b""))
    return (int(match[1]), int(match[2])) if match else None


def size_of(stream: Stream) -> int:
    """How many numbers follow a word. Words may be numbers or hold spaces, so lines vote."""
    if header := header_of(stream):
        return header[1]
    counts = Counter(
        sum(1 for _ in takewhile(is_number, reversed(fields_of(line)[1:])))
        for line in first_lines(stream)
    )
    return counts.most_common(1)[0][0] if counts else 0


def is_matrix(stream: Stream) -> bool:
    """Numbers alone. Whole numbers down the first column are words: identifiers, say."""
    rows = [fields_of(line) for line in first_lines(stream)]
    return (
        all(len(row) > 1 and all(map(is_number, row)) for row in rows)
        and not all(row[0].isdigit() for row in rows)
        and not header_of(stream)
    )


def is_word_list(stream: Stream) -> bool:
    """One word on each line, perhaps with its count."""
    rows = [fields_of(line) for line in first_lines(stream)]
    fitting = sum(len(row) == 1 or (len(row) == 2 and row[1].isdigit()) for row in rows)
    fitting -= sum(bool(_CSV_ROW.search(row[0][-200:])) for row in rows)
    return b"\0" not in stream.head and fitting > 0.9 * len(rows) and not header_of(stream)


def read_rows(stream: Stream) -> Iterator[Batch]:
    """A word and its numbers on each line, after word2vec's header if there is one."""
    header, size = header_of(stream), size_of(stream)
    lines = islice(lines_of(stream), 1 if header else 0, None)
    n_rows = 0
    for batch in _batches(lines, size, stream):
        split = [_split(number, line, size, stream) for number, line in batch]
        numbers = [(number, rest) for number, _, rest in split]
        yield [(number, word) for number, word, _ in split], _parse(numbers, size, stream)
        n_rows += len(batch)
    if header and n_rows != header[0]:
        raise DiscdashError(
            f"{stream.source}, line 1: the header promises {header[0]:,} words, but {n_rows:,} "
            "follow. Download the file again or, if you cut it on purpose, delete that line."
        )


def read_pair(word_list: Stream, matrix: Stream) -> Iterator[Batch]:
    """A word list and a matrix, matched by line."""
    counted = all(len(fields_of(line)) == 2 for line in first_lines(word_list))
    words = [
        (number, line.rsplit(None, 1)[0] if counted else line.lstrip(b" \t"))
        for number, line in lines_of(word_list)
    ]
    size, n_rows = len(fields_of(first_lines(matrix)[0])), 0
    for batch in _batches(lines_of(matrix), size, matrix):
        if n_rows + len(batch) <= len(words):
            yield words[n_rows : n_rows + len(batch)], _parse(batch, size, matrix)
        n_rows += len(batch)
    if n_rows != len(words):
        raise DiscdashError(
            f"{word_list.source} has {len(words):,} words, but {matrix.source} has {n_rows:,} "
            "rows. They are matched by line: use the two files of one model."
        )


def _batches(lines: Iterator[Line], size: int, stream: Stream) -> Iterator[list[Line]]:
    if not 1 <= size <= MAX_SIZE:
        raise DiscdashError(
            f"{stream.source}, line 1: {size:,} dimensions. Use vectors of 1 to {MAX_SIZE:,}."
        )
    while batch := list(islice(lines, _NUMBERS_PER_BATCH // size)):
        yield batch


def _single_spaced(line: bytes, n_fields: int) -> bytes:
    if line.count(b" ") == n_fields - 1 and b"\t" not in line and not line.startswith(b" "):
        return line
    return b" ".join(fields_of(line))


def _split(number: int, line: bytes, size: int, stream: Stream) -> tuple[int, bytes, bytes]:
    """The last `size` fields are the vector, since some of GloVe's words hold spaces."""
    if (
        line.startswith((b" ", b"\t"))
        and len(fields := fields_of(line)) == size
        and is_number(fields[0])
    ):
        return number, b"", b" ".join(fields)  # the word was a space, or nothing
    line = _single_spaced(line, size + 1)
    spaces = line.count(b" ")
    *parts, numbers = line.split(b" ", max(spaces - size + 1, 0))
    if not parts or (len(parts) > 1 and b"." in parts[-1] and is_number(parts[-1])):
        raise _wrong_length(stream, number, spaces, size)
    return number, b" ".join(parts), numbers


def _parse(lines: Sequence[Line], size: int, stream: Stream) -> np.ndarray:
    """Arrow parses floats several times faster than NumPy; it gets them as one column."""
    import pyarrow as pa
    from pyarrow import csv

    rows = [_single_spaced(line, size) for _, line in lines]
    if all(row.count(b" ") == size - 1 for row in rows):
        with suppress(pa.ArrowInvalid):
            table = csv.read_csv(
                pa.BufferReader(b" ".join(rows).replace(b" ", b"\n")),
                csv.ReadOptions(column_names=["value"], use_threads=False),
                csv.ParseOptions(quote_char=False),
                csv.ConvertOptions(column_types={"value": pa.float32()}, null_values=[]),
            )
            values = table["value"].to_numpy()
            if len(values) == len(lines) * size and np.isfinite(values).all():
                return values.reshape(-1, size)
    return np.array([_parse_line(*line, size, stream) for line in lines], np.float32)


def _parse_line(number: int, line: bytes, size: int, stream: Stream) -> list[float]:
    """The slow way, which can say what is wrong."""
    fields = fields_of(line)
    for field in fields:
        if not is_number(field) or not abs(float(field)) <= np.finfo(np.float32).max.item():
            raise DiscdashError(
                f"{stream.source}, line {number}: {shown(field)} is not a finite number such as "
                "-0.25. Mend or delete the line."
            )
    if len(fields) != size:
        raise _wrong_length(stream, number, len(fields), size)
    return [float(field) for field in fields]


def _wrong_length(stream: Stream, number: int, found: int, size: int) -> DiscdashError:
    return DiscdashError(
        f"{stream.source}, line {number}: {found} numbers where {size} were expected. "
        "Mend or delete the line."
    )
