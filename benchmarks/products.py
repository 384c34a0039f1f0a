"""The two products on GUM against scikit-learn on the built matrix: four senses, the L2 grid.

Both sides go from word lists to a chosen strength and a test F1 per sense.
"""

import argparse
from collections import Counter
from functools import partial
from typing import Any

import numpy as np
from measure import measure

from discdash.corpus.library import load_corpus
from discdash.corpus.model import PDTB_SENSES
from discdash.learning.matrices import Joined, spread
from discdash.learning.selection import STRENGTHS, Labelled, l2_candidates
from discdash.progress import silent
from discdash.representations.library import load_representation
from discdash.tasks.implicit.arguments import Pair, pairs_of
from discdash.tasks.implicit.blocks import make_blocks
from discdash.tasks.implicit.composition import word_sums
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of

Splits = list[tuple[list[Pair], np.ndarray]]
Outcome = list[tuple[float, float, float]]  # per sense: the chosen strength, dev F1 and test F1


def prepare(representation: str, with_scikit_learn: bool) -> Splits:
    if with_scikit_learn:
        import sklearn.feature_extraction
        import sklearn.linear_model  # noqa: F401
    if representation != "onehot":
        load_representation(representation)
    corpus = load_corpus("gum")
    return [
        (
            pairs_of([(each.document, each.relation) for each in examples], "ptb"),
            np.array([PDTB_SENSES.index(each.label) for each in examples]),
        )
        for split in ("train", "dev", "test")
        for examples in [examples_of(corpus.split(split))]
    ]


def f1(scores: np.ndarray, gold: np.ndarray) -> float:
    decided = scores.ravel() > 0
    return round(float(200 * (decided & gold).sum() / (decided.sum() + gold.sum())), 1)


def with_discdash(representation: str, splits: Splits) -> Outcome:
    [block] = make_blocks(ImplicitConfig(representation=representation, composition="product"))
    built = [block.build(pairs, silent) for pairs, _ in splits]
    scale = 1 / spread(built[0])
    train, dev, test = (Joined([matrix], [scale]).astype(np.float32) for matrix in built)
    found = list(l2_candidates(Labelled(train, splits[0][1]), dev, 4, [1], range(4), silent))
    outcome = []
    for sense in range(4):
        dev_gold, test_gold = (classes == sense for _, classes in splits[1:])
        own = [each for each in found if each.slot == sense]
        scores = [f1(each.dev_scores, dev_gold) for each in own]
        best = own[int(np.argmax(scores))]
        tested = f1(test.times(best.weights()) + best.bias, test_gold)
        outcome.append((best.setting["C"], max(scores), tested))
    return outcome


def word_pairs(splits: Splits) -> list[Any]:
    from sklearn.feature_extraction import DictVectorizer

    def counted(pair: Pair) -> dict[str, float]:
        counts = Counter(f"{left} {right}" for left in pair[0].forms for right in pair[1].forms)
        length = sum(count**2 for count in counts.values()) ** 0.5
        return {words: count / length for words, count in counts.items()}

    vectorizer = DictVectorizer()
    train, *others = ([counted(pair) for pair in pairs] for pairs, _ in splits)
    return [vectorizer.fit_transform(train), *map(vectorizer.transform, others)]


def outer_products(representation: Any, splits: Splits) -> list[Any]:
    matrices = []
    for pairs, _ in splits:
        sums = (word_sums([pair[side].forms for pair in pairs], representation) for side in (0, 1))
        a, b = ((s / np.linalg.norm(s, axis=1, keepdims=True)).astype(np.float32) for s in sums)
        matrices.append((a[:, :, None] * b[:, None, :]).reshape(len(pairs), -1))
    return matrices


def with_scikit_learn(representation: str, splits: Splits) -> Outcome:
    from sklearn.linear_model import LogisticRegression

    if representation == "onehot":
        train, dev, test = word_pairs(splits)
    else:
        train, dev, test = outer_products(load_representation(representation), splits)
    variance = 1 - float(np.square(train.mean(axis=0)).sum())  # every row has length 1
    outcome = []
    for sense in range(4):
        gold = [classes == sense for _, classes in splits]
        # At its default tolerance scikit-learn stops early enough to change some scores.
        model = partial(LogisticRegression, class_weight="balanced", tol=1e-6, max_iter=1000)
        fits = [model(C=strength / variance).fit(train, gold[0]) for strength in STRENGTHS]
        scores = [f1(fit.decision_function(dev), gold[1]) for fit in fits]
        best = int(np.argmax(scores))
        outcome.append(
            (STRENGTHS[best], max(scores), f1(fits[best].decision_function(test), gold[2]))
        )
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("representations", nargs="*", default=["onehot", "hpca-200"])
    for name in parser.parse_args().representations:
        ours = measure(
            f"{name}, discdash", partial(prepare, name, False), partial(with_discdash, name)
        )
        theirs = measure(
            f"{name}, scikit-learn", partial(prepare, name, True), partial(with_scikit_learn, name)
        )
        for sense, mine, other in zip(PDTB_SENSES, ours.result, theirs.result, strict=True):
            print(f"  {sense:<12} C, dev F1, test F1: discdash {mine}, scikit-learn {other}")
        speed, memory = theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes
        print(f"  {speed:.1f} times faster, in {memory:.2f} of the memory\n")


if __name__ == "__main__":
    main()
