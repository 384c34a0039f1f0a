"""Bytes to text, for files saved by any ordinary program."""

import codecs
import re

from discdash.errors import DiscdashError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_REMEDY = "Save it as UTF-8 text."

# What other legacy encodings look like when they are read as Windows-1252.
_GARBLED = re.compile(
    r"[À-ÿ]{5}"  # Cyrillic, Greek, Arabic, Hebrew, Thai
    r"|[¡-¿][À-ÿ][¡-ÿ]{3}|[À-ÿ][¡-¿][À-ÿ][¡-ÿ]{2}"  # Chinese, Japanese, Korean
    r"|[a-z][À-ÖØ-ÞŽŠŒŸ]"  # Mac Roman
    r"|[a-z][¹³¿£¥¼¾‚ƒ†‡ˆ‰˜¢¤¦§¨¬¯±¶¸][a-z]"  # Central European, DOS
    r"|ý[a-z]{0,3}ý|[üç][a-z]{0,4}[ýþð]"  # Turkish
)


def decode_text(data: bytes, source: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252. A byte-order mark goes; line ends stay."""
    if encoding := unicode_encoding(data):
        return _decode(data, encoding, source).removeprefix("\ufeff")
    if b"\0" in data:
        raise DiscdashError(f"{source}: this is binary data, not text. {_REMEDY}")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    lenient = data.decode("utf-8", errors="replace")
    broken = lenient.count("\ufffd")
    sound = len(lenient) - len(lenient.encode("ascii", errors="ignore")) - broken
    if sound >= broken:  # damaged UTF-8, or a mixture: Windows-1252 would garble the sound part
        return _decode(data, "utf-8", source)
    text = _decode(data, "cp1252", source)
    if garbled := _GARBLED.search(text):
        line = text.count("\n", 0, garbled.start()) + 1
        raise DiscdashError(
            f"{source}, line {line}: the encoding is not UTF-8, and as Windows-1252 it reads "
            f"{text[garbled.start() : garbled.end() + 5]!r}. {_REMEDY}"
        )
    return text


def unicode_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark, or the zero bytes of UTF-16 or UTF-32, give away."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:4096]:
        for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
            sample = data[:4096].decode(encoding, errors="replace")
            if 2 * sum(" " <= char <= "~" for char in sample) > len(sample):
                return encoding
    return None


def _decode(data: bytes, encoding: str, source: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise DiscdashError(
            f"{source}, line {line}: a byte here is not valid in the encoding {encoding}. {_REMEDY}"
        ) from None
