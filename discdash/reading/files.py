"""Files of text, and folders of them."""

from collections.abc import Sequence
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.decoding import decode
from discdash.reading.blocks import with_notes
from discdash.reading.source import Source

STANDARD_INPUT = "-"
MAX_BYTES = 100_000_000  # no more of a stream need be read than one byte past this

_MAX_TEXT_BYTES = 4_000_004  # a million characters of UTF-32, with a byte-order mark
# Markdown and HTML are often saved as .txt, so that suffix says nothing.
_MARKUP = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
}
SUFFIXES = (".txt", ".text", *_MARKUP, ".docx", ".pdf", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_HIDDEN = (".", "~$", "__MACOSX")  # the second is Word's lock on an open file
_UNREAD = {
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an old Office file, or an encrypted one",
}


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
    files = [
        str(file)
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and file.suffix.lower() in SUFFIXES
        and not any(part.startswith(_HIDDEN) for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise DiscdashError(
            f"{folder} holds no file that ends in {', '.join(filter(None, SUFFIXES))}, or has "
            "no extension. Name the files themselves."
        )
    return files


def read_source(data: bytes, name: str, encoding: str = "", markup: str = "") -> Source:
    """A PDF or a .docx is known by its first bytes, and a markup by the suffix of `name`."""
    suffix = Path(name).suffix.lower()
    for start, kind in _UNREAD.items():
        if data.startswith(start):
            raise DiscdashError(f"{name} is {kind}. Save it as .docx with no password, or as text.")
    if len(data) > MAX_BYTES:
        raise DiscdashError(f"{name} is past the limit of 100 MB. Split it into shorter texts.")
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        from discdash.reading.pdf import read_pdf

        return with_notes(read_pdf(data, name))
    if data.startswith(b"PK\x03\x04") or suffix == ".docx":
        from discdash.reading.docx import read_docx

        return with_notes(read_docx(data, name))
    if len(data) > _MAX_TEXT_BYTES:
        raise DiscdashError(
            f"{name} is past the limit of 1,000,000 characters. Split it into shorter texts."
        )
    decoded = decode(data, name, encoding)
    notice = None if encoding else decoded.notice(name)
    notes = (notice,) if notice else ()
    return with_notes(Source(decoded.text, markup or _MARKUP.get(suffix, ""), notes=notes))
