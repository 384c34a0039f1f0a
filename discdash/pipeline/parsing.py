"""From raw text to a parsed document whose words know their place in that text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from discdash.corpus.model import Document, Span
from discdash.pipeline.cleaning import CleanText
from discdash.progress import Progress, silent
from discdash.syntax.parser import Parser, Word

MAX_SENTENCE_WORDS = 150  # a longer run with no sentence end is cut into equal parts
_MAX_FORM = 200  # the parser and the models see no more of a word than this


@dataclass(frozen=True)
class ParsedText:
    document: Document
    offsets: tuple[tuple[int, int], ...]  # per word, its characters in the text as given

    def characters(self, span: Span) -> tuple[int, int]:
        return self.offsets[span[0]][0], self.offsets[span[1] - 1][1]


def parse_text(cleaned: CleanText, parser: Parser, progress: Progress = silent) -> ParsedText:
    sentences, offsets = [], []
    for words in _bounded(parser.words(cleaned.text)):
        progress(words[0][1] / len(cleaned.text), "Parsing")
        [sentence] = parser.parse_tokens([[form[:_MAX_FORM] for form, _, _ in words]])
        ends = (at for at, (_, _, end) in enumerate(words) if cleaned.text[end : end + 1].strip())
        sentences.append(replace(sentence, glued=frozenset(ends)))
        offsets += [cleaned.original_span(start, end) for _, start, end in words]
    return ParsedText(Document("text", "", tuple(sentences)), tuple(offsets))


def _bounded(sentences: Iterator[list[Word]]) -> Iterator[list[Word]]:
    for words in sentences:
        parts = -(-len(words) // MAX_SENTENCE_WORDS)
        for start, end in pairwise(len(words) * part // parts for part in range(parts + 1)):
            yield words[start:end]
