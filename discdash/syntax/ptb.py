"""Read bracketed constituent trees: GUM's `.ptb`, the Penn Treebank's `.mrg`, a parser's output."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from discdash.errors import DiscdashError

MAX_DEPTH = 200
"""The deepest trees of the Penn Treebank and of GUM have under 50 levels."""

_BANNER = re.compile(r"^\*x\*.*$", re.MULTILINE)
_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")
_FUNCTION_TAG = re.compile(r"(?<=.)[-=|].*")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"},
    **{"\\/": "/", "\\*": "*", "``": '"', "''": '"'},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


@dataclass(frozen=True)
class Parse:
    """A tree without its traces, function tags and escapes."""

    forms: tuple[str, ...]
    tags: tuple[str, ...]
    brackets: str | None  # as `Sentence.brackets`; `None` for a failed parse, `(())`


@dataclass(slots=True)
class _Node:
    label: str
    children: list[str] = field(default_factory=list)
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
            open_nodes.append(_Node(_plain_label(label)))
        elif not open_nodes or (tag is None and piece[0] != ")"):
            raise problem(piece.start(), f"{piece[0][:30]!r} stands outside any (TAG word) pair")
        elif tag == "-NONE-":
            open_nodes[-1].has_trace = True
        elif tag is not None:
            forms.append(unescape(word))
            tags.append(tag)
            open_nodes[-1].children.append(f"({tag})")
        else:
            node = open_nodes.pop()
            if not open_nodes:
                yield Parse(tuple(forms), tuple(tags), _rooted(node))
                forms, tags = [], []
            elif node.children:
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
    if top.label in ("", "ROOT", "TOP", "S1"):
        top.label = "ROOT"
        return top.brackets()
    return f"(ROOT {top.brackets()})"
