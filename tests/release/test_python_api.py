"""The public names keep their arguments, and what they return keeps its attributes."""

import dataclasses
import inspect
import json

import pytest
from release.support import CONNECTIVES, IMPLICIT, TEXT, key_paths, recorded

import discdash

API = recorded("python_api")
OUTCOMES = {"Temporal", "Contingency", "Comparison", "Expansion", "NoRel"}


def parameters(function):
    """Those that can be given by position, in order, and the defaults that are plain data."""
    found = inspect.signature(function).parameters.values()
    plain = (str, int, tuple, type(None))
    return {
        "names": [each.name for each in found],
        "positional": [each.name for each in found if each.kind == each.POSITIONAL_OR_KEYWORD],
        "required": [each.name for each in found if each.default is each.empty],
        "defaults": {
            each.name: repr(each.default) for each in found if type(each.default) in plain
        },
    }


def assert_accepts_the_same_calls(function, then):
    now = parameters(function)
    assert set(now["names"]) >= set(then["names"])
    assert now["positional"][: len(then["positional"])] == then["positional"]
    assert set(now["required"]) <= set(then["required"])
    assert now["defaults"].items() >= then["defaults"].items()


@pytest.mark.parametrize("name", API["functions"])
def test_a_public_name_keeps_its_arguments(name):
    assert name in discdash.__all__
    assert_accepts_the_same_calls(getattr(discdash, name), API["functions"][name])


def test_bad_input_raises_the_public_error(home):
    assert "DiscdashError" in discdash.__all__
    with pytest.raises(discdash.DiscdashError, match="0123456789abcdef"):
        discdash.open_run("0123456789abcdef")


@pytest.mark.parametrize("kind", [discdash.ImplicitConfig, discdash.ConnectiveConfig])
def test_a_config_is_a_frozen_value(kind):
    config = dataclasses.replace(kind(), corpus="sample")
    assert {config} == {kind(corpus="sample")}
    with pytest.raises(AttributeError):
        config.corpus = "gum"


@pytest.mark.parametrize(
    ("task", "identifier", "kind"),
    [
        ("implicit", IMPLICIT, discdash.ImplicitConfig),
        ("connectives", CONNECTIVES, discdash.ConnectiveConfig),
    ],
)
def test_a_run_keeps_its_attributes_and_columns(released_home, task, identifier, kind):
    run = discdash.open_run(identifier)
    assert (run.id, type(run.config), run.labels) == (identifier, kind, API["labels"][task])
    for method in ("summary", "predictions"):
        assert_accepts_the_same_calls(getattr(run, method), API["methods"][method])
    listed = discdash.list_runs(task=task)
    assert identifier in [each.id for each in listed]
    assert {type(each.config) for each in listed} == {kind}


@pytest.mark.parametrize("task", API["columns"])
def test_a_run_trained_afresh_keeps_its_columns_and_reports_progress(released_home, task):
    config = {
        "implicit": discdash.ImplicitConfig(corpus="excerpt", penalty="l2", cutoff=2),
        "connectives": discdash.ConnectiveConfig(corpus="excerpt", features="string"),
    }[task]
    steps = []
    run = discdash.train(config, progress=lambda share, message: steps.append((share, message)))
    assert steps and all(0 <= share <= 1 and isinstance(text, str) for share, text in steps)
    kinds = {name: dtype.kind for name, dtype in run.predictions("test").dtypes.items()}
    assert kinds.items() >= API["columns"][task].items()


@pytest.fixture(scope="module")
def analysis():
    return discdash.analyze(TEXT, encoder=False)


@pytest.mark.parametrize("kind", ["connectives", "rejected"])
def test_a_candidate_keeps_its_attributes(analysis, kind):
    items = getattr(analysis, kind)
    assert [each.to_dict() for each in items] == analysis.to_dict()[kind] != []
    for each in items:
        assert analysis.text[each.start : each.end] == each.text
        assert 0 <= each.probability <= 1
        assert all(0 <= share <= 1 for share in each.verdicts.values())
        assert each.sense in each.sense_probabilities.keys() == OUTCOMES - {"NoRel"}


def test_a_pair_keeps_its_attributes(analysis):
    assert [each.to_dict() for each in analysis.implicit] == analysis.to_dict()["implicit"] != []
    for each in analysis.implicit:
        assert each.arg1[0] < each.arg1[1] <= each.arg2[0] < each.arg2[1] <= len(TEXT)
        assert each.sense in each.probabilities.keys() == OUTCOMES


def test_an_analysis_gives_the_commands_json(analysis):
    expected = recorded("json_keys")["analyze a.txt --no-encoder"]
    found = key_paths(json.loads(json.dumps(analysis.to_dict())))
    assert [path for path in expected if path not in found] == []


def test_analyze_takes_runs_their_ids_and_a_parser(released_home):
    parser = (released_home / "parsers" / "en.udpipe").rename("small.udpipe")
    runs = [discdash.open_run(CONNECTIVES), IMPLICIT]
    found = discdash.analyze(TEXT, runs=runs, parser=parser, encoder=False)
    assert runs[0].label in found.to_dict()["models"]
    assert found.implicit[0].probabilities.keys() == OUTCOMES
    assert found.implicit[0].probabilities["NoRel"] == 0  # that run does not know this answer
