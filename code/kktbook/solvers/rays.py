"""The one test of unboundedness: follow a ray for as far as floating point can."""

import numpy as np

from kktbook.arrays import EPS, Array
from kktbook.certificate import Certificate
from kktbook.certificate.outcomes import NotFound
from kktbook.derivatives import generic, probe
from kktbook.problem import Problem
from kktbook.solvers.descent import HORIZON
from kktbook.solvers.units import lengths

FAR = 1e150  # squares overflow beyond this


def ray_is_endless(problem: Problem, certificate: Certificate) -> bool:
    """Whether Newton's method, in refusing a point, found a ray along which f falls for ever."""
    found = certificate.evidence.found
    if not isinstance(found, NotFound) or found.ray is None:
        return False
    shares = np.abs(found.ray) / lengths(found.at.x)
    ray = found.ray * (shares > 1e-10 * shares.max())  # the rest is rounding
    return _falls_for_ever(problem, found.at.x, 0.73 * ray / shares.max(), 0)  # no round numbers


def ran_away(problem: Problem, start: Array, end: Array) -> bool:
    """Whether a search went past the horizon, in a direction along which f falls for ever."""
    shares = np.abs(end - start) / lengths(start)
    if not HORIZON / 2 < shares.max() < np.inf:
        return False
    decades = min(int(np.log10(shares.max())), 100)
    # The variables that stayed behind may have found their best values, so try holding them too.
    journeys = (end - start) * (shares > np.sqrt(shares.max())), end - start
    return any(_falls_for_ever(problem, end - j, j / 10.0**decades, decades - 3) for j in journeys)


@np.errstate(all="ignore")
def _falls_for_ever(problem: Problem, x: Array, direction: Array, first: int) -> bool:
    """Whether f falls at the feasible points x + 10ᵏ·direction, by no less for each k than before.

    So −log x does, and no power of x that is bounded below.
    """
    floor, values = problem.multiplier_floor(x), problem.values
    origin = height = probe(values, x, 1 + floor.size)[0]
    fall, lost = 0.0, False
    for k in range(first, first + 150):
        y = x + 10.0**k * direction
        shake = 1e-6 * y * generic(np.ones(x.size))
        here, *beside = (probe(values, y + move, 1 + floor.size) for move in (0, shake, -shake))
        blur = np.fmax(*np.abs(beside - here))  # from an error in the direction's sixth digit
        if not (np.where(floor == 0, here[1:], np.abs(here[1:])) <= 1e-4 * blur[1:]).all():
            return k > max(first + 2, 14)  # past the horizon a curved set may leave the ray
        if here[0] == -np.inf or np.abs(y).max() > FAR:
            return k > first + 2 or here[0] == -np.inf
        least = (1 - 1e-6) * fall - 4 * EPS * abs(height) if k > max(first + 1, 6) else 0
        if not (fall := height - here[0]) > max(least, 0):
            # In a narrow valley the ray meets a wall at last. But a sum of squares, too, may fall
            # for a long way, though never by more than its own value.
            return lost and k > 6 and origin - height > 10 * abs(origin)
        height, lost = here[0], bool(blur[0] > fall)
    return True
