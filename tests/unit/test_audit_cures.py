"""Follow what a finding says, word for word, and the new fit is certified."""

import re

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import make_classification
from sklearn.decomposition import NMF
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, StandardScaler

import kktbook
from kktbook import audit
from kktbook.examples import blobs

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

X, y = blobs()
SCALERS = {
    "centred features": StandardScaler(with_std=False),
    "standardised features": StandardScaler(),
    "features scaled by MaxAbsScaler": MaxAbsScaler(),
    "dense standardised features": make_pipeline(
        FunctionTransformer(lambda X: X.toarray()), StandardScaler()
    ),
}


def cures(model, finding):
    """Yield each model that the finding advises. A step that this cannot read is an error."""
    if refit := re.search(r"Fit again with (.*?)(, or use|\.$)", finding):
        cured, before = clone(model), []
        for step in re.split(", | and ", refit[1]):
            if step.startswith("tol="):
                cured.set_params(tol=float(step[4:]))
            elif step == "no max_iter":
                cured.set_params(max_iter=type(model)().max_iter)
            else:
                before.append(SCALERS[step])
        yield make_pipeline(*before, cured)
    if ours := re.search(r'[Uu]se kktbook\.(\w+)(?: with (?:kernel="(\w+)"|(.*))\.$)?', finding):
        problem = ("C", "nu", "epsilon", "kernel", "gamma")
        cured = getattr(kktbook, ours[1])()
        kept = {key: getattr(model, key) for key in problem if key in cured.get_params()}
        cured.set_params(**kept | {"kernel": ours[2] or model.kernel})
        for step in ours[3].split(" and ") if ours[3] else []:
            if step == "centred targets":
                cured = TransformedTargetRegressor(cured, transformer=SCALERS["centred features"])
            else:
                cured = make_pipeline(SCALERS[step], cured)
        yield cured


def assert_cured(model, X, y):
    finding = audit(model, X, y).findings[0]
    advised = list(cures(model, finding))
    assert advised, finding
    for cured in advised:
        assert audit(cured.fit(X, y), X, y).optimal, (finding, cured)
    return finding


@pytest.mark.parametrize(
    ("model", "data", "says"),
    [
        (svm.SVC(tol=0.5), X, "with tol="),
        (svm.SVC(max_iter=3), X, "no max_iter"),
        (svm.SVC(kernel="linear", C=100), X + 30, "centred"),
        (svm.SVC(gamma=0.01), X + 1e9, "centred"),
        (svm.SVC(kernel="linear", max_iter=1000), X * [1e4, 1], "standardised"),
        (svm.SVC(kernel="linear", max_iter=1000), sparse.csr_array(X * [1e4, 1]), "MaxAbs"),
        (svm.SVC(kernel="linear", C=1e7, max_iter=1000), X, "Use kktbook.SVM"),
        (svm.SVC(kernel="poly", max_iter=1000), X + 300, "kktbook.SVM with centred"),
        (kktbook.SVR(kernel="linear", C=100), np.c_[X, y] + 1e14, "Fit again with centred"),
        (kktbook.SVM(kernel="poly"), X + 300, "Fit again with centred"),
        (svm.SVC(kernel="precomputed", max_iter=10_000), X @ X.T + 1e7, "Use kktbook.SVM"),
    ],
)
def test_each_cause_of_a_large_gap(model, data, says):
    assert says in assert_cured(model.fit(data, y), data, y)


@pytest.mark.parametrize("model", [svm.SVR(max_iter=1000), kktbook.SVR()])
def test_targets_far_from_zero(model):
    times = 1.7e14 + X[:, 0]
    assert "centred targets" in assert_cured(model.fit(X, times), X, times)


def test_a_linear_kernel_on_dates_in_nanoseconds():
    dated = np.c_[X, 1.6e18 + 8.64e13 * (37 * np.arange(len(y)) % 400)]
    finding = assert_cured(svm.SVC(kernel="linear", max_iter=1000).fit(dated, y), dated, y)
    assert "standardised" in finding
    assert finding.endswith("or use kktbook.SVM.")


def spoilt(seed):
    """Return a model and data, drawn with bad scales, offsets, tolerances and step limits."""
    random = np.random.default_rng(seed)
    pick = lambda *options: options[random.integers(len(options))]  # noqa: E731
    n, d = random.integers(10, 60), random.integers(1, 6)
    X = random.normal(size=(n, d))
    y = X @ random.normal(size=d) + pick(0, 0.3, 2) * random.normal(size=n)
    X = X * 10.0 ** (random.integers(-1, 3, d) * pick(0, 1)) + pick(0, 0, 10, 300, 1e5)
    options = {
        "kernel": pick("linear", "rbf"),
        "tol": pick(1e-3, 0.1),
        "max_iter": pick(20, 20_000),
    }
    C = pick(0.1, 1, 10, 100)
    model, y = pick(
        (svm.SVC(C=C), y > np.median(y)),
        (svm.SVC(C=C), np.digitize(y, np.quantile(y, [0.3, 0.7]))),
        (svm.SVR(C=C), y),
        (svm.OneClassSVM(nu=0.3), None),
    )
    return model.set_params(**options), X, y


def test_the_cures_for_fits_spoilt_at_random():
    refused = 0
    for seed in range(100):
        model, X, y = spoilt(seed)
        if not audit(model.fit(X, y), X, y).optimal:
            assert_cured(model, X, y)
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("options", "says"), [({"tol": 0.5}, "with tol="), ({"max_iter": 1}, "no max_iter")]
)
def test_our_own_solver_stopped_early(options, says):
    X, y = make_classification(1500, 5, flip_y=0.2, random_state=0)
    assert says in assert_cured(kktbook.SVM(**options).fit(X, y), X, y)


def test_one_class_round_the_origin():
    assert "surround the origin" in assert_cured(svm.OneClassSVM(kernel="linear").fit(X), X, None)


def test_a_sigmoid_and_a_rounded_kernel():
    finding = audit(svm.SVC(kernel="sigmoid").fit(X, y), X, y).findings[0]
    kernel = re.search(r'kernel="(\w+)"', finding)[1]
    assert audit(svm.SVC(kernel=kernel).fit(X, y), X, y).optimal
    K, model = rbf_kernel(X, gamma=0.1), svm.SVC(kernel="precomputed")
    assert "do not round" in audit(model.fit(K.round(3), y), K.round(3), y).findings[0]
    assert audit(model.fit(K, y), K, y).optimal


def test_forgotten_and_zero_weights():
    weights = np.arange(len(y)) % 3
    model = svm.SVC().fit(X, y, weights + 1)
    assert "pass it to audit" in audit(model, X, y).findings[0]
    assert audit(model, X, y, weights + 1).optimal
    model, kept = svm.SVC(kernel=rbf_kernel).fit(X, y, weights), weights > 0
    report = audit(model, X, y, weights)
    assert report.optimal or "Drop the rows of zero weight" in report.findings[0]
    rest = X[kept], y[kept], weights[kept]
    assert audit(model.fit(*rest), *rest).optimal


def test_a_step_that_transforms_differently_during_the_fit():
    step = NMF(2, tol=0.1, random_state=0)
    with pytest.raises(ValueError, match="Prepare the rows first"):
        audit(make_pipeline(step, svm.SVC()).fit(abs(X), y), abs(X), y)
    prepared = step.fit_transform(abs(X))
    assert audit(svm.SVC().fit(prepared, y), prepared, y).optimal


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_constant_column_far_from_the_origin():
    same = np.full((len(y), 1), 1.7e9)
    model = svm.SVR(kernel="linear", max_iter=1).fit(same, X[:, 0])
    assert_cured(model, same, X[:, 0])


def test_a_cure_is_judged_with_the_gamma_that_the_new_fit_would_have():
    years = sparse.csr_array(np.c_[2015 + np.round(3 * X[:, :1]), 2015 + np.round(3 * X[:, :1])])
    model = kktbook.SVM(kernel="poly").fit(years, y)
    assert "dense standardised" in assert_cured(model, years, y)
