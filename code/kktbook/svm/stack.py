"""Many small programmes at once, as when dozens of classes have a few rows each.

One small programme costs more in calls to NumPy than in arithmetic. So these are padded to one
length and stacked, a programme to a line, and every call serves them all. Coordinate ascent finds
which multipliers are free, and one linear system gives their values. The constants affect only
the speed: a programme that does not settle is left to the caller.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from kktbook.arrays import EPS, Array
from kktbook.svm.active_set import snapped
from kktbook.svm.answer import Answer
from kktbook.svm.kernels import MOST_HELD, Gram
from kktbook.svm.programme import FORGIVEN, Programme

SMALL = 150  # with more multipliers, a programme is solved as quickly alone


def solved_together(
    gram: Gram, programmes: Sequence[Programme], tol: float
) -> dict[Programme, Answer]:
    """Return exact answers to the small ``programmes`` that settle. Each must have Σaᵢ = 0."""
    small = sorted((p for p in programmes if len(p.rows) <= SMALL), key=lambda p: len(p.rows))
    if not small or _few(len(small), len(small[-1].rows)) or gram.A.shape[0] > MOST_HELD:
        return {}
    K, answers = gram.square(np.arange(gram.A.shape[0])), {}
    height = 2**21 // len(small[-1].rows) ** 2  # so that a stack of matrices takes 16 MB
    for group in (small[k : k + height] for k in range(0, len(small), height)):
        with suppress(np.linalg.LinAlgError):
            for line, padded, b, gap in _settling(gram, K, _stacked(group), tol):
                rows = group[line].rows
                coef = padded[: len(rows)]
                w = coef @ gram.A[rows] if gram.kernel.kind == "linear" else None
                answers[group[line]] = Answer(coef, b, gap, w)
    return answers


def _few(number: int, length: int) -> bool:
    """Whether so many programmes of this length are solved sooner one by one."""
    return number < 4 + length / 6


def _stacked(group: Sequence[Programme]) -> Programme:
    """Pad the programmes with multipliers whose bound is 0, and stack their arrays."""
    lengths = np.array([len(each.rows) for each in group])
    real = np.arange(lengths.max()) < lengths[:, None]

    def padded(name: str) -> Array:
        values = np.concatenate([getattr(each, name) for each in group])
        table = np.zeros(real.shape, values.dtype)
        table[real] = values
        return table

    return Programme(*map(padded, ("rows", "linear", "signs", "bounds")))  # type: ignore[arg-type]


def _settling(
    gram: Gram, whole: Array, stack: Programme, tol: float
) -> Iterator[tuple[int, Array, float, float]]:
    """Yield the line, multipliers, intercept and gap of each programme as it is solved."""
    K = whole[stack.rows[:, :, None], stack.rows[:, None, :]]
    a, p, lines = np.zeros(stack.rows.shape), stack.linear.copy(), np.arange(len(K))
    for turn in count():
        _sweep(K, stack, a, p)
        coef = _levelled(K, stack, a)
        c = stack.linear - np.vecdot(K, coef[:, None])
        highest = np.where(coef < stack.upper, c, -np.inf).max(axis=1)
        lowest = np.where(coef > stack.lower, c, np.inf).min(axis=1)
        b, lack = (highest + lowest) / 2, np.abs(coef.sum(axis=1))
        # Twice the usual allowance, which covers the rounding of w as well.
        noise = 2 * (gram.rounding(coef, stack.rows) + EPS * np.abs(stack.linear))
        shares = stack.shares(coef, stack.signs * (b[:, None] - c), noise)
        dual = np.vecdot(coef, stack.linear + c) / 2  # which is no more than the primal
        gap = (shares.sum(axis=1) + np.abs(b) * lack) / dual
        exact = (highest - lowest <= 4 * noise.max(axis=1)) & (dual > 0)
        done = exact & (lack <= FORGIVEN * np.abs(coef).sum(axis=1)) & (gap <= tol / 100)
        yield from zip(lines[done], coef[done], b[done], gap[done], strict=True)
        K, a, p, lines, stack = K[~done], a[~done], p[~done], lines[~done], stack.only(~done)
        if _few(*a.shape) or (turn and _few(done.sum(), a.shape[1])):
            return


def _sweep(K: Array, stack: Programme, a: Array, p: Array) -> None:
    """Raise the dual along each multiplier in turn, a dozen times over. Update ``a`` and ``p``.

    The balance is kept by an augmented Lagrangian: the dual loses ½ρ(Σaᵢ)², and its multiplier is
    subtracted from ``p``. Where Σaᵢ = 0 the points can be centred, so that K's rows are less alike.
    """
    means, random = K.mean(axis=2), np.random.default_rng(0)
    offsets = means - means.mean(axis=1, keepdims=True)
    diagonal = K.diagonal(axis1=1, axis2=2) - means - offsets
    rho = (8 * diagonal.mean(axis=1) + 4 / stack.bounds.max(axis=1))[:, None] / a.shape[1]
    Q = K - means[:, :, None] - (offsets - rho)[:, None, :]
    ease = 1.2 / (diagonal + rho)  # a fifth past the best step, which converges sooner
    for _ in range(12):
        for i in random.permutation(a.shape[1]):
            best = a[:, i] + ease[:, i] * (p[:, i] - np.vecdot(Q[:, i], a))
            a[:, i] = np.minimum(np.maximum(best, stack.lower[:, i]), stack.upper[:, i])
        p -= rho * a.sum(axis=1, keepdims=True)


def _levelled(K: Array, stack: Programme, a: Array) -> Array:
    """Return ``a`` with the free multipliers changed to balance it and level their residuals."""
    free, c = (stack.lower < a) & (a < stack.upper), stack.linear - np.vecdot(K, a[:, None])
    M, diagonal = K * (free[:, :, None] & free[:, None, :]), np.arange(a.shape[1])
    M[:, diagonal, diagonal] += ~free + 4 * EPS * np.trace(M, axis1=1, axis2=2)[:, None]
    u, v = np.moveaxis(np.linalg.solve(M, np.stack([c * free, free], axis=2)), 2, 0)
    b = np.nan_to_num((a + u).sum(axis=1) / v.sum(axis=1))
    return snapped(a + u - b[:, None] * v, stack.lower, stack.upper)
