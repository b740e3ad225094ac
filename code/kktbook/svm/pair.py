"""One training problem together with the answer that a fitted model gives to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kktbook.arrays import Array, Indices
from kktbook.svm.programme import Gap, Programme


@dataclass(frozen=True, eq=False)
class Pair:
    """The problem between the labels ``positive`` and ``negative``, or a regression or one class.

    ``coef``, ``scores`` (w·x) and ``noise`` (a bound on each score's rounding) have an entry for
    each multiplier of ``programme``. ``rows``, ``signs``, ``bounds``, ``alpha`` and ``margins``
    have one for each row that takes part.
    """

    name: str
    programme: Programme
    coef: Array
    scores: Array
    noise: Array
    b: float
    witness: Array  # the multipliers of the dual bound: ``coef``, but for the last digits
    weights: tuple[Array, Array] | None  # w and Σ witnessᵢxᵢ, for a linear kernel
    positive: Any = None
    negative: Any = None  # None for all the other classes

    def gap(self, stretch: float = 1.0) -> Gap:
        """Return the bounds on the optimal value from ``witness`` and ``stretch`` × (w, b)."""
        evidence = self.witness, self.scores, self.b, self.noise
        return self.programme.gap(*evidence, stretch, self.weights)

    @cached_property
    def surplus(self) -> Array:
        """By how much each constraint is more than met."""
        return self.programme.surplus(self.scores + self.b)

    @cached_property
    def violations(self) -> Array:
        """How far each surplus lies on the side of 0 that its multiplier forbids."""
        below_bound = np.abs(self.coef) < self.programme.bounds * (1 - 1e-9)
        return np.abs(self.surplus) * np.where(self.surplus > 0, self.coef != 0, below_bound)

    @property
    def edge(self) -> float:
        """The margin of a free row: 1 for a classifier, and otherwise 0."""
        return float(self.positive is not None)

    @property
    def unit(self) -> float:
        """The size against which an error in a score is judged, which is 1 for a classifier."""
        return self.edge or float(self.programme.linear.std() or np.abs(self.scores).mean() or 1)

    @property
    def rows(self) -> Indices:
        """The numbers of the rows, in increasing order."""
        return self.programme.rows[self._one_a_row]

    @property
    def signs(self) -> Array:
        """The label ±1; in regression, +1 for a target above the fit and −1 for one below."""
        return self.programme.signs[self._one_a_row]

    @property
    def bounds(self) -> Array:
        """Each row's own C."""
        return self.programme.bounds[self._one_a_row]

    @property
    def alpha(self) -> Array:
        """Each row's multiplier."""
        return self.signs * self.coef[self._one_a_row] + 0.0  # adding zero turns −0.0 into 0.0

    @property
    def margins(self) -> Array:
        """Each row's y f(x); in regression ε − |y − f(x)|, and for one class f(x)."""
        return self.surplus[self._one_a_row] + self.edge

    @cached_property
    def _one_a_row(self) -> Indices:
        """Of a row's two constraints in regression, choose the one in use, or else the tighter."""
        order = np.lexsort((self.surplus, self.coef == 0))
        return order[np.unique(self.programme.rows[order], return_index=True)[1]]
