"""The programme for any kernel, solved on some of its rows at a time with the rest held fixed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial

import numpy as np
from numpy.random import Generator

from kktbook.arrays import EPS, Array, Indices
from kktbook.svm.active_set import solve_dual
from kktbook.svm.answer import Answer, Rounds
from kktbook.svm.gradient import ascend, crowded
from kktbook.svm.kernel_cache import KernelCache
from kktbook.svm.kernels import MOST_HELD, Gram
from kktbook.svm.pivoting import pivot
from kktbook.svm.programme import Programme
from kktbook.svm.smo import NO_MATRIX, Dual, excesses, smo

WHOLE = 1500  # a problem with no more multipliers is one working set
SHARE = 300  # a working set takes this many violators, and as many rows near the margin
MOST_FREE = 5000  # rows whose matrix is factorised


def whole_matrix(gram: Gram, programme: Programme, uses: int = 1) -> Array | None:
    """Return the programme's K, if it is small enough to be worth holding for so many ``uses``."""
    rows, ups = programme.rows, np.count_nonzero(programme.signs > 0)
    if len(rows) > min(WHOLE * uses, MOST_FREE):
        return None
    one_of_many = 100 < len(rows) < gram.A.shape[0] and programme.signs[:ups].min(initial=1) > 0
    return gram.joined(rows[:ups], rows[ups:]) if one_of_many else gram.square(rows)


def kernel_rounds(
    gram: Gram, K: Array | None, programme: Programme, start: Array, tol: float, exact: bool
) -> Rounds:
    """Improve on ``start`` until the gap is within ``tol``, or to rounding error if ``exact``.

    SMO or gradient steps make a rough start, and block pivoting finishes. If that fails,
    `solve_dual` takes over.
    """
    n, cold = len(start), programme.total or not start.any()
    if K is not None and n > 60 and not start.any() and crowded(K, programme):
        start, cold = ascend(K.dot, programme, start, 1 / K.diagonal(), 8), False
    state = Ascent(gram, K, programme, start)
    ups, downs = (programme.linear[programme.signs == sign] for sign in (1, -1))
    # A typical violation at the start, which in classification is 2.
    scale = abs(ups.mean() - downs.mean()) + ups.std() if len(downs) else state.dual.violation()
    pivoting = n > 60
    steps = int(n * (0.6 if K is None else 0.25)) if pivoting and cold else 0
    while steps > 0 and (violation := state.dual.violation()) > 0.15 * scale:
        with state.part(state.chosen(0)) as (part, rows):
            target = max(0.1 * scale, violation / 4 if K is None else 0)
            steps -= smo(part, target, min(steps, len(rows))) or steps
        yield state.answer

    target, tightened = tol * scale, False
    for _ in range(200 + n // 4):
        before = state.dual.coef.copy()
        if pivoting:
            with state.part(state.near_the_margin(), dense=False) as (part, rows):
                pivoting = pivot(part, state.cache or KernelCache(gram, rows), target)
        if exact or not pivoting:
            with state.part(state.chosen(MOST_FREE)) as (part, _rows):
                solve_dual(part, 0 if exact else target, cycles=30 if exact else 10)
        answer = state.answer()
        yield partial(Answer, *answer)
        if answer.gap <= (tol / 100 if exact else tol):
            return
        if K is not None:  # free the residuals of the error that they have gathered
            state.dual.residual = state.aim.linear - K @ answer.coef
        violation, noise = state.dual.violation(), state.noise().max()
        if noise > 10 * scale:  # no digit is right, as when a hard margin cannot be met
            return
        target = violation * np.clip(tol / answer.gap / 4, 1e-6, 0.1)  # the gap falls in proportion
        stuck = np.array_equal(before, state.dual.coef)
        if not violation > noise or (stuck and not pivoting):
            if tightened or not np.isfinite(answer.gap):
                return
            # A margin that may fall short by the noise is charged C times as much. If C is huge
            # it is cheaper to clear the margin, which is charged at α.
            state.aim_at(programme.tightened(3 * noise))
            tightened = True
        pivoting &= not (stuck or tightened)


class Ascent:
    """Multipliers and their residuals, kept up to date as working sets are improved."""

    def __init__(self, gram: Gram, K: Array | None, programme: Programme, start: Array) -> None:
        self.gram, self.K, self.programme, self.aim = gram, K, programme, programme
        box, matrix = (programme.lower, programme.upper), NO_MATRIX if K is None else K
        self.dual = Dual(matrix, *box, start.copy(), programme.linear.copy())
        self.last_moved = np.zeros(len(start))
        worth_it = K is not None or (gram.costly and len(start) <= MOST_HELD)
        self.cache = KernelCache(gram, programme.rows, K) if worth_it else None
        self.peak, used = np.zeros(len(start)), np.flatnonzero(start)
        self._subtract(used, start[used], np.arange(len(start)))

    @contextmanager
    def part(self, W: Indices | None, dense: bool = True) -> Iterator[tuple[Dual, Indices]]:
        """Lend the dual on the multipliers ``W``, or on all, with their rows of the data."""
        whole, rows = self.dual, self.programme.rows
        if self.K is None:
            self.peak = np.maximum(self.peak, np.abs(whole.coef))
        if W is None:
            yield whole, rows
            return
        K = self.gram.square(rows[W]) if dense else NO_MATRIX
        part = Dual(K, whole.lower[W], whole.upper[W], whole.coef[W], whole.residual[W])
        yield part, rows[W]
        change, others = part.coef - whole.coef[W], np.delete(np.arange(len(rows)), W)
        self._subtract(W[change != 0], change[change != 0], others)
        whole.residual[W] = whole.residual[W] - K @ change if dense else part.residual
        whole.coef[W] = part.coef
        self.last_moved[W[change != 0]] = self.last_moved.max() + 1

    def chosen(self, most_free: int) -> Indices | None:
        """Return a `working_set`, or None if the whole matrix is at hand."""
        if self.K is not None:
            return None
        return working_set(self.dual, self.last_moved, most_free, self.rng)

    @cached_property
    def rng(self) -> Generator:
        """The source of a working set's luck."""
        return np.random.default_rng(0)

    def near_the_margin(self) -> Indices | None:
        """Return the rows that pivoting may need, or None if the cache serves them all."""
        if self.cache:
            return None
        excess, _ = excesses(self.dual)
        near = np.flatnonzero(excess >= -abs(self.dual.violation()) / 2)
        return near if len(near) <= MOST_HELD else np.sort(_largest(excess, MOST_HELD))

    def aim_at(self, aim: Programme) -> None:
        """From now on solve ``aim``, which differs slightly from the programme in its p."""
        self.dual.residual += aim.linear - self.aim.linear
        self.aim = aim

    def noise(self) -> Array:
        """Bound the rounding error in each residual, which recalls the multipliers' ``peak``."""
        coef, programme = np.maximum(self.peak, np.abs(self.dual.coef)), self.programme
        return self.gram.rounding(coef, programme.rows) + 2 * EPS * np.abs(programme.linear)

    def answer(self) -> Answer:
        """Return the multipliers so far, with the best intercept and the gap."""
        coef, noise = self.dual.coef.copy(), self.noise()
        scores = self.aim.linear - self.dual.residual if self.K is None else self.K @ coef
        b = self.aim.intercept(scores, noise)
        return Answer(coef, b, self.programme.gap(coef, scores, b, noise).relative)

    def _subtract(self, moved: Indices, change: Array, others: Indices) -> None:
        """Bring the residuals of the ``others`` up to date with a change in those ``moved``."""
        rows = self.programme.rows
        if self.cache:
            self.dual.residual[others] -= self.cache.combination(moved, change)[others]
        else:
            self.dual.residual[others] -= self.gram.product(change, rows[others], rows[moved])


def working_set(dual: Dual, last_moved: Array, most_free: int, rng: Generator) -> Indices:
    """Choose rows that violate the conditions, nearly do, or have lately moved."""
    excess, steepest = excesses(dual)  # an excess is positive for a row at odds with b
    luck, near = rng.random(len(excess)), excess > -dual.violation() / 5
    included = rng.permutation(np.flatnonzero(dual.free()))[:most_free]
    excess[included] = -np.inf
    chosen = [
        steepest,  # so that every round gains
        _largest(np.where(excess > 0, excess * luck, excess), SHARE),
        _largest(np.where(near, luck, excess), SHARE),
        _largest(last_moved, SHARE // 2),
        included,
    ]
    return np.flatnonzero(np.bincount(np.concatenate(chosen)))  # each row once, in order


def _largest(values: Array, k: int) -> Indices:
    return np.argpartition(-values, k)[:k]
