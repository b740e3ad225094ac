"""What a solver hands back: an answer together with the duality gap that vouches for it."""

from typing import NamedTuple

import numpy as np

from kktbook.arrays import Array
from kktbook.svm.optimality import duality_gap, intercept_interval

EPS = float(np.finfo(float).eps)
LEAST_GAP = 1e-14  # a smaller relative gap cannot be told from rounding error


class Answer(NamedTuple):
    """Multipliers, an intercept, the relative duality gap and the primal value."""

    alpha: Array
    b: float
    gap: float
    primal: float


def certified(alpha: Array, scores: Array, y: Array, C: Array, b: float | None = None) -> Answer:
    """Complete ``alpha`` with its gap, for ``b`` or else the midpoint of the best intercepts."""
    if b is None:
        b = sum(intercept_interval(scores, y, C)) / 2
    gap = duality_gap(alpha, scores, y, C, b)
    return Answer(alpha, b, gap.relative, gap.primal)


def safe_stretch(
    answer: Answer, scores: Array, y: Array, C: Array, noise: float, tol: float
) -> float:
    """Return the factor that lifts the free rows clear of the margin, or 1 if none is needed.

    A score may be off by ``noise``, and a row that falls short of the margin by that much is
    charged C times as much. When C is huge the charge exceeds the tolerance, whereas stretching
    w by 1 + noise costs only about twice the noise.
    """
    free = (answer.alpha > 0) & (answer.alpha < C) & np.isfinite(C)
    least = (y * (scores + answer.b))[free].min(initial=1)
    charge = (noise + 1 - least) * C[free].sum()
    if charge < tol * answer.primal / 100 or not least > 1 - tol:
        return 1.0
    return (1 + min(noise, tol / 4)) / least
