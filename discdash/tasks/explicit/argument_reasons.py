"""Why the model chose an argument other than the corpus's."""

from collections.abc import Sequence
from typing import NamedTuple

from discdash.corpus.model import Document, Relation
from discdash.tasks.explicit.arguments import Passages, Ranking
from discdash.tasks.explicit.matching import same_argument
from discdash.tasks.explicit.model import ExplicitModel

# The rankers' features are many and terse, so they are summed by what they describe.
# The first group with a prefix that fits takes a feature.
_GROUPS = {
    "its place: an earlier sentence or this one": ("earlier", "back", "paragraphs"),
    "the words at its start": ("start",),
    "the words at its end": ("end",),
    "the links of the tree that it keeps or cuts": (
        "loses",
        "joins",
        "also holds",
        "roots",
        "governors",
        "holds",
    ),
    "its head word": ("head",),
    "its verbs": ("verbs", "first has verb", "clauses"),
    "the punctuation inside it": ("spans", "brackets"),
    "its place beside the connective": ("shape", "rest", "pieces"),
    "its place beside Arg2": ("side", "skips", "governs", "under", "sister"),
    "its likeness to Arg2": ("same",),
    "the Arg2 that was chosen": ("arg2",),
    "the connective and its surroundings": ("",),
}
# The numbers of an option, in the order of `Describer`.
_NUMBERS = (
    *["how likely an argument is to start or end there"] * 4,
    *["likely boundaries that it runs over"] * 2,
    "its length",
    "the words that it shares with this sentence",
    "its length",
)


class ArgumentReasons(NamedTuple):
    options: int
    probability: float  # of the option that was chosen
    gold_probability: float | None  # none if the corpus's argument was no option
    contributions: list[tuple[str, float]]  # they add up to the log odds between the two


def argument_reasons(
    model: ExplicitModel, document: Document, gold: Relation
) -> dict[str, ArgumentReasons]:
    """For arg2 and then arg1, the order in which they are chosen."""
    passages, connective = Passages(document, model.config.syntax), gold.connective_tokens
    rankings = model.arguments.rankings(passages, connective, model.language)
    wanted = dict(zip(("arg1", "arg2"), gold.roles, strict=True))
    found = {}
    for role, ranking in rankings.items():
        right = [
            at
            for at, words in enumerate(ranking.words)
            if same_argument(document, wanted[role], words, connective)
        ]
        found[role] = _reasons(ranking, right)
    return found


def _reasons(ranking: Ranking, right: Sequence[int]) -> ArgumentReasons:
    [probs] = ranking.ranker.probabilities([ranking.choice])
    chosen = int(probs.argmax())
    if not right:
        return ArgumentReasons(len(probs), float(probs[chosen]), None, [])
    gold = max(right, key=probs.__getitem__)
    sums: dict[str, float] = {}
    for option, sign in ((chosen, 1), (gold, -1)):
        for feature, added in ranking.ranker.contributions(ranking.choice, option):
            sums[_group(feature)] = sums.get(_group(feature), 0.0) + sign * added
    largest = sorted(sums.items(), key=lambda each: -abs(each[1]))
    return ArgumentReasons(len(probs), float(probs[chosen]), float(probs[gold]), largest)


def _group(feature: str | int) -> str:
    if isinstance(feature, int):
        return _NUMBERS[feature]
    return next(name for name, prefixes in _GROUPS.items() if feature.startswith(prefixes))
