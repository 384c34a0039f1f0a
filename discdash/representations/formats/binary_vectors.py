"""word2vec's binary layout: a text header, then each word, a space and little-endian floats."""

import re
from collections.abc import Iterator

import numpy as np

from discdash.errors import DiscdashError
from discdash.representations.formats.lines import MAX_LINE, MAX_SIZE, Line
from discdash.representations.formats.text_vectors import Batch, header_of
from discdash.representations.streams import Stream

_NUMBERS_AS_TEXT = re.compile(rb"(?:[ \t]+[-+.,\w]+)+\s*$")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f\x7f]")


def is_binary(stream: Stream) -> bool:
    """After the header, text has lines that end in numbers. Floats can hold any byte, LF too."""
    if not header_of(stream):
        return False
    body = stream.head.lstrip().partition(b"\n")[2]
    lines = [line[-200:] for line in body.split(b"\n", 50)[:50] if line.strip()]
    as_text = sum(bool(_NUMBERS_AS_TEXT.search(line)) for line in lines)
    return 2 * as_text <= len(lines) and (not body.isascii() or bool(_CONTROL.search(body)))


def read_binary(stream: Stream) -> Iterator[Batch]:
    n_words, size = header_of(stream) or (0, 0)
    if not 1 <= size <= MAX_SIZE:
        raise DiscdashError(
            f"{stream.source}, line 1: {size:,} dimensions. Use vectors of 1 to {MAX_SIZE:,}."
        )
    data, at, n_read = b"", stream.head.index(b"\n") + 1, 0
    for block in stream.blocks():
        data += block
        words: list[Line] = []
        rows = []
        while (space := data.find(b" ", at)) >= 0 and space + 1 + 4 * size <= len(data):
            n_read += 1
            words.append((n_read, data[at:space].lstrip(b"\n")))  # the newline is optional
            at = space + 1 + 4 * size
            rows.append(data[space + 1 : at])
        data, at = data[at:], 0
        vectors = np.frombuffer(b"".join(rows), "<f4").reshape(-1, size)
        for (number, _), finite in zip(words, np.isfinite(vectors).all(axis=1), strict=True):
            if not finite:
                raise DiscdashError(
                    f"{stream.source}, word {number}: its vector is not finite. The file is "
                    "damaged, or its header is wrong: download or save it again."
                )
        yield words, vectors
        if len(data) > MAX_LINE:
            break
    if n_read != n_words or data.strip():
        raise DiscdashError(
            f"{stream.source}, word {min(n_read, n_words) + 1}: the data does not match the "
            f"header's {n_words:,} words of {size} numbers. The file is cut short or damaged: "
            "download or save it again."
        )
