"""The exact finish: once it is known which multipliers are free, they solve a linear system."""

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf

from kktbook.arrays import Array
from kktbook.svm.certificate import EPS
from kktbook.svm.smo import Dual, smo


def snapped(coef: Array, lower: Array, upper: Array) -> Array:
    """Return ``coef`` with every entry that is outside its box, or nearly, put on the bound."""
    size = np.abs(coef)
    near = 1e-12 * size[(lower < coef) & (coef < upper)].max(initial=0) + EPS * size.sum()
    below, above = coef - lower, upper - coef
    return np.where(np.minimum(below, above) > near, coef, np.where(below < above, lower, upper))


def newton_step(dual: Dual) -> None:
    """Maximise the dual over the free multipliers, pinning each one that meets a bound.

    With K = LLᵀ on the free rows, the step is L⁻ᵀz, where z is L⁻¹r less its components along
    the constraints' normals. One more pinned multiplier is one more normal, so L is reused.
    """
    free = np.flatnonzero(dual.free())
    if (size := len(free)) < 2:
        return
    K = dual.K.take(free, axis=0).take(free, axis=1)
    K.flat[:: size + 1] += 4 * EPS * np.trace(K)  # K may be singular
    L, failed = dpotrf(K.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return
    c, lower, upper, r = dual.coef[free], dual.lower[free], dual.upper[free], dual.residual[free]
    z = dtrsv(L, r - r.mean(), lower=True)
    normal, basis, moving = np.ones(size), np.empty((size, size)), np.ones(size, dtype=bool)
    for k in range(size - 1):
        q = dtrsv(L, normal, lower=True)
        for _ in range(2):  # Gram-Schmidt needs a second pass to be accurate
            q -= (basis[:k] @ q) @ basis[:k]
        basis[k] = q / np.sqrt(q @ q)
        z -= (basis[k] @ z) * basis[k]
        step = dtrsv(L, z, lower=True, trans=True) * moving
        step -= step.sum() / (size - k) * moving
        wall = np.where(step > 0, upper, lower)
        reach = np.divide(wall - c, step, out=np.full(size, np.inf), where=step != 0)
        first = reach.argmin()
        t = min(reach[first], 1)
        c += t * step
        if t == 1:
            break
        z *= 1 - t
        c[first], moving[first] = wall[first], False
        normal = np.zeros(size)
        normal[first] = 1
    change = np.zeros_like(dual.coef)
    change[free] = (c := snapped(c, lower, upper)) - dual.coef[free]
    dual.coef[free] = c
    dual.residual[:] -= dual.K @ change


def rounding_error(coef: Array, diagonal: Array) -> float:
    """Estimate the rounding error in a score Σcⱼk(xⱼ, x), given the kernel's diagonal."""
    lengths = np.sqrt(np.abs(diagonal))
    return 2 * EPS * (1 + lengths.max() * (lengths @ np.abs(coef)))


def solve_dual(dual: Dual, tol: float, cycles: int) -> None:
    """Alternate SMO, which frees multipliers, with Newton's step, until no slope exceeds ``tol``.

    With ``tol=0`` it goes on until only rounding error is left.
    """
    for _ in range(cycles):
        target = max(tol, rounding_error(dual.coef, dual.K.diagonal()))
        if not (violation := dual.violation()) > target:
            return
        smo(dual, max(target, violation / 8), len(dual.coef))
        # A factorisation costs about this many steps, so let SMO try that many first.
        smo(dual, target, int(dual.free().sum()) ** 2 // 2000)
        if dual.violation() > tol:
            newton_step(dual)
