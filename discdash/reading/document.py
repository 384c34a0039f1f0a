"""The one way from a source to a document of sentences."""

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.reading import checks
from discdash.reading.blocks import markup_of
from discdash.reading.segmenting import segment
from discdash.reading.source import Source
from discdash.syntax.parser import Parser

MAX_CHARACTERS = 1_000_000


def read_document(
    source: Source,
    parser: Parser,
    language: str = "en",
    name: str = "The text",
    limit: int = MAX_CHARACTERS,
    check_language: bool = True,
) -> Document:
    """Sentences and words, and the spans that were left out. Nothing is tagged or parsed.

    A text that has no prose, more than `limit` characters of it, or another language is refused.
    """
    is_page = (source.markup or markup_of(source.text)) == "html"
    checks.require_within_limit(source.text, name, MAX_CHARACTERS if is_page else limit)
    checks.require_words(source.text, name)
    document = segment(source, parser, language)
    prose = " ".join(document.forms)
    if not any(map(str.isalpha, prose)):
        raise DiscdashError(f"{name} has no prose: code, tables and addresses are passed over.")
    if check_language and language == "en":
        checks.require_english(prose, name)
    checks.require_within_limit("".join(document.forms), name, limit)
    return document
