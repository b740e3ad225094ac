"""Minimising a Lagrangian over all of x: the inner step of the dual and penalty methods."""

from collections.abc import Callable

import numpy as np

from kktbook.arrays import EPS, Array
from kktbook.derivatives import probe
from kktbook.problem import Problem
from kktbook.solvers.units import lengths

HORIZON = 1e15  # still falling this many starting lengths away counts as unbounded
STEADY = 1e-4  # still falling means that the last stretch gave this share of the whole fall
SAME = 100 * EPS  # values this close, relative to their size, cannot be told apart

Scalar = Callable[[Array], float]
Gradient = Callable[[Array], Array]
Visit = tuple[Array, float, Array]  # x, the value there and the gradient there


def _value(function: Scalar, x: Array) -> float:
    return float(probe(lambda point: np.array([function(point)]), x, 1)[0])


def _line_search(
    function: Scalar, gradient: Gradient, start: Visit, direction: Array, horizon: float
) -> Visit | None:
    """Bisect for a step that goes down and ends on a gentler slope (Wolfe's conditions)."""
    x, value, slope = start
    rate, short, t, long, best = slope @ direction, 0.0, 1.0, np.inf, None
    for _ in range(100):
        new = x + t * direction
        if not rate < 0 or short > (1 - 1e-12) * long or (long < np.inf and (new == x).all()):
            break
        new_value = _value(function, new)
        if best and not np.isfinite(new_value):  # the domain ends before the slope eases
            return best
        lower = new_value <= value + 1e-4 * t * rate + SAME * abs(value)
        if not lower or not (new_slope := gradient(new)) @ direction <= -0.9 * rate:
            long = t
        elif new_slope @ direction < 0.9 * rate and np.abs(new).max() < horizon:
            short, best = t, (new, new_value, new_slope)
        else:
            return new, new_value, new_slope
        t = 4 * t if long == np.inf else (short + long) / 2
    return None


@np.errstate(all="ignore")
def descend(function: Scalar, gradient: Gradient, x: Array) -> tuple[Array, float]:
    """Return where the BFGS method stops and the value there, or a distant point and −inf.

    Unlike SciPy's, this version has no tolerance that depends on units, backs away from the
    edge of the domain, and follows the gradient on when values are too close to compare.
    """
    value, slope, horizon = function(x), gradient(x), HORIZON * lengths(x).max()
    # ``inverse`` estimates the inverse Hessian; ``idle`` counts steps that improved nothing.
    first, inverse, least, idle = value, None, np.inf, 0
    for _ in range(2000 + 20 * x.size):
        if not slope.any() or idle > 10 + x.size:
            break
        if inverse is None:
            direction = -slope * lengths(x).max() / np.abs(slope).max()
        else:
            direction = -inverse @ slope
        found = _line_search(function, gradient, (x, value, slope), direction, horizon)
        if found is None:
            if inverse is None:
                break
            inverse, idle = None, idle + 4 + x.size // 3  # forget the curvature, and try again
            continue
        s, fall, y = found[0] - x, value - found[1], found[2] - slope
        x, value, slope = found
        if np.abs(x).max() >= horizon:
            return x, -np.inf if fall > STEADY * (first - value) else float(value)
        size = np.abs(slope).max()
        idle = 0 if fall > SAME * abs(value) or size < least / 2 else idle + 1
        least = min(least, size)
        if (curvature := s @ y) > 0:  # the BFGS update, after which inverse @ y equals s
            inverse = np.eye(x.size) * curvature / (y @ y) if inverse is None else inverse
            u = inverse @ y / curvature
            inverse += np.outer((1 / curvature + y @ u / curvature) * s - u, s) - np.outer(s, u)
    return x, float(value)


def minimise_lagrangian(
    problem: Problem, x: Array, multipliers: Array, rho: Array | float = 0.0
) -> tuple[Array, float]:
    """Minimise L plus ρ times each squared violation, from ``x``; see :func:`descend`.

    ``multipliers`` holds μ and then ν. With ρ = 0 the function is the Lagrangian, with zero
    multipliers the quadratic penalty, and with both the augmented Lagrangian.
    """
    floor = problem.multiplier_floor(x)
    with np.errstate(all="ignore"):
        level = np.where(rho > 0, np.divide(floor - multipliers, 2 * rho), -np.inf)

    def function(x: Array) -> float:
        c = np.maximum(problem.constraints(x), level)  # enough slack earns no further reward
        return problem.f(x) + float((multipliers + rho * c) @ c)

    def gradient(x: Array) -> Array:
        prices = np.maximum(floor, multipliers + 2 * rho * problem.constraints(x))
        (pull,), (error,) = problem.objective.jacobian_and_error(x)
        normals = problem.jac_constraints(x)
        total, terms = pull + prices @ normals, np.abs(pull) + np.abs(prices) @ np.abs(normals)
        cancelled = np.abs(total) <= 1e-10 * terms + error  # up to rounding
        return np.zeros(x.size) if cancelled.all() else total

    return descend(function, gradient, x)
