"""The array types that the package's signatures share, and how a vector is read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Array = NDArray[np.float64]
Mask = NDArray[np.bool]
Indices = NDArray[np.intp]
EPS = float(np.finfo(float).eps)


def as_vector(values: ArrayLike, name: str, size: int | None = None) -> Array:
    """Return a fresh 1-D float array from a number, list, row or column."""
    if values is None or isinstance(values, dict):  # a solver's result, or its x after a failure
        raise TypeError(f"{name} must hold numbers, such as result.x, not {type(values).__name__}.")
    vector = np.atleast_1d(np.array(values, dtype=float).squeeze())
    if vector.ndim != 1:
        raise ValueError(f"{name} must be a vector, but has shape {vector.shape}.")
    if size is not None and vector.size != size:
        raise ValueError(f"{name} has {vector.size} entries, but the problem needs {size}.")
    return vector


def dense(matrix: Any) -> Array:
    """Return a number, list, array or sparse matrix as a float array."""
    return np.asarray(matrix.toarray() if issparse(matrix) else matrix, dtype=float)


def ratio(size: Array, scale: Array | float) -> Array:
    """Return size / scale, where 0 / 0 counts as 0."""
    with np.errstate(all="ignore"):
        return np.where(size == 0, 0.0, size / scale)
