import numpy as np
import pytest
from connective_corpus import marked

from discdash.tasks.connectives.candidates import CandidateList, resolve_overlaps
from discdash.tasks.connectives.english import PDTB_CONNECTIVES, head_form
from discdash.tasks.connectives.predictions import prediction_table


def found(known, *sentences):
    return [each.occurrence.form for each in known.find([marked(*sentences)])]


@pytest.mark.parametrize(
    ("sentences", "forms"),
    [
        (["BUT wait"], ["but"]),
        (["go as soon as you can"], ["as", "as soon as", "as"]),
        (["if it rains then stay"], ["if", "then"]),
        (["neither here nor there"], ["neither", "nor"]),
        (["we went so", "that was it"], ["so"]),
        (["butter sofa"], []),
        (["it ends in"], []),
    ],
)
def test_every_match_within_a_sentence_is_a_candidate(sentences, forms):
    assert found(CandidateList.from_training([], "en"), *sentences) == forms


def test_the_list_has_the_pdtb_hundred():
    assert len(set(PDTB_CONNECTIVES)) == 100


def test_other_languages_take_candidates_from_training_alone():
    known = CandidateList.from_training([marked("[Parce que] oui [.] or [mais] non")], "fr")
    assert found(known, "or , parce que . Mais") == ["parce que", "mais"]
    table = prediction_table([(marked("[even if] tired"), {})], known.language)
    assert list(table["connective"]) == ["even if"]


def test_only_the_exact_span_is_gold():
    document = marked("wait", "go [even if] tired")
    known = CandidateList.from_training([document], "en")
    candidates = known.find([document])
    assert [(each.span, each.gold) for each in candidates] == [((2, 4), True), ((3, 4), False)]
    assert [known.at(document, each.span) for each in candidates] == candidates
    assert known.at(document, (0, 1)) is None


@pytest.mark.parametrize(
    ("form", "head"),
    [
        ("shortly afterwards", "afterward"),
        ("two days later", "later"),
        ("even if", "if"),
        ("just as soon as", "as soon as"),
        ("at least until", "until"),
        ("in the meantime", "meantime"),
        ("as long as", "as long as"),
        ("such as", "such as"),
        ("but also", "but also"),
        ("despite", "despite"),
    ],
)
def test_modified_forms_are_grouped_under_their_head(form, head):
    assert head_form(form) == head


@pytest.mark.parametrize(
    ("scores", "stands"),
    [
        ([1, 2, 1], [False, True, False]),
        ([3, 2, 1], [True, False, True]),
        ([-1, 2, 3], [False, False, True]),
        ([-1, -2, 0], [False, False, False]),
    ],
)
def test_overlaps_go_to_the_higher_score(scores, stands):
    known = CandidateList.from_training([], "en")
    candidates = known.find([marked("as soon as", name=name) for name in "ab"])
    assert list(resolve_overlaps(candidates, np.array(scores * 2))) == stands * 2
