"""Several classes, regression, one class and the search, each beside scikit-learn's own."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.datasets import make_blobs, make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.utils.estimator_checks import check_estimator

from kktbook import SVM, SVMCV, SVR, OneClassSVM, audit

pytestmark = pytest.mark.filterwarnings("error")
X, LABELS = make_blobs(160, 3, centers=4, cluster_std=1.2, center_box=(-2, 2), random_state=0)
NAMES = np.array(["d", "b", "a", "c"])[LABELS]
WEIGHTS = 1 + np.arange(160) % 3
NEW = np.random.default_rng(0).normal(0, 2, (300, 3))
ROWS, TARGETS = make_friedman1(160, 5, noise=1, random_state=0)


@pytest.mark.parametrize(
    "model",
    [
        SVR(gamma=0.5),
        SVR(kernel="linear"),
        OneClassSVM(gamma=0.5),
        SVMCV(Cs=[1, 10], gammas=[0.5], cv=2),
    ],
    ids=repr,
)
def test_scikit_learn_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert len(results) > 45
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "linear", "class_weight": {"a": 1.5, "c": 0.7}},
        {"kernel": "poly", "class_weight": "balanced", "decision_function_shape": "ovo"},
    ],
)
def test_several_classes_agree_with_svc(options):
    ours = SVM(**options).fit(X[9:], NAMES[9:], WEIGHTS[9:])
    theirs = svm.SVC(tol=1e-9, **options).fit(X[9:], NAMES[9:], WEIGHTS[9:])
    for name in "classes_", "support_", "n_support_", "support_vectors_", "class_weight_":
        assert_array_equal(getattr(ours, name), getattr(theirs, name))
    assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=5e-3, strict=True)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4, strict=True)
    assert_allclose(ours.decision_function(NEW), theirs.decision_function(NEW), 1e-3, 1e-3)
    assert_array_equal(ours.predict(NEW), theirs.predict(NEW))
    assert_array_equal(ours.alpha_[:, ours.support_], np.abs(ours.dual_coef_))
    assert audit(ours, X[9:], NAMES[9:], WEIGHTS[9:], tol=1e-9).optimal


def test_pairs_that_share_their_kernel_values_agree_with_svc():
    rows, y = make_blobs(450, 70, centers=3, cluster_std=20, random_state=0)
    ours, theirs = SVM().fit(rows, y), svm.SVC(tol=1e-9).fit(rows, y)
    assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_a_row_on_the_boundary_has_one_label(kernel):
    model = SVM(kernel=kernel, degree=2).fit([[1, 1], [-1, -1], [1, -1], [-1, 1]], [0, 0, 1, 1])
    grid = np.mgrid[-3:4, -3:4].reshape(2, -1).T
    wanted = (grid.prod(axis=1) < 0).tolist()
    assert model.predict(grid).tolist() == [model.predict([row])[0] for row in grid] == wanted


def test_tiny_decisions_are_not_taken_for_ties():
    x = 1e-7 * np.array([[-2], [-1], [1], [2]])
    assert SVM(kernel="linear").fit(x, [0, 0, 1, 1]).predict(x).tolist() == [0, 0, 1, 1]


def test_bad_data_are_named():
    with pytest.raises(ValueError, match="y contains NaN"):
        SVR().fit(ROWS, np.array([None, *TARGETS[1:]]))
    with pytest.raises(TypeError, match="convert any dates"):
        SVM().fit(pd.DataFrame({"x": X[:, 0], "day": pd.date_range("2020", periods=160)}), LABELS)
    with pytest.raises(ValueError, match="A fold of cv"):
        SVMCV(cv=[(np.flatnonzero(LABELS == 0), np.arange(9))]).fit(X, LABELS)


def test_a_single_precision_kernel_gets_the_gap_that_its_rounding_allows():
    single = X.astype(np.float32)
    with pytest.warns(ConvergenceWarning, match="float64"):
        assert 1e-6 < SVM(kernel="precomputed").fit(single @ single.T, LABELS).gap_ < 1e-2


def test_three_classes_flip_the_sign():
    model = SVM(kernel="linear", C=10).fit([[0], [2], [6]], [0, 1, 2])
    assert_allclose(model.coef_[:, 0], [-1, -1 / 3, -1 / 2])
    assert_allclose(model.alpha_, [[1 / 2, 1 / 2, 1 / 18], [1 / 18, 1 / 8, 1 / 8]])


def test_class_weights_stay_with_their_classes():
    x, model = np.arange(6)[:, None], SVM(class_weight={0: 0.2, 1: 8, 2: 0.5})
    assert model.fit(x, [0, 0, 1, 1, 2, 2]).predict(x).tolist() == [1, 1, 1, 1, 1, 2]


def test_a_class_without_weight_is_left_out():
    kept = NAMES != "b"
    weighted, without = SVM(gamma=1).fit(X, NAMES, kept), SVM(gamma=1).fit(X[kept], NAMES[kept])
    assert weighted.classes_.tolist() == ["a", "c", "d"]
    assert_allclose(weighted.decision_function(NEW), without.decision_function(NEW))


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("C", "epsilon"), [(1, 0.1), (10, 2), (3, 0)])
def test_regression_agrees_with_svr(kernel, C, epsilon):
    options = {"kernel": kernel, "C": C, "epsilon": epsilon, "gamma": 1}
    ours = SVR(**options).fit(ROWS, TARGETS, WEIGHTS)
    theirs = svm.SVR(tol=1e-9, **options).fit(ROWS, TARGETS, WEIGHTS)
    assert_array_equal(ours.support_, theirs.support_)
    assert_allclose(ours.predict(ROWS + 0.1), theirs.predict(ROWS + 0.1), atol=2e-3)
    assert_array_equal((ours.alpha_[0] - ours.alpha_[1])[ours.support_], ours.dual_coef_[0])
    assert audit(ours, ROWS, TARGETS, WEIGHTS, tol=1e-9).optimal


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tube_that_holds_every_target_needs_no_support(kernel):
    model = SVR(kernel=kernel, epsilon=5).fit([[0], [1], [2]], [1, 7, 3])
    assert (model.support_.tolist(), model.predict([[9]]).tolist()) == ([], [4])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("unit", "offset"), [(1e-6, 0), (1e6, 0), (1, 1e7)])
def test_regression_does_not_depend_on_the_targets_units(kernel, unit, offset):
    wanted = SVR(kernel=kernel).fit(ROWS, TARGETS).predict(ROWS)
    model = SVR(kernel=kernel, C=unit, epsilon=0.1 * unit).fit(ROWS, TARGETS * unit + offset)
    assert_allclose((model.predict(ROWS) - offset) / unit, wanted, atol=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("nu", [0.03, 0.51, 0.97])
def test_one_class_agrees_with_scikit_learn(kernel, nu):
    ours = OneClassSVM(kernel=kernel, nu=nu).fit(ROWS, sample_weight=WEIGHTS)
    theirs = svm.OneClassSVM(kernel=kernel, nu=nu, tol=1e-9).fit(ROWS, sample_weight=WEIGHTS)
    assert_array_equal(ours.support_, theirs.support_)
    assert_allclose(ours.offset_, theirs.offset_, rtol=1e-6)
    assert_allclose(ours.score_samples(ROWS + 0.1), theirs.score_samples(ROWS + 0.1), rtol=1e-5)
    assert ours.alpha_.sum() == pytest.approx(nu * WEIGHTS.sum())
    assert WEIGHTS @ (ours.predict(ROWS) < 0) <= nu * WEIGHTS.sum()


def test_one_class_with_every_row_at_its_bound():
    assert OneClassSVM(nu=1).fit(ROWS).alpha_.tolist() == [1] * 160


def test_one_class_says_when_no_plane_can_part_the_rows_from_the_origin():
    with pytest.warns(ConvergenceWarning, match="origin lies among the rows"):
        OneClassSVM(kernel="linear").fit(NEW)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SVR(C=np.inf), "finite"),
        (SVR(epsilon=-1), "epsilon must be"),
        (OneClassSVM(nu=0), "nu must be"),
        (SVMCV(Cs=[]), "Cs must be a list"),
        (SVMCV(gammas="scale"), "gammas must be a list"),
        (SVMCV(Cs=[1, -1]), "C must be positive"),
        (SVMCV(scoring=["accuracy", "f1"]), "one name"),
    ],
)
def test_a_bad_parameter_is_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, LABELS)


@pytest.mark.parametrize(
    ("rows", "y", "options", "kernel"),
    [
        (X, NAMES, {}, "rbf"),
        (X, NAMES, {"cv": [(np.arange(160) < k, np.arange(160) >= k) for k in (90, 120)]}, "rbf"),
        (X, LABELS % 2, {"scoring": "roc_auc", "cv": GroupKFold(3)}, "rbf"),
        (sparse.csr_array(X), LABELS % 2, {"cv": 3}, "linear"),
        (rbf_kernel(X), LABELS % 2, {"scoring": "f1", "cv": 3}, "precomputed"),
    ],
    ids=["classes", "masks", "groups", "sparse", "precomputed"],
)
def test_the_search_agrees_with_a_grid_search(rows, y, options, kernel):
    Cs, gammas = [10, 0.1, 1000, 1], ["scale", 2.0]
    given = {"groups": WEIGHTS} if "scoring" in options and kernel == "rbf" else {}
    ours = SVMCV(Cs=Cs, gammas=gammas, kernel=kernel, **options).fit(rows, y, **given)
    theirs = GridSearchCV(SVM(kernel=kernel), {"C": Cs, "gamma": gammas}, **options)
    theirs.fit(rows, y, **given)
    assert ours.cv_results_["params"] == theirs.cv_results_["params"]
    for name in "split1_test_score", "mean_test_score", "std_test_score", "rank_test_score":
        assert_allclose(ours.cv_results_[name], theirs.cv_results_[name])
    assert (ours.best_params_, ours.best_score_) == (theirs.best_params_, theirs.best_score_)
    assert_array_equal(ours.predict(rows), theirs.predict(rows))
    assert ours.score(rows, y) == theirs.score(rows, y)
    assert ours.cv_results_["gap"].max() <= 1e-6


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_progress_is_shown_and_can_be_cut_short(kernel, capsys):
    rows = np.random.default_rng(0).normal(size=(3000, 3))
    y = rows[:, 0] > np.cos(np.arange(3000))
    model = SVM(kernel=kernel, verbose=True).fit(rows, y)
    gaps = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert len(gaps) == model.n_iter_[0]
    assert gaps[0] > 0.01 > 1e-6 > gaps[-1]
    assert_array_equal(model.alpha_, SVM(kernel=kernel).fit(rows, y).alpha_)
    with pytest.warns(ConvergenceWarning, match="Raise max_iter=2") as caught:
        short = SVM(kernel=kernel, max_iter=2).fit(rows, y)
    assert caught[0].filename == __file__
    assert short.gap_ == pytest.approx(gaps[1], rel=0.06)
    assert audit(short, rows, y).gap == pytest.approx(short.gap_, rel=0.01)


def test_a_hard_margin_that_cannot_be_met_ranks_last_in_a_search():
    rows, y = make_blobs(60, centers=2, cluster_std=6, random_state=0)
    search = SVMCV(Cs=[np.inf, 0.1, 1], kernel="linear").fit(rows, y)
    finite = SVMCV(Cs=[0.1, 1], kernel="linear").fit(rows, y)
    means = search.cv_results_["mean_test_score"]
    assert_array_equal(means, [np.nan, *finite.cv_results_["mean_test_score"]])
    assert search.best_params_ == finite.best_params_
    with pytest.raises(ValueError, match="C must be finite"):
        SVMCV(Cs=[np.inf], kernel="linear").fit(rows, y)
