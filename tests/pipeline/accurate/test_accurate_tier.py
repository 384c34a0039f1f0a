import subprocess
import sys

import pytest

from discdash.pipeline.tiers import load_analyzer
from discdash.reading.source import Source


@pytest.fixture
def analyzer(base_weights):
    return load_analyzer(encoder=True)


def explicit(analysis):
    found = (each for each in analysis.relations if each.type == "explicit")
    return [(each.connective_text, each.arg1_text, each.arg2_text, each.sense) for each in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Because it rained, we left.", ("because", "we left", "it rained", "Contingency.Cause")),
        (
            "The road was closed because the river rose.",
            ("because", "The road was closed", "the river rose", "Contingency.Cause"),
        ),
        (
            "If it rains, then we will stay in.",
            ("if then", "we will stay in", "it rains", "Contingency.Condition"),
        ),
        (
            "It was raining hard. However, we went out.",
            ("however", "It was raining hard", "we went out", "Comparison.Concession"),
        ),
    ],
    ids=["fronted", "mistagged", "paired", "across"],
)
def test_a_plain_relation_is_found_whole(analyzer, text, expected):
    assert explicit(analyzer.analyze(Source(text))) == [expected]


def test_a_connective_with_no_text_before_it_has_no_relation(analyzer):
    analysis = analyzer.analyze(Source("However, we went out."))
    assert [each.text for each in analysis.connectives] == ["However"]
    assert not analysis.relations


def test_a_purpose_is_found_inside_a_sentence(analyzer):
    [found] = analyzer.analyze(Source("She went to the market to buy fish.")).relations
    assert (found.arg2_text, found.sense) == ("to buy fish", "Contingency.Purpose")


def test_a_text_of_several_windows_and_a_very_long_sentence_loses_nothing(analyzer):
    part = "The old ferry stayed in port because the wind was far too strong.\n\n"
    analysis = analyzer.analyze(Source(part * 18 + "zxqvjk " * 140 + "\n\n" + part))
    expected = ("because", "The old ferry stayed in port", "the wind was far too strong")
    assert [each[:3] for each in explicit(analysis) if each[0] == "because"] == [expected] * 19


def test_it_is_the_default_once_its_weights_are_here_and_needs_no_torch(base_weights):
    script = (
        "import sys, discdash; tier = discdash.analyze('We left because it rained.').tier;"
        "print(tier, *{'torch', 'transformers', 'onnx'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "accurate\n"
