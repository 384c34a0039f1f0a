"""From a text to a document of sentences whose words know their place in that text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from discdash.corpus.model import Document
from discdash.pipeline.text.cleaning import clean
from discdash.pipeline.text.source import Source
from discdash.syntax.parser import Parser, Word
from discdash.syntax.sentence import Sentence

MAX_SENTENCE_WORDS = 150  # a longer run with no sentence end is cut into equal parts
_MAX_FORM = 200  # the parser and the models see no more of a word than this


def segment(source: Source, parser: Parser, language: str = "en") -> Document:
    """Paragraphs, headings, sentences and words; nothing is tagged or parsed."""
    cleaned = clean(source.text)
    sentences: list[Sentence] = []
    offsets, paragraph_starts = [], []
    for words in _bounded(parser.words(cleaned.text)):
        if not sentences or cleaned.text[words[0][1] - 1] == "\n":
            paragraph_starts.append(len(sentences))
        ends = (at for at, (_, _, end) in enumerate(words) if cleaned.text[end : end + 1].strip())
        forms = tuple(form[:_MAX_FORM] for form, _, _ in words)
        sentences.append(Sentence(forms, glued=frozenset(ends)))
        offsets += [cleaned.original_span(start, end) for _, start, end in words]
    return Document(
        "text",
        "",
        tuple(sentences),
        text=source.text,
        offsets=tuple(offsets),
        paragraph_starts=tuple(paragraph_starts),
    )


def _bounded(sentences: Iterable[list[Word]]) -> Iterator[list[Word]]:
    for words in sentences:
        parts = -(-len(words) // MAX_SENTENCE_WORDS)
        for start, end in pairwise(len(words) * part // parts for part in range(parts + 1)):
            yield words[start:end]
