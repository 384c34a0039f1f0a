import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.class_weight import compute_sample_weight

from discdash.learning import matrices, selection
from discdash.learning.lasso import lasso_path
from discdash.learning.losses import BinaryLoss, SoftmaxLoss
from discdash.learning.matrices import Joined, Plain, Product, precision_for, spread
from discdash.learning.ridge import ridge_paths
from discdash.progress import silent

ROWS = 90


def make(kind, seed=0):
    """A matrix, and the same matrix built in full."""
    random = np.random.default_rng(seed)
    if kind == "dense":
        built = random.normal(1, 1, (ROWS, 7))
        return Plain(built), built
    if kind == "sparse":
        built = random.poisson(0.03, (ROWS, 200)).astype(float)
        return Plain(sparse.csc_array(built)), built
    if kind == "joined":
        (left, first), (right, second) = make("product", seed), make("sparse", seed)
        return Joined([left, right], [0.5, 2.0]), np.hstack([0.5 * first, 2 * second])
    a, b = random.normal(0.3, 1, (2, ROWS, {"product": 8, "narrow product": 3}[kind]))
    return Product(a, b), np.array([np.kron(x, y) for x, y in zip(a, b, strict=True)])


def classes_of(built):
    random = np.random.default_rng(1)
    scores = built @ random.normal(size=(built.shape[1], 3)) + random.gumbel(size=(ROWS, 3))
    return (scores - scores.mean(axis=0) + [1, 0, 0]).argmax(axis=1)


KINDS = ["dense", "sparse", "product", "narrow product", "joined"]


@pytest.mark.parametrize("kind", KINDS)
def test_operations_equal_those_of_the_built_matrix(kind):
    (matrix, built), (other, other_built) = make(kind), make(kind, seed=5)
    random = np.random.default_rng(2)
    weights, rows = random.normal(size=(built.shape[1], 3)), random.normal(size=(ROWS, 3))
    chosen = np.array([0, 2, built.shape[1] - 1])
    assert matrix.shape == built.shape
    assert np.allclose(matrix.times(weights), built @ weights)
    assert np.allclose(matrix.transposed_times(rows), built.T @ rows)
    assert np.allclose(matrix.columns(chosen) @ np.eye(3), built[:, chosen])
    assert np.isclose(spread(matrix), built.var(axis=0).sum() ** 0.5)
    for cutoff in (1, 2, 4):
        kept = (built != 0).sum(axis=0) >= cutoff
        assert (matrix.allowed(cutoff) == kept).all()
        for target, full in ((matrix, built), (other, other_built)):
            expected = full[:, kept] @ built[:, kept].T @ rows
            assert np.allclose(matrix.kernel(target, cutoff)(rows), expected)


def test_a_kernel_too_large_to_store_gives_the_same_products(monkeypatch):
    matrix, built = make("product")
    monkeypatch.setattr(matrices, "_LARGEST_STORED_KERNEL", 10)
    assert np.allclose(matrix.kernel(matrix, 1)(np.eye(ROWS)), built @ built.T)


@pytest.mark.parametrize("kind", KINDS)
def test_l2_fits_equal_scikit_learns_on_the_built_matrix(kind):
    matrix, built = make(kind)
    classes, strengths = classes_of(built), (0.01, 0.3, 3.0)
    losses = [BinaryLoss(classes == 1), SoftmaxLoss(classes, 3)]
    paths = ridge_paths(matrix.kernel(matrix, 1), losses, strengths, tolerance=1e-12)
    for target, path in zip((classes == 1, classes), paths, strict=True):
        for strength, solution in zip(strengths, path, strict=True):
            reference = LogisticRegression(
                C=strength, class_weight="balanced", solver="newton-cg", tol=1e-10
            ).fit(built, target)
            weights = matrix.transposed_times(solution.coefficients)
            assert np.allclose(weights.T, reference.coef_, atol=1e-3)
            assert np.allclose(solution.bias, reference.intercept_, atol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_single_precision_gives_the_same_classifiers(kind):
    matrix, built = make(kind)
    losses, single = [SoftmaxLoss(classes_of(built), 3)], matrix.astype(np.float32)
    [exact] = ridge_paths(matrix.kernel(matrix, 1), losses, (0.01, 3.0), tolerance=1e-12)
    [rough] = ridge_paths(single.kernel(single, 1), losses, (0.01, 3.0))
    for one, other in zip(exact, rough, strict=True):
        scores = [built @ built.T @ each.coefficients + each.bias for each in (one, other)]
        assert other.coefficients.dtype == np.float32
        assert np.abs(scores[0] - scores[1]).max() < 0.02 * np.abs(scores[0]).max()


@pytest.mark.parametrize("kind", KINDS)
def test_l1_fits_equal_scikit_learns_on_the_built_matrix(kind):
    matrix, built = make(kind)
    positive = classes_of(built) == 1
    path = lasso_path(matrix, BinaryLoss(positive), matrix.allowed(1), (0.6, 0.2), tolerance=1e-5)
    for solution in path:
        reference = LogisticRegression(
            C=1 / solution.penalty,
            l1_ratio=1,
            solver="saga",
            tol=1e-9,
            max_iter=20_000,
            random_state=0,
        ).fit(built, positive, compute_sample_weight("balanced", positive))
        scores = built[:, solution.features] @ solution.weights + solution.bias
        assert 0 < len(solution.features) < built.shape[1]
        assert np.allclose(scores, reference.decision_function(built), atol=5e-3)


def test_l1_never_uses_a_feature_below_the_cutoff():
    matrix, built = make("sparse")
    allowed = matrix.allowed(4)
    [solution] = lasso_path(matrix, BinaryLoss(classes_of(built) == 0), allowed, [0.05])
    assert len(solution.features) > 5
    assert allowed[solution.features].all()


def test_naive_bayes_equals_scikit_learns():
    matrix, built = make("sparse")
    classes = classes_of(built)
    for found in selection.bayes_candidates(
        selection.Labelled(matrix, classes), matrix, 3, [2], silent
    ):
        target = classes == found.slot if found.slot < 3 else classes
        kept = built[:, matrix.allowed(2)]
        reference = MultinomialNB(alpha=found.setting["smoothing"])
        reference.fit(kept, target, compute_sample_weight("balanced", target))
        logs = reference.predict_log_proba(kept)
        expected = logs[:, 1:] - logs[:, :1] if found.slot < 3 else logs - logs.mean(1)[:, None]
        assert np.allclose(found.dev_scores, expected)


def test_each_label_gets_the_setting_with_the_best_dev_f1():
    def candidate(slot, name, scores):
        scores = np.array(scores, float).reshape(3, -1)
        width = scores.shape[1]
        return selection.CandidateFit(
            slot, name, scores, np.zeros(width), lambda: np.ones((1, width))
        )

    candidates = [
        candidate(0, "all positive", [1, 1, 1]),
        candidate(0, "right", [1, -1, 1]),
        candidate(1, "right", [-1, 1, -1]),
        candidate(1, "right but later", [-2, 2, -2]),
        candidate(2, "wrong", [[0, 1], [1, 0], [1, 0]]),
        candidate(2, "right", [[1, 0], [0, 1], [1, 0]]),
    ]
    assert selection.choose(iter(candidates), np.array([0, 1, 0]), 2).settings == ["right"] * 3


def test_rows_that_are_all_alike_give_a_classifier_with_no_opinion():
    matrix = Plain(np.ones((ROWS, 3)))
    loss = BinaryLoss(np.arange(ROWS) < 10)
    [[solution]] = ridge_paths(matrix.kernel(matrix, 1), [loss], [1.0])
    [sparse_solution] = lasso_path(matrix, loss, matrix.allowed(1), [0.1])
    assert spread(matrix) == 1
    assert np.allclose(matrix.kernel(matrix, 1)(solution.coefficients) + solution.bias, 0)
    assert len(sparse_solution.features) == 0


def test_the_f1_threshold_is_half_the_f1_as_a_true_probability():
    train, dev = np.arange(10) // 2, np.array([0, 1, 1, 0])  # a prior of 0.2, and an F1 of 0.5
    scores = np.array([[1.0], [1.0], [-1.0], [-1.0]])
    candidate = selection.CandidateFit(0, {}, scores, np.zeros(1), None)
    [moved] = selection.with_f1_thresholds(iter([candidate]), train, dev, 5)
    assert moved.bias == pytest.approx(np.log((0.2 / 0.8) / (0.25 / 0.75)))
    assert np.allclose(moved.dev_scores, scores + moved.bias)


def test_a_large_corpus_keeps_the_grids_penalty_per_example(monkeypatch):
    monkeypatch.setattr(selection, "_EXAMPLES_FOR_GRID", ROWS / 10)
    matrix, built = make("dense")
    train = selection.Labelled(matrix, classes_of(built))
    found = selection.l2_candidates(train, matrix, 3, [1], range(1), silent)
    assert [each.setting["C"] * 10 for each in found] == pytest.approx(selection.STRENGTHS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("offset", "precision"), [(2, np.float32), (100, np.float64)])
def test_features_far_from_zero_give_the_classifier_of_centred_ones(offset, precision):
    random = np.random.default_rng(0)
    centred = random.normal(size=(450, 8)) * np.geomspace(1, 0.01, 8)
    losses = [BinaryLoss(random.random(450) < 0.2)]

    def scores(built):
        matrix = Plain(built).astype(precision_for([Plain(built)]))
        [path] = ridge_paths(matrix.kernel(matrix, 1), losses, selection.STRENGTHS)
        return built @ matrix.transposed_times(path[-1].coefficients) + path[-1].bias

    assert precision_for([Plain(centred + offset)]) is precision
    assert np.allclose(scores(centred + offset), scores(centred), atol=0.05)
