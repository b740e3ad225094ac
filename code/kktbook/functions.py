"""A user's function, with its derivative and its name if those are given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kktbook.arrays import Array, dense
from kktbook.derivatives import differentiate

Formula = Callable[[Array], Any]


@dataclass(frozen=True)
class Function:
    """A function from vectors to vectors. It gets a copy of x, which it may change."""

    formula: Formula
    derivative: Formula | None = None
    name: str = ""
    rows: tuple[int, ...] | None = None  # the outputs that count, if not all of them

    def __call__(self, x: Array) -> Array:
        value = self.formula(x.copy())
        array = np.array(value)
        if array.dtype != float:
            if value is None or array.dtype == bool:
                raise TypeError(
                    f"A function returned {value}, not a number. "
                    "Write a constraint such as x[0] >= 3 as lambda x: 3 - x[0]."
                )
            # A complex value, such as Python's (-1) ** 0.5, means that x is outside the domain.
            array = np.where(array.imag == 0, array.real, np.nan).astype(float)
        return self._kept(array.ravel())

    def _kept(self, array: Array) -> Array:
        return array if self.rows is None else array[list(self.rows)]

    def names(self, x: Array) -> list[str]:
        """Return a name for each output, which is empty if the function has none."""
        rows = self.rows or range(self(x).size)
        plain = not self.name or (self.rows is None and len(rows) == 1)
        return [self.name if plain else f"{self.name}[{i}]" for i in rows]

    def given_jacobian(self, x: Array) -> Array:
        """Return the given derivative as a matrix, with its shape unchecked."""
        assert self.derivative is not None
        return self._kept(dense(self.derivative(x.copy())).reshape(-1, x.size))

    def jacobian(self, x: Array) -> Array:
        """Return the matrix with one row for each output and one column for each variable."""
        return self.jacobian_and_error(x)[0]

    def jacobian_and_error(self, x: Array) -> tuple[Array, Array]:
        """Return the Jacobian, and the error in each entry that had to be estimated."""
        if self.derivative is None:
            return differentiate(self, x)[:2]
        matrix, shape = dense(self.derivative(x.copy())), (np.size(self.formula(x.copy())), x.size)
        if matrix.squeeze().shape != tuple(n for n in shape if n != 1):
            raise ValueError(f"A derivative has shape {matrix.shape}, but should have {shape}.")
        matrix = self._kept(matrix.reshape(shape)).copy()
        return matrix, np.zeros(matrix.shape)


FunctionLike = Formula | tuple[Formula, Formula]


def as_function(given: Any) -> Function:
    """Read a callable, or a (function, gradient) pair."""
    match given:
        case Function():
            return given
        case (formula, derivative) if callable(formula) and callable(derivative):
            return Function(formula, derivative)
        case _ if callable(given):
            return Function(given)
    raise TypeError(
        f"Expected a function or a (function, gradient) pair, not {type(given).__name__}. "
        "For constraints written for SciPy, use Problem.from_scipy."
    )


def as_functions(given: Any, name: str) -> tuple[Function, ...]:
    """Read one callable, a list of functions, or a dict of them by name."""
    match given:
        case Mapping():
            return tuple(replace(as_function(each), name=str(key)) for key, each in given.items())
        case tuple((first, second)) if all(
            callable(each) and not isinstance(each, Function) for each in (first, second)
        ):
            raise TypeError(
                f"A tuple of two functions is ambiguous as {name}: write [g1, g2] for two "
                "constraints, or [(g, gradient)] for one with its gradient."
            )
    return tuple(map(as_function, [given] if callable(given) else given))
