"""How fast a problem's functions change near a point: the yardsticks for "small".

Slopes and curvatures are taken per length of each variable (see ``lengths``), so that they carry
the units of their function and nothing else.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kktbook.arrays import Array
from kktbook.derivatives import lengths, probe, shifted
from kktbook.problem import Formula, Function, Problem

REACH = 0.01  # how far we look from the point, as a fraction of each variable's length


@dataclass(frozen=True)
class Survey:
    """Row 0 of each array describes f; the rows after it describe each g, then each h."""

    values: Array
    slopes: Array  # the partial derivatives
    rises: Array  # their sizes, but no more than the function keeps up over REACH
    bends: Array  # how fast each partial derivative changes along its own variable
    blur: float  # the rounding error in the numerical slopes of f, relative to its variation


def ratio(size: Array, scale: Array | float) -> Array:
    """Return size / scale, where nothing out of nothing counts as 0."""
    with np.errstate(all="ignore"):
        return np.where(size == 0, 0.0, size / scale)


def _survey(function: Function, x: Array, length: Array) -> tuple[Array, Array, Array, Array]:
    value, jacobian = function(x), function.jacobian(x)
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
def survey(problem: Problem, x: Array, unit: float = 1.0) -> Survey:
    """Measure the objective and every constraint at ``x``."""
    objective, length = problem.objective, lengths(x, unit)
    functions = objective, *problem.inequalities, *problem.equalities
    parts = [_survey(each, x, length) for each in functions]
    values, slopes, rises, bends = (np.concatenate(part) for part in zip(*parts, strict=True))
    rounding = objective.jacobian_and_rounding(x)[1] * length
    blur = float(ratio(rounding, np.abs(slopes[0]).max() + bends[0].max()).max())
    return Survey(values, slopes, rises, bends, blur)


def changes(problem: Problem, x: Array, unit: float = 1.0) -> tuple[float, Array]:
    """Return how much f, and each constraint, changes over one length of x (1 if not at all)."""
    near = survey(problem, x, unit)
    each = near.rises + near.bends
    # A constraint counts all its variables, or a sum of many would be far stiffer than a bound.
    change = np.append(each[0].max(), np.hypot.reduce(each[1:], axis=1))
    change = np.where(change > 0, change, 1.0)
    return float(change[0]), change[1:]


def natural_weights(problem: Problem, x: Array) -> Array:
    """Return the ρ, one for each constraint, at which ρ·(violation)² is comparable with f."""
    objective, constraints = changes(problem, x)
    return objective / constraints**2


def rescaled(problem: Problem, x: Array, unit: float) -> tuple[Problem, Array, Array]:
    """Return the problem in variables and slopes of size near 1 at ``x``.

    With it come the factors that restore its variables, and those that restore its multipliers.
    """
    size = np.exp2(np.round(np.log2(lengths(x, unit))))  # dividing by a power of two is exact
    objective, constraints = changes(problem, x, unit)
    g, h = np.split(constraints, [problem.g(x).size])

    def divided(function: Formula, derivative: Formula, by: Array) -> tuple[Formula, Formula]:
        return (
            lambda z: function(size * z) / by,
            lambda z: derivative(size * z) * size / by[:, None],
        )

    scaled = Problem(
        divided(problem.f, problem.grad_f, np.array([objective])),
        [divided(problem.g, problem.jac_g, g)],
        [divided(problem.h, problem.jac_h, h)],
    )
    return scaled, size, objective / constraints
