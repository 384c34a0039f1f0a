"""These fail when code changes and `discdash build models` is not run again."""

import pytest

from discdash.build.tier_scores import obvious_pairs, pair_scores
from discdash.pipeline.examples import EXAMPLES
from discdash.pipeline.scoring import analysed, score_analyses
from discdash.pipeline.shipped import shipped_tier
from discdash.pipeline.tiers import load_analyzer
from discdash.reading.source import Source


def test_the_light_tier_scores_as_stored(gum):
    measured = score_analyses(analysed(load_analyzer(encoder=False), gum.split("test2")))
    for name, scores in shipped_tier("light").scores["test2"]["raw_text"].items():
        assert measured[name]["f1"] == pytest.approx(scores["f1"], abs=0.3), name


@pytest.mark.parametrize("tier", ["light", "accurate"])
def test_obvious_pairs_score_as_stored(request, tier):
    if tier == "accurate":
        request.getfixturevalue("base_weights")
    measured = pair_scores(load_analyzer(encoder=tier == "accurate"), obvious_pairs("test"))
    stored = shipped_tier(tier).scores["test"]["pairs"]["obvious"]
    assert measured["right_answer"] == pytest.approx(stored["right_answer"], abs=2.1)


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_the_accurate_tier_shows_what_each_title_promises(base_weights, example):
    assert example.missed_in(load_analyzer(encoder=True).analyze(Source(example.text))) == ""


def test_a_broken_promise_is_named():
    example = EXAMPLES["when"]._replace(promises={"when the storm": "Expansion"})
    analysis = load_analyzer(encoder=False).analyze(Source(example.text))
    assert example.missed_in(analysis) == "the Expansion at “when the storm”"
