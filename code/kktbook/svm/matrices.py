"""Operations on a matrix of data that work alike whether it is dense or sparse."""

from math import ceil
from typing import Any

import numpy as np
from scipy import sparse

from kktbook.arrays import Array, Indices, dense

Matrix = Any  # a NumPy array or a SciPy sparse matrix, one point a row

BLOCK_ENTRIES = 2**17  # 1 MB of float64, which stays in the processor's cache


def as_float(A: Matrix) -> Matrix:
    """Return ``A`` in float64. A sparse row may list a column twice, which would spoil its norm."""
    if not sparse.issparse(A):
        return np.asarray(A, dtype=float)
    if not (A := sparse.csr_array(A, dtype=float)).has_canonical_format:
        (A := A.tocsc()).sum_duplicates()  # changing the format is the quickest way to sort
    return A.tocsr()


def centre_of(X: Matrix) -> Array:
    """Return a point amid the rows of ``X`` that can be subtracted without filling in zeros."""
    mean = np.asarray(X.sum(axis=0, dtype=np.float64)).ravel() / max(X.shape[0], 1)
    if not sparse.issparse(X):
        return mean
    return mean * (2 * np.bincount(X.tocsr().indices, minlength=len(mean)) > X.shape[0])


def centred(X: Matrix, centre: Array) -> Matrix:
    """Return ``X`` with ``centre`` subtracted from each row, sparse if ``X`` is."""
    if not sparse.issparse(X):
        return X - centre
    copies = sparse.csr_array(centre[None, :])[np.zeros(X.shape[0], int)]
    return sparse.csr_array(X) - copies if centre.any() else X


def variance(X: Matrix) -> float:
    """Return the variance of all the entries, zeros included, without cancellation."""
    if not sparse.issparse(X):
        return X.var()
    size = X.shape[0] * X.shape[1]
    mean = X.data.sum() / size
    return (np.square(X.data - mean).sum() + (size - X.nnz) * mean**2) / size


def widened(A: Matrix, *columns: Array | float) -> Matrix:
    """Return ``A`` with further columns, and sparse only if a sparse product is the faster."""
    extra = np.empty((A.shape[0], len(columns)))
    for k, column in enumerate(columns):
        extra[:, k] = column
    if sparse.issparse(A) and 20 * A.nnz < A.shape[0] * A.shape[1]:
        return sparse.hstack([A, sparse.csr_array(extra)], format="csr")
    return np.hstack([dense(A), extra])


def submatrix(K: Array, rows: Indices, columns: Indices, dtype: type = np.float64) -> Array:
    """Return ``K[np.ix_(rows, columns)]``, several times faster."""
    if len(rows) <= (most := max(BLOCK_ENTRIES // 2 // K.shape[1], 8)):
        return K.take(rows, axis=0).take(columns, axis=1).astype(dtype, copy=False)
    part: Array = np.empty((len(rows), len(columns)), dtype)
    for strip in strips(len(rows), most):
        part[strip] = K[rows[strip]].take(columns, axis=1)
    return part


def strips(n: int, most: int) -> list[slice]:
    """Cut n rows into strips of nearly equal size."""
    step = ceil(n / ceil(n / most))
    return [slice(start, start + step) for start in range(0, n, step)]


def entrywise(function: np.ufunc, X: Matrix) -> Matrix:
    """Apply ``function`` to the entries of ``X``, without a copy of a sparse matrix's indices."""
    if sparse.issparse(X):
        return sparse.csr_array((function(X.data), X.indices, X.indptr), X.shape)
    return function(X)
