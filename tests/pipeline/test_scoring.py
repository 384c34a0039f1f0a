from dataclasses import replace

import pytest

from discdash.build.pair_measuring import pair_scores, scored_sets
from discdash.corpus.model import Corpus, Document, Relation
from discdash.pipeline.examples import EXAMPLES
from discdash.pipeline.scoring import match_counts, score_parser, with_text
from discdash.pipeline.shipped import shipped_models
from discdash.pipeline.tiers import load_analyzer
from discdash.reading.source import Source
from discdash.syntax.sentence import Sentence


def document(forms, glued, arg1, arg2, connective, *senses):
    relation = Relation.from_roles("explicit", senses, arg1, arg2, "so", [connective])
    sentence = Sentence(tuple(forms.split()), glued=frozenset(glued))
    return with_text(
        Document("d", "test", (sentence,), (relation,), ((connective, connective + 1),))
    )


GOLD = document("I ca n't , so go .", [1, 2, 5], range(4), [5, 6], 4, "Contingency.Cause.Result")


def hits(predicted):
    return [
        match_counts(GOLD, predicted)[x][0]
        for x in ("connectives", "explicit_arguments", "explicit")
    ]


def test_other_tokens_and_punctuation_do_not_count_but_words_roles_and_senses_do():
    def predicted(arg1, arg2, sense="Contingency.Cause"):
        return document("I can't , so go .", [1, 4], arg1, arg2, 3, sense)

    assert hits(predicted([0, 1], [4])) == [1, 1, 1]
    assert hits(predicted([0, 1], [4], "Contingency.Purpose")) == [1, 1, 0]
    assert hits(predicted([1], [4])) == hits(predicted([4], [0, 1])) == [1, 0, 0]
    assert hits(replace(GOLD, relations=(), connectives=())) == [0, 0, 0]


def test_the_light_tier_scores_as_stored(gum):
    """Fails when code changes and `discdash build models` is not run again."""
    measured = score_parser(load_analyzer(encoder=False), gum.split("test2"))
    stored = shipped_models().scores("light")["test2"]["raw_text"]
    for name, scores in stored.items():
        assert measured[name]["f1"] == pytest.approx(scores["f1"], abs=0.3), name
    assert measured["connectives"]["f1"] >= 76.7


@pytest.mark.parametrize(("tier", "target"), [("light", 35), ("accurate", 80)])
def test_obvious_pairs_score_as_stored(request, tier, target):
    if tier == "accurate":
        request.getfixturevalue("base_weights")
    pairs = load_analyzer(encoder=tier == "accurate").pairs
    no_corpora = dict.fromkeys(("gum", "discogem"), Corpus("", "", ()))
    scored = scored_sets(pairs.scorer, no_corpora, "test")["obvious"]
    measured = pair_scores(scored, pairs.calibration)["right_answer"]
    stored = shipped_models().scores(tier)["test"]["pairs"]["obvious"]["right_answer"]
    assert measured == pytest.approx(stored, abs=2.1) and measured >= target


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_the_accurate_tier_shows_what_each_title_promises(base_weights, example):
    assert example.missed_in(load_analyzer(encoder=True).analyze(Source(example.text))) == ""


def test_a_broken_promise_is_named():
    example = EXAMPLES["when"]._replace(promises={"when the storm": "Expansion"})
    analysis = load_analyzer(encoder=False).analyze(Source(example.text))
    assert example.missed_in(analysis) == "the Expansion at “when the storm”"
