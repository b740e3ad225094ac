"""A function that is level only through rounding has no KKT point there. A flat one does."""

import math

import numpy as np
import pytest
from scipy.special import logsumexp

from kktbook import Problem, certify

ROWS = np.array([[1, 2], [2, 1], [3, 0.5], [1, -0.5]])  # labels times features, and separable
TIED = np.array([[1, -1], [-1, 1], [-2, 2], [1, 2], [2, 1]])  # separable but for three ties


def logistic(rows, constant):
    return (
        lambda w: constant + np.logaddexp(0, -rows @ w).sum(),
        lambda w: -np.exp(-np.logaddexp(0, rows @ w)) @ rows,
    )


def well(centre, exp=np.exp):
    return (
        lambda x: 1 - exp(-(x - centre) @ (x - centre)),
        lambda x: 2 * (x - centre) * exp(-(x - centre) @ (x - centre)),
    )


def short(x):
    return np.maximum(0, 1 - x)


DECAY = (lambda x: 1 + np.exp(-x), lambda x: -np.exp(-x))
TAILS = {
    **{f"decay at {x}": (DECAY, [x]) for x in (33, 37, 50, 800, 1e6, 1e20)},
    "underflow": ((lambda x: np.exp(-x), DECAY[1]), [800]),
    "cancelled": ((lambda x: np.log(1 + np.exp(-x)), lambda x: 1 / (1 + np.exp(-x)) - 1), [50]),
    "tanh, low": ((np.tanh, lambda x: 1 - np.tanh(x) ** 2), [-30]),
    "tanh, high": ((np.tanh, lambda x: 1 - np.tanh(x) ** 2), [30]),
    "reciprocal": ((lambda x: 1 + 1 / x, lambda x: -1 / x**2), [1e20]),
    "separable": (logistic(ROWS, 1), [100, 10]),
    "separable, far": (logistic(ROWS, 0), [1e4, 10]),
    **{
        f"tied at {x}": (logistic(TIED, 0), x + np.array([-0.5, 0.5]) * 0.756307612615965)
        for x in (10, 30, 500, 1e5)
    },
    "well": (well(0), [10]),
    "well, far": (well(np.array([1e3, -77])), [0, 0]),
    "well, by math.exp": (well(np.array([1e3, -77]), math.exp), [0, 0]),
    "beside a bowl": (
        (lambda x: (x[0] - 1) ** 2 + 1 + np.exp(-x[1]), lambda x: [2 * x[0] - 2, -np.exp(-x[1])]),
        [1, 900],
    ),
    "beside a hinge": (
        (
            lambda x: short(x[0]) ** 2 + short(-x[0] + 5) ** 2 + 1 + np.exp(-x[1]),
            lambda x: [2 * short(5 - x[0]) - 2 * short(x[0]), -np.exp(-x[1])],
        ),
        [3, 900],
    ),
    "behind a hinge": (
        (
            lambda x: 1 + np.exp(-x) + short(x - 44) ** 2,
            lambda x: -np.exp(-x) - 2 * short(x - 44),
        ),
        [50],
    ),
    **{
        f"slanted at {x}": (
            (
                lambda x: (x[0] - x[1]) ** 2 + np.exp(-x.sum()),
                lambda x: 2 * (x - x[::-1]) - np.exp(-x.sum()),
            ),
            [x, x],
        )
        for x in (14, 16, 18, 30, 500)
    },
}
FLATS = {
    "hinge": ((lambda x: short(x) ** 2, lambda x: -2 * short(x)), [3]),
    "hinge and constant": ((lambda x: 7 + short(x) ** 2, lambda x: -2 * short(x)), [3]),
    "plain hinge": ((short, lambda x: -1.0 * (x < 1)), [3]),
    "hinges": (
        (lambda w: short(ROWS @ w) @ short(ROWS @ w), lambda w: -2 * short(ROWS @ w) @ ROWS),
        [5, 1],
    ),
    "constant": ((lambda x: 4, np.zeros_like), [1, 2]),
    "no cost": ((lambda x: np.zeros(2) @ x, np.zeros_like), [1, 2]),
    "absent": ((lambda x: np.cosh(x[0] - 1), lambda x: [np.sinh(x[0] - 1), 0]), [1, 2]),
    "quartic": ((lambda x: (x - 1) ** 4, lambda x: 4 * (x - 1) ** 3), [1]),
    "eighth power": ((lambda x: x**8, lambda x: 8 * x**7), [0]),
    "shift": (
        (lambda x: np.logaddexp(*x) - x.mean(), lambda x: np.exp(x - np.logaddexp(*x)) - 0.5),
        [2, 2],
    ),
}


def verdict(pair, x, given, unit, **rules):
    f, slope = pair
    scaled = (lambda z: f(z / unit), lambda z: np.array(slope(z / unit)) / unit)
    problem = Problem(scaled if given else scaled[0], **rules, convex=True)
    return certify(problem, unit * np.array(x, float))


@pytest.mark.parametrize("name", FLATS)
@pytest.mark.parametrize(("given", "unit"), [(True, 1e-6), (True, 1e6), (False, 1), (False, 1e6)])
def test_a_flat_minimum_is_certified(name, given, unit):
    assert verdict(*FLATS[name], given, unit).verdict.startswith("Optimal")


def test_the_edge_of_a_flat_minimum():
    assert verdict(FLATS["hinge"][0], [1], True, 1).ok


def test_a_minimum_without_curvature_on_a_curved_constraint():
    road = Problem(lambda v: v @ v, equalities=lambda v: 1 - v[0] ** 2 / 2 - v[1])
    assert certify(road, [0, 1]).ok


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("given", [False, True])
class TestInAnyUnits:
    @pytest.mark.parametrize("name", TAILS)
    def test_a_tail_is_refused(self, name, given, unit):
        found = verdict(*TAILS[name], given, unit)
        assert not found.ok
        assert not found.near

    @pytest.mark.parametrize("x", [50, 800])
    def test_a_bound_with_no_price_does_not_hide_a_tail(self, x, given, unit):
        assert not verdict(DECAY, [x], given, unit, inequalities=lambda z: x - z / unit).ok

    @pytest.mark.parametrize("x", [31, 34, 50])
    def test_a_tail_along_a_constraint(self, x, given, unit):
        pair = (lambda x: np.exp(-x[0]) + x.sum(), lambda x: [1 - np.exp(-x[0]), 1])
        assert not verdict(pair, [x, -x], given, unit, inequalities=lambda z: -z.sum()).ok

    def test_a_tail_in_a_constraint(self, given, unit):
        above = (lambda z: 1 + np.exp(-z[0] / unit) - z[1] / unit,)
        pair = (lambda x: x[1], lambda x: [0, 1])
        assert not verdict(pair, [50, 1], given, unit, inequalities=above).ok

    @pytest.mark.parametrize("power", [4, 6, 8])
    @pytest.mark.parametrize("error", [1e-5, 1e-4, 1e-3, 1e-2])
    def test_a_point_beside_a_very_flat_minimum(self, power, error, given, unit):
        pair = (lambda x: 1 + (x - 1) ** power, lambda x: power * (x - 1) ** (power - 1))
        assert not verdict(pair, [1 + error], given, unit).ok


def test_the_plateau_is_named():
    assert "level to rounding" in certify(Problem(DECAY[0], convex=True), 50).verdict


def test_softmax_regression_is_flat_along_a_shift_of_every_class():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(60, 2)), np.eye(3)[rng.integers(3, size=60)]

    def loss(w):
        scores = X @ w.reshape(2, 3)
        return logsumexp(scores, axis=1).sum() - np.sum(Y * scores)

    problem = Problem(loss, convex=True)
    assert certify(problem, certify(problem, np.zeros(6)).nearest).verdict.startswith("Optimal")


def test_a_function_may_refuse_infinity():
    def careful(x):
        assert np.isfinite(x).all()
        return (x[0] - 1) ** 2

    assert certify(Problem(careful), [1, 2]).ok
