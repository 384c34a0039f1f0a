"""From a text to a document of sentences whose words know their place in that text."""

from collections.abc import Iterable, Iterator

from discdash.corpus.model import Document
from discdash.reading.accounting import Omissions
from discdash.reading.blocks import find_blocks
from discdash.reading.cleaning import SPACE_IN_WORD, clean
from discdash.reading.hyphens import Hyphens
from discdash.reading.source import Block, BlockKind, Source
from discdash.syntax.parser import Parser
from discdash.syntax.sentence import Sentence
from discdash.syntax.splitting import CITATION_MARK, MISSING_SPACE, split_sentences

_MAX_FORM = 200  # the parser and the models see no more of a word than this
# A block of these kinds starts no new paragraph if it follows one of those.
_GOES_ON_AFTER: dict[BlockKind, tuple[BlockKind, ...]] = {
    "item": ("item",),
    "line": ("paragraph", "turn", "line"),
}


def segment(source: Source, parser: Parser, language: str = "en") -> Document:
    """As `read_document`, but nothing is checked or refused."""
    omissions = Omissions()
    blocks = list(clean_blocks(source, language, omissions))
    return document_of(source, blocks, parser, language, omissions)


def clean_blocks(source: Source, language: str, omissions: Omissions) -> Iterator[Block]:
    """The blocks that have words, each as one line, and the breaks between them."""
    hyphens = Hyphens(source.text, language)
    for kind, written in find_blocks(source, omissions):
        passage = omissions.cut(clean(hyphens.mend(written)), CITATION_MARK, "citation mark")
        if kind == "break" or any(map(str.isalnum, passage.text)):
            yield Block(kind, passage)


def document_of(
    source: Source, blocks: Iterable[Block], parser: Parser, language: str, omissions: Omissions
) -> Document:
    sentences: list[Sentence] = []
    headings: list[int] = []
    offsets, paragraph_starts = [], []
    before: BlockKind = "break"
    for kind, passage in blocks:
        first, text = len(sentences), passage.text
        if text and before not in _GOES_ON_AFTER.get(kind, ()):
            paragraph_starts.append(first)
        for words in split_sentences(text, parser, language):
            forms = tuple(form[:_MAX_FORM].replace(SPACE_IN_WORD, " ") for form, _, _ in words)
            glued = (at for at, (_, _, end) in enumerate(words) if _is_glued(text, end))
            sentences.append(Sentence(forms, glued=frozenset(glued)))
            offsets += [passage.original_span(start, end) for _, start, end in words]
        if kind == "heading":
            headings += range(first, len(sentences))
        before = kind
    return Document(
        "text",
        "",
        tuple(sentences),
        text=source.text,
        offsets=tuple(offsets),
        paragraph_starts=tuple(paragraph_starts),
        headings=tuple(headings),
        left_out=omissions.left_out(source.text, offsets),
    )


def _is_glued(text: str, end: int) -> bool:
    return bool(text[end : end + 1].strip()) and not MISSING_SPACE.match(text, end)
