"""How close predicted syntax is to a treebank's, on the treebank's own words."""

from collections import Counter
from collections.abc import Sequence

from discdash.syntax.heads import PUNCTUATION_TAGS
from discdash.syntax.sentence import Sentence
from discdash.syntax.tree import Tree


def word_scores(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
    """As in the CoNLL 2018 shared task: punctuation counts, and relation subtypes do not."""
    correct: Counter[str] = Counter()
    for truth, guess in zip(gold, predicted, strict=True):
        for wanted, found in zip(_rows(truth), _rows(guess), strict=True):
            correct.update(name for name in wanted if wanted[name] == found[name])
    words = sum(map(len, gold))
    return {name: 100 * correct[name] / words for name in ("upos", "xpos", "lemmas", "uas", "las")}


def _rows(sentence: Sentence) -> list[dict[str, object]]:
    layers = [getattr(sentence, name) for name in ("upos", "xpos", "lemmas", "heads", "deprels")]
    return [
        {"upos": upos, "xpos": xpos, "lemmas": lemma, "uas": head, "las": (head, arc.split(":")[0])}
        for upos, xpos, lemma, head, arc in zip(*layers, strict=True)
    ]


def bracket_f1(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> float:
    """Labelled brackets as evalb counts them: no tags, no ROOT, and no punctuation."""
    matched = total = 0
    for truth, guess in zip(gold, predicted, strict=True):
        if truth.tree is None:
            continue
        counted = [leaf.label not in PUNCTUATION_TAGS for leaf in truth.tree.leaves()]
        wanted, found = (
            labelled_brackets(truth.tree, counted),
            labelled_brackets(guess.tree, counted),
        )
        matched += (wanted & found).total()
        total += wanted.total() + found.total()
    return 200 * matched / total if total else 0.0


def labelled_brackets(tree: Tree | None, counted: Sequence[bool]) -> Counter[tuple[str, int, int]]:
    phrases = [node for node in tree.nodes() if node.children and node.parent] if tree else []
    spans = ((node.label, sum(counted[: node.start]), sum(counted[: node.end])) for node in phrases)
    return Counter(span for span in spans if span[1] < span[2])
