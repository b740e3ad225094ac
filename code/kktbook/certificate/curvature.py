"""What second derivatives say about an exact KKT point: a minimum, a maximum or a saddle."""

from itertools import product
from typing import Literal

import numpy as np

from kktbook.arrays import Array
from kktbook.certificate.hessians import is_affine
from kktbook.certificate.outcomes import Exact
from kktbook.derivatives import differentiate

Shape = Literal["minimum", "maximum", "saddle", "no minimum", "undecided"]
MOST_WEAK = 8  # the critical cone has 2ᵏ faces when k active inequalities have no price


def _signs(exact: Exact, basis: Array) -> tuple[Array, Array]:
    """Return the sign of each curvature of L in a subspace (0 if in doubt), and its direction."""
    values, errors, directions = exact.model.bends(basis)
    return np.sign(values) * (np.abs(values) > 4 * errors), directions


def _confirmed(exact: Exact, sign: int, direction: Array) -> bool:
    """Whether the values of L along a direction show a curvature of that sign, as they should."""
    rise = exact.rise(exact.stretched(direction))
    # From t = 1, so that the rounding of x is allowed for.
    bend, error, _ = differentiate(lambda t: exact.at.values[:1] + rise(t[0] - 1), np.ones(1), 2)
    return bool(sign * bend > 2 * error)


def is_convex_here(exact: Exact) -> bool:
    """Whether L curves down in no direction at all, as it cannot in a convex problem."""
    if not exact.model.hessian.any():
        return True
    signs, directions = _signs(exact, np.eye(exact.at.x.size))
    return not any(_confirmed(exact, -1, each) for each in directions.T[signs < 0][:1])


def shape(exact: Exact) -> Shape:
    """Test the curvature of L on the critical cone.

    The cone's directions keep to each constraint that has a price, and do not cross an active one
    that has none. The least curvature on it belongs to an eigenvector of one of its faces.
    """
    model, at, strong = exact.model, exact.at, exact.priced
    weak, tangent = np.flatnonzero(at.active & ~strong), model.face(strong).along
    if (np.abs(tangent[model.curvature.missing > 0]) > 1e-9).any():
        return "undecided"
    found, directions = _signs(exact, tangent)
    if (found > 0).all():
        sure = all(_confirmed(exact, 1, weakest) for weakest in directions.T[:1])
        return "minimum" if sure else "undecided"
    signs, every = set(), weak.size <= MOST_WEAK
    for chosen in product([False, True], repeat=weak.size) if every else [[True] * weak.size]:
        held = strong.copy()
        held[weak] = chosen
        found, directions = _signs(exact, model.face(held).along)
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
