"""Derivatives by finite differences, with a step chosen for each entry.

A long step suffers from the function's curvature and a short one from rounding. We start in
the middle, shorten the step where curvature (or the edge of the domain) spoils the estimate,
and lengthen it where rounding does.
"""

from collections.abc import Callable, Sequence

import numpy as np

from kktbook.arrays import Array

EPS = float(np.finfo(float).eps)


def lengths(x: Array, unit: float = 1.0) -> Array:
    """Return the length against which a change in each variable is measured, max(unit, abs(x))."""
    return np.maximum(unit, np.abs(x))


def shifted(x: Array, index: int, step: float) -> Array:
    """Return a copy of ``x`` with ``step`` added to one entry."""
    moved = x.copy()
    moved[index] += step
    return moved


def probe(function: Callable[[Array], Array], x: Array, size: int) -> Array:
    """Evaluate at a point of our own choosing, giving NaN if it is outside the domain."""
    try:
        return function(x)
    except (ArithmeticError, ValueError):
        return np.full(size, np.nan)


@np.errstate(all="ignore")
def differentiate(
    function: Callable[[Array], Array], x: Array, variables: Sequence[int]
) -> tuple[Array, Array]:
    """Return the Jacobian's columns for ``variables``, and the rounding error of each entry.

    An entry is NaN if the function is undefined on one side of ``x``, however short the step.
    """
    centre, index = function(x), np.asarray(variables)

    def estimate(h: Array, wanted: Array) -> tuple[Array, Array, Array]:
        """Return the slopes at steps h, their disagreement with steps h/2, and their size."""
        rise = np.full((4, centre.size, index.size), np.nan)
        for j in np.flatnonzero(wanted.any(axis=0)):
            for k, fraction in enumerate((1, -1, 0.5, -0.5)):
                rise[k, :, j] = probe(function, shifted(x, index[j], fraction * h[j]), centre.size)
        a, b, c, d = (rise - centre[:, None]) / h
        # Two central differences, combined so that their errors of order h² cancel.
        wide, narrow = (a - b) / 2, c - d
        disagreement = np.abs(wide - narrow) + np.abs(a + b - 4 * (c + d))
        return (4 * narrow - wide) / 3, disagreement, np.maximum(np.abs(a), np.abs(b))

    # Powers of two, so that x + h is almost always exact.
    first = 2.0 ** (np.floor(np.log2(lengths(x[index]))) - 13)
    slope, error, size = estimate(first, np.ones((1, index.size)))
    step = np.broadcast_to(first, slope.shape).copy()
    # A value is rounded in proportion to the terms that were added up to make it.
    trusted = np.where(error < 0.01 * size, np.abs(slope), 0)
    noise = 2 * EPS * (np.abs(centre) + trusted @ np.abs(x[index]))[:, None]
    # Ten digits of a function's steepest slope are enough for all its other slopes too.
    steepest = (trusted * lengths(x[index])).max(axis=1, keepdims=True) / lengths(x[index])

    # Shorten the step where the two estimates disagree by more than rounding explains.
    h, shortest = first, np.where(x[index] == 0, 2.0**-80, 16 * EPS * np.abs(x[index]))
    curved = ~(error <= 1e-6 * size + 8 * noise / h) | np.isinf(size)
    rounded = ~curved & (noise / h > 1e-10 * np.maximum(size, steepest))
    while (curved := curved & (h / 16 > shortest) & np.isfinite(noise)).any():
        h = h / 16
        new, new_error, new_size = estimate(h, curved)
        far_off = ~(error < 0.01 * size)
        better = curved & (new_size > 0) & (far_off | (new_error / new_size < error / size))
        slope[better], error[better], size[better] = (v[better] for v in (new, new_error, new_size))
        step = np.where(better, h, step)
        settled = (new_error <= 1e-6 * new_size + 8 * noise / h) & np.isfinite(new_size)
        curved &= (better | far_off) & ~settled

    # Lengthen it where rounding dominates, for as long as the estimate improves.
    for h in first * 128.0 ** np.arange(1, 5)[:, None]:
        if not rounded.any():
            break
        new, new_error, new_size = estimate(h, rounded)
        allowed = error + noise / step
        rounded &= (new_error + noise / h < allowed) & (np.abs(new - slope) <= 2 * allowed)
        slope[rounded], error[rounded] = new[rounded], new_error[rounded]
        step = np.where(rounded, h, step)
        rounded &= noise / h > 1e-10 * np.maximum(new_size, steepest)
    return slope, noise / step
