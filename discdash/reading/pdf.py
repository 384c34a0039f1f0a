"""A PDF's text layer, in the order in which it was written, as headings and paragraphs."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium

from discdash.errors import DiscdashError
from discdash.reading.lines import ends_sentence
from discdash.reading.source import BlockKind, Source, TextRun, extracted_source

_LOCK = threading.Lock()  # PDFium is not safe in two threads
_LINE = re.compile("[^\r\n\x02]+\x02?")  # PDFium's mark for a hyphen that ends a line
_WORD = re.compile(r"\S+")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]+)(?: (?:of|/) #)?\W*")
_OTHER_SIZE = 1.12  # the ratio from which two lines are set in different type
_COLUMN_GAP = 1.5  # in heights of a line


class _Word(NamedTuple):
    text: str
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class _Line:
    text: str
    left: float = 0
    bottom: float = 0
    size: float = 0
    reason: str = ""  # why it is left out, if it is


def read_pdf(data: bytes, name: str) -> Source:
    try:
        with _LOCK, pdfium.PdfDocument(data) as document:
            written = [list(_words(_upright(document, at))) for at in range(len(document))]
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise DiscdashError(f"{name} is encrypted. Save a copy without its password.") from None
        raise DiscdashError(f"{name} is damaged, or is not a PDF. Save it again.") from None
    pages = _with_running_heads([_lines(page) for page in written])
    empty = [str(at) for at, lines in enumerate(pages, 1) if all(line.reason for line in lines)]
    if len(empty) == len(pages):
        raise DiscdashError(
            f"{name} has no text layer: its pages are probably scanned images. "
            "Run it through text recognition (OCR) first."
        )
    notes = []
    if empty:
        listed = ", ".join(empty if len(empty) <= 10 else [*empty[:10], "..."])
        notes.append(f"Pages with no text, as scanned ones have none, are not read: {listed}.")
    return extracted_source(_blocks([line for page in pages for line in page]), notes)


def _quarter_turns(page: pdfium.PdfTextPage, character: int) -> int:
    """How far a character is turned clockwise."""
    return round(max(pdfium.raw.FPDFText_GetCharAngle(page, character), 0) / (math.pi / 2)) % 4


def _upright(document: pdfium.PdfDocument, number: int) -> pdfium.PdfTextPage:
    """PDFium orders lines as they are shown, so the page is turned until most stand upright."""
    page = document[number]
    text = page.get_textpage()
    turns = Counter(_quarter_turns(text, at) for at in range(0, text.count_chars(), 20))
    rotation = -90 * max(turns, key=turns.__getitem__, default=0) % 360
    if rotation == page.get_rotation():
        return text
    page.set_rotation(rotation)
    return document[number].get_textpage()


def _words(page: pdfium.PdfTextPage) -> Iterator[list[_Word]]:
    """Each line's words, with the boxes that they have when the line is upright."""
    # Character by character, because only so do positions in the text match those of the boxes.
    codes = (pdfium.raw.FPDFText_GetUnicode(page, at) for at in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    for line in _LINE.finditer(text):
        words = []
        for word in _WORD.finditer(text, *line.span()):
            first, last = (
                page.get_charbox(at, loose=True) for at in (word.start(), word.end() - 1)
            )
            left, bottom = map(min, first[:2], last[:2])
            right, top = map(max, first[2:], last[2:])
            for _ in range(_quarter_turns(page, word.start())):
                left, bottom, right, top = -top, left, -bottom, right
            form = word[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            words.append(_Word(form.replace("\x02", "-"), left, bottom, right, top))
        if words:
            yield words


def _lines(page: Sequence[list[_Word]]) -> list[_Line]:
    """A page's lines, and after them its line numbers as one more."""
    numbers = _line_numbers(page)
    lines = []
    for written in page:
        if not (words := [word for word in written if word not in numbers]):
            continue
        size = median(word.top - word.bottom for word in words)
        text = words[0].text
        for before, word in pairwise(words):
            text += ("\t" if word.left - before.right > _COLUMN_GAP * size else " ") + word.text
        lines.append(_Line(text, words[0].left, median(word.bottom for word in words), size))
    if numbers:
        lines.append(_Line(" ".join(word.text for word in numbers), reason="line number"))
    return lines


def _line_numbers(page: Sequence[list[_Word]]) -> list[_Word]:
    """Numbers that stand beside the prose, in either margin, and go up in even steps."""
    prose = [words for line in page if (words := [x for x in line if not x.text.isdecimal()])]
    if not prose:
        return []
    # Not the very edges, which a running head or an overlong line may pass.
    left = sorted(words[0].left for words in prose)[len(prose) // 4]
    right = sorted((words[-1].right for words in prose), reverse=True)[len(prose) // 8]
    numbers = [word for line in page for word in line if word.text.isdecimal()]
    found = []
    for margin in ([x for x in numbers if x.right < left], [x for x in numbers if x.left > right]):
        margin = sorted((x for x in margin if len(x.text) < 7), key=lambda word: -word.bottom)
        steps = Counter(int(after.text) - int(word.text) for word, after in pairwise(margin))
        if max(steps[1], steps[5], steps[10]) > steps.total() / 2:
            found += margin
    return found


def _with_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Mark page numbers and running heads, which would interrupt a sentence at a page break."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text.lower()), round(line.bottom)

    edges = [_edges(lines) for lines in pages]
    repeats = Counter(key(line) for lines in edges for line in lines)
    enough = 3 if sum(map(bool, pages)) > 4 else 2  # facing pages may have different heads

    def is_head(line: _Line, page: list[_Line]) -> bool:
        if _PAGE_NUMBER.fullmatch(key(line)[0]):
            return True
        # A short sentence may happen to open two pages, but then it does not stand apart.
        gaps = [abs(line.bottom - other.bottom) for other in page if other is not line]
        stands_apart = min(gaps, default=0) > 1.8 * line.size
        return repeats[key(line)] >= enough and (stands_apart or not ends_sentence(line.text))

    return [
        [replace(x, reason="running head") if x in edge and is_head(x, page) else x for x in page]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _edges(page: list[_Line]) -> set[_Line]:
    """The lines at the top and at the bottom."""
    lines = sorted((line for line in page if not line.reason), key=lambda line: line.bottom)
    return {*lines[:2], *lines[-2:]} if len(lines) > 4 else {*lines[:1], *lines[-1:]}


def _blocks(lines: Sequence[_Line]) -> Iterator[tuple[BlockKind, list[TextRun]]]:
    """What is left out comes after the paragraph that it interrupts."""
    prose = [line for line in lines if not line.reason]
    sizes: Counter[float] = Counter()
    for line in prose:
        sizes[round(line.size, 1)] += len(line.text)
    [(body, _)] = sizes.most_common(1)
    steps = sorted(
        step
        for line, following in pairwise(prose)
        if _same_size(line.size, body) and (step := line.bottom - following.bottom) > body / 2
    )
    leading = steps[len(steps) // 4] / body if steps and body else 1
    groups: list[list[_Line]] = []
    current: list[_Line] = []
    unfinished: list[_Line] = []  # the paragraph that footnotes at a page's end may interrupt
    for line in lines:
        if line.reason:
            groups.append([line])
            continue
        if not current or not _goes_on(current[-1], line, leading):
            resumes = unfinished and current[-1].size < body and _same_size(line.size, body)
            if resumes and line.text[0].islower():
                current = unfinished
            else:
                current = []
                groups.append(current)
        current.append(line)
        if _same_size(line.size, body):
            unfinished = [] if ends_sentence(line.text) else current
    for group in groups:
        is_heading = group[0].size > _OTHER_SIZE * body and len(group) <= 3
        run = TextRun("\n".join(line.text for line in group), group[0].reason)
        yield "heading" if is_heading else "paragraph", [run]


def _same_size(one: float, other: float) -> bool:
    return max(one, other) <= _OTHER_SIZE * min(one, other)


def _goes_on(line: _Line, following: _Line, leading: float) -> bool:
    """Whether two lines belong to one block. `leading` is the usual step, in heights of a line."""
    step = line.bottom - following.bottom
    if following.text[0].islower() and not ends_sentence(line.text):
        return _same_size(line.size, following.size) or 0 < step < 1.3 * leading * line.size
    if not _same_size(line.size, following.size):
        return False
    if step < 0:  # a new column or page
        return not ends_sentence(line.text)
    if step > 1.25 * leading * line.size:
        return False
    indented = following.left > line.left + line.size / 2
    return not (indented and (ends_sentence(line.text) or line.text[-1] in ":;"))
