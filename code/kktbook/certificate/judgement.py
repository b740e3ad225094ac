"""Compare a given point with the exact KKT point that Newton's method finds from it."""

import numpy as np
from numpy.typing import ArrayLike

from kktbook.arrays import Array, Mask, as_vector, ratio
from kktbook.certificate.curvature import is_convex_here, shape
from kktbook.certificate.expansion import Expansion, expand
from kktbook.certificate.newton import exact_point
from kktbook.certificate.outcomes import Exact, NotFound
from kktbook.certificate.verdict import NEAR, Certificate, Evidence
from kktbook.problem import Problem
from kktbook.threads import one_blas_thread


@np.errstate(all="ignore")
@one_blas_thread()
def certify(
    problem: Problem,
    x: ArrayLike,
    mu: ArrayLike | None = None,
    nu: ArrayLike | None = None,
    *,
    tol: float = 1e-6,
) -> Certificate:
    """Find an exact KKT point by Newton's method from ``x``, and say how far ``x`` is from it.

    A point is exact when each KKT equation holds to the rounding of its own terms. If none is
    found, ``x`` is not certified, however small its residuals are.

    Parameters
    ----------
    problem
        The problem, in standard form.
    x
        The point to check.
    mu, nu
        Multipliers for L = f + μ·g + ν·h, which are then checked too. Those left out are found.
    tol
        ``x`` is certified if it agrees with the exact point to ``tol`` (six digits), and its
        objective and constraints to ``tol`` squared (twelve), as they do near a smooth minimum.
        A large variable must also be right to ``sqrt(tol)`` (three decimals), up to its 13th
        digit. One that should be 0 is measured against the other terms of its equations. If there
        are none, or if f should be 0, only rounding is allowed. A point that misses may still be
        ``near``; then use ``nearest``.

    Examples
    --------
    >>> problem = Problem(lambda x: x @ x, [lambda x: 4 - x[0] - 2 * x[1]], convex=True)
    >>> certify(problem, [0.8, 1.6]).verdict
    'Optimal: a KKT point of a problem declared convex.'
    >>> rough = certify(problem, [0.802, 1.599])
    >>> rough.ok, rough.nearest.round(9), round(rough.excess, 9)
    (False, array([0.8, 1.6]), 5e-06)
    """
    if not 0 < tol < 1:
        raise ValueError(f"tol is a relative tolerance and must lie between 0 and 1, not {tol}.")
    at = expand(problem, as_vector(x, "x"))
    given, unknown = np.zeros(at.c.size), np.ones(at.c.size, bool)
    for name, values, rows in (("mu", mu, at.signed), ("nu", nu, ~at.signed)):
        if values is not None:
            given[rows], unknown[rows] = as_vector(values, name, rows.sum()), False
    found = exact_point(at)
    distance, error = _differences(at, found) if isinstance(found, Exact) else (np.inf, np.inf)
    if isinstance(found, Exact) and (error <= tol or distance <= NEAR):
        multipliers, residuals = _beside(at, found, given, unknown, error <= tol, tol)
        convex = problem.convex and is_convex_here(found)
        form = "minimum" if convex else shape(found)
        evidence = Evidence(at, found, found.at.active, distance, error <= tol, form, convex)
        noise = found.rounding
    else:
        multipliers, residuals, active = _afar(at, found, given, unknown, tol)
        evidence, noise = Evidence(at, found, active, distance), at.imbalance_error(multipliers)
    if not evidence.agrees and residuals.max() <= tol:
        # A small residual is not a small error. If none shows the error, scale them until one does.
        shares = residuals / residuals.max() if residuals.any() else np.eye(4)[0]
        residuals = shares * np.fmin(error, 1)
    small = (at.pushes(multipliers) <= noise).all(axis=1)
    multipliers = np.where(unknown, multipliers, given)
    stationarity, primal, dual, slackness = residuals.tolist()
    return Certificate(
        *(stationarity, primal, dual, slackness),
        active=tuple(np.flatnonzero(evidence.active & at.signed).tolist()),
        mu=multipliers[at.signed],
        nu=multipliers[~at.signed],
        tol=tol,
        convex=problem.convex,
        negligible=tuple((small & (at.normals.any(axis=1) | (multipliers == 0))).tolist()),
        evidence=evidence,
    )


def _differences(at: Expansion, exact: Exact) -> tuple[float, float]:
    """Return x's relative distance from the exact point, and the error that must be within tol."""
    sizes, there, move = _sizes(exact), exact.at, np.abs(at.x - exact.at.x)
    largest = max(1, np.abs(there.x).max())
    distance = move / np.where(sizes > 0, np.minimum(sizes, largest), 1)
    # Leading digits that never change, as in a time, must not stand in for the decimals.
    decimals = np.where(move > 1e-13 * sizes, move**2, 0)
    # For convex f the change lies between ∇f·move at the two ends, and these do not cancel.
    change = np.abs([at.gradient, there.gradient] @ (at.x - there.x)).max()
    change -= exact.value_rounding + (exact.rounding + at.errors[0]) @ move
    worse = ratio(np.maximum(change, 0), abs(there.values[0]))
    broken = ratio(np.maximum(at.violations - at.c_rounding, 0), np.abs(there.normals) @ sizes)
    errors = np.hstack([ratio(move, sizes), decimals, np.sqrt(worse), np.sqrt(broken)])
    return float(distance.max()), float(errors.max())  # NumPy's max keeps a NaN, which then fails


def _beside(
    at: Expansion, exact: Exact, given: Array, unknown: Mask, agrees: bool, tol: float
) -> tuple[Array, Array]:
    """Return the multipliers and the residuals of a point that is near an exact one."""
    there, multipliers, sizes = exact.at, exact.multipliers, _sizes(exact)
    play = tol * np.abs(exact.model.curvature.matrix) @ sizes  # in ∇L, as x may be wrong by tol
    if not unknown.all():  # a given multiplier that matters in no equation counts as 0
        terms = there.forces(multipliers) + play
        share = ratio(there.pushes(given), terms)[:, terms > 0].max(axis=1, initial=0)
        multipliers = np.where((share > 0) & (share <= tol / 8), 0, given)
        multipliers = there.fit(multipliers, unknown & there.active, exact.model.units)
    if agrees:
        return multipliers, _residuals(there, multipliers, 0 * sizes, exact.rounding + tol * play)
    return multipliers, _residuals(at, multipliers, sizes, at.imbalance_error(multipliers))


def _afar(
    at: Expansion, found: Exact | NotFound, given: Array, unknown: Mask, tol: float
) -> tuple[Array, Array, Mask]:
    """Return the multipliers, the residuals and the active set of a point that is near none."""
    sizes = np.abs(at.x)
    active = ~at.signed | (np.abs(at.c) <= at.c_rounding + tol * np.abs(at.normals) @ sizes)
    if not at.defined:
        return given, np.full(4, np.nan), active
    multipliers = at.fit(given, unknown & (active | (at.c > 0)), at.units())
    residuals = _residuals(at, multipliers, sizes, at.imbalance_error(multipliers))
    if isinstance(found, NotFound) and found.reason == "contradiction" and not at.feasible:
        residuals[1] = 1
    return multipliers, residuals, active


def _sizes(exact: Exact) -> Array:
    """Return the size of each variable: its own, or if it is 0, that at which it would matter.

    That is the least value at which its term would equal all the others in one of its equations.
    """
    at, own, bends = exact.at, np.abs(exact.significant), np.abs(exact.model.curvature.matrix)
    pulls = np.abs(at.gradient) * (np.abs(at.gradient) > exact.rounding)
    slopes = np.vstack([pulls, np.abs(at.normals[at.active]), bends])
    terms = slopes @ own  # with no constant terms, which say nothing about a variable's size
    terms[0] += own @ bends @ own
    forces = at.forces(exact.multipliers)
    terms[-own.size :] += forces * (forces > exact.rounding)
    least = np.where((slopes > 0) & (terms[:, None] > 0), terms[:, None] / slopes, np.inf).min(0)
    least = np.fmin(least, np.sqrt(terms[0] / np.diag(bends)) if terms[0] else np.inf)
    return np.where(least < np.inf, np.maximum(least, own), own)


def _residuals(at: Expansion, multipliers: Array, sizes: Array, doubt: Array) -> Array:
    """Return the four residuals, each beyond rounding and relative to the terms that make it."""
    if not np.isfinite(multipliers).all():
        return np.full(4, np.nan)
    forces = at.forces(multipliers)
    imbalance = ratio(np.maximum(np.abs(at.imbalance(multipliers)) - doubt, 0), forces)
    beyond = np.sign(at.c) * np.maximum(np.abs(at.c) - at.c_rounding, 0)
    gaps = ratio(beyond, np.abs(at.c) + np.abs(at.normals) @ sizes)
    # A multiplier counts by its largest share of an equation, or in full if it enters none.
    pushes = at.pushes(multipliers)
    shares = np.where(at.normals.any(axis=1), ratio(pushes * (pushes > doubt), forces).max(1), 1)
    shares *= at.signed & (multipliers != 0)
    violated = np.where(at.signed, gaps, np.abs(gaps))
    each = imbalance, violated, shares * (multipliers < 0), shares * np.abs(gaps)
    return np.array([np.max(values, initial=0) + 0.0 for values in each])
