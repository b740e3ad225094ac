"""How fast a problem's functions change near a point: the yardsticks for "small".

Slopes and curvatures are taken per unit of max(1, abs(x)) in each variable, so that they carry
the units of their function and nothing else.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kktbook.arrays import Array
from kktbook.derivatives import differentiate, lengths, probe, shifted
from kktbook.problem import Function, Problem

REACH = 0.01  # how far we look from the point, as a fraction of each variable's length


@dataclass(frozen=True)
class Survey:
    """Row 0 of each array describes f; the rows after it describe each g, then each h."""

    values: Array
    slopes: Array  # the partial derivatives
    rises: Array  # their sizes, but no more than the function keeps up over REACH
    bends: Array  # how fast each partial derivative changes along its own variable
    blur: float  # the rounding error in the slopes of f, where they are numerical


def ratio(size: Array, scale: Array | float) -> Array:
    """Return size / scale, where nothing out of nothing counts as 0."""
    with np.errstate(all="ignore"):
        return np.where(size == 0, 0.0, size / scale)


def _survey(function: Function, x: Array) -> tuple[Array, Array, Array, Array]:
    value, jacobian, length = function(x), function.jacobian(x), lengths(x)
    rise, bend = np.empty((2, 2, value.size, x.size))
    for side, sign in enumerate((1, -1)):
        for j in range(x.size):
            near = shifted(x, j, sign * REACH * length[j])
            rise[side, :, j] = probe(function, near, value.size) - value
            slope = probe(partial(function.partial, index=j), near, value.size)
            bend[side, :, j] = (slope - jacobian[:, j]) * length[j]
    # Each takes the cautious reading, so that a pole such as log p at 0 inflates neither.
    slopes = jacobian * length
    rises = np.fmin(np.abs(slopes), np.fmax(*np.abs(rise)) / REACH)
    return value, slopes, rises, np.nan_to_num(np.fmin(*np.abs(bend)) / REACH, posinf=0)


@np.errstate(all="ignore")
def survey(problem: Problem, x: Array) -> Survey:
    """Measure the objective and every constraint at ``x``."""
    objective = problem.objective
    parts = [_survey(each, x) for each in (objective, *problem.inequalities, *problem.equalities)]
    values, slopes, rises, bends = (np.concatenate(part) for part in zip(*parts, strict=True))
    blur = 0.0
    if objective.derivative is None:
        blur = float(np.max(differentiate(objective, x, range(x.size))[1] * lengths(x)))
    return Survey(values, slopes, rises, bends, blur)


def _units(problem: Problem, x: Array) -> tuple[float, Array]:
    """Return how much f, and each constraint, changes over one length of x (1 if not at all)."""
    near = survey(problem, x)
    change = (near.rises + near.bends).max(axis=1)
    change = np.where(change > 0, change, 1.0)
    return float(change[0]), change[1:]


def natural_weights(problem: Problem, x: Array) -> Array:
    """Return the ρ, one for each constraint, at which ρ·(violation)² is comparable with f."""
    objective, constraints = _units(problem, x)
    return objective / constraints**2


def rescaled(problem: Problem, x: Array) -> tuple[Problem, Array]:
    """Return the problem with slopes near 1 at ``x``, and the factors that restore multipliers."""
    unit, units = _units(problem, x)
    g, h = np.split(units, [problem.g(x).size])
    scaled = Problem(
        (lambda x: problem.f(x) / unit, lambda x: problem.grad_f(x) / unit),
        [(lambda x: problem.g(x) / g, lambda x: problem.jac_g(x) / g[:, None])],
        [(lambda x: problem.h(x) / h, lambda x: problem.jac_h(x) / h[:, None])],
    )
    return scaled, unit / units
