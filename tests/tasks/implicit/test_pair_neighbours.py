from itertools import product

import numpy as np
import pytest

from discdash.corpus.model import Document, Relation
from discdash.corpus.serialization import make_corpus
from discdash.representations.base import Clusters, Embedding
from discdash.syntax.sentence import Sentence
from discdash.tasks.implicit.neighbours import TrainingPairs, pair_similarities

WORDS = ["rose", "climbed", "fell", "slid", "it"]
DENSE = np.array([[1, 0.1, 0], [0.9, 0.2, 0], [0.1, 1, 0], [0.2, 0.9, 0.1], [0, 0.1, 1]])
EMBEDDING = Embedding("dense", "", WORDS, False, DENSE)
CLUSTER_OF = np.array([0, 0, 1, 1, 2])
CLUSTERS = Clusters("brown", "", WORDS, False, ["00", "01", "1"], CLUSTER_OF, np.ones(5))


@pytest.mark.parametrize("composition", ["concat", "product"])
@pytest.mark.parametrize(
    ("representation", "vectors"),
    [(None, np.eye(5)), (EMBEDDING, DENSE), (CLUSTERS, np.eye(3)[CLUSTER_OF])],
)
def test_similarity_is_the_cosine_of_the_sums_over_word_pairs(representation, vectors, composition):
    def composed(pair):
        join = np.kron if composition == "product" else np.append
        rows = ([vectors[WORDS.index(word)] for word in side] for side in pair)
        total = sum(join(first, second) for first, second in product(*rows))
        return total / np.linalg.norm(total)

    query = (["rose", "it"], ["fell"])
    pairs = [(["rose"], ["it", "fell", "it"]), (["climbed", "slid"], ["slid"]), query]
    expected = [composed(query) @ composed(pair) for pair in pairs]
    assert np.allclose(pair_similarities(query, pairs, representation, composition), expected)


@pytest.fixture
def training():
    rows = [("train", "climbed", "slid", "Comparison")] * 5
    rows += [("train", "slid", "fell", "Expansion")] * 15
    rows += [("train", "unheard", "fell", "Expansion"), ("test", "rose", "fell", "Temporal")]
    documents = [
        Document(
            str(number),
            split,
            tuple(
                Sentence(
                    ("it", verb), upos=("PRON", "VERB"), heads=(1, -1), deprels=("nsubj", "root")
                )
                for verb in (first, second)
            ),
            (Relation("implicit", (sense,), (0, 1), (2, 3)),),
        )
        for number, (split, first, second, sense) in enumerate(rows)
    ]
    return TrainingPairs(make_corpus("tiny", documents))


def test_dense_vectors_find_a_pair_that_one_hot_cannot(training):
    query = (["rose"], ["fell"])
    found = training.nearest_heads(query, EMBEDDING, "product", 5)
    assert [pair.heads for pair in found] == [("climbed", "slid"), ("slid", "fell")]
    assert found[0].senses == {"Comparison": 5}
    assert training.nearest_heads(query, None, "product", 5) == []
    [(example, _)] = training.nearest_examples(query, EMBEDDING, "product", "all", 1)
    assert example.label == "Comparison"


def test_words_get_their_tag_and_the_sense_they_favour(training):
    senses = training.word_senses
    assert (senses["climbed"], senses["it"]) == ("Comparison", None)
    assert "unheard" not in senses
    assert training.word_tags["climbed"] == "VERB"
    assert "rose" not in training.word_tags
