import numpy as np
import pytest

from discdash.corpus.model import Relation
from discdash.corpus.senses import by_level, likeliest_sense
from discdash.evaluation.calibration import calibration_error
from discdash.pipeline.answers import close_second
from discdash.pipeline.pairs import answer
from discdash.tasks.implicit.cues import READINGS, readings_of

SPREAD = {"Temporal.Asynchronous": 0.4, "Expansion.Conjunction": 0.35, "Expansion.Manner": 0.25}
PAIR = Relation("implicit", (), (0,), (1,))


def test_the_finer_sense_lies_within_the_likeliest_class():
    assert by_level(SPREAD) == pytest.approx({"Temporal": 0.4, "Expansion": 0.6})
    assert likeliest_sense(SPREAD) == "Expansion.Conjunction"


def test_only_a_close_class_makes_an_answer_unsure():
    assert not close_second(SPREAD | {"NoRel": 0.58})
    assert close_second(SPREAD | {"Temporal.Synchronous": 0.15}) == "Temporal.Asynchronous"


def test_a_sense_of_any_depth_has_its_readings():
    assert readings_of("Contingency.Cause") == [
        "Contingency.Cause.Reason",
        "Contingency.Cause.Result",
    ]
    assert readings_of("Expansion.Manner.Arg2-as-manner") == ["Expansion.Manner"]
    assert readings_of("Temp") == readings_of("elaboration") == []


def test_a_pair_gets_one_answer_with_the_connective_that_fits():
    shares = [0.6 * (name.endswith("Reason")) + 0.4 / len(READINGS) for name in READINGS]
    related, unrelated = (answer(PAIR, shares, none, "entrel") for none in (0.3, 0.5))
    assert (related.sense(2), related.connective) == ("Contingency.Cause", "because")
    assert (unrelated.type, unrelated.senses) == ("entrel", ())
    assert sum(related.probabilities.values()) == pytest.approx(1)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    confidence, correct = np.array([0.9] * 4 + [0.5] * 4), np.array([1, 0] * 4)
    assert calibration_error(confidence, correct) == pytest.approx(20)
