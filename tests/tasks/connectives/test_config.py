from dataclasses import replace

import pytest
from connective_corpus import marked, toy_corpus

from discdash.corpus.serialization import make_corpus
from discdash.errors import DiscdashError
from discdash.runs.config import config_from_dict
from discdash.tasks.connectives.config import ConnectiveConfig

BEST = config_from_dict("connectives", {"preset": "best"})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": "pittler"}, "Did you mean 'pitler'"),
        ({"features": ["li"]}, "features"),
        ({"syntax": "sud"}, "Choose from: ptb, ud"),
        ({"protocol": "test"}, "Unknown protocol"),
        ({"encoder": True}, "encoder"),
        ({"features": "lin", "syntax": "ud"}, "Use syntax 'ptb'"),
        ({"features": "structure", "syntax": "ptb"}, "Use syntax 'ud'"),
    ],
)
def test_bad_settings_are_refused_with_a_remedy(settings, message):
    with pytest.raises(DiscdashError, match=message):
        ConnectiveConfig(**settings)


@pytest.mark.parametrize(
    ("config", "label"),
    [
        (ConnectiveConfig(), "li · UD"),
        (ConnectiveConfig(features="pitler", parse="predicted"), "pitler · PTB predicted"),
        (ConnectiveConfig(features="string", protocol="paper"), "string · paper's protocol"),
        (BEST, "combined · PTB + UD"),
    ],
)
def test_the_framework_follows_the_feature_set(config, label):
    assert config.label() == label


def test_settings_with_no_effect_are_reset():
    plain = ConnectiveConfig(features="string")
    assert replace(plain, syntax="ptb", parse="predicted").canonical() == plain
    assert replace(BEST, syntax="ptb").canonical() == BEST
    assert ConnectiveConfig(syntax="ptb").canonical().syntax == "ptb"


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"features": "structure"}, None),
        ({"features": "string", "parse": "predicted"}, None),
        ({"features": "pitler"}, "no constituent trees"),
        ({"syntax": "ptb"}, "no PTB tags"),
        ({"parse": "predicted"}, "no parser"),
    ],
)
def test_obstacles_on_a_corpus_with_ud_alone(settings, reason):
    corpus = toy_corpus(layers=("upos", "heads"))
    obstacle = ConnectiveConfig(**settings).obstacle(corpus)
    assert obstacle is None if reason is None else reason in obstacle


@pytest.mark.parametrize(
    ("documents", "reason"),
    [
        ([marked("a and b")], "marks no explicit connectives"),
        ([marked("a [and] b", split="dev")], "@seeded"),
        ([marked("a and b"), marked("a [and] b", name="e", split="dev")], "training split"),
    ],
)
def test_a_corpus_with_nothing_to_learn_from(documents, reason):
    assert reason in ConnectiveConfig(features="string").obstacle(make_corpus("x", documents))
