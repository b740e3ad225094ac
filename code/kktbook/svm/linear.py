"""The linear kernel, for which w is an unknown of its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag, qr

from kktbook.arrays import EPS, Array, dense
from kktbook.svm.answer import Answer, Rounds
from kktbook.svm.crossover import along_the_path
from kktbook.svm.gradient import gradient_rounds
from kktbook.svm.hyperplane import MOST_FILLED, Centred
from kktbook.svm.kernels import Gram, Kernel
from kktbook.svm.matrices import Matrix, entrywise
from kktbook.svm.programme import Programme
from kktbook.svm.working_set import kernel_rounds, whole_matrix

MOST_HEAVY = 50  # columns that are treated apart, in case they dwarf the rest


def linear_rounds(
    gram: Gram, programme: Programme, start: Array, tol: float, exact: bool
) -> Rounds:
    """Use the interior-point method, unless there are too many features for its dense matrices."""
    every_row = np.array_equal(programme.rows, np.arange(gram.A.shape[0]))
    raw = gram.A if every_row else gram.A[programme.rows]
    rows = Centred(raw, replace(programme, rows=np.arange(raw.shape[0])))
    squares = np.ones(raw.shape[0]) @ entrywise(np.square, rows.X)
    n, d = raw.shape[0], np.count_nonzero(squares)
    affordable = min(n, d) <= 2000 and n * d <= max(20 * rows.X.size, MOST_FILLED)
    if d > max(n, 100) or not affordable:
        by_products = partial(_by_products, gram, exact)
        for last in _by_proximal_steps(rows, squares, start, tol, by_products):
            yield last
        if not affordable or last().gap <= tol:
            return
    yield from _by_factorising(rows, squares, tol)


def _by_factorising(rows: Centred, squares: Array, tol: float) -> Rounds:
    """Follow the central path in the columns that are in use, or else in a `_basis` of the rows."""
    used = np.flatnonzero(squares) if squares.any() else np.array([0])
    X = dense(rows.X if len(used) == len(squares) else rows.X[:, used])

    def answer(Q: Array, coef: Array, part: Array) -> Answer:
        w = np.zeros(len(squares))
        w[used] = Q @ part
        return _certified(rows, tol, coef, w)

    if len(used) <= len(X):
        for last in along_the_path(X, rows.programme, tol, partial(answer, np.eye(len(used)))):
            yield last
        if last().gap <= tol:
            return
    Q = _basis(X)
    yield from along_the_path(X @ Q, rows.programme, tol, partial(answer, Q))


def _basis(X: Array) -> Array:
    """Return orthonormal columns whose span holds the rows of ``X``, apart from rounding error.

    Two dates a second apart become one date and their difference, which XᵀX would lose. Columns
    far smaller than the largest are turned separately, or its rounding error would mix with them.
    """
    sizes = np.abs(X).sum(axis=0)
    order = np.argsort(-sizes)
    groups = np.split(X.T[order], [np.count_nonzero(sizes > 1e-10 * sizes.max())])
    turns = [qr(G, mode="economic", pivoting=True, check_finite=False)[0] for G in groups if len(G)]
    Q = block_diag(*turns)[order.argsort()]
    return Q[:, np.abs(X @ Q).sum(axis=0) >= 1e-13 * sizes @ np.abs(Q)]


def _by_products(
    whole: Gram, exact: bool, X: Matrix, programme: Programme, start: Array, tol: float
) -> Iterator[Array]:
    """Take gradient steps while they pay, and then treat the linear kernel like any other.

    The rows are ``X``, and the ``whole`` Gram matrix only lends its threads.
    """
    gram, coef = Gram(Kernel(), X), start
    gram.map = whole.map
    for coef, gap in islice(gradient_rounds(gram, programme, start, tol), 0 if exact else 100):
        yield coef
        if gap < 0.9 * tol:
            return
    K = whole_matrix(gram, programme)
    for so_far in kernel_rounds(gram, K, programme, coef, 0.9 * tol, exact):
        yield so_far().coef


def _by_proximal_steps(
    rows: Centred, squares: Array, start: Array, tol: float, by_products: Callable[..., Any]
) -> Rounds:
    """Solve ``by_products``, although a few columns may outweigh the rest and drown them in K.

    Let H be those columns in a `_basis`, and u their weights. The primal gains the terms
    ½λₖ(uₖ − its last value)², and is solved again and again: this is the proximal-point method.
    The terms come to dividing column k by √(1 + λₖ), which leaves it about ``reach`` as its sum of
    squares, and moving p.
    """
    X, programme, ranked = rows.X, rows.programme, np.sort(squares[squares > 0])
    ordinary = ranked[: max(len(ranked) - MOST_HEAVY, len(ranked) // 2 + 1)].sum()
    heavy, reach = squares > ordinary, ordinary * min(1, 200 / len(start))
    if not heavy.any():
        for coef in by_products(X, programme, start, tol):
            yield partial(_certified, rows, tol, coef)
        return

    *_, last = _by_factorising(Centred(rows.raw[:, heavy], programme), squares[heavy], tol)
    w, Q = np.zeros(len(heavy)), _basis(H := dense(X[:, heavy]))
    coef, _, _, w[heavy] = last()  # the best fit by H alone, which may be good enough
    yield (last := partial(_certified, rows, tol, coef, w))
    H, moves, aim = H @ Q, [np.inf], tol
    while last().gap > tol and len(moves) <= 30:
        share, u = 1 / (1 + np.square(H).sum(axis=0) / reach), w[heavy] @ Q  # 1/(1 + λ)
        parts = [X[:, ~heavy], H * np.sqrt(share)]
        light = sparse.hstack(parts, format="csr") if sparse.issparse(X) else np.hstack(parts)
        inner = replace(programme, linear=programme.linear - H @ ((1 - share) * u))
        for coef in by_products(light, inner, start, aim):
            w, move = coef @ X, share * (coef @ H - u)
            w[heavy] = Q @ (u + move)
            yield (last := partial(_certified, rows, tol, coef, w))
        moves.append(float(np.linalg.norm(H @ move)))
        if moves[-1] > moves[-2] / 4:  # longer steps, as far as the rounding of K allows
            reach = min(10 * reach, 1e9 / np.abs(coef).sum())
        start, aim = coef, max(aim / 100, 1e-13)


def _certified(rows: Centred, tol: float, coef: Array, w: Array | None = None) -> Answer:
    """Complete multipliers and w with the best b, and the gap of that b once it is rounded."""
    w = coef @ rows.X if w is None else w
    programme, (scores, noise) = rows.programme, rows.scores(w)
    if not np.isfinite(noise).all():
        return Answer(coef, np.nan, np.inf, w)
    b, risk = programme.intercept(scores, noise), noise + EPS * np.abs(rows.centre) @ np.abs(w)
    if programme.bounds @ risk > tol / 100 * abs(coef @ programme.linear) > 0:
        # When C is huge, it costs less to stretch w than to risk falling short of a margin.
        t = programme.tightened(2 * risk).best_stretch(coef, scores + b, 1 + tol / 4)
        w, scores, b = t * w, t * scores, t * b
    b, (witness, own) = rows.moved(b, -w), rows.witness(coef, w, tol / 100)
    gap = programme.gap(witness, scores, rows.moved(b, w), noise, weights=(w, own))
    return Answer(coef, b, gap.relative, w)
