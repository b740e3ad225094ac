"""The small data sets that recur in the book. Rows are numbered from 0."""

import numpy as np
from sklearn.datasets import make_blobs, make_moons
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from kktbook.arrays import Array


def four_points() -> tuple[Array, Array]:
    """Return ``X, y``: two points a class, all four on the margin of x₁ + x₂ = 2."""
    return np.array([[2.0, 1], [1, 2], [0, 1], [1, 0]]), np.array([1.0, 1, -1, -1])


def six_points() -> tuple[Array, Array]:
    """Return ``X, y``: three points a class, best separated by x₁ + x₂ = 4."""
    X = np.array([[1.0, 1], [0, 1], [1, 0], [3, 3], [4, 4], [5, 3]])
    return X, np.array([-1.0, -1, -1, 1, 1, 1])


def blobs() -> tuple[Array, Array]:
    """Return ``X, y``: 40 points in two overlapping clouds, labelled ±1."""
    X, cloud = make_blobs(40, centers=[(-1, 0), (1, 0)], cluster_std=1.35, random_state=42)
    return X, 2.0 * cloud - 1


def moons() -> tuple[Array, Array, Array, Array]:
    """Return ``X_train, X_test, y_train, y_test``: two interleaved arcs, labelled 0 and 1.

    The 210 training and 90 test rows are standardised by the training rows' mean and spread.
    """
    X, y = make_moons(300, noise=0.2, random_state=42)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=42)
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test), y_train, y_test
