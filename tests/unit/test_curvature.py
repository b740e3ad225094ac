"""A KKT point is named a minimum, a maximum or a saddle only when it is one."""

import numpy as np
import pytest

from kktbook import Problem, certify


def form(*rows):
    return lambda x: x @ np.array(rows) @ x


@pytest.mark.parametrize(
    ("f", "g", "h", "minimum", "words"),
    [
        (form([1, 0], [0, 2]), [], [], True, "a local minimum"),
        (form([-1, 0], [0, -2]), [], [], False, "a local maximum"),
        (form([0, 1], [0, 0]), [], [], False, "a saddle"),
        (form([-1, 0], [0, 0]), [], [], False, "no minimum"),
        (form([0, -1], [0, 0]), [], [sum], True, "a local minimum"),
        (form([1, 2], [2, 1]), [lambda x: -x], [], True, "a local minimum"),  # on the cone only
        (form([1, -2], [-2, 1]), [lambda x: -x], [], False, "a saddle"),
        (lambda x: x[1] - x[0] ** 2, [lambda x: 2 * x[0] ** 2 - x[1]], [], True, "a local minimum"),
        (lambda x: x[1] - x[0] ** 2, [lambda x: x[0] ** 2 / 2 - x[1]], [], False, "a saddle"),
        (lambda x: x[0] ** 3 + x[1] ** 2, [], [], None, "need not be a minimum"),
        (lambda x: x[1] ** 2 - x[0] ** 4, [], [], None, "need not be a minimum"),
        (lambda x: (x[0] * x[1]) ** 2, [], [], None, "need not be a minimum"),  # and no saddle
        (lambda x: -x @ x, [lambda x: x @ x], [], None, "need not be a minimum"),  # one point
        (lambda x: -x @ x, [lambda x: (x @ x) ** 2], [], None, "need not be a minimum"),
    ],
)
@pytest.mark.parametrize("units", [(1, 1), (1e-6, 1e6)])
def test_the_origin(f, g, h, minimum, words, units):
    def scaled(function):
        return lambda z: function(z / np.array(units))

    found = certify(Problem(scaled(f), map(scaled, g), map(scaled, h)), [0, 0])
    assert found.ok
    assert found.local_minimum is minimum
    assert words in found.verdict


@pytest.mark.parametrize("x", [0, -1, 2])
def test_optimal_is_withheld_where_curvature_contradicts_convexity(x):
    hill = Problem(lambda x: -x @ x, lambda x: [-1 - x[0], x[0] - 2], convex=True)
    found = certify(hill, x)
    assert found.ok
    assert "Optimal" not in found.verdict
    assert "declared convex, but" in found.verdict
    assert found.local_minimum is (x != 0)


def test_a_minimum_of_value_0_away_from_the_origin():
    himmelblau = Problem(lambda x: (x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2)
    assert certify(himmelblau, [3, 2]).local_minimum


@pytest.mark.parametrize("seed", range(30))
def test_the_critical_cone_against_sampling(seed):
    rng = np.random.default_rng(seed)
    Q = rng.normal(size=(3, 3)) + np.eye(3)
    samples = rng.dirichlet(np.full(3, 0.4), 20_000)
    least = np.sum(samples @ Q * samples, axis=1).min()
    found = certify(Problem(lambda x: x @ Q @ x, lambda x: -x), np.zeros(3))
    assert found.local_minimum == (least > 0)


@pytest.mark.parametrize(
    "f",
    [
        lambda x: x[0] ** 3,
        lambda x: -(x[0] ** 4),
        lambda x: round(np.cosh(x[0] - 2), 2) + x[0] ** 2,  # least near 0.75
    ],
)
def test_optimal_is_withheld_where_values_nearby_are_lower(f):
    assert "Optimal" not in certify(Problem(f, convex=True), 0).verdict


@pytest.mark.parametrize("spare", [0.3, 0.1, 1e-2, 1e-3])
def test_lower_values_beyond_a_pole_do_not_count(spare):
    delay = Problem(lambda x: np.sum(x / (1 - x)), (), lambda x: x.mean() - 1 + spare, convex=True)
    assert certify(delay, [1 - spare] * 3).verdict.startswith("Optimal")


def test_lower_values_beyond_a_constraint_do_not_count():
    cubic = Problem(lambda x: x**3 - 0.03 * x, lambda x: -x, convex=True)
    shifted = Problem(lambda x: cubic.f(x - 5), lambda x: 5 - x, convex=True)
    assert certify(shifted, 5.1).verdict.startswith("Optimal")


@pytest.mark.parametrize("seed", range(24))
def test_higher_mixed_terms_do_not_change_the_kind_of_point(seed):
    rng = np.random.default_rng(seed)
    upper, centre = np.triu(rng.uniform(-3, 3, (3, 3)), 1), rng.integers(-3, 4, 3)
    hessian = upper + upper.T + np.diag(rng.uniform(1, 6, 3))
    coupling = rng.integers(-4, 5, (3, 3)) * (1 - np.eye(3))

    def f(x):
        d = x - centre
        return d @ hessian @ d / 2 + d ** (2 + seed % 2) @ coupling @ d

    assert certify(Problem(f), centre).local_minimum == (np.linalg.eigvalsh(hessian)[0] > 0)
