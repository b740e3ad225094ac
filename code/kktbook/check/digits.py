"""Read an answer as the range of numbers that its digits stand for."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.optimize import lsq_linear

from kktbook.arrays import Array, ratio

LEAST_DIGITS = 3  # 0.8 stands for 0.800, so a guess of one digit earns nothing
LARGEST = 1e100  # so that the product of three answers does not overflow


def read(answer: Any, size: int | None = None) -> Array:
    """Return an answer's numbers, which may be fractions such as "1/3", or say what is wrong."""
    try:
        entries = np.array(answer, dtype=object)
        numbers = np.array(
            [complex(Fraction(e) if isinstance(e, str) else e) for e in entries.flat]
        )
    except (TypeError, ValueError, ArithmeticError):
        raise ValueError("it must be a number, or a list of numbers") from None
    if size is not None and len(numbers) != size:
        raise ValueError(f"it must hold {size} number{'s' * (size != 1)}, not {len(numbers)}")
    if not (np.abs(numbers) < LARGEST).all():
        raise ValueError(f"it must be finite, and below {LARGEST:g}")
    if (np.abs(numbers.imag) > 1e-12 * np.abs(numbers)).any():  # np.roots leaves such a trace
        raise ValueError("it must be real")
    return numbers.real


def span(numbers: Array) -> tuple[Array, Array]:
    """Return the least and greatest true values of which ``numbers`` would be right answers.

    A typed number is right to half a unit in its last place. A computed one has more digits than
    it deserves, so four significant digits and three decimals are enough, and noise counts as 0.
    """
    sizes, halves = np.abs(numbers), []
    for number in map(Decimal, map(repr, sizes.tolist())):
        last = min(int(number.normalize().as_tuple().exponent), 0)
        halves.append(0.5 * 10.0 ** min(last, number.adjusted() + 1 - LEAST_DIGITS) * bool(number))
    largest = sizes.max(initial=0)
    radius = np.maximum(halves, np.minimum(1e-4 * sizes, 1e-3)) + 1e-12 * (sizes + (sizes == 0))
    noise = sizes <= max(1e-6 * min(1, largest), 1e-12)
    low, high = numbers - radius, numbers + radius
    return np.where(noise, np.minimum(low, 0), low), np.where(noise, np.maximum(high, 0), high)


def within(numbers: Array, exact: Array) -> bool:
    """Whether ``numbers`` are ``exact`` to the digits given."""
    low, high = span(numbers)
    return bool(((low <= exact) & (exact <= high)).all())


def is_close(numbers: Array, exact: Array) -> bool:
    """Whether the error is small enough that rounding too early is its likely cause."""
    return bool(np.abs(numbers - exact).max(initial=0) <= 0.02 * np.abs(exact).max(initial=0))


def solvable(columns: Array, target: Array, low: Array, high: Array) -> bool:
    """Whether columns @ z = target, to seven digits of its terms, for some z from low to high."""
    terms = np.abs(columns) @ np.maximum(np.abs(low), np.abs(high)) + np.abs(target)
    left, scaled = (
        ratio(target - columns @ low, terms),
        ratio(columns * (high - low), terms[:, None]),
    )
    if scaled.any():
        left = left - scaled @ lsq_linear(scaled, left, (0, 1), method="bvls", tol=1e-15).x
    return bool((low <= high).all() and (np.abs(left) <= 1e-7).all())
