"""`OneClassSVM`, a detector of outliers whose every fit comes with its duality gap."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OutlierMixin

from kktbook.arrays import Array
from kktbook.svm.formulations import one_class, row_bounds
from kktbook.svm.machine import Machine, checked
from kktbook.svm.matrices import Matrix


@dataclass(kw_only=True, eq=False, repr=False)
class OneClassSVM(OutlierMixin, Machine):
    """The one-class machine: minimise ½‖w‖² − νnρ + Σ max(0, ρ − w·xᵢ), as scikit-learn does.

    Parameters
    ----------
    nu : float, default 0.5
        At most this fraction of the rows are outliers, and at least this fraction support vectors.
    kernel, degree, gamma, coef0, tol, max_iter, verbose, assume_psd
        As in :class:`SVM`.

    Attributes
    ----------
    alpha_ : array of shape (n_samples,)
        The multipliers. Each lies between 0 and its row's weight, with sum ν times the total.
    offset_ : array of shape (1,)
        ρ, which is minus ``intercept_``.
    gap_, support_, support_vectors_, dual_coef_, intercept_, coef_, kernel_, n_iter_
        As in :class:`SVM`.
    """

    nu: float = 0.5

    def fit(self, X: Matrix, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit a boundary round the rows of ``X``, and return the estimator."""
        self._check_parameters()
        X = checked(self, X)
        weights = row_bounds(1, np.ones(X.shape[0]), sample_weight)
        self.alpha_ = self._fit_one(X, one_class(weights, self.nu))
        self.offset_ = -self.intercept_
        return self

    def decision_function(self, X: Matrix) -> Array:
        """Return w·x − ρ for each row of ``X``. It is negative for an outlier."""
        return self._decisions(self._new_rows(X))[:, 0]

    def score_samples(self, X: Matrix) -> Array:
        """Return w·x for each row of ``X``."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Matrix) -> NDArray[np.intp]:
        """Return −1 for each row of ``X`` that is an outlier, and +1 for the others."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _cure(self) -> str:
        if self.kernel == "rbf":
            return "Raise tol."
        return "If the origin lies among the rows, the best w is 0 and detects nothing: use rbf."
