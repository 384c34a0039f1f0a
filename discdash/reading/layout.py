"""Find headings, lists, turns, code and tables from the layout of plain lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_high, median_low
from typing import NamedTuple

from discdash.reading import wrapping
from discdash.reading.accounting import LIST_MARK, MARKUP, Omissions
from discdash.reading.boilerplate import split_at_headers
from discdash.reading.lines import Line, ends_sentence, has_several_sentences, is_prose, read_line
from discdash.reading.passage import Passage
from discdash.reading.source import Block
from discdash.reading.transcripts import mark_speakers

_END = "(?>\r{0,2}\n|[\r\x0b\x0c\x85\u2028])"
_LINE_END = re.compile(_END)
EMPTY_LINES = re.compile(rf"{_END}(?:[ \t\xa0>]*+{_END})+|\u2029")

_SECTION_NUMBER = re.compile(
    r"\A\s*(?:\d{1,2}(?:\.\d{1,2})*[.)]|\d{1,2}(?:\.\d{1,2})+|[IVX]{1,4}\.)\s+"
)
_HEADING_WORDS = 14
_PARAGRAPH_LENGTH = 120  # characters, on average, from which lines are paragraphs of their own


class _Chunk(NamedTuple):
    """A block that the markup or an empty line set apart. Only prose has lines."""

    block: Block
    lines: list[Line]


def laid_out(marked: Sequence[Block], text: str, omissions: Omissions) -> list[Block]:
    """Split each paragraph and list item into the blocks that its lines suggest."""
    chunks = _single_spaced(list(_chunks(marked, omissions)), text)
    _drop_false_markers([lines for _, lines in chunks])
    mark_speakers([line for block, lines in chunks if block.kind != "item" for line in lines])
    widths = [max(found) for _, lines in chunks if (found := wrapping.wrapped_lengths(lines))]
    width = median_high(widths) if len(widths) > 1 else 0
    blocks: list[Block] = []
    item_indent = 0
    for block, lines in chunks:
        indented = lines and lines[0].indent > item_indent
        indented = indented and all(line.indent or line.marker for line in lines)
        if block.kind == "item":
            blocks += [Block("item", _joined(unit)) for unit in wrapping.units(lines, width)]
        elif indented and blocks and blocks[-1].kind == "item":  # an item's further paragraph
            blocks += [Block("item", passage) for _, passage in _blocks(lines, width, omissions)]
        elif block.kind == "paragraph":
            blocks += _blocks(lines, width, omissions)
        else:
            passage = omissions.cut(block.passage, _SECTION_NUMBER, LIST_MARK)
            blocks.append(Block(block.kind, passage))
        for line in lines:
            if line.marker:
                reason = "speaker" if line.style == "speaker" else LIST_MARK
                omissions.add(line.passage[: line.marker], reason)
                item_indent = line.indent
    return _with_headings(blocks)


def _chunks(marked: Sequence[Block], omissions: Omissions) -> Iterator[_Chunk]:
    for block in marked:
        if block.kind not in ("paragraph", "item"):
            yield _Chunk(block, [])
            continue
        lines = [line for part in block.passage.split(_LINE_END) if (line := read_line(part)).text]
        for part in split_at_headers(lines, omissions):
            if isinstance(part, Passage):
                yield _Chunk(Block("heading", part), [])
            elif part:
                yield _Chunk(block, part)


def _single_spaced(chunks: list[_Chunk], text: str) -> list[_Chunk]:
    """In a double-spaced text each line came as a paragraph. Those that only wrap are joined."""
    gaps = {}  # by the index of a lone line, the number of line ends since the lone line before
    for at, pair in enumerate(pairwise(chunks), 1):
        if all(block.kind == "paragraph" and len(lines) == 1 for block, lines in pair):
            before, line = (lines[0].passage for _, lines in pair)
            gaps[at] = len(_LINE_END.findall(text, before.ends[-1], line.starts[0]))
    neighbours = [(chunks[at - 1].lines[0], chunks[at].lines[0]) for at in gaps]
    if not (width := wrapping.double_spaced_width(neighbours)):
        return chunks
    usual_gap = median_low(gaps.values())
    joined: list[_Chunk] = []
    for at, (block, lines) in enumerate(chunks):
        is_near = at in gaps and gaps[at] <= usual_gap
        if is_near and wrapping.wraps_double_spaced(joined[-1].lines, lines[0], width):
            joined[-1].lines.append(lines[0])
        else:
            joined.append(_Chunk(block, list(lines)))
    return joined


def _drop_false_markers(chunks: Sequence[Sequence[Line]]) -> None:
    """Unmark lines that only seem to be items: initials, and wrapped dashes or numbers."""
    in_sequence = set()
    for style in ("number", "letter"):
        marked = [line for lines in chunks for line in lines if line.style == style]
        for at, line in enumerate(marked):
            for later in marked[at + 1 : at + 8]:
                if any(number + 1 in later.ordinals for number in line.ordinals):
                    in_sequence |= {id(line), id(later)}
    for lines in chunks:
        in_list, styles = False, Counter(line.style for line in lines)
        for at, line in enumerate(lines):
            counted = id(line) in in_sequence
            if line.style == "letter" and not counted and ")" not in line.text[: line.marker]:
                is_false = True
            elif not (line.marker and at):
                is_false = False
            elif in_list:
                is_uncounted = line.style != "bullet" and not counted
                is_false = is_uncounted and wrapping.is_dangling(lines[at - 1])
            else:
                is_false = not _opens_list(lines[at - 1 : at + 2], styles[line.style] > 1, counted)
            if is_false:
                line.marker = 0
            in_list = in_list or bool(line.marker)


def _opens_list(lines: Sequence[Line], repeated: bool, counted: bool) -> bool:
    """Whether the second of these lines, which follows prose, is a first item."""
    before, line, *after = lines
    if before.text[-1] == ":" or (line.style == "bullet" and line.text[0] not in "-–—o"):
        return True
    if line.style != "bullet" and not (counted or line.ordinals <= {1}):
        return False
    if after and after[0].style == line.style:
        return True
    if ends_sentence(before.text):
        return repeated or not line.content[0].islower()
    return _is_title(before.text) and not wrapping.is_dangling(before) and line.content[0].isupper()


def _blocks(lines: Sequence[Line], width: int, omissions: Omissions) -> Iterator[Block]:
    reasons = _reasons_to_leave_out(lines)
    for reason, run in groupby(zip(reasons, lines, strict=True), key=lambda pair: pair[0]):
        own = [line for _, line in run]
        if reason:
            for line in own:
                omissions.add(line.passage, reason)
            yield Block("break")
        else:
            yield from _prose(wrapping.units(own, width))


def _reasons_to_leave_out(lines: Sequence[Line]) -> list[str]:
    """One for each line; that of a line of prose is empty."""
    code = sum(line.is_code for line in lines)
    if 2 * code >= len(lines) and not ends_sentence(lines[-1].text):
        return ["" if _introduces(line) else "code" for line in lines]
    reasons: list[str] = []
    for is_row, run in groupby(
        lines, key=lambda line: line.is_rule or line.is_row or line.is_contents_entry
    ):
        own = list(run)
        end = len(reasons) + len(own)
        if is_row and _is_table(own, lines[end : end + 1]):
            reasons += ["table"] * len(own)
        else:
            reasons += [MARKUP if line.is_rule else "" for line in own]
    return reasons


def _is_table(lines: Sequence[Line], following: Sequence[Line]) -> bool:
    """Justified prose has wide gaps too, but it reads on from line to line."""
    if lines[0].is_contents_entry:
        return True
    rows = [line.text for line in lines if not line.is_rule]
    if len(rows) < 2 or any(line.starts_lower for line in following):
        return False
    return not is_prose(" ".join(rows))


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
            yield Block("turn" if first.style == "speaker" else "item", passage)
        elif at and before[0].style == "speaker":
            yield Block("line", passage)
        elif not at or apart or before[0].marker or before[0].quoted != first.quoted:
            yield Block("paragraph", passage)
        else:
            yield Block("paragraph" if first.indent > before[-1].indent + 1 else "line", passage)


def _joined(lines: Sequence[Line]) -> Passage:
    first = lines[0].passage[lines[0].marker :]
    return Passage.of_lines([first, *(line.passage for line in lines[1:])])


def _is_title(text: str) -> bool:
    most = 2 * _HEADING_WORDS if text.isupper() else _HEADING_WORDS
    return (
        0 < len(text.split(None, most)) <= most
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
