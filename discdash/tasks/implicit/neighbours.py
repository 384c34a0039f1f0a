"""What lies near a pair of words once composed, and which sense a word points to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from discdash.corpus.model import Corpus, ordered_labels
from discdash.representations.base import Representation
from discdash.tasks.implicit.arguments import argument_words
from discdash.tasks.implicit.composition import count_matrix, side_factors, word_sums
from discdash.tasks.implicit.examples import Example, examples_of

WordPair = tuple[Sequence[str], Sequence[str]]
HEAD_RULES = "ptb"  # a corpus without constituent trees falls back on its dependencies
MIN_EXAMPLES = 3
_MIN_EXCESS = 1.64  # standard deviations


def pair_similarities(
    query: WordPair,
    pairs: Sequence[WordPair],
    representation: Representation | None,
    composition: str,
) -> np.ndarray:
    """The cosine of the composed query with each composed pair. `None` stands for one-hot."""
    sides = list(zip(query, *pairs, strict=True))
    sums = [word_sums(side, representation) if representation else _one_hot(side) for side in sides]
    lengths = [np.array([len(words) for words in side]) for side in sides]
    factors = side_factors(sums, lengths, composition, "l2")
    first, second = (
        (side * side[[0]]).sum(axis=1) * factor * factor[0]
        for side, factor in zip(sums, factors, strict=True)
    )
    # ⟨a⊗b, c⊗d⟩ = ⟨a,c⟩⟨b,d⟩, so the product is never built.
    return (first * second if composition == "product" else first + second)[1:]


def _one_hot(word_lists: Sequence[Sequence[str]]) -> sparse.csr_array:
    index: dict[str, int] = {}
    units = np.array([index.setdefault(w, len(index)) for w in chain(*word_lists)], np.int64)
    return count_matrix(units, [len(words) for words in word_lists], len(index))


@dataclass(frozen=True)
class HeadPair:
    heads: tuple[str, str]
    similarity: float
    senses: Counter[str]


class TrainingPairs:
    """A corpus's implicit training examples, as words. Dev and test are never looked at."""

    def __init__(self, corpus: Corpus) -> None:
        self._documents = corpus.split("train")
        self.examples = examples_of(self._documents) or examples_of(self._documents, "untyped")
        self.labels = ordered_labels(example.label for example in self.examples)
        self.has_heads = bool({"brackets", "heads"} & corpus.layers)

    @cached_property
    def all_words(self) -> list[WordPair]:
        return [
            argument_words(each.document, each.relation, "all", HEAD_RULES)
            for each in self.examples
        ]

    @cached_property
    def heads(self) -> list[WordPair]:
        return [
            argument_words(each.document, each.relation, "heads", HEAD_RULES)
            for each in self.examples
        ]

    def nearest_heads(
        self, query: WordPair, representation: Representation | None, composition: str, count: int
    ) -> list[HeadPair]:
        """Distinct pairs of heads. Unknown heads, which all share one vector, are left out."""
        senses: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (first, second), example in zip(self.heads, self.examples, strict=True):
            senses[first[0], second[0]][example.label] += 1
        known = [
            heads for heads in senses if not representation or representation.rows(heads).min() >= 0
        ]
        pairs = [([first], [second]) for first, second in known]
        similarities = pair_similarities(query, pairs, representation, composition)
        return [
            HeadPair(known[at], similarity, senses[known[at]])
            for at, similarity in _highest(similarities, count)
        ]

    def nearest_examples(
        self,
        query: WordPair,
        representation: Representation | None,
        composition: str,
        words: str,
        count: int,
    ) -> list[tuple[Example, float]]:
        pairs = self.all_words if words == "all" else self.heads
        similarities = pair_similarities(query, pairs, representation, composition)
        return [(self.examples[at], value) for at, value in _highest(similarities, count)]

    @cached_property
    def word_senses(self) -> dict[str, str | None]:
        """For each lower-cased word seen often enough, the sense it occurs with beyond chance."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        totals: Counter[str] = Counter()
        for pair, example in zip(self.all_words, self.examples, strict=True):
            for word in {word.lower() for word in chain(*pair)}:
                seen[word][example.label] += 1
                totals[example.label] += 1
        shares = {label: count / totals.total() for label, count in totals.items()}
        return {
            word: _favoured(counts, shares)
            for word, counts in seen.items()
            if counts.total() >= MIN_EXAMPLES
        }

    @cached_property
    def word_tags(self) -> dict[str, str]:
        """Each word's most frequent UD tag in the training text, as written and lower-cased."""
        written: dict[str, Counter[str]] = defaultdict(Counter)
        lowered: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in chain.from_iterable(each.sentences for each in self._documents):
            for form, tag in zip(sentence.forms, sentence.upos or (), strict=False):
                written[form][tag] += 1
        for form, tags in written.items():
            lowered[form.lower()] += tags
        return {form: tags.most_common(1)[0][0] for form, tags in (lowered | written).items()}


def _highest(similarities: np.ndarray, count: int) -> list[tuple[int, float]]:
    order = np.argsort(-similarities, kind="stable")[:count]
    return [(int(at), float(similarities[at])) for at in order if similarities[at] > 0]


def _favoured(counts: Counter[str], shares: dict[str, float]) -> str | None:
    expected = {label: counts.total() * shares[label] for label in counts}
    excess, label = max(
        ((counts[label] - mean) / mean**0.5, label) for label, mean in expected.items()
    )
    return label if excess >= _MIN_EXCESS and counts[label] > 1 else None
