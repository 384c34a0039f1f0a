"""The text of a Word file's body, in the blocks that its styles name."""

import io
import re
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import docx

from discdash.errors import DiscdashError
from discdash.reading.source import Kind, Source, extracted_source

_MAX_UNPACKED = 100_000_000  # bytes of XML
_BLOCKS = ".//*[self::w:p or self::w:tbl][not(ancestor::w:tbl or ancestor::w:txbxContent)]"
# Tracked insertions are read, and deletions are not: the text as it would be accepted.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
_STYLES: dict[Kind, re.Pattern[str]] = {
    "heading": re.compile(r"heading|title|subtitle|caption|toc"),
    "code": re.compile(r".*(?:\bcode|preformatted)|macro"),
    "item": re.compile(r"list"),
}
_DEEPEST_STYLE = 10  # a damaged file's styles may be based on each other


def read_docx(data: bytes, name: str) -> Source:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            sizes = [
                each.file_size for each in archive.infolist() if each.filename.endswith(".xml")
            ]
        if sum(sizes) > _MAX_UNPACKED:
            raise DiscdashError(f"{name} is too long. Split it into shorter documents.")
        document = docx.Document(io.BytesIO(data))
    except (BadZipFile, ZlibError, KeyError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise DiscdashError(
            f"{name} is damaged, or is an archive or a document of another kind than .docx. "
            "Save the text again as .docx or as plain text."
        ) from None
    kinds = {style.style_id: _style_kind(style) for style in document.styles}
    body = document.element.body
    blocks: list[tuple[Kind, str]] = []
    for element in body.xpath(_BLOCKS):
        if element.tag.endswith("}tbl"):
            blocks.append(("table", ""))
        elif (text := "".join(run.text for run in element.xpath(_RUNS))).strip():
            kind = kinds.get(element.style, "paragraph")
            if kind == "code" and blocks and blocks[-1][0] == "code":
                text = f"{blocks.pop()[1]}\n{text}"
            blocks.append((_own_kind(element) or kind if kind == "paragraph" else kind, text))
    aside = body.xpath(".//w:footnoteReference | .//w:endnoteReference | .//w:txbxContent")
    return extracted_source(blocks, ("Footnotes and text boxes are not read.",) * bool(aside))


def _style_kind(style: Any) -> Kind:
    for _ in range(_DEEPEST_STYLE):
        if style is None:
            break
        for kind, pattern in _STYLES.items():
            if pattern.match((style.name or "").lower()):
                return kind
        if own := _own_kind(style.element):
            return own
        style = getattr(style, "base_style", None)
    return "paragraph"


def _own_kind(element: Any) -> Kind | None:
    if element.xpath("w:pPr/w:outlineLvl[@w:val < 9]"):
        return "heading"
    return "item" if element.xpath("w:pPr/w:numPr/w:numId[@w:val > 0]") else None
