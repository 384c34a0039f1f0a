"""The one word that stands for an argument: its semantic head."""

from collections.abc import Sequence

from discdash.syntax.sentence import ROOT, Sentence
from discdash.syntax.tree import Tree

# Collins (1999), appendix A: the side to search from, then the labels in order of priority.
_COLLINS = {
    label: (side == "left", tuple(priorities))
    for label, side, *priorities in map(
        str.split,
        [
            "ADJP left NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
            "ADVP right RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
            "CONJP right CC RB IN",
            "FRAG right",
            "INTJ left",
            "LST right LS :",
            "NAC left NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
            "PP right IN TO VBG VBN RP FW",
            "PRN left",
            "PRT right RP",
            "QP left $ IN NNS NN JJ RB DT CD NCD QP JJR JJS",
            "RRC right VP NP ADVP ADJP PP",
            "S left TO IN VP S SBAR ADJP UCP NP",
            "SBAR left WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
            "SBARQ left SQ S SINV SBARQ FRAG",
            "SINV left VBZ VBD VBP VB MD VP S SINV ADJP NP",
            "SQ left VBZ VBD VBP VB MD VP SQ",
            "UCP right",
            "VP left TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
            "WHADJP left CC WRB JJ ADJP",
            "WHADVP right CC WRB",
            "WHNP left WDT WP WP$ WHADJP WHPP WHNP",
            "WHPP right IN TO FW",
        ],
    )
}
# Noun phrases have rules of their own: the first child from that side with any of the labels.
_NOUN_PHRASE = [
    (False, {"NN", "NNP", "NNPS", "NNS", "NX", "NML", "POS", "JJR"}),
    (True, {"NP"}),
    (False, {"$", "ADJP", "PRN"}),
    (False, {"CD"}),
    (False, {"JJ", "JJS", "RB", "QP"}),
]
PUNCTUATION_TAGS = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
_CLAUSES = frozenset({"S", "SINV", "SQ", "SBARQ"})
_BE = frozenset({"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "ai"})
_HAVE = frozenset({"have", "has", "had", "having", "'ve"})


def argument_head(
    pieces: Sequence[tuple[Sentence, Sequence[int]]], framework: str
) -> tuple[Sentence, int]:
    """The head of an argument that may run over several sentences."""
    heads = [(*_ranked_head(*piece, framework), piece[0]) for piece in pieces]
    _, position, sentence = min(heads, key=lambda head: head[0])
    return sentence, position


def _ranked_head(
    sentence: Sentence, positions: Sequence[int], framework: str
) -> tuple[tuple[bool, int], int]:
    """The best head and its rank: lower is better, and the earlier word wins a tie."""
    if framework == "ptb" and sentence.tree is not None:
        found = _subtree_heads(sentence.tree, sentence.forms, set(positions))
    elif sentence.heads is not None:
        found = [(_depth(sentence.heads, at), at) for at in positions]
    else:
        found = [(len(sentence), at) for at in positions]
    return min(((not any(map(str.isalnum, sentence.forms[at])), rank), at) for rank, at in found)


def _depth(heads: Sequence[int], position: int) -> int:
    depth = 0
    while heads[position] != ROOT and depth < len(heads):
        position, depth = heads[position], depth + 1
    return depth


def _subtree_heads(tree: Tree, forms: Sequence[str], inside: set[int]) -> list[tuple[int, int]]:
    """The heads of the argument's subtrees: the largest nodes whose head is in the argument.

    A clause thus stays whole when only its connective or an embedded argument is cut out.
    """
    first, last = min(inside), max(inside)
    found, pending = [], list(tree.children or [tree])
    while pending:
        node = pending.pop()
        if node.end <= first or node.start > last:
            continue
        head = node
        while head.children:
            head = _semantic_child(head, forms)
        if head.start in inside:
            found.append((_subtree_rank(node), head.start))
        else:
            pending.extend(node.children)
    return found


def _subtree_rank(node: Tree) -> int:
    """Independent clauses, then what is left of other clauses, then phrases, then lone words."""
    if node.label in _CLAUSES and not any(up.label in ("SBAR", "PP") for up in node.ancestors()):
        return 0
    if node.label in _CLAUSES or node.label in ("SBAR", "VP"):
        return 1
    return 2 if node.children else 3


def collins_child(node: Tree) -> Tree:
    """The child that heads a node by Collins's rules."""
    children = [each for each in node.children if each.label not in PUNCTUATION_TAGS]
    children = children or node.children
    if node.label in ("NP", "NX", "NML"):
        searches, default = _NOUN_PHRASE, children[-1]
    else:
        from_left, priorities = _COLLINS.get(node.label, (True, ()))
        searches = [(from_left, {label}) for label in priorities]
        default = children[0 if from_left else -1]
    for from_left, labels in searches:
        for child in children if from_left else reversed(children):
            if child.label in labels:
                return child
    return default


def _semantic_child(node: Tree, forms: Sequence[str]) -> Tree:
    """Collins's head child, or the predicate that it merely introduces."""
    head = collins_child(node)
    at = node.children.index(head)
    following = node.children[at + 1 :]
    if node.label == "SBAR":
        return _first(following, _CLAUSES) or head
    if node.label in ("VP", "SQ", "SINV") and not head.children:
        return _predicate(forms[head.start].lower().replace("’", "'"), following) or head
    return _first_conjunct(node.children[:at]) or head


def _predicate(verb: str, following: list[Tree]) -> Tree | None:
    if _first(following, {"CC"}):
        return None
    if lower_verb := _first(following, {"VP"}):
        return lower_verb
    if verb in _BE:  # from the right, since the subject comes first in a question
        return _first(following, {"ADJP"}) or _first(following[::-1], {"NP"})
    clause = _first(following[:1], {"S"})
    if verb in _HAVE and clause and clause.leaves()[0].label == "TO":
        return clause
    return None


def _first_conjunct(before_head: list[Tree]) -> Tree | None:
    """In `X, Y and Z` headed by `Z`, this is `X`."""
    if len(before_head) < 2 or before_head[-1].label != "CC":
        return None
    rest = before_head[:-1]
    while len(rest) > 1 and rest[-1].label == ",":
        rest.pop()
    while len(rest) > 2 and rest[-2].label == ",":
        del rest[-2:]
    return rest[-1]


def _first(nodes: Sequence[Tree], labels: frozenset[str] | set[str]) -> Tree | None:
    return next((node for node in nodes if node.label in labels), None)
