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


def duality_gap(alpha: ArrayLike, scores: ArrayLike, y: ArrayLike, C: ArrayLike, b: float) -> Gap:
    """Bound the optimal value from both sides, given multipliers, their scores and an intercept.

    The gap is summed from the non-negative :func:`gap_shares`, so it stays accurate when the two
    objectives agree in most of their digits. Under the hard margin, (w, b) is first stretched
    until every margin reaches 1, which moves no prediction and makes the upper bound valid.

    Multipliers that are not dual feasible, a hard margin that no stretch can meet, and NaN
    all give an infinite gap. The kernel behind ``scores`` must be positive semidefinite.
    """
    alpha, signs = np.asarray(alpha, dtype=float), as_signs(y)
    margins = signs * (np.asarray(scores, dtype=float) + b)
    bounds = _one_for_each_row(C, alpha)
    if not (np.isfinite(margins).all() and is_dual_feasible(alpha, signs, bounds)):
        return Gap(np.inf, -np.inf, np.inf)
    w_squared = float(alpha @ margins)  # the intercept drops out, because Σαy = 0
    dual = float(alpha.sum()) - w_squared / 2
    least = float(margins[np.isinf(bounds)].min(initial=1))
    if least <= 0:
        return Gap(np.inf, dual, np.inf)
    margins = margins / least
    inside = margins < 1
    primal = w_squared / least**2 / 2 + float(bounds[inside] @ (1 - margins[inside]))
    gap = float(gap_shares(alpha, margins, bounds).sum()) + (1 / least - 1) ** 2 * w_squared / 2
    return Gap(primal, dual, gap / primal if primal > 0 else np.inf)


def _one_for_each_row(C: ArrayLike, rows: Array) -> Array:
    bounds = np.asarray(C, dtype=float)
    if bounds.shape not in ((), rows.shape) or not np.all(bounds >= 0):
        raise ValueError(f"C must be one non-negative number, or {len(rows)} of them, one a row.")
    return np.broadcast_to(bounds, rows.shape)
