"""The numerical dual function against closed forms."""

import warnings
from itertools import count

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.optimize import linprog

from kktbook.duality import dual_function
from kktbook.examples import six_points
from kktbook.problem import Problem
from kktbook.solution import NotCertifiedWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("mu", [0, 0.5, 1.6, 4])
def test_half_plane(mu, unit):
    problem = Problem(lambda x: unit * (x @ x), lambda x: 4 - x[0] - 2 * x[1], convex=True)
    found = dual_function(problem, mu * unit, start=[3, -1]) / unit
    assert found == pytest.approx(4 * mu - 1.25 * mu**2, abs=1e-12)


@pytest.mark.parametrize("mu", [0, 1e-9, 1, 1000])
def test_dual_that_is_never_maximised(mu):
    found = dual_function(Problem(sum, lambda x: x**2, convex=True), mu, start=0)
    assert found == pytest.approx(-0.25 / mu if mu else -np.inf)


@pytest.mark.parametrize(
    ("f", "infimum"),
    [
        (lambda x: np.exp(-x), 0),
        (lambda x: x**-0.5, 0),
        (lambda x: -np.log(x), -np.inf),
        (lambda x: -np.sqrt(x), -np.inf),
        (lambda x: 1e-9 * x, -np.inf),
        (lambda x: x * np.log(x), -1 / np.e),
    ],
)
def test_infimum_attained_or_not(f, infimum):
    assert dual_function(Problem(f, convex=True), start=1) == pytest.approx(infimum, abs=1e-7)


def test_affine_lagrangian_is_finite_only_where_its_slope_cancels():
    problem = Problem(lambda x: 0.3 * x, equalities=lambda x: 1 - 3 * x, convex=True)
    assert dual_function(problem, nu=0.1, start=5) == pytest.approx(0.1)
    assert dual_function(problem, nu=0.1001, start=5) == -np.inf


@pytest.mark.parametrize(("first", "value"), [(0.25, 0.25), (0.26, -np.inf), (3, -np.inf)])
def test_svm_dual_needs_balanced_multipliers(first, value):
    X, y = six_points()
    problem = Problem(
        lambda v: v[:2] @ v[:2] / 2, lambda v: 1 - y * (X @ v[:2] + v[2]), convex=True
    )
    found = dual_function(problem, [first, 0, 0, 0.25, 0, 0], start=[0, 0, 0])
    assert found == pytest.approx(value)


@pytest.mark.parametrize("with_gradient", [False, True])
@pytest.mark.parametrize("tilt", [0, 1e-3, 1])
@pytest.mark.parametrize("seed", range(4))
def test_singular_quadratic_is_bounded_only_if_its_valley_is_level(seed, tilt, with_gradient):
    rng = np.random.default_rng(seed)
    A, z = rng.normal(size=(3, 6)), rng.normal(size=3)
    Q, c = A.T @ A, A.T @ z + tilt * rng.normal(size=6)
    functions = (lambda x: x @ Q @ x / 2 + c @ x, lambda x: Q @ x + c)
    problem = Problem(functions if with_gradient else functions[0], convex=True)
    found = dual_function(problem, start=np.ones(6))
    assert found == pytest.approx(-np.inf if tilt else -z @ z / 2)


@pytest.mark.parametrize(
    ("f", "infimum"),
    [
        (lambda x: x[0] ** 2 + 1e-12 * x[1] ** 2 - x[1], -2.5e11),
        (lambda x: (x[0] - x[1]) ** 2 + 1e-7 * x[1] ** 2 - x[1], -2.5e6),
        (lambda x: np.exp(x[0] - 5000) - x[0] + x[1] ** 2, -4999),
    ],
)
def test_a_distant_minimum_is_not_taken_for_an_endless_valley(f, infimum):
    assert dual_function(Problem(f, convex=True), start=[1, 2]) == pytest.approx(infimum)


def test_a_saddle_is_not_taken_for_the_infimum():
    rectangle = Problem(lambda x: -x[0] * x[1], equalities=lambda x: sum(x) - 10)
    assert dual_function(rectangle, nu=5, start=[5, 5]) == -np.inf


def test_a_local_minimum_is_not_passed_off_as_a_bound():
    with pytest.raises(ValueError, match="convex=True"):
        dual_function(Problem(lambda x: x**4 - 2 * x**2 + x), start=1)


@pytest.mark.parametrize("mu", [-1, np.nan])
def test_bad_multipliers_are_refused(mu):
    with pytest.raises(ValueError, match="at least 0"):
        dual_function(Problem(sum, sum, convex=True), mu, start=0)


def conjugates(rng, n):
    """Convex functions that are not smooth, each with its infimum from a closed form or an LP."""
    a, v, c = rng.normal(size=n), rng.uniform(-1, 1, n), rng.uniform(0.2, 2, n)
    extreme, p = np.clip(2 * v, -1, 1), np.append(rng.dirichlet(np.ones(n - 1)), 0)
    A, sparse = rng.normal(size=(3 * n, n)), a * (rng.random(n) < 0.5)
    residual = np.linalg.lstsq(A.T, np.where(sparse, np.sign(sparse), v))[0]
    slacks = np.hstack([-A, -np.eye(3 * n)]), -np.ones(3 * n)
    bounds = [(None, None)] * n + [(0, None)] * 3 * n
    corner = np.minimum(c, (np.maximum(v, 0) / 1.5) ** 2)
    return {
        "l1": (lambda x: norm(x - a, 1) + v @ x, v @ a),
        "l1, level": (lambda x: norm(x - a, 1) + extreme @ x, extreme @ a),
        "l2": (lambda x: norm(x - a) + v @ x / n, v @ a / n),
        "l2, level": (lambda x: norm(x - a) + v @ x / norm(v), v @ a / norm(v)),
        "max": (lambda x: max(x - a) - p @ x, -p @ a),
        "lasso": (
            lambda x: norm(A @ (x - sparse) - residual) ** 2 / 2 + norm(x, 1),
            residual @ residual / 2 + norm(sparse, 1),
        ),
        "hinge": (
            lambda x: np.maximum(0, 1 - A @ x).sum(),
            linprog(np.repeat([0, 1], [n, 3 * n]), *slacks, bounds=bounds).fun,
        ),
        "not attained": (lambda x: np.exp(-x[0]) + norm((x - a)[1:], 1), 0),
        "edge": (
            lambda x: np.sum(x**1.5 + np.abs(x - c) + (1 - v) * x),
            np.sum(corner**1.5 + c - v * corner),
        ),
    }


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", conjugates(np.random.default_rng(0), 2))
def test_kinks_in_any_units_and_with_offsets(kind, seed):
    rng = np.random.default_rng(seed)
    f, infimum = conjugates(rng, n := int(rng.integers(2, 5)))[kind]
    weight, *units = 10 ** rng.uniform(-6, 6, n + 1)
    shifts = 10 ** rng.uniform(0, 3, n) * (seed % 2)
    problem = Problem(lambda z: weight * f(z / units - shifts), convex=True)
    found = dual_function(problem, start=units * (1 + shifts)) / weight
    loss = 1e-6 if kind == "l2, level" else 1e-8  # a valley with curved sides costs most digits
    assert infimum - loss * (1 + shifts.max()) < found <= infimum


def test_a_lasso_in_thirty_variables():
    f, infimum = conjugates(np.random.default_rng(30), 30)["lasso"]
    found = dual_function(Problem(f, convex=True), start=np.ones(30))
    assert (1 - 1e-6) * infimum < found <= infimum


@pytest.mark.parametrize("nu", [[0.5, -0.2], [1, -0.2], [1, 1], [1.000001, 0], [0, -3]])
def test_the_conjugate_of_a_norm_is_finite_on_the_dual_ball_alone(nu):
    problem = Problem(lambda x: norm(x, 1), equalities=lambda x: x - [2, 3], convex=True)
    exact = -np.dot(nu, [2, 3]) if norm(nu, np.inf) <= 1 else -np.inf
    assert exact - 1e-8 <= dual_function(problem, nu=nu, start=[0, 0]) <= exact


@pytest.mark.parametrize(
    ("f", "start", "infimum"),
    [
        (lambda x: 1 / x, 1, 0),
        (lambda x: np.exp(-x), -100, 0),
        (lambda x: 1e9 + x**-0.5, 1, 1e9),
        (lambda x: abs(x - 0.3) + x, 1, 0.3),  # terms that cancel far from 0
        (lambda x: abs(x - 0.7) + x, 1, 0.7),
        (lambda x: max(-x, x - 2e9), 0, -1e9),  # straight for a long way
        (lambda x: np.exp(x - 1e9) - x, 0, 1 - 1e9),
        (lambda x: abs(x + 1) - 1 + abs(x) / 2, 0, -0.5),  # rounding hides a slope at the start
        (lambda x: np.inf if x @ x > 1 else x @ [3, 4], [0, 0], -5),
        (lambda x: x[0] ** 2 - np.log(x[1]), [1, 1], -np.inf),
        (lambda x: abs(x[0] - x[1]) - 1e-5 * x[1], [0, 0], -np.inf),
    ],
)
def test_never_above_the_infimum_and_minus_infinity_only_if_it_is(f, start, infimum):
    found = dual_function(Problem(f, convex=True), start=start)
    assert infimum - 1e-9 * max(1, abs(infimum)) <= found <= infimum


@pytest.mark.parametrize(
    ("f", "start", "infimum"),
    [
        (lambda x: 1 / np.log(x), 3, 0),
        (lambda x: np.hypot(1, x) - x, 0, 0),  # the values lose their digits on the way
        (lambda x: np.float32(1 + norm(x - 3, 1)), [0, 0], 1),
        (lambda x: np.log(np.exp(x).sum()) - x @ [0.3, 0.701], [0, 0], -np.inf),  # it overflows
    ],
)
def test_a_loose_bound_is_true_and_is_called_loose(f, start, infimum):
    with pytest.warns(NotCertifiedWarning, match="d lies between"):
        assert dual_function(Problem(f, convex=True), start=start) <= infimum


@pytest.mark.parametrize("origin", [2015, 1.7e9, 1.7e11])
def test_least_absolute_deviations_through_raw_times(origin):
    k = np.arange(61.0)
    y = 100 + k / 2 + 7 * (k == 30)  # the best line misses one point
    problem = Problem(lambda w: norm(w[0] + w[1] * (origin + k) - y, 1), convex=True)
    with warnings.catch_warnings(action="ignore", category=NotCertifiedWarning):
        assert 7 - 1e-11 * origin - 1e-8 < dual_function(problem, start=[0, 0]) <= 7


@pytest.mark.parametrize(
    ("f", "start"),
    [
        (lambda x: np.cos(x) + x**2 / 100, 0),
        (lambda x: (x @ x - 1) ** 2 + x[0] ** 3, [0, 0]),
        (lambda x: 5 * x.sum() - np.sqrt(x).prod() ** 2, [1, 1]),
        (lambda x: np.log(x).sum() + x.sum(), [1, 1]),
        (lambda x: 1 / (3.3 - x) - 2 * x, 0),  # the search leaps over the pole
    ],
)
def test_a_false_promise_of_convexity_is_refused_where_it_shows(f, start):
    with pytest.raises(ValueError, match="L curves down"):
        dual_function(Problem(f, convex=True), start=start)


@pytest.mark.parametrize("start", [0.7, 1, 30, -2])
@pytest.mark.parametrize(("power", "infimum"), [(1, 2 * 5.4**0.5), (2, 3 * 8.1 ** (1 / 3))])
def test_a_reciprocal_is_taken_on_the_side_of_the_start(power, infimum, start):
    side = np.sign(start)
    problem = Problem(lambda x: 0.9 / (side * x) ** power, lambda x: side * x, convex=True)
    assert infimum - 1e-9 < dual_function(problem, 6, start=start) <= infimum


@pytest.mark.parametrize(
    ("f", "n", "most"),
    [
        (lambda x: norm(x - 1, 1) + x @ x / 4, 101, 250_000),
        (lambda x: np.log(np.exp(x).sum()) - x @ [-0.01, 1.01], 2, 50_000),  # it overflows
    ],
)
def test_a_hopeless_search_is_given_up(f, n, most):
    calls = count()
    problem = Problem(lambda x: f(x) + 0 * next(calls), convex=True)
    with warnings.catch_warnings(action="ignore", category=NotCertifiedWarning):
        assert dual_function(problem, start=np.zeros(n)) == -np.inf
    assert next(calls) < most


def test_a_level_half_line_is_not_taken_for_a_saddle():
    for c in (0.9808353387762301, 0.11, 0.47, 0.83):
        problem = Problem(lambda x, c=c: abs(x - c) + x, convex=True)
        assert c - 1e-9 < dual_function(problem, start=1) <= c


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("order", "dual"), [(1, np.inf), (2, 2)])
def test_least_norm_on_the_edge_of_the_dual_ball(order, dual, seed):
    rng = np.random.default_rng(seed)
    A, b, nu = (rng.normal(size=shape).round(2) for shape in ((2, 5), 2, 2))
    nu /= norm(A.T @ nu, dual)
    problem = Problem(lambda x: norm(x, order), equalities=lambda x: A @ x - b, convex=True)
    found = dual_function(problem, nu=nu, start=np.full(5, seed % 2))
    assert -nu @ b - 1e-6 < found <= -nu @ b
