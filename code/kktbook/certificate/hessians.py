"""Second derivatives of a weighted sum of a function's outputs, each with its error."""

from collections.abc import Callable

import numpy as np

from kktbook.arrays import EPS, Array, ratio
from kktbook.derivatives import differentiate, generic, moved, probe
from kktbook.functions import Function

Map = Callable[[Array], Array]


def _from_values(function: Map, x: Array) -> tuple[Array, Array]:
    """Choose each variable's step on the diagonal, and use the same steps off it."""
    (diagonal,), (error,), (step,) = differentiate(function, x, order=2)
    # A variable that does nothing alone, as in xy at the origin, may still act with another.
    longest = np.abs(generic(x))
    step = np.where(diagonal == 0, np.clip(step, -longest, longest), step)
    noise = np.where(diagonal == 0, 0, error * step**2)
    step /= 2  # so that two steps together end between points at which the diagonal was checked
    centre = function(x)[0]

    def rises(points: Array) -> Array:
        return np.array([probe(function, point, 1)[0] for point in points]) - centre

    def differences(step: Array) -> tuple[Array, Array]:
        moves, areas = np.diag(step), np.outer(step, step)
        rise, mixed = rises(x + moves), np.zeros(moves.shape)
        for i in range(1, x.size):
            mixed[i, :i] = rises(x + moves[i] + moves[:i]) - rise[i] - rise[:i]
        return (mixed + mixed.T) / areas, (noise[:, None] + noise) / 2 / np.abs(areas)

    noise += 4 * EPS * (abs(centre) + np.abs(rises(x + np.diag(step))))
    hessian, errors = differences(step)
    # x²y is quadratic in each variable, so its steps are long, and the difference is 2x + step.
    # Unless the whole function is quadratic, check with steps that leave five digits.
    shrink = np.clip(np.sqrt(1e5 * np.where(diagonal == 0, 0, error / abs(diagonal))), 2**-14, 1)
    cubic = rises(x + np.outer([1, 2, 3], generic(0 * x) * step / 3)) @ [3, -3, 1]
    if shrink.min() < 0.01 and not abs(cubic) <= 8 * noise.sum():
        short, doubt = differences(shrink * step)
        change = np.abs(short - hessian)
        left = 4 * change * np.minimum.outer(shrink, shrink)  # that error shrinks with the step
        hessian, errors = np.where(change > 2 * doubt, [short, doubt + left], [hessian, errors])
    hessian += np.diag(diagonal)
    return hessian, errors + 4 * EPS * np.abs(hessian)


def _from_gradient(gradient: Map, x: Array) -> tuple[Array, Array]:
    """Take one forward difference a variable, and search for a better step only where it fails."""
    centre, step = gradient(x), generic(x)

    def look(step: Array) -> tuple[Array, Array]:
        """Return the gradient's change over a step in every variable, and its nonlinear part."""
        whole, part = (probe(gradient, x + t * step, x.size) - centre for t in (1, 0.4))
        return whole, np.abs(whole - part / 0.4)

    whole, nonlinear = look(step)
    # A long step is best if the gradient is affine, and otherwise one near √EPS of the variable.
    if not (affine := nonlinear.max() <= 100 * EPS * np.abs([whole, centre]).max()):
        step = 2.0**-22 * step * np.where(x == 0, 1, np.minimum(1, np.abs(x)))
        whole, nonlinear = look(step)
    if not (whole.any() or nonlinear.any() or (centre.any() and not affine)):
        return np.zeros((x.size, x.size)), np.zeros((x.size, x.size))
    step = (x + step) - x
    rises = [probe(gradient, moved(x, j, h), x.size) - centre for j, h in enumerate(step)]
    hessian = np.transpose(rises) / step
    noise = 2 * EPS * (np.abs(centre) + np.abs(hessian) @ np.abs(x))
    misfit, size = np.abs(hessian @ step - whole) + nonlinear, np.abs(hessian) @ np.abs(step)
    share = ratio(misfit, size + noise / EPS) + 2 * EPS
    error = noise[:, None] / np.abs(step) + share[:, None] * np.abs(hessian)
    # Four digits of curvature are enough for each Newton step to gain four.
    known = (np.diag(error) < 1e-4 * np.abs(np.diag(hessian))) | affine & (np.diag(hessian) == 0)
    poor = ~(known & (misfit <= 8 * noise + (100 * EPS if affine else 1e-4) * size))
    if poor.any():
        hessian[:, poor], error[:, poor], _ = differentiate(gradient, x, 1, np.flatnonzero(poor))
    return (hessian + hessian.T) / 2, (error + error.T) / 2


def is_affine(function: Map, x: Array, slopes: Array, errors: Array) -> bool:
    """Whether the slopes predict the function, both near x and very far from it."""
    centre = function(x)
    for step in (generic(x), -1e12 * generic(x)):
        rise = probe(function, x + step, centre.size) - centre
        rounding = 4 * EPS * (np.abs(centre) + np.abs(slopes) @ (np.abs(x) + np.abs(step)))
        if not (np.abs(rise - slopes @ step) <= rounding + errors @ np.abs(step)).all():
            return False
    return True


@np.errstate(all="ignore")
def hessian(
    function: Function, x: Array, weights: Array, slopes: Array, errors: Array
) -> tuple[Array, Array]:
    """Return the Hessian of weights·function and its errors, given the Jacobian and its errors.

    An entry that is smaller than its error is returned as 0, and one that does not exist as NaN.
    """
    used = np.flatnonzero(weights)  # the other outputs may be undefined
    rows = slice(None) if used.size == weights.size else used
    weights = weights[used]
    if function.derivative is not None:
        matrix, error = _from_gradient(lambda z: weights @ function.given_jacobian(z)[rows], x)
    elif is_affine(lambda z: function(z)[rows], x, slopes[rows], errors[rows]):
        matrix, error = np.zeros((2, x.size, x.size))
    elif np.array_equal(weights, [1]) and len(slopes) == 1:  # the objective: adding up takes time
        matrix, error = _from_values(function, x)
    else:
        matrix, error = _from_values(lambda z: weights @ function(z)[used, None], x)
    return np.where(np.abs(matrix) <= error, 0, matrix), error
