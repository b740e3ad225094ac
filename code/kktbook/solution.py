"""What a solver returns, and what happens when that is not an answer."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kktbook.arrays import Array
from kktbook.descent import minimise_lagrangian
from kktbook.kkt import Certificate, certify, format_table, format_vector
from kktbook.problem import Function, Problem
from kktbook.scales import natural_weights


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """Where a solver stopped. Whether that is an answer is for ``certificate`` to say.

    Attributes
    ----------
    problem : Problem
        The problem that was posed.
    iterates : ndarray
        The points visited, one in each row, from the start to ``x``.
    multipliers : ndarray
        ``mu`` followed by ``nu``, for L = f + μ·g + ν·h whichever solver ran.
    status : str
        The solver's own account of why it stopped.
    """

    problem: Problem
    iterates: Array
    multipliers: Array
    status: str

    @property
    def x(self) -> Array:
        """The last iterate."""
        return self.iterates[-1]

    @property
    def value(self) -> float:
        """The objective at ``x``."""
        return self.problem.f(self.x)

    @property
    def mu(self) -> Array:
        """The multipliers of the inequalities."""
        return self.multipliers[: self.problem.g(self.x).size]

    @property
    def nu(self) -> Array:
        """The multipliers of the equalities."""
        return self.multipliers[self.mu.size :]

    @cached_property
    def certificate(self) -> Certificate:
        """The KKT conditions at ``x``, ``mu`` and ``nu``, checked independently of the solver."""
        return certify(self.problem, self.x, self.mu, self.nu)

    def __repr__(self) -> str:
        return f"{format_table({'x': format_vector(self.x.round(6))})}\n{self.certificate}"


class InfeasibleError(RuntimeError):
    """Neither a solver nor a search for least violation came near the feasible set.

    The solver's last point is in ``solution``.
    """

    solution: Solution


class NotCertifiedWarning(RuntimeWarning):
    """A solver ended at a point that fails the KKT conditions."""


def _stays_infeasible(problem: Problem, start: Array, end: Array) -> bool:
    """Whether ``end`` is far from feasible, and minimising the violations fails too."""
    rules = replace(problem, objective=Function(lambda x: 0.0, np.zeros_like))
    if not certify(rules, end).primal_feasibility > 1e-3:
        return False
    weights = natural_weights(rules, start)
    nearest, _ = minimise_lagrangian(rules, start, np.zeros(weights.size), weights)
    return certify(rules, nearest).primal_feasibility > 1e-3


def report(
    problem: Problem, path: list[Array], multipliers: Array, status: str, check: bool = True
) -> Solution:
    """Return the solution. If ``check`` is set, raise or warn unless it is certified."""
    solution = Solution(problem, np.array(path), multipliers, status)
    if not check or solution.certificate.ok:
        return solution
    if _stays_infeasible(problem, path[0], solution.x):
        error = InfeasibleError(
            "No feasible point was found: either the constraints contradict each other, "
            "or this solver cannot reach them from this start."
        )
        error.solution = solution
        error.add_note(f"The solver's status: {status}")
        raise error
    message = f"{solution.certificate.verdict} The solver's status: {status}"
    warnings.warn(message, NotCertifiedWarning, stacklevel=3)
    return solution
