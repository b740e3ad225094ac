"""Small problems whose answers are known, and on which solvers are known to go wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsOneClassifier

from kktbook import SVM
from kktbook.examples import blobs, four_points, six_points

pytestmark = pytest.mark.filterwarnings("error")


def column(*x):
    return np.array(x, dtype=float)[:, None]


def exact(found, wanted):
    assert_allclose(found, wanted, rtol=1e-11, atol=1e-12)


def weights(model, X):
    return model.dual_coef_[0] @ X[model.support_]


@pytest.fixture(params=["linear", lambda A, B: A @ B.T], ids=["interior point", "SMO"])
def kernel(request):
    """The linear kernel, by each of the two solvers."""
    return request.param


@pytest.mark.parametrize(
    ("x", "y", "C", "alpha", "w", "b"),
    [
        ((0, 1, 2), (1, -1, 1), 1e2, (50, 100, 50), 0, 1),
        ((0, 1, 2), (1, -1, 1), 1e4, (5e3, 1e4, 5e3), 0, 1),
        ((0, 1, 2), (1, -1, 1), 1e6, (5e5, 1e6, 5e5), 0, 1),
        ((0, 1, 5), (-1, 1, 1), 0.1, (0.1, 0.1, 0), 0.1, 0.7),  # b is any of [0.5, 0.9]
        ((1, 1), (-1, 1), 3, (3, 3), 0, 0),  # b is any of [−1, 1]
        ((0, 2), (0, 1), 10, (0.5, 0.5), 1, -1),
        ((0, 2), ("spam", "ham"), 10, (0.5, 0.5), -1, 1),
        ((10, 12), (-1, 1), 1, (0.5, 0.5), 1, -11),  # b is not penalised
        ((-1, 1), (-1, 1), 0.25, (0.25, 0.25), 0.5, 0),
        ((0, 0, 0), (-1, 1, -1), 2, None, 0, -1),
    ],
)
def test_one_feature(kernel, x, y, C, alpha, w, b):
    X = column(*x)
    model = SVM(kernel=kernel, C=C).fit(X, y)
    if alpha is not None:
        exact(model.alpha_, alpha)
    assert_allclose([weights(model, X)[0], model.intercept_[0]], [w, b], atol=1e-14 * max(C, 100))
    assert model.gap_ < 1e-9


@pytest.mark.parametrize("offset", [1e5, 1e8])
def test_large_offset(offset):
    X, y = column(0, 1, 3, 4) + offset, [-1, -1, 1, 1]
    model = SVM(kernel="linear", C=10).fit(X, y)
    assert_allclose(model.alpha_, [0, 0.5, 0.5, 0], rtol=1e-6)
    assert_allclose([model.coef_[0, 0], model.intercept_[0]], [1, -offset - 2], rtol=1e-6)
    assert_allclose(model.decision_function(X), [-2, -1, 1, 2], rtol=1e-6)


def test_unscaled_real_data():
    X, y = load_breast_cancer(return_X_y=True)
    model = SVM(kernel="linear").fit(X, y)
    w, margins = weights(model, X), (2 * y - 1) * model.decision_function(X)
    primal = np.sum(model.coef_**2) / 2 + np.maximum(0, 1 - margins).sum()
    assert abs(primal - (model.alpha_.sum() - w @ w / 2)) < 1e-9 * primal


def test_duplicates_share_a_multiplier(kernel):
    X = column(0, 2, 2)
    model = SVM(kernel=kernel, C=10).fit(X, [-1, 1, 1])
    exact([model.alpha_[0], model.alpha_[1:].sum()], [0.5, 0.5])
    exact(model.decision_function(X), [-1, 1, 1])


def test_three_classes_by_pairs():
    pairs = OneVsOneClassifier(SVM(kernel="linear", C=10)).fit(column(0, 2, 6), [0, 1, 2])
    exact([model.alpha_[0] for model in pairs.estimators_], [1 / 2, 1 / 18, 1 / 8])
    exact([model.coef_[0, 0] for model in pairs.estimators_], [1, 1 / 3, 1 / 2])


@pytest.mark.parametrize(("sample_weight", "alpha"), [(None, 0.5), ((2, 1), 1)])
def test_weights_move_the_box(kernel, sample_weight, alpha):
    model = SVM(kernel=kernel, C=0.25, class_weight={-1: 2, 1: 6})
    exact(model.fit(column(0, 1), [-1, 1], sample_weight).alpha_, [alpha, alpha])


@pytest.mark.parametrize("C", [10, np.inf])
def test_a_zero_weight_keeps_the_row_numbers(kernel, C):
    X = column(9, 0, 2, 5)
    model = SVM(kernel=kernel, C=C).fit(X, [-1, -1, 1, 1], [0, 1, 1, 1])
    assert model.support_.tolist() == [1, 2]
    exact(model.decision_function(X), [8, -1, 1, 4])


@pytest.mark.parametrize(
    ("kernel", "X"), [("sigmoid", column(1, 2)), ("precomputed", [[1, 0.5], [0, 1]])]
)
def test_what_is_not_a_kernel_is_not_certified(kernel, X):
    with pytest.warns(ConvergenceWarning, match="not positive semidefinite"):
        model = SVM(kernel=kernel, gamma=1, C=10).fit(X, [-1, 1])
    assert model.gap_ == np.inf


@pytest.mark.parametrize("C", [0.25, 1, 1e6, np.inf])
@pytest.mark.parametrize("unit", [1, 1e4])
def test_six_points(kernel, C, unit):
    X, y = six_points()
    model = SVM(kernel=kernel, C=C).fit(X * unit, y)
    assert model.support_.tolist() == [0, 3]
    exact(model.alpha_ * unit**2, [0.25, 0, 0, 0.25, 0, 0])
    exact(model.intercept_, [-2])
    assert model.gap_ < 1e-8


def test_four_points_have_many_optimal_multipliers(kernel):
    X, y = four_points()
    model = SVM(kernel=kernel, C=np.inf).fit(X, y)
    t = model.alpha_[0]
    exact(model.alpha_, [t, 1 - t, 1 - t, t])
    exact(model.decision_function(X), y)


def test_blobs(kernel):
    X, y = blobs()
    model = SVM(kernel=kernel).fit(X, y)
    assert [np.sum(model.alpha_ == end) for end in (0, 1)] == [21, 16]
    assert_allclose(model.alpha_[[15, 21, 29]], [0.834845, 0.104758, 0.939603], atol=5e-7)
    assert_allclose(
        [*weights(model, X), *model.intercept_], [0.958047, 0.211494, 0.277498], atol=5e-7
    )
    exact(model.decision_function(X[[15, 21, 29]]), y[[15, 21, 29]])
    assert [len(SVM(kernel=kernel, C=C).fit(X, y).support_) for C in (0.0668, 0.0708)] == [26, 27]


@pytest.mark.parametrize(
    ("C", "support", "bound", "w"),
    [
        (0.01, 6, 6, (0.05, 0.04)),
        (0.1, 6, 4, (0.308, 0.256)),
        *((C, 4, 2, (1 / 3, 1 / 3)) for C in (1, 10, 100)),  # row 5 is on the margin, with α = 0
    ],
)
def test_a_seventh_point(kernel, C, support, bound, w):
    X, y = six_points()
    X, y = np.vstack([X, [5, 5]]), np.append(y, -1)
    model = SVM(kernel=kernel, C=C).fit(X, y)
    assert (np.count_nonzero(model.alpha_), np.sum(model.alpha_ == C)) == (support, bound)
    exact(weights(model, X), w)


@pytest.mark.parametrize("data", [blobs(), (column(1, 1), [-1, 1]), (column(0, 1, 2), [1, -1, 1])])
def test_no_hard_margin_for_inseparable_data(kernel, data):
    with pytest.raises(ValueError, match="not separable"):
        SVM(kernel=kernel, C=np.inf).fit(*data)


def test_hard_margin_with_a_kernel():
    model = SVM(gamma=0.5, C=np.inf).fit(*six_points())
    assert model.alpha_.sum() / 2 == pytest.approx(1.6841605, abs=5e-8)


def test_a_hard_margin_as_thin_as_that_of_raw_breast_cancer():
    X, y = load_breast_cancer(return_X_y=True)
    margins = (2 * y - 1) * SVM(kernel="linear", C=np.inf).fit(X, y).decision_function(X)
    assert margins.min() == pytest.approx(1, abs=1e-6)
