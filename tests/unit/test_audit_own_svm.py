"""The audit reads kktbook.SVM as it reads SVC."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import rbf_kernel

from kktbook.examples import six_points
from kktbook.svm.auditing import audit
from kktbook.svm.estimator import SVM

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
    with pytest.raises(NotFittedError):
        audit(SVM(), X, y)
    with pytest.raises(ValueError, match="not fitted on these data"):
        audit(SVM().fit(X, y), X[::-1], y[::-1])
