"""A convex function round one point: its rounding, its lengths and the edge of its domain."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kktbook.arrays import EPS, Array
from kktbook.derivatives import generic
from kktbook.solvers.descent import Scalar
from kktbook.solvers.rays import FAR
from kktbook.solvers.units import lengths

Terms = Callable[[Array], Array]  # the function is their sum, and is NaN outside its domain


class Surroundings(NamedTuple):
    """What a search needs to know of a function near ``x``, measured from its values."""

    terms: Terms
    x: Array
    noise: float  # the rounding in one value
    reach: Array  # for each variable, a move that changes the terms by about their own size
    inside: Array  # a point that is well inside the domain

    def extended(self, tilt: float = 0) -> Scalar:
        """Return the function, plus a cone that rises by ``tilt`` over one reach from ``x``.

        Beyond the edge of the domain it is the value on the edge plus a penalty, so that a minimum
        on the edge becomes a minimum at a kink.
        """
        penalty = abs(self.terms(self.inside).sum() - self.terms(self.x).sum()) + 1e10 * self.noise

        def function(y: Array) -> float:
            if np.isnan(value := self.terms(y).sum()):
                edge, share = self.pulled_in(y)
                value = self.terms(edge).sum() + np.divide(penalty * share, 1 - share)
            return float(value + tilt * np.linalg.norm((y - self.x) / self.reach))

        return function

    def pulled_in(self, y: Array) -> tuple[Array, float]:
        """Return the domain's first point on the way to ``inside``, and the share of that way."""
        way = self.inside - y

        def defined(share: float) -> bool:
            return share >= 1 or not np.isnan(self.terms(y + share * way).sum())

        guess = np.max(-y / way, where=y * self.inside < 0, initial=0)  # most domains end at 0
        low, high = guess * (1 - 2 * EPS), guess * (1 + 2 * EPS)
        if defined(low) or not defined(high):
            low, high = np.array([0.5, 1]) * first_power(defined)
        while high - low > 2 * EPS:
            middle = (low + high) / 2
            low, high = (low, middle) if defined(middle) else (middle, high)
        return y + high * way, high


def first_power(enough: Callable[[float], bool]) -> float:
    """Return the least power of two that is ``enough``, by bisection on the exponent."""
    low, high = -500, 500
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(2.0**middle) else (middle, high)
    return 2.0**high


def measure(terms: Terms, x: Array, least_size: float = 0) -> Surroundings:
    """Measure a function near ``x``, taking its terms to be no smaller than ``least_size``."""
    here, axes = terms(x), np.eye(x.size)

    def change(move: Array) -> float:
        return np.fmax(*(np.abs(terms(x + side * move) - here).sum() for side in (1, -1)))

    def reach_of(axis: Array, size: float) -> float:
        step = first_power(lambda t: not change(t * axis) <= size)
        return step if step < FAR else float(lengths(x) @ axis)

    # The terms, and those inside them, which show when x is rounded.
    inner = np.nansum([change(4 * EPS * x * axis) for axis in axes]) / (4 * EPS)
    size = np.abs(here).sum() + inner + least_size or 1e-100
    reach = np.array([reach_of(axis, size) for axis in axes])
    around = x + np.vstack([np.zeros(x.size), axes, -axes]) * reach / 2
    inside = np.mean([y for y in around if np.isfinite(terms(y).sum())], axis=0)

    noise = max(EPS * size, *(_dent(terms, inside, u) for u in (reach / 64, np.abs(x) / 16 + 1e-6)))
    if noise > 30 * EPS * size:  # larger terms are hidden inside, as in (x + 1) − 1 near 0
        reach = np.array([reach_of(axis, noise / EPS) for axis in axes])
        noise = max(noise, _dent(terms, inside, reach / 64))
    return Surroundings(terms, x, noise, np.maximum(reach, np.abs(x)), inside)


def _dent(terms: Terms, x: Array, longest: Array) -> float:
    """Return the most that a value lies above a chord. In a convex function that is all noise."""
    steps = np.outer(0.125 ** np.arange(12), generic(np.ones(x.size)) * longest)
    values = np.array([[terms(x + t * step).sum() for t in range(-4, 5)] for step in steps])
    dents = -np.diff(values, 2) / 2
    # The rounding of a long step's own large values says nothing about those near x.
    return dents.max(where=dents > 1e-12 * np.ptp(values, axis=1)[:, None], initial=0)


def curves_down(terms: Terms, start: Array, end: Array) -> bool:
    """Whether eight values in a row on the way lie above their chords, as noise never does."""
    distance = np.abs((end - start) / lengths(start)).max()
    for share in np.unique(np.fmin(1, np.array([2, 16, 128, 1024]) / distance)):
        way = np.linspace(start, start + share * (end - start), 25)
        values = np.array([terms(x).sum() for x in way])
        dented = -np.diff(values, 2) > 1e-10 * np.abs(values[1:-1])
        if np.convolve(dented, np.ones(8)).max() == 8:
            return True
    return False
