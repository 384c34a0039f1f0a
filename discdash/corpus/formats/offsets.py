"""Relations given as character offsets, and the text that they point into."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from discdash.corpus.formats.alignment import align_trees, boundary_fit, paragraph_starts, tokenize
from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.tokenizing import Segmenter
from discdash.corpus.limits import MAX_DOCUMENT_CHARS
from discdash.corpus.model import Span
from discdash.corpus.raw_text import tokens_in
from discdash.corpus.report import Place

_GOOD_FIT = 0.9
_NOT_TEXT = re.compile(r"\ufeff|(?<!\S)\.START(?!\S)")


@dataclass
class OffsetRelation:
    """A relation whose parts are, in order, Arg1, Arg2 and the connective."""

    place: Place
    type: str
    senses: Sequence[str]
    connective: str
    parts: list[list[Span]]
    quotes: Sequence[str] = ()  # each part's text, where the format repeats it
    source_fields: tuple[str, ...] = ()


@dataclass
class MarkedText:
    id: str
    place: Place
    marks: list[OffsetRelation] = field(default_factory=list)
    text: str = ""
    split: str = ""
    is_rebuilt: bool = False  # from quotes, so its line breaks say nothing of paragraphs


def raw_files(reading: Reading) -> dict[str, list[SourceFile]]:
    """The files that may be raw text, by their name without its extension."""
    files: dict[str, list[SourceFile]] = {}
    for file in reading.of_kind(Kind.TEXT, Kind.TREES):
        if file.path.suffix.lower() not in (".mrg", ".ptb"):
            files.setdefault(document_name(file), []).append(file)
    return files


def document_name(file: SourceFile) -> str:
    return re.sub(r"\.(txt|ann|pipe|raw|gold)$", "", file.path.name, flags=re.IGNORECASE)


def raw_text(file: SourceFile, marks: Sequence[OffsetRelation], reading: Reading) -> str:
    """Offsets count characters, with a byte-order mark as one and CRLF as one."""
    if file.size > MAX_DOCUMENT_CHARS:
        raise Place(file.name).error(
            f"past the limit of {MAX_DOCUMENT_CHARS:,} characters for a document", "Split it."
        )
    written = file.decoded()
    if file.head(3) == codecs.BOM_UTF8:
        written = f"\ufeff{written}"
    spans = [span for mark in marks for part in mark.parts for span in part]
    text = written.replace("\r\n", "\n")
    if (fit := boundary_fit(text, spans)) < _GOOD_FIT:
        # Saving the file again may have added or dropped the mark, or changed the line ends.
        bare = text.removeprefix("\ufeff")
        for other in (bare, "\ufeff" + bare, written, bare.replace("\n", "\r\n")):
            if boundary_fit(other, spans) >= _GOOD_FIT:
                return other
        reading.report.flaw(
            "Texts that may not be those annotated, or whose offsets do not count characters",
            f"{file.name}: only {fit:.0%} of the spans fall on word boundaries",
        )
    return text


def text_from_quotes(marks: Sequence[OffsetRelation], reading: Reading) -> str:
    """Stand in for missing raw text by laying each quoted part at its offsets."""
    reading.note(
        "Documents that came without their text were rebuilt from their arguments and "
        "connectives. Words outside these are missing, which makes connectives easier to find."
    )
    known: dict[int, str] = {}
    unplaced = [mark for mark in marks if not _place_quotes(mark, known)]
    pieces, end = [], 0
    for position in sorted(known):
        gap = position - end
        opens_sentence = gap > 1 and known[position].isupper()
        pieces.append(("\n" if opens_sentence else " ") * gap + known[position])
        end = position + 1
    for mark in unplaced:  # its offsets contradict its text or other rows: it stands on its own
        parts: list[list[Span]] = [[], [], []]
        for index in (0, 2, 1):
            if quote := mark.quotes[index].strip():
                gap_text = " " if index == 1 and parts[2] else "\n\n"
                pieces.append(gap_text + quote)
                end += len(pieces[-1])
                parts[index] = [(end - len(quote), end)]
        mark.parts = parts
    return "".join(pieces)


def _place_quotes(mark: OffsetRelation, known: dict[int, str]) -> bool:
    """Add the quotes' characters to `known`, unless they contradict it or their own spans."""
    added: dict[int, str] = {}
    for spans, quote in zip(mark.parts, mark.quotes, strict=True):
        joined = sum(end - start for start, end in spans) + max(len(spans) - 1, 0)
        if len(quote) != joined or any(end > MAX_DOCUMENT_CHARS for _, end in spans):
            return False
        cursor = 0
        for start, end in spans:
            for position, char in enumerate(quote[cursor : cursor + end - start], start):
                char = " " if char.isspace() else char
                if added.setdefault(position, known.get(position, char)) != char:
                    return False
            cursor += end - start + 1
    known.update(added)
    return True


def drafts_from(texts: Sequence[MarkedText], reading: Reading) -> list[Draft]:
    if not texts:
        return []
    segment = reading.segmenter([each.text for each in texts])
    return [_draft(each, segment, reading) for each in reading.each(texts)]


def _draft(marked: MarkedText, segment: Segmenter, reading: Reading) -> Draft:
    text = _NOT_TEXT.sub(lambda match: " " * len(match[0]), marked.text)  # offsets count these
    parses = reading.trees_of(marked.id)
    tokens = align_trees(text, parses) if parses else None
    if parses and not tokens:
        reading.report.flaw(
            "Documents whose trees do not match their text, and were left out", marked.id
        )
    sentences, offsets = tokens or tokenize(text, segment)

    def positions(spans: Sequence[Span]) -> list[int]:
        if any(end > len(text) for _, end in spans):
            return [len(offsets)]  # past the last token, so that `finish` skips the relation
        return tokens_in(offsets, [(start, end) for start, end in spans if start < end])

    entries = []
    for mark in marked.marks:
        arg1, arg2, signal = map(positions, mark.parts)
        written = " ".join(" ".join(text[start:end] for start, end in mark.parts[2]).split())
        connective = mark.connective.strip(" _") or written.lower()
        entry = DraftRelation(mark.place, mark.type, mark.senses, arg1, arg2, connective, signal)
        entry.source_fields = mark.source_fields
        entries.append(entry)
    draft = Draft(marked.id, marked.place, sentences, entries, split=marked.split)
    draft.text, draft.offsets = marked.text, offsets
    draft.paragraph_starts = () if marked.is_rebuilt else paragraph_starts(text, sentences, offsets)
    return draft
