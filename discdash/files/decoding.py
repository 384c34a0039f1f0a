"""Bytes to text. chardet finds the encoding, and the user is told when that is only a guess."""

import codecs
from typing import NamedTuple

from discdash.errors import DiscdashError

ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western", "mac-roman": "Western, Mac",
    "cp850": "Western, DOS", "cp1250": "Central European", "iso8859-2": "Central European",
    "cp1257": "Baltic", "cp1251": "Cyrillic", "koi8-r": "Cyrillic", "cp1253": "Greek",
    "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp874": "Thai",
    "gb18030": "Chinese", "big5": "Chinese", "cp932": "Japanese", "cp949": "Korean",
}  # fmt: skip
"""For menus. Any name that Python knows is accepted."""

_GUESSED = {*ENCODINGS, "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"} - {"cp850"}


class Decoded(NamedTuple):
    text: str  # without a byte-order mark; line ends stay
    encoding: str

    def notice(self, source: str) -> str | None:
        """What a report should say of an encoding that was guessed."""
        if self.encoding.startswith("utf") or self.text.isascii():
            return None
        return (
            f"{source} is not Unicode, and was read as {encoding_label(self.encoding)}, which is "
            "a guess. If its letters look wrong, choose another encoding."
        )


def encoding_label(encoding: str) -> str:
    name = encoding.replace("cp125", "Windows-125")
    return f"{name} ({ENCODINGS[encoding]})" if encoding in ENCODINGS else name


def codec_name(written: str) -> str:
    try:
        "a".encode(written)
    except (LookupError, ValueError):
        raise DiscdashError(f"Unknown encoding {written!r}. Give one such as cp1250.") from None
    return codecs.lookup(written).name


def guess_encoding(data: bytes) -> str | None:
    """The encoding of a file, or of its start; `None` for binary data."""
    import chardet  # slow to import, and many commands read no file

    name = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_GUESSED, prefer_superset=True
    )["encoding"]
    return codec_name(name) if name else None


def decode(data: bytes, source: str, encoding: str = "") -> Decoded:
    """The text and the encoding used: the one given, or else a guess."""
    used = codec_name(encoding) if encoding else guess_encoding(data)
    binary = DiscdashError(f"{source}: this is binary data, not text. Save it as UTF-8 text.")
    if not used:
        raise binary
    try:
        text = data.decode(used)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(used, errors="replace").count("\n") + 1
        raise DiscdashError(
            f"{source}, line {line}: a byte here is not valid in the encoding {used}. Save the "
            "file as UTF-8 text, or name its encoding."
        ) from None
    if "\0" in text:
        raise binary
    return Decoded(text.removeprefix("\ufeff"), used)


def decode_text(data: bytes, source: str, encoding: str = "") -> str:
    return decode(data, source, encoding).text


def decode_piece(data: bytes) -> str:
    """Decode part of a streamed file: as UTF-8, with stray bytes as Windows-1252."""
    return data.decode("utf-8", errors="discdash-western")


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("discdash-western", _as_western)
