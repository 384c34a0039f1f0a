"""A PDF's text layer, in the order in which it was written, as headings and paragraphs."""

import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium

from discdash.errors import DiscdashError
from discdash.reading.lines import ends_sentence
from discdash.reading.source import Kind, Source, extracted_source

_LOCK = threading.Lock()  # PDFium is not safe in two threads
_LINE = re.compile("[^\r\n\x02]+\x02?")  # PDFium's mark for a hyphen that ends a line
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]+)(?: (?:of|/) #)?\W*")
_OTHER_SIZE = 1.12  # the ratio from which two lines are set in different type
_COLUMN_GAP = 1.5  # in heights of a line


@dataclass(frozen=True)
class _Line:
    text: str
    left: float
    right: float
    bottom: float
    size: float


def read_pdf(data: bytes, name: str) -> Source:
    try:
        with _LOCK, pdfium.PdfDocument(data) as document:
            pages = [list(_lines(page.get_textpage())) for page in document]
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise DiscdashError(f"{name} is encrypted. Save a copy without its password.") from None
        raise DiscdashError(f"{name} is damaged, or is not a PDF. Save it again.") from None
    pages = _without_margins(pages)
    empty = [str(number) for number, lines in enumerate(pages, 1) if not lines]
    if len(empty) == len(pages):
        raise DiscdashError(
            f"{name} has no text layer: its pages are probably scanned images. "
            "Run it through text recognition (OCR) first."
        )
    listed = ", ".join(empty[:10]) + f" and {len(empty) - 10} more" * (len(empty) > 10)
    note = f"No text on page{'s' * (len(empty) > 1)} {listed}: scanned pages are not read."
    return extracted_source(
        _blocks([line for page in pages for line in page]), (note,) * bool(empty)
    )


def _lines(page: pdfium.PdfTextPage) -> Iterator[_Line]:
    # Character by character, because only so do positions in the text match those of the boxes.
    codes = (pdfium.raw.FPDFText_GetUnicode(page, at) for at in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    for line in _LINE.finditer(text):
        words = [
            (
                word[0].replace("\x02", "-"),
                page.get_charbox(line.start() + word.start(), loose=True),
                page.get_charbox(line.start() + word.end() - 1, loose=True),
            )
            for word in re.finditer(r"\S+", line[0])
        ]
        if not words:
            continue
        size = median(top - bottom for _, (_, bottom, _, top), _ in words)
        written = words[0][0]
        for (_, _, before), (word, box, _) in pairwise(words):
            written += ("\t" if box[0] - before[2] > _COLUMN_GAP * size else " ") + word
        written = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        bottom = median(box[1] for _, box, _ in words)
        yield _Line(written, words[0][1][0], words[-1][2][2], bottom, size)


def _without_margins(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Page numbers and running heads would land within the sentence that turns the page."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text.lower()), round(line.bottom)

    ordered = [sorted(lines, key=lambda line: line.bottom) for lines in pages]
    edges = [
        {*lines[:2], *lines[-2:]} if len(lines) > 4 else {*lines[:1], *lines[-1:]}
        for lines in ordered
    ]
    repeats = Counter(key(line) for lines in edges for line in lines)

    enough = 3 if sum(map(bool, pages)) > 4 else 2  # facing pages may have different heads

    def is_margin(line: _Line) -> bool:
        repeated = repeats[key(line)] >= enough and not ends_sentence(line.text)
        return repeated or bool(_PAGE_NUMBER.fullmatch(key(line)[0]))

    return [
        [line for line in lines if not (line in edge and is_margin(line))]
        for lines, edge in zip(pages, edges, strict=True)
    ]


def _blocks(lines: Sequence[_Line]) -> list[tuple[Kind, str]]:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    [(body, _)] = sizes.most_common(1)
    steps = sorted(
        step
        for line, following in pairwise(lines)
        if _same_size(line.size, body) and (step := line.bottom - following.bottom) > body / 2
    )
    leading = steps[len(steps) // 4] / body if steps and body else 1
    groups = [[lines[0]]]
    unfinished: list[_Line] = []  # the paragraph that footnotes at a page's end may interrupt
    current = groups[0]
    for line, following in pairwise(lines):
        if _same_size(line.size, body):
            unfinished = [] if ends_sentence(line.text) else current
        if not _goes_on(line, following, leading):
            resumes = line.size < body and _same_size(following.size, body)
            if unfinished and resumes and following.text[0].islower():
                current = unfinished
            else:
                groups.append(current := [])
        current.append(following)
    return [
        (
            "heading" if group[0].size > _OTHER_SIZE * body and len(group) <= 3 else "paragraph",
            "\n".join(line.text for line in group),
        )
        for group in groups
    ]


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
