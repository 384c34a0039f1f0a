import pandas as pd
import pytest
from prediction_tables import LABELS, connective_table, implicit_table
from sklearn import metrics

from discdash.evaluation import slices
from discdash.tasks.registry import task_named

IMPLICIT, CONNECTIVES = task_named("implicit"), task_named("connectives")
VIEWS = {
    "connectives": CONNECTIVES.with_outcomes(connective_table()),
    "one sense": IMPLICIT.with_outcomes(implicit_table(), "Temporal"),
    "all senses": IMPLICIT.with_outcomes(implicit_table()),
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("by", ["connective", "genre", "length_band"])
def test_every_bar_leads_to_as_many_rows_as_it_counts(view, by):
    labelled = VIEWS[view]
    counts = slices.error_counts(labelled, by)
    for bar in counts.to_dict("records"):
        rows = slices.rows_behind(labelled, outcome=bar["outcome"], **{by: bar[by]})
        assert len(rows) == bar["count"]
    assert counts["count"].sum() == slices.is_error(labelled).sum() > 0


def test_rates_are_out_of_the_examples_that_could_go_wrong_that_way():
    rows = VIEWS["connectives"].query("connective == 'when'")
    matrix = metrics.confusion_matrix(rows.gold, rows.predicted, normalize="true") * 100
    rates = (
        slices.error_counts(VIEWS["connectives"], "connective")
        .set_index(["connective", "outcome"])
        .rate
    )
    assert rates["when", slices.FALSE_POSITIVE] == pytest.approx(matrix[0, 1])
    assert rates["when", slices.MISS] == pytest.approx(matrix[1, 0])


def test_worst_groups_come_first_and_faultless_ones_not_at_all():
    table = connective_table().head(4)
    table = table.assign(connective=["and", "so", "so", "but"], gold=True)
    labelled = CONNECTIVES.with_outcomes(table.assign(predicted=[False, False, False, True]))
    assert slices.worst_groups(slices.error_counts(labelled, "connective"), "connective") == [
        "so",
        "and",
    ]


@pytest.mark.parametrize(
    ("length", "band"), [(1, "1-10"), (10, "1-10"), (11, "11-20"), (51, "51+")]
)
def test_length_bands(length, band):
    assert set(IMPLICIT.with_outcomes(implicit_table().assign(length=length)).length_band) == {band}


def test_slice_scores_equal_scikit_learn():
    within = implicit_table().query("within")
    expected = {
        "one sense": metrics.f1_score(within.gold == "Temporal", within["is:Temporal"]),
        "all senses": metrics.accuracy_score(within.gold, within.predicted),
    }
    for view, value in expected.items():
        row = slices.slice_scores(VIEWS[view], "position").iloc[0]
        assert (row.position, row.value) == ("within a sentence", pytest.approx(100 * value))
        assert row.low < row.value < row.high


def test_confusion_equals_scikit_learn_and_keeps_unlearned_senses():
    table = implicit_table()
    table.loc[0, "gold"] = "Other"
    expected = metrics.confusion_matrix(table.gold, table.predicted, labels=[*LABELS, "Other"])
    cells = slices.confusion(table, LABELS)
    assert list(cells["count"]) == list(expected.ravel())
    assert list(cells.groupby("gold").share.sum()) == pytest.approx([100] * 5)


def test_agreement_names_the_run_that_is_right():
    a, b = connective_table(seed=1), connective_table(seed=2)
    first = slices.with_agreement(*map(CONNECTIVES.with_outcomes, CONNECTIVES.paired(a, b)))
    rows = slices.rows_behind(first, agreement="only A right")
    assert list(rows.index) == list(a.index[(a.predicted == a.gold) & (b.predicted != b.gold)])
    counts = slices.agreement_counts(first)
    assert tuple(counts.agreement) == slices.AGREEMENTS and counts["count"].sum() == len(a)


def test_an_empty_split_gives_empty_tables():
    labelled = IMPLICIT.with_outcomes(implicit_table().head(0))
    assert (
        slices.error_counts(labelled, "genre").empty
        and slices.slice_scores(labelled, "genre").empty
    )
    assert slices.confusion(labelled, LABELS)["count"].sum() == 0


def test_an_example_with_several_kinds_of_error_counts_under_each():
    table = pd.DataFrame({"genre": "news", "a": [True, True, False, False], "b": [True, False] * 2})
    labelled = table.assign(outcome=slices.outcomes({"wrong a": table.a, "wrong b": table.b}))
    counts = slices.error_counts(labelled, "genre")[["outcome", "count", "n"]]
    assert counts.to_numpy().tolist() == [["wrong a", 2, 4], ["wrong b", 2, 4]]
    assert list(slices.rows_behind(labelled, outcome="wrong b").index) == [0, 2]
    assert slices.slice_scores(labelled.assign(doc="d"), "genre").value.item() == 25
