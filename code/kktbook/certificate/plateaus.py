"""Tell a function that is flat from one that only rounding has made level.

Both max(0, 1 − x)² at 3 and 1 + e⁻ˣ at 50 are level as computed, but they leave that level
differently. The first rises as a power of the distance from an edge. The second has no edge.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from kktbook.arrays import Array
from kktbook.certificate.expansion import ROUNDING
from kktbook.certificate.outcomes import Exact
from kktbook.derivatives import mixture

LADDER = 4.0 ** np.arange(-15, 21)  # the distances tried, from 10⁻⁹ to 10¹² lengths of x


def is_plateau(exact: Exact) -> bool:
    """Whether rounding hides a slope in a direction whose curvature is not plainly positive."""
    if not (flat := exact.model.face(exact.priced).flat).size:
        return False
    # If a mixture of these directions is level for ever, as in a singular problem, so is each.
    move = exact.stretched(mixture(flat))
    if _edge(exact, move) == _edge(exact, -move) == np.inf:
        return _saturates(exact, move, (np.inf, np.inf))
    return not all(_is_sound(exact, exact.stretched(direction)) for direction in flat.T)


def _is_sound(exact: Exact, move: Array) -> bool:
    """Whether L leaves its level along a line as it would from a true stationary point."""
    edges = _edge(exact, move), _edge(exact, -move)
    if max(edges) < 1e-6:  # the values fix x to six digits
        return True
    if _saturates(exact, move, edges):
        return False
    reaches, inside = [], True
    for rise, edge in zip((exact.rise(move), exact.rise(-move)), edges, strict=True):
        least = abs(rise(edge * (1 + 1e-13))) if edge < np.inf else np.nan
        if np.isnan(least):  # level as far as it is defined
            reaches.append(edge)
            continue
        first, second, third = (_crossing(rise, k * least) for k in (4, 100, 2500))
        # For the power p of a distance this factor is 25^(−1/p), under 3/4 up to p = 11. For an
        # exponential it is 1, for a Gaussian nearly 1, and for 1/x more.
        if not 0 < (factor := (second - first) / (third - second)) < 0.75:
            return False
        # The power starts where a geometric series puts it. If that is well ahead of x, L must be
        # level up to there, or an error in the direction could be hiding a tail.
        if first - (second - first) * factor / (1 - factor) < first / 10:
            inside = False
        elif least > 1e6 * (exact.value_rounding or least):
            return False
        reaches.append(third)
    # 1 + x⁸ is level up to 0.01. Only a given gradient, or symmetry, can place x in the middle.
    given = not exact.at.estimation_error(exact.multipliers) @ np.abs(move)
    return inside or given or abs(reaches[0] - reaches[1]) < 1e-5


def _edge(exact: Exact, move: Array) -> float:
    """Return the least t at which L(x + t·move) differs from L(x) by more than errors explain."""
    curvature, length = exact.model.curvature, np.abs(move)
    # The direction is wrong by 1e-3 at most, as the other curvatures are known to three digits.
    bend = length @ (1e-3 * curvature.error + ROUNDING * np.abs(curvature.matrix)) @ length
    noise = exact.value_rounding + exact.scatter(move, 0)
    return _crossing(exact.rise(move), noise, float(exact.rounding @ length), float(bend))


def _crossing(
    rise: Callable[[float], float], level: float, slope: float = 0, bend: float = 0
) -> float:
    """Return the least t at which |rise| passes level + slope·t + bend·t², by bisection."""

    def is_past(t: float) -> bool:
        return not abs(rise(t)) <= level + slope * t + bend * t**2

    low, high = 0.0, next(filter(is_past, LADDER), np.float64(np.inf))
    for _ in range(50 if high < np.inf else 0):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return high


def _saturates(exact: Exact, move: Array, edges: tuple[float, float]) -> bool:
    """Whether L has a term that has died away, as a Gaussian well has far from its centre.

    Such a term underflows. It is also finite at ±inf and not at NaN, whereas a variable that L
    does not contain is harmless at both, and 0·x at neither.
    """
    rise, flags = exact.rise(move), []
    # Far from x, a term that is alive at x may underflow harmlessly, as inside logsumexp.
    alive = np.diag(exact.model.curvature.matrix)[move != 0].any()
    with np.errstate(under="call", call=lambda *_: flags.append("underflow")):
        for sign, edge in zip((1, -1), edges, strict=True):
            rise(0 if alive else sign * min(edge / 2, 1e3))
    with suppress(Exception):  # a function may refuse inf or NaN in any way
        if np.isfinite([rise(np.inf), rise(-np.inf)]).all() and np.isnan(rise(np.nan)):
            return True
    return bool(flags)
