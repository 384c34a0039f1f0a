"""Each composition equals the paper's double sum over word pairs, written out naively."""

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.progress import silent
from discdash.representations.base import Clusters, Embedding
from discdash.syntax.sentence import Sentence
from discdash.tasks.implicit.arguments import Argument
from discdash.tasks.implicit.blocks import base
from discdash.tasks.implicit.blocks.counts import CountBlock
from discdash.tasks.implicit.blocks.vectors import EmbeddingBlock
from discdash.tasks.implicit.settings import Lexical

KNOWN = ["rain", "Rain", "fell", "we", "left"]
WORDS = [*KNOWN, "zork"]
EMBEDDING = Embedding("e", "", KNOWN, False, np.random.default_rng(0).normal(size=(5, 3)))
CLUSTERS = Clusters("c", "", KNOWN, False, ["0", "10", "11"], np.array([0, 0, 1, 2, 1]), np.ones(5))
VECTORS = {
    "onehot": dict(zip(WORDS, np.eye(6), strict=True)),
    "brown": dict(zip(WORDS, [*np.eye(3)[CLUSTERS.cluster_of], np.zeros(3)], strict=True)),
    "embedding": dict(zip(WORDS, [*EMBEDDING.vectors, EMBEDDING.vectors.mean(0)], strict=True)),
}
SETTINGS = [("product", "none"), ("product", "l2")] + [
    ("concat", name) for name in ("none", "l2", "segment", "segment-l2")
]
arguments = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5)


def naive(first, second, vector, composition, normalization):
    combine = np.kron if composition == "product" else lambda x, y: np.concatenate([x, y])
    if normalization.startswith("segment"):
        # Each word counts once, and not once per word of the other argument.
        pairs = [(vector[x] / len(second), vector[y] / len(first)) for x in first for y in second]
    else:
        pairs = [(vector[x], vector[y]) for x in first for y in second]
    total = sum(combine(x, y) for x, y in pairs)
    return total / (np.linalg.norm(total) or 1) if normalization.endswith("l2") else total


def pair_of(first, second):
    document = Document("d", "train", (Sentence(tuple(first)), Sentence(tuple(second))))
    positions = tuple(range(len(first) + len(second)))
    return tuple(
        Argument(document, part, "ud")
        for part in (positions[: len(first)], positions[len(first) :])
    )


def block_of(kind, composition, normalization):
    lexical = Lexical(kind, "all", composition, normalization)
    if kind == "embedding":
        return EmbeddingBlock(lexical, (0, 1), EMBEDDING, {})
    return CountBlock(lexical, (0, 1), CLUSTERS if kind == "brown" else None, {})


@pytest.mark.parametrize("kind", VECTORS)
@pytest.mark.parametrize(("composition", "normalization"), SETTINGS)
@given(texts=st.lists(st.tuples(arguments, arguments), min_size=2, max_size=5))
def test_composition_is_the_double_sum(kind, composition, normalization, texts):
    block = block_of(kind, composition, normalization)
    pairs = [pair_of(*text) for text in texts]
    train = block.build(pairs[1:], silent)
    every = block.build(pairs, silent)
    expected = np.array([naive(*text, VECTORS[kind], composition, normalization) for text in texts])
    identity = np.eye(train.shape[1])
    # Sparse columns come in another order, which inner products do not notice.
    products = every.times(identity) @ train.times(identity).T
    assert np.allclose(products, expected @ expected[1:].T)
    if kind == "embedding":
        assert np.allclose(every.times(identity), expected)

    weights = np.random.default_rng(0).normal(size=(train.shape[1], 1))
    explained = sum(value for _, value in block.explain(pairs[0], weights[:, 0]))
    assert np.isclose(explained, every.times(weights)[0, 0])


@pytest.mark.parametrize(
    ("kind", "size"), [("onehot", "4 word pairs"), ("embedding", "9 features")]
)
def test_a_product_too_large_for_memory_is_refused_with_its_size(kind, size, monkeypatch):
    memory = psutil.virtual_memory()._replace(available=10)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    with pytest.raises(DiscdashError, match=f"{size}, would need about .* GB"):
        block_of(kind, "product", "l2").build([pair_of(["we", "left"], ["rain", "fell"])], silent)


@pytest.mark.parametrize("large", [7, 2**62])
def test_keys_of_any_size_become_columns_in_order(large):
    entries = np.array([0, 0, 1, 2]), np.array([large, 3, 3, large]), np.array([1.0, 2, 3, 4])
    matrix = base.keyed_matrix(entries, 3, {})
    assert matrix.values.toarray().tolist() == [[2, 1], [3, 0], [0, 4]]
