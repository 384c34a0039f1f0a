"""The text of a Word file, in the blocks that its styles name, with its changes accepted.

Elements are known by their names without namespaces, which differ in Strict Open XML.
"""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from discdash.errors import DiscdashError
from discdash.reading.lines import is_prose
from discdash.reading.source import BlockKind, Source, TextRun, extracted_source

_MAX_UNPACKED = 100_000_000  # bytes of XML
_DAMAGE = (BadZipFile, ZlibError, ParseError, LookupError, ValueError, EOFError, RuntimeError)
_OTHER_PARTS = {"(?:foot|end)notes": "footnote", "(?:header|footer)": "running head"}
_UNREAD = {
    "commentReference": "Comments",
    "delText": "Tracked deletions",
    "altChunk": "Attachments",
}
_NOT_ACCEPTED = ("del", "moveFrom", "Fallback")  # a fallback repeats a text box for old programs
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\xad"}
_HEADING_STYLE = re.compile(r"heading|title|subtitle|caption")
_CODE_STYLE = re.compile(r"\bcode|preformatted|^macro")
_NOTE_MARK = re.compile(r"[\d\s,*†–-]+")
_BEFORE_NOTE_MARK = re.compile(r"(?:[^\W\d]{3}|[.,;:!?\"”’)])$")  # not the m of m²
_DEEPEST_STYLE = 10  # a damaged file's styles may be based on each other

Paragraph = tuple[BlockKind, list[TextRun]]


def read_docx(data: bytes, name: str) -> Source:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            xml = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
            if sum(each.file_size for each in xml) > _MAX_UNPACKED:
                raise DiscdashError(f"{name} is too long. Split it into shorter documents.")
            return _read(archive, [each.filename for each in xml])
    except DiscdashError:
        raise
    except _DAMAGE:
        raise DiscdashError(
            f"{name} is damaged, or is an archive or a document of another kind than .docx. "
            "Save the text again as .docx or as plain text."
        ) from None


def _read(archive: ZipFile, names: list[str]) -> Source:
    def parts(kind: str) -> list[Element]:
        found = (name for name in names if re.fullmatch(rf"word/{kind}\d*\.xml", name))
        return [_without_namespaces(fromstring(archive.read(name))) for name in found]

    styles = [style for part in parts("styles") for style in part.iter("style")]
    reader = _Reader({style.get("styleId", ""): style for style in styles})
    document = parts("document")[0]
    paragraphs = list(reader.paragraphs(document))
    for kind, reason in _OTHER_PARTS.items():
        for part in parts(kind):
            paragraphs += _left_out(list(reader.paragraphs(part)), reason)
    present = {element.tag for element in document.iter()}
    notes = [f"{what} are not read." for tag, what in _UNREAD.items() if tag in present]
    return extracted_source(paragraphs, notes)


def _without_namespaces(root: Element) -> Element:
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _left_out(paragraphs: list[Paragraph], reason: str) -> list[Paragraph]:
    return [(kind, [TextRun(run.text, reason) for run in runs]) for kind, runs in paragraphs]


def _below(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost descendants that have one of these tags, in the accepted text."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_ACCEPTED:
            yield from _below(child, *tags)


class _Reader:
    def __init__(self, styles: dict[str, Element]) -> None:
        self._styles = styles

    def paragraphs(self, container: Element) -> Iterator[Paragraph]:
        runs: list[TextRun] = []
        for element in _below(container, "p", "tc"):
            if element.tag == "tc":
                cell = list(self.paragraphs(element))
                texts = ("".join(run.text for run in own) for _, own in cell)
                yield from cell if any(map(is_prose, texts)) else _left_out(cell, "table")
                continue
            styles = self._ancestry(element.find("pPr/pStyle"))
            for run in _below(element, "r"):
                runs.append(self._run(run, styles, runs[-1] if runs else TextRun("")))
            # Where a paragraph's mark was deleted, it goes on in the next one.
            if element.find("pPr/rPr/del") is None:
                yield _paragraph(element, styles, runs)
                runs = []
            for box in _below(element, "txbxContent"):
                yield from self.paragraphs(box)
        yield "paragraph", runs

    def _run(self, run: Element, paragraph_styles: list[Element], before: TextRun) -> TextRun:
        text = "".join(
            (child.text or "") if child.tag == "t" else _CHARACTERS.get(child.tag, "")
            for child in run
        )
        formats = [run, *self._ancestry(run.find("rPr/rStyle")), *paragraph_styles]
        if _is_on(formats, "rPr/vanish"):
            return TextRun(text, "hidden")
        if _is_on(formats, "rPr/strike") or _is_on(formats, "rPr/dstrike"):
            return TextRun(text, "struck out")
        is_mark = _value(formats, "rPr/vertAlign") == "superscript" and _NOTE_MARK.fullmatch(text)
        if is_mark and (before.reason or _BEFORE_NOTE_MARK.search(before.text[-3:])):
            return TextRun(text, "citation mark")
        return TextRun(text)

    def _ancestry(self, reference: Element | None) -> list[Element]:
        """The style that is referred to, and those that it is based on."""
        found: list[Element] = []
        while reference is not None and len(found) < _DEEPEST_STYLE:
            if (style := self._styles.get(reference.get("val", ""))) is None:
                break
            found.append(style)
            reference = style.find("basedOn")
        return found


def _paragraph(element: Element, styles: list[Element], runs: list[TextRun]) -> Paragraph:
    names = [(_value([style], "name") or "").lower() for style in styles]
    text = "".join(run.text for run in runs)
    if any(name.startswith("toc") for name in names):
        return "paragraph", [TextRun(text, "table")]
    if any(map(_CODE_STYLE.search, names)) and not is_prose(text):
        return "paragraph", [TextRun(text, "code")]
    formats = [element, *styles]
    has_outline_level = _value(formats, "pPr/outlineLvl") not in (None, "9")
    if has_outline_level or any(map(_HEADING_STYLE.match, names)):
        return "heading", runs
    is_numbered = _value(formats, "pPr/numPr/numId") not in (None, "0")
    if is_numbered or any(name.startswith("list") for name in names):
        return "item", runs
    return "paragraph", runs


def _value(formats: list[Element], path: str) -> str | None:
    """A property, from the first of the formats that sets it."""
    for element in formats:
        if (found := element.find(path)) is not None:
            return found.get("val", "true")
    return None


def _is_on(formats: list[Element], path: str) -> bool:
    return _value(formats, path) in ("true", "1", "on")
