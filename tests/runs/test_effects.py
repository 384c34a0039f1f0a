from itertools import product

import numpy as np
import pytest
from prediction_tables import CONNECTIVES, IMPLICIT, connective_table, implicit_table
from scipy import stats

from discdash.errors import DiscdashError
from discdash.evaluation import slices
from discdash.runs.comparing import difference_sentence
from discdash.runs.effects import effects_of
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.wording import describe


def grid(skill, **axes):
    """`skill` gives each config's share of right answers."""
    settings = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    configs = dict.fromkeys(ImplicitConfig(**each).canonical() for each in settings)
    return {config: implicit_table(skill(config), seed) for seed, config in enumerate(configs)}


def by_level(found):
    return {(each["factor"], each["level"], each["against"]): each for each in found.effects}


def test_an_effect_is_the_mean_over_its_pairs_with_a_t_interval_over_documents():
    cells = grid(
        lambda config: 0.7 if config.normalization == "l2" else 0.4,
        representation=["brown-1000", "brown-320", "onehot"],
        normalization=["l2", "none"],
    )
    found = effects_of(cells, IMPLICIT, "accuracy")
    assert found.sentence == "Normalization matters; representation makes no clear difference."
    assert list(by_level(found)) == [
        ("representation", "brown-320", "onehot"),
        ("representation", "brown-1000", "onehot"),
        ("normalization", "l2", "none"),
    ]
    # Documents of one size make the jackknife a t-test on their mean gains.
    gains = sum(
        (100 if config.normalization == "l2" else -100) / 3 * (table.gold == table.predicted)
        for config, table in cells.items()
    )
    by_document = gains.groupby(implicit_table().doc).mean()
    expected = stats.ttest_1samp(by_document, 0).confidence_interval(1 - 0.05 / 3)
    effect = found.effects[-1]
    assert (effect["low"], effect["high"]) == pytest.approx(expected)
    assert (effect["difference"], effect["pairs"]) == (pytest.approx(gains.mean()), 3)
    assert not found.notes and not found.reversals


def test_a_reversal_is_said_although_it_cancels_on_average():
    cells = grid(
        lambda config: 0.7 if (config.composition == "concat") == (config.words == "all") else 0.4,
        composition=["concat", "product"],
        words=["all", "heads"],
    )
    found = effects_of(cells, IMPLICIT)
    assert "no clear difference on average" in found.sentence
    assert "The effect of composition reverses with choice of words" in found.sentence
    gain, loss = found.reversals[:2]
    assert (gain["at"], loss["at"]) == ("heads", "all") and gain["low"] > 0 > loss["high"]


def test_a_grid_with_holes_uses_its_matched_pairs_and_says_so():
    cells = grid(
        lambda config: 0.9 if config.composition == "product" else 0.3,
        composition=["concat", "product"],
        normalization=["none", "l2"],
    )
    del cells[ImplicitConfig(composition="product", normalization="none")]
    found = effects_of(cells, IMPLICIT)
    scaled, plain = (cells[ImplicitConfig(normalization=each)] for each in ("l2", "none"))
    effect = by_level(found)["normalization", "l2", "none"]
    assert effect["difference"] == pytest.approx(IMPLICIT.value(scaled) - IMPLICIT.value(plain))
    assert effect["pairs"] == 1 and "holes" in found.notes[0]


def test_a_setting_that_is_idle_in_some_cells_makes_no_hole():
    cells = grid(lambda config: 0.5, words=["all", "heads"], syntax=["ptb", "ud"])
    found = effects_of(cells, IMPLICIT)
    assert [(each["factor"], each["pairs"]) for each in found.effects] == [
        ("words", 2),
        ("syntax", 1),
    ]
    assert not found.notes


def test_settings_that_only_change_together_get_no_effect():
    together = {"representation": "cnw-25", "composition": "product"}
    cells = {ImplicitConfig(): implicit_table(), ImplicitConfig(**together): implicit_table(seed=2)}
    with pytest.raises(DiscdashError, match="exactly one setting"):
        effects_of(cells, IMPLICIT)
    cells[ImplicitConfig(normalization="none")] = implicit_table(seed=3)
    assert "representation and composition" in effects_of(cells, IMPLICIT).notes[-1]
    cells[ImplicitConfig(level=2)] = implicit_table(size=100)
    with pytest.raises(DiscdashError, match="different examples"):
        effects_of(cells, IMPLICIT)


@pytest.mark.parametrize("documents", [2, 20])
def test_candidate_lists_may_differ(documents):
    ptb, ud = (connective_table(seed=seed, documents=documents) for seed in (1, 2))
    whole, shorter = (
        effects_of({ConnectiveConfig(syntax="ptb"): ptb, ConnectiveConfig(): each}, CONNECTIVES)
        for each in (ud, ud[ud.gold | ud.accepted].iloc[::-1])
    )
    assert shorter.effects == [pytest.approx(whole.effects[0])]
    assert whole.effects[0]["low"] < whole.effects[0]["difference"]


def test_differences_by_group_come_largest_first_with_their_shares():
    a, b = connective_table(0.6, seed=1), connective_table(0.9, seed=2)
    first, second = (CONNECTIVES.task.with_outcomes(each) for each in (a, b))
    found = slices.error_differences(first, second, "connective", CONNECTIVES.task.key)
    gaps = (a.gold != a.predicted).astype(int) - (b.gold != b.predicted)
    totals = gaps.groupby(a.connective).sum().sort_values(ascending=False)
    assert list(found.difference) == list(totals) and found.group[0] == totals.index[0]
    assert list(found.share) == pytest.approx(list(100 * totals / totals.sum()))
    by_document = (gaps * (a.connective == found.group[0])).groupby(a.doc).sum()
    expected = stats.ttest_1samp(20 * by_document, 0).confidence_interval(1 - 0.05 / 3)
    assert (found.low[0], found.high[0]) == pytest.approx(expected)
    assert f"Run B gains most on “{found.group[0]}”" in difference_sentence(found)

    same = slices.error_differences(first, first, "connective", CONNECTIVES.task.key)
    assert not np.any(same[["difference", "low", "high"]]) and same.share.isna().all()
    assert "the same number" in difference_sentence(same)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (
            ImplicitConfig(normalization="segment-l2", extra=("ud", "clauses")),
            "one-hot words, concatenation, separate sums at unit length, "
            "extra features (ud, clauses)",
        ),
        (
            ImplicitConfig(representation="cloze", share=10),
            "encoder's state at the gap, 10% of train",
        ),
        (ImplicitConfig(classifier="finetuned"), "fine-tuned encoder"),
        (ConnectiveConfig(features="string"), "the word alone"),
        (ConnectiveConfig(parse="predicted"), "nearby tags (Li), UD, parser's syntax"),
    ],
)
def test_settings_are_said_in_words_and_idle_ones_are_not(config, words):
    assert describe(config) == words
