"""Kernel matrices, a block at a time.

Each named kernel is a function applied entry by entry to one matrix product, so a block costs
one call to BLAS and one pass over the result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from kktbook.arrays import Array

Matrix = Any  # a NumPy array or a SciPy sparse matrix, one point a row
NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")
BLOCK_ENTRIES = 2**18  # 2 MB of float64, which stays in the processor's cache


def dense(A: Matrix) -> Array:
    """Return ``A`` as a NumPy array."""
    return A.toarray() if sparse.issparse(A) else np.asarray(A)


def centre_of(X: Matrix) -> Array:
    """Return a point amid the rows of ``X`` that can be subtracted without filling in zeros."""
    mean = np.asarray(X.mean(axis=0, dtype=np.float64)).ravel()
    if not sparse.issparse(X):
        return mean
    mostly_filled = 2 * np.asarray((X != 0).sum(axis=0)).ravel() > X.shape[0]
    return mean * mostly_filled


def shifted(X: Matrix, centre: Array) -> Matrix:
    """Return ``X`` with ``centre`` subtracted from each row, sparse if ``X`` is."""
    if not sparse.issparse(X):
        return X - centre
    ones = sparse.csr_array(np.ones((X.shape[0], 1)))
    return sparse.csr_array(X) - ones @ sparse.csr_array(centre[None, :])


def _as_float(A: Matrix) -> Matrix:
    """Return ``A`` in float64, and sparse only if a sparse product would be the faster."""
    if sparse.issparse(A) and 20 * A.nnz < A.shape[0] * A.shape[1]:
        return sparse.csr_array(A, dtype=np.float64)
    return dense(A).astype(np.float64, copy=False)


def _widened(A: Matrix, *columns: Array | float) -> Matrix:
    """Return ``A`` with further columns on its right."""
    extra = np.empty((A.shape[0], len(columns)))
    for k, column in enumerate(columns):
        extra[:, k] = column
    if sparse.issparse(A):
        return sparse.hstack([A, sparse.csr_array(extra)], format="csr")
    return np.hstack([A, extra])


@dataclass(frozen=True)
class Kernel:
    """A kernel and its parameters, named as in scikit-learn.

    Parameters
    ----------
    function : str or callable
        ``"linear"``, ``"poly"``, ``"rbf"``, ``"sigmoid"``, a function of two matrices, or
        ``"precomputed"``. In the last case ``A`` holds rows of the kernel matrix and ``B`` the
        numbers of the columns wanted.
    gamma, degree, coef0
        As in exp(−γ‖a − b‖²), (γ a·b + coef0)^degree and tanh(γ a·b + coef0).
    """

    function: str | Callable[..., Matrix] = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        if not callable(self.function) and self.function not in NAMES:
            raise ValueError(f"kernel must be a function or one of {NAMES}, not {self.function!r}.")

    def __call__(self, A: Matrix, B: Matrix) -> Array:
        """Return the float64 matrix of k(a, b), for each row a of ``A`` and b of ``B``."""
        return self.block(*self.factors(A, B))

    def expand(self, A: Matrix, B: Matrix, coef: Array) -> Array:
        """Return K(A, B) @ coef, holding only a few rows of K at a time."""
        left, right = self.factors(A, B)
        if self.function == "linear":
            return left @ (right.T @ coef)
        result = np.zeros((left.shape[0], *np.shape(coef)[1:]))
        if len(coef):
            step = max(BLOCK_ENTRIES // len(coef), 128)
            for start in range(0, len(result), step):
                result[start : start + step] = self.block(left[start : start + step], right) @ coef
        return result

    def factors(self, A: Matrix, B: Matrix) -> tuple[Matrix, Matrix]:
        """Return ``left, right``, any rows of which `block` turns into entries of K(A, B)."""
        if callable(self.function) or self.function == "precomputed":
            return A, B
        same, B = A is B, _as_float(B)
        A = B if same else _as_float(A)
        if self.function == "linear":
            return A, B
        if self.function != "rbf":
            return _widened(A, 1.0), _widened(self.gamma * B, self.coef0)
        # −γ‖a − b‖² = 2γ a·b − γ‖a‖² − γ‖b‖², which cancels badly unless a and b are centred.
        if B.shape[0]:
            centre = centre_of(B)
            B = shifted(B, centre)
            A = B if same else shifted(A, centre)
        a, b = (-self.gamma * row_norms(M, squared=True) for M in (A, B))
        return _widened(A, a, 1.0), _widened(2 * self.gamma * B, 1.0, b)

    def block(self, left: Matrix, right: Matrix) -> Array:
        """Return the kernel's values between rows of the two `factors`."""
        if callable(self.function):
            values = dense(self.function(left, right)).astype(np.float64)
            if values.shape != (shape := (np.shape(left)[0], np.shape(right)[0])):
                raise ValueError(
                    "A kernel function takes two matrices and returns a value for each pair of "
                    f"their rows, here in the shape {shape}, not {values.shape}."
                )
            return values
        if self.function == "precomputed":
            return dense(left[:, right]).astype(np.float64, copy=False)
        if sparse.issparse(left) or sparse.issparse(right):
            product = safe_sparse_dot(left, right.T, dense_output=True)
        else:
            product = left @ right.T
        if self.function == "rbf":
            return np.exp(product, out=product)
        if self.function == "sigmoid":
            return np.tanh(product, out=product)
        if self.function == "poly":
            power = np.ones_like(product)
            for _ in range(self.degree):  # many times faster than NumPy's general power
                power *= product
            return power
        return product
