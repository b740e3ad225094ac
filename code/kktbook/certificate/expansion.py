"""A problem near one point: values and derivatives, the rounding in each, and natural units."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lstsq
from scipy.optimize import nnls

from kktbook.arrays import EPS, Array, Indices, Mask, ratio
from kktbook.certificate.hessians import Map, hessian
from kktbook.derivatives import generic, probe
from kktbook.problem import Problem

ROUNDING = 16 * EPS  # of a sum, relative to the sizes of its terms: each carries a few roundings


class Curvature(NamedTuple):
    """The Hessian of the Lagrangian, with 0 for each entry that does not exist."""

    matrix: Array
    error: Array
    of_constraints: Array  # the part that the multipliers bring
    missing: Mask  # for each variable, whether a second derivative does not exist


@dataclass(frozen=True)
class Expansion:
    """The values and slopes at ``x``. Row 0 is f, then come each g and each h."""

    problem: Problem
    x: Array
    values: Array
    slopes: Array
    errors: Array  # of the slopes that were estimated
    ends: Indices  # where each function's rows end

    @property
    def gradient(self) -> Array:
        return self.slopes[0]

    @property
    def c(self) -> Array:
        """The constraints' values."""
        return self.values[1:]

    @cached_property
    def normals(self) -> Array:
        """The constraints' gradients. One that may be 0, or does not exist, is 0: no price."""
        known = (np.abs(self.slopes) > self.errors).any(axis=1, keepdims=True)
        return np.where(known & np.isfinite(self.slopes).all(1, keepdims=True), self.slopes, 0)[1:]

    @cached_property
    def signed(self) -> Mask:
        """Which constraints are inequalities."""
        return np.arange(self.c.size) < self.ends[len(self.problem.inequalities)] - 1

    @cached_property
    def violations(self) -> Array:
        return np.where(self.signed, np.maximum(self.c, 0), np.abs(self.c))

    @property
    def defined(self) -> bool:
        """Whether every value is finite, and the objective has a gradient."""
        return all(np.isfinite(part).all() for part in (self.x, self.values, self.gradient))

    def moved_to(self, x: Array) -> "Expansion | None":
        """Expand the same problem at another point, unless that is outside its domain."""
        try:
            other = expand(self.problem, x)
        except (ArithmeticError, ValueError):
            return None
        return other if other.defined else None

    def pushes(self, multipliers: Array) -> Array:
        """Return the size of each constraint's term in each entry of ∇L."""
        return np.abs(multipliers[:, None] * self.normals)

    def forces(self, multipliers: Array) -> Array:
        """Return the size of the terms that should cancel in each entry of ∇L."""
        return np.abs(self.gradient) + np.abs(multipliers) @ np.abs(self.normals)

    def imbalance(self, multipliers: Array) -> Array:
        """Return ∇L."""
        return self.gradient + multipliers @ self.normals

    def estimation_error(self, multipliers: Array) -> Array:
        """Return the error in ∇L from the gradients that were estimated."""
        used = np.flatnonzero(multipliers)
        return self.errors[0] + np.abs(multipliers[used]) @ self.errors[used + 1]

    def imbalance_error(self, multipliers: Array) -> Array:
        """Return the error in ∇L from adding its terms, and from estimating them."""
        return ROUNDING * self.forces(multipliers) + 2 * self.estimation_error(multipliers)

    @cached_property
    def c_jitter(self) -> Array:
        return jitter(self.problem.constraints, self.x, self.c, self.normals)

    @cached_property
    def c_rounding(self) -> Array:
        """How far from 0 rounding can leave a constraint. It is measured only if that matters."""
        modelled = ROUNDING * np.abs(self.normals) @ np.abs(self.x)
        reach = 1e-6 * np.abs(self.normals) @ np.maximum(1, np.abs(self.x))
        in_doubt = (np.abs(self.c) > modelled) & (~self.signed | (self.c > -reach))
        return modelled + self.c_jitter if in_doubt.any() else modelled

    @cached_property
    def active(self) -> Mask:
        """The equalities, and the inequalities with no slack beyond rounding."""
        return ~self.signed | (self.c >= -self.c_rounding)

    @property
    def feasible(self) -> bool:
        return bool((self.violations <= self.c_rounding).all())

    def curvature(self, multipliers: Array) -> Curvature:
        """Return the second derivatives of the Lagrangian."""
        functions, weights = self.problem.functions, np.append(1, multipliers)
        total, error, bent = np.zeros((3, self.x.size, self.x.size))
        for function, start, end in zip(functions, [0, *self.ends], self.ends, strict=False):
            if weights[rows := slice(start, end)].any():
                known = weights[rows], self.slopes[rows], self.errors[rows]
                part, doubt = hessian(function, self.x, *known)
                total, error, bent = total + part, error + doubt, bent + part * (start > 0)
        exists = np.isfinite(total + error)
        total, error, bent = (np.where(exists, each, 0) for each in (total, error, bent))
        return Curvature(total, error, bent, ~np.diag(exists))

    def units(self, hessian: Array | None = None) -> Array:
        """Return a unit for each variable, in which the entries of each gradient are most alike.

        This is a least-squares fit of log |entry| by a term for its row and one for its column,
        so a change of the user's units changes the result by just that factor. Units serve only
        the linear algebra: no verdict depends on them.
        """
        bends = np.zeros(self.x.size) if hessian is None else np.sqrt(np.abs(np.diag(hessian)))
        sizes = np.vstack([bends, np.abs(self.slopes) * (np.abs(self.slopes) > 2 * self.errors)])
        present = (sizes > 0) & (sizes < np.inf)
        # Curvature is the best guide, and ∇f the worst, as its entries may be near 0 by chance.
        weights = present * np.append([1e2, 1e-3], np.ones(self.c.size))[:, None]
        rows = present.sum(axis=1) > 1
        weights, logs = weights[rows], np.log2(np.where(present, sizes, 1)[rows])
        shares = weights / weights.sum(axis=1, keepdims=True)
        normal = np.diag(weights.sum(axis=0) + 1e-9) - weights.T @ shares
        target = (weights * ((shares * logs).sum(axis=1, keepdims=True) - logs)).sum(axis=0)
        return np.exp2(np.round(np.linalg.solve(normal, target)))

    def fit(self, multipliers: Array, unknown: Mask, weights: Array) -> Array:
        """Choose the ``unknown`` multipliers, with μ ≥ 0, to make weights·∇L least."""
        fitted = np.where(unknown, 0, multipliers)
        target = -self.imbalance(fitted) * weights
        normals, signed = self.normals[unknown] * weights, self.signed[unknown]
        if not (normals.size and 0 < (size := np.abs(target).max()) < np.inf):
            return fitted
        norms = np.abs(normals).max(axis=1)
        columns, target = ratio(normals.T, norms), target / size
        found = lstsq(columns, target, cond=1e-13, lapack_driver="gelsy")[0]
        if (found[signed] < -1e-13).any():
            both = nonnegative_fit(np.hstack([columns, -columns[:, ~signed]]), target)
            found = both[: signed.size]
            found[~signed] -= both[signed.size :]
        found[np.abs(found) <= 1e-13] = 0  # the noise of the fit
        fitted[unknown] = ratio(found * size, norms)
        return fitted


def nonnegative_fit(columns: Array, target: Array) -> Array:
    """Return the z ≥ 0 for which columns @ z is nearest to ``target``."""
    return nnls(columns, target, maxiter=100 * columns.shape[1])[0]


def jitter(function: Map, x: Array, centre: Array, jacobian: Array) -> Array:
    """Measure rounding that the slopes do not reveal, as in eˣ − 1 near 0.

    Over the shortest step that an output can follow, what its slope does not explain is noise.
    """
    noise, waiting = np.zeros(centre.size), jacobian.any(axis=1)
    for step in np.outer(2.0 ** np.array([-44, -32, -20]), generic(x)):
        if not waiting.any():
            break
        misfit = np.zeros(centre.size)
        for t in (1, 0.7, 0.3):
            ahead, behind = x + t * step, x - t * step
            rise = probe(function, ahead, centre.size) - probe(function, behind, centre.size)
            misfit = np.maximum(misfit, np.abs(rise - jacobian @ (ahead - behind)))
        follows = waiting & (misfit < 0.01 * np.abs(jacobian) @ np.abs(step))
        noise[follows], waiting = 4 * misfit[follows], waiting & ~follows
    return noise


def expand(problem: Problem, x: Array) -> Expansion:
    """Evaluate and differentiate every function of the problem at ``x``."""
    functions = problem.functions
    values = [np.array([problem.f(x)]), *(function(x) for function in functions[1:])]
    slopes, errors = zip(*(function.jacobian_and_error(x) for function in functions), strict=True)
    ends = np.cumsum([part.size for part in values])
    return Expansion(problem, x, np.concatenate(values), np.vstack(slopes), np.vstack(errors), ends)
