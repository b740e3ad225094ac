"""The dual function, computed numerically and verified."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kktbook.arrays import Array, as_vector
from kktbook.certificate import certify
from kktbook.certificate.curvature import is_convex_here
from kktbook.certificate.expansion import ROUNDING, expand
from kktbook.certificate.outcomes import Exact
from kktbook.duality.planes import lower_bound
from kktbook.duality.surroundings import curves_down
from kktbook.functions import Function
from kktbook.problem import Problem
from kktbook.solution import NotCertifiedWarning
from kktbook.solvers.descent import minimise_lagrangian
from kktbook.solvers.rays import ran_away, ray_is_endless
from kktbook.solvers.units import lengths

MOST_VALUES = 600_000  # for one search; at a kink in n variables the planes take about 300n²
MOST_VARIABLES = 100  # beyond which that is too few even where L is smooth
NOT_DECLARED = (
    "A local search finds the infimum of L only for a convex problem. If this one is "
    "convex, pass convex=True to Problem; if not, minimise problem.lagrangian globally."
)
NOT_CONVEX = (
    "The problem is declared convex, but L curves down, so a local search may overstate d. "
    "If a function is convex only on one side of a pole, make it return inf on the other."
)


@np.errstate(all="ignore")
def dual_function(
    problem: Problem, mu: ArrayLike = (), nu: ArrayLike = (), *, start: ArrayLike
) -> float:
    """Return d(μ, ν), the infimum of the Lagrangian over x, which may be −inf.

    L need not be smooth. A convex function lies above its tangent planes, and the result is the
    height of a level average of them, less the errors of their values and slopes. So it does not
    exceed the infimum, and usually agrees with it to six to twelve digits. A slope that is lost in
    the errors of the terms that cancel in it counts as 0, as it must for a linear programme.

    The result is −inf if L falls along a ray for as far as floating point can follow it. Where
    neither can be shown, as for x^−0.01, which is far from its infimum even at 10³⁰⁸, a
    ``NotCertifiedWarning`` gives a range for d, and the result is its lower end. So it does for a
    minimum at a kink in more than about 50 variables, where the planes would take too long.

    Parameters
    ----------
    problem
        The problem. Its functions may return NaN or inf outside their domain.
    mu, nu
        One multiplier for each inequality (non-negative), and one for each equality.
    start
        Any point inside the domain; it need not be feasible.

    Raises
    ------
    ValueError
        If L is not seen to be unbounded and the problem is not declared convex, or if it is
        declared so and L is seen to curve down. Then a local minimum could overstate d.
    """
    x = as_vector(start, "start")
    mu, nu = as_vector(mu, "mu", problem.g(x).size), as_vector(nu, "nu", problem.h(x).size)
    multipliers = np.concatenate([mu, nu])
    if not np.isfinite(multipliers).all() or (mu < 0).any():
        raise ValueError("The multipliers must be finite, and every mu must be at least 0.")
    if not np.isfinite(problem.lagrangian(x, mu, nu)):
        raise ValueError("L is not finite at the start. Start inside the domain of every function.")

    problem = _short_of_poles(problem, multipliers, x) if problem.convex else problem
    terms = partial(_terms, problem, multipliers)
    end, lower, upper = _bracket(problem, multipliers, x)
    if problem.convex and curves_down(terms, x, end):
        raise ValueError(NOT_CONVEX)
    size = np.abs(terms(x)).sum() + abs(upper)
    if upper != lower and not upper - lower <= 1e-6 * size + 1e-12:
        message = f"Only a lower bound is returned: d lies between {lower:.9g} and {upper:.9g}."
        warnings.warn(message, NotCertifiedWarning, stacklevel=3)
    return float(lower)


def _bracket(problem: Problem, multipliers: Array, x: Array) -> tuple[Array, float, float]:
    """Return where the search ends, and a lower and an upper bound on the infimum of L."""
    L = Problem(_Lagrangian.of(problem, multipliers))
    if ray_is_endless(L, first := certify(L, x)):
        return first.evidence.found.at.x, -np.inf, -np.inf
    found, end = first.evidence.found, x

    # Where Newton's method fails, descend. If L is not convex, other starts slide off a saddle.
    nudged = x + np.random.default_rng(0).normal(size=(7, x.size)) * lengths(x)
    for start in [x] if problem.convex else [x, *nudged]:
        settled = problem.convex and isinstance(found, Exact)
        if not settled and np.isfinite(_terms(problem, multipliers, start)).all():
            with suppress(TimeoutError):
                end, _ = minimise_lagrangian(_rationed(problem, 2000 * x.size), start, multipliers)
                if ran_away(L, start, end) or ray_is_endless(L, last := certify(L, end)):
                    return end, -np.inf, -np.inf
                found = last.evidence.found
    if not problem.convex:
        raise ValueError(NOT_DECLARED)

    if isinstance(found, Exact):
        end, terms = found.at.x, partial(_terms, problem, multipliers)
        if is_convex_here(found):  # one plane is enough, for it is level
            slope = np.nan_to_num(first.evidence.at.gradient, posinf=0, neginf=0)
            return end, L.f(end) - _rounding(problem, multipliers, slope, found), L.f(end)
        # Either this is a saddle, or L is level and its rounding looks like one.
        softest = np.linalg.eigh(found.model.curvature.matrix)[1][:, 0] * lengths(end).max()
        if curves_down(terms, end, end + softest) or curves_down(terms, end, end - softest):
            raise ValueError(NOT_CONVEX)

    bound = -np.inf
    if x.size <= MOST_VARIABLES:
        with suppress(TimeoutError):
            terms = partial(_terms, _rationed(problem, 20_000 * x.size), multipliers)
            end, bound = lower_bound(terms, x)
            if ran_away(L, x, end):
                return end, -np.inf, -np.inf
    return end, bound, L.f(end)


def _rationed(problem: Problem, values: int) -> Problem:
    """Return the problem with an objective that raises ``TimeoutError`` after so many values."""
    calls = count()

    def objective(x: Array) -> Array:
        if next(calls) > min(values, MOST_VALUES):
            raise TimeoutError
        return problem.objective(x)

    return replace(problem, objective=Function(objective, problem.objective.derivative))


def _short_of_poles(problem: Problem, multipliers: Array, x: Array) -> Problem:
    """End the domain at each pole xⱼ = 0: who writes 1/x and calls it convex means x > 0."""
    near, nearer = (
        np.array(
            [_terms(problem, multipliers, y).sum() for y in np.where(np.eye(x.size), t * x, x)]
        )
        for t in (1e-30, 1e-60)
    )
    poles, f = nearer > 1e10 * np.abs(near), problem.objective
    cut = Function(lambda y: f(y) if (x * y >= 0)[poles].all() else np.nan, f.derivative)
    return replace(problem, objective=cut) if poles.any() else problem


def _terms(problem: Problem, multipliers: Array, x: Array) -> Array:
    """Return the terms of L: NaN outside its domain, and inf where only floating point ends."""
    ended = []
    with np.errstate(over="call", under="call", call=lambda *_: ended.append(True)):
        try:
            terms = problem.values(x)
            terms[1:] *= multipliers
        except (ArithmeticError, ValueError) as error:
            return np.array([np.inf if isinstance(error, OverflowError) else np.nan])
    return terms if np.isfinite(terms.sum()) else np.array([np.inf if ended else np.nan])


def _rounding(problem: Problem, multipliers: Array, first_slope: Array, found: Exact) -> float:
    """Return how far the computed least value of L may lie above the true one."""
    x, value = found.at.x, abs(found.at.values[0])
    squares = np.abs(x) @ np.abs(found.model.curvature.matrix) @ np.abs(x)
    # The terms of L; the terms inside a sum of squares; and twelve digits of x, if ill conditioned.
    terms = np.abs(multipliers * problem.constraints(x)).sum() + np.sqrt(value * squares)
    # Where L has become level, as |x| + x does, the slopes that it had at first still cancel.
    terms += np.abs(first_slope) @ np.abs(x * (np.diag(found.model.curvature.matrix) == 0))
    return found.value_rounding + ROUNDING * terms + 1e-24 * squares


@dataclass(frozen=True)
class _Lagrangian(Function):
    """L as a function of x alone. Its gradient keeps the rounding of the terms that cancel."""

    parts: tuple[Problem, Array] | None = None

    @classmethod
    def of(cls, problem: Problem, multipliers: Array) -> Self:
        def value(x: Array) -> float:
            return problem.f(x) + float(multipliers @ problem.constraints(x))

        def gradient(x: Array) -> Array:
            return problem.grad_f(x) + multipliers @ problem.jac_constraints(x)

        given = all(function.derivative for function in problem.functions)
        return cls(value, gradient if given else None, parts=(problem, multipliers))

    def jacobian_and_error(self, x: Array) -> tuple[Array, Array]:
        assert self.parts is not None
        problem, multipliers = self.parts
        at, used = expand(problem, x), np.flatnonzero(multipliers)
        gradient = at.gradient + multipliers[used] @ at.slopes[used + 1]
        error = at.imbalance_error(multipliers)
        cancelled = np.abs(gradient) <= np.minimum(error, 1e-6 * at.forces(multipliers))
        return np.where(cancelled, 0, gradient)[None], error[None] / 2
