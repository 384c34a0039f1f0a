"""The headings, lists, code and tables that only the lay-out of lines shows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_high

from discdash.reading import wrapping
from discdash.reading.lines import Line, ends_sentence, has_several_sentences, read_line
from discdash.reading.passage import Passage
from discdash.reading.source import PROSE, Block, Kind

_END = "(?>\r{0,2}\n|[\r\x0b\x0c\x85\u2028])"
_LINE_END = re.compile(_END)
EMPTY_LINES = re.compile(rf"{_END}(?:[ \t\xa0>]*+{_END})+|\u2029")

_MAIL_FIELD = re.compile(
    r"(From|To|Cc|Bcc|Date|Sent|Subject|Reply-To|Message-ID|MIME-Version|Content-[\w-]+|X-[\w-]+)"
    r":\s*",
    re.IGNORECASE,
)
_SECTION_NUMBER = re.compile(
    r"\A\s*(?:\d{1,2}(?:\.\d{1,2})*[.)]|\d{1,2}(?:\.\d{1,2})+|[IVX]{1,4}\.)\s+"
)
_HEADING_WORDS = 14
_PARAGRAPH_LENGTH = 120  # characters, on average, from which lines are paragraphs of their own


def laid_out(marked: Sequence[Block]) -> list[Block]:
    """Each paragraph and item, cut into the blocks that its lines show."""
    lines = [
        [line for part in block.passage.split(_LINE_END) if (line := read_line(part)).text]
        if block.kind in ("paragraph", "item")
        else []
        for block in marked
    ]
    _drop_false_markers(lines)
    widths = [max(found) for own in lines if (found := wrapping.wrapped_lengths(own))]
    width = median_high(widths) if len(widths) > 1 else 0
    blocks: list[Block] = []
    item_indent = 0
    for block, own in zip(marked, lines, strict=True):
        indented = own and own[0].indent > item_indent
        indented = indented and all(line.indent or line.marker for line in own)
        if block.kind == "item":
            blocks += [Block("item", _joined(unit)) for unit in wrapping.units(own, width)]
        elif indented and blocks and blocks[-1].kind == "item":  # an item's further paragraph
            for kind, passage in _blocks(own, width):
                blocks.append(Block("item" if kind in PROSE else kind, passage))
        elif block.kind == "paragraph":
            blocks += _blocks(own, width)
        elif block.kind == "heading":
            blocks.append(Block("heading", block.passage.replace(_SECTION_NUMBER, "")))
        else:
            blocks.append(block)
        item_indent = next((line.indent for line in reversed(own) if line.marker), item_indent)
    return _with_headings(blocks)


def _drop_false_markers(chunks: Sequence[Sequence[Line]]) -> None:
    """An initial, or a dash or a number that wrapping put at a line's start, marks no item."""
    in_sequence = set()
    for style in ("number", "letter"):
        marked = [line for lines in chunks for line in lines if line.style == style]
        for at, line in enumerate(marked):
            for later in marked[at + 1 : at + 8]:
                if any(place + 1 in later.places for place in line.places):
                    in_sequence |= {id(line), id(later)}
    for lines in chunks:
        in_list, styles = False, Counter(line.style for line in lines)
        for at, line in enumerate(lines):
            counted = id(line) in in_sequence
            if line.style == "letter" and not counted and ")" not in line.text[: line.marker]:
                line.marker = 0
            elif line.marker and at and in_list:
                stray = (
                    line.style != "bullet" and not counted and wrapping.is_dangling(lines[at - 1])
                )
                line.marker *= not stray
            elif line.marker and at:
                line.marker *= _opens_list(lines[at - 1 : at + 2], styles[line.style] > 1, counted)
            in_list = in_list or bool(line.marker)


def _opens_list(lines: Sequence[Line], repeated: bool, counted: bool) -> bool:
    """Whether the second of these lines, which follows prose, is a first item."""
    before, line, *after = lines
    if before.text[-1] == ":" or (line.style == "bullet" and line.text[0] not in "-–—o"):
        return True
    if line.style != "bullet" and not (counted or line.places <= {1}):
        return False
    if after and after[0].style == line.style:
        return True
    if ends_sentence(before.text):
        return repeated or not line.content[0].islower()
    return _is_title(before.text) and not wrapping.is_dangling(before) and line.content[0].isupper()


def _blocks(lines: Sequence[Line], width: int) -> Iterator[Block]:
    fields = [_MAIL_FIELD.match(line.text) for line in lines]
    if sum(map(bool, fields)) > 1 and any(fields[:2]):
        for line, field in zip(lines, fields, strict=True):
            if field and field[1].lower() == "subject":
                yield Block("heading", line.passage[field.end() :])
        lines = lines[max(at for at, field in enumerate(fields) if field) + 1 :]
    for kind, run in groupby(zip(_kinds(lines), lines, strict=True), key=lambda pair: pair[0]):
        own = [line for _, line in run]
        if kind == "paragraph":
            yield from _prose(wrapping.units(own, width))
        else:
            yield Block(kind, _joined(own))


def _kinds(lines: Sequence[Line]) -> list[Kind]:
    code = sum(line.is_code for line in lines)
    if code and 2 * code >= len(lines) and not any(ends_sentence(line.text) for line in lines[-1:]):
        return ["paragraph" if _introduces(line) else "code" for line in lines]
    kinds: list[Kind] = []
    for is_row, run in groupby(
        lines, key=lambda line: line.is_rule or line.is_row or line.is_contents_entry
    ):
        own = list(run)
        if is_row and (own[0].is_contents_entry or sum(not line.is_rule for line in own) > 1):
            kinds += ["table"] * len(own)
        else:
            kinds += ["break" if line.is_rule else "paragraph" for line in own]
    return kinds


def _introduces(line: Line) -> bool:
    return line.text[0].isupper() and line.text[-1] in ".:" and not line.is_code


def _prose(units: Sequence[Sequence[Line]]) -> Iterator[Block]:
    """Lines with no empty one between them are paragraphs if they are long or indented."""
    passages = [_joined(unit) for unit in units]
    stopped = [each.text for each in passages if ends_sentence(each.text)]
    apart = sum(map(len, stopped)) > _PARAGRAPH_LENGTH * len(stopped) and (
        3 * sum(map(has_several_sentences, stopped)) >= len(stopped)
    )
    for at, (unit, passage) in enumerate(zip(units, passages, strict=True)):
        first, before = unit[0], units[at - 1]
        if first.marker:
            yield Block("item", passage)
        elif not at or apart or before[0].marker or before[0].quoted != first.quoted:
            yield Block("paragraph", passage)
        else:
            yield Block("paragraph" if first.indent > before[-1].indent + 1 else "line", passage)


def _joined(lines: Sequence[Line]) -> Passage:
    parts = [lines[0].passage[lines[0].marker :]]
    for line in lines[1:]:
        parts += [line.passage[:1].read_as("\n"), line.passage]
    return Passage.joined(parts) if lines[1:] else parts[0]


def _is_title(text: str) -> bool:
    words = text.split(None, _HEADING_WORDS)
    return (
        0 < len(words) <= _HEADING_WORDS * (1 + text.isupper())
        and not (text[0].islower() or text[-1] in ",;:-–—")
        and not (ends_sentence(text) or has_several_sentences(text))
    )


def _with_headings(blocks: list[Block]) -> list[Block]:
    """A short line with no stop heads what follows it, unless both are items of one list."""
    for at, (block, following) in enumerate(pairwise(blocks)):
        if block.kind not in ("paragraph", "item", "line") or not _is_title(block.passage.text):
            continue
        before = blocks[at - 1].kind if at else "break"
        if block.kind == "item":
            is_heading = before != "item" and following.kind in ("paragraph", "line")
        elif block.kind == "line":
            is_heading = ends_sentence(blocks[at - 1].passage.text) and (
                following.kind == "item" or has_several_sentences(following.passage.text)
            )
        else:
            is_heading = following.kind != "line" or not _is_title(following.passage.text)
        if is_heading:
            blocks[at] = Block("heading", block.passage)
    return blocks
