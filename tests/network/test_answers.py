import pytest

from discdash.corpus.model import Relation
from discdash.corpus.senses import by_level, likeliest_sense
from discdash.network.answers import implicit_answer, runner_up, summed_to
from discdash.network.readings import READINGS, readings_of

SPREAD = {"Temporal.Asynchronous": 0.4, "Expansion.Conjunction": 0.35, "Expansion.Manner": 0.25}
PAIR = Relation("implicit", (), (0,), (1,))


def test_the_finer_sense_lies_within_the_likeliest_class():
    assert by_level(SPREAD) == pytest.approx({"Temporal": 0.4, "Expansion": 0.6})
    assert likeliest_sense(SPREAD) == "Expansion.Conjunction"


def test_a_close_class_or_an_unlikely_sense_makes_an_answer_unsure():
    assert not runner_up(SPREAD | {"NoRel": 0.58})
    assert runner_up(SPREAD | {"Temporal.Synchronous": 0.15}) == "Temporal.Asynchronous"
    thin = {"Expansion.Conjunction": 0.19, "Expansion.Manner": 0.18, "Comparison.Contrast": 0.1}
    assert runner_up(thin) == "Expansion.Manner"
    clear = {"Contingency.Cause": 0.7, "Expansion.Conjunction": 0.3}
    assert [runner_up(clear, each) for each in (0.5, 0.19)] == ["", "Expansion.Conjunction"]


def test_a_corpus_s_own_labels_are_not_cut_at_their_dots():
    shares = {"a.b.c": 0.5, "Contingency.Cause.Reason": 0.2, "Contingency.Cause.Result": 0.3}
    assert summed_to(2, shares) == {"Contingency.Cause": 0.5, "a.b.c": 0.5}


def test_a_sense_of_any_depth_has_its_readings():
    assert readings_of("Contingency.Cause") == [
        "Contingency.Cause.Reason",
        "Contingency.Cause.Result",
    ]
    assert readings_of("Expansion.Manner.Arg2-as-manner") == ["Expansion.Manner"]
    assert readings_of("Temp") == readings_of("elaboration") == []


def answered(reading, unrelated):
    shares = {name: 0.6 * (name == reading) + 0.4 / len(READINGS) for name in READINGS}
    shares = {name: (1 - unrelated) * share for name, share in shares.items()}
    return implicit_answer(PAIR, shares | {"NoRel": unrelated}, "entrel")


def test_a_pair_gets_one_answer_with_its_direction_and_the_connective_that_fits():
    related, unrelated = (answered("Contingency.Cause.Reason", share) for share in (0.3, 0.5))
    assert (related.senses, related.connective) == (("Contingency.Cause.Reason",), "because")
    assert (unrelated.type, unrelated.senses) == ("entrel", ())
    assert sum(related.probabilities.values()) == pytest.approx(1)
    assert answered("Comparison.Concession", 0).senses == ("Comparison.Concession.Arg2-as-denier",)
