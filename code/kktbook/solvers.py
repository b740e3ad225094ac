"""Six ways to solve a constrained problem, all reporting multipliers for L = f + μ·g + ν·h.

Left to its defaults, a solver returns a certified KKT point or says that it has not: it raises
``InfeasibleError`` if it ends well outside the feasible set, and otherwise issues a
``NotCertifiedWarning``. If you fix the amount of work, with ``rhos`` or ``steps``, it returns
wherever that work ends. Default steps and weights adapt to the units of the problem.
"""

import warnings
from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr
from scipy.optimize import NonlinearConstraint, minimize

from kktbook.arrays import Array
from kktbook.derivatives import lengths, probe
from kktbook.descent import minimise_lagrangian
from kktbook.kkt import certify
from kktbook.problem import Problem, as_vector
from kktbook.scales import natural_weights, rescaled
from kktbook.solution import Solution, report

CONVERGED, EXHAUSTED = "converged", "ran out of steps"
UNBOUNDED = "the function minimised at each step is unbounded below"


def _require_positive(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not 0 < value < np.inf:
            raise ValueError(f"{name} must be positive and finite, not {value}.")


def _certified(problem: Problem, x: Array, multipliers: Array, tol: float) -> bool:
    return certify(problem, x, *np.split(multipliers, [problem.g(x).size]), tol=tol).ok


def quadratic_penalty(
    problem: Problem, start: ArrayLike, rhos: Iterable[float] | None = None
) -> Solution:
    """Minimise f + ρ·(squared violations) for each ρ in turn.

    By default ρ grows tenfold until the point is certified.
    """
    path = [problem.checked_start(start)]
    floor, status = problem.multiplier_floor(path[0]), EXHAUSTED
    multipliers = zero = np.zeros(floor.size)
    weights = natural_weights(problem, path[0]) if rhos is None else 1.0
    for rho in 10.0 ** np.arange(16) if rhos is None else rhos:
        _require_positive(rho=rho)
        x, value = minimise_lagrangian(problem, path[-1], zero, rho * weights)
        if value == -np.inf:
            status = UNBOUNDED
            continue
        path.append(x)
        multipliers = np.maximum(floor, 2 * rho * weights * problem.constraints(x))
        if rhos is None and _certified(problem, x, multipliers, 1e-6):
            return report(problem, path, multipliers, CONVERGED)
    return report(problem, path, multipliers, status, check=rhos is None)


def projected_gradient(
    problem: Problem,
    start: ArrayLike,
    project: Callable[[Array], ArrayLike],
    step: float | None = None,
    steps: int | None = None,
) -> Solution:
    """Step against the gradient, then ``project`` on the feasible set.

    By default the step adapts to the curvature of f, and the method runs until x stops moving.
    """
    _require_positive(step=step, steps=steps)
    x = problem.checked_start(start)
    path, gradient, status = [x], problem.grad_f(x), EXHAUSTED
    eta = step or lengths(x).max() / (np.abs(gradient).max() or 1)
    while len(path) <= (steps or 20_000):
        new = as_vector(project(x - eta * gradient), "The projection", x.size)
        move, new_gradient = new - x, probe(problem.grad_f, new, x.size)
        if step is None and not eta * move @ (new_gradient - gradient) <= move @ move:
            if (eta := eta / 2) == 0:  # halved for overshooting, until nothing is left
                break
            continue
        x, gradient, eta = new, new_gradient, step or eta * (1.5 if move.any() else 1)
        path.append(x)
        if not np.abs(x).max() < 1e100:
            status = "diverged"
            break
        if steps is None and (np.abs(move) <= 1e-12 * lengths(x)).all():
            status = CONVERGED
            break
    fitted = certify(problem, x)
    return report(problem, path, np.append(fitted.mu, fitted.nu), status, check=steps is None)


def uzawa(
    problem: Problem, start: ArrayLike, step: float | None = None, steps: int | None = None
) -> Solution:
    """Minimise L in x, then step uphill in the multipliers.

    L must have one minimiser, as it has if f is strongly convex and the constraints convex.
    By default the step adapts to the curvature of the dual function.
    """
    _require_positive(step=step, steps=steps)
    path = [problem.checked_start(start)]
    floor, status = problem.multiplier_floor(path[0]), EXHAUSTED
    weights = natural_weights(problem, path[0]) if step is None else 1.0
    multipliers = trial = slope = np.zeros(floor.size)
    eta, falls = step or 1.0, 0
    for count in range(steps or 1000):
        x, value = minimise_lagrangian(problem, path[-1], trial)
        move, new_slope = trial - multipliers, problem.constraints(x)
        falls += value == -np.inf
        if value == -np.inf and (step or not count or falls > 10):
            return report(problem, path, multipliers, UNBOUNDED, check=steps is None)
        overshot = value == -np.inf or eta * move @ (slope - new_slope) > move @ (move / weights)
        if step is None and overshot:
            eta /= 2
        else:
            path.append(x)
            multipliers, slope, eta = trial, new_slope, step or min(1.5 * eta, 1e30)
            if steps is None and count % 10 == 0 and _certified(problem, x, multipliers, 1e-8):
                status = CONVERGED
                break
        trial = np.maximum(floor, multipliers + eta * weights * slope)
    return report(problem, path, multipliers, status, check=steps is None)


def augmented_lagrangian(
    problem: Problem,
    start: ArrayLike,
    rho: float | None = None,
    steps: int | None = None,
) -> Solution:
    """Minimise L + ρ·(squared violations), then correct the multipliers.

    By default ρ grows tenfold whenever the corrections shrink too slowly.
    """
    _require_positive(rho=rho, steps=steps)
    path = [problem.checked_start(start)]
    floor, status = problem.multiplier_floor(path[0]), EXHAUSTED
    weights = rho or 10 * natural_weights(problem, path[0])
    multipliers, previous = np.zeros(floor.size), np.inf
    for _ in range(steps or (40 if rho is None else 1000)):
        x, value = minimise_lagrangian(problem, path[-1], multipliers, weights)
        if value == -np.inf:
            status, weights = UNBOUNDED, rho or 10 * weights
            continue
        path.append(x)
        corrected = np.maximum(floor, multipliers + 2 * weights * problem.constraints(x))
        change = np.sum((corrected - multipliers) ** 2 / weights)
        multipliers, slow = corrected, change > previous / 16
        tol = 1e-6 if slow else 1e-8  # take the extra digits while they come cheaply
        if steps is None and _certified(problem, x, multipliers, tol):
            status = CONVERGED
            break
        if rho is None and slow:
            weights, change = 10 * weights, 10 * change
        previous = change
    return report(problem, path, multipliers, status, check=steps is None)


def _restarted(
    run: Callable[[Problem, list[Array]], tuple[Array, str]], problem: Problem, start: ArrayLike
) -> tuple[list[Array], Array, str]:
    """Run one of SciPy's solvers in natural units, and again from its answer until certified."""
    path = [problem.checked_start(start)]
    for _ in range(5):
        began = path[-1]
        scaled, prices = rescaled(problem, began)
        with warnings.catch_warnings(action="ignore"):  # the certificate has the last word
            multipliers, status = run(scaled, path)
        x, multipliers = path[-1], prices * multipliers
        moved = np.isfinite(x).all() and (np.abs(x - began) > 1e-9 * lengths(began)).any()
        if not moved or _certified(problem, x, multipliers, 1e-7):
            break
    return [next(repeats) for _, repeats in groupby(path, key=tuple)], multipliers, status


def _run_slsqp(problem: Problem, path: list[Array]) -> tuple[Array, str]:
    # SLSQP stops at a redundant equality, so it is given an independent set of them.
    normals = problem.jac_h(path[-1])
    rows = qr(normals.T, mode="r", pivoting=True)[1][: np.linalg.matrix_rank(normals, rtol=1e-9)]
    constraints = [  # SciPy wants c(x) >= 0, and reports multipliers for f - m·c
        {
            "type": "eq",
            "fun": lambda x: -problem.h(x)[rows],
            "jac": lambda x: -problem.jac_h(x)[rows],
        },
        {"type": "ineq", "fun": lambda x: -problem.g(x), "jac": lambda x: -problem.jac_g(x)},
    ]
    result = minimize(
        problem.f,
        path[-1],
        jac=problem.grad_f,
        method="SLSQP",
        constraints=constraints,
        callback=lambda x: path.append(x.copy()),
        options={"ftol": 1e-15, "maxiter": 500},
    )
    path.append(result.x)
    nu = np.zeros(len(normals))
    nu[rows], mu = np.split(result.multipliers, [rows.size])  # equalities come first
    return np.append(mu, nu), result.message


def _run_trust_constr(problem: Problem, path: list[Array]) -> tuple[Array, str]:
    lower = np.where(problem.multiplier_floor(path[-1]) == 0, -np.inf, 0)
    constraints = NonlinearConstraint(
        problem.constraints, lower, 0, problem.jac_constraints, hess="2-point"
    )
    result = minimize(
        lambda x: np.fmin(problem.f(x), np.inf),  # it backs away from inf, but not from NaN
        path[-1],
        jac=problem.grad_f,
        hess="2-point",
        method="trust-constr",
        constraints=[constraints] if lower.size else [],
        callback=lambda x, state: path.append(x.copy()),
        options={"gtol": 0, "xtol": 1e-11, "barrier_tol": 1e-13},
    )
    path.append(result.x)
    return np.concatenate([[], *result.v]), result.message  # already for f + v·c


def slsqp(problem: Problem, start: ArrayLike) -> Solution:
    """Solve by SciPy's sequential quadratic programming, the first thing to try."""
    return report(problem, *_restarted(_run_slsqp, problem, start))


def trust_constr(problem: Problem, start: ArrayLike) -> Solution:
    """Solve by SciPy's trust-region interior-point method."""
    return report(problem, *_restarted(_run_trust_constr, problem, start))
