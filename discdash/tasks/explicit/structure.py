"""A sentence's syntax in one shape, from either framework, so that features are written once."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from discdash.syntax.heads import collins_child
from discdash.syntax.sentence import ROOT, Sentence
from discdash.syntax.tree import Tree
from discdash.tasks.explicit.matching import is_word

_VERB_TAGS = ("V", "AUX", "MD")
# Phrases headed by what they introduce, so that no connective or auxiliary heads a clause.
_INTRODUCED = {"SBAR": ("S", "SINV", "SQ"), "PP": ("S", "SBAR"), "VP": ("VP",)}


class Phrase(NamedTuple):
    size: int
    label: str
    head: int


@dataclass(frozen=True, slots=True)
class Structure:
    """The sentence's words, numbered without its punctuation."""

    tokens: list[int]  # each word's position in the sentence
    marks: list[str]  # the punctuation before each word, then that after the last
    words: list[str]
    lemmas: list[str]
    tags: list[str]
    verbs: list[bool]
    heads: list[int]
    relations: list[str]
    depths: list[int]
    opens: list[Phrase]  # the largest phrase that starts at each word
    closes: list[Phrase]  # and that ends with it

    def __len__(self) -> int:
        return len(self.tokens)


def structure_of(sentence: Sentence, syntax: str) -> Structure:
    """Build a sentence's `Structure`. A missing layer of syntax is read as blank."""
    forms = [form.lower() for form in sentence.forms]
    tokens = [at for at, form in enumerate(forms) if is_word(form)]
    bounds = zip([-1, *tokens], [*tokens, len(forms)], strict=True)
    marks = ["".join(forms[before + 1 : after])[:3] for before, after in bounds]
    lemmas = [lemma.lower() for lemma in sentence.lemmas or forms]
    blank = ("_",) * len(forms)
    if syntax == "ptb":
        tags: Sequence[str] = sentence.xpos or blank
        heads, relations, phrases = _from_constituents(sentence.tree, len(forms))
    else:
        tags = list(map(_with_ending, sentence.upos or blank, forms, lemmas))
        heads = list(sentence.heads or [ROOT] * len(forms))
        relations = list(sentence.deprels or blank)
        phrases = _subtrees(heads, relations, tokens)

    number = {token: at for at, token in enumerate(tokens)}
    opens = [Phrase(0, "none", at) for at in range(len(tokens))]
    closes = opens.copy()
    for start, end, label, head in phrases:
        first, last = bisect_left(tokens, start), bisect_left(tokens, end) - 1
        if first <= last:
            phrase = Phrase(last - first + 1, label, number.get(head, first))
            opens[first] = max(opens[first], phrase, key=attrgetter("size"))
            closes[last] = max(closes[last], phrase, key=attrgetter("size"))
    word_heads = [number.get(heads[token], ROOT) for token in tokens]
    return Structure(
        tokens=tokens,
        marks=marks,
        words=[forms[at] for at in tokens],
        lemmas=[lemmas[at] for at in tokens],
        tags=[tags[at] for at in tokens],
        verbs=[tags[at].startswith(_VERB_TAGS) for at in tokens],
        heads=word_heads,
        relations=[relations[at] for at in tokens],
        depths=[len(ancestors(word_heads, at)) for at in range(len(tokens))],
        opens=opens,
        closes=closes,
    )


def ancestors(heads: Sequence[int], word: int) -> list[int]:
    """From the word's head up to the root."""
    found: list[int] = []
    while (word := heads[word]) != ROOT and len(found) < len(heads):
        found.append(word)
    return found


def _with_ending(tag: str, form: str, lemma: str) -> str:
    """Add an inflected verb's last letter to its UD tag, to tell `leaving` from `leaves`."""
    return f"{tag}-{form[-1:]}" if tag == "VERB" and form != lemma else tag


_Spanned = tuple[int, int, str, int]  # a phrase's start, end, label and head, in tokens


def _subtrees(heads: list[int], relations: list[str], tokens: list[int]) -> list[_Spanned]:
    starts, ends = list(range(len(heads))), list(range(1, len(heads) + 1))
    for token in tokens:
        for above in ancestors(heads, token):
            starts[above], ends[above] = min(starts[above], token), max(ends[above], token + 1)
    return [(starts[at], ends[at], relations[at], at) for at in tokens]


def _from_constituents(
    tree: Tree | None, length: int
) -> tuple[list[int], list[str], list[_Spanned]]:
    """A word's relation is the largest phrase that it heads, and the phrase above that."""
    heads, relations = [ROOT] * length, ["root"] * length
    if tree is None or tree.end != length:
        return heads, relations, []
    nodes, head_of = list(tree.nodes()), dict[Tree, int]()
    for node in reversed(nodes):
        head_of[node] = head = head_of[_head_child(node)] if node.children else node.start
        for child in node.children:
            if head_of[child] != head:
                heads[head_of[child]], relations[head_of[child]] = head, _label(child)
    return heads, relations, [(n.start, n.end, _label(n), head_of[n]) for n in nodes[1:]]


def _head_child(node: Tree) -> Tree:
    introduced = _INTRODUCED.get(node.label, ())
    return next((c for c in node.children if c.label in introduced), None) or collins_child(node)


def _label(node: Tree) -> str:
    return f"{node.label} in {node.parent.label}" if node.parent else node.label
