"""Find each SVM inside a scikit-learn model, together with the data that reached it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, column_or_1d, get_tags  # all in its public reference
from sklearn.utils.validation import check_is_fitted

from kktbook.arrays import Array, Indices, dense
from kktbook.svm.matrices import Matrix

SAME_DATA = (
    "Pass the rows that fit was given, in the same order, with the same preprocessing, labels "
    "and sample_weight."
)
APART = "Prepare the rows first, then fit and audit the SVM alone on the result."
CHANGED = (
    " If you did, a step of the pipeline transforms them differently during the fit, as "
    f"TargetEncoder and NMF do. {APART}"
)
FOLDS = (
    "The folds of the calibration cannot be made again. Fit it with ensemble=False, or with a "
    "list of splits as its cv."
)


@dataclass(frozen=True, eq=False)
class Data:
    """What an estimator was fitted on, and how that relates to what the caller passed."""

    X: Matrix
    y: NDArray[Any]
    weights: Array
    rows: Indices  # the caller's number for each row
    label: Callable[[Any], Any] = lambda label: label  # the caller's name for a class
    fold: str = ""
    advice: str = SAME_DATA  # for when these turn out not to be the training data

    def only(self, rows: Indices, model: Any) -> Self:
        """Keep these rows, and the same columns if ``model`` takes a kernel matrix."""
        X = take(self.X, rows)
        X = take(X, rows, axis=1) if get_tags(model).input_tags.pairwise else X
        return replace(self, X=X, y=self.y[rows], weights=self.weights[rows], rows=self.rows[rows])

    def relabelled(self, y: NDArray[Any], classes: list[Any]) -> Self:
        """Label the rows by ``y``, which numbers ``classes``. None stands for all the others."""
        names = [None if label is None else self.label(label) for label in classes]
        return replace(self, y=y.astype(int), label=names.__getitem__)


def take(X: Matrix, numbers: Indices, axis: int = 0) -> Matrix:
    """Select rows or columns from a list, an array, a data frame or a sparse matrix."""
    X = np.asarray(X) if axis and isinstance(X, list) else X
    return _safe_indexing(X.tocsr() if sparse.issparse(X) else X, numbers, axis=axis)


def innermost(model: Any, data: Data) -> Iterator[tuple[Any, Data]]:
    """Yield each estimator that ``model`` wraps, or else ``model`` itself, with its data."""
    columns = list(getattr(model, "feature_names_in_", []))
    if columns and set(columns) <= set(getattr(data.X, "columns", [])):
        data = replace(data, X=data.X[columns])
    if isinstance(model, FrozenEstimator):
        yield from innermost(model.estimator, data)
    elif hasattr(model, "best_estimator_"):
        yield from innermost(model.best_estimator_, data)
    elif hasattr(model, "return_train_score"):  # which only a search has
        raise NotFittedError(f"This {type(model).__name__} has no model: fit it with refit=True.")
    elif opener := next((f for kind, f in OPENERS.items() if isinstance(model, kind)), None):
        check_is_fitted(model)
        for inner, its_data in opener(model, data):
            yield from innermost(inner, its_data)
    else:
        yield model, data


def _pipeline(model: Pipeline, data: Data) -> Iterator[tuple[Any, Data]]:
    for _, step in model.steps[:-1]:
        if hasattr(step, "fit_resample"):
            raise TypeError(f"{type(step).__name__} changed the rows during the fit. {APART}")
        if step not in (None, "passthrough"):
            advice = data.advice.removesuffix(CHANGED) + CHANGED
            data = replace(data, X=step.transform(data.X), advice=advice)
    yield model.steps[-1][1], data


def _targets(model: TransformedTargetRegressor, data: Data) -> Iterator[tuple[Any, Data]]:
    yield model.regressor_, replace(data, y=model.transformer_.transform(data.y.reshape(-1, 1)))


def _against_rest(model: OneVsRestClassifier, data: Data) -> Iterator[tuple[Any, Data]]:
    table, classes = dense(model.label_binarizer_.transform(data.y)), model.classes_.tolist()
    names = [classes] if table.shape[1] == 1 else [[None, label] for label in classes]
    for inner, column, both in zip(model.estimators_, table.T, names, strict=True):
        if isinstance(inner, type(model.estimator)):  # no SVM is fitted to a constant label
            yield inner, data.relabelled(column, both)


def _against_one(model: OneVsOneClassifier, data: Data) -> Iterator[tuple[Any, Data]]:
    duels, y = combinations(model.classes_.tolist(), 2), column_or_1d(data.y)
    for inner, (first, second) in zip(model.estimators_, duels, strict=True):
        rows = np.flatnonzero((y == first) | (y == second))
        yield inner, data.relabelled(y == second, [first, second]).only(rows, inner)


def _calibrated(model: CalibratedClassifierCV, data: Data) -> Iterator[tuple[Any, Data]]:
    fits, classes = [each.estimator for each in model.calibrated_classifiers_], model.classes_
    if not set(fits[0].classes_.tolist()) <= set(classes.tolist()):  # it has numbered the labels
        data = data.relabelled(classes.searchsorted(data.y), classes.tolist())
    if not model.ensemble or isinstance(model.estimator, FrozenEstimator):
        yield fits[0], data
        return
    try:
        folds = list(zip(fits, check_cv(model.cv, data.y, classifier=True).split(data.X, data.y)))  # noqa: B905
    except ValueError as error:  # the splitter needs groups, say
        raise ValueError(FOLDS) from error
    if len(folds) < len(fits):
        raise ValueError(FOLDS)
    data = replace(data, advice=f"{data.advice} If you did: {FOLDS}")
    for k, (inner, (train, _)) in enumerate(folds):
        yield inner, replace(data, fold=f"{data.fold}fold {k}: ").only(np.asarray(train), inner)


OPENERS: dict[type, Callable[[Any, Data], Iterator[tuple[Any, Data]]]] = {
    Pipeline: _pipeline,
    TransformedTargetRegressor: _targets,
    OneVsRestClassifier: _against_rest,
    OneVsOneClassifier: _against_one,
    CalibratedClassifierCV: _calibrated,
}
