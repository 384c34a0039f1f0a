"""From a text to a document of sentences whose words know their place in that text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from discdash.corpus.model import Document
from discdash.reading.blocks import find_blocks
from discdash.reading.cleaning import clean
from discdash.reading.hyphens import Hyphens
from discdash.reading.passage import Passage
from discdash.reading.sentences import english_sentences, spaced
from discdash.reading.source import PROSE, Kind, Source
from discdash.syntax.parser import Parser, Word
from discdash.syntax.sentence import Sentence

MAX_SENTENCE_WORDS = 150  # a longer run with no sentence end is cut into equal parts
_MAX_FORM = 200  # the parser and the models see no more of a word than this


def segment(source: Source, parser: Parser, language: str = "en") -> Document:
    """Paragraphs, headings, sentences and words; nothing is tagged or parsed."""
    sentences: list[Sentence] = []
    headings: list[int] = []
    offsets, paragraph_starts = [], []
    for kind, opens_paragraph, passage in _prose(source, language):
        first, text = len(sentences), passage.text
        found = parser.words(text)
        for words in _bounded(english_sentences(text, found) if language == "en" else found):
            forms = tuple(form[:_MAX_FORM] for form, _, _ in words)
            glued = (at for at, (_, _, end) in enumerate(words) if text[end : end + 1].strip())
            sentences.append(Sentence(forms, glued=frozenset(glued)))
            offsets += [passage.original_span(start, end) for _, start, end in words]
        if opens_paragraph:
            paragraph_starts.append(first)
        if kind == "heading":
            headings += range(first, len(sentences))
    return Document(
        "text",
        "",
        tuple(sentences),
        text=source.text,
        offsets=tuple(offsets),
        paragraph_starts=tuple(paragraph_starts),
        headings=tuple(headings),
    )


def _prose(source: Source, language: str) -> Iterator[tuple[Kind, bool, Passage]]:
    """Each block that has words: its kind, whether it starts a paragraph, and its clean text."""
    hyphens = Hyphens(source.text, language)
    before: Kind = "break"
    for kind, written in find_blocks(source):
        if kind not in PROSE:
            # Code or a table within a list does not end the list.
            before = before if before == "item" and kind != "break" else "break"
            continue
        passage = clean(hyphens.mend(written))
        if any(map(str.isalnum, passage.text)):
            goes_on = kind == before == "item" or (kind == "line" and before in ("paragraph", kind))
            yield kind, not goes_on, spaced(passage) if language == "en" else passage
            before = kind


def _bounded(sentences: Iterable[list[Word]]) -> Iterator[list[Word]]:
    for words in sentences:
        parts = -(-len(words) // MAX_SENTENCE_WORDS)
        for start, end in pairwise(len(words) * part // parts for part in range(parts + 1)):
            yield words[start:end]
