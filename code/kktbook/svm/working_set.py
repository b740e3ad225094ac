"""The dual for any kernel, solved on a few hundred rows at a time with the rest held fixed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.random import Generator

from kktbook.arrays import Array
from kktbook.svm.active_set import rounding_error, solve_dual
from kktbook.svm.certificate import Answer, certified, safe_stretch
from kktbook.svm.kernel_cache import KernelCache, Rows
from kktbook.svm.kernels import Kernel, Matrix
from kktbook.svm.smo import Dual, smo

WHOLE = 1000  # a problem with no more rows is one working set
SHARE = 400  # a working set takes this many violators, and as many rows near the margin
MOST_FREE = 5000  # free rows in a working set near the end


def solve_kernel(
    kernel: Kernel, A: Matrix, B: Matrix, y: Array, C: Array, tol: float, threads: int
) -> Answer:
    """Solve the SVM whose kernel matrix is ``kernel(A, B)``."""
    if len(y) <= WHOLE:
        dual = Dual.at_zero(kernel(A, B), y, C)
        for _ in range(2):  # the second pass starts from residuals free of accumulated error
            solve_dual(dual, 0, cycles=1000)
            dual.residual[:] = y - dual.K @ dual.coef
        return _answer(dual, y, C, rounding_error(dual.coef, dual.K.diagonal()), tol)
    with ThreadPoolExecutor(threads) as pool:
        return _in_rounds(KernelCache(kernel, A, B, pool), y, C, tol)


def _in_rounds(K: KernelCache, y: Array, C: Array, tol: float) -> Answer:
    """Improve one working set after another, until the gap is within ``tol`` or nothing helps."""
    whole = Dual.at_zero(np.empty((0, 0)), y, C)  # its matrix is never formed
    rng = np.random.default_rng(0)
    last_moved, diagonal = np.zeros(len(y)), np.zeros(len(y))
    gap, best_gap, violation = np.inf, np.inf, whole.violation()
    for turn in range(1, len(y) // 4):
        # Once the gap is small, or slow to fall, take in every free row and use Newton's step.
        finishing = best_gap < 0.01 or turn > 20 + len(y) // 200
        rows = working_set(whole, last_moved, MOST_FREE if finishing else 0, rng)
        before = whole.coef[rows]
        part = Dual(
            K.square(rows),
            whole.lower[rows],
            whole.upper[rows],
            before.copy(),
            whole.residual[rows],
        )
        if finishing:  # the gap falls roughly in proportion to the violation
            solve_dual(part, violation * min(max(tol / gap / 4, 1e-5), 0.1), cycles=6)
        else:
            smo(part, violation / 5, len(rows))
        moved = part.coef != before
        whole.coef[rows] = part.coef
        whole.residual[:] -= K.combine(rows[moved], (part.coef - before)[moved])
        last_moved[rows[moved]], diagonal[rows] = turn, part.K.diagonal()
        noise, violation = rounding_error(whole.coef, diagonal), whole.violation()
        if not (moved.any() and violation > noise):
            break
        if finishing or violation < 1:  # before that, the gap is too large to be worth computing
            answer = _answer(whole, y, C, noise, tol)
            if answer.gap <= tol:
                return answer
            gap, best_gap = answer.gap, min(best_gap, answer.gap)
    return _answer(whole, y, C, noise, tol)


def working_set(dual: Dual, last_moved: Array, most_free: int, rng: Generator) -> Rows:
    """Choose rows that violate the conditions, nearly do, or have lately moved."""
    rising = np.where(dual.coef < dual.upper, dual.residual, -np.inf)
    falling = np.where(dual.coef > dual.lower, dual.residual, np.inf)
    free, luck = np.flatnonzero(dual.free()), rng.random(len(rising))
    top, bottom = rising.max(), falling.min()
    b = np.median(dual.residual[free]) if len(free) else (top + bottom) / 2
    excess = np.maximum(rising - b, b - falling)  # positive for a row at odds with b
    included = rng.permutation(free)[:most_free]
    excess[included] = -np.inf
    near = excess > (bottom - top) / 5
    chosen = [
        np.array([rising.argmax(), falling.argmin()]),  # so that every round gains
        _largest(np.where(excess > 0, excess * luck, excess), SHARE),
        _largest(np.where(near, luck, excess), SHARE),
        _largest(last_moved, SHARE // 2),
        included,
    ]
    return np.flatnonzero(np.bincount(np.concatenate(chosen)))  # each row once, in order


def _largest(values: Array, k: int) -> Rows:
    return np.argpartition(-values, k)[:k]


def _answer(dual: Dual, y: Array, C: Array, noise: float, tol: float) -> Answer:
    """Certify ``dual``, claiming no smaller gap than scores in error by ``noise`` can show."""
    alpha, scores = np.abs(dual.coef), y - dual.residual
    answer = certified(alpha, scores, y, C)
    stretch = safe_stretch(answer, scores, y, C, noise, tol)
    if stretch > 1 and np.all(stretch * alpha <= C):
        answer = certified(stretch * alpha, stretch * scores, y, C)
    # An error in a free row's margin is charged at α on one side, and at C − α on the other.
    at_stake = np.fmin(np.maximum(alpha, C - alpha)[dual.free()].sum() / answer.primal + noise, 1)
    return answer._replace(gap=max(answer.gap, min(noise * at_stake, 1)))
