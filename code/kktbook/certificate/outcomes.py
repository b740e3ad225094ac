"""What Newton's method on the KKT equations ends with: an exact point, or a reason."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kktbook.arrays import Array, Mask
from kktbook.certificate.expansion import ROUNDING, Expansion
from kktbook.certificate.steps import Quadratic
from kktbook.derivatives import probe

Failure = Literal[
    "undefined",
    "contradiction",
    "endless",
    "lost",
    "noise",
    "plateau",
    "irregular",
    "mismatch",
    "stairs",
]


@dataclass(frozen=True)
class Exact:
    """A point and multipliers at which the KKT conditions hold to rounding."""

    model: Quadratic
    multipliers: Array
    rounding: Array  # of each entry of ∇L

    @property
    def at(self) -> Expansion:
        return self.model.at

    @property
    def significant(self) -> Array:
        """The point, with 0 for each variable that the rounding of ∇L cannot tell from 0."""
        x, bends = self.at.x, np.abs(np.diag(self.model.curvature.matrix))
        return np.where((bends > 0) & (np.abs(x) * bends < self.rounding), 0, x)

    @property
    def value_rounding(self) -> float:
        """How much L can change through rounding, in its value and in x."""
        at, play = self.at, ROUNDING * np.abs(self.at.x)
        bend = play @ np.abs(self.model.curvature.matrix) @ play
        return float(ROUNDING * abs(at.values[0]) + at.forces(self.multipliers) @ play + bend)

    @property
    def priced(self) -> Mask:
        """The equalities, and the inequalities whose multiplier is more than rounding."""
        return ~self.at.signed | (self.at.pushes(self.multipliers) > self.rounding).any(axis=1)

    def stretched(self, direction: Array) -> Array:
        """Return a direction in natural units as a move in the user's, about as long as x."""
        length = np.abs(self.significant / self.model.units).max() or 1
        return self.model.units * direction * length / np.abs(direction).max()

    def rise(self, move: Array) -> Callable[[float], float]:
        """Return the function L(x + t·move) − L(x) of t, which is NaN outside the domain."""
        at, weights = self.at, np.append(1, self.multipliers)
        used, held = np.flatnonzero(weights), move == 0

        def rise(t: float) -> float:
            x = np.where(held, at.x, at.x + t * move)  # even if t is infinite
            return weights[used] @ (probe(at.problem.values, x, weights.size) - at.values)[used]

        return rise

    def scatter(self, move: Array, t: float) -> float:
        """Measure the noise in L at x + t·move, from points that are all but equal to it."""
        return 4 * np.ptp(list(map(self.rise(move), t + 1e-12 * np.arange(5) ** 3)))


@dataclass(frozen=True)
class NotFound:
    """Why the search ended with no exact point, and where. Along ``ray``, f keeps falling."""

    reason: Failure
    at: Expansion
    ray: Array | None = None
