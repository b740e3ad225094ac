"""What the estimators share: their parameters, the kernel, the solver and the report of the gap."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from kktbook.arrays import Array, Indices
from kktbook.svm.answer import Answer
from kktbook.svm.definiteness import MOST_ROWS, TOO_LARGE, flaw
from kktbook.svm.kernels import Gram, Kernel
from kktbook.svm.matrices import Matrix
from kktbook.svm.programme import Programme
from kktbook.svm.solver import solve

EXACT = 1000  # data with no more rows are solved to rounding error
LEAST_GAP = 1e-14  # a smaller relative gap cannot be told from rounding error
FAR_POLYNOMIAL = (
    "On features far from 0, such as years, a polynomial kernel's values are so large that "
    "rounding hides the differences between rows."
)


def checked(estimator: BaseEstimator, *data: Any, **options: Any) -> Any:
    """Return X, or X and y, as scikit-learn validates them. X is float64, dense or CSR."""
    try:
        return validate_data(estimator, *data, accept_sparse="csr", dtype=np.float64, **options)
    except TypeError as error:
        hint = "X must hold only numbers, so convert any dates, and y must have no missing values."
        raise TypeError(f"{hint} {error}") from error


def _number(value: Any, least: float = -np.inf) -> bool:
    return isinstance(value, Real) and least <= float(value) < np.inf


RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "C": ("positive", lambda C: isinstance(C, Real) and float(C) > 0),
    "tol": ("positive", lambda tol: _number(tol) and tol > 0),
    "degree": ("a whole number", lambda k: isinstance(k, Integral) and int(k) >= 0),
    "coef0": ("a finite number", _number),
    "gamma": ('"scale", "auto" or at least 0', lambda g: _number(g, 0) or g in ("scale", "auto")),
    "epsilon": ("at least 0", lambda epsilon: _number(epsilon, 0)),
    "nu": ("above 0 and at most 1", lambda nu: _number(nu) and 0 < nu <= 1),
    "max_iter": ("positive or −1", lambda k: isinstance(k, Integral) and (k == -1 or int(k) > 0)),
    "decision_function_shape": ('"ovr" or "ovo"', lambda shape: shape in ("ovr", "ovo")),
}


class InseparableError(ValueError):
    """A hard margin was asked for, and cannot be met."""


@dataclass(kw_only=True, eq=False, repr=False)
class Machine(BaseEstimator):
    """An estimator that solves one `Programme`, or one for each pair of classes.

    A model pickled by an earlier version finds the parameters that it lacks among the defaults.
    """

    kernel: str | Callable[..., Matrix] = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-6
    max_iter: int = -1
    verbose: bool = False
    assume_psd: bool = False

    _tie = 0.0  # a smaller decision is zero but for rounding

    @property
    def coef_(self) -> Array:
        """w, one row for each intercept."""
        if getattr(self, "_w", None) is None:
            raise AttributeError("coef_ exists only after a fit with the linear kernel.")
        return np.array(self._w, ndmin=2)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "alpha_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        self.__dict__.pop("alpha_", None)  # a fit that fails leaves no model behind
        for name, (rule, obeyed) in RULES.items():
            if hasattr(self, name) and not obeyed(value := getattr(self, name)):
                raise ValueError(f"{name} must be {rule}, not {value!r}.")

    def _solve(
        self, X: Matrix, places: Sequence[Sequence[Programme]]
    ) -> Iterator[Sequence[Answer]]:
        """Yield the answers to each list of programmes. The lists differ only in C."""
        kernel = Kernel.of(self, X)
        if not kernel.on_features and X.shape[0] != X.shape[1]:
            raise ValueError(f"A precomputed kernel matrix must be square, not {X.shape}.")
        exact = X.shape[0] <= EXACT and len(places) == 1
        gram, paths = Gram(kernel, X), list(zip(*places, strict=True))
        results = solve(gram, paths, self.tol, exact, self.max_iter, self.verbose)
        self.kernel_, self.shape_fit_ = kernel, X.shape
        least, fault = LEAST_GAP, None
        if not (kernel.definite or self.assume_psd):
            found = [answer for path in results for answer, _ in path]
            least, fault = self._test_kernel(gram, list(chain(*paths)), found)
        for programmes, place in zip(places, zip(*results, strict=True), strict=True):
            answers, rounds = zip(*place, strict=True)
            self.n_iter_ = np.array(rounds)
            self._judge(answers, np.isinf(programmes[0].bounds[0]), least, fault)
            largest = max(np.abs(answer.coef).sum() for answer in answers)
            self._tie = 1e-12 * min(1.0, largest * gram.lengths.max() ** 2)
            yield answers

    def _judge(
        self, answers: Sequence[Answer], hard: bool, least: float, fault: str | None
    ) -> None:
        """Set ``gap_``, no lower than ``least``, and object if it certifies nothing."""
        if fault and hard:
            raise ValueError(f"C=inf needs a positive semidefinite kernel. {fault}")
        if not np.isfinite([answer.b for answer in answers]).all():
            raise ValueError("The kernel's values are not all finite. Standardise the features.")
        gap = np.max([answer.gap for answer in answers])
        stopped = 0 < self.max_iter <= self.n_iter_.max()
        if hard and not (stopped or gap < 0.5):
            raise InseparableError(
                "C=inf asks for a hard margin, but the classes are not separable with this kernel "
                "(or only by a margin lost in rounding error). Use a finite C."
            )
        self.gap_ = float(max(gap, least))
        if not self.gap_ <= self.tol:
            cure = f"Raise max_iter={self.max_iter}." if stopped else self._cure()
            if self.kernel == "poly" and not stopped:
                cure = f"{FAR_POLYNOMIAL} {cure}"
            fact = f"The relative duality gap reached is {self.gap_:.1e}, above tol={self.tol:g}."
            warnings.warn(fault or f"{fact} {cure}", ConvergenceWarning, stacklevel=5)

    def _fit_one(self, X: Matrix, programme: Programme) -> Array:
        """Solve a model's only programme, and return the signed multiplier of each row."""
        [answers] = self._solve(X, [[programme]])
        coef = np.zeros(X.shape[0])
        np.add.at(coef, programme.rows, answers[0].coef)
        self._keep(X, np.flatnonzero(coef), coef[None], answers)
        self.n_iter_ = self.n_iter_[0]
        return coef

    def _cure(self) -> str:
        return "Standardise the features, lower C or raise tol."

    def _test_kernel(
        self, gram: Gram, programmes: list[Programme], answers: list[Answer]
    ) -> tuple[float, str | None]:
        """Test the whole Gram matrix for definiteness. Return the least gap, and any objection."""
        rows = np.unique(np.concatenate([programme.rows for programme in programmes]))
        if len(rows) > MOST_ROWS:
            return np.inf, TOO_LARGE
        largest = max(np.abs(answer.coef).max() for answer in answers) or 1
        for shift in np.array([0, self.tol, 1e-3]) / largest:
            if fault := flaw(lambda a, b: gram.block(rows[a], rows[b]), len(rows), shift):
                continue
            gap = max(map(partial(_shifted_gap, gram, shift), programmes, answers)) if shift else 0
            rounded = f"The kernel's rounding leaves a gap of {gap:.1e}. Compute it in float64."
            return max(gap, LEAST_GAP), rounded if gap > self.tol else None
        return np.inf, (
            f"The kernel is not positive semidefinite, so no gap can certify the fit: its matrix "
            f"{fault}. If it should be, compute it in float64 and do not round it."
        )

    def _keep(self, X: Matrix, support: Indices, coef: Matrix, answers: Sequence[Answer]) -> None:
        """Set the attributes that every model has, from signed multipliers with a column a row."""
        self.support_, self.dual_coef_ = support.astype(np.int32), coef[:, support]
        self.support_vectors_ = X[support] if self.kernel_.on_features else np.empty((0, 0))
        self.n_support_ = np.array([len(support)], dtype=np.int32)
        self.intercept_ = np.array([answer.b for answer in answers])
        self._w = None if answers[0].w is None else np.array([answer.w for answer in answers])

    def _new_rows(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        return checked(self, X, reset=False)

    def _decisions(self, X: Matrix) -> Array:
        """Return w·x + b, with a row for each of the `_new_rows` and a column for each b."""
        if self._w is not None:
            return X @ self.coef_.T + self.intercept_
        support = self.support_vectors_ if self.kernel_.on_features else self.support_
        return self._scores(Gram(self.kernel_, X, support)) + self.intercept_

    def _scores(self, gram: Gram) -> Array:
        return gram.product(self.dual_coef_[0])[:, None]


def _shifted_gap(gram: Gram, shift: float, programme: Programme, answer: Answer) -> float:
    """Bound the gap for the matrix K + δI, which moves each score by δ times its multiplier."""
    rows, coef = programme.rows, answer.coef
    noise = gram.rounding(coef, rows) + shift * np.bincount(rows, np.abs(coef))[rows]
    return programme.gap(coef, gram.product(coef, rows, rows), answer.b, noise).relative
