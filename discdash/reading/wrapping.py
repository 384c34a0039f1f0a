"""Tell the line ends that only wrap a paragraph from those that end a block."""

import re
from collections.abc import Sequence
from itertools import pairwise

from discdash.reading.lines import Line, ends_sentence, has_several_sentences
from discdash.syntax import english

_FULL = 0.8  # of the width: letters of a proportional font, and people, wrap unevenly
_WIDEST = 130  # characters; no program wraps later
_LONG_LINE = 45  # a line this long, with no stop, may be wrapped though nothing else shows it
_FIRST_WORD = re.compile(r"\W*(\w*)")
_SUBJECT = re.compile(r"(?:I|We|He|She|They|It|You)\b")
_SHORTEST_WRAPPED = 24  # characters of a double-spaced line


def wrapped_lengths(lines: Sequence[Line]) -> list[int]:
    """The lengths of the lines that plainly end within a sentence."""
    if _is_bare_list(lines):
        return []
    return [
        len(line.text)
        for line, following in pairwise(lines)
        if not following.marker and len(line.text) <= _WIDEST and _goes_on(line, following)
    ]


def units(lines: Sequence[Line], usual_width: int) -> list[list[Line]]:
    """Lines grouped into the paragraphs, headings and items that were wrapped to make them."""
    width = max(wrapped_lengths(lines), default=usual_width)
    is_list = _is_bare_list(lines)
    grouped = [[line] for line in lines[:1]]
    for following in lines[1:]:
        if is_list or not _wraps(grouped[-1], following, width):
            grouped.append([])
        grouped[-1].append(following)
    return grouped


def double_spaced_width(neighbours: Sequence[tuple[Line, Line]]) -> int:
    """The lines' width, if the empty lines between these pairs often part a sentence. Else 0."""
    lengths = [
        len(line.text)
        for line, following in neighbours
        if _SHORTEST_WRAPPED <= len(line.text) <= _WIDEST and not following.marker
        if is_dangling(line) or (following.starts_lower and not ends_sentence(line.text))
    ]
    return max(lengths) if lengths and 4 * len(lengths) >= len(neighbours) else 0


def wraps_double_spaced(unit: Sequence[Line], following: Line, width: int) -> bool:
    line = unit[-1]
    # After a stop, only a word that would not have fitted shows that the paragraph goes on.
    needed = width / _FULL if ends_sentence(line.text) else width
    return _is_full(line, following, needed) and _wraps(unit, following, width)


def is_dangling(line: Line) -> bool:
    """Whether it ends in a word that needs another, such as "the" or "Dr.", or in a hyphen."""
    last = line.text.rsplit(None, 1)[-1]
    abbreviated = last.endswith(".") and (
        last[:-1] in english.TITLES or last[:-1] in english.LEADING
    )
    return abbreviated or last in english.DANGLING or (last[-1] in "-‐\xad" and len(last) > 1)


def _goes_on(line: Line, following: Line) -> bool:
    if is_dangling(line):
        return True
    if ends_sentence(line.text):
        return False
    in_prose = len(line.text) >= _LONG_LINE and has_several_sentences(following.text)
    return following.starts_lower or (in_prose and not _opens(following))


def _is_bare_list(lines: Sequence[Line]) -> bool:
    """Whether these are short items with no bullets or stops, too uneven to be wrapped prose."""
    if len(lines) < 3 or any(
        line.marker or ends_sentence(line.text) or line.text[-1] == "," or is_dangling(line)
        for line in lines
    ):
        return False
    width = max(len(line.text) for line in lines)
    short = sum(not _is_full(line, following, width) for line, following in pairwise(lines))
    return width < _LONG_LINE and (3 * short >= len(lines) or " " not in lines[-2].text)


def _is_full(line: Line, following: Line, width: float) -> bool:
    """Whether the next line's first word would hardly have fitted on this one."""
    return len(line.text) + 1 + len(following.text.split(None, 1)[0]) > _FULL * width


def _wraps(unit: Sequence[Line], following: Line, width: int) -> bool:
    """Whether `following` continues this unit of lines. A `width` of 0 is unknown."""
    line = unit[-1]
    if following.marker or following.quoted != line.quoted:
        return False
    if is_dangling(line) or not line.content:
        return True
    if unit[0].marker and following.indent > unit[0].indent:
        return True
    if following.starts_lower:
        return not ends_sentence(line.text) or bool(width) or line.text[-1] != "."
    opens = _opens(following)
    full = bool(width) and _is_full(line, following, width) and len(line.text) <= _WIDEST
    if ends_sentence(line.text):
        # An abbreviation's stop may end a line; whether a sentence ends there is decided later.
        return full and following.indent <= line.indent + 1
    if line.text[-1] in ",;":
        return full or len(unit) > 1 or len(line.text.split()) > 4  # else "Dear Ann,"
    if line.text.isupper() and not unit[0].marker and (len(unit) == 1 or unit[0].text.isupper()):
        return following.text.isupper()
    if len(unit) > 1 or has_several_sentences(line.text):
        return full or not opens
    if unit[0].marker or line.text[-1] == ":":
        return full and len(line.text) >= _LONG_LINE
    if ends_sentence(following.text) and " " not in following.text and " " in line.text:
        return True  # a sentence's last word
    if opens:
        return False
    starts_clause = _SUBJECT.match(line.text) and not _SUBJECT.match(following.text)
    return full or bool(starts_clause) or (not width and len(line.text) >= _LONG_LINE)


def _opens(line: Line) -> bool:
    match = _FIRST_WORD.match(line.text)
    return bool(match and match[1] != "I" and match[1].lower() in english.OPENERS)
