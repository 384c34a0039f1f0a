"""Read bracketed constituent trees: GUM's `.ptb`, the Penn Treebank's `.mrg`, a parser's output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from discdash.errors import DiscdashError
from discdash.syntax.sentence import Sentence

MAX_DEPTH = 200
"""The deepest trees of the Penn Treebank and of GUM have under 50 levels."""

_BANNER = re.compile(r"^\*x\*.*$", re.MULTILINE)
_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")
_ROOT_LABELS = ("", "ROOT", "TOP", "S1")
_FUNCTION_TAG = re.compile(r"(?<=.)[-=|].*")
_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]",
    "\\/": "/", "\\*": "*", "``": '"', "''": '"',
}  # fmt: skip
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


class Extent(NamedTuple):
    """The words that a node of the tree as written covers; a trace covers none."""

    start: int
    end: int
    children: Sequence["Extent"] = ()


@dataclass(frozen=True)
class Parse:
    """A tree without its traces, function tags and escapes."""

    forms: tuple[str, ...]
    tags: tuple[str, ...]
    brackets: str | None  # as `Sentence.brackets`; `None` for a failed parse, `(())`
    extent: Extent

    def sentence(self) -> Sentence:
        return Sentence(self.forms, xpos=self.tags, brackets=self.brackets)

    def words_at(self, gorn_address: Sequence[int]) -> range | None:
        """The words under the node that these child indices lead to, traces counted as children."""
        node = self.extent
        for index in gorn_address:
            if index >= len(node.children):
                return None
            node = node.children[index]
        return range(node.start, node.end)


@dataclass(slots=True)
class _Node:
    label: str
    start: int
    children: list[str] = field(default_factory=list)
    extents: list[Extent] = field(default_factory=list)
    has_trace: bool = False

    def brackets(self) -> str:
        return f"({self.label} {' '.join(self.children)}{' *' if self.has_trace else ''})"


def unescape(word: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word)


def read_trees(text: str, source: str) -> Iterator[Parse]:
    """Each tree of a file, however it is spread over lines."""
    text = _BANNER.sub("", text)

    def problem(offset: int, cause: str) -> DiscdashError:
        line = text.count("\n", 0, offset) + 1
        return DiscdashError(f"{source}, line {line}: {cause}. Mend or remove this tree.")

    open_nodes: list[_Node] = []
    forms: list[str] = []
    tags: list[str] = []
    start = 0
    for piece in _PIECE.finditer(text):
        tag, word, label = piece.groups()
        if label is not None:
            if not open_nodes:
                start = piece.start()
            if len(open_nodes) >= MAX_DEPTH:
                raise problem(start, f"the tree is deeper than the limit of {MAX_DEPTH} levels")
            open_nodes.append(_Node(_plain_label(label), len(forms)))
        elif not open_nodes or (tag is None and piece[0] != ")"):
            raise problem(piece.start(), f"{piece[0][:30]!r} stands outside any (TAG word) pair")
        elif tag == "-NONE-":
            open_nodes[-1].has_trace = True
            open_nodes[-1].extents.append(Extent(len(forms), len(forms)))
        elif tag is not None:
            open_nodes[-1].extents.append(Extent(len(forms), len(forms) + 1))
            forms.append(unescape(word))
            tags.append(tag)
            open_nodes[-1].children.append(f"({tag})")
        else:
            node = open_nodes.pop()
            extent = Extent(node.start, len(forms), node.extents)
            if not open_nodes:
                is_wrapper = node.label in _ROOT_LABELS and len(node.extents) == 1
                top = node.extents[0] if is_wrapper else extent
                yield Parse(tuple(forms), tuple(tags), _rooted(node), top)
                forms, tags = [], []
                continue
            open_nodes[-1].extents.append(extent)
            if node.children:
                open_nodes[-1].children.append(node.brackets())
            else:
                open_nodes[-1].has_trace |= node.has_trace
    if open_nodes:
        raise problem(start, "the tree that starts here is never closed")


def _plain_label(label: str) -> str:
    return label if label.startswith("-") else _FUNCTION_TAG.sub("", label)


def _rooted(top: _Node) -> str | None:
    if not top.children:
        return None
    if top.label in _ROOT_LABELS:
        top.label = "ROOT"
        return top.brackets()
    return f"(ROOT {top.brackets()})"
