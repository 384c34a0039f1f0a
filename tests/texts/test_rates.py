import csv
import json

import numpy as np
import openpyxl
import pytest
from scipy import stats

from discdash.corpus.concordance import in_order, row_of
from discdash.corpus.library import load_corpus
from discdash.corpus.search import Query, find_hits
from discdash.evaluation.rates import difference, rates_of, share_interval
from discdash.texts.rates import Measure, RateTable, examples, tally


def test_rates_are_counts_over_words(cli, essays, tmp_path):
    status, output, errors = cli("corpus", "rates", "essays", "--json", "-o", tmp_path / "t.csv")
    old = (fields := json.loads(output))["groups"]["Old"]
    assert (status, old["documents"], old["words"]) == (0, 5, 5 * 15)
    assert old["per_1000"]["explicit"] == pytest.approx(1000 / 15)
    assert old["connectives_per_1000"] == {"because": pytest.approx(1000 / 15), "but": 0}
    assert fields["comparison"]["connective"]["because"]["difference"] == pytest.approx(-1000 / 15)
    assert set(old["distinctive"]) == {"because", "but"} and "predicted" in errors
    [first, *_] = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert (first["text"], first["connective: because"]) == ("Old/text 0", "66.6667")


def test_too_few_texts_have_no_interval(cli, essays):
    status, output, errors = cli(
        "corpus", "rates", "essays", "--by", "split", "--compare", "dev", "test"
    )
    assert status == 0 and "too few texts" in output and "dev has 2, test has 2" in errors
    assert "Did you mean 'Old'" in cli("corpus", "rates", "essays", "--compare", "Olde", "new")[2]
    assert "Unknown column" in cli("corpus", "rates", "essays", "--by", "year")[2]


@pytest.mark.parametrize(
    "measure", [Measure("type"), Measure("sense", 2, "implicit"), Measure("connective")]
)
def test_every_bar_has_as_many_examples_as_it_counts(measure):
    documents = load_corpus("sample").documents[::7]
    table = RateTable([*map(tally, documents)], "all", measure).by_group().head(5)
    assert table["count"].sum() > 20
    for row, count in zip(table["row"], table["count"], strict=True):
        assert len(list(examples(documents, measure, row))) == count


def test_texts_of_one_length_give_welchs_interval():
    one, two = np.array([10, 50, 30, 90, 20, 70]), np.array([5, 40, 10, 60, 15])
    gap = difference(*(rates_of(x[:, None], np.ones(len(x))) for x in (one, two)), comparisons=5)
    expected = stats.ttest_ind(one, two, equal_var=False).confidence_interval(0.99)
    assert (gap.low[0], gap.high[0]) == pytest.approx(tuple(expected))
    assert share_interval(3, 4) == pytest.approx(tuple(stats.binomtest(3, 4).proportion_ci()))


def test_groups_that_do_not_differ_seldom_seem_to():
    """Forty connectives, from common to rare, in texts of unequal length and taste."""
    random, usual, alarms, found = np.random.default_rng(0), np.geomspace(8, 0.02, 40), 0, 0

    def group(texts, rates):
        sizes = random.lognormal(1, 0.6, texts)
        taste = random.gamma(4, 1 / 4, (texts, len(rates)))
        return rates_of(random.poisson(sizes[:, None] * rates * taste), sizes)

    for _ in range(200):
        gap = difference(group(6, usual), group(10, usual), len(usual))
        alarms += ((gap.low > 0) | (gap.high < 0)).any()
        found += difference(group(20, usual), group(20, usual / 3), len(usual)).low[0] > 0
    assert alarms <= 10 and found > 150


def test_the_concordance_sorts_outwards_from_the_connective():
    hits = list(find_hits(load_corpus("sample"), Query(connective="but", type="explicit")))
    for side, at in (("left", -1), ("right", 0)):
        rows = [row_of(hit) for hit in in_order(hits, side)]
        assert {row["node"].lower() for row in rows} == {"but"}
        nearest = [row[side].split()[at].strip(".,") for row in rows if row[side]]
        words = [word.lower() for word in nearest if word.isalpha()]
        assert len(words) > 10 and words == sorted(words)


def test_hits_are_printed_aligned_and_saved_as_text(cli, essays, tmp_path):
    lines = cli("corpus", "search", "essays", "--connective", "because")[1].splitlines()
    assert len(lines) == 5 and len({line.index("because") for line in lines}) == 1
    assert cli("corpus", "search", "essays", "sad", "-o", tmp_path / "hits.xlsx")[0] == 0
    header, row, *_ = openpyxl.load_workbook(tmp_path / "hits.xlsx").active.rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert (cells["arg1"].value, cells["arg1"].data_type) == ("=He was sad.", "s")
    assert "light tier" in cells["predicted_by"].value
