"""Read a fitted model as what it is: one two-class problem, and its answer, for each pair."""

import copy
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, LinearSVC, NuSVC
from sklearn.utils import _safe_indexing, check_array, check_consistent_length, column_or_1d
from sklearn.utils.class_weight import compute_sample_weight

from kktbook.arrays import Array
from kktbook.svm.kernels import BLOCK_ENTRIES, Kernel, Matrix, centre_of, dense, shifted
from kktbook.svm.optimality import Gap, duality_gap

Rows = NDArray[np.intp]

SAME_DATA = (
    "Pass the rows that fit was given, in the same order, with the same preprocessing, labels "
    "and sample_weight."
)
APART = "Prepare the rows first, then fit and audit the SVM alone on the result."


@dataclass(frozen=True, eq=False)
class Pair:
    """The two-class problem between the labels ``positive`` and ``negative``, as answered.

    ``rows`` numbers the rows of the data that take part. ``signs`` (y), ``bounds`` (each row's
    own C), ``alpha`` and ``scores`` (w·x) have one entry for each of them. For a linear kernel,
    ``weights`` holds w and Σαyx.
    """

    positive: Any
    negative: Any
    rows: Rows
    signs: Array
    bounds: Array
    alpha: Array
    scores: Array
    b: float
    weights: tuple[Array, Array] | None

    @property
    def margins(self) -> Array:
        """The margin y(w·x + b) of each row."""
        return self.signs * (self.scores + self.b)

    @property
    def violations(self) -> Array:
        """How far each margin lies on the side of 1 that its multiplier forbids."""
        excess = self.margins - 1
        forbidden = np.where(excess > 0, self.alpha > 0, self.alpha < self.bounds * (1 - 1e-9))
        return np.abs(excess) * forbidden

    def gap(self, stretch: float = 1.0) -> Gap:
        """Return the bounds on the optimal value that ``alpha`` and ``stretch`` × (w, b) give."""
        answer = self.alpha, self.scores, self.signs, self.bounds, self.b
        return duality_gap(*answer, stretch, self.weights)


def unwrap(model: Any, X: Matrix, transformed: bool = False) -> tuple[Any, Matrix, bool]:
    """Return the SVM inside pipelines and searches, ``X`` as it sees it, and if a step acted."""
    name = type(model).__name__
    columns = list(getattr(model, "feature_names_in_", []))
    if columns and set(columns) <= set(getattr(X, "columns", [])):
        X = X[columns]
    if isinstance(model, FrozenEstimator):
        return unwrap(model.estimator, X, transformed)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            if hasattr(step, "fit_resample"):
                raise TypeError(f"{type(step).__name__} changed the rows during the fit. {APART}")
            if step not in (None, "passthrough"):
                X, transformed = step.transform(X), True
        return unwrap(model.steps[-1][1], X, transformed)
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_, X, transformed)
    if hasattr(model, "return_train_score"):  # which only a search has
        raise NotFittedError(f"This {name} holds no fitted model: fit it, with refit=True.")
    if isinstance(model, LinearSVC):
        raise TypeError(
            "LinearSVC solves another problem: it penalises the intercept, squares the hinge by "
            'default and keeps no multipliers. Fit SVC(kernel="linear") or kktbook.SVM instead.'
        )
    if isinstance(model, NuSVC):
        raise TypeError("NuSVC solves another problem, which has no C. Fit SVC or kktbook.SVM.")
    if isinstance(model, SVC) or (hasattr(model, "alpha_") and hasattr(model, "gap_")):
        if hasattr(model, "dual_coef_"):
            return model, X, transformed
    elif not type(model).__module__.startswith("kktbook."):
        inner = " Audit each SVM inside it on the rows, columns and labels that it was given."
        raise TypeError(
            f"audit reads an SVC or a kktbook.SVM, alone or in a Pipeline or search, not {name}."
            + (inner if hasattr(model, "estimator") or hasattr(model, "estimators") else "")
        )
    raise NotFittedError(f"This {name} is not fitted: call fit before audit.")


class Fitted:
    """An SVM together with its training data, which are checked against what it stores."""

    def __init__(self, model: Any, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None):
        self.model, X, self.transformed = unwrap(model, X)
        self.X = self._checked_features(X)
        self.labels = self._class_numbers(y)
        self.bounds = self._bounds(sample_weight)
        self.support = self._support_rows()
        self.kernel, self.points, self.centre = self._kernel_and_points()

    def pairs(self) -> list[Pair]:
        """Return the two-class problems, in the order of the model's ``intercept_``."""
        count = len(self.model.classes_)
        # Of two classes the second is the positive one; of more, the first of each pair.
        duels = [(1, 0)] if count == 2 else list(combinations(range(count), 2))
        coef = dense(self.model.dual_coef_)
        return [
            self._pair(positive, negative, coef, b)
            for (positive, negative), b in zip(duels, self.model.intercept_, strict=True)
        ]

    def own_decisions(self, rows: Rows) -> Array:
        """Return what the model itself computes for these rows, one column for each pair."""
        model, sample = copy.copy(self.model), _safe_indexing(self.X, rows)
        model.decision_function_shape = "ovo"
        vars(model).pop("feature_names_in_", None)
        sample = sample if callable(model.kernel) else dense(sample)
        return np.reshape(model.decision_function(sample), (len(rows), -1))

    def _pair(self, positive: int, negative: int, coef: Array, b: float) -> Pair:
        in_pair = (self.labels == positive) | (self.labels == negative)
        rows = np.flatnonzero(in_pair)
        signs = np.where(self.labels[rows] == positive, 1.0, -1.0)
        # A support vector's column of dual_coef_ lists yα against each other class in turn.
        members = np.flatnonzero(in_pair[self.support])
        own = self.labels[self.support[members]]
        other = positive + negative - own
        signed = np.zeros(len(self.labels))
        signed[self.support[members]] = coef[other - (other > own), members]
        support = np.flatnonzero(signed != 0)
        vectors = self.points[support]
        points = self.points if len(rows) == len(self.labels) else self.points[rows]
        if self.model.kernel == "precomputed":  # whole rows are read faster than chosen columns
            parts = np.array_split(rows, 1 + len(rows) * len(signed) // BLOCK_ENTRIES)
            scores, weights = np.concatenate([self.X[part] @ signed for part in parts]), None
        elif self.centre is None:
            scores, weights = self.kernel.expand(points, vectors, signed[support]), None
        else:
            # SVC predicts from its multipliers, and our SVM from a w that it stores beside them.
            w_of_alpha = vectors.T @ signed[support]
            w = w_of_alpha if self.is_svc else dense(self.model.coef_)[0]
            scores, b, weights = points @ w, b + self.centre @ w, (w, w_of_alpha)
        first, second = self.model.classes_[[positive, negative]].tolist()
        alpha = signs * signed[rows] + 0.0  # adding zero turns −0.0 into 0.0
        return Pair(first, second, rows, signs, self.bounds[rows], alpha, scores, float(b), weights)

    def _checked_features(self, X: Matrix) -> Matrix:
        columns = getattr(self.model, "n_features_in_", None)
        if columns is None:  # a kernel function, which may take anything: strings, say
            return X
        dtype = "numeric" if self.model.kernel == "precomputed" else np.float64
        X = check_array(X, accept_sparse="csr", dtype=dtype, input_name="X")
        if X.shape[1] != columns:
            raise ValueError(f"X has {X.shape[1]} columns, and the model was fitted on {columns}.")
        return X

    def _class_numbers(self, y: ArrayLike) -> Rows:
        labels = column_or_1d(y)
        check_consistent_length(self.X, labels)
        fitted_on = self.model.shape_fit_[0] if self.is_svc else np.size(self.model.alpha_)
        if len(labels) != fitted_on:
            raise ValueError(
                f"X has {len(labels)} rows, and the model was fitted on {fitted_on}. {SAME_DATA}"
            )
        classes = self.model.classes_
        if set(labels.tolist()) != set(classes.tolist()):
            raise ValueError(f"The labels in y are not the model's {classes.tolist()}. {SAME_DATA}")
        if len(self.model.intercept_) != len(classes) * (len(classes) - 1) // 2:
            raise ValueError(
                "A whole class had zero weight, so SVC lists more classes than it fitted and "
                "cannot predict correctly. Drop that class's rows and fit again."
            )
        return np.searchsorted(classes, labels)

    def _bounds(self, sample_weight: ArrayLike | None) -> Array:
        weights = np.asarray(1 if sample_weight is None else sample_weight, dtype=float)
        if weights.shape not in ((), self.labels.shape) or not np.isfinite(weights).all():
            raise ValueError(f"sample_weight must be {len(self.labels)} finite numbers, one a row.")
        if self.is_svc:
            weights = weights * self.model.class_weight_[self.labels]
        else:
            labels = self.model.classes_[self.labels]
            weights = weights * compute_sample_weight(self.model.class_weight, labels)
        return np.where(weights > 0, self.model.C, 0.0) * np.abs(weights)

    def _support_rows(self) -> Rows:
        """Find the support vectors in the data, or conclude that these are other data."""
        model, kept = self.model, np.flatnonzero(self.bounds)
        listed = np.asarray(model.support_, dtype=np.intp)
        if self.is_svc:  # libsvm lists its support vectors class by class
            labels = np.repeat(np.arange(len(model.classes_)), model.n_support_)
        else:
            labels = model.dual_coef_[0] > 0
        # libsvm drops the rows of zero weight first, and then numbers the rest.
        renumbered = self.is_svc and listed.max(initial=0) < len(kept) < len(self.bounds)
        places = [kept[listed], listed] if renumbered else [listed]
        places = [rows for rows in places if np.array_equal(self.labels[rows], labels)]
        for rows in places:
            if self._holds_the_vectors(rows):
                return rows
        if places and self.transformed:
            raise ValueError(
                "The pipeline does not turn these rows into the model's support vectors. Either "
                "they are not the training rows, or a step transforms them differently during "
                f"the fit, as TargetEncoder, NMF and a randomised PCA do. {APART}"
            )
        raise ValueError(
            "The model was not fitted on these data: its support vectors, with their labels, "
            f"are not in the rows where it found them. {SAME_DATA}"
        )

    def _holds_the_vectors(self, rows: Rows) -> bool:
        if self.has_own_kernel or not len(rows):
            return True
        stored = self.model.support_vectors_
        # Wide enough for data that have since been through single precision.
        return bool(abs(self.X[rows] - stored).max() <= 1e-6 * abs(stored).max())

    def _kernel_and_points(self) -> tuple[Kernel, Matrix, Array | None]:
        """Return a kernel, the points it takes, and the centre subtracted from them, if any."""
        model, X = self.model, self.X
        numbers = np.arange(len(self.labels))
        if callable(model.kernel):
            pick = _safe_indexing
            return Kernel(lambda a, b: model.kernel(pick(X, a), pick(X, b))), numbers, None
        if model.kernel == "precomputed":
            return Kernel(lambda a, b: X[np.ix_(a, b)]), numbers, None
        if model.kernel == "linear":
            # Moving the origin changes only b, and spares the scores a cancellation.
            centre = centre_of(X)
            return Kernel("linear"), shifted(X, centre), centre
        gamma = model._gamma if self.is_svc else model.kernel_.gamma
        return Kernel(model.kernel, gamma, model.degree, model.coef0), X, None

    @property
    def is_svc(self) -> bool:
        """Whether libsvm made the fit."""
        return isinstance(self.model, SVC)

    @property
    def is_psd_by_theorem(self) -> bool:
        """Whether every Gram matrix of this kernel is known to be positive semidefinite."""
        kernel = self.model.kernel
        return kernel in ("linear", "rbf") or (kernel == "poly" and self.model.coef0 >= 0)

    @property
    def has_own_kernel(self) -> bool:
        """Whether the kernel came from the user, as a function or a matrix."""
        return callable(self.model.kernel) or self.model.kernel == "precomputed"
