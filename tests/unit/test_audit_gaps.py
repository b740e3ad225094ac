"""The audit's gap bounds the one computed in extended precision, from exact differences."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn import svm
from sklearn.base import is_classifier, is_regressor

import kktbook
from kktbook import audit

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

MACHINES = {
    "SVC": lambda **options: svm.SVC(C=10, max_iter=20_000, **options),
    "SVR": lambda **options: svm.SVR(C=10, epsilon=0.2, max_iter=20_000, **options),
    "OneClassSVM": lambda **options: svm.OneClassSVM(nu=0.3, max_iter=20_000, **options),
    "kktbook.SVM": lambda **options: kktbook.SVM(C=10, **options),
    "kktbook.SVR": lambda **options: kktbook.SVR(C=10, epsilon=0.2, **options),
    "kktbook.OneClassSVM": lambda **options: kktbook.OneClassSVM(nu=0.3, **options),
}


def true_gap(model, X, y):
    """Return (P − D)/|P| for an RBF model, with both objectives written out."""
    X, a, b = np.longdouble(X), np.zeros(len(X), np.longdouble), model.intercept_[0]
    a[model.support_] = model.dual_coef_[0]
    scores = np.exp(-model.gamma * ((X[:, None] - X) ** 2).sum(axis=2)) @ a
    half, f = a @ scores / 2, scores + b
    if is_classifier(model):
        primal, dual = half + model.C * np.maximum(0, 1 - y * f).sum(), abs(a).sum() - half
    elif is_regressor(model):
        primal = half + model.C * np.maximum(0, abs(y - f) - model.epsilon).sum()
        dual = a @ y - model.epsilon * abs(a).sum() - half
    else:
        primal, dual = half + np.maximum(0, -f).sum() + model.nu * len(X) * b, -half
    return float((primal - dual) / abs(primal))


def monthly(seed):
    random = np.random.default_rng(seed)
    X = np.c_[1.2e9 + 2592000 * random.integers(0, 240, 200), random.normal(size=(200, 2))]
    return X, X[:, 1] + X[:, 2] ** 2 - 1


def badly_scaled(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 3))
    large = random.integers(0, 4, 60) * 10.0 ** random.integers(0, 10)
    return np.c_[X, large] + 10.0 ** random.integers(0, 9, 4), X[:, 0] + random.normal(size=60)


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize(("make", "seed"), [(monthly, 0), *((badly_scaled, k) for k in range(10))])
def test_the_gap_bounds_the_true_one_and_is_close_to_it(name, make, seed):
    X, y = make(seed)
    model = MACHINES[name](gamma=1.0)
    y = np.sign(y) if is_classifier(model) else y
    try:
        model.fit(X, y)
    except ValueError:  # libsvm's own arithmetic has overflowed, so there is no model
        assert "kktbook" not in name
        return
    report, truth = audit(model, X, y), true_gap(model, X, y)
    assert truth - 1e-15 <= report.pairs[0].gap().relative <= truth * (1 + 1e-6) + 1e-9
    assert report.optimal or "kktbook" not in name


def test_svc_on_monthly_times_is_refused_for_the_right_reason():
    X, y = monthly(0)
    report = audit(svm.SVC(gamma=1.0, max_iter=20_000).fit(X, y > 0), X, y > 0)
    assert report.gap > 0.01
    assert "spoils the distances" in report.findings[0]


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("weights", [None, np.arange(60) % 3])
def test_margins_and_multipliers_of_regression_and_one_class(kernel, weights):
    X = np.random.default_rng(0).normal(size=(60, 2)) + 1.5
    y, kept = np.sin(X[:, 0]) + X[:, 1], np.flatnonzero(np.ones(60) if weights is None else weights)
    tube = svm.SVR(kernel=kernel, epsilon=0.2, tol=1e-6).fit(X, y, weights)
    one = svm.OneClassSVM(kernel=kernel, tol=1e-6).fit(X, sample_weight=weights)
    for model, report, margins in (
        (tube, audit(tube, X, y, weights), 0.2 - abs(y - tube.predict(X))),
        (one, audit(one, X, sample_weight=weights), one.decision_function(X)),
    ):
        assert report.optimal
        assert report.margins[kept] == pytest.approx(margins[kept], abs=1e-9)
        assert report.alpha[report.support].tolist() == abs(model.dual_coef_[0]).tolist()


def test_a_tube_that_holds_every_row_is_certified():
    X, y = [[0], [1], [2]], [0, 0.1, 0.2]
    report = audit(svm.SVR(epsilon=1).fit(X, y), X, y)
    assert report.optimal
    assert "from -0.8 to 1 " in report.notes[0]


def test_other_targets_and_parameters_are_not_certified():
    X = np.random.default_rng(0).normal(size=(60, 2))
    y = X[:, 0] ** 2
    assert audit(svm.SVR().fit(X, y), X, y).optimal
    for other in (y[::-1], y + 0.1, 2 * y):
        assert not audit(svm.SVR().fit(X, y), X, other).optimal
    assert not audit(svm.SVR().fit(X, y).set_params(epsilon=0.3), X, y).optimal
    assert not audit(svm.OneClassSVM().fit(X).set_params(nu=0.4), X).optimal


def assert_covers_the_gap_in_fractions(model, X, y):
    exact, gap = np.vectorize(Fraction), audit(model, X, y).pairs[0].gap().relative
    a, rows = exact(model.dual_coef_[0]), exact(X)
    # D is a lower bound only if Σa is exactly 0, so take the rounding off the heavier class.
    heavier = a * a.sum() > 0
    a[heavier] *= 1 - a.sum() / (a[heavier].sum() or 1)
    w_of_alpha = a @ rows[model.support_]
    # SVC reports one w and predicts with the other.
    for w in [exact(model.coef_[0])] + [w_of_alpha] * isinstance(model, svm.SVC):
        slack = np.maximum(0, 1 - y * (rows @ w + Fraction(model.intercept_[0])))
        primal, dual = w @ w / 2 + 10 * slack.sum(), abs(a).sum() - w_of_alpha @ w_of_alpha / 2
        assert gap >= float(1 - dual / primal)


@pytest.mark.parametrize("name", ["SVC", "kktbook.SVM"])
@pytest.mark.parametrize("seed", range(10))
def test_a_linear_gap_bounds_the_one_in_fractions(name, seed):
    X, y = badly_scaled(seed)
    X, y = X[:, :3] * [1, 30, 0.01], np.where(y > 0, 1, -1)
    assert_covers_the_gap_in_fractions(MACHINES[name](kernel="linear").fit(X, y), X, y)


@pytest.mark.parametrize("seed", range(30))
def test_the_gap_of_svc_on_years_allows_for_its_rounding(seed):
    X, y = np.random.default_rng(seed).integers(2000, 2025, (8, 1)) * 1.0, np.resize([1, -1], 8)
    assert_covers_the_gap_in_fractions(MACHINES["SVC"](kernel="linear").fit(X, y), X, y)


@pytest.mark.parametrize("name", ["SVR", "kktbook.SVR"])
@pytest.mark.parametrize("offset", [1.7e9, 1.7e12, 1.7e15])
def test_the_gap_allows_for_the_rounding_of_large_targets(name, offset):
    X, y = np.array([[0.0], [1], [2]]), offset + np.array([0, 1, 2])
    model = MACHINES[name](kernel="linear").fit(X, y)
    w, b, epsilon = map(Fraction, (model.coef_[0, 0], model.intercept_[0], model.epsilon))
    errors = [abs(Fraction(target) - w * x - b) for x, target in enumerate(y)]
    primal = w**2 / 2 + 10 * sum(max(0, error - epsilon) for error in errors)
    least = (1 - epsilon) ** 2 / 2  # the flattest line in the tube has slope 1 − ε
    assert audit(model, X, y).gap >= 1 - least / primal
