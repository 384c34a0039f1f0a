import numpy as np
import pytest
from scipy import stats

from discdash.evaluation.prediction_powered import corrected_rates, more_to_halve
from discdash.evaluation.rates import (
    Rates,
    difference,
    interval,
    paired_difference,
    share_interval,
)


def of_one_length(counts):
    return Rates(np.array(counts)[:, None], np.ones((len(counts), 1)))


def test_texts_of_one_length_give_the_textbook_intervals():
    one, two = [10, 50, 30, 90, 20, 70], [5, 40, 10, 60, 15, 75]
    for ours, textbook in (
        (difference, stats.ttest_ind(one, two, equal_var=False)),
        (paired_difference, stats.ttest_rel(one, two)),
    ):
        gap = ours(of_one_length(one), of_one_length(two), comparisons=2)
        assert (gap.low[0], gap.high[0]) == pytest.approx(
            tuple(textbook.confidence_interval(0.975))
        )
        assert gap.p[0] == pytest.approx(min(1, 2 * textbook.pvalue))
    assert share_interval(3, 4) == pytest.approx(tuple(stats.binomtest(3, 4).proportion_ci()))


@pytest.mark.parametrize("compare", [difference, paired_difference])
def test_groups_that_do_not_differ_seldom_seem_to(compare):
    """200 studies of 40 connectives, from common to rare, in texts of unequal length and taste."""
    random, usual = np.random.default_rng(0), np.tile(np.geomspace(8, 0.02, 40), 200)

    def group(texts, rates):
        sizes = random.lognormal(1, 0.6, (texts, 200)).repeat(40, axis=1)
        return Rates(random.poisson(sizes * rates * random.gamma(4, 1 / 4, sizes.shape)), sizes)

    gap = compare(group(6, usual), group(10 if compare is difference else 6, usual), 40)
    assert ((gap.low > 0) | (gap.high < 0)).reshape(200, 40).any(axis=1).sum() <= 10
    assert (compare(group(20, usual), group(20, usual / 3), 40).low[::40] > 0).sum() > 140


@pytest.mark.parametrize(
    ("rate", "recall", "invented"), [(8, 0.9, 0.8), (8, 0.5, 0), (8, 0.6, 9), (0.5, 0.8, 0.1)]
)
def test_corrected_intervals_cover_the_truth_whatever_the_model_does(rate, recall, invented):
    """Each column is a study of 40 texts, of which 8 are checked."""
    random, checked = np.random.default_rng(0), np.arange(8)
    sizes = random.lognormal(0, 0.4, (40, 2000))
    truth = random.poisson(rate * sizes * random.gamma(4, 1 / 4, sizes.shape))
    model = Rates(random.binomial(truth, recall) + random.poisson(invented * sizes), sizes)
    sample = Rates(truth[checked], sizes[checked])
    rates, margin = corrected_rates(model, sample, checked)
    low, high = interval(rates)
    assert ((low <= rate) & (rate <= high)).mean() >= 0.92
    assert (abs(rates.value - Rates(truth, sizes).value) <= margin).mean() >= 0.92
    if (recall, invented) == (0.9, 0.8):  # a good model narrows what the sample alone gives
        assert np.mean(high - low) < 0.7 * np.mean(np.diff(interval(sample), axis=0))


def test_halving_takes_under_four_times_the_texts():
    assert more_to_halve(100, 10**6) == pytest.approx(300, abs=10)
    assert more_to_halve(10, 11) == 1
