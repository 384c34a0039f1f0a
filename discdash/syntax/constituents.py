"""Penn Treebank constituent trees, derived by rules from UD dependencies and PTB tags.

Each word's phrase is built from its dependents' phrases, deepest words first. Punctuation is set
aside meanwhile, since the two frameworks attach it differently.
"""

from dataclasses import replace

from discdash.syntax.heads import PUNCTUATION_TAGS
from discdash.syntax.phrases import Node, phrase_of
from discdash.syntax.sentence import ROOT, Sentence
from discdash.syntax.tree import Tree

VERSION = 1
"""Part of the identity of predicted syntax: raise it when the rules change."""

_MAX_DEPTH = 40  # deeper words are lifted, which keeps recursion over the tree safe
_WORD_TAGS = (
    "$ # ADD AFX CC CD DT EX FW GW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR "
    "RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX"
)
PTB_TAGS = PUNCTUATION_TAGS | set(_WORD_TAGS.split())


def with_brackets(sentence: Sentence) -> Sentence:
    return replace(sentence, brackets=_derive_brackets(sentence))


def _derive_brackets(sentence: Sentence) -> str | None:
    """The tree in stored form, or `None` if the sentence lacks dependencies or PTB tags."""
    tags, relations = sentence.xpos, sentence.deprels
    if not (tags and relations and sentence.heads) or not PTB_TAGS.issuperset(tags):
        return None
    leaves = [Tree(tag, at, at + 1) for at, tag in enumerate(tags)]
    kept = [at for at, tag in enumerate(tags) if tag not in PUNCTUATION_TAGS]
    if not kept:
        return Tree("ROOT", 0, len(tags), [Tree("FRAG", 0, len(tags), leaves)]).to_brackets()
    heads = _projective_heads(sentence.heads, kept)
    bracketed = {head for head, tag in zip(sentence.heads, tags, strict=True) if tag == "-LRB-"}
    nodes = {
        at: Node(leaves[at], sentence.forms[at].lower(), relations[at], at in bracketed)
        for at in kept
    }
    for at in kept:
        if heads[at] != ROOT:
            nodes[at].head = nodes[heads[at]]
            nodes[heads[at]].dependents.append(nodes[at])
    order = [nodes[at] for at in kept if heads[at] == ROOT]
    for node in order:
        order.extend(node.dependents)
    for node in reversed(order):
        node.phrase = phrase_of(node)
    top = order[0].phrase
    tree = top[0] if len(top) == 1 and top[0].children else Tree("FRAG", 0, len(tags), top)
    for leaf in leaves:
        if leaf.label in PUNCTUATION_TAGS:
            _insert_punctuation(tree, leaf)
    return Tree("ROOT", 0, len(tags), [tree]).to_brackets()


def _projective_heads(original: tuple[int, ...], kept: list[int]) -> dict[int, int]:
    """Heads for one projective tree over the kept words. Crossing arcs are lifted."""
    chosen = set(kept)
    heads = {}
    for at in kept:
        head = original[at]
        while head != ROOT and head not in chosen:
            head = original[head]
        heads[at] = head
    root, *other_roots = (at for at in kept if heads[at] == ROOT)
    heads.update(dict.fromkeys(other_roots, root))

    def ancestors(at: int) -> list[int]:
        chain = []
        while (at := heads[at]) != ROOT:
            chain.append(at)
        return chain

    for at in kept:
        if len(chain := ancestors(at)) > _MAX_DEPTH:
            heads[at] = chain[-_MAX_DEPTH]
    while True:
        above = {at: set(ancestors(at)) for at in kept}
        crossing = [
            at
            for at, head in heads.items()
            if head not in (ROOT, root)
            and any(
                head not in above[between]
                for between in range(min(at, head) + 1, max(at, head))
                if between in chosen
            )
        ]
        if not crossing:
            return heads
        for at in crossing:
            heads[at] = heads[heads[at]]


def _insert_punctuation(tree: Tree, mark: Tree) -> None:
    """Attach a mark to the lowest node that surrounds it, and a bracket to its PRN."""

    def holds(node: Tree) -> bool:
        fence = {"-LRB-": node.start - 1, "-RRB-": node.end}.get(mark.label)
        return node.start < mark.start < node.end or (node.label == "PRN" and mark.start == fence)

    while inner := list(filter(holds, tree.children)):
        tree = inner[0]
    tree.children.insert(sum(each.start < mark.start for each in tree.children), mark)
