"""Derivatives by finite differences, each with an estimate of its error.

A long step suffers from the function's curvature and a short one from rounding. The units of a
variable are unknown, so each entry tries steps 32 times apart and keeps the one of least error.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kktbook.arrays import EPS, Array, Indices, Mask

# Where a function is sampled, in steps from x: on both sides, or on one at the edge of its domain.
# The spacing is uneven, so that values rounded to a grid do not lie on a line by chance.
NODES = np.array([[32, 13, -32, -13], [32, 13, 23, 5], [-32, -13, -23, -5]]) / 32
# FITS[k] turns the four rises into the coefficients of t, t², t³ and t⁴; GAINS amplify their noise.
FITS = np.linalg.inv(NODES[:, :, None] ** np.arange(1, 5))
GAINS = np.abs(FITS).sum(axis=2)
# What one trial step records about each entry.
SLOPE, BEND, MISFIT, RISE, STEP, STENCIL = range(6)


class Estimate(NamedTuple):
    """Derivatives, with one row for each output and one column for each variable."""

    value: Array
    error: Array
    step: Array  # negative where the domain ends just above x


def moved(x: Array, index: int, step: float) -> Array:
    """Return a copy of ``x`` with ``step`` added to one entry."""
    point = x.copy()
    point[index] += step
    return point


def generic(x: Array) -> Array:
    """Return a fixed direction with no pattern, each entry near max(1, |xⱼ|) in size."""
    wave = np.sin(np.arange(1, x.size + 1) ** 2)
    return np.sign(wave) * (0.5 + np.abs(wave) / 2) * np.maximum(1, np.abs(x))


def mixture(columns: Array) -> Array:
    """Return a combination of the columns that has no pattern."""
    return columns @ generic(np.zeros(columns.shape[1]))


def probe(function: Callable[[Array], Array], x: Array, size: int) -> Array:
    """Evaluate at a point of our own choosing, giving NaN if it is outside the domain."""
    try:
        return function(x)
    except (ArithmeticError, ValueError):
        return np.full(size, np.nan)


def _trial(
    function: Callable[[Array], Array], x: Array, centre: Array, index: Indices, h: Array
) -> Array:
    """Fit a quartic along each variable. Its last two terms are the misfit: noise or curvature."""

    def rises(stencil: int, columns: Indices) -> Array:
        steps = [(index[j], t * h[j]) for j in columns for t in NODES[stencil]]
        values = np.array([probe(function, moved(x, *step), centre.size) for step in steps])
        return (values - centre).reshape(len(columns), 4, centre.size).transpose(1, 2, 0)

    rise = rises(0, np.arange(index.size))
    stencil, terms = np.zeros(rise.shape[1:], int), np.einsum("ab,bij->aij", FITS[0], rise)
    defined = np.isfinite(rise)
    for side in () if defined.all() else (1, 2):
        edge = defined[2 * side - 2] & ~defined.all(axis=0)
        if (columns := np.flatnonzero(edge.any(axis=0))).size:
            new = rise.copy()
            new[:, :, columns] = rises(side, columns)
            rise[:, edge], stencil[edge] = new[:, edge], side
            terms[:, edge] = FITS[side] @ new[:, edge]
    misfit = np.abs(terms[2]) / GAINS[stencil, 2] + np.abs(terms[3]) / GAINS[stencil, 3]
    extent, step = np.abs(rise).max(axis=0), h + 0 * stencil
    return np.array([terms[0] / h, 2 * terms[1] / h**2, misfit, extent, step, stencil])


def _fits(trial: Array, digits: int = 3) -> Mask:
    """Whether the quartic's last terms are that many digits below the function's change."""
    return trial[MISFIT] < 10.0**-digits * trial[RISE]


class _Search:
    """The best trial so far for every entry, and the noise that the other trials have shown."""

    def __init__(
        self, function: Callable[[Array], Array], x: Array, order: int, index: Indices
    ) -> None:
        self.function, self.x, self.order, self.index = function, x, order, index
        self.centre, self.sizes = function(x), np.abs(x[index])
        # Powers of two, so that x + h is almost always exact.
        self.first = 2.0 ** (np.floor(np.log2(np.maximum(1, self.sizes))) - 15)
        self.keep(_trial(function, x, self.centre, index, self.first))
        self.noise = np.zeros(self.best.shape[1:])

    def keep(self, best: Array) -> None:
        """Record the best trials, and from them the size of the terms that make up each value."""
        slopes, bends = np.where(_fits(best), np.abs(best[[SLOPE, BEND]]), 0)
        self.best, self.terms = best, (np.abs(self.centre) + slopes @ self.sizes)[:, None]
        self.roots = (np.sqrt(bends) @ self.sizes)[:, None]  # the same inside a sum of squares

    def attempt(self, h: Array, wanted: Mask) -> Array:
        new, used = np.full(self.best.shape, np.nan), wanted.any(axis=0)
        new[:, :, used] = _trial(self.function, self.x, self.centre, self.index[used], h[used])
        return new

    def rounding(self, trial: Array) -> Array:
        return EPS * (self.terms + trial[RISE] + self.roots * np.sqrt(trial[RISE]))

    def is_exact(self, trial: Array) -> Mask:
        """Whether rounding explains the misfit."""
        return trial[MISFIT] <= 8 * self.rounding(trial)

    def error(self, trial: Array) -> Array:
        gain = self.order * GAINS[np.fmax(trial[STENCIL], 0).astype(int), self.order - 1]
        error = gain * (2 * trial[MISFIT] + self.rounding(trial)) / trial[STEP] ** self.order
        return np.fmin(error, np.inf)  # NaN becomes inf

    def is_straight(self, trial: Array) -> Mask:
        """Whether rounding explains the curvature too."""
        bend = np.abs(trial[BEND]) * trial[STEP] ** 2
        return self.is_exact(trial) & (bend <= 32 * self.rounding(trial))

    def unsettled(self) -> Mask:
        """Whether a better step is worth seeking. Curvature needs more digits, to be inverted."""
        enough = 1e-9 if self.order == 1 else 1e-13
        return ~(self.error(self.best) <= enough * np.abs(self.best[self.order - 1]))

    def shorten(self) -> Mask:
        """Shorten the step until rounding explains the misfit. Return the entries at a kink."""
        h, last, fitted = self.first, self.best, np.zeros(self.noise.shape, bool)
        shortest = np.where(self.sizes == 0, 2.0**-80, 32 * np.spacing(self.sizes))
        while True:
            done = self.is_exact(last) & (last[RISE] <= self.terms) | (last[RISE] == 0)
            going = self.unsettled() & ~done & (h > shortest) & np.isfinite(self.terms)
            if not going.any():
                break
            new = self.attempt(h := np.maximum(h / 32, shortest), going)
            error, before, least = self.error(new), self.error(last), self.error(self.best)
            # A good fit, a poor one and then a straight line: a term has been lost in rounding.
            fitted |= _fits(last, 5)
            lost = fitted & ~_fits(last) & self.is_straight(new) & (before > 32 * least)
            new[RISE][lost] = 0
            seen = going & (new[RISE] > 0)
            self.noise = np.where(seen, new[MISFIT], self.noise)
            # Where two good fits disagree, the longer step has passed over some detail.
            differs = np.abs(new - self.best)[self.order - 1] > 4 * (error + least)
            better = seen & ((error < least / 2) | (differs & _fits(new)))
            last = np.where(going, new, last)
            self.keep(np.where(better, new, self.best))
        # At a kink the misfit shrinks with the step, far below that of the best step.
        expected = 10 * 32**self.order * np.fmax(self.noise, self.rounding(self.best))
        return self.unsettled() & (self.best[MISFIT] > expected + 1e-9 * self.best[RISE])

    def lengthen(self, smooth: Mask) -> None:
        """Lengthen the step while noise explains the misfit."""
        level = self.best[RISE] == 0
        if level.any():  # one distant look finds the variables that an output does not contain
            absent = level & (self.attempt(self.first * 2.0**55, level)[RISE] == 0)
            self.best[STEP], level = np.where(absent, np.inf, self.best[STEP]), level & ~absent
        going = (self.best[STEP] == self.first) & (level | self.unsettled() & smooth)
        for h in np.outer(32.0 ** np.arange(1, 12), self.first):
            if not going.any():
                break
            new = self.attempt(h, going)
            explained = self.is_exact(new) | (new[MISFIT] <= 8 * self.noise)
            better = going & explained & (level | (self.error(new) < self.error(self.best)))
            # Values that are rounded to a coarse grid first show their noise when they change.
            first_change = going & level & (self.noise == 0) & (new[RISE] > 0)
            self.noise = np.where(first_change, new[MISFIT], self.noise)
            self.best = np.where(better, new, self.best)
            level &= self.best[RISE] == 0
            going = (better | first_change) & (level | self.unsettled())
        self.noise *= ~level

    def straighten(self) -> None:
        """Take a very long step for each linear term, as linear costs may tie to twelve digits."""
        h = self.first * 2.0**20
        if (linear := self.is_straight(self.best) & (self.best[STEP] < h)).any():
            new = self.attempt(h, linear)
            agrees = np.abs(new - self.best)[SLOPE] <= self.error(self.best)
            self.best = np.where(linear & agrees & self.is_straight(new), new, self.best)


@np.errstate(all="ignore")
def differentiate(
    function: Callable[[Array], Array], x: Array, order: int = 1, variables: Indices | None = None
) -> Estimate:
    """Return the first or second derivative of each output along each of ``variables``.

    An entry is NaN where no step gives a smooth fit, as at a kink or an infinite slope.
    """
    search = _Search(function, x, order, np.arange(x.size) if variables is None else variables)
    missing = np.zeros(search.noise.shape, bool)
    if search.unsettled().any() or not search.best[RISE].all():
        missing = search.shorten()
        search.lengthen(~missing)
    if order == 1:
        search.straighten()
    best = search.best
    best[MISFIT] = np.fmax(best[MISFIT], search.noise)
    step = np.where(best[STENCIL] == 2, -best[STEP], best[STEP])
    return Estimate(np.where(missing, np.nan, best[order - 1]), search.error(best), step)
