"""Files of text, and folders of them."""

from collections.abc import Sequence
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.decoding import decode_text
from discdash.pipeline.text.source import Source

STANDARD_INPUT = "-"
SUFFIXES = (".txt", ".text", ".md", "")
MAX_BYTES = 4_000_004  # no more of a stream need be read than one byte past this
_NOT_PLAIN_TEXT = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip or Word", b"{\\rtf": "an RTF"}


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
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise DiscdashError(
            f"{folder} holds no file that ends in .txt, .text or .md, or has no extension. "
            "Name the files themselves."
        )
    return files


def read_source(data: bytes, name: str, encoding: str = "") -> Source:
    for start, kind in _NOT_PLAIN_TEXT.items():
        if data.startswith(start):
            raise DiscdashError(f"{name} is {kind} file. Save it as plain text.")
    if len(data) > MAX_BYTES:
        raise DiscdashError(
            f"{name} is past the limit of 1,000,000 characters. Split it into shorter texts."
        )
    return Source(decode_text(data, name))
