"""Read a source as a document of sentences, and refuse what cannot be analysed."""

import re

from discdash.corpus.language import evident_language
from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.reading.accounting import MARKUP, Omissions
from discdash.reading.blocks import EMBEDDED_FILE
from discdash.reading.formats import markup_of, refuse_unread_format
from discdash.reading.language import is_foreign_paragraph, looks_english
from discdash.reading.segmenting import clean_blocks, document_of
from discdash.reading.source import Block, Source
from discdash.syntax.parser import Parser

MAX_CHARACTERS = 1_000_000

_BOILERPLATE = 100_000  # characters that a text may have besides its prose
_LETTER = re.compile(r"[^\W\d_]")
_NOT_SHOWN = re.compile(r"(?is)<(script|style|svg)\b.*?(?:</\1>|\Z)|<[^<>]*>|\s{2,}")


def read_document(
    source: Source,
    parser: Parser,
    language: str = "en",
    name: str = "The text",
    limit: int = MAX_CHARACTERS,
    check_language: bool = True,
) -> Document:
    """Sentences and words, and the spans that were left out. Nothing is tagged or parsed.

    A text is refused if it has no prose or more than `limit` characters of it. For English,
    paragraphs in other languages are left out, and `check_language` also tests the rest.
    """
    if not _LETTER.search(source.text):
        state = "has no words" if source.text.strip() else "is empty"
        raise DiscdashError(f"{name} {state}. Give at least one sentence.")
    if not source.markup:
        refuse_unread_format(source.text, name)
    _refuse_if_far_too_long(source, name, limit)
    omissions = Omissions()
    blocks = list(clean_blocks(source, language, omissions))
    if not any(_LETTER.search(block.passage.text) for block in blocks):
        reasons = ", ".join(sorted({span.reason for span in omissions.spans})) or MARKUP
        raise DiscdashError(f"{name} has no prose: all of it was left out ({reasons}).")
    if (size := sum(len(block.passage.text) for block in blocks)) > limit:
        raise _too_long(name, size, limit)
    if language == "en":
        blocks = _english_blocks(blocks, name, check_language, omissions)
    return document_of(source, blocks, parser, language, omissions)


def _refuse_if_far_too_long(source: Source, name: str, limit: int) -> None:
    """A rough count, so that a huge file is refused before the work of reading it."""
    markup, size = markup_of(source), len(source.text)
    allowed = (limit + _BOILERPLATE) * (1 if markup == "plain" else 3)
    if size > allowed:
        unseen = _NOT_SHOWN if markup == "html" else EMBEDDED_FILE
        size -= sum(match.end() - match.start() for match in unseen.finditer(source.text))
    if size > allowed:
        raise _too_long(name, size, limit)


def _too_long(name: str, size: int, limit: int) -> DiscdashError:
    return DiscdashError(
        f"{name} has {size:,} characters, and the limit is {limit:,}. Split it into shorter texts."
    )


def _english_blocks(
    blocks: list[Block], name: str, check_rest: bool, omissions: Omissions
) -> list[Block]:
    kept, foreign_size = [], 0
    for block in blocks:
        if is_foreign_paragraph(block.passage.text):
            omissions.add(block.passage, "another language")
            foreign_size += len(block.passage.text)
        else:
            kept.append(block)
    rest = " ".join(block.passage.text for block in kept)
    # What remains of a foreign text is its headings and its shortest lines.
    is_remnant = foreign_size > 3 * len(rest) and evident_language(rest) != "en"
    if is_remnant or (check_rest and not looks_english(rest)):
        raise DiscdashError(
            f"{name} does not look like English, the only language of the shipped models. For "
            "another language, add a parser, train a run on a corpus of it, and use that run."
        )
    return kept
