"""The dual function, computed numerically."""

import numpy as np
from numpy.typing import ArrayLike

from kktbook.derivatives import lengths
from kktbook.descent import minimise_lagrangian
from kktbook.problem import Problem, as_vector


def dual_function(
    problem: Problem, mu: ArrayLike = (), nu: ArrayLike = (), *, start: ArrayLike
) -> float:
    """Return d(μ, ν), the infimum of the Lagrangian over x, which may be −inf.

    The search runs downhill from ``start``, so the minimum it finds is the infimum only if L is
    convex in x. Any other local minimum would overstate d and be no bound on the optimal value.

    Parameters
    ----------
    problem
        The problem. Its functions may return NaN outside their domain, as ``np.log`` does.
    mu, nu
        One multiplier for each inequality (non-negative), and one for each equality.
    start
        Any point inside the domain; it need not be feasible.

    Returns
    -------
    float
        The infimum, attained or not. L counts as unbounded if it is still falling steadily
        10¹⁵ times further out than ``start``, or along a distant valley whose floor is too
        straight to be told from a line. So a quadratic whose condition number, with its variables
        in their best units, exceeds about 10⁸ may get −inf, which is a true but empty bound.

    Raises
    ------
    ValueError
        If the search ends at a finite value and the problem is not declared ``convex``.
    """
    x = problem.checked_start(start)
    mu, nu = as_vector(mu, "mu", problem.g(x).size), as_vector(nu, "nu", problem.h(x).size)
    multipliers = np.concatenate([mu, nu])
    if not np.isfinite(multipliers).all() or (mu < 0).any():
        raise ValueError("The multipliers must be finite, and every mu must be at least 0.")
    if problem.convex:
        return minimise_lagrangian(problem, x, multipliers)[1]
    for nudge in np.random.default_rng(0).normal(size=(8, x.size)):  # to slide off a saddle
        if minimise_lagrangian(problem, x + nudge * lengths(x), multipliers)[1] == -np.inf:
            return -np.inf
    raise ValueError(
        "A local search finds the infimum of L only for a convex problem. If this one is convex, "
        "pass convex=True to Problem; if not, minimise problem.lagrangian globally (on a grid)."
    )
