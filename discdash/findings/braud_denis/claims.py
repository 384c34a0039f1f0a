"""Braud and Denis's claims, each as comparisons of runs chosen on dev."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from discdash.findings.braud_denis.grid import BROWN, EMBEDDING, ONEHOT, TrainedGrid
from discdash.findings.braud_denis.needs import Lacks
from discdash.findings.claims import MARGIN, Claim, Inequality, System, difference, mean_f1

EXPANSION = "Expansion"
PEAK, FINEST = 1000, 3200


def _gap(text: str, first: System, second: System, **bounds: float) -> Inequality:
    return difference(text, [mean_f1(first)], [mean_f1(second)], **bounds or {"above": 0})


def _only(system: System, senses: Sequence[str]) -> System:
    return {sense: run for sense, run in system.items() if sense in senses}


def claims_about(whole: TrainedGrid, best_with_extras: System, lacks: Lacks) -> list[Claim]:
    """A comparison is of mean binary F1 over the senses, unless it names some."""
    grid = whole.without(lacks.unfit)
    claims = _claims(grid, best_with_extras, whole.best(words="all"))
    needs = _needs(grid, lacks)
    return [
        replace(claim, lacks=[lacks.examples] if lacks.examples else needs[claim.id])
        for claim in claims
    ]


def _needs(grid: TrainedGrid, lacks: Lacks) -> dict[str, list[str]]:
    sizes = set(grid.brown_sizes)

    def clusters(are_here: bool, wording: str) -> str:
        return lacks.brown or ("" if are_here else f"It needs Brown clusters of {wording}.")

    expansion = "" if EXPANSION in grid.labels else f"The corpus has no sense {EXPANSION}."
    has_peak = PEAK in sizes and min(sizes) < PEAK < max(sizes)
    return {
        "dense": [lacks.dense],
        "sense": [lacks.dense],
        "brown": [lacks.brown, lacks.embedding],
        "head-embeddings": [lacks.brown, lacks.embedding, lacks.heads],
        "word-pairs": [clusters(FINEST in sizes, f"size {FINEST:,}"), expansion],
        "concat-size": [clusters(len(sizes) > 1, "two sizes or more")],
        "product-size": [clusters(has_peak, f"size {PEAK:,}, a smaller size and a larger")],
        "heads": [lacks.heads],
        "head-pairs": [lacks.dense, lacks.heads],
        "extra": [lacks.dense, *lacks.extras],
    }


def _claims(grid: TrainedGrid, with_extras: System, without_extras: System) -> list[Claim]:
    best, heads = grid.best(words="all"), grid.best(words="heads")
    pairs, head_pairs = (
        grid.best(words=words, kind=ONEHOT, composition="product") for words in ("all", "heads")
    )
    head_product = grid.best(words="heads", kind=EMBEDDING, composition="product")
    return [
        Claim(
            "dense",
            "Denser representations beat one-hot ones.",
            [
                _gap(
                    "best Brown or embedding − best one-hot, all words",
                    grid.best(words="all", kind=(BROWN, EMBEDDING)),
                    grid.best(words="all", kind=ONEHOT),
                )
            ],
        ),
        Claim(
            "sense",
            "The best representation depends on the sense.",
            [
                _gap(
                    "best for each sense − best single one, all words",
                    best,
                    grid.best_overall(words="all"),
                )
            ],
        ),
        Claim(
            "brown",
            "With all words, Brown clusters win.",
            [
                _gap(
                    "best Brown − best embedding, all words",
                    grid.best(words="all", kind=BROWN),
                    grid.best(words="all", kind=EMBEDDING),
                )
            ],
        ),
        Claim(
            "head-embeddings",
            "With heads, embeddings under the product win.",
            [
                _gap(
                    "best embedding product − best Brown, heads",
                    head_product,
                    grid.best(words="heads", kind=BROWN),
                ),
                _gap(
                    "best embedding product − best embedding concat, heads",
                    head_product,
                    grid.best(words="heads", kind=EMBEDDING, composition="concat"),
                ),
            ],
        ),
        *_about_clusters(grid, pairs),
        Claim(
            "heads",
            "Heads alone do worse than all words.",
            [_gap("best with all words − best with heads", best, heads)],
        ),
        Claim(
            "head-pairs",
            "Heads cost most with the one-hot product.",
            [
                difference(
                    "loss from heads with the one-hot product − loss with the best representation",
                    [mean_f1(pairs), mean_f1(heads)],
                    [mean_f1(head_pairs), mean_f1(best)],
                    above=0,
                )
            ],
        ),
        Claim(
            "extra",
            "Extra features add no significant gain to the best representation.",
            [_gap("best + extra features − best", with_extras, without_extras, below=MARGIN)],
        ),
    ]


def _about_clusters(grid: TrainedGrid, pairs: System) -> list[Claim]:
    sizes = grid.brown_sizes
    others = [sense for sense in grid.labels if sense != EXPANSION]

    def brown(size: int, composition: str) -> System:
        return grid.best(words="all", kind=BROWN, size=size, composition=composition)

    def step(composition: str, better: int, worse: int) -> Inequality:
        first, second = (_only(brown(size, composition), others) for size in (better, worse))
        return _gap(f"{better:,} − {worse:,} clusters, {composition}", first, second)

    def against_pairs(sense: str, **bounds: float) -> Inequality:
        first, second = (_only(each, [sense]) for each in (brown(FINEST, "product"), pairs))
        return _gap(f"Brown 3,200 product − one-hot product, {sense}", first, second, **bounds)

    return [
        Claim(
            "word-pairs",
            "The Brown 3,200 product is no better than raw word pairs, except for Expansion.",
            [*(against_pairs(sense, below=MARGIN) for sense in others), against_pairs(EXPANSION)],
        ),
        Claim(
            "concat-size",
            "Leaving Expansion aside, more clusters always help concatenation.",
            [step("concat", larger, smaller) for smaller, larger in pairwise(sizes)],
        ),
        Claim(
            "product-size",
            f"Leaving Expansion aside, the product peaks at {PEAK:,} clusters.",
            [step("product", PEAK, size) for size in sizes if size != PEAK],
        ),
    ]
