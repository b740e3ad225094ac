import numpy as np
import pytest

from kktbook import Problem, check
from kktbook.examples import four_points, six_points

WALL = Problem(lambda x: x @ x, [lambda x: 1 - x[0]], convex=True)


@pytest.mark.parametrize("t", [0, 0.25, 0.33333, 1])
def test_every_optimal_alpha_of_the_four_points_is_accepted(t):
    assert check.svm_dual(*four_points(), alpha=[t, 1 - t, 1 - t, t])


@pytest.mark.parametrize(
    ("alpha", "C", "condition"),
    [
        ([0.25, 0, 0, 0.25, 0, 0], 0.1, "dual feasibility"),
        ([-0.25, 0, 0, 0.25, 0, 0], np.inf, "dual feasibility"),
        ([0.25, 0, 0, 0.3, 0, 0], np.inf, "Σαy = 0"),
        ([0.5, 0, 0, 0.5, 0, 0], np.inf, "complementary slackness"),
        ([0, 0, 0, 0, 0, 0], np.inf, "margin ≥ 1"),
    ],
)
def test_a_wrong_alpha_is_told_its_condition(alpha, C, condition):
    assert condition in repr(check.svm_dual(*six_points(), alpha=alpha, C=C))


@pytest.mark.parametrize(("b", "optimal"), [(0.5, True), (0.7, True), (0.9, True), (0.91, False)])
def test_any_intercept_of_the_interval_is_accepted(b, optimal):
    assert check.svm_primal([[0], [1], [5]], [-1, 1, 1], w=0.1, b=b, C=0.1).ok == optimal


@pytest.mark.parametrize(
    ("w", "b", "says"),
    [([0.5, 0.5], -2, "Correct"), ([1, 1], -4, "stationarity"), ([0.4, 0.4], -1.6, "feasibility")],
)
def test_the_hard_margin_primal(w, b, says):
    assert says in repr(check.svm_primal(*six_points(), w=w, b=b))


def test_blanks_are_named_and_nothing_is_evaluated():
    assert check.kkt(WALL, x=[...], mu=...).missing == (
        "the point",
        "the inequalities' multipliers",
    )
    assert check.that({"never asked": lambda: 1 / 0}, price=...).missing == ("price",)


def test_the_sign_of_a_multiplier_matters():
    assert check.kkt(WALL, x=1, mu=2)
    assert "dual feasibility" in check.kkt(WALL, x=1, mu=-2).broken


def test_nan_is_never_correct():
    assert not check.kkt(WALL, x=np.nan)
    assert not check.svm_dual(*four_points(), alpha=[np.nan] * 4)
    assert not check.svm_primal(*four_points(), w=[1, 1], b=np.nan, C=1)
