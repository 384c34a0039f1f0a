import pytest
from explicit_support import marked

from discdash.corpus.model import Relation
from discdash.network.pairing import whole_connectives
from discdash.tasks.explicit.examples import explicit_relations, name_of, wording_of
from discdash.tasks.explicit.matching import same_argument, same_sense
from discdash.tasks.explicit.predictions import split_at


def test_an_exact_argument_ignores_punctuation_and_the_connective_only():
    document = marked("Mary , {however} , stayed home .", parse=False)
    assert same_argument(document, range(7), [0, 4, 5], [2])
    assert not same_argument(document, range(7), [0, 4, 5])
    assert not same_argument(document, range(7), [0, 4], [2])


@pytest.mark.parametrize(
    ("predicted", "gold", "right"),
    [
        ("Contingency.Cause", ["Contingency.Cause.Reason"], True),
        ("Contingency.Cause", ["Contingency.Condition"], False),
        ("Contingency.Cause", ["Temporal.Synchronous", "Contingency.Cause"], True),
        ("Contingency.Cause", ["Contingency"], True),
        ("Contingency", ["Contingency.Cause"], False),
        ("", ["causal"], False),
    ],
)
def test_a_sense_is_judged_as_deep_as_it_is_annotated(predicted, gold, right):
    assert same_sense(predicted, gold) is right


@pytest.mark.parametrize(
    ("sentences", "wholes"),
    [
        (["{If} it rains , as it may , {then} we stay ."], ["if ... then"]),
        (["{Either} you pay {or} you leave {or} we call ."], ["either ... or", "or"]),
        (["She {not_only} sings {but} she {also} writes ."], ["not only ... but ... also"]),
        (["{If} it rains {and} it is cold {then} we stay ."], ["if ... then", "and"]),
        (["{If} it boils , stir {and} {then} wait ."], ["if", "and", "then"]),
        (["Stay {if} it rains .", "{Then} go ."], ["if", "then"]),
        (
            ["{On_the_one_hand} it is cheap .", "{On_the_other_hand} it is slow ."],
            ["on the one hand ... on the other hand"],
        ),
    ],
)
def test_pieces_are_joined_into_whole_connectives(sentences, wholes):
    document = marked(*sentences, parse=False)
    assert [wording_of(document, each) for each in whole_connectives(document)] == wholes


def test_a_modified_connective_is_counted_under_its_head_in_english():
    document = marked("{Two_days_later} , {even_if} tired , we left .", parse=False)
    names = [name_of(document, each, "en") for each in whole_connectives(document)]
    assert names == ["later", "even if"]
    assert name_of(document, (0, 1, 2), "de") == "two days later"


def test_a_connective_annotated_twice_is_one_example_with_both_senses():
    relations = [
        Relation.from_roles("explicit", [sense], [0], [2], "as", [1])
        for sense in ("Temporal.Synchronous", "Contingency.Cause")
    ]
    unmarked = Relation.from_roles("explicit", ["Expansion"], [0], [2])
    document = marked("left {as} asked", parse=False, relations=(*relations, unmarked))
    [example] = explicit_relations(document)
    assert example.senses == ("Temporal.Synchronous", "Contingency.Cause")


def test_the_baseline_splits_the_sentence_or_takes_the_one_before():
    document = marked("It rained .", "{So} we left {and} slept .", parse=False)
    assert split_at(document, (3,)) == (range(3), range(4, 9))
    assert split_at(document, (6,)) == (range(3, 6), range(7, 9))
