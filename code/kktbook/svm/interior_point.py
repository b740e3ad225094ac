"""Mehrotra's interior-point method for the linear kernel, at O(nd²) a step."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from kktbook.arrays import Array
from kktbook.svm.certificate import EPS


class Point(NamedTuple):
    """An iterate, or a step from one. Entries of the two 2 × n arrays pair off, α·s and β·ξ."""

    u: Array  # w, then b
    prices: Array  # α, and β = C − α
    slacks: Array  # the surplus s = margin + ξ − 1, and ξ


def central_path(X: Array, y: Array, C: Array) -> Iterator[Point]:
    """Yield iterates in which the products αᵢsᵢ and βᵢξᵢ fall to zero together."""
    Z = np.vstack([X.T, np.ones(len(y))]) * y  # the margins are u @ Z
    point = Point(np.zeros(len(Z)), np.array([C, C]) / 2, np.full((2, len(y)), 2.0))
    while True:
        yield point
        products = point.prices * point.slacks
        newton = NewtonSystem(Z, point)
        trial = newton.step(-products)  # the predictor aims at τ = 0
        t = longest_step(point, trial)
        second_order = trial.prices * trial.slacks
        shrinkage = 1 - t + t**2 * second_order.sum() / products.sum()
        tau = products.mean() * shrinkage**3
        step = newton.step(tau - products - second_order)  # the corrector
        t = 0.99 * longest_step(point, step)
        point = Point(*(value + t * change for value, change in zip(point, step, strict=True)))


class NewtonSystem:
    """The linearised KKT conditions at a point, reduced to d + 1 equations and factorised."""

    def __init__(self, Z: Array, point: Point) -> None:
        u, (alpha, _), (s, xi) = point
        self.Z, self.prices, self.ratio = Z, point.prices, point.slacks / point.prices
        self.D = 1 / (self.ratio[0] + self.ratio[1])
        E = np.append(np.ones(len(u) - 1), 0)  # w is penalised and b is not
        self.stationarity = Z @ alpha - E * u
        self.feasibility = 1 - u @ Z - xi + s
        root = Z * np.sqrt(self.D)
        M = root @ root.T  # the only O(nd²) line
        M.flat[:: len(u) + 1] += E + (8 + len(u)) * EPS * M.diagonal()  # and a guard
        self.factor, _ = dpotrf(M)

    def step(self, wanted: Array) -> Point:
        """Return the step that changes the products by ``wanted``, to first order."""
        g = wanted / self.prices
        h = self.feasibility + g[0] - g[1]
        du, _ = dpotrs(self.factor, self.stationarity + self.Z @ (self.D * h))
        d_alpha = self.D * (h - du @ self.Z)
        d_prices = np.array([d_alpha, -d_alpha])
        return Point(du, d_prices, g - self.ratio * d_prices)


def longest_step(point: Point, step: Point) -> float:
    """Return the largest t ≤ 1 for which no price and no slack turns negative."""
    return -1 / min((step.prices / point.prices).min(), (step.slacks / point.slacks).min(), -1)
