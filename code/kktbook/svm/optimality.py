"""The SVM's two objectives, and what the KKT conditions say about a candidate answer.

Labels ``y`` are ±1. ``C`` is one number, or one bound for each row; ``inf`` is the hard margin.
``scores`` are the values w·xᵢ = Σⱼ αⱼyⱼk(xⱼ, xᵢ), without the intercept.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kktbook.arrays import Array
from kktbook.svm.margins import as_signs, functional_margins

#: A relative violation of a constraint that is put down to rounding.
ROUNDING = 1e-9


class Gap(NamedTuple):
    """Bounds dual ≤ p* ≤ primal on the optimal value, and (primal − dual)/primal."""

    primal: float
    dual: float
    relative: float


def primal_objective(w: ArrayLike, b: float, X: ArrayLike, y: ArrayLike, C: ArrayLike) -> float:
    """Return ½‖w‖² + Σ Cᵢ max(0, 1 − yᵢ(w·xᵢ + b)).

    Under the hard margin this is ½‖w‖² if every margin reaches 1, up to rounding, and
    infinite otherwise.
    """
    slack = np.maximum(0, 1 - functional_margins(w, b, X, y))
    bounds = _one_for_each_row(C, slack)
    charged = slack > np.where(np.isinf(bounds), ROUNDING, 0)
    charged |= np.isnan(slack)
    return float(np.square(w).sum() / 2 + bounds[charged] @ slack[charged])


def dual_objective(alpha: ArrayLike, K: ArrayLike, y: ArrayLike) -> float:
    """Return Σαᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ for the Gram matrix ``K``.

    This is a lower bound on the optimal value provided that :func:`is_dual_feasible` holds.
    """
    alpha = np.asarray(alpha, dtype=float)
    signed = alpha * as_signs(y)
    return float(alpha.sum() - signed @ (K @ signed) / 2)


def is_dual_feasible(alpha: ArrayLike, y: ArrayLike, C: ArrayLike) -> bool:
    """Say whether 0 ≤ αᵢ ≤ Cᵢ and Σαᵢyᵢ = 0, up to rounding."""
    alpha = np.asarray(alpha, dtype=float)
    if not np.isfinite(alpha).all():
        return False
    in_box = (alpha >= -ROUNDING * alpha.max()) & (
        alpha <= _one_for_each_row(C, alpha) * (1 + ROUNDING)
    )
    return bool(in_box.all() and abs(alpha @ as_signs(y)) <= ROUNDING * alpha.sum())


def point_classes(alpha: ArrayLike, C: ArrayLike, tol: float = 1e-6) -> NDArray[np.str_]:
    """Call each row ``"zero"`` (α = 0), ``"free"`` (0 < α < C) or ``"bound"`` (α = C).

    A multiplier counts as zero up to ``tol`` times the largest, and as bound from (1 − ``tol``)C,
    so the classes do not depend on the units of the data.
    """
    alpha = np.asarray(alpha, dtype=float)
    if not np.isfinite(alpha).all():
        raise ValueError("alpha holds NaN or infinity, which belongs to none of the classes.")
    bound = (alpha > 0) & (alpha >= (1 - tol) * _one_for_each_row(C, alpha))
    return np.where(bound, "bound", np.where(alpha <= tol * alpha.max(), "zero", "free"))


def intercept_interval(scores: ArrayLike, y: ArrayLike, C: ArrayLike) -> tuple[float, float]:
    """Return the ends of the interval of b that minimise Σ Cᵢ max(0, 1 − yᵢ(scoresᵢ + b)).

    The sum is convex and piecewise linear in b. Its slope starts at minus the total C of the
    positive rows, and rises by Cᵢ as b passes the kink yᵢ − scoresᵢ. The minimisers lie where
    the slope reaches zero; the two ends coincide when it jumps over zero.
    """
    signs = as_signs(y)
    kinks = signs - np.asarray(scores, dtype=float)
    bounds = _one_for_each_row(C, kinks)
    # A hard constraint acts like any price that outweighs all the finite ones together.
    prices = np.where(np.isinf(bounds), 2 * bounds[np.isfinite(bounds)].sum() or 1.0, bounds)
    order = np.argsort(kinks)
    start = prices[signs > 0].sum()
    slopes = np.r_[0, np.cumsum(prices[order])] - start
    ends = np.r_[-np.inf, kinks[order], np.inf]
    flat = 1e-12 * start
    low, high = np.searchsorted(slopes, -flat), np.searchsorted(slopes, flat, side="right")
    return float(ends[low]), float(ends[high])


def gap_shares(alpha: Array, margins: Array, C: ArrayLike) -> Array:
    """Return each row's share of the gap, αᵢ max(0, mᵢ − 1) + (Cᵢ − αᵢ) max(0, 1 − mᵢ).

    A share is zero exactly when the row, whose margin is mᵢ, obeys complementary slackness.
    """
    room = _one_for_each_row(C, alpha) - alpha
    return np.abs(np.where(margins < 1, room, alpha) * (margins - 1))


def duality_gap(
    alpha: ArrayLike,
    scores: ArrayLike,
    y: ArrayLike,
    C: ArrayLike,
    b: float,
    stretch: float = 1.0,
    weights: tuple[Array, Array] | None = None,
) -> Gap:
    """Bound the optimal value from both sides, given multipliers, their scores and an intercept.

    The gap is summed from the non-negative :func:`gap_shares`, so it stays accurate when the two
    objectives agree in most of their digits. The upper bound is the primal objective of
    ``stretch`` × (w, b), which predicts exactly as (w, b) does. Under the hard margin the stretch
    is increased, if need be, until every margin reaches 1. If the scores come from a w that is not
    exactly Σαᵢyᵢxᵢ, pass the two vectors, in that order, as ``weights``.

    Multipliers that are not dual feasible, a hard margin that no stretch can meet, and NaN
    all give an infinite gap. The kernel behind ``scores`` must be positive semidefinite.
    """
    alpha, signs = np.asarray(alpha, dtype=float), as_signs(y)
    margins = signs * (np.asarray(scores, dtype=float) + b)
    bounds = _one_for_each_row(C, alpha)
    if not (np.isfinite(margins).all() and is_dual_feasible(alpha, signs, bounds)):
        return Gap(np.inf, -np.inf, np.inf)
    if weights is None:
        w_squared = dual_squared = float(alpha @ margins)  # b drops out, because Σαy = 0
    else:
        w_squared, dual_squared = (float(w @ w) for w in weights)
    dual = float(alpha.sum()) - dual_squared / 2
    shrink = float(margins[np.isinf(bounds)].min(initial=1 / stretch))
    if shrink <= 0:
        return Gap(np.inf, dual, np.inf)
    if weights is None:
        apart = (1 / shrink - 1) ** 2 * w_squared
    else:
        apart = float(np.square(weights[0] / shrink - weights[1]).sum())
    margins = margins / shrink
    inside = margins < 1
    primal = w_squared / shrink**2 / 2 + float(bounds[inside] @ (1 - margins[inside]))
    gap = float(gap_shares(alpha, margins, bounds).sum()) + apart / 2
    return Gap(primal, dual, gap / primal if primal > 0 else np.inf)


def best_stretch(alpha: Array, margins: Array, C: ArrayLike, most: float) -> float:
    """Return the t between 1 and ``most`` for which t × (w, b) has the least primal objective.

    The objective is convex in t, with slope t‖w‖² − Σ Cᵢmᵢ over the rows that have tmᵢ < 1.
    The sum loses a term at each kink t = 1/mᵢ, and we want the first t whose slope is not negative.
    """
    rows = np.flatnonzero(margins < 1)
    rows = rows[np.argsort(margins[rows])]  # the last to leave the sum comes first
    with np.errstate(all="ignore"):
        pulls = np.append(0, np.cumsum(_one_for_each_row(C, alpha)[rows] * margins[rows]))
        kinks = np.append(1 / np.maximum(margins[rows], 1e-300), 1)
        first = np.fmax(kinks, pulls / abs(alpha @ margins)).min()
    return float(min(first, most)) * (1 + 1e-15)  # past the kink, whichever way products round


def _one_for_each_row(C: ArrayLike, rows: Array) -> Array:
    bounds = np.asarray(C, dtype=float)
    if bounds.shape not in ((), rows.shape) or not (bounds >= 0).all():
        raise ValueError(f"C must be one non-negative number, or {len(rows)} of them, one a row.")
    return bounds if bounds.ndim else np.broadcast_to(bounds, rows.shape)
