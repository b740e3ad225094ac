"""Block pivoting: guess which multipliers are free, solve for them, and correct the whole guess.

Each step solves the free rows' equations with no regard for the box. It then pins every multiplier
that has left the box, and frees pinned ones whose residuals pull them inwards. That can cycle, so
the step is damped by adding σ to K's diagonal: σ falls while the guess settles, and rises when it
does not. The constants affect only the speed.
"""

import numpy as np
from scipy.linalg.lapack import dposv, sposv

from kktbook.arrays import EPS, Array, Indices
from kktbook.svm.active_set import balanced
from kktbook.svm.kernel_cache import KernelCache
from kktbook.svm.smo import Dual

LARGE = 500  # from this many free rows, conjugate gradients can be faster than Cholesky's method


def pivot(dual: Dual, K: KernelCache, tol: float) -> bool:
    """Try to bring the violation below ``tol``. Failing that, leave the best feasible guess."""
    if (violation := dual.violation()) <= tol:
        return True
    lower, upper, total = dual.lower, dual.upper, dual.coef.sum()
    a, c, free = dual.coef.copy(), dual.residual.copy(), dual.free()
    damping = max(violation / (upper - lower).mean() / 20, 1e-9 * K.size)
    guess, last, error, setbacks, iterative = None, np.inf, np.inf, 0, True
    if not free.any():
        free[np.where(a < upper, c, -np.inf).argmax()] = True
    for _ in range(60):
        F, lack, step = free.nonzero()[0], total - a.sum(), None
        if iterative and len(F) >= LARGE:
            step = _by_gradients(K, F, damping, c[F], lack, error)
            iterative = step is not None
        if step is None and (step := _by_cholesky(K, F, damping, c[F], lack)) is None:
            break
        a[F] += step
        c -= K.combination(F, step)
        pull = c - (c[F].sum() - damping * lack) / len(F)  # the residual less the intercept
        leaving = ((a < lower) | (a > upper)).nonzero()[0]
        entering = (np.where(a == lower, pull, -pull) * ~free > tol / 4).nonzero()[0]
        if not (changes := len(leaving) + len(entering)) and np.ptp(pull[F]) <= tol / 2:
            _move(dual, K, a)
            return True
        error = pull[F] @ pull[F] + pull[entering] @ pull[entering]
        if len(leaving):
            walls = np.minimum(np.maximum(a[leaving], lower[leaving]), upper[leaving])
            c -= K.combination(leaving, walls - a[leaving])
            a[leaving], free[leaving[: len(F) - 1]] = walls, False
        free[entering[:: 1 + len(entering) // (10 + len(F) // 2 + len(a) // 12)]] = True
        if changes < 0.3 * len(F):
            damping /= 300 if not changes else 6 if changes < len(F) / 12 else 2
            damping = max(damping, 4 * EPS * K.size * len(F))
            guess, changes = (a.copy(), np.abs(pull) * ~free), len(a) + 1
        elif changes >= last:
            damping, setbacks = 2 * damping, setbacks + (guess is not None)
        if setbacks > 3:
            break
        last = changes
    if guess is not None:
        _move(dual, K, balanced(guess[0], lower, upper, total, order=guess[1].argsort()))
    return False


def _move(dual: Dual, K: KernelCache, a: Array) -> None:
    """Go straight to ``a``: the steps may have strayed far, and gathered rounding error."""
    moved = np.flatnonzero(a != dual.coef)
    dual.residual -= K.combination(moved, (a - dual.coef)[moved])
    dual.coef[:] = a


def _by_cholesky(K: KernelCache, F: Indices, damping: float, c: Array, lack: float) -> Array | None:
    """Solve (K_FF + σI)δ + b = c with Σδ = lack, unless the matrix is not definite.

    Single precision is enough while σ is large, as the next step corrects the error.
    """
    single = 150 < len(F) < 1e6 * damping / (K.size or 1)
    M, sides = K.square(F, np.float32 if single else np.float64), np.ones((2, len(F)))
    M.ravel()[:: len(F) + 1] += damping
    sides[0] = c - c[0]
    _, found, failed = (sposv if single else dposv)(M.T, sides.T, lower=True, overwrite_a=True)
    if failed:
        return None
    u, v = found.T.astype(float, copy=False)
    step = u - (u.sum() - lack) / v.sum() * v
    return step + (lack - step.sum()) / len(F)


def _by_gradients(
    K: KernelCache, F: Indices, damping: float, c: Array, lack: float, error: float
) -> Array | None:
    """Solve the same equations by conjugate gradients, unless that takes as long as Cholesky.

    It is enough to leave a residual that is small beside the last step's squared ``error``.
    """
    M = K.square(F, np.float32)

    def times(v: Array) -> Array:
        image = M @ v.astype(np.float32) + damping * v
        return image - image.sum() / len(F)

    step = np.full(len(F), lack / len(F))
    rest = c - c.mean() - times(step)
    direction, squared = rest.copy(), rest @ rest
    enough = min(squared, error) / 400
    for _ in range(len(F) // 25):
        if not (curvature := direction @ (image := times(direction))) > 0:
            break
        step += squared / curvature * direction
        rest -= squared / curvature * image
        before, squared = squared, rest @ rest
        if squared <= enough:
            return step + (lack - step.sum()) / len(F)
        direction = rest + squared / before * direction
    return None
