"""What a single line of plain text shows: its bullet or number, and whether it is prose."""

import re
from dataclasses import dataclass

from discdash.reading.passage import Passage
from discdash.syntax import english

_BULLET = re.compile(
    r"(?:[-*+–—·o>]\s+|--?>\s+|[-*](?=[A-Z][a-z]+ [^*]*$)"
    r"|[•‣⁃∙→⇒\u25a0-\u27bf\uf000-\uf8ff\U0001f300-\U0001faff]\ufe0f?\s*)(?:\[[ xX]\]\s+)?"
    r"|\[[ xX]\]\s+"
)
_NUMBER = re.compile(
    r"[(\[#]?(?P<label>\d{1,3})(?:\.?[)\]]\s*|[.:/]\s+|\.(?=[A-Z][a-z])|\s[-–]\s+|\t\s*)"
    r"|(?:\d{1,2}\.){1,4}\d{1,2}(?:[.)]\s+|\s+(?=[A-Z]))"
)
_LETTER = re.compile(r"\(?(?P<label>[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]\s+")
_ROMAN = [
    tens + units
    for tens in ("", "x", "xx")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_QUOTING = re.compile(r"[\ufeff ]{0,3}(?:> ?)+")
_STOP = re.compile(
    r"[.!?…。！？][\"'”’»)\]*_]*(?: ?\[\d+\]|[¹²³⁰⁴-⁹]|(?<=[a-z]{3}\.)\d[\d,–-]*+)*[^\w,;:]{0,8}$"
)
_INNER_STOP = re.compile(r"[a-z]{3}[.!?][\"'”’)]?\s+[\"“]?[A-Z]")
_RULE = re.compile(r"(?:[-=_*~#+|:.─-╿] ?){3,}|--|-{3,} ?(?:Original|Forwarded) [Mm]essage ?-{3,}")
_COLUMN_GAP = re.compile(r"(?<![\s.!?,;:])(?: ?\t\s*| {3,})|\s?[|│]\s?")
_LEADER = re.compile(r"(?:\. ?){5}\s*[\divx]+$")
_CODE = re.compile(
    r"(?:>>>|\$) [a-z]|#include\b|#!/|(?:def|class) \w+[(:]|import [\w.]+(?: as \w+)?;?$"
    r"|from [\w.]+ import |[})\]]+[;,]?$|(?:else|try|finally):$|[\w.\[\]]+ [-+*:]?= \S+(?: \W.*)?$"
    r"|[\w.]+\((?!s\)).*\);?$|.*\{$|[a-z].*\w\(.*\)[;:]$"
    r"|(?:if|elif|while) .*[=<>].*:$|(?:var|let|const|int) \w+ = "
)
_CODE_SIGN = re.compile(r"[{}=\\]|\w\(|\w_\w|\);")
_LONGEST_CODE = 200


@dataclass
class Line:
    passage: Passage  # with no indent, and no space at its end
    indent: int
    quoted: int  # the depth of a reply's > marks
    marker: int = 0  # the length of what may be a bullet, a number or a speaker's name
    style: str = ""  # bullet, number, letter or speaker
    ordinals: frozenset[int] = frozenset()  # what its label can mean: "i" is 1 or 9

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def content(self) -> str:
        return self.text[self.marker :]

    @property
    def starts_lower(self) -> bool:
        return self.text.lstrip("-–— (\"'“‘*_")[:1].islower()

    @property
    def is_rule(self) -> bool:
        return bool(_RULE.fullmatch(self.text))

    @property
    def is_contents_entry(self) -> bool:
        return bool(_LEADER.search(self.text[-24:]))

    @property
    def is_code(self) -> bool:
        return len(self.text) < _LONGEST_CODE and bool(_CODE.match(self.text))

    @property
    def is_row(self) -> bool:
        """Whether it is a table's row. The cells must be short, since prose can hold tabs too."""
        cells = _COLUMN_GAP.split(self.content)
        return len(cells) > 1 and (
            self.text[0] in "|│" or len(self.content.split()) < 4 * len(cells)
        )


def read_line(written: Passage) -> Line:
    quoting = None if written.text.startswith(">>> ") else _QUOTING.match(written.text)
    text = written.text[quoting.end() if quoting else 0 :]
    rest = text.lstrip().lstrip("\ufeff")
    start = len(written.text) - len(rest)
    indent = len(text[: len(text) - len(rest)].expandtabs(4).strip("\ufeff"))
    passage = written[start : start + len(rest.rstrip())]
    line = Line(passage, indent, quoting[0].count(">") if quoting else 0)
    for style, pattern in (("bullet", _BULLET), ("number", _NUMBER), ("letter", _LETTER)):
        if (match := pattern.match(line.text)) and line.text[match.end() :][:1] not in ",;":
            line.marker, line.style = match.end(), style
            line.ordinals = _ordinals((match.groupdict().get("label") or "").lower())
            break
    return line


def _ordinals(label: str) -> frozenset[int]:
    if label.isdigit():
        return frozenset([int(label)])
    ordinals = set()
    if label and label in _ROMAN:
        ordinals.add(_ROMAN.index(label))
    if len(label) == 1:
        ordinals.add(ord(label) - ord("a") + 1)
    return frozenset(ordinals)


def ends_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-24:]))


def has_several_sentences(text: str) -> bool:
    return bool(_INNER_STOP.search(text))


def is_prose(text: str) -> bool:
    """Whether a cell, or what may be code, holds a sentence or a long run of ordinary words."""
    words = text.split()
    if len(words) < 3 or len(_CODE_SIGN.findall(text)) > len(words) / 10:
        return False
    if has_several_sentences(text) or ends_sentence(text.rstrip()):
        return True
    common = sum(word in english.OPENERS or word in english.DANGLING for word in words)
    return len(words) >= 12 and common >= len(words) / 4
