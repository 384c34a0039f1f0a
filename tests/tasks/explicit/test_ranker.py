import numpy as np
import pytest

from discdash.learning.feature_index import FeatureIndex
from discdash.tasks.explicit.ranker import Choice, Option, Ranker


def test_rare_and_unknown_features_get_no_column():
    vocabulary, matrix = FeatureIndex.learn([["a", "b"], [], ["c", "b"], ["c"]], at_least=2)
    assert vocabulary.names == ["b", "c"]
    assert matrix.toarray().tolist() == [[1, 0], [0, 0], [1, 1], [0, 1]]
    assert vocabulary.matrix([["z", "c"], ["z"]]).toarray().tolist() == [[0, 1], [0, 0]]


def test_a_ranker_learns_what_depends_on_the_context_and_on_numbers():
    sides = [Option(["left"], [0.0]), Option(["right"], [0.0])]
    sized = [Option(["sized"], [size]) for size in (0.2, 1.0, -0.5)]
    choices = [Choice(["fronted"], sides), Choice(["trailing"], sides), Choice([], sized)]
    ranker = Ranker.fit(choices * 40, [1, 0, 1] * 40)
    shares = ranker.probabilities(choices)
    assert [each.argmax() for each in shares] == [1, 0, 1]
    assert [each.sum() for each in shares] == pytest.approx([1, 1, 1])
    assert np.array_equal(Ranker.fit(choices * 40, [1, 0, 1] * 40).named, ranker.named)
