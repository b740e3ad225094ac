"""Mehrotra's interior-point method for the linear kernel, at O(nd²) a step.

Each margin is asked to reach its ``goal``, and Σαᵢyᵢ to equal ``total``. In classification these
are 1 and 0.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from kktbook.arrays import EPS, Array


class Point(NamedTuple):
    """An iterate, or a step from one. The two 2 × n arrays pair off, α with σ and β with ξ."""

    u: Array  # w, then b
    prices: Array  # α, and β = C − α
    slacks: Array  # the surplus σ = margin + ξ − goal, and ξ


def central_path(
    X: Array, y: Array, C: Array, goal: Array | float = 1.0, total: float = 0.0
) -> Iterator[Point]:
    """Yield iterates whose products, α times σ and β times ξ, fall to zero together."""
    Z = np.vstack([X.T, np.ones(len(y))]) * y  # the margins are u @ Z
    slacks = np.full((2, len(y)), 2 * np.abs(goal).max() or 2.0)
    point = Point(np.zeros(len(Z)), np.array([C, C]) / 2, slacks)
    while True:
        yield point
        products = point.prices * point.slacks
        newton = NewtonSystem(Z, point, goal, total)
        trial = newton.step(-products)  # the predictor aims at τ = 0
        t = longest_step(point, trial)
        second_order = trial.prices * trial.slacks
        shrinkage = 1 - t + t**2 * second_order.sum() / products.sum()
        tau = products.mean() * shrinkage**3
        step = newton.step(tau - products - second_order)  # the corrector
        t = 0.99 * longest_step(point, step)
        point = Point(*(old + t * d for old, d in zip(point, step, strict=True)))


class NewtonSystem:
    """The KKT conditions, linearised at a point and reduced to d + 1 equations."""

    def __init__(self, Z: Array, point: Point, goal: Array | float = 1, total: float = 0) -> None:
        u, (alpha, _), (sigma, xi) = point
        self.Z, self.prices = Z, point.prices
        self.ratio = point.slacks / point.prices
        self.theta = 1 / (self.ratio[0] + self.ratio[1])
        E = np.append(np.ones(len(u) - 1), 0)  # w is penalised and b is not
        self.stationarity = Z @ alpha - E * u
        self.stationarity[-1] -= total
        self.feasibility = goal - u @ Z - xi + sigma
        root = Z * np.sqrt(self.theta)
        M = root @ root.T  # the only O(nd²) line
        guard = (8 + len(u)) * EPS * M.diagonal()  # against rounding error
        M.flat[:: len(u) + 1] += E + guard
        self.factor, _ = dpotrf(M)

    def step(self, wanted: Array) -> Point:
        """Return the step that changes the products by ``wanted``, to first order."""
        g = wanted / self.prices
        h = self.feasibility + g[0] - g[1]
        du, _ = dpotrs(self.factor, self.stationarity + self.Z @ (self.theta * h))
        d_alpha = self.theta * (h - du @ self.Z)
        d_prices = np.array([d_alpha, -d_alpha])
        return Point(du, d_prices, g - self.ratio * d_prices)


def longest_step(point: Point, step: Point) -> float:
    """Return the largest t ≤ 1 for which no price and no slack turns negative."""
    return -1 / min((step.prices / point.prices).min(), (step.slacks / point.slacks).min(), -1)
