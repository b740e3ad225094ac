"""Problem accepts functions as people write them, and differentiates them accurately."""

import dataclasses
import math

import numpy as np
import pytest

from kktbook.problem import Problem


def square(x):
    return x @ x


@pytest.mark.parametrize("x", [3, 3.0, [3], np.array([3]), np.array([[3.0]]), np.float32(3)])
def test_any_spelling_of_a_point(x):
    problem = Problem(lambda x: x**2, lambda x: 1 - x)
    assert problem.f(x) == 9
    assert problem.g(x) == [-2]
    assert problem.grad_f(x) == pytest.approx([6])


def test_vector_and_scalar_constraints_stack_in_order():
    problem = Problem(square, [lambda x: -x, (sum, np.ones_like)], lambda x: x[0] * x[1])
    assert problem.g([1, 2]).tolist() == [-1, -2, 3]
    np.testing.assert_allclose(problem.jac_g([1, 2]), [[-1, 0], [0, -1], [1, 1]])
    assert problem.lagrangian([1, 2], [1, 2, 3], 4) == 5 - 1 - 4 + 9 + 8
    assert problem.grad_lagrangian([1, 2], [1, 2, 3], 4) == pytest.approx([12, 9])


def test_a_problem_is_frozen_but_can_be_copied_with_changes():
    problem = Problem(square, [lambda x: x[0], lambda x: x[1]])
    with pytest.raises(dataclasses.FrozenInstanceError):
        problem.convex = True
    assert dataclasses.replace(problem, convex=True).g([1, 2]).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("function", "x", "slope"),
    [
        (np.exp, 1, math.e),
        (np.log, 1e-3, 1e3),
        (np.log, 1e-12, 1e12),
        (np.log, 1e-200, 1e200),
        (np.log, 1e15, 1e-15),
        (lambda x: math.log(x[0]), 1e-9, 1e9),
        (lambda x: np.log(1 - x), 1 - 2.0**-30, -(2.0**30)),
        (lambda x: x * np.log(x), 1e-8, 1 + math.log(1e-8)),
        (lambda x: 1 / x, 1e-7, -1e14),
        (lambda x: np.sin(1e9 * x), 1e-9, 1e9 * math.cos(1)),
        (lambda x: np.exp(-((1e9 * x) ** 2)), 1e-9, -2e9 / math.e),
        (lambda x: np.sin(x - 1e8), 1e8 + 1, math.cos(1)),
        (lambda x: 1 + x, 1e-17, 1),
        (lambda x: 1e12 + x**2, 0.3, 0.6),
        (lambda x: (1e5 + np.exp(x)) - 1e5 + x, 1, math.e + 1),
        (lambda x: 1e-12 * x**3, 2, 12e-12),
        (lambda x: np.maximum(0, x) ** 2, 1e-6, 2e-6),
    ],
)
def test_numerical_derivative(function, x, slope):
    assert Problem(function).grad_f(x) == pytest.approx([slope], rel=1e-7, abs=0)


def test_no_derivative_is_invented_on_the_edge_of_the_domain():
    assert np.isnan(Problem(np.sqrt).grad_f(0)).all()


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: Problem(3), TypeError, "Expected a function"),
        (lambda: Problem(square, [{"type": "ineq"}]), TypeError, "not dict"),
        (lambda: Problem(square, (sum, np.ones_like)), TypeError, "ambiguous"),
        (lambda: Problem(square, lambda x: x[0] >= 3).g(1), TypeError, "3 - x"),
        (lambda: Problem(lambda x: None).f(1), TypeError, "returned None"),
        (lambda: Problem(lambda x: x).f([1, 2]), ValueError, "one number"),
        (lambda: Problem(square).f(np.eye(2)), ValueError, "must be a vector"),
        (lambda: Problem((square, sum)).grad_f([1, 2]), ValueError, "should have"),
        (lambda: Problem(square, sum).lagrangian(1, [1, 2]), ValueError, "mu has 2"),
    ],
)
def test_bad_input_is_named(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


@pytest.mark.parametrize("offset", [0, 2e7, 3e8])
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_bend_that_is_invisible_from_afar_is_not_taken_for_noise(offset, unit):
    def softened(z):
        x = z / unit - offset
        return np.logaddexp(0, x) + x**2 / 10

    slope = 1 / (1 + math.exp(-1)) + 0.2
    assert Problem(softened).grad_f(unit * (offset + 1)) * unit == pytest.approx([slope], rel=1e-3)
