"""Speakers' turns, in subtitles and in transcripts. Names and times are no words."""

import re
from collections.abc import Sequence

from discdash.reading.accounting import MARKUP, Omissions
from discdash.reading.lines import Line
from discdash.reading.passage import Passage
from discdash.reading.source import Block
from discdash.syntax import english

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_TIME = rf"[\[(]?(?:[\d/.-]{{6,10}},? )?{_CLOCK}(?: ?[APap][Mm])?[\])]?"
_NAME = r"(?P<name>[A-Z][\w.'’-]*(?: [A-Z\d][\w.'’-]*){0,2})"
_SPEAKER = re.compile(
    rf"(?:{_TIME}(?: -)?\s+|\d{{1,4}}\.?\s+)?{_NAME}"
    rf"(?:(?: \([^()]{{1,30}}\)| {_TIME})? ?:(?:\s+{_TIME})?(?:\s+|$)|\s+{_TIME}$)"
)
_TIME_STAMP = re.compile(rf"(?m)^[ \t]*{_CLOCK}[ \t]*\n|[\[(#]\d\d:\d\d:\d\d(?:[.,-]\d+)?[\])#]")
_LINES_PER_TURN = 20  # at most, on average

_VTT_NOTE = re.compile(r"(?:\A\W*WEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))\b.*(?:\n(?!.*-->).+)*+")
_CUE = re.compile(r"(?m)(?:(?:^\ufeff?\d+ *|(?<=\n\n)\S+)\n)?^[\ufeff ]?[\d:,.]+ *--> *[\d:,.]+.*")
_VOICE = re.compile(r"<v[ .][^<>\n]*>")
_STYLING = re.compile(r"</?[\w:.]+(?: [^<>\n]*)?>|\{\\[^{}\n]*\}")
_SOUND = re.compile(r"(?m)\[[^\[\]\n]{1,60}\]|\([A-Z ]{3,40}\)|^\([^()\n]{1,40}\)$")
_NEW_SPEAKER = re.compile(r"(?:[-–—](?!-)|>>)\s*")
_LINE_END = re.compile(r"\s*\n\s*")


def without_time_stamps(whole: Passage, omissions: Omissions) -> Passage:
    return omissions.cut(whole, _TIME_STAMP, "time")


def mark_speakers(lines: Sequence[Line]) -> None:
    """Names before colons are speakers if they recur often, or if every line has one."""
    labelled = [(line, label) for line in lines if (label := _speaker(line.text))]
    names = {label["name"] for _, label in labelled}
    recur = len(names) < len(labelled) and len(lines) <= _LINES_PER_TURN * len(labelled)
    alternate = len(names) == len(lines) > 1 and not any(line.marker for line in lines)
    if recur or alternate:
        for line, label in labelled:
            line.marker, line.style = label.end(), "speaker"


def _speaker(text: str) -> re.Match[str] | None:
    label = _SPEAKER.match(text)
    if label and len(label["name"]) > 2 and label["name"].lower() in english.OPENERS:
        return None  # "However:"
    return label


def subtitle_blocks(whole: Passage, omissions: Omissions) -> list[Block]:
    """SubRip or WebVTT. Sentences run on across cues, until another speaker starts."""
    # Automatic captions time each word, and show each line again in the next cues.
    is_rolling = "</c>" in whole.text
    whole = omissions.cut(whole, _VTT_NOTE, "header")
    whole = omissions.cut(whole, _CUE, "time")
    whole = omissions.cut(whole, _VOICE, "speaker", ">> ")
    whole = omissions.cut(whole, _STYLING, MARKUP)
    whole = omissions.cut(whole.unescaped(), _SOUND, "sound")
    turns: list[list[Passage]] = [[]]
    previous = ""
    for line in whole.split(_LINE_END):
        if is_rolling and line.text == previous:
            omissions.add(line, "repeated caption")
            continue
        previous = line.text
        if dash := _NEW_SPEAKER.match(line.text):
            turns.append([])
            line = line[dash.end() :]
        if label := _speaker(line.text):
            turns.append([])
            omissions.add(line[: label.end()], "speaker")
            line = line[label.end() :]
        if line.text:
            turns[-1].append(line)
    return [Block("turn", Passage.of_lines(lines)) for lines in turns if lines]
