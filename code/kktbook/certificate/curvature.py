"""What second derivatives say about an exact KKT point: a minimum, a maximum or a saddle."""

from itertools import product
from typing import Literal

import numpy as np

from kktbook.arrays import Array, Mask
from kktbook.certificate.hessians import is_affine
from kktbook.certificate.outcomes import Exact
from kktbook.derivatives import differentiate, mixture

Shape = Literal["minimum", "maximum", "saddle", "no minimum", "undecided"]
MOST_WEAK = 8  # the critical cone has 2ᵏ faces when k active inequalities have no price


def _signs(exact: Exact, held: Mask) -> tuple[Array, Array]:
    """Return the sign of each curvature of L on a face (0 if in doubt), and its direction."""
    face = exact.model.face(held)
    return np.sign(face.bends) * (np.abs(face.bends) > 4 * face.errors), face.directions


def _confirmed(exact: Exact, sign: int, direction: Array) -> bool:
    """Whether the values of L along a direction show a curvature of that sign, as they should."""
    rise = exact.rise(exact.stretched(direction))
    # From t = 1, so that the rounding of x is allowed for.
    bend, error, _ = differentiate(lambda t: exact.at.values[:1] + rise(t[0] - 1), np.ones(1), 2)
    return bool(sign * bend > 2 * error)


def is_convex_here(exact: Exact) -> bool:
    """Whether L neither curves down nor is lower nearby, as it cannot in a convex problem."""
    if exact.model.hessian.any():
        signs, directions = _signs(exact, np.zeros(exact.at.c.size, bool))
        if any(_confirmed(exact, -1, each) for each in directions.T[signs < 0][:1]):
            return False
    tangent = exact.model.face(exact.at.active).along
    return not (tangent.size and any(_falls(exact, sign * mixture(tangent)) for sign in (1, -1)))


def _falls(exact: Exact, direction: Array) -> bool:
    """Whether L is lower along a line, as it is for x³ at 0."""
    at, move, last = exact.at, exact.stretched(direction), np.inf
    rise = exact.rise(move)
    for t in 2.0 ** np.arange(-14, 0):
        height, noise = rise(t), exact.value_rounding + 4 * t * exact.rounding @ np.abs(move)
        if height < -noise and height < -noise - exact.scatter(move, 0) - exact.scatter(move, t):
            return bool((at.problem.constraints(at.x + t * move)[~at.active] <= 0).all())
        # Growth faster than t² may lead to a pole, beyond which 1/x need not be convex.
        if not height <= 4.5 * max(last, 0) + noise:
            break
        last = height
    return False


def shape(exact: Exact) -> Shape:
    """Test the curvature of L on the critical cone.

    The cone's directions keep to each constraint that has a price, and do not cross an active one
    that has none. The least curvature on it belongs to an eigenvector of one of its faces.
    """
    model, at, strong = exact.model, exact.at, exact.priced
    weak, tangent = np.flatnonzero(at.active & ~strong), model.face(strong).along
    if (np.abs(tangent[model.curvature.missing > 0]) > 1e-9).any():
        return "undecided"
    found, directions = _signs(exact, strong)
    if (found > 0).all():
        sure = all(_confirmed(exact, 1, weakest) for weakest in directions.T[:1])
        return "minimum" if sure else "undecided"
    signs, every = set(), weak.size <= MOST_WEAK
    for chosen in product([False, True], repeat=weak.size) if every else [[True] * weak.size]:
        held = strong.copy()
        held[weak] = chosen
        found, directions = _signs(exact, held)
        crossing = model.normals[weak] @ directions
        inside = (crossing <= 1e-9).all(axis=0) | (crossing >= -1e-9).all(axis=0)
        if not all(_confirmed(exact, -1, each) for each in directions.T[inside & (found < 0)][:1]):
            return "undecided"
        # A repeated eigenvalue may have an eigenvector in the cone; then a smaller face has it too.
        signs |= set(found[inside])
    if -1 not in signs:
        return "minimum" if every and signs <= {1} else "undecided"
    # Negative curvature rules out a minimum if the active constraints are affine or independent.
    if model.face(at.active).rows.size < at.active.sum():
        slopes = at.normals[at.active], at.errors[1:][at.active]
        if not is_affine(lambda x: at.problem.constraints(x)[at.active], at.x, *slopes):
            return "undecided"
    if 1 in signs or (strong & at.signed).any():
        return "saddle"
    return "maximum" if every and signs == {-1} else "no minimum"
