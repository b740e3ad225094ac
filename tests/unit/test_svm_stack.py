"""Many small pairs of classes, solved together, against each pair solved alone and exact gaps."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from kktbook import SVM, audit
from kktbook.svm.formulations import one_against_one
from kktbook.svm.kernels import Gram, Kernel
from kktbook.svm.stack import solved_together

LONG = np.longdouble


def classes(seed, count=9, columns=12):
    """Return classes of 1 to 14 rows, some of them repeated, in columns of unequal size."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(count), random.integers(1, 15, count)))
    X = random.normal(size=(count, columns))[y] + random.normal(size=(len(y), columns))
    X[-3:] = X[:3]
    return X * 10 ** random.uniform(-0.5, 0.5, columns), y


@pytest.mark.parametrize("seed", range(24))
def test_a_stacked_gap_bounds_the_gap_in_extended_precision(seed):
    (X, y), random = classes(seed), np.random.default_rng(seed)
    kind, X = ["rbf", "linear"][seed % 2], X + [1e9, 3][seed % 2] * (seed % 3 == 0)
    bounds = 10.0 ** random.integers(-3, 3) * random.choice([0.5, 1, 3], len(y))
    pairs = one_against_one(y, 9, bounds)
    with np.errstate(all="ignore"):
        answers = solved_together(Gram(Kernel(kind, 0.03), X), pairs, 1e-6)
    assert answers
    for pair, (coef, b, gap, w) in answers.items():
        A, a, signs = X[pair.rows].astype(LONG), coef.astype(LONG), pair.signs
        assert np.all((signs * a >= 0) & (signs * a <= pair.bounds))
        assert abs(a.sum()) <= 1e-13 * abs(a).sum()
        K = A @ A.T if w is not None else np.exp(-0.03 * ((A[:, None] - A) ** 2).sum(axis=2))
        scores, squared = (K @ a, a @ K @ a) if w is None else (A @ w, w @ w.astype(LONG))
        primal = squared / 2 + pair.bounds @ np.maximum(0, 1 - signs * (scores + b))
        true = 1 - (a @ signs - a @ K @ a / 2) / primal
        assert true - 100 * np.finfo(LONG).eps <= gap <= 1e-8  # less the oracle's own rounding


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("C", [1e-3, 1, 1e3])
def test_each_pair_has_the_answer_that_it_has_alone(kernel, C):
    X, y = classes(0)
    options = {"kernel": kernel, "C": C, "gamma": 0.03}
    model = SVM(decision_function_shape="ovo", **options).fit(X, y)
    for pair, together in zip(combinations(range(9), 2), model.decision_function(X).T, strict=True):
        rows = np.isin(y, pair)
        alone = SVM(**options).fit(X[rows], y[rows] == pair[0])
        assert_allclose(together, alone.decision_function(X), atol=1e-5)
    assert audit(model, X, y, tol=1e-6).optimal


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_forty_classes_vote_as_in_svc(form, kernel):
    X, y = classes(1, count=40)
    X, y, options = X[3:], y[3:], {"kernel": kernel, "class_weight": "balanced"}
    model, peer = SVM(**options).fit(form(X), y), SVC(tol=1e-8, **options).fit(X, y)
    assert_allclose(model.intercept_, peer.intercept_, atol=1e-4)
    assert_array_equal(model.support_, peer.support_)


@pytest.mark.filterwarnings("error")
def test_many_classes_of_equal_rows_are_still_certified():
    assert SVM(kernel="linear").fit(np.zeros((36, 2)), np.arange(36) % 12).gap_ <= 1e-6


def test_an_indefinite_kernel_gets_no_gap_from_the_stack():
    X, y = classes(2)
    with pytest.warns(ConvergenceWarning, match="not positive semidefinite"):
        assert SVM(kernel="precomputed").fit(np.abs(X[:, :1] - X[:, 0]), y).gap_ == np.inf
