import json
import shlex
from dataclasses import replace

import pytest
from connective_corpus import toy_corpus

from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.runs.command import command_for
from discdash.runs.identity import run_id
from discdash.runs.store import open_run
from discdash.tasks.connectives.config import ConnectiveConfig


@pytest.fixture
def corpus(home, tmp_path):
    write_corpus(toy_corpus(), tmp_path / "toy.json.gz")
    return str(tmp_path / "toy.json.gz")


def test_json_report_and_cache(cli, corpus):
    arguments = ("connectives", "--corpus", corpus, "--features", "lin", "--json")
    first = json.loads(cli(*arguments)[1])
    second = json.loads(cli(*arguments, "--syntax", "ptb", "--parse", "corpus")[1])
    assert (first["cached"], second["cached"], first["run"]) == (False, True, second["run"])
    gold = sum(len(document.connectives) for document in toy_corpus().split("test"))
    assert [first["test"][key] for key in ("n", "span_f1", "weighted_f1")] == [gold, 100, 100]


def test_preset_with_cross_validation_in_plain_text(cli, corpus):
    status, output, _ = cli("connectives", "--corpus", corpus, "--preset", "best", "--cv")
    assert status == 0
    assert "combined" in output and "95% interval" in output and " cv" in output


def test_the_shown_command_reproduces_a_run(cli, corpus):
    config = ConnectiveConfig(corpus, "li", "ptb", protocol="paper")
    _, output, _ = cli(*shlex.split(command_for(config))[1:], "--json")
    assert json.loads(output)["run"] == run_id(config)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--features", "pitler", "--syntax", "ud"], "not defined under UD"),
        (["--parse", "gold"], "Choose from: corpus, predicted"),
        (["--preset", "bets"], "Did you mean 'best'"),
    ],
)
def test_bad_options_get_a_message(cli, corpus, arguments, message):
    status, output, errors = cli("connectives", "--corpus", corpus, *arguments)
    assert (status, output) == (1, "") and message in errors


def test_a_real_encoder_joins_the_features(cli, corpus, small_encoder):
    arguments = ("connectives", "--corpus", corpus, "--json")
    plain = json.loads(cli(*arguments)[1])
    encoded = json.loads(cli(*arguments, "--encoder", small_encoder)[1])
    assert encoded["run"] != plain["run"]
    assert encoded["n_features"] == plain["n_features"] + 16
    assert encoded["test"]["span_f1"] > 95


def test_predicted_parses_replace_the_corpus_syntax(cli, home, tmp_path):
    def mistagged(document):
        sentences = [replace(each, upos=("X",) * len(each)) for each in document.sentences]
        return replace(document, sentences=tuple(sentences))

    path = tmp_path / "english.json.gz"
    write_corpus(make_corpus("english", list(map(mistagged, toy_corpus().documents))), path)
    tags = {}
    for parse in ("corpus", "predicted"):
        _, output, _ = cli("connectives", "--corpus", path, "--parse", parse, "--json")
        features = open_run(json.loads(output)["run"]).model().features
        tags[parse] = "UD tag=CCONJ" in features
    assert tags == {"corpus": False, "predicted": True}
