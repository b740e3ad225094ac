"""Classification, regression and one class, each written as the same `Programme`."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_array

from kktbook.arrays import Array, Indices
from kktbook.svm.programme import Programme


def row_bounds(C: float, class_weights: Array, sample_weight: ArrayLike | None) -> Array:
    """Return Cᵢ, which is C times the weight of row i's class times the row's own weight."""
    weights, n = class_weights, len(class_weights)
    if not (np.isfinite(weights).all() and weights.min() >= 0):
        raise ValueError("class_weight must hold finite, non-negative numbers.")
    if sample_weight is not None:
        given = np.full(n, sample_weight) if np.isscalar(sample_weight) else sample_weight
        given = check_array(given, ensure_2d=False, dtype=float, input_name="sample_weight")
        if given.shape != (n,) or given.min() < 0:
            raise ValueError(f"sample_weight must be {n} non-negative numbers.")
        if not given.any():
            raise ValueError("Every sample_weight is zero.")
        weights = weights * given
    return np.where(weights > 0, float(C), 0) * weights


def classification(signs: Array, bounds: Array) -> Programme:
    """Ask for yᵢ(w·xᵢ + b) ≥ 1, with labels ±1. The multipliers are aᵢ = αᵢyᵢ."""
    return Programme(np.arange(len(signs)), signs, signs, bounds)


def duels(classes: int) -> list[tuple[int, int]]:
    """List the positive and the negative class of each two-class problem, as ``SVC`` does."""
    return [(1, 0)] if classes == 2 else list(combinations(range(classes), 2))


def one_against_one(labels: Indices, classes: int, bounds: Array) -> list[Programme]:
    """Return the programme of each of the `duels`, for labels 0, 1, 2 and so on.

    With more than two classes, the rows of a programme come class by class.
    """
    members = [np.flatnonzero((labels == k) & (bounds > 0)) for k in range(classes)]

    def programme(positive: int, negative: int) -> Programme:
        rows = np.append(members[positive], members[negative])
        rows = np.sort(rows) if classes == 2 else rows
        signs = np.where(labels[rows] == positive, 1.0, -1.0)
        return Programme(rows, signs, signs, bounds[rows])

    return [programme(*duel) for duel in duels(classes)]


def dual_coef_places(
    pairs: list[Programme], labels: Indices, classes: int
) -> tuple[Indices, Indices]:
    """Return where ``dual_coef_`` would hold each multiplier of the ``pairs``, if it had every row.

    A row's column lists its yα against each other class in turn.
    """
    rows = np.concatenate([pair.rows for pair in pairs])
    both = np.repeat(np.sum(duels(classes), axis=1), [len(pair.rows) for pair in pairs])
    other = both - labels[rows]
    return other - (other > labels[rows]), rows


def regression(targets: Array, bounds: Array, epsilon: float) -> Programme:
    """Ask for w·xᵢ + b ≥ yᵢ − ε and for w·xᵢ + b ≤ yᵢ + ε, so that a row has two multipliers."""
    kept = np.flatnonzero(bounds)
    rows, signs = np.tile(kept, 2), np.repeat([1.0, -1.0], len(kept))
    return Programme(rows, targets[rows] - signs * epsilon, signs, bounds[rows])


def one_class(weights: Array, nu: float) -> Programme:
    """Ask for w·xᵢ + b ≥ 0, and reward a low b. As in libsvm, the multipliers sum to νΣweights."""
    rows = np.flatnonzero(weights)
    zeros = np.zeros(len(rows))
    return Programme(rows, zeros, zeros + 1, weights[rows], nu * weights.sum())
