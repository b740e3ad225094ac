"""Equations that hold to rounding prove nothing if the rounding is large or the slopes false."""

from collections.abc import Callable

import numpy as np

from kktbook.arrays import Array
from kktbook.certificate.outcomes import Exact, Failure, NotFound
from kktbook.certificate.plateaus import is_plateau
from kktbook.derivatives import differentiate, generic, probe


def trusted(exact: Exact) -> Exact | NotFound:
    """Return the exact point, or the reason not to believe that it is a KKT point."""
    tests: dict[Failure, Callable[[Exact], bool]] = {
        "noise": _is_noisy,
        "irregular": _is_irregular,
        "endless": _hides_a_slope,
        "mismatch": _slopes_disagree,
        "stairs": _has_stairs,
        "plateau": is_plateau,
    }
    return next((NotFound(why, exact.at) for why, fails in tests.items() if fails(exact)), exact)


def _scales(exact: Exact) -> tuple[Array, Array]:
    """Return a length for each variable, and the size of its entry of ∇L at that distance."""
    lengths, bends = np.maximum(1, np.abs(exact.at.x)), np.diag(exact.model.curvature.matrix)
    return lengths, exact.at.forces(exact.multipliers) + np.abs(bends) * lengths


def _is_noisy(exact: Exact) -> bool:
    """An estimated gradient must fix each variable to two digits or decimals, and one to six."""
    at, (lengths, scale) = exact.at, _scales(exact)
    scale += 1e-12 * (scale @ lengths) / lengths  # excuse a variable on which L is all but level
    blur = (at.estimation_error(exact.multipliers) / scale)[(scale > 0) & (at.x != 0)]
    return bool(blur.size and (blur.max() > 1e-2 or blur.min() > 1e-6))


def _is_irregular(exact: Exact) -> bool:
    """Where no multiplier exists, points nearby have huge ones.

    The constraints' rounding then lets x move far enough, √(rounding / curvature), to change μ·∇g
    by as much as the gradient that it has to cancel.
    """
    model, at = exact.model, exact.at
    if not (bend := np.abs(model.curvature.of_constraints * model.areas).max()):
        return False
    rounding = np.abs(exact.multipliers) @ (at.c_rounding + at.c_jitter)
    return bool(np.sqrt(bend * rounding) > np.abs(model.gradient).max() / 20)


def _hides_a_slope(exact: Exact) -> bool:
    """Far along a valley, rounding can hide a slope that is plain to see near the origin."""
    x, far = exact.at.x, np.abs(exact.at.x).max()
    valley = exact.model.hessian.any() and exact.model.face(exact.priced).flat.size
    if not (valley and far > 1 and (home := exact.at.moved_to(x / far))):
        return False
    error = 1e-6 * np.abs(home.gradient) + 2 * home.errors[0] + exact.rounding / far
    return bool(error @ np.abs(x) < abs(home.gradient @ x) < exact.rounding @ np.abs(x))


def _inward(exact: Exact) -> Array:
    """Return a move about as long as x that follows no axis, and crosses no active bound."""
    at = exact.at
    signs = np.where(exact.model.normals[at.active & at.signed].sum(axis=0) > 0, -1, 1)
    return exact.stretched(signs * np.abs(generic(np.zeros(at.x.size))))


def _has_stairs(exact: Exact) -> bool:
    """Whether L has a term such as round(cost, 2), whose slope lies in its jumps.

    Four stretches in a row must each have a jump, so that a lone fixed charge does not count.
    """
    rise = exact.rise(move := _inward(exact))
    for t in 8.0 ** np.arange(-7, 5):
        noise = exact.value_rounding + 4 * t * exact.rounding @ np.abs(move)
        if all(_jump(rise, k * t, t, noise) for k in range(4)):
            return _jump(rise, 0, t, noise + _known_noise(exact))
    return False


def _known_noise(exact: Exact) -> float:
    """Return the largest jump in L that hides no slope, because finite differences measure it.

    They must do so in every variable, or in one if it is ten digits below L, as in cosh(x) − 1.
    """
    at, weights = exact.at, np.abs(np.append(1, exact.multipliers))
    slopes, error, step = differentiate(at.problem.values, at.x)
    agrees = np.abs(slopes - at.slopes) <= 10 * error  # as a given gradient may not
    met = 10 * weights @ np.where(agrees & np.isfinite(step), np.abs(error * step), 0)
    return float(np.clip(1e-10 * np.dot(*_scales(exact)), met.min(), met.max()))


def _jump(rise: Callable[[float], float], start: float, length: float, noise: float) -> bool:
    """Close in on the roughest place in a stretch. Only at a jump does it stay as rough."""
    for _ in range(12):
        ts = np.linspace(start, start + length, 13)
        heights = np.array([rise(t) for t in ts])
        noise, rough = max(noise, 1e-4 * np.abs(heights).max()), np.abs(np.diff(heights, 3))
        if not rough.max() > noise:
            return False
        start, length = ts[rough.argmax()], length / 4
    *_, second, first = np.sort(np.abs(np.diff(heights)))
    return bool(first > 100 * second)  # which it is not at a pole


def _slopes_disagree(exact: Exact) -> bool:
    """Whether the gradients fail to predict the functions along a direction that follows no axis.

    They do if one is mistyped, or if there are only partial derivatives, as for √(xy) at 0.
    """
    at, move, rows = exact.at, _inward(exact), np.flatnonzero(np.append(1, exact.multipliers))

    def values(t: Array) -> Array:  # from t = 1, so that the step is not lost in the rounding of x
        return at.problem.values(at.x + (t - 1) * move)[rows]

    slopes, errors = (part[:, 0] for part in differentiate(values, np.ones(1))[:2])
    known = (1e-9 * np.abs(at.slopes) + 2 * at.errors)[rows] @ np.abs(move)
    known[0] += exact.rounding @ np.abs(move)
    differs = np.abs(slopes - at.slopes[rows] @ move) > 10 * errors + known
    # A given gradient is believed at a kink, where any subgradient serves in a convex problem.
    functions = at.problem.functions
    estimated = np.repeat([not f.derivative for f in functions], np.diff(at.ends, prepend=0))[rows]
    inside = np.isfinite([probe(values, np.array([1 + t]), rows.size) for t in (1e-9, -1e-9)])
    return bool((differs | np.isnan(slopes) & estimated & inside.any(axis=0)).any())
