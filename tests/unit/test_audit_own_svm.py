"""The audit reads kktbook's models as it reads scikit-learn's."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import rbf_kernel

from kktbook import SVM, SVMCV, SVR, OneClassSVM
from kktbook.examples import six_points
from kktbook.svm.auditing import audit

X, y = make_classification(120, 5, flip_y=0.05, weights=[0.7], random_state=0)


@pytest.mark.parametrize("form", [np.ndarray.tolist, sparse.csr_array])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "precomputed", rbf_kernel])
def test_every_kernel_with_weights(kernel, form):
    data, weights = form(rbf_kernel(X) if kernel == "precomputed" else X), np.arange(120) % 3
    model = SVM(kernel=kernel, class_weight="balanced").fit(data, y, weights)
    report = audit(model, data, y, weights, tol=1e-6)
    assert report.optimal
    assert report.alpha.tolist() == model.alpha_.tolist()


def test_the_hard_margin():
    X, y = six_points()
    report = audit(SVM(kernel="linear", C=np.inf).fit(X, y), X, y, tol=1e-9)
    assert report.optimal
    assert report.gaps[0][:2] == pytest.approx((0.25, 0.25))


@pytest.mark.parametrize("C", [1e-6, 1, 1e6])
@pytest.mark.parametrize("offset", [0, 1e5])
def test_raw_and_offset_data(C, offset):
    X, y = load_breast_cancer(return_X_y=True)
    assert audit(SVM(kernel="linear", C=C).fit(X + offset, y), X + offset, y).optimal


def test_the_recorded_gap_is_not_taken_on_trust():
    model = SVM(kernel="linear").fit(X, y)
    model.intercept_ += 0.3
    assert model.gap_ < 1e-6
    assert not audit(model, X, y).optimal


def test_other_data_and_no_fit_are_refused():
    for model in (SVM(), SVR(), OneClassSVM(), SVMCV()):
        with pytest.raises(NotFittedError):
            audit(model, X, y)
    with pytest.raises(ValueError, match="not fitted on these data"):
        audit(SVM().fit(X, y), X[::-1], y[::-1])


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "precomputed", rbf_kernel])
@pytest.mark.parametrize("machine", [SVM, SVR, OneClassSVM])
def test_every_machine_agrees_with_its_audit(machine, kernel):
    X, y = load_iris(return_X_y=True)
    data, weights = rbf_kernel(X) if kernel == "precomputed" else X, np.arange(150) % 3
    model = machine(kernel=kernel).fit(data, y, weights)
    report = audit(model, data, y, weights, tol=1e-6)
    assert report.optimal
    assert len(report.pairs) == len(model.intercept_)
    assert report.support.tolist() == sorted(model.support_)
    assert report.alpha.sum() == pytest.approx(abs(model.dual_coef_).sum())


def test_a_class_without_weight_is_left_out_and_no_other_is():
    X, y = load_iris(return_X_y=True)
    model = SVM().fit(X, y, y != 1)
    assert audit(model, X, y, y != 1).pairs[0].name == "2 vs 0"
    assert audit(model, X, y, y != 1).optimal
    assert audit(SVM(class_weight={0: 0}).fit(X, y), X, y).optimal
    with pytest.raises(ValueError, match="labels in y"):
        audit(model, X, y)


def test_the_winner_of_a_search():
    search = SVMCV(Cs=[0.1, 10], gammas=[0.1], cv=2).fit(X, y)
    report = audit(search, X, y, tol=1e-6)
    assert report.optimal
    assert f"C = {search.best_params_['C']:g}," in report.title


def test_a_kernel_function_is_given_floats_as_in_the_fit():
    pixels = (20 * X + 128).clip(0, 255).astype(np.uint8)
    model = SVM(kernel=lambda A, B: A @ B.T, C=0.01).fit(pixels, y)
    assert audit(model, pixels, y).optimal


def test_the_title_names_the_kernel_that_was_fitted():
    assert "rbf kernel" in audit(SVM().fit(X, y).set_params(kernel="linear"), X, y).title


@pytest.mark.parametrize("factor", [0.5, 0.99])
def test_a_hard_margin_that_is_not_met_is_not_certified(factor):
    X, y = [[0], [1], [3], [4]], [0, 0, 1, 1]
    model = SVM(kernel="linear", C=np.inf).fit(X, y)
    model._w, model.intercept_ = factor * model._w, factor * model.intercept_
    report = audit(model, X, y)
    assert not report.optimal
    assert f"falls short of 1 by {1 - factor:.1e}" in report.findings[0]


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "error::RuntimeWarning"
)
def test_a_hard_margin_that_was_stopped_early_blames_max_iter():
    X, y = np.arange(8.0)[:, None], [0, 0, 1, 0, 1, 0, 1, 1]
    model = SVM(kernel="linear", C=np.inf, max_iter=3).fit(X, y)
    assert audit(model, X, y).findings[0].endswith("Fit again with no max_iter.")
