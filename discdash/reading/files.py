"""Files of text, and folders of them."""

from collections.abc import Sequence
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.decoding import decode
from discdash.files.folders import walk
from discdash.reading.formats import known_markup, refuse_unread_format, unread_format
from discdash.reading.source import JSON_START, Source

STANDARD_INPUT = "-"
MAX_BYTES = 100_000_000  # no more of a stream need be read than one byte past this

_MARKUP = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
}
SUFFIXES = (".txt", ".text", *_MARKUP, ".docx", ".pdf", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_UNREAD = {
    ".rtf": "an RTF file",
    ".odt": "an OpenDocument file",
    ".epub": "an EPUB book",
    ".xml": "an XML file",
    ".cha": "a CHAT transcript",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def text_files(paths: Sequence[str]) -> list[str]:
    """Each file as named, and the text files in and below each folder."""
    found = []
    for name in paths:
        path = Path(name)
        if name != STANDARD_INPUT and not path.exists():
            raise DiscdashError(
                f"{name} does not exist. Name a text file, a folder, or - for standard input."
            )
        found += _files_below(path) if name != STANDARD_INPUT and path.is_dir() else [name]
    return list(dict.fromkeys(found))


def _files_below(folder: Path) -> list[str]:
    """With the documents and subfolders that cannot be read, so that they are reported."""
    found, problems = walk(folder)
    files = [file for file in found if file.suffix.lower() in (*SUFFIXES, *_UNREAD, ".doc")]
    files += [path for path, _ in problems]
    if not files:
        raise DiscdashError(
            f"{folder} holds no file that ends in {', '.join(filter(None, SUFFIXES))}, or has "
            "no extension. Name the files themselves."
        )
    return [str(file) for file in sorted(files)]


def read_source(data: bytes, name: str, encoding: str = "", markup: str = "") -> Source:
    """The format is `markup`, or as the first bytes or the suffix say, or else plain text.

    Only standard input is left to a guess, as pasted text is.
    """
    suffix = Path(name).suffix.lower()
    if data.startswith(JSON_START.encode()):  # a text that the demo keeps
        return Source.from_json(data.decode(errors="replace"))
    if data.startswith(_OLD_OFFICE):
        raise DiscdashError(
            f"{name} is an old Office file, or an encrypted one. Save it as .docx with no "
            "password, or as text."
        )
    if len(data) > MAX_BYTES:
        raise DiscdashError(f"{name} is past the limit of 100 MB. Split it into shorter texts.")
    if suffix in TABLE_SUFFIXES and not markup:
        raise DiscdashError(
            f"{name} is a table, not one text. If a column of it holds prose, add it as a corpus "
            "of texts, one for each row."
        )
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        from discdash.reading.pdf import read_pdf

        return read_pdf(data, name)
    if data.startswith(b"PK\x03\x04") and suffix in _UNREAD:
        raise unread_format(name, _UNREAD[suffix])
    if data.startswith(b"PK\x03\x04") or suffix == ".docx":
        from discdash.reading.docx import read_docx

        return read_docx(data, name)
    decoded = decode(data, name, encoding)
    if not markup:
        markup = known_markup(decoded.text) or _MARKUP.get(suffix, "")
        refuse_unread_format(decoded.text, name)
    if not markup and suffix in _UNREAD:
        raise unread_format(name, _UNREAD[suffix])
    if not markup and name != "Standard input":
        markup = "plain"
    notice = None if encoding else decoded.notice(name)
    return Source(decoded.text, markup, notes=(notice,) if notice else ())
