"""An optimisation problem in standard form: minimise f subject to g ≤ 0 and h = 0."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kktbook.arrays import Array
from kktbook.derivatives import differentiate

Formula = Callable[[Array], Any]
FunctionLike = Formula | tuple[Formula, Formula]


def as_vector(values: ArrayLike, name: str, size: int | None = None) -> Array:
    """Return a fresh 1-D float array from a number, list, row or column."""
    vector = np.atleast_1d(np.array(values, dtype=float).squeeze())
    if vector.ndim != 1:
        raise ValueError(f"{name} must be a vector, but has shape {vector.shape}.")
    if size is not None and vector.size != size:
        raise ValueError(f"{name} has {vector.size} entries, but the problem needs {size}.")
    return vector


@dataclass(frozen=True)
class Function:
    """A function from vectors to vectors, with its derivative if that is known."""

    formula: Formula
    derivative: Formula | None = None

    def __call__(self, x: Array) -> Array:
        value = self.formula(x)
        array = np.array(value)
        if value is None or array.dtype.kind == "b":
            raise TypeError(
                f"A function returned {value}, not a number. "
                "Write a constraint such as x[0] >= 3 as lambda x: 3 - x[0]."
            )
        return array.astype(float, copy=False).ravel()

    def jacobian(self, x: Array) -> Array:
        """Return the matrix with one row for each output and one column for each variable."""
        return self.jacobian_and_rounding(x)[0]

    def jacobian_and_rounding(self, x: Array) -> tuple[Array, Array]:
        """Return the Jacobian, and the rounding error in each entry that had to be estimated."""
        if self.derivative is None:
            return differentiate(self, x, range(x.size))
        matrix, shape = np.array(self.derivative(x), dtype=float), (self(x).size, x.size)
        if matrix.squeeze().shape != tuple(n for n in shape if n != 1):
            raise ValueError(f"A derivative has shape {matrix.shape}, but should have {shape}.")
        return matrix.reshape(shape), np.zeros(shape)

    def partial(self, x: Array, index: int) -> Array:
        """Return one column of the Jacobian."""
        if self.derivative is None:
            return differentiate(self, x, [index])[0][:, 0]
        return np.asarray(self.derivative(x), dtype=float).reshape(-1, x.size)[:, index]


def _function(given: Any) -> Function:
    match given:
        case Function():
            return given
        case (formula, derivative) if callable(formula) and callable(derivative):
            return Function(formula, derivative)
        case _ if callable(given):
            return Function(given)
    raise TypeError(
        f"Expected a function or a (function, gradient) pair, not {type(given).__name__}."
    )


def _functions(given: Any, name: str) -> tuple[Function, ...]:
    match given:
        case tuple((first, second)) if all(
            callable(each) and not isinstance(each, Function) for each in (first, second)
        ):
            raise TypeError(
                f"A tuple of two functions is ambiguous as {name}: write [g1, g2] for two "
                "constraints, or [(g, gradient)] for one with its gradient."
            )
    return tuple(map(_function, [given] if callable(given) else given))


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
        A list of constraints, or a single callable. A constraint may return a vector, which
        counts as one constraint for each entry; its derivative is then a Jacobian.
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
        inequalities: Formula | Iterable[FunctionLike] = (),
        equalities: Formula | Iterable[FunctionLike] = (),
        *,
        convex: bool = False,
    ) -> None:
        object.__setattr__(self, "objective", _function(objective))
        object.__setattr__(self, "inequalities", _functions(inequalities, "inequalities"))
        object.__setattr__(self, "equalities", _functions(equalities, "equalities"))
        object.__setattr__(self, "convex", convex)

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

    def constraints(self, x: ArrayLike) -> Array:
        """Return g(x) followed by h(x)."""
        return _values(self.inequalities + self.equalities, as_vector(x, "x"))

    def jac_constraints(self, x: ArrayLike) -> Array:
        """Return the gradients of g followed by those of h."""
        return _jacobians(self.inequalities + self.equalities, as_vector(x, "x"))

    def multiplier_floor(self, x: ArrayLike) -> Array:
        """Return the least value of each multiplier: 0 for every μ, then −inf for every ν."""
        return np.repeat([0, -np.inf], [self.g(x).size, self.h(x).size])

    @np.errstate(all="ignore")
    def checked_start(self, start: ArrayLike) -> Array:
        """Return ``start`` as a vector, refusing a point from which no search can begin."""
        x = as_vector(start, "start")
        parts = x, self.f(x), self.constraints(x), self.grad_f(x), self.jac_constraints(x)
        if not all(np.isfinite(part).all() for part in parts):
            raise ValueError(
                "A function or its derivative is not finite at the start. "
                "Start strictly inside the domain of every function."
            )
        return x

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
