import numpy as np
import pandas as pd
import pytest
from prediction_tables import CONNECTIVES, IMPLICIT, LABELS, connective_table, implicit_table
from scipy import stats
from sklearn.metrics import f1_score

from discdash.errors import DiscdashError
from discdash.evaluation.significance import stratified_folds, wilcoxon_p


def connective_difference(a, b, *arguments, **options):
    return (
        CONNECTIVES.differences(a, b, *arguments, **options).iloc[0].drop(["sense", "n"]).to_dict()
    )


@pytest.mark.parametrize("sense", ["Temporal", "all"])
def test_the_papers_tests_equal_scipy_on_scikit_learn_fold_scores(sense):
    a, b = implicit_table(0.7, seed=1), implicit_table(0.6, seed=2)
    senses = LABELS if sense == "all" else [sense]
    folds = stratified_folds(np.column_stack([a.gold == each for each in senses]))
    scores_a, scores_b = (
        np.array(
            [
                np.mean([f1_score(fold.gold == each, fold[f"is:{each}"]) for each in senses])
                for _, fold in table.groupby(folds)
            ]
        )
        for table in (a, b)
    )
    row = IMPLICIT.differences(a, b).set_index("sense").loc[sense]
    assert len(scores_a) == 20
    assert row.t_p == pytest.approx(stats.ttest_rel(scores_a, scores_b).pvalue)
    assert row.wilcoxon_p == pytest.approx(stats.wilcoxon((scores_a - scores_b).round(9)).pvalue)


@pytest.mark.parametrize(("positives", "expected"), [(3, 3), (20, 20), (22, 20), (300, 20)])
def test_every_fold_holds_a_positive(positives, expected):
    gold = np.arange(571) < positives
    folds = stratified_folds(gold[:, None])
    assert set(folds[gold]) == set(folds) == set(range(expected))
    assert np.ptp(np.bincount(folds)) <= 1


def test_a_real_gap_is_found_and_reverses_with_the_runs():
    a, b = implicit_table(0.9, seed=1), implicit_table(0.3, seed=2)
    forward, backward = IMPLICIT.differences(a, b), IMPLICIT.differences(b, a)
    f1_a, f1_b = (
        IMPLICIT.scores(each).query("metric in ('f1', 'mean_f1')").value for each in (a, b)
    )
    assert list(forward.difference) == pytest.approx(list(f1_a - f1_b))
    assert (forward.low > 0).all() and (forward.t_p < 0.01).all()
    assert list(forward.low) == pytest.approx(list(-backward.high))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [0, 1, 5, 400])
def test_a_run_does_not_differ_from_itself(size):
    table, spans = implicit_table().head(size), connective_table().head(size)
    same = IMPLICIT.differences(table, table)
    assert (same[["difference", "low", "high"]] == 0).all(axis=None)
    assert (same[["t_p", "wilcoxon_p"]] == 1).all(axis=None)
    expected = {"difference": 0, "low": 0, "high": 0, "wilcoxon_p": 1, "errors_p": 1}
    assert connective_difference(spans, spans) == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1, 2, 5, 30])
def test_tiny_splits_give_p_values(size):
    a, b = implicit_table(1).head(size), implicit_table(0).head(size)
    result = IMPLICIT.differences(a, b)
    assert result[["t_p", "wilcoxon_p"]].stack().between(0, 1).all()


def test_more_comparisons_widen_the_interval():
    a, b = connective_table(seed=1), connective_table(seed=2)
    one, many = (connective_difference(a, b, comparisons=count) for count in (1, 20))
    ratio = (many["high"] - many["low"]) / (one["high"] - one["low"])
    assert ratio == pytest.approx(stats.norm.isf(0.025 / 20) / stats.norm.isf(0.025), abs=0.12)


def test_connective_tests_equal_scipy():
    a, b = connective_table(0.9, seed=1), connective_table(0.8, seed=2)
    result = connective_difference(a, b, "weighted_f1")
    values = [CONNECTIVES.scores(each).set_index("metric").value["weighted_f1"] for each in (a, b)]
    outputs = [each.accepted.astype(int) for each in (a, b)]
    errors = [(each.accepted != each.gold).astype(int) for each in (a, b)]
    assert result["difference"] == pytest.approx(values[0] - values[1])
    assert result["wilcoxon_p"] == pytest.approx(stats.wilcoxon(*outputs).pvalue)
    assert result["errors_p"] == pytest.approx(stats.wilcoxon(*errors).pvalue)


def test_runs_with_different_candidate_lists_are_joined_on_spans():
    a, b = connective_table(seed=1), connective_table(seed=2)
    shorter = b[b.gold | b.accepted].iloc[::-1]
    expected = connective_difference(a, b)
    for key in ("difference", "wilcoxon_p", "errors_p"):
        assert connective_difference(a, shorter)[key] == pytest.approx(expected[key])


def test_runs_on_different_examples_are_refused():
    table, spans = implicit_table(), connective_table()
    with pytest.raises(DiscdashError, match="different examples"):
        IMPLICIT.differences(table, table.head(100))
    with pytest.raises(DiscdashError, match="different examples"):
        connective_difference(spans, pd.concat([spans, spans.assign(doc="other")]))


@pytest.mark.parametrize(
    "differences",
    [[1, 2], [1, -1], [1, 1, 2, 0, -1, 3], [-3, -2, -2, 1], list(range(-3, 0)) + [5, 7]],
)
def test_wilcoxon_on_few_folds_equals_scipy(differences):
    differences = np.array(differences, float)
    assert wilcoxon_p(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)
