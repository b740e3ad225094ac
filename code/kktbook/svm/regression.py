"""`SVR`, support vector regression whose every fit comes with its duality gap."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_array

from kktbook.arrays import Array
from kktbook.svm.formulations import regression, row_bounds
from kktbook.svm.machine import Machine, checked
from kktbook.svm.matrices import Matrix


@dataclass(kw_only=True, eq=False, repr=False)
class SVR(RegressorMixin, Machine):
    """Support vector regression: minimise ½‖w‖² + Σ Cᵢ max(0, abs(yᵢ − w·xᵢ − b) − ε).

    Parameters
    ----------
    C : float, default 1
        The price of a unit of error beyond the tube. It must be finite.
    epsilon : float, default 0.1
        The half-width ε of the tube, in the units of ``y``.
    kernel, degree, gamma, coef0, tol, max_iter, verbose, assume_psd
        As in :class:`SVM`.

    Attributes
    ----------
    alpha_ : array of shape (2, n_samples)
        The multipliers of the tube's upper edge, and then of its lower edge. ``dual_coef_`` holds
        their difference.
    gap_, support_, support_vectors_, dual_coef_, intercept_, coef_, kernel_, n_iter_
        As in :class:`SVM`.
    """

    C: float = 1.0
    epsilon: float = 0.1

    def fit(self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the rows of ``X`` to the numbers in ``y``, and return the estimator."""
        self._check_parameters()
        if np.isinf(self.C):
            raise ValueError("C must be finite in regression.")
        X, y = checked(self, X, y)
        bounds = row_bounds(self.C, np.ones(X.shape[0]), sample_weight)
        targets = check_array(y, dtype=float, ensure_2d=False, input_name="y")
        coef = self._fit_one(X, regression(targets, bounds, self.epsilon))
        self.alpha_ = np.maximum([coef, -coef], 0) + 0.0
        return self

    def predict(self, X: Matrix) -> Array:
        """Return w·x + b for each row of ``X``."""
        return self._decisions(self._new_rows(X))[:, 0]

    def _cure(self) -> str:
        return "Standardise the features, subtract the mean from y, lower C or raise tol."
