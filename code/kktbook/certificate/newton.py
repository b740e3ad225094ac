"""Newton's method on the KKT equations, run until each holds to the rounding of its own terms."""

import numpy as np

from kktbook.arrays import EPS, Array
from kktbook.certificate.doubts import trusted
from kktbook.certificate.expansion import ROUNDING, Expansion, jitter
from kktbook.certificate.outcomes import Exact, NotFound
from kktbook.certificate.steps import Quadratic, Step


def exact_point(at: Expansion, steps: int = 60) -> Exact | NotFound:
    """Take Newton steps from a point until the KKT conditions hold to rounding."""
    if not at.defined:
        return NotFound("undefined", at)
    multipliers = at.fit(np.zeros(at.c.size), at.active, at.units())
    taken: list[Step] = []
    for _ in range(steps):
        model = Quadratic(at, at.curvature(multipliers))
        exact = _holds(model, multipliers)
        if exact and not np.allclose(exact.multipliers, multipliers, 1e-4, 0):
            multipliers = exact.multipliers  # the Hessian must be built from these
            continue
        step = _hidden_descent(exact) if exact else model.step(taken)
        if step is None:
            return trusted(exact) if exact else NotFound("contradiction", at)
        taken.append(step)
        if sum(each.ray is not None for each in taken[-3:]) == 3:
            return NotFound("endless", at, step.ray)
        if (after := _advance(model, taken)) is None:
            break
        at, multipliers = after, step.multipliers
    return NotFound("lost", at)


def _holds(model: Quadratic, multipliers: Array) -> Exact | None:
    """Return the exact point that the model stands at, if some multipliers make it one."""
    at, hessian = model.at, model.curvature.matrix
    if not at.feasible:
        return None
    fitted = np.where(at.active & at.normals.any(axis=1), multipliers, 0)
    fitted[at.signed] = np.maximum(fitted[at.signed], 0)
    noise = ROUNDING * np.abs(hessian) @ np.abs(at.x)  # how ∇L changes when x is rounded
    if not (np.abs(at.imbalance(fitted)) <= (rounding := at.imbalance_error(fitted) + noise)).all():
        # Fit again, weighting each equation by its rounding, but none by over 1e8 times another.
        least = 1e-8 * (rounding * model.units).max() or 1
        fitted = at.fit(fitted, at.active, 1 / (rounding + least / model.units))
    rounding, left = at.imbalance_error(fitted) + noise, np.abs(at.imbalance(fitted))
    if at.problem.objective.derivative and (left > rounding).any():  # its terms may cancel
        bends = hessian - model.curvature.of_constraints
        rounding += jitter(at.problem.grad_f, at.x, at.gradient, bends)
    return Exact(model, fitted, rounding) if (left <= rounding).all() else None


def _hidden_descent(exact: Exact) -> Step | None:
    """Return a step that still lowers L, as one can along a nearly level valley.

    There the gradient is lost in its own rounding, but the values of L along the valley are not.
    """
    model, at, multipliers = exact.model, exact.at, exact.multipliers
    if not model.hessian.any():
        return None
    face = model.face(at.active)
    # The steepest slopes that the rounding allows, and the Newton steps that they would call for.
    slopes = (at.imbalance(multipliers) * model.units) @ face.directions
    slopes += np.copysign((exact.rounding * model.units) @ np.abs(face.directions), slopes)
    lengths, noise = slopes / np.maximum(np.abs(face.bends), face.errors), exact.value_rounding
    if not slopes @ lengths > 1e4 * noise:
        return None
    valley = exact.stretched(face.directions @ lengths)
    rise = exact.rise(valley)
    ts = np.outer([1, -1], 0.25 ** np.arange(14)).ravel()
    t = ts[np.argmin(np.fmin([rise(t) for t in ts], np.inf))]
    noise += exact.scatter(valley, 0) + exact.scatter(valley, t)
    noise += ROUNDING * at.forces(multipliers) @ np.abs(t * valley)
    gain, half = -rise(t), -rise(t / 2)
    sloping = half > 0.4 * gain  # a fall through curvature alone gives a quarter at most
    return Step(t * valley, multipliers, True) if gain > noise and sloping else None


def _extrapolated(taken: list[Step], units: Array) -> Array:
    """Return the last move, or the sum of its series if the moves shrink by a steady factor.

    They do where the solution has no curvature, as for x⁴.
    """
    if len(taken) >= 3:
        first, second, third = (step.move / units for step in taken[-3:])
        factor = second @ third / (second @ second)
        drift = np.linalg.norm([second - factor * first, third - factor * second])
        if 0.3 < factor < 0.95 and drift < 1e-3 * np.linalg.norm(third):
            return taken[-1].move / (1 - factor)
    return taken[-1].move


def _advance(model: Quadratic, taken: list[Step]) -> Expansion | None:
    """Take the last step, shortened if it leaves the domain or overshoots a minimum."""
    at, move = model.at, _extrapolated(taken, model.units)
    whole, sizes = at.x + move, np.abs(move) + np.abs(at.x) * (len(taken) == 1)
    # No relative error describes 0, so a variable that all but cancels is tried at exactly 0. At
    # the first step so is one that is lost beside the others, as a solver's 1e-16 on a bound is.
    noise = 64 * EPS * (sizes / model.units).max() * model.units
    zeroed = np.where(np.abs(whole) <= np.maximum(1e-3 * np.abs(at.x), noise), 0, whole)
    descent = -at.gradient @ move if at.feasible else 0
    for x in (zeroed, *(at.x + move * 0.25**k for k in range(int((zeroed == whole).all()), 30))):
        if (x != at.x).any() and np.abs(x).max() < 1e100 and (after := at.moved_to(x)):
            error = (at.errors[0] + after.errors[0] + ROUNDING * abs(at.gradient)) @ abs(move)
            if descent <= error or after.gradient @ move <= 0.9 * descent + error:
                return after
    return None
