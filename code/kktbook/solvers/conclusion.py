"""How every solver ends: at an exact point, or with infeasible, unbounded or not certified."""

import warnings
from dataclasses import replace

import numpy as np

from kktbook.arrays import Array
from kktbook.certificate import certify
from kktbook.functions import Function
from kktbook.problem import Problem
from kktbook.solution import InfeasibleError, NotCertifiedWarning, Solution
from kktbook.solvers.descent import minimise_lagrangian
from kktbook.solvers.rays import ran_away, ray_is_endless
from kktbook.solvers.units import lengths, natural_weights


def within_reach(problem: Problem, path: list[Array]) -> bool:
    """Whether the iterates have settled to four digits, and that close to an exact point."""
    settled = (np.abs(path[-1] - path[-2]) <= 1e-4 * lengths(path[-1])).all()
    return bool(settled) and certify(problem, path[-1]).evidence.distance <= 1e-4


def conclude(
    problem: Problem, path: list[Array], multipliers: Array | None, status: str, check: bool = True
) -> Solution:
    """Return the solution. If ``check`` is set, make it exact, or raise or warn if it cannot be."""
    if check or multipliers is None:
        found = certify(problem, path[-1])
        if check and found.near and (exact := found.nearest) is not None:
            path = path if (exact == path[-1]).all() else [*path, exact]
            return Solution(problem, np.array(path), np.append(found.mu, found.nu), status)
        multipliers = np.append(found.mu, found.nu) if multipliers is None else multipliers
    solution = Solution(problem, np.array(path), multipliers, status)
    if not check:
        return solution
    nearest = found.nearest
    feasible = _feasible_point(problem, path[0], path[-1]) if nearest is None else nearest
    if feasible is None:
        error = InfeasibleError(
            "No feasible point was found: either the constraints contradict each other, "
            "or this solver cannot reach them from this start."
        )
        error.solution = replace(solution, status="infeasible")
        error.add_note(f"The solver's status: {status}")
        raise error
    if nearest is None and (
        ran_away(problem, path[0], path[-1]) or ray_is_endless(problem, certify(problem, feasible))
    ):
        message = "The problem is unbounded: f falls without limit on the feasible set."
        warnings.warn(message, NotCertifiedWarning, stacklevel=3)
        return replace(solution, status="unbounded")
    message = f"{solution.certificate.verdict} The solver's status: {status}"
    warnings.warn(message, NotCertifiedWarning, stacklevel=3)
    return solution


def _constraints_alone(problem: Problem) -> Problem:
    return replace(problem, objective=Function(lambda x: 0.0, np.zeros_like))


def _feasible_point(problem: Problem, start: Array, end: Array) -> Array | None:
    """Search from the start, from the point of least violation, and from the solver's end."""
    rules = _constraints_alone(problem)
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
