"""A rounded term has its slope in its jumps, where no gradient shows it."""

import numpy as np
import pytest

from kktbook import Problem, certify

ROUNDINGS = {
    "cents": lambda cost: round(cost, 2),
    "four decimals": lambda cost: round(cost, 4),
    "single": lambda cost: float(np.float32(cost)),
    "single, large": lambda cost: float(np.float32(1e4 + cost)),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("name", ROUNDINGS)
def test_the_minimum_of_the_smooth_term_alone_is_refused(name, given, seed):
    rng = np.random.default_rng(seed)
    size, unit, weight = rng.integers(1, 5), 10.0 ** rng.integers(-2, 4), rng.uniform(0.1, 3)
    start, prices = rng.uniform(1, 5, size) * (seed % 3 > 0), rng.uniform(2, 5, size)
    power = 1 + seed % 2

    def f(z):
        return ROUNDINGS[name](20 - prices @ z / unit) + weight * np.sum(
            (z / unit - start) ** power
        ) / (2 * power)

    def slope(z):  # as automatic differentiation gives it, with 0 for the rounded term
        return weight * (z / unit - start) ** (power - 1) / (2 * unit)

    bounds = [lambda z: start - z / unit] if power == 1 else []
    assert f(unit * (start + 0.5)) < f(unit * start)
    assert not certify(Problem((f, slope) if given else f, bounds, convex=True), unit * start).ok


def test_the_jumps_are_named():
    problem = Problem(lambda x: round(3 * x[0], 2) + (x[0] - 2) ** 2)
    assert "in jumps" in certify(problem, 2).verdict


def test_a_price_break_does_not_spoil_a_minimum():
    orders = Problem(lambda q: 100 / q + q + 5 * (q > 12) + 5 * (q > 25))
    assert certify(orders, 10).local_minimum


@pytest.mark.parametrize("centre", [0, 1e-4, 1])
@pytest.mark.parametrize("unit", [1e-4, 1, 1e4])
def test_cancellation_is_not_taken_for_stairs(centre, unit):
    pair = (
        lambda z: np.cosh(z / unit - centre) - 1,
        lambda z: np.sinh(z / unit - centre) / unit,
    )
    assert certify(Problem(pair), unit * centre).ok
