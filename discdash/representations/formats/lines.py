"""What the text layouts share. Only LF and ASCII blanks separate: words may hold other spaces."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from discdash.errors import DiscdashError
from discdash.files.decoding import codec_name, decode_piece, encoding_label
from discdash.representations.streams import Stream

MAX_SIZE = 10_000  # dimensions
MAX_LINE = 1 << 20  # bytes
_BLANKS = re.compile(rb"[ \t]+")

Line = tuple[int, bytes]


def lines_of(stream: Stream) -> Iterator[Line]:
    """Numbered lines, without the blank ones and without trailing blanks."""
    end = _line_end(stream.head)
    rest, number = b"", 0
    for block in stream.blocks():
        *whole, rest = (rest + block).split(end)
        for line in whole:
            number += 1
            if line := line.rstrip(b" \t\r"):
                yield number, line
        if len(rest) > MAX_LINE:
            raise DiscdashError(
                f"{stream.source}, line {number + 1}: longer than {MAX_LINE >> 20} MB. "
                "A file of word vectors has one word on each line."
            )
    if rest := rest.rstrip(b" \t\r"):
        yield number + 1, rest


def first_lines(stream: Stream, count: int = 50) -> list[bytes]:
    """Whole lines from the head of a stream, which stays unread."""
    lines = stream.head.split(_line_end(stream.head))
    whole = lines[:-1] if len(lines) > 1 and not stream.is_short else lines
    return list(islice(filter(None, (line.rstrip(b" \t\r") for line in whole)), count))


def _line_end(head: bytes) -> bytes:
    return b"\n" if b"\n" in head else b"\r"


def fields_of(line: bytes) -> list[bytes]:
    return _BLANKS.split(line.strip(b" \t"))


def is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def shown(field: bytes) -> str:
    return repr(decode_piece(field[:40]))


class Words:
    """Decodes a file's words, and keeps only the first of any duplicate."""

    def __init__(self, stream: Stream, encoding: str = "") -> None:
        self._source = stream.source
        codec = codec_name(encoding) if encoding else ""
        self._codec = "utf-8" if codec.startswith("utf") else codec  # a stream is never wide
        self._seen: set[str] = set()
        self._duplicates: list[int] = []
        self._not_utf8: list[int] = []
        self._spaced: list[int] = []
        self._blank: list[int] = []

    def _decode(self, number: int, raw: bytes) -> str:
        if self._codec:
            try:
                return raw.decode(self._codec)
            except UnicodeDecodeError:
                raise DiscdashError(
                    f"{self._source}: the word {shown(raw)} is not valid in the encoding "
                    f"{self._codec}. Name another encoding, or none."
                ) from None
        word = decode_piece(raw)
        if word.encode() != raw:
            self._not_utf8.append(number)
        return word

    def new(self, number: int, raw: bytes) -> str | None:
        word = self._decode(number, raw)
        if not word.strip(" \t"):
            self._blank.append(number)
            return None
        word = unicodedata.normalize("NFC", word)
        if word in self._seen:
            self._duplicates.append(number)
            return None
        self._seen.add(word)
        if " " in word:
            self._spaced.append(number)
        return word

    def notes(self, unit: str = "line") -> list[str]:
        findings = (
            ("Repeated words, of which the first is kept", self._duplicates),
            ("Words that are not UTF-8, read as Windows-1252", self._not_utf8),
            ("Words that hold a space", self._spaced),
            ("Rows whose word is blank, left out", self._blank),
        )
        notes = [f"{what}: {len(at):,} (first at {unit} {at[0]:,})." for what, at in findings if at]
        if self._not_utf8:
            notes.append("If their letters look wrong, choose another encoding.")
        elif self._codec not in ("", "utf-8"):
            notes.append(f"Words were read as {encoding_label(self._codec)}.")
        return notes
