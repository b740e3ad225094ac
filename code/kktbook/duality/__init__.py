"""The dual function, computed numerically and verified."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kktbook.arrays import Array, as_vector
from kktbook.certificate import certify
from kktbook.certificate.curvature import is_convex_here
from kktbook.certificate.expansion import ROUNDING, expand
from kktbook.certificate.outcomes import Exact
from kktbook.derivatives import generic
from kktbook.duality.planes import lower_bound
from kktbook.duality.surroundings import Terms
from kktbook.functions import Function
from kktbook.problem import Problem
from kktbook.solution import NotCertifiedWarning
from kktbook.solvers.descent import minimise_lagrangian
from kktbook.solvers.rays import ran_away, ray_is_endless
from kktbook.solvers.units import lengths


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
    ``NotCertifiedWarning`` gives a range for d, and the result is its lower end.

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
        If L is not seen to be unbounded and the problem is not declared convex. Then a local
        minimum could overstate d.
    """
    x = as_vector(start, "start")
    mu, nu = as_vector(mu, "mu", problem.g(x).size), as_vector(nu, "nu", problem.h(x).size)
    multipliers = np.concatenate([mu, nu])
    if not np.isfinite(multipliers).all() or (mu < 0).any():
        raise ValueError("The multipliers must be finite, and every mu must be at least 0.")
    if not np.isfinite(problem.lagrangian(x, mu, nu)):
        raise ValueError("L is not finite at the start. Start inside the domain of every function.")

    L = Problem(_Lagrangian.of(problem, multipliers))
    if ray_is_endless(L, certificate := certify(L, x)):
        return -np.inf
    found = certificate.evidence.found
    if not problem.convex:
        if _slides_away(problem, multipliers, L, x):
            return -np.inf
        raise ValueError(
            "A local search finds the infimum of L only for a convex problem. If this one is "
            "convex, pass convex=True to Problem; if not, minimise problem.lagrangian globally."
        )

    terms = partial(_terms, problem, multipliers)
    if not isinstance(found, Exact) and (bounds := _signs(terms, x)).any():
        walled = Problem(L.objective, [(lambda x: bounds @ x, lambda _: bounds)])
        found = certify(walled, x).evidence.found
    if isinstance(found, Exact) and is_convex_here(found):  # one plane is enough, for it is level
        end, slope = found.at.x, np.nan_to_num(certificate.evidence.at.gradient, posinf=0, neginf=0)
        bound = L.f(end) - _rounding(problem, multipliers, slope, found)
    else:
        end, bound = lower_bound(terms, x)
        if ran_away(L, x, end) or (bound == -np.inf and ray_is_endless(L, certify(L, end))):
            return -np.inf
    if not L.f(end) - bound <= 1e-6 * (np.abs(terms(end)).sum() + abs(L.f(x))) + 1e-12:
        message = f"Only a lower bound is returned: d lies between {bound:.9g} and {L.f(end):.9g}."
        warnings.warn(message, NotCertifiedWarning, stacklevel=3)
    return float(bound)


def _slides_away(problem: Problem, multipliers: Array, L: Problem, x: Array) -> bool:
    """Whether an L that is not convex falls for ever from some start, even if ``x`` is a saddle."""
    for start in (x, *(x + np.random.default_rng(0).normal(size=(7, x.size)) * lengths(x))):
        if np.isfinite(_terms(problem, multipliers, start)).all():
            end, _ = minimise_lagrangian(problem, start, multipliers)
            if ran_away(L, start, end) or ray_is_endless(L, certify(L, end)):
                return True
    return False


def _signs(terms: Terms, x: Array) -> Array:
    """Return the constraints −xⱼ ≤ 0 that the domain implies, as the rows of a matrix.

    If it ends at exactly xⱼ = 0 for arbitrary values of the other variables, it does so for all.
    """
    y, axes = x + 1e-3 * np.abs(generic(x)), np.eye(x.size)
    outside = [[np.isnan(terms(np.where(e, t, y)).sum()) for t in (-1e-100, 1e-100)] for e in axes]
    return -axes[[below and not above for below, above in outside]]


def _terms(problem: Problem, multipliers: Array, x: Array) -> Array:
    """Return the terms of L: NaN outside its domain, and inf where only floating point ends."""
    ended = []
    with np.errstate(over="call", under="call", call=lambda *_: ended.append(True)):
        try:
            terms = np.concatenate([function(x) for function in problem.functions])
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
