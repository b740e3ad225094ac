"""The exact finish: once it is known which multipliers are free, they solve a linear system."""

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf

from kktbook.arrays import EPS, Array, Indices
from kktbook.svm.matrices import submatrix
from kktbook.svm.smo import Dual, smo


def snapped(coef: Array, lower: Array, upper: Array) -> Array:
    """Return ``coef`` with every entry that is outside its box, or nearly, put on the bound."""
    size, below, above = np.abs(coef), coef - lower, upper - coef
    room = np.minimum(below, above)
    largest_free = (size * (room > 0)).max(axis=-1, keepdims=True)
    near = 1e-12 * largest_free + EPS * size.sum(axis=-1, keepdims=True)
    return np.where(room > near, coef, np.where(below < above, lower, upper))


def balanced(coef: Array, lower: Array, upper: Array, total: float, order: Indices) -> Array:
    """Give ``coef`` the sum ``total``, moving the entries to their bounds in this ``order``."""
    lack, coef = total - coef.sum(), coef.copy()
    room = np.minimum((upper - coef if lack > 0 else coef - lower)[order], abs(lack))
    coef[order] += np.sign(lack) * np.clip(abs(lack) - (room.cumsum() - room), 0, room)
    return snapped(coef, lower, upper)


def newton_step(dual: Dual) -> None:
    """Maximise the dual over the free multipliers, pinning each one that meets a bound.

    With K = LLᵀ on the free rows, the step is L⁻ᵀz, where z is L⁻¹c less its components along
    the constraints' normals. One more pinned multiplier is one more normal, so L is reused.
    """
    free = np.flatnonzero(dual.free())
    if (size := len(free)) < 2:
        return
    for ridge in (4 * EPS, 1e-8):  # K may be singular, and may have passed through float32
        K = submatrix(dual.K, free, free)
        K.flat[:: size + 1] += ridge * np.trace(K)
        L, failed = dpotrf(K.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            break
    else:
        return
    a, lower, upper, c = dual.coef[free], dual.lower[free], dual.upper[free], dual.residual[free]
    z = dtrsv(L, c - c.mean(), lower=True)
    normal, basis, moving = np.ones(size), np.empty((size, size)), np.ones(size, dtype=bool)
    for k in range(size - 1):
        q = _orthogonal(dtrsv(L, normal, lower=True), basis[:k])
        basis[k] = q / np.sqrt(q @ q)
        z = _orthogonal(z, basis[: k + 1])
        step = dtrsv(L, z, lower=True, trans=True) * moving
        step -= step.sum() / (size - k) * moving
        wall = np.where(step > 0, upper, lower)
        reach = np.divide(wall - a, step, out=np.full(size, np.inf), where=step != 0)
        first = reach.argmin()
        t = min(reach[first], 1)
        a += t * step
        if t == 1:
            break
        z *= 1 - t
        a[first], moving[first] = wall[first], False
        normal = np.zeros(size)
        normal[first] = 1
    change = np.zeros_like(dual.coef)
    change[free] = (a := snapped(a, lower, upper)) - dual.coef[free]
    dual.coef[free] = a
    dual.residual[:] -= dual.K @ change


def _orthogonal(v: Array, basis: Array) -> Array:
    """Return ``v`` less its components along the rows of ``basis``."""
    for _ in range(2):  # the second pass removes the rounding error of the first
        v = v - (basis @ v) @ basis
    return v


def rounding_error(coef: Array, diagonal: Array) -> float:
    """Estimate the rounding error in a score Σaⱼk(xⱼ, x), given the kernel's diagonal."""
    lengths = np.sqrt(np.abs(diagonal))
    return 2 * EPS * (1 + lengths.max() * (lengths @ np.abs(coef)))


def solve_dual(dual: Dual, tol: float, cycles: int) -> None:
    """Alternate SMO with Newton's step until no slope exceeds ``tol``, which may be 0."""
    for _ in range(cycles):
        target = max(tol, rounding_error(dual.coef, dual.K.diagonal()))
        if not (violation := dual.violation()) > target:
            return
        # Newton's step costs about as much as this many steps of SMO.
        patience = 40 + len(dual.coef) // 10 + int(dual.free().sum()) ** 2 // 1000
        stalled = smo(dual, max(target, violation / 8), patience) == patience
        if stalled or tol == 0:
            newton_step(dual)
