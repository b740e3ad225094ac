"""A lower bound on a convex function from its values alone, whether or not it is smooth.

A convex function lies above each of its tangent planes, and so above any average of them. If in
every direction from x some average rises, then the function is nowhere below the least of their
heights at x. Convexity also gives the planes: a slope lies between the backward and the forward
difference.

Values cannot tell a level valley from one that falls by less than their rounding. Along such a
valley the bound is proved for one reach from x, and beyond that the valley is taken to be level.
"""

import numpy as np
from numpy.linalg import norm
from scipy.optimize import nnls

from kktbook.arrays import EPS, Array
from kktbook.duality.surroundings import Surroundings, Terms, first_power, measure
from kktbook.solvers.descent import Scalar
from kktbook.solvers.rays import FAR


def lower_bound(terms: Terms, start: Array) -> tuple[Array, float]:
    """Search for the minimum. Return where the search ends, and a bound, which may be −inf."""
    near, first = measure(terms, start), terms(start).sum()
    for _ in range(40):  # until a search ends where its measurements still hold
        x, axes = _minimise(before := near)
        if not np.abs(x).max() < FAR:
            break
        x = near.pulled_in(x)[0] if np.isnan(terms(x).sum()) else x
        near = measure(terms, x, 1e-12 * min(1, abs(first - terms(x).sum())))  # if all tend to 0
        stayed = norm((x - before.x) / before.reach) < 1
        drifted = terms(before.x).sum() - terms(x).sum() < 10 * x.size**2 * near.noise  # no lower
        if (stayed or drifted) and near.noise > before.noise / 30:
            return x, _verified(near, axes)
    return x, -np.inf


def _slopes(function: Scalar, x: Array, axes: Array, step: float) -> tuple[Array, Array]:
    """Return the slope along each column of ``axes``, and the most by which it can be out."""
    ahead, behind = (np.array([function(x + h * axis) for axis in axes.T]) for h in (step, -step))
    return (ahead - behind) / (2 * step), np.abs(ahead + behind - 2 * function(x)) / (2 * step)


def _stretch(direction: Array, factor: float) -> Array:
    """Return the matrix that multiplies one direction by ``factor``, and leaves the others."""
    unit = direction / (norm(direction) or 1)
    return np.eye(unit.size) + (factor - 1) * np.outer(unit, unit)


def _minimise(near: Surroundings) -> tuple[Array, Array]:
    """Return the point and the axes at which Shor's r-algorithm finds no more slope.

    It goes downhill to just past the lowest point of the line, and shrinks the axes along the
    change of slope. Kinks do not stop it, as they stop methods that assume a gradient.
    """
    x, axes, n = near.x, np.diag(near.reach) / 4, near.x.size
    gentlest = 10 * n**2 * near.noise  # of the slopes that differences can follow
    function = near.extended(tilt=3 * gentlest)  # or x would drift along a level valley
    value, slope, calm = function(x), _slopes(function, x, axes, 0.01)[0], 0
    for _ in range(300 * n):
        if calm > n or not np.abs(x).max() < FAR:
            break
        direction = -axes @ slope / norm(slope) if norm(slope) > 0 else axes.sum(axis=1)
        growth, steps = 1.0, 0
        while (new := function(x + growth * direction)) < value and np.abs(x).max() < FAR:
            x, value, steps = x + growth * direction, new, steps + 1
            growth *= 1.3 if steps > 2 else 1
        move = growth * direction
        while new > value + 10 * growth * (norm(slope) + gentlest):  # far up a steep wall
            new = function(x + (move := move / 2))
        if not np.isfinite(norm(after := _slopes(function, x + move, axes, 0.01)[0])):  # overflow
            axes, slope = axes / 2, _slopes(function, x, axes / 2, 0.01)[0]
            continue
        x, value = x + move, new
        change = _stretch(after - slope, 1 / 3) @ _stretch(slope, growth)
        axes, slope = axes @ change, after @ change
        calm = calm + 1 if norm(slope) < gentlest else 0
    return x, axes


def _verified(near: Surroundings, axes: Array) -> float:
    """Return a bound from planes round a minimum, taken further out until their errors allow it."""
    # A try can fail by chance, and the bound loses the square of the margin, so widen it slowly.
    for margin in np.repeat([30, 100, 300, 1000, 3000], [2, 2, 6, 6, 2]):
        bound, axes = _surround(near, axes, margin * near.x.size)
        if bound > -np.inf:
            break
    radii = 0.1 ** np.arange(1, 8) if margin > 300 else ()  # by then a level average may be higher
    return max([bound, *(_level(near, radius) for radius in radii)])


def _plane(near: Surroundings, tilt: float, axes: Array, z: Array, margin: float) -> Array:
    """Return the plane at x + axes·z: its slopes, the sum of their errors, and its depth at x."""
    function, point, step = near.extended(tilt), near.x + axes @ z, norm(z) / margin
    slopes, errors = _slopes(function, point, axes, step)
    errors += 2 * near.noise / step
    height = function(point) - near.noise - slopes @ z - errors @ np.abs(z)
    return np.append(slopes, [errors.sum(), abs(function(near.x) - height)])


def _towards(direction: Array, margin: float, rng: np.random.Generator) -> Array:
    """Return about a unit vector in that direction, moved by ten steps to be clear of any kink."""
    return direction / (norm(direction) or 1) + rng.normal(size=direction.size) * 10 / margin


def _surround(near: Surroundings, axes: Array, margin: float) -> tuple[float, Array]:
    """Return a bound from planes that rise in every direction, with errors near 1 / ``margin``.

    If there are none, return −inf and axes in which the slopes are more alike.
    """
    x, n, rng = near.x, near.x.size, np.random.default_rng(0)
    rise = margin**2 * near.noise / 3  # the planes touch this far above the value at x
    function = near.extended(tilt := 10 * rise)  # so that even a level valley rises
    value, planes, depths, width = function(x), np.zeros((n, n + 2)), [], 0.0

    def first_rise(move: Array) -> float:
        return first_power(lambda t: not function(x + t * move) < value + rise)

    for side in np.vstack([np.eye(n), -np.eye(n)]):
        for _ in range(10 + 2 * n):
            weights = nnls(planes[:, :-1].T, np.append(side, 0), maxiter=100 * len(planes))[0]
            *slopes, error, depth = weights @ planes
            # If so, this average rises along every move whose largest part is towards ``side``.
            if np.abs(side - slopes).sum() + error < 1:
                depths.append(rise * depth / weights.sum())
                break
            z = _towards(side - slopes, margin, rng)
            z *= first_rise(axes @ z)
            if (new := _plane(near, tilt, axes, z, margin) / rise)[-1] < 100:  # not up a wall
                planes = np.vstack([planes, new])
                width = max(width, float(norm(axes @ z / near.reach)))
        else:
            _, sizes, turn = np.linalg.svd(planes[:, :n], full_matrices=False)
            return -np.inf, axes @ turn.T / np.maximum(sizes, 1e-3 * sizes.max() or 1)
    return value - max(depths) - 20 * width * tilt, axes  # less the tilt, well beyond the planes


def _level(near: Surroundings, radius: float) -> float:
    """Return a bound where planes cannot surround x, as at the end of a level valley.

    It is the average whose slope is nearest to 0, lowered by that slope and its error over one
    reach. If the slope is not lost in its error, the result is −inf.
    """
    n, axes, rng = near.x.size, np.diag(near.reach), np.random.default_rng(0)
    planes, slopes, size = np.zeros((0, n + 2)), np.zeros(n), near.noise / EPS
    for _ in range(10 + 4 * n):
        new = _plane(near, 0, axes, radius * _towards(-slopes, 100 * n, rng), 100 * n)
        if not np.isfinite(new).all():
            return -np.inf
        planes = np.vstack([planes, new])
        # The nearest point of a convex hull to 0, by Wolfe's reduction to least squares.
        columns = np.vstack([planes.T / size, np.ones(len(planes))])
        weights = nnls(columns, np.eye(n + 3)[-1], maxiter=100 * columns.size)[0]
        slopes, (error, depth) = np.split(weights @ planes / weights.sum(), [n])
    if not norm(slopes, 1) <= min(error, 1e-8 * size):
        return -np.inf
    return near.extended()(near.x) - depth - error - norm(slopes, 1)
