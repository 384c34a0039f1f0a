"""A text to analyse, what is known about its format, and the blocks that it is made of."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from discdash.reading.passage import Passage

Kind = Literal["paragraph", "heading", "item", "line", "code", "table", "break"]
"""An item goes on with the item before it, and a line with any prose. A break parts two lists."""

MARKUPS = ("plain", "markdown", "html")
"""What a text can be taken for."""

PROSE: tuple[Kind, ...] = ("paragraph", "heading", "item", "line")


class Block(NamedTuple):
    kind: Kind
    passage: Passage = Passage.at("")


@dataclass(frozen=True)
class Source:
    text: str  # as given, or as extracted from a .docx or a PDF
    markup: str = ""  # plain, markdown or html; without one, the text itself tells
    extracted: bool = False
    notes: tuple[str, ...] = ()  # what the user should be told about how it was read
    layout: tuple[tuple[Kind, int, int], ...] = ()  # the blocks that an extracted text came in


def extracted_source(blocks: list[tuple[Kind, str]], notes: tuple[str, ...] = ()) -> Source:
    """The blocks' texts with an empty line between each two."""
    texts: list[str] = []
    layout, start = [], 0
    for kind, text in blocks:
        layout.append((kind, start, start + len(text)))
        if text:
            texts.append(text)
            start += len(text) + 2
    return Source("\n\n".join(texts), "plain", True, notes, tuple(layout))
