"""Print numbers so that the same calculation reads the same on every machine."""

import numpy as np
from numpy.typing import ArrayLike


def fixed(values: ArrayLike, digits: int = 4) -> str:
    """Format a number, or a vector in brackets, to ``digits`` decimals and never as -0."""
    numbers = np.asarray(values, dtype=float)
    if numbers.ndim == 0:
        return f"{numbers:z.{digits}f}"
    return "(" + ", ".join(fixed(number, digits) for number in numbers) + ")"


def below(values: ArrayLike, limit: float) -> str:
    """Report rounding noise by its bound: "below 1e-12" if it is, or else its largest size."""
    size = np.max(np.abs(np.asarray(values, dtype=float)))
    bound = np.format_float_scientific(limit, trim="-")
    return f"below {bound}" if size < limit else f"{size:.2e}"
