"""The rules that build one word's Penn Treebank phrase from its dependents' phrases."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from discdash.syntax.tree import Tree

_SUBJECTS = {"nsubj", "csubj", "expl"}
_FINITE = {"VBD", "VBP", "VBZ", "MD"}
_INSIDE_WORD = {"flat", "fixed", "goeswith", "compound"}
_NOUN_MODIFIERS = {"det", "amod", "nummod", "nmod", "acl", "appos", "case"} | _INSIDE_WORD
_PREMODIFIERS = {"det", "amod", "nummod", "compound", "nmod:desc", "nmod:poss", "det:predet"}
_NEGATIONS = {"not", "n't", "n’t"}


@dataclass(eq=False, slots=True)
class Node:
    """A word in the dependency tree. Its `phrase` may be several trees, flat in their parent."""

    leaf: Tree
    form: str
    relation: str
    in_brackets: bool
    head: "Node | None" = None
    dependents: list["Node"] = field(default_factory=list)
    phrase: list[Tree] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return self.leaf.label

    @property
    def at(self) -> int:
        return self.leaf.start

    @property
    def kind(self) -> str:
        return self.relation.partition(":")[0]

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.dependents)


def phrase_of(node: Node) -> list[Tree]:
    left = [each for each in node.dependents if each.at < node.at]
    right = [each for each in node.dependents if each.at > node.at]
    # A conjunct's "and" belongs to the coordination, one level up.
    lifted = _take(left, lambda each: each.kind == "cc") if node.kind == "conj" else []
    build = _clause if _is_clause(node) else _phrase
    phrase = build(node, left, right)
    return [*_flat(lifted), *(_tree("PRN", phrase) if node.in_brackets else phrase)]


def _is_clause(node: Node) -> bool:
    if node.has(*_SUBJECTS, "cop", "aux") and node.kind not in ("aux", "cop"):
        return True
    modifier = node.kind in ("aux", "cop", "case", "mark", "amod", *_INSIDE_WORD)
    return node.tag.startswith(("VB", "MD")) and not modifier


def _tree(label: str, children: list[Tree]) -> list[Tree]:
    return [Tree(label, children[0].start, children[-1].end, children)]


def _flat(nodes: Iterable[Node]) -> list[Tree]:
    return [tree for node in nodes for tree in node.phrase]


def _take(nodes: list[Node], wanted: Callable[[Node], bool]) -> list[Node]:
    """Remove and return the nodes up to the last wanted one."""
    count = max((at + 1 for at, node in enumerate(nodes) if wanted(node)), default=0)
    taken, nodes[:] = nodes[:count], nodes[count:]
    return taken


def _take_from(nodes: list[Node], wanted: Callable[[Node], bool]) -> list[Node]:
    """Remove and return the nodes from the first wanted one on."""
    start = next((at for at, node in enumerate(nodes) if wanted(node)), len(nodes))
    taken, nodes[:] = nodes[start:], nodes[:start]
    return taken


def _phrase(node: Node, left: list[Node], right: list[Node]) -> list[Tree]:
    """Anything but a clause: coordination and prepositions around a simple phrase."""
    introducers = _take(left, lambda each: each.kind in ("case", "mark"))
    outer = _take_from(right, lambda each: each.kind == "conj" and each.has("case"))
    conjuncts = _take_from(right, lambda each: each.kind == "conj")
    phrase = _simple_phrase(node, left, right)
    if conjuncts:
        phrase = _coordinate(node, phrase, conjuncts)
    if introducers:
        label = "SBAR" if introducers[-1].kind == "mark" else "PP"
        phrase = _tree("WHPP" if _is_wh(phrase[0]) else label, [*_flat(introducers), *phrase])
    return _tree(phrase[0].label, [*phrase, *_flat(outer)]) if outer else phrase


def _coordinate(node: Node, first: list[Tree], conjuncts: list[Node]) -> list[Tree]:
    trees = [*first, *_flat(conjuncts)]
    if all(len(tree.leaves()) == 1 for tree in trees):
        label = _category(node)
        trees = [tree.leaves()[0] for tree in trees]
        return _tree("NML" if label == "NP" and node.kind == "compound" else label, trees)
    return _tree(_category(node), trees)


def _category(node: Node) -> str:
    if node.tag.startswith(("JJ", "VB", "AFX")) and not node.has("det"):
        return "NP" if node.kind in ("nsubj", "obj", "obl", "nmod") else "ADJP"
    if node.tag in ("RB", "RBR", "RBS", "RP", "WRB", "IN") and not node.has("det"):
        return "ADVP"
    return {"UH": "INTJ", "LS": "LST"}.get(node.tag, "NP")


def _simple_phrase(node: Node, left: list[Node], right: list[Node]) -> list[Tree]:
    label, words = _category(node), [*_flat(left), node.leaf, *_flat(right)]
    if node.relation == "compound:prt":
        return _tree("PRT", words)
    if node.kind == "cc" and right:
        return _tree("CONJP", words)
    if node.kind in ("case", "mark", "cc", "aux", "cop", "det", "flat", "fixed", "goeswith"):
        stranded = node.kind == "case" and node.head and node.head.at < node.at
        return _tree("PP", words) if stranded and node.tag != "POS" else words
    before_head = node.head is not None and node.at < node.head.at
    if len(words) == 1 and _stays_bare(node):
        return words
    if node.kind == "nummod" and before_head:
        return _tree("QP", words)
    if label == "NP" and node.kind == "compound" and before_head:
        return words if node.tag == "NNP" and len(words) == 2 else _tree("NML", words)
    if label == "NP":
        after = _take_from(right, lambda each: not _joins_base(each, node))
        words = [*_flat(left), node.leaf, *_flat(right)]
        base = _tree(_wh_label("NP", words), words)
        return _tree(base[0].label, [*base, *_flat(after)]) if after else base
    return _tree(_wh_label(label, words), words)


def _joins_base(dependent: Node, head: Node) -> bool:
    return (
        dependent.kind in (*_INSIDE_WORD, "nummod")
        or dependent.tag == "POS"
        or (dependent.relation == "nmod:unmarked" and dependent.tag == "CD")
    )


def _stays_bare(node: Node) -> bool:
    """Whether a lone word goes without a phrase of its own."""
    head = node.head
    if head is None or node.has("case", "conj"):
        return False
    if node.form in _NEGATIONS or node.kind in ("nummod", "compound"):
        return True
    if node.at > head.at:
        return False
    if node.kind == "advmod" and node.tag != "WRB":
        verbs = [each.at for each in head.dependents if each.kind in ("cop", "aux")]
        return not _is_clause(head) or (
            head.has("cop") and head.tag.startswith("JJ") and node.at > max(verbs) and _grades(node)
        )
    return node.kind in _PREMODIFIERS or node.relation in _PREMODIFIERS


def _grades(adverb: Node) -> bool:
    return adverb.form not in ("also", "still", "always", "often", "now", "never", "therefore")


def _is_wh(tree: Tree) -> bool:
    return tree.label.startswith("W")


def _wh_label(label: str, words: list[Tree]) -> str:
    return f"WH{label}" if _is_wh(words[0]) and label in ("NP", "ADVP", "ADJP") else label


def _clause(node: Node, left: list[Node], right: list[Node]) -> list[Tree]:
    """Built inside out: verb phrase, auxiliaries, subject, coordination, complementizer."""
    has_copula = any(each.kind == "cop" for each in left)
    afterthoughts = _take_from(right, lambda each: each.kind == "parataxis")
    clauses = _take_from(right, lambda each: each.kind == "conj" and each.has(*_SUBJECTS))
    first_verb = next((each.at for each in left if _is_auxiliary(each)), node.at)
    opener = _take(
        left,
        lambda each: (
            each.at < first_verb
            and not _is_auxiliary(each)
            and (each.kind == "mark" or (each.kind == "case" and not has_copula) or _asks(each))
        ),
    )
    subject = next((each for each in reversed(left) if each.kind in _SUBJECTS), None)
    before = _take(left, lambda each: each is subject)
    inverted = subject is not None and first_verb < subject.at
    before += _take(left, lambda each: each.at < first_verb)
    if inverted and any(each.kind == "cop" for each in before):
        body = _phrase(node, left, right)
    else:
        body = _verb_phrase(node, left, right, has_copula)
    own = [*_flat(before), *body]
    if _continues_verb_phrase(node) and not opener:
        return [*own, *_flat(clauses), *_flat(afterthoughts)]
    label = "SQ" if inverted else "S"
    if clauses or any(each.has(*_SUBJECTS) for each in afterthoughts):
        lead = _take(before, lambda each: each is before[0] and each.kind == "cc")
        own = [*_flat(lead), *_tree(label, [*_flat(before), *body])]
    clause = _tree(label, [*own, *_flat(clauses), *_flat(afterthoughts)])
    return _introduce(node, opener, clause)


def _is_auxiliary(node: Node) -> bool:
    return node.kind in ("aux", "cop") or (node.kind == "mark" and node.tag == "TO")


def _asks(node: Node) -> bool:
    return node.kind not in ("advcl", "ccomp", "csubj") and _is_wh(node.phrase[0])


def _continues_verb_phrase(node: Node) -> bool:
    return node.kind == "conj" and not node.has(*_SUBJECTS)


def _introduce(node: Node, opener: list[Node], clause: list[Tree]) -> list[Tree]:
    """The complementizer, preposition or question word above a clause."""
    finite = node.tag in _FINITE or any(
        each.tag in _FINITE and _is_auxiliary(each) for each in node.dependents
    )
    if not opener:
        follows = node.head is not None and node.head.at < node.at
        if finite and follows and node.kind in ("ccomp", "acl", "advcl", "csubj"):
            return _tree("SBAR", clause)
        participle = node.kind == "acl" and not node.has("mark", *_SUBJECTS)
        return clause[0].children if participle else clause
    asks = _asks(opener[-1])
    if asks and (node.kind in ("root", "parataxis") or clause[0].label == "SQ"):
        clause[0].label = "SQ"
        return _tree("SBARQ", [*_flat(opener), *clause])
    gerund = any(each.tag == "VBG" for each in (node, *filter(_is_auxiliary, node.dependents)))
    return _tree("PP" if gerund and not finite and not asks else "SBAR", [*_flat(opener), *clause])


def _verb_phrase(node: Node, left: list[Node], right: list[Node], has_copula: bool) -> list[Tree]:
    conjuncts = _take_from(
        right, lambda each: each.kind == "conj" and (_is_clause(each) or not has_copula)
    )
    if any(each.kind == "cop" for each in left) and not node.tag.startswith("VB"):
        upper = _take(left, lambda each: each.kind == "cop")
        copula = upper.pop()
        between = _take(left, lambda each: _outside_predicate(each, node))
        after = _take_from(right, lambda each: _outside_predicate(each, node))
        predicate = _phrase(node, left, right)
        core, verb = [*copula.phrase, *_flat(between), *predicate, *_flat(after)], copula
    else:
        upper, verb = list(left), node
        core = [node.leaf, *_complements(right)]
    phrase = _tree("VP", core)
    # Conjuncts of the same form share the auxiliaries: "will come and stay".
    if conjuncts and not conjuncts[0].has("aux", "mark", "cop") and conjuncts[0].tag == verb.tag:
        phrase, conjuncts = _tree("VP", [*phrase, *_flat(conjuncts)]), []
    for each in reversed(upper):
        phrase = [*each.phrase, *phrase]
        if _is_auxiliary(each):
            phrase = _tree("VP", phrase)
    return _tree("VP", [*phrase, *_flat(conjuncts)]) if conjuncts else phrase


def _complements(right: list[Node]) -> list[Tree]:
    """An object and what is said of it form a small clause: "make (S it work)"."""
    trees = _flat(right)
    if [each.kind for each in right[:2]] != ["obj", "xcomp"] or len(right[0].phrase) > 1:
        return trees
    predicate = trees[1].children if trees[1].label == "S" else [trees[1]]
    return [*_tree("S", [trees[0], *predicate]), *trees[2:]]


def _outside_predicate(dependent: Node, predicate: Node) -> bool:
    """Whether a dependent of the word after a copula belongs to the clause and not to that word."""
    if dependent.kind in _NOUN_MODIFIERS or dependent.kind == "conj":
        return False
    if dependent.at < predicate.at:
        return dependent.form in _NEGATIONS or dependent.phrase[0].label == "ADVP"
    return not (predicate.tag.startswith("JJ") and dependent.kind in ("obl", "xcomp", "ccomp"))
