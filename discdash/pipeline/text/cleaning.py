"""Text as the parser expects it, with the way back to the text as given."""

import re
import unicodedata
from array import array
from dataclasses import dataclass

_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑", "-"),
    "…": "...",
}
_EMOJI = (
    "\U0001f000-\U0001faff\u2300-\u23ff\u25a0-\u27bf\u2934\u2935\u2b00-\u2bff"
    "\u203c\u2049\u3030\u303d\u3297\u3299"
)
# Controls, soft hyphens, zero-width and direction marks, emoji modifiers, and lone surrogates.
_INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u206f\u20e3"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
)
_PIECE = re.compile(
    rf"(?P<gap>[\s{_EMOJI}{_INVISIBLE}]+)"
    r"|(?P<plain>[!-~]+(?![\u0300-\u036f]))"
    r"|.[\u0300-\u036f]{0,8}",
    re.DOTALL,
)
_LINE_END = re.compile("\r{0,2}\n|[\r\x0b\x0c\x85\u2028]")
_SEPARATES = re.compile(rf"[\s{_EMOJI}]")
_CLOSES = re.compile(rf"[.,;:!?…)\]”’]|(?<=[{_EMOJI}])['\"](?:\s|\Z)")


@dataclass(frozen=True)
class CleanText:
    text: str
    starts: "array[int]"  # per character of `text`, its span in the text as given
    ends: "array[int]"

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


def clean(given: str) -> CleanText:
    """Straighten quotes, drop emoji, unwrap lines, and part paragraphs by one empty line."""
    pieces: list[str] = []
    starts, ends = array("q"), array("q")
    for match in _PIECE.finditer(given):
        start, end = match.span()
        if match["plain"]:
            pieces.append(match[0])
            starts.extend(range(start, end))
            ends.extend(range(start + 1, end + 1))
            continue
        if match["gap"]:
            piece = _gap(match, given) if pieces and end < len(given) else ""
        else:
            piece = _PLAIN.get(match[0]) or _composed(match[0])
        if piece:
            pieces.append(piece)
            starts.extend([start] * len(piece))
            ends.extend([end] * len(piece))
    return CleanText("".join(pieces), starts, ends)


def _gap(match: re.Match[str], given: str) -> str:
    gap = match[0]
    if gap == " ":
        return gap
    if len(_LINE_END.findall(gap)) > 1 or "\u2029" in gap:
        return "\n\n"
    start, end = match.span()
    if gap.isspace():
        # Lines are also wrapped after the hyphen of a compound.
        word_goes_on = re.fullmatch(r"[^\W\d]-[^\W\d]", given[start - 2 : start] + given[end])
        return "" if word_goes_on and _LINE_END.search(gap) else " "
    if not gap[-1].isspace() and _CLOSES.match(given, end):
        return ""  # "fun 🎉!" reads as "fun!"
    if not gap[0].isspace() and given[start - 1] in "“‘([":
        return ""
    return " " * bool(_SEPARATES.search(gap))


def _composed(character: str) -> str:
    """Accents joined to their letters; ligatures and full-width letters spelt out."""
    spelt_out = "\ufb00" <= character <= "\ufb06" or "\uff01" <= character <= "\uff5e"
    return unicodedata.normalize("NFKC" if spelt_out else "NFC", character)
