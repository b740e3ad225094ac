"""One Newton step on the KKT equations, and the choice of the constraints that it holds active."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import qr, solve_triangular

from kktbook.arrays import EPS, Array, Mask, ratio
from kktbook.certificate.expansion import Curvature, Expansion, nonnegative_fit


class Step(NamedTuple):
    move: Array
    multipliers: Array
    exact: bool  # whether it solves the linearised KKT conditions, and is not just a descent
    ray: Array | None = None  # a direction along which the linearised problem falls for ever


class Face:
    """The points at which the ``held`` constraints are active, and the curvatures of L there."""

    def __init__(self, model: "Quadratic", held: Mask) -> None:
        q, r, order = qr(model.normals[held].T, pivoting=True, check_finite=False)
        blur = np.nan_to_num(model.at.errors[1:][held] * model.units / model.norms[held, None])
        rank = (np.abs(np.diag(r)) > 1e-13 + 4 * blur.max(initial=0)).sum()
        self.rows = np.flatnonzero(held)[order[:rank]]  # an independent set of the constraints
        # Their gradients are the columns of across @ triangle, and ``along`` spans the tangents.
        self.across, self.triangle, self.along = q[:, :rank], r[:rank, :rank], q[:, rank:]
        self.bends, vectors = np.linalg.eigh(self.along.T @ model.hessian @ self.along)
        self.directions = self.along @ vectors
        spread = np.abs(self.directions)
        self.errors = 2 * (spread * ((model.curvature.error * model.areas) @ spread)).sum(axis=0)
        self.errors += 8 * EPS * np.abs(model.hessian).sum(axis=1).max()  # of the eigenvalues
        self.flat = self.directions[:, self.bends <= 1e3 * self.errors]  # not plainly curving up


class Quadratic:
    """The problem with L made quadratic and the constraints linear, in natural units."""

    def __init__(self, at: Expansion, curvature: Curvature) -> None:
        self.at, self.curvature = at, curvature
        self.units = at.units(np.abs(curvature.matrix) + np.abs(curvature.of_constraints))
        self.areas = np.outer(self.units, self.units)
        self.hessian, self.gradient = curvature.matrix * self.areas, at.gradient * self.units
        norms = np.linalg.norm(at.normals * self.units, axis=1)
        self.norms = np.where(norms > 0, norms, 1)
        self.normals = at.normals * self.units / self.norms[:, None]
        self.c, self.c_rounding = at.c / self.norms, at.c_rounding / self.norms
        self._faces: dict[bytes, Face] = {}

    def face(self, held: Mask) -> Face:
        if (key := held.tobytes()) not in self._faces:
            self._faces[key] = Face(self, held)
        return self._faces[key]

    def _shortest(self, normals: Array, room: Array) -> tuple[Array, Array] | None:
        """Return the shortest u that keeps normals @ u ≤ room, or = room, and its multipliers.

        The dual of this problem is a least-squares fit with non-negative coefficients.
        """
        equal = ~self.at.signed
        spare = self.c_rounding / 2  # so that constraints that agree but for rounding can all hold
        limits = np.append(room + spare, (spare - room)[equal])
        normals = np.vstack([normals, -normals[equal]])
        norms = np.linalg.norm(normals, axis=1)
        if not (size := np.max(ratio(-limits, norms), initial=0)) > 0:
            return np.zeros(normals.shape[1]), np.zeros(room.size)
        if size == np.inf:  # a violated constraint with no gradient
            return None
        columns = np.vstack([normals.T, limits / size])
        norms = np.linalg.norm(columns, axis=0)
        z = ratio(nonnegative_fit(ratio(columns, norms), -np.eye(len(columns))[-1]), norms)
        if (left := 1 + columns[-1] @ z) < 1e-13:  # 1 / (1 + ‖u / size‖²), or 0 by Farkas' lemma
            return None
        z *= size / left
        multipliers = z[: room.size].copy()
        multipliers[equal] -= z[room.size :]
        return -z @ normals, multipliers

    def _descent(self, reach: float) -> tuple[Array, Array] | None:
        """Minimise a strictly convex copy of the model, whose flat directions move by ``reach``."""
        values, vectors = np.linalg.eigh(self.hessian)
        stiffness = np.linalg.norm(self.gradient) / reach or np.abs(values).max() or 1
        root = vectors / np.sqrt(np.abs(values) + max(stiffness, 1e-13 * np.abs(values).max()))
        free = -root @ (self.gradient @ root)
        found = self._shortest(self.normals @ root, -self.c - self.normals @ free)
        return found and (free + root @ found[0], found[1])

    def _newton(self, held: Mask, descent: Array) -> tuple[Array, Array, Array]:
        """Solve the KKT equations on a face. Where L has no curvature, follow ``descent``."""
        face = self.face(held)
        move = face.across @ solve_triangular(face.triangle, -self.c[face.rows], trans="T")
        values, errors, directions = face.bends, face.errors, face.directions
        curved, slopes = np.abs(values) > errors, (self.gradient + self.hessian @ move) @ directions
        move -= directions[:, curved] @ (slopes[curved] / values[curved])
        left = self.gradient + self.hessian @ move
        multipliers = np.zeros(self.c.size)
        multipliers[face.rows] = solve_triangular(face.triangle, -left @ face.across)
        noise = self.at.imbalance_error(multipliers / self.norms) * self.units
        noise += 16 * EPS * np.abs(self.hessian) @ (np.abs(move) + np.abs(self.at.x) / self.units)
        # A flat direction is known only roughly, so some of the other slopes leak into its own.
        leak = np.abs(slopes[curved] / values[curved]) @ errors[curved]
        flat = directions[:, ~curved & (np.abs(slopes) > leak + noise @ np.abs(directions) / 8)]
        return move, flat @ (descent @ flat), multipliers

    def _excess(self, move: Array) -> Array:
        """Return each linearised constraint's violation after ``move``, beyond rounding."""
        after = self.c + self.normals @ move
        return np.where(self.at.signed, after, np.abs(after)) - self.c_rounding

    def step(self, taken: list[Step]) -> Step | None:
        """Return the next step, or None if the linearised constraints contradict each other."""
        if (repair := self._shortest(self.normals, -self.c)) is None:
            return None
        # The active set is read from a descent that is long beside the violations.
        length = np.linalg.norm(repair[0])
        bend, slope = np.abs(self.hessian).max(), np.linalg.norm(self.gradient)
        size = np.abs(self.at.x / self.units).max()
        growth = 100.0 ** sum(not step.exact for step in taken)  # for each one that fell short
        reach = 1e3 * growth * (length or (slope / bend if bend and slope else size) or 1)
        descent, prices = self._descent(reach) or (repair[0], 0 * self.c)
        move, slide, multipliers = self._newton(~self.at.signed | (prices > 0), descent)
        small = 1e-9 * np.linalg.norm(move + slide)
        signs = multipliers[self.at.signed] >= -1e-9 * np.abs(multipliers).max(initial=0)
        valid = signs.all() and (self._excess(move + slide) <= small).all()
        blocked = self.normals[self.at.signed] @ slide > 1e-9 * np.linalg.norm(slide)
        move, multipliers = (move + slide, multipliers) if valid else (descent, prices)
        # The move holds the constraints only to its own rounding, which may be far above theirs.
        if mend := self._shortest(self.normals, -self.c - self.normals @ move):
            move = move + mend[0]
        ray = slide * self.units if valid and slide.any() and not blocked.any() else None
        return Step(move * self.units, multipliers / self.norms, valid and not slide.any(), ray)
