"""From raw text to a parsed document whose words know their place in that text."""

from dataclasses import dataclass, replace

from discdash.corpus.model import Document, Span
from discdash.pipeline.text.segmenting import segment
from discdash.pipeline.text.source import Source
from discdash.progress import Progress, silent
from discdash.syntax.parser import Parser


@dataclass(frozen=True)
class ParsedText:
    document: Document
    offsets: tuple[tuple[int, int], ...]  # per word, its characters in the text as given

    def characters(self, span: Span) -> tuple[int, int]:
        return self.offsets[span[0]][0], self.offsets[span[1] - 1][1]


def parse_text(text: str, parser: Parser, progress: Progress = silent) -> ParsedText:
    document = segment(Source(text), parser)
    sentences = []
    for at, words in enumerate(document.sentences):
        progress(at / len(document.sentences), "Parsing")
        [sentence] = parser.parse_tokens([words.forms])
        sentences.append(replace(sentence, glued=words.glued))
    return ParsedText(Document("text", "", tuple(sentences)), document.offsets)
