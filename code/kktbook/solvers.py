"""Six ways to solve a constrained problem, all reporting multipliers for L = f + μ·g + ν·h.

Left to its defaults, a solver returns a certified KKT point or says that it has not: it raises
``InfeasibleError`` if minimising the violations alone finds no feasible point either, and otherwise
issues a ``NotCertifiedWarning``. If you fix the amount of work, with ``rhos`` or ``steps``,
it returns wherever that work ends. Default steps and weights adapt to the units of the problem.
"""

import warnings
from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr
from scipy.optimize import Bounds, NonlinearConstraint, minimize

from kktbook.arrays import Array
from kktbook.derivatives import lengths, probe
from kktbook.descent import minimise_lagrangian
from kktbook.kkt import certify, unit_length
from kktbook.problem import Problem, as_vector
from kktbook.scales import changes, natural_weights, rescaled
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
        with np.errstate(all="ignore"):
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
        if steps is None and (np.abs(move) <= 1e-12 * lengths(x, min(1, abs(x).max()))).all():
            status = CONVERGED
            break
    fitted = certify(problem, x)
    return report(problem, path, np.append(fitted.mu, fitted.nu), status, check=steps is None)


def uzawa(
    problem: Problem, start: ArrayLike, step: float | None = None, steps: int | None = None
) -> Solution:
    """Minimise L in x, then step uphill in the multipliers.

    L must have one minimiser, as it has if f is strongly convex and the constraints convex.
    A fixed ``step`` gives the textbook method. By default the steps are quasi-Newton ones, which
    learn the curvature of the dual function.
    """
    _require_positive(step=step, steps=steps)
    path = [problem.checked_start(start)]
    if step is None:
        return report(problem, path, *_climb_dual(problem, path, steps), check=steps is None)
    floor, status = problem.multiplier_floor(path[0]), EXHAUSTED
    multipliers = following = np.zeros(floor.size)
    for count in range(steps or 1000):
        x, value = minimise_lagrangian(problem, path[-1], following)
        if value == -np.inf:
            status = UNBOUNDED
            break
        path.append(x)
        multipliers = following
        if steps is None and count % 10 == 0 and _certified(problem, x, multipliers, 1e-8):
            status = CONVERGED
            break
        following = np.maximum(floor, multipliers + step * problem.constraints(x))
    return report(problem, path, multipliers, status, check=steps is None)


def _climb_dual(problem: Problem, path: list[Array], steps: int | None) -> tuple[Array, str]:
    """Maximise the dual function by L-BFGS-B, adding each minimiser of L to ``path``."""
    floor = problem.multiplier_floor(path[0])
    x, first = minimise_lagrangian(problem, path[0], np.zeros(floor.size))
    if first == -np.inf:
        return np.zeros(floor.size), UNBOUNDED
    path.append(x)
    if not floor.size or steps == 1:
        return np.zeros(floor.size), CONVERGED
    objective, constraints = changes(problem, path[0], unit_length(problem, path[0]))
    # The multipliers are prices * z. Then z has no units, and a first step of 1 in it is cautious.
    prices = 0.01 * objective / constraints

    def minus_dual(z: Array) -> tuple[float, Array]:
        nonlocal x
        x, value = minimise_lagrangian(problem, path[-1], prices * z)
        if value == -np.inf:
            return 1.0, np.zeros(z.size)  # worse than the start, so the search backs away
        return (first - value) / objective, -problem.constraints(x) * prices / objective

    result = minimize(
        minus_dual,
        np.zeros(floor.size),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(floor, np.inf),
        callback=lambda z: path.append(x),
        options={"ftol": 0, "gtol": 1e-11, "maxcor": 50, "maxiter": (steps or 1000) - 1},
    )
    return prices * result.x, result.message


def augmented_lagrangian(
    problem: Problem,
    start: ArrayLike,
    rho: float | None = None,
    steps: int | None = None,
) -> Solution:
    """Minimise L + ρ·(squared violations), then correct the multipliers.

    By default ρ grows tenfold whenever the violations shrink too slowly.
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
        fine = np.sum((corrected - multipliers) ** 2 / (4 * weights))  # ρ·(violation)²
        multipliers, slow = corrected, fine > previous / 16  # not cut to a quarter
        tol = 1e-6 if slow else 1e-8  # take the extra digits while they come cheaply
        if steps is None and _certified(problem, x, multipliers, tol):
            status = CONVERGED
            break
        if rho is None and slow:
            weights, fine = 10 * weights, 10 * fine
        previous = fine
    return report(problem, path, multipliers, status, check=steps is None)


def _restarted(
    run: Callable[[Problem, list[Array]], tuple[Array, str]], problem: Problem, start: ArrayLike
) -> tuple[list[Array], Array, str]:
    """Run one of SciPy's solvers in natural units, and again from its answer until certified."""
    path, unit = [problem.checked_start(start)], 1.0
    for _ in range(5):
        began = path[-1]
        scaled, size, prices = rescaled(problem, began, unit)
        visited = [began / size]
        with warnings.catch_warnings(action="ignore"):  # the certificate has the last word
            multipliers, status = run(scaled, visited)
        path += [size * z for z in visited]
        x, multipliers = path[-1], prices * multipliers
        if not np.isfinite(x).all() or _certified(problem, x, multipliers, 1e-7):
            break
        used, unit = unit, unit_length(problem, x)
        if unit == used and (np.abs(x - began) <= 1e-9 * size).all():  # it would only repeat itself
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
