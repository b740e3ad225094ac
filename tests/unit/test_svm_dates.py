"""A linear kernel beside dates in microseconds or nanoseconds, against the optimum in fractions."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from kktbook import SVM, SVR, audit
from kktbook.svm.formulations import classification
from kktbook.svm.hyperplane import Centred, exact_dot

pytestmark = pytest.mark.filterwarnings("error")
fractions = np.vectorize(Fraction, otypes=[object])


def solved(A, b):
    """Solve a linear system in fractions, by Gauss and Jordan's elimination."""
    M = np.column_stack([A, b])
    for k in range(len(b)):
        first = k + np.flatnonzero(M[k:, k])[0]
        M[[k, first]] = M[[first, k]]
        row = M[k] / M[k, k]
        M = M - np.outer(M[:, k], row)
        M[k] = row
    return M[:, -1]


def excess(model, X, y):
    """Return (P − D)/P exactly, where D is the best dual value with the model's own free rows."""
    X, y, C = fractions(X), fractions(y * 1.0), Fraction(model.C)
    w, b = fractions(model.coef_[0]), Fraction(model.intercept_[0])
    f, a = X @ w + b, fractions(np.zeros(len(y)))
    a[model.support_] = fractions(model.dual_coef_[0])
    signs = np.sign(a)
    if isinstance(model, SVR):
        epsilon = Fraction(model.epsilon)
        loss, goals = np.maximum(0, abs(y - f) - epsilon), y - signs * epsilon
    else:
        loss, goals = np.maximum(0, 1 - y * f), y
    free = (a != 0) & (abs(a) < C)
    a[free], ones = 0, fractions(np.ones(free.sum()))
    system = np.block([[X[free] @ X[free].T, ones[:, None]], [ones, 0 * ones[:1]]])
    a[free] = solved(system, np.append(goals[free] - X[free] @ (a @ X), -a.sum()))[:-1]
    assert a.sum() == 0
    assert all(0 <= alpha <= C for alpha in signs * a)
    primal = w @ w / 2 + C * loss.sum()
    return float(1 - (a @ goals - (a @ X) @ (a @ X) / 2) / primal)


def table(seed, kind, unit, n=61):
    """Return ordinary columns and dates as pandas makes them, and a target that depends on both."""
    random = np.random.default_rng(seed)
    share, X = random.random(n), random.normal(size=(n, 3)) * [1, 100, 0.01]
    start = pd.Timestamp("2021-01-01") + pd.to_timedelta((1e8 * share).round(), "s")
    end = start + pd.to_timedelta(random.integers(60, 10**6, n), "s")
    dates = {
        "one": [start],
        "days": [start.floor("D")],
        "twice": [start, start],
        "start, end and length": [start, end, end - start],
        "seconds apart": [start, start + pd.to_timedelta(random.integers(0, 10**7, n), "us")],
        "missing": [start.where(random.random(n) < 0.9)],
        "constant": [start, start[np.zeros(n, int)] + pd.Timedelta(123456, "us")],
    }[kind]
    columns = [each.as_unit(unit).astype("int64") for each in dates]
    return np.column_stack([X, *columns]), X[:, 0] + 3 * share + random.normal(size=n) / 2


def assert_solved(model, X, target):
    y = target if isinstance(model, SVR) else np.where(target > np.median(target), 1, -1)
    model.set_params(kernel="linear").fit(X, y)
    report = audit(model, X, y, tol=1e-6)
    assert report.optimal
    assert model.gap_ <= 1e-6
    return y, report


@pytest.mark.parametrize("machine", [SVM, SVR])
@pytest.mark.parametrize(("unit", "form"), [("us", sparse.csr_array), ("ns", np.array)])
@pytest.mark.parametrize(
    ("seed", "kind"),
    list(enumerate(["one", "days", "twice", "start, end and length", "missing", "constant"])),
)
def test_the_gap_is_small_and_true(seed, kind, unit, form, machine):
    X, target = table(seed, kind, unit)
    model = machine(C=10.0 ** (seed % 3 - 1))
    y, report = assert_solved(model, form(X), target)
    assert 0 <= excess(model, X, y) <= min(model.gap_, report.gap)


@pytest.mark.parametrize("machine", [SVM, SVR])
def test_a_target_that_the_date_alone_decides(machine):
    X, _ = table(0, "one", "ns")
    target, model = (X[:, 3] - 1.6e18) / 1e17, machine()
    y, _ = assert_solved(model, X, target)  # the objective is about 1e-30
    assert 0 <= excess(model, X, y) <= model.gap_


@pytest.mark.parametrize("machine", [SVM, SVR])
@pytest.mark.parametrize("kind", ["one", "start, end and length", "seconds apart"])
@pytest.mark.parametrize(("n", "words", "density"), [(20, 90, 1), (1200, 20_000, 1e-3)])
def test_dates_beside_more_columns_than_rows(machine, kind, n, words, density):
    X, target = table(0, kind, "ns", n)
    X = sparse.hstack([sparse.random_array((n, words), density=density, rng=0), X], format="csr")
    assert_solved(machine(), X, target)


@pytest.mark.parametrize("seed", range(4))
def test_one_missing_date_among_milliseconds(seed):
    X, _ = table(seed, "one", "ms", 13)
    X[0, 3] = pd.NaT.value
    assert_solved(SVM(), X[:, [0, 3]], np.cos(np.arange(13) * (seed + 1)))


@pytest.mark.parametrize("machine", [SVM, SVR])
def test_two_dates_a_few_seconds_apart(machine):
    X, target = table(0, "seconds apart", "ns")
    model = machine()
    y, report = assert_solved(model, X, target)
    assert 0 <= excess(model, X, y) <= min(model.gap_, report.gap)


def test_a_difference_of_rounded_dates_is_refused_with_a_cure_that_works():
    X, target = table(0, "seconds apart", "ns")
    lengths = (X[:, 4] - X[:, 3]).round(-3)  # as they were before float64 rounded the dates
    X, y = np.c_[X, lengths], target > 1.5
    with pytest.warns(ConvergenceWarning, match="Standardise"):
        model = SVM(kernel="linear").fit(X, y)
    assert "Fit again with standardised features" in audit(model, X, y).findings[0]
    assert_solved(SVM(), StandardScaler().fit_transform(X), target)


@pytest.mark.parametrize("machine", [SVM, SVR])
def test_a_polynomial_kernel_on_years_names_the_cause_and_a_cure_that_works(machine):
    years = np.random.default_rng(0).integers(2000, 2025, (60, 2))
    y = np.sign(years[:, 0] - years[:, 1] + 9 * np.cos(np.arange(60)))
    with pytest.warns(ConvergenceWarning, match="such as years.*Standardise the features"):
        machine(kernel="poly").fit(years, y)
    assert machine(kernel="poly").fit(StandardScaler().fit_transform(years), y).gap_ <= 1e-6


@pytest.mark.parametrize("d", [80, 300])
@pytest.mark.parametrize("kind", ["twice", "start, end and length"])
@pytest.mark.parametrize("seed", range(4, 8))
def test_dates_that_depend_on_each_other_exactly_among_few_rows(seed, kind, d):
    X, target = table(seed, kind, "ns", 12)
    assert_solved(SVM(), np.c_[np.random.default_rng(seed).normal(size=(12, d)), X], target)


def test_words_beside_a_price_that_nearly_decides_the_label():
    random, words = (
        np.random.default_rng(0),
        sparse.random_array((1200, 40_000), density=5e-4, rng=0),
    )
    price = random.lognormal(12, 1, 1200)
    X = sparse.hstack([words, price[:, None]], format="csr")
    assert_solved(SVM(), X, price + 1e4 * random.normal(size=1200))


@pytest.mark.parametrize(("n", "d"), [(6, 5), (20, 20), (20, 40), (80, 2)])
@pytest.mark.parametrize("seed", range(6))
def test_a_tube_that_holds_every_row_at_a_huge_c(seed, n, d):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, d)).round(seed % 2)
    assert_solved(SVR(C=1e7), X * 10.0 ** random.integers(-3, 7, d) + 1e3, X.sum(axis=1))


def test_a_model_that_is_wrong_along_the_date_is_not_certified():
    X, target = table(0, "one", "ns")
    model = SVM()
    y, _ = assert_solved(model, X, target)
    change = model.coef_[0, 3] / 10
    model._w[0, 3] += change
    model.intercept_ -= change * X[:, 3].mean()
    assert 1e-3 < excess(model, X, y) <= audit(model, X, y).gap


def test_multipliers_that_are_wrong_along_the_date_prove_nothing():
    X, y = np.array([[0.0], [1], [2], [3]]) * 1e16, np.array([-1.0, 1, -1, 1])
    _, own = Centred(X, classification(y, np.ones(4))).witness(y, np.zeros(1))
    assert own[0] == pytest.approx(2e16)


@pytest.mark.parametrize("seed", range(5))
def test_an_exact_dot_product_is_rounded_once(seed):
    random = np.random.default_rng(seed)
    u, v = random.normal(size=(2, 50)) * 10.0 ** random.integers(-20, 20, (2, 50))
    u, v = np.append(u, -(u @ v)), np.append(v, 1)
    assert exact_dot(u, v) == float(fractions(u) @ fractions(v))


@pytest.mark.parametrize("seed", range(12))
def test_a_rare_class_beside_farads_and_prices(seed):
    random = np.random.default_rng(seed)
    X = np.c_[1e-9 * random.random(20), random.lognormal(11, 1.5, 20)]
    y = X[:, 0] > np.sort(X[:, 0])[-3]
    model = SVM(kernel="linear", C=10).fit(X, y)
    assert audit(model, X, y, tol=1e-6).optimal


@pytest.mark.parametrize("unit", ["s", "ms"])
def test_missing_dates_of_no_weight_do_not_widen_the_audited_gap(unit):
    X, target = table(0, "one", unit)
    X[:40, 3], y, weights = pd.NaT.value, target > 1.5, np.arange(61) >= 40
    model = SVM(kernel="linear").fit(X, y, weights)
    assert audit(model, X, y, weights, tol=1e-9).optimal


@pytest.mark.parametrize("seed", range(3))
def test_a_correction_never_moves_the_sums_further_from_w(seed):
    random = np.random.default_rng(seed)
    start, y = 1e8 * random.random(18), np.resize([1.0, -1.0], 18)
    X = np.c_[start, start + random.integers(0, 1000, 18), 1e5 * random.random(18)]
    rows = Centred(X, classification(y, np.ones(18)))
    w = y @ rows.X + [0.04, -0.04, 0]
    assert np.linalg.norm(rows.witness(y, w)[1] - w) < 0.06


def test_the_error_in_a_long_sum_of_sorted_rows_is_within_its_bound():
    y = np.repeat([1.0, -1.0], 50_000)
    X = np.random.default_rng(0).lognormal(12, 1, (len(y), 8))
    rows = Centred(X, classification(y, abs(y)))
    sums, error = rows.combination(y / 10)
    assert np.all(abs(sums - [exact_dot(y / 10, column) for column in rows.X.T]) <= error)


def test_multipliers_that_do_not_balance_are_not_mended_for_the_gap():
    X, y = np.array([[0.0], [1], [2], [3]]) * 1e16, np.array([-1.0, 1, 1, -1])
    programme = classification(y, np.ones(4))
    witness, _ = Centred(X, programme).witness(y * [0.5, 0.5, 0.5, 0.500001], np.zeros(1))
    assert not programme.feasible(witness)
