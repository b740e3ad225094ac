"""How every solver ends: at an exact point, or with infeasible, unbounded or not certified."""

import warnings
from dataclasses import replace

import numpy as np

from kktbook.arrays import Array
from kktbook.certificate import certify
from kktbook.certificate.outcomes import Exact
from kktbook.functions import Function
from kktbook.problem import Problem
from kktbook.solution import InfeasibleError, NotCertifiedWarning, Solution
from kktbook.solvers.descent import minimise_lagrangian
from kktbook.solvers.rays import ran_away, ray_is_endless
from kktbook.solvers.units import lengths, natural_weights

CHECKPOINTS = {round(1.3**k) for k in range(3, 30)}  # a certificate costs several iterations


def within_reach(problem: Problem, path: list[Array]) -> bool:
    """Whether the iterates have settled near a minimum, or very near any exact KKT point."""
    if not (np.abs(path[-1] - path[-2]) <= 0.01 * lengths(path[-1])).all():
        return False
    found = certify(problem, path[-1])
    return bool(found.near and found.local_minimum) or found.evidence.distance <= 1e-4


def stop_within_reach(problem: Problem, path: list[Array]) -> None:
    """Stop one of SciPy's methods, from its callback, once Newton's method can finish."""
    if len(path) in CHECKPOINTS and within_reach(problem, path):
        raise StopIteration


def at_exact_point(problem: Problem, path: list[Array], exact: Exact, status: str) -> Solution:
    """Return the solution that ends by moving to an exact KKT point."""
    path = path if (exact.at.x == path[-1]).all() else [*path, exact.at.x]
    return Solution(problem, np.array(path), exact.multipliers, status)


def conclude(
    problem: Problem,
    path: list[Array],
    multipliers: Array | None,
    status: str,
    check: bool = True,
    depth: int = 1,
) -> Solution:
    """Return the solution. If ``check`` is set, make it exact, or raise or warn if it cannot be.

    The warning names the line of the user's that is ``depth`` calls above the caller.
    """
    if check or multipliers is None:
        found = certify(problem, path[-1])
        if check and found.near and isinstance(exact := found.evidence.found, Exact):
            return at_exact_point(problem, path, exact, status)
        multipliers = np.append(found.mu, found.nu) if multipliers is None else multipliers
    solution = Solution(problem, np.array(path), multipliers, status)
    if not check:
        return solution
    if found.nearest is None and _is_unbounded(solution):
        message = "The problem is unbounded: f falls without limit on the feasible set."
        solution = replace(solution, status="unbounded")
    else:
        message = f"{solution.certificate.verdict} The solver's status: {status}"
    warnings.warn(message, NotCertifiedWarning, stacklevel=2 + depth)
    return solution


def _is_unbounded(failed: Solution) -> bool:
    """Whether a solver failed because f has no lower limit. Raise if nothing is feasible."""
    problem, start = failed.problem, failed.iterates[0]
    if (feasible := _feasible_point(problem, start, failed.x)) is None:
        error = InfeasibleError(
            "No feasible point was found: either the constraints contradict each other, "
            "or this solver cannot reach them from this start."
        )
        error.solution = replace(failed, status="infeasible")
        error.add_note(f"The solver's status: {failed.status}")
        raise error
    return ran_away(problem, start, failed.x) or ray_is_endless(problem, certify(problem, feasible))


def _feasible_point(problem: Problem, start: Array, end: Array) -> Array | None:
    """Search from the start, from the point of least violation, and from the solver's end."""
    rules = replace(problem, objective=Function(lambda x: 0.0, np.zeros_like))
    weights = natural_weights(rules, start)
    least, _ = minimise_lagrangian(rules, start, np.zeros(weights.size), weights)
    # Far enough out, rounding would hide any contradiction.
    points = [start, least, *[end] * bool(np.abs(end).max() < 1e6 * lengths(least).max())]
    nudged = rules.nudged(least, 0.1)  # in case a gradient is 0 there
    for x in points if nudged is None else [*points, nudged]:
        if (found := certify(rules, x)).evidence.at.feasible:
            return x
        if found.nearest is not None:
            return found.nearest
    return None
