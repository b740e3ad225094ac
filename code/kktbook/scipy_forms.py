"""Read the arguments of SciPy's ``minimize`` and ``linprog`` as f, g ≤ 0 and h = 0."""

from collections.abc import Iterator, Mapping, Sized
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

from kktbook.arrays import Array, as_vector, dense
from kktbook.functions import Formula, Function

Parts = tuple[Function, list[Function], list[Function]]


class Limits(NamedTuple):
    """The constraint low ≤ formula(x) ≤ high, to which each of SciPy's forms reduces."""

    name: str
    formula: Formula
    derivative: Formula | None
    low: Any
    high: Any

    def side(self, word: str, sign: int, level: Array, kept: Array) -> list[Function]:
        """Return sign·(formula − level), for the entries that are kept."""
        derivative, level = self.derivative, np.where(kept, level, 0)

        def formula(x: Array) -> Array:
            values = Function(self.formula)(x)
            if level.size not in (1, values.size):
                raise ValueError(f"{self.name} has {level.size} limits for {values.size} values.")
            return sign * (values - level)

        function = Function(
            formula,
            derivative and (lambda x: sign * dense(derivative(x))),
            f"{word} {self.name}".strip(),
            None if kept.all() else tuple(np.flatnonzero(kept).tolist()),
        )
        return [function] if kept.any() else []


def _standard_form(objective: Function, constraints: list[Limits]) -> Parts:
    inequalities, equalities = [], []
    for each in constraints:
        low, high = np.broadcast_arrays(dense(each.low).ravel(), dense(each.high).ravel())
        if np.isnan([low, high]).any() or np.inf in low or -np.inf in high:
            raise ValueError(f"The limits of {each.name} hold NaN, or an infinity of wrong sign.")
        below, above = np.isfinite([low, high]) & (low != high)
        words = ("lower", "upper") if each.name == "bound" or below.any() == above.any() else "  "
        inequalities += each.side(words[0], -1, low, below) + each.side(words[1], 1, high, above)
        equalities += each.side("", 1, low, low == high)
    return objective, inequalities, equalities


def _with_args(function: Any, args: Any) -> Any:
    return (lambda x: function(x, *args)) if callable(function) else None


def _linear(name: str, A: Any, low: Any, high: Any) -> Limits:
    matrix = np.atleast_2d(dense(A))
    return Limits(name, lambda x: matrix @ x, lambda x: matrix, low, high)


def _bounds(bounds: Any) -> list[Limits]:
    if isinstance(bounds, Bounds):
        low, high = bounds.lb, bounds.ub
    else:
        given = list(bounds) if isinstance(bounds, Iterator) else () if bounds is None else bounds
        table = np.array(given, dtype=object)
        if table.size and table.shape[-1] != 2:
            raise ValueError("bounds must be a Bounds, or (lower, upper) pairs.")
        pairs = np.array([np.squeeze(each)[()] for each in table.ravel()], float)  # None is NaN
        low, high = np.where(np.isnan(pairs := pairs.reshape(-1, 2)), [-np.inf, np.inf], pairs).T
    return [Limits("bound", lambda x: x, lambda x: np.eye(x.size), low, high)]


def _constraint(name: str, given: Any) -> Limits:
    match given:
        case LinearConstraint():
            return _linear(name, given.A, given.lb, given.ub)
        case NonlinearConstraint():
            return Limits(name, given.fun, _with_args(given.jac, ()), given.lb, given.ub)
        case {"type": str(kind), "fun": fun} if kind.lower() in ("eq", "ineq"):
            fun, jac = (_with_args(f, given.get("args", ())) for f in (fun, given.get("jac")))
            return Limits(name, fun, jac, 0, 0 if kind.lower() == "eq" else np.inf)
    raise TypeError(
        f"{name} must be a LinearConstraint, a NonlinearConstraint, or a dict with a 'fun' and "
        "a 'type' of 'eq' or 'ineq'."
    )


def read_minimize(fun: Any, args: Any, jac: Any, bounds: Any, constraints: Any) -> Parts:
    """Return the objective, inequalities and equalities that ``minimize`` would solve for."""
    args = args if isinstance(args, tuple) else (args,)
    if jac is True:  # fun returns its value and its gradient
        objective = Function(lambda x: fun(x, *args)[0], lambda x: fun(x, *args)[1])
    else:
        objective = Function(_with_args(fun, args), _with_args(jac, args))
    if isinstance(constraints, Mapping | LinearConstraint | NonlinearConstraint):
        constraints = [constraints]
    listed = enumerate(() if constraints is None else constraints)
    limits = [_constraint(f"constraint {i}", each) for i, each in listed]
    return _standard_form(objective, limits + _bounds(bounds))


def read_linprog(c: Any, A_ub: Any, b_ub: Any, A_eq: Any, b_eq: Any, bounds: Any) -> Parts:
    """Return the objective, inequalities and equalities that ``linprog`` would solve for."""
    cost, limits = as_vector(c, "c"), []
    for kind, A, b in (("ub", A_ub, b_ub), ("eq", A_eq, b_eq)):
        matrix = dense(np.empty((0, cost.size)) if A is None else A)
        if matrix.ndim != 2 or matrix.shape[1] != cost.size:
            raise ValueError(f"A_{kind} has shape {matrix.shape}, but c has {cost.size} entries.")
        level = as_vector(() if b is None else b, f"b_{kind}", len(matrix))
        limits.append(_linear(f"A_{kind}", matrix, level if kind == "eq" else -np.inf, level))
    if bounds is None or (isinstance(bounds, Sized) and len(bounds) == 0):
        bounds = (0, None)
    objective = Function(lambda x: cost @ as_vector(x, "x", cost.size), lambda x: cost)
    return _standard_form(objective, limits + _bounds(bounds))
