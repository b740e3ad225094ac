"""How far each labelled point lies on its own side of the hyperplane w·x + b = 0."""

import numpy as np
from numpy.typing import ArrayLike

from kktbook.arrays import Array


def as_signs(y: ArrayLike) -> Array:
    """Return the labels as floats, refusing any that is not −1 or +1."""
    labels = np.asarray(y)
    if labels.ndim != 1 or not np.all((labels == 1) | (labels == -1)):
        raise ValueError("y must be a vector of −1 and +1; for labels 0 and 1, pass 2 * y - 1.")
    return labels.astype(float)


def functional_margins(w: ArrayLike, b: float, X: ArrayLike, y: ArrayLike) -> Array:
    """Return yᵢ(w·xᵢ + b) for each row: positive exactly when the row is classified correctly.

    Multiplying ``w`` and ``b`` by c > 0 multiplies every functional margin by c.
    """
    scores, signs = np.asarray(X @ np.asarray(w, dtype=float)), as_signs(y)
    if scores.shape != signs.shape:
        raise ValueError(
            f"X @ w has shape {scores.shape} and y has shape {signs.shape}: "
            "w must be a vector, and X needs one row for each label."
        )
    return signs * (scores + b)


def geometric_margins(w: ArrayLike, b: float, X: ArrayLike, y: ArrayLike) -> Array:
    """Return yᵢ(w·xᵢ + b)/‖w‖ for each row: its signed distance from the hyperplane.

    Multiplying ``w`` and ``b`` by c > 0 changes nothing.
    """
    length = np.linalg.norm(np.asarray(w, dtype=float))
    if length == 0:
        raise ValueError("w = 0 defines no hyperplane, so there is no distance to measure.")
    return functional_margins(w, b, X, y) / length
