"""Read a fitted SVM as its dual programmes, each with the answer that the model gives to it."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import is_classifier, is_outlier_detector, is_regressor
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted

from kktbook.arrays import EPS, Array, Indices, dense
from kktbook.svm.auditing.unwrapping import Data, take
from kktbook.svm.formulations import (
    dual_coef_places,
    duels,
    one_against_one,
    one_class,
    regression,
    row_bounds,
)
from kktbook.svm.hyperplane import Centred
from kktbook.svm.kernels import Gram, Kernel
from kktbook.svm.matrices import Matrix
from kktbook.svm.pair import Pair
from kktbook.svm.programme import Programme

DROP = "Drop the rows of zero weight and fit again."


class Fit:
    """A fitted SVM with its training data, which are checked against what it stores."""

    def __init__(self, model: Any, data: Data) -> None:
        self.model, self.data, self.X = model, data, data.X
        self.libsvm = isinstance(model, SVC | SVR | OneClassSVM)
        ours = any(kind.__module__.startswith("kktbook.") for kind in type(model).__mro__)
        if not (ours or self.libsvm):
            raise TypeError(_refusal(model))
        check_is_fitted(model)
        if columns := getattr(model, "n_features_in_", None):  # a kernel function takes anything
            dtype = float if callable(model.kernel) else "numeric"  # as the function was given it
            self.X = check_array(data.X, accept_sparse="csr", dtype=dtype, input_name="X")
            if (given := self.X.shape[1]) != columns:
                raise ValueError(f"X has {given} columns, and the model was fitted on {columns}.")
        size = model.shape_fit_[0] if self.libsvm else model.alpha_.shape[-1]
        if (given := len(data.rows)) != size:
            raise ValueError(
                f"X has {given} rows, and the model was fitted on {size}. {data.advice}"
            )
        self.y, self.bounds = self._targets_and_bounds()
        self.kernel = Kernel.of(model, self.X) if self.libsvm else model.kernel_
        self.support = self._support_rows()
        if callable(function := self.kernel.kind):  # it may take a list of strings, say
            by_number = Kernel(lambda a, b: function(take(self.X, a), take(self.X, b)))
            self.gram = Gram(by_number, np.arange(size))
        else:
            self.gram = Gram(self.kernel, self.X)
        self.pairs = [self._pair(k, *problem) for k, problem in enumerate(self._problems())]

    @property
    def stopped_early(self) -> bool:
        """Whether ``max_iter`` ended the fit."""
        model = self.model
        return model.fit_status_ if self.libsvm else model.max_iter > 0 and model.gap_ > model.tol

    @cached_property
    def _coef(self) -> Matrix:
        """A linear model's own w for each pair, which far from the origin is not quite Σaᵢxᵢ."""
        return self.model.coef_

    def decisions(self, rows: Indices) -> Array:
        """Return w·x + b for these rows as the model itself computes it, a column a pair."""
        model, sample = copy.copy(self.model), take(self.X, rows)
        model.decision_function_shape = "ovo"
        vars(model).pop("feature_names_in_", None)
        if not (callable(model.kernel) or sparse.issparse(model.support_vectors_)):
            sample = dense(sample)
        method = model.predict if is_regressor(model) else model.decision_function
        return np.reshape(method(sample), (len(rows), -1))

    def _targets_and_bounds(self) -> tuple[Any, Array]:
        """Return each row's target, or the number of its class, and each row's own C."""
        model, data, ones = self.model, self.data, np.ones(len(self.data.rows))
        if is_outlier_detector(model):
            return ones, row_bounds(1, ones, data.weights)
        if not data.y.shape[-1]:
            raise ValueError(
                f"To audit this {type(model).__name__}, pass the y that fit was given."
            )
        y = column_or_1d(data.y)
        if is_regressor(model):
            y = check_array(y, ensure_2d=False, dtype=float, input_name="y")
            return y, row_bounds(model.C, ones, data.weights)
        labels, numbers = np.unique(y, return_inverse=True)
        classes = model.classes_.tolist()
        other = ValueError(f"The labels in y are not the model's {classes}. {data.advice}")
        if (known := np.array([label in classes for label in labels])).sum() < len(classes):
            raise other
        factors = compute_class_weight(model.class_weight, classes=labels, y=y)
        factors[known] = getattr(model, "class_weight_", factors[known])  # version 1.0 kept none
        bounds = row_bounds(model.C, factors[numbers], data.weights)
        if bounds[~known[numbers]].any():  # our classifier leaves out a class that has no weight
            raise other
        if len(model.intercept_) != len(duels(len(classes))):
            raise ValueError(
                "A whole class had zero weight, so the model lists more classes than it fitted "
                f"and cannot predict correctly. {DROP}"
            )
        return np.where(known, known.cumsum() - 1, -1)[numbers], bounds

    def _support_rows(self) -> Indices:
        """Find the support vectors in the data, or conclude that these are other data."""
        model, stored = self.model, self.model.support_vectors_
        listed, kept = model.support_.astype(np.intp), np.flatnonzero(self.bounds)
        # libsvm drops the rows of zero weight, and then numbers the rest.
        renumbered = self.libsvm and listed.max(initial=0) < len(kept)
        for rows in [kept[listed], listed] if renumbered else [listed]:
            if is_classifier(model):  # a coefficient's sign shows the label of its row
                coef, k = dense(model.dual_coef_), len(model.classes_)
                positive = self.y[rows] == 1 if k == 2 else self.y[rows] <= np.c_[: k - 1]
                if (np.where(positive, coef, -coef) < 0).any():
                    continue
            if callable(model.kernel) or 0 in stored.shape:  # it has kept no copy of the rows
                return rows
            # The allowance is for data that have since been through single precision.
            if abs(self.X[rows] - stored).max() <= 1e-6 * abs(stored).max():
                return rows
        raise ValueError(
            "The model was not fitted on these data: its support vectors, with their labels, "
            f"are not in the rows where it found them. {self.data.advice}"
        )

    def _problems(self) -> Iterator[tuple[str, Programme, Array, tuple[Any, ...]]]:
        """Yield each name, programme, multipliers and classes. Rows of no weight take part too."""
        model, y, ones = self.model, self.y, np.ones(len(self.y))
        coef = np.zeros((model.dual_coef_.shape[0], len(y)))
        coef[:, self.support] = dense(model.dual_coef_)
        if is_regressor(model):
            edges = np.append(np.maximum(coef, 0), np.minimum(coef, 0))
            yield "regression", regression(y, ones, model.epsilon), edges, ()
        elif is_outlier_detector(model):
            yield "one class", one_class(ones, model.nu * self.bounds.mean()), coef[0], ()
        else:
            labels, count = model.classes_.tolist(), len(model.classes_)
            pairs = one_against_one(y, count, ones)
            ends = np.cumsum([len(pair.rows) for pair in pairs])
            parts = np.split(coef[dual_coef_places(pairs, y, count)], ends[:-1])
            for duel, programme, signed in zip(duels(count), pairs, parts, strict=True):
                classes = tuple(self.data.label(labels[k]) for k in duel)
                yield " vs ".join(map(_short, classes)), programme, signed, classes

    def _pair(
        self, k: int, name: str, programme: Programme, coef: Array, classes: tuple[Any, ...]
    ) -> Pair:
        """Evaluate the model's problem number ``k``, and put it in the caller's row numbers."""
        rows, b = programme.rows, float(self.model.intercept_[k])
        programme = replace(programme, rows=self.data.rows[rows], bounds=self.bounds[rows])
        if self.kernel.kind == "linear":
            centred, w = Centred(self.gram.A[rows], programme), dense(self._coef[[k]])[0]
            (scores, noise), (witness, own) = centred.scores(w), centred.witness(coef, w)
            if self.libsvm:  # it predicts from the kernel's values, which are not centred
                noise += self.gram.rounding(coef, rows)
            b, weights = centred.moved(b, w), (w, own)
        else:
            (once, places), used = np.unique(rows, return_inverse=True), coef != 0
            scores = self.gram.product(coef[used], once, rows[used])[places]
            noise = self.gram.rounding(coef, rows) + EPS * abs(programme.linear)
            witness, weights = coef, None
        name = self.data.fold + name
        return Pair(name, programme, coef, scores, noise, b, witness, weights, *classes)


def _refusal(model: Any) -> str:
    name = type(model).__name__
    instead = "SVR or kktbook.SVR" if name.endswith("SVR") else "SVC or kktbook.SVM"
    if isinstance(model, LinearSVC | LinearSVR):
        return (
            f"{name} solves another problem: it penalises the intercept, and keeps no "
            f'multipliers. Fit {instead} with kernel="linear".'
        )
    if isinstance(model, NuSVC | NuSVR):
        return f"{name} solves another problem, which audit does not read. Fit {instead}."
    refusal = f"audit reads SVC, SVR, OneClassSVM and the models of kktbook, not {name}."
    if hasattr(model, "estimator") or hasattr(model, "estimators"):
        return f"{refusal} Audit each SVM inside it on the data that it was given."
    return refusal


def _short(label: Any) -> str:
    text = "the rest" if label is None else repr(label)
    return text if len(text) <= 14 else f"{text[:13]}…"
