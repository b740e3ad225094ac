"""From the interior of the box to its bounds: the end of the interior-point method."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

import numpy as np

from kktbook.arrays import EPS, Array
from kktbook.svm.active_set import snapped
from kktbook.svm.answer import Answer, Rounds
from kktbook.svm.gradient import project
from kktbook.svm.interior_point import Point, central_path
from kktbook.svm.programme import Programme


def along_the_path(
    X: Array, programme: Programme, tol: float, answer: Callable[[Array, Array], Answer]
) -> Rounds:
    """Try to cross over from each late iterate. ``answer`` completes multipliers and w."""
    if np.isinf(programme.bounds).any():  # a hard margin is a soft one whose bound is out of reach
        spread = X.var(axis=0)
        far = 1e16 / (spread[spread > 0].min(initial=spread.max()) or 1)
        programme = replace(programme, bounds=np.full(len(X), far))
    y, C = programme.signs, programme.bounds

    def projected(point: Point) -> Answer:
        return answer(project(y * point.prices[0], programme, np.ones(len(y)))[0], point.u[:-1])

    best, tries = Answer(y, np.nan, np.inf), 0
    path = central_path(X, y, C, y * programme.linear, programme.total)
    for before, point in islice(pairwise(path), 1000):
        w = point.u[:-1]
        distance = np.vdot(point.prices, point.slacks) / (w @ w / 2 + C @ point.slacks[1])
        if not distance > 1e-18:
            yield partial(Answer, *best) if best.gap < np.inf else partial(projected, before)
            return
        if distance <= 1e-7:
            rough, tries = y * rounded(before, point, C), tries + 1
            coef, exact = crossover(rough, w, X, programme)
            # When C is huge, the path's own w is safer, for it clears the margins. Its own
            # multipliers are safer when the free rows differ only in a tiny column.
            for found in map(answer, [coef, coef, rough], [exact, w, w]):
                best = found if found.gap < best.gap else best
                if found.gap <= tol:
                    break
        yield partial(Answer, *best) if best.gap < np.inf else partial(projected, point)
        if best.gap <= (min(tol, 1e-10) if tries < 5 else tol) or tries == 40:
            return


def rounded(before: Point, point: Point, C: Array) -> Array:
    """Return the α of ``point`` with every entry that is heading for a bound put on it."""
    # Of each complementary pair, the member that is falling faster is the one bound for zero.
    vanishing = point.prices / before.prices < point.slacks / before.slacks
    alpha, beta = point.prices
    return np.where(alpha < beta, np.where(vanishing[0], 0, alpha), C - beta * ~vanishing[1])


def crossover(coef: Array, w: Array, X: Array, programme: Programme) -> tuple[Array, Array]:
    """Return a and w after the least change to the free aᵢ that puts their rows on the margin.

    Along a huge column, Σaᵢxᵢ is mostly rounding error. There we move the given ``w`` only a
    ``share`` of the way to it, which is a step of the proximal-point method of `linear.py`.
    """
    coef, lower, upper = coef.copy(), programme.lower, programme.upper
    unit = np.ptp(programme.linear) + np.abs(X @ w).max()
    sizes = np.abs(X[coef != 0])
    share = np.fmin(1, 1e8 * unit / (np.abs(coef[coef != 0]) @ sizes**2))
    root, kept = np.sqrt(share), (1 - share) * w
    for _ in range(5):
        free = np.flatnonzero((lower < coef) & (coef < upper))
        if not len(free):
            return coef, kept + share * (coef @ X)
        rows, goals = (A[free] - A[free].mean(axis=0) for A in (X, programme.linear))  # without b
        U, sigma, Vt = np.linalg.svd(rows * root, full_matrices=False)
        rank = np.count_nonzero(sigma > 10 * EPS * np.linalg.norm(X[free] * root))
        U, sigma, Vt = U[:, :rank], sigma[:rank], Vt[:rank]
        coef[free] -= (coef.sum() - programme.total) / len(free)
        w = kept + share * (coef @ X)
        for _ in range(2):  # the second pass removes the rounding error of the first
            shift = (goals - rows @ w) @ U / sigma
            w += root * (shift @ Vt)
            change = U @ (shift / sigma)
            coef[free] += change - change.mean()
        coef = snapped(coef, lower, upper)
        if np.count_nonzero((lower < coef) & (coef < upper)) == len(free):
            break
    return coef, w
