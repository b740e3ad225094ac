"""An optimisation problem in standard form: minimise f subject to g ≤ 0 and h = 0."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kktbook.arrays import Array, as_vector
from kktbook.derivatives import generic
from kktbook.functions import Formula, Function, FunctionLike, as_function, as_functions
from kktbook.scipy_forms import read_linprog, read_minimize

Constraints = Formula | Iterable[FunctionLike] | Mapping[str, FunctionLike]


@dataclass(frozen=True, init=False)
class Problem:
    """Minimise f(x) subject to g(x) ≤ 0 and h(x) = 0, with Lagrangian L = f + μ·g + ν·h.

    Each function takes a 1-D array, and is given as a callable or as a ``(function, gradient)``
    pair. Derivatives that are left out are computed numerically, at four or more evaluations
    for each variable, so give them when there are more than a few dozen variables.

    Parameters
    ----------
    objective
        The function f.
    inequalities, equalities
        A list of constraints, a dict of them by name, or a single callable. A constraint may return
        a vector, which counts as one constraint for each entry; its derivative is then a Jacobian.
    convex
        Your promise that f and every g are convex and every h is affine. Only then is a KKT
        point reported as a global minimum.

    Examples
    --------
    >>> problem = Problem(lambda x: x @ x, [lambda x: 4 - x[0] - 2 * x[1]], convex=True)
    >>> problem.f([2, 3]), problem.g([2, 3])
    (13.0, array([-4.]))
    """

    objective: Function
    inequalities: tuple[Function, ...]
    equalities: tuple[Function, ...]
    convex: bool

    def __init__(
        self,
        objective: FunctionLike,
        inequalities: Constraints = (),
        equalities: Constraints = (),
        *,
        convex: bool = False,
    ) -> None:
        object.__setattr__(self, "objective", as_function(objective))
        object.__setattr__(self, "inequalities", as_functions(inequalities, "inequalities"))
        object.__setattr__(self, "equalities", as_functions(equalities, "equalities"))
        object.__setattr__(self, "convex", convex)

    @classmethod
    def from_scipy(
        cls,
        fun: Any,
        args: Any = (),
        jac: Any = None,
        bounds: Any = None,
        constraints: Any = (),
        *,
        convex: bool = False,
    ) -> Self:
        """Read a problem written for ``scipy.optimize.minimize``, in any form that it takes.

        The constraints keep their order, and the bounds come last. One with a lower and an upper
        limit becomes two inequalities, or an equality where the limits are equal.

        Examples
        --------
        >>> wall = {"type": "ineq", "fun": lambda x: x[0] + 2 * x[1] - 4}
        >>> Problem.from_scipy(lambda x: x @ x, constraints=wall).g([2, 3])
        array([-4.])
        """
        return cls(*read_minimize(fun, args, jac, bounds, constraints), convex=convex)

    @classmethod
    def from_linprog(
        cls,
        c: ArrayLike,
        A_ub: Any = None,
        b_ub: Any = None,
        A_eq: Any = None,
        b_eq: Any = None,
        bounds: Any = (0, None),
    ) -> Self:
        """Read a problem written for ``scipy.optimize.linprog``. As there, x ≥ 0 by default.

        The inequalities are the rows of ``A_ub``, then the lower bounds, then the upper bounds.
        Each multiplier of a row is minus the ``marginals`` entry that ``linprog`` reports.
        """
        return cls(*read_linprog(c, A_ub, b_ub, A_eq, b_eq, bounds), convex=True)

    @property
    def functions(self) -> tuple[Function, ...]:
        """The objective, then each inequality, then each equality."""
        return self.objective, *self.inequalities, *self.equalities

    def f(self, x: ArrayLike) -> float:
        """Return the objective's value."""
        value = self.objective(as_vector(x, "x"))
        if value.size != 1:
            raise ValueError(f"The objective must return one number, not {value.size}.")
        return float(value[0])

    def g(self, x: ArrayLike) -> Array:
        """Return the values of all the inequality constraints."""
        return _values(self.inequalities, as_vector(x, "x"))

    def h(self, x: ArrayLike) -> Array:
        """Return the values of all the equality constraints."""
        return _values(self.equalities, as_vector(x, "x"))

    def grad_f(self, x: ArrayLike) -> Array:
        """Return the objective's gradient."""
        return self.objective.jacobian(as_vector(x, "x"))[0]

    def jac_g(self, x: ArrayLike) -> Array:
        """Return the gradients of the inequality constraints, one in each row."""
        return _jacobians(self.inequalities, as_vector(x, "x"))

    def jac_h(self, x: ArrayLike) -> Array:
        """Return the gradients of the equality constraints, one in each row."""
        return _jacobians(self.equalities, as_vector(x, "x"))

    def values(self, x: Array) -> Array:
        """Return f(x), then g(x), then h(x)."""
        return _values(self.functions, x)

    def constraints(self, x: ArrayLike) -> Array:
        """Return g(x) followed by h(x)."""
        return _values(self.inequalities + self.equalities, as_vector(x, "x"))

    def jac_constraints(self, x: ArrayLike) -> Array:
        """Return the gradients of g followed by those of h."""
        return _jacobians(self.inequalities + self.equalities, as_vector(x, "x"))

    def names(self, x: ArrayLike) -> tuple[str, ...]:
        """Return a name for each entry of ``constraints``; by default g[0], g[1], … and h[0], …"""
        names: list[str] = []
        for letter, functions in (("g", self.inequalities), ("h", self.equalities)):
            given = [name for each in functions for name in each.names(as_vector(x, "x"))]
            names += [name or f"{letter}[{i}]" for i, name in enumerate(given)]
        return tuple(names)

    def multiplier_floor(self, x: ArrayLike) -> Array:
        """Return the least value of each multiplier: 0 for every μ, then −inf for every ν."""
        return np.repeat([0, -np.inf], [self.g(x).size, self.h(x).size])

    @np.errstate(all="ignore")
    def nudged(self, x: Array, size: float) -> Array | None:
        """Return a point that far from ``x`` at which every function has a gradient, or None."""
        for near in x + size * np.array([move := generic(x), abs(move), -abs(move)]):
            with suppress(ArithmeticError, ValueError) if size else nullcontext():
                parts = self.f(near), self.constraints(near), self.grad_f(near)
                if all(np.isfinite(part).all() for part in (*parts, self.jac_constraints(near))):
                    return near
        return None

    @np.errstate(all="ignore")
    def checked_start(self, start: ArrayLike) -> Array:
        """Return ``start`` as a vector, moved slightly if a function has no gradient there."""
        given = as_vector(start, "start")
        if np.isfinite([*given, self.f(given), *self.constraints(given)]).all():
            for size in (0, 1e-3):
                if (x := self.nudged(given, size)) is not None:
                    return x
        raise ValueError(
            "A function is not finite at the start, or has no gradient near it that can be "
            "estimated. Start strictly inside the domain of every function, or give the gradient."
        )

    def lagrangian(self, x: ArrayLike, mu: ArrayLike = (), nu: ArrayLike = ()) -> float:
        """Return L(x, μ, ν) = f(x) + μ·g(x) + ν·h(x)."""
        g, h = self.g(x), self.h(x)
        return float(self.f(x) + as_vector(mu, "mu", g.size) @ g + as_vector(nu, "nu", h.size) @ h)

    def grad_lagrangian(self, x: ArrayLike, mu: ArrayLike = (), nu: ArrayLike = ()) -> Array:
        """Return the gradient of the Lagrangian with respect to x."""
        G, H = self.jac_g(x), self.jac_h(x)
        return self.grad_f(x) + as_vector(mu, "mu", len(G)) @ G + as_vector(nu, "nu", len(H)) @ H


def _values(functions: Iterable[Function], x: Array) -> Array:
    return np.concatenate([np.empty(0), *(function(x) for function in functions)])


def _jacobians(functions: Iterable[Function], x: Array) -> Array:
    return np.vstack([np.empty((0, x.size)), *(function.jacobian(x) for function in functions)])
