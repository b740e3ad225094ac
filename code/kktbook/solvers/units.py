"""Rough units for a problem, so that a solver's first step and weights suit it.

They affect how soon a solver arrives, and never whether its answer is certified.
"""

import numpy as np
from scipy.linalg import qr

from kktbook.arrays import Array
from kktbook.derivatives import moved, probe
from kktbook.functions import Formula
from kktbook.problem import Problem


def lengths(x: Array) -> Array:
    """Return each variable's size, but no less than 1."""
    return np.maximum(1, np.abs(x))


def own_lengths(x: Array) -> Array:
    """Return the same, except that a point whose variables are all tiny is taken at its word."""
    return np.maximum(min(1, 100 * np.abs(x).max() or 1), np.abs(x))


@np.errstate(all="ignore")
def changes(problem: Problem, x: Array) -> tuple[float, Array]:
    """Return how much f, and each constraint, changes over one length of x (1 if not at all)."""
    values = problem.values
    centre, each = values(x), []
    for j, step in enumerate(own_lengths(x) / 100):
        up, down = (probe(values, moved(x, j, h), centre.size) - centre for h in (step, -step))
        each.append(100 * np.fmax(abs(up), abs(down)) + 100**2 * np.nan_to_num(abs(up + down)))
    table = np.nan_to_num(each, posinf=0)
    # A constraint counts all its variables, or a sum of many would be far stiffer than a bound.
    change = np.append(table[:, 0].max(), np.hypot.reduce(table[:, 1:], axis=0))
    change = np.where(change > 0, change, 1.0)
    return float(change[0]), change[1:]


def natural_weights(problem: Problem, x: Array) -> Array:
    """Return the ρ, one for each constraint, at which ρ·(violation)² is comparable with f."""
    objective, constraints = changes(problem, x)
    return objective / constraints**2


def rescaled(problem: Problem, x: Array) -> tuple[Problem, Array]:
    """Return the problem in variables and slopes of size near 1 at ``x``, and the variables' units.

    Equalities whose gradients are combinations of the others are left out: SciPy stops at them.
    """
    size = np.exp2(np.round(np.log2(own_lengths(x))))  # dividing by a power of two is exact
    objective, constraints = changes(problem, x)
    g, h = np.split(constraints, [problem.g(x).size])
    normals = problem.jac_h(x) * size / h[:, None]
    r, order = qr(normals.T, mode="r", pivoting=True)
    dependent = order[(np.abs(np.diag(r)) > 1e-9).sum() :]
    kept = np.setdiff1d(np.arange(h.size), dependent[normals[dependent].any(axis=1)])

    def divided(
        function: Formula, derivative: Formula, by: Array, rows: Array | slice = slice(None)
    ) -> tuple[Formula, Formula]:
        return (
            lambda z: (function(size * z) / by)[rows],
            lambda z: (derivative(size * z) * size / by[:, None])[rows],
        )

    scaled = Problem(
        divided(problem.f, problem.grad_f, np.array([objective])),
        [divided(problem.g, problem.jac_g, g)],
        [divided(problem.h, problem.jac_h, h, kept)],
    )
    return scaled, size
