"""The penalty, projection and dual methods, as the book states them."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, minimize

from kktbook.arrays import Array, as_vector
from kktbook.derivatives import probe
from kktbook.problem import Problem
from kktbook.solution import Solution
from kktbook.solvers.conclusion import conclude, stop_within_reach, within_reach
from kktbook.solvers.descent import minimise_lagrangian
from kktbook.solvers.units import changes, lengths, natural_weights, own_lengths
from kktbook.threads import one_blas_thread

CONVERGED, EXHAUSTED = "converged", "ran out of steps"
NO_MINIMUM = "the function minimised at each step has no minimum"


def _require_positive(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not 0 < value < np.inf:
            raise ValueError(f"{name} must be positive and finite, not {value}.")


def quadratic_penalty(
    problem: Problem, start: ArrayLike, rhos: Iterable[float] | None = None
) -> Solution:
    """Minimise f + ρ·(squared violations) for each ρ in turn.

    By default ρ grows tenfold until the point is within reach of an exact one.
    """
    path = [problem.checked_start(start)]
    floor, status = problem.multiplier_floor(path[0]), EXHAUSTED
    multipliers = zero = np.zeros(floor.size)
    weights = natural_weights(problem, path[0]) if rhos is None else 1.0
    for rho in 10.0 ** np.arange(16) if rhos is None else rhos:
        _require_positive(rho=rho)
        x, value = minimise_lagrangian(problem, path[-1], zero, rho * weights)
        if value == -np.inf:
            status = NO_MINIMUM
            continue
        path.append(x)
        multipliers = np.maximum(floor, 2 * rho * weights * problem.constraints(x))
        if rhos is None and within_reach(problem, path):
            return conclude(problem, path, multipliers, CONVERGED)
    return conclude(problem, path, multipliers, status, check=rhos is None)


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
        if steps is None and (np.abs(move) <= 1e-12 * own_lengths(x)).all():
            status = CONVERGED
            break
    return conclude(problem, path, None, status, check=steps is None)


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
        return conclude(problem, path, *_climb_dual(problem, path, steps), check=steps is None)
    floor, status = problem.multiplier_floor(path[0]), EXHAUSTED
    multipliers = following = np.zeros(floor.size)
    for count in range(steps or 1000):
        x, value = minimise_lagrangian(problem, path[-1], following)
        if value == -np.inf:
            status = NO_MINIMUM
            break
        path.append(x)
        multipliers = following
        if steps is None and count % 10 == 0 and within_reach(problem, path):
            status = CONVERGED
            break
        following = np.maximum(floor, multipliers + step * problem.constraints(x))
    return conclude(problem, path, multipliers, status, check=steps is None)


@one_blas_thread()
def _climb_dual(problem: Problem, path: list[Array], steps: int | None) -> tuple[Array, str]:
    """Maximise the dual function by L-BFGS-B, adding each minimiser of L to ``path``."""
    floor = problem.multiplier_floor(path[0])
    x, first = minimise_lagrangian(problem, path[0], np.zeros(floor.size))
    if first == -np.inf:
        return np.zeros(floor.size), NO_MINIMUM
    path.append(x)
    if not floor.size or steps == 1:
        return np.zeros(floor.size), CONVERGED
    objective, constraints = changes(problem, path[0])
    # The multipliers are prices * z. Then z has no units, and a first step of 1 in it is cautious.
    prices = 0.01 * objective / constraints

    def minus_dual(z: Array) -> tuple[float, Array]:
        nonlocal x
        x, value = minimise_lagrangian(problem, path[-1], prices * z)
        if value == -np.inf:
            return 1.0, np.zeros(z.size)  # worse than the start, so the search backs away
        return (first - value) / objective, -problem.constraints(x) * prices / objective

    def record(z: Array) -> None:
        path.append(x)
        if steps is None:
            stop_within_reach(problem, path)

    result = minimize(
        minus_dual,
        np.zeros(floor.size),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(floor, np.inf),
        callback=record,
        options={"ftol": 0, "gtol": 1e-11, "maxcor": 50, "maxiter": (steps or 1000) - 1},
    )
    return prices * result.x, CONVERGED if result.status == 99 else result.message  # 99: stopped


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
            status, weights = NO_MINIMUM, rho or 10 * weights
            continue
        path.append(x)
        corrected = np.maximum(floor, multipliers + 2 * weights * problem.constraints(x))
        penalty = np.sum((corrected - multipliers) ** 2 / (4 * weights))  # ρ·(violation)²
        multipliers, slow = corrected, penalty > previous / 16  # not cut to a quarter
        if steps is None and within_reach(problem, path):
            status = CONVERGED
            break
        if rho is None and slow:
            weights, penalty = 10 * weights, 10 * penalty
        previous = penalty
    return conclude(problem, path, multipliers, status, check=steps is None)
