"""The numerical dual function against closed forms."""

import numpy as np
import pytest

from kktbook.duality import dual_function
from kktbook.examples import six_points
from kktbook.problem import Problem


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
