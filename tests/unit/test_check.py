from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_iris

from kktbook import SVM, Problem, check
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


FAR, SIGNS = 100000 + np.array([[0.0], [1], [3], [4]]), [-1, -1, 1, 1]
THIRDS = Problem(lambda x: x @ x, equalities=[lambda x: x @ [1, 1, 1] - 1], convex=True)


def test_an_offset_excuses_nothing():
    assert check.svm_primal(FAR, SIGNS, w=1, b=-100002, C=10)
    assert check.svm_dual(FAR, SIGNS, alpha=[0, "1/2", Fraction(1, 2), 0], C=10)
    assert check.svm_primal(FAR, SIGNS, w=-1, b=100002, C=10).wrong == ("w",)
    assert check.svm_primal(FAR, SIGNS, w=1, b=-100000, C=10).wrong == ("b",)
    assert not check.svm_primal(FAR, SIGNS, w=1.00005, b=-100002, C=10)
    assert check.svm_dual(FAR, SIGNS, alpha=[1, 1, 1, 1], C=10).wrong == ("alpha",)
    assert not check.kkt(Problem.from_linprog([1], [[-1]], [-1.7e9]), 1.7e9 + 900)


def test_a_computed_intercept_may_make_up_for_the_error_in_w():
    assert check.svm_primal(FAR, SIGNS, w=1 + 1e-6, b=-100002 * (1 + 1e-6), C=10)
    assert not check.svm_primal(FAR, SIGNS, w=1, b=-100002 * (1 + 1e-6), C=10)


def test_a_point_of_another_size_is_refused_though_it_solves_the_same_formulas():
    assert check.kkt(WALL, x=[1, 0], size=2)
    assert "must hold 2 numbers, not 3" in repr(check.kkt(WALL, x=[1, 0, 0], size=2))


@pytest.mark.parametrize(("side", "area", "blamed"), [(3, 8, "area"), (-3, -9, "side")])
def test_of_two_answers_in_a_condition_only_the_one_at_fault_is_blamed(side, area, blamed):
    conditions = {"positive": lambda: side > 0, "square": lambda: side**2 == area}
    assert check.that(conditions, side=side, area=area).wrong == (blamed,)


def test_an_imaginary_part_is_not_ignored():
    assert check.equal(root=(np.roots([1, 0, 0, -8])[-1], 2))
    assert check.equal(root=(np.complex128(2 + 1j), 2)).wrong == ("root",)
    assert not check.that({"positive": lambda: np.complex128(2 + 1j) > 0}, root=2 + 1j)


def test_no_answer_is_not_a_right_answer():
    assert check.kkt(WALL, x=1, mu=None).called().missing == ("mu",)
    for result in (np.nan, None, [], "yes", [True, np.nan]):
        assert not check.that({"holds": lambda result=result: result}, a=1)
    with pytest.raises(ValueError, match="labels must be -1 and"):
        check.svm_dual(FAR, [0, 0, 1, 1], alpha=[0, 0.5, 0.5, 0])


@pytest.mark.parametrize("digits", [3, 5, 8])
def test_alpha_on_iris_is_right_to_the_digits_given(digits):
    X, species = load_iris(return_X_y=True)
    X, y = X[species > 0], 2 * species[species > 0] - 3
    exact = SVM(kernel="linear", C=100).fit(X, y).alpha_
    alpha = np.array([float(f"{a:.{digits}g}") for a in exact])
    assert check.svm_dual(X, y, alpha=alpha, C=100)
    alpha[np.flatnonzero((alpha > 0) & (alpha < 100))[0]] += 0.5
    assert check.svm_dual(X, y, alpha=alpha, C=100).close == ("alpha",)


@pytest.mark.parametrize(
    ("third", "nu", "says"),
    [
        (1 / 3, -2 / 3, "Correct."),
        ("1/3", "-2/3", "Correct."),
        (0.333, -0.667, "Correct."),
        (0.3333341, -0.66667, "Correct."),
        (0.33, -0.667, "Close: x."),
        (0.333, -0.67, "Close: nu."),
        (0.334, -0.667, "Close: x."),
        (0.3, -0.667, "Not yet. Look again at x."),
        (0.333, 0.667, "Not yet. Look again at nu."),
    ],
)
def test_a_pen_answer(third, nu, says):
    assert repr(check.kkt(THIRDS, x=[third] * 3, nu=nu).called()).startswith(says)


def test_any_point_of_an_optimal_face_and_any_valid_multipliers_pass():
    face = Problem.from_linprog([1, 1], [[-1, -1], [-2, -2]], [-37 / 3, -74 / 3])
    assert check.kkt(face, x=[0.0111, 12.3], mu=[0.333, 0.333, 0, 0])
    assert not check.kkt(face, x=[0.0111, 12.3], mu=[1.2, -0.1, 0, 0])
    assert not check.kkt(face, x=[0.0111, 12.4])


@pytest.mark.parametrize("bad", [[1, 2], [[1, 2], [3]], "one", {}, print, np.ones((3, 3)), []])
def test_a_wrong_shape_is_named_and_raises_nothing(bad):
    assert check.kkt(THIRDS, x=bad).called(x="shares").wrong == ("shares",)
    assert check.kkt(THIRDS, x=[1 / 3] * 3, nu=bad).called().wrong == ("nu",)
    assert check.svm_dual(FAR, SIGNS, alpha=bad).wrong == ("alpha",)
    assert check.svm_primal(FAR, SIGNS, w=1, b=bad).wrong == ("b",)
    assert check.equal(area=(bad, 25)).wrong == ("area",)
    assert check.that({"fits": lambda: bad @ np.ones(5) > 0}, good=1, bad=bad).wrong == ("bad",)


@pytest.mark.parametrize(
    ("nu", "words"),
    [
        (1, "nu is just 1"),
        ([1, [1]], "nu is a list of length 2"),
        (np.eye(2), "nu has shape (2, 2)"),
        (lambda: 1 / 0, "division by zero"),  # the error in a student's own code is of use
    ],
)
def test_an_answer_that_cannot_be_tested_is_described(nu, words):
    conditions = {"fits": lambda: np.reshape(nu() if callable(nu) else nu, 3) > 0}
    assert check.that(conditions, nu=nu).broken == (f"fits (it cannot be tested: {words})",)


def test_checks_join_into_one_verdict():
    assert repr(check.equal(a=(2.5, 2.5)) & check.equal(b=(0, 1e-17))) == "Correct."
    assert repr(check.equal(a=(2.5, 2.5), b=(1, 2))) == "Not yet. Look again at b."
    assert repr(check.equal(a=(1, 2)) & check.equal(b=(..., 2))) == "Still to fill in: b."
