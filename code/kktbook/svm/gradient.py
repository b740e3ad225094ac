"""Projected gradient ascent on the programme: for many features, and as a rough start."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from kktbook.arrays import EPS, Array, Indices
from kktbook.svm.kernels import Gram
from kktbook.svm.matrices import Matrix
from kktbook.svm.programme import Programme
from kktbook.svm.smo import NO_MATRIX, Dual, excesses

FALL = 0.03  # a round ends when the gradient is this much shorter
AIM = 1.5  # a step is tried at this multiple of the last best length


def project(z: Array, programme: Programme, rates: Array) -> tuple[Array, float]:
    """Return the feasible point clip(z − b × rates), and its b.

    The sum of the entries falls piecewise linearly in b, so this is Newton's method in a bracket.
    """
    b, low, high = 0.0, -np.inf, np.inf
    for _ in range(200):
        moved = z - b * rates
        a = np.minimum(np.maximum(moved, programme.lower), programme.upper)
        if not abs(excess := a.sum() - programme.total) > 8 * EPS * np.abs(a).sum():
            break
        low, high = (b, high) if excess > 0 else (low, b)
        slope = rates @ (a == moved)
        guess = b + (excess / slope if slope else np.sign(excess) * (1 + abs(b)))
        if guess == b or low == np.nextafter(high, low):
            break
        b = guess if low < guess < high else (low + high) / 2
    return a, b


def gradient_rounds(
    gram: Gram, programme: Programme, a: Array, tol: float = 0.0
) -> Iterator[tuple[Array, float]]:
    """Yield multipliers and their gap. A round leaves out the rows that rest firmly on a bound."""
    squares, (blocks, diagonal) = gram.lengths**2, _split(gram)
    ease = 1 / np.maximum(squares, 1e-6 * squares.mean() or 1)

    def multiplier(W: Indices) -> Callable[[Array], Array]:
        """Return the function v ↦ XXᵀv, for the rows ``W`` of X."""
        pairs = [(part := B if len(W) == len(a) else B[W], part.T) for B in blocks]
        each, own = gram.map if sum(B.size for B, _ in pairs[1:]) > 10**5 else map, diagonal[W]
        return lambda v: sum(each(lambda pair: pair[0] @ (pair[1] @ v), pairs), own * v)

    times_K, fall, before = multiplier(np.arange(len(a))), FALL, a + 1
    b = programme.intercept(scores := times_K(a))
    while not np.array_equal(a, before):
        slopes = programme.linear - scores - b
        excess, _ = excesses(Dual(NO_MATRIX, programme.lower, programme.upper, a, slopes))
        W = np.flatnonzero(excess >= -abs(excess.max()) / 5)
        part = replace(programme.only(W), linear=slopes[W], total=a[W].sum())
        a, before = a.copy(), a
        a[W] = ascend(multiplier(W), part, a[W], ease[W], 100, fall)
        b = programme.intercept(scores := times_K(a))
        yield a, (gap := programme.gap(a, scores, b).relative)
        fall = max(FALL, 0.6 * tol / gap)  # the gap falls in proportion to the gradient


def _split(gram: Gram) -> tuple[list[Matrix], Array]:
    """Write XXᵀ as a diagonal plus the sum of BBᵀ over some blocks B of X's columns.

    A large sparse X has two blocks, one for each of two threads. A column with only one entry, as
    most have in a text, goes into the diagonal.
    """
    if not sparse.issparse(X := gram.A) or X.nnz < 300_000:
        return [X], np.zeros(X.shape[0])
    shared = np.flatnonzero(np.bincount(X.indices) > 1)
    blocks = list(gram.map(lambda k: X[:, shared[k::2]], (0, 1)))
    return blocks, gram.lengths**2 - sum(row_norms(B, squared=True) for B in blocks)


def crowded(K: Array, programme: Programme) -> bool:
    """Say whether most rows will be support vectors, so that moving all at once beats SMO.

    They will if the best step from zero along the gradient takes a typical multiplier a good part
    of the way to its bound, or to the value that it would have if K were diagonal.
    """
    v, diagonal = programme.linear - programme.linear.mean(), K.diagonal()
    if not (diagonal.min() > 0 and v.any()):
        return False
    return v @ v > 0.3 * (v @ K @ v) * min(programme.bounds.mean() / v.std(), 1 / diagonal.mean())


def ascend(
    times_K: Callable[[Array], Array],
    part: Programme,
    a: Array,
    ease: Array,
    steps: int,
    fall: float = 0.0,
) -> Array:
    """Return ``a`` once the gradient, given as ``part.linear``, is ``fall`` times as long.

    Until a bound is met, these ``steps`` are conjugate gradients in the metric of K's diagonal,
    which is 1/``ease``. Each aims further than was best last time, and is projected on the box.
    """
    slopes, length, conjugate, enough = part.linear, 1.0, 0 * a, 0.0
    for _ in range(steps):
        goal, b = project(a + length * (ease * slopes + conjugate), part, length * ease)
        step, slopes = goal - a, slopes - b
        slope = float(slopes @ step)  # about the length times the squared gradient
        enough = enough or fall**2 * slope / length
        if not slope / length > enough:
            if not conjugate.any():
                break
            conjugate = 0 * a  # a bound may have spoilt it, so ask the gradient alone
            continue
        image = times_K(step)
        if not (curvature := float(step @ image)) > 0:
            break
        t = min(slope / curvature, 2.0)  # any longer, and the error in Σaᵢ would grow
        length, beyond = AIM * t * length, a + AIM * t * step
        if AIM * t > 1 and ((beyond < part.lower) | (beyond > part.upper)).any():
            t = 1  # near enough, and it leaves rows exactly on their bounds
        a, slopes = goal if t == 1 else a + t * step, slopes - t * image
        moving = ease * (step != 0)
        gradient = moving * (slopes - moving @ slopes / moving.sum())
        conjugate = max(-(gradient @ image) / curvature, 0) * step
    return a
