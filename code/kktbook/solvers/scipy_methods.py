"""SciPy's two constrained solvers, run in natural units and finished by Newton's method."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import NonlinearConstraint, minimize

from kktbook.arrays import Array
from kktbook.certificate import certify
from kktbook.certificate.outcomes import Exact
from kktbook.derivatives import probe
from kktbook.problem import Problem
from kktbook.solution import Solution
from kktbook.solvers.conclusion import at_exact_point, conclude, stop_within_reach
from kktbook.solvers.descent import HORIZON
from kktbook.solvers.units import lengths, rescaled
from kktbook.threads import one_blas_thread

Visit = Callable[[Array], None]


def _solve(
    run: Callable[[Problem, Array, Visit], str], problem: Problem, start: ArrayLike
) -> Solution:
    """Run a solver, and again from its answer until Newton's method finds an exact point."""
    path = [began := problem.checked_start(start)]

    def record(z: Array) -> None:
        if (size * z != path[-1]).any() and np.isfinite(probe(scaled.objective, z, 1)).all():
            path.append(size * z)
            if run is _run_trust_constr:  # whose last digits take most of its time
                stop_within_reach(problem, path)

    for _ in range(4):
        try:
            # The certificate has the last word, so warnings on the way are of no use.
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                scaled, size = rescaled(problem, began)
                status = run(scaled, began / size, record)
        except (ArithmeticError, ValueError) as error:
            status = f"SciPy stopped with an error ({error})"
        if isinstance(found := certify(problem, path[-1]).evidence.found, Exact):
            solution = at_exact_point(problem, path, found, "converged")
            if solution.certificate:  # which is kept, so printing the solution costs nothing more
                return solution
            return conclude(problem, list(solution.iterates), None, status, depth=2)
        if np.abs(path[-1]).max() > HORIZON * lengths(began).max():
            break
        stuck = (path[-1] == began).all()  # as where a constraint's gradient is 0
        if (again := problem.nudged(path[-1], 0.1 * stuck)) is None:
            break
        began = again
        if stuck:
            path.append(began)
    return conclude(problem, path, None, status, depth=2)


@one_blas_thread()
def _run_slsqp(problem: Problem, start: Array, record: Visit) -> str:
    constraints = [  # SciPy wants c(x) >= 0
        {"type": "eq", "fun": lambda x: -problem.h(x), "jac": lambda x: -problem.jac_h(x)},
        {"type": "ineq", "fun": lambda x: -problem.g(x), "jac": lambda x: -problem.jac_g(x)},
    ]
    result = minimize(
        problem.f,
        start,
        jac=problem.grad_f,
        method="SLSQP",
        constraints=constraints,
        callback=record,
        options={"ftol": 1e-15, "maxiter": 500},
    )
    record(result.x)
    return result.message


@one_blas_thread()
def _run_trust_constr(problem: Problem, start: Array, record: Visit) -> str:
    lower = np.where(problem.multiplier_floor(start) == 0, -np.inf, 0)
    constraints = NonlinearConstraint(
        problem.constraints, lower, 0, problem.jac_constraints, hess="2-point"
    )
    result = minimize(
        lambda x: np.fmin(problem.f(x), np.inf),  # it backs away from inf, but not from NaN
        start,
        jac=problem.grad_f,
        hess="2-point",
        method="trust-constr",
        constraints=[constraints] if lower.size else [],
        callback=lambda x, state: record(x),
        options={"gtol": 0, "xtol": 1e-11, "barrier_tol": 1e-13, "maxiter": 300},
    )
    return result.message


def slsqp(problem: Problem, start: ArrayLike) -> Solution:
    """Solve by SciPy's sequential quadratic programming, the first thing to try."""
    return _solve(_run_slsqp, problem, start)


def trust_constr(problem: Problem, start: ArrayLike) -> Solution:
    """Solve by SciPy's trust-region interior-point method."""
    return _solve(_run_trust_constr, problem, start)
