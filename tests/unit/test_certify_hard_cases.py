"""Inputs on which a guessed scale gives a wrong verdict, and what is true of each."""

import warnings

import numpy as np
import pytest
from scipy.optimize import minimize

from kktbook import Problem, certify, solvers
from kktbook.duality import dual_function
from kktbook.solution import InfeasibleError, NotCertifiedWarning

pytestmark = pytest.mark.filterwarnings("error")
YEARS, T = np.arange(2015, 2025.0), 1.7e9


def convex(f, g=(), h=()):
    return Problem(f, g, h, convex=True)


def negative(x):
    return -x


VALLEY = convex(lambda x: (x[0] - x[1]) ** 2 - x[0] - x[1], negative)
SCHEDULE = convex(sum, lambda t: [T - t[0], t[0] + 1800 - t[1], t[1] - T - 900])


@pytest.mark.parametrize(
    ("problem", "x", "best", "excess"),
    [
        (
            convex(lambda x: -x @ [0.05, 0.06], negative, lambda x: x.sum() - 1e9),
            [1e9, 0],
            [0, 1e9],
            1e7,
        ),
        (
            convex(lambda x: (x[0] / 1e3 - 1) ** 2 + (x[1] / 1e-9 - 4.7) ** 2),
            [2e3, 1e-9],
            [1e3, 4.7e-9],
            14.69,
        ),
        (
            convex(lambda p: np.sum((np.polyval(p, YEARS) - 3 * YEARS + 6000) ** 2)),
            [5, -10039],
            [3, -6000],
            330,
        ),
        (Problem.from_linprog([1], [[-1]], [-T]), [T + 900], [T], 900),
        (convex(lambda x: (x[0] - 1e6) ** 2 + 1), [1e6 + 0.3], [1e6], 0.09),
        (convex(lambda x: np.float32(1e4 + x[0]), negative), [3], [0], 3),
    ],
)
def test_a_wrong_point_is_refused_and_shown_the_right_one(problem, x, best, excess):
    found = certify(problem, x)
    assert not found.ok
    assert found.nearest == pytest.approx(best, rel=1e-9, abs=0)
    assert found.excess == pytest.approx(excess)
    assert certify(problem, best).verdict.startswith("Optimal")
    assert solvers.slsqp(problem, x).x == pytest.approx(best, rel=1e-9, abs=0)


@pytest.mark.parametrize("size", [1, 1e6, 1e12, 3e21, 1e153])
def test_no_point_of_an_endless_valley_is_a_kkt_point(size):
    found = certify(VALLEY, [size, size])
    assert found.failed == ("stationarity",)
    assert found.nearest is found.excess is None


@pytest.mark.parametrize("solve", [solvers.slsqp, solvers.quadratic_penalty, solvers.uzawa])
@pytest.mark.parametrize(
    ("problem", "start"),
    [
        (VALLEY, [1, 1]),
        (convex(lambda x: 2 * x[0] - x[2], negative, lambda x: x @ [1, 1, -1] + 3), [1, 1, 1]),
    ],
)
def test_unbounded_is_said(solve, problem, start):
    with pytest.warns(NotCertifiedWarning, match="problem is unbounded"):
        assert solve(problem, start).status == "unbounded"


def test_an_offset_does_not_hide_infeasibility():
    assert certify(SCHEDULE, [T, T + 900]).failed == ("primal feasibility",)
    for start in ([T, T + 900], [0, 0]):
        with pytest.raises(InfeasibleError):
            solvers.slsqp(SCHEDULE, start)


def test_noise_that_hides_the_gradient_is_named():
    assert "noisy" in certify(convex(lambda x: 1e30 + x @ x), 1).verdict


@pytest.mark.parametrize("coldness", [0.1, 1, 1.5])
def test_the_boltzmann_distribution_needs_no_gradients(coldness):
    levels = np.arange(20)
    p = np.exp(-coldness * levels) / np.exp(-coldness * levels).sum()
    rules = [lambda q: q.sum() - 1, lambda q: (q - p) @ levels]
    found = certify(convex(lambda q: q @ np.log(q), negative, rules), p)
    assert found.ok
    assert found.nu[1] == pytest.approx(coldness)


def test_an_optimum_on_the_edge_of_the_domain():
    assert certify(convex(lambda x: x**1.5 + x, negative), 0).mu == pytest.approx([1])
    assert certify(convex(lambda x: float(x[0]) ** 1.5 + x, negative), 0).ok
    assert not certify(convex(lambda x: 1 + 100 * x - np.sqrt(x), negative), 0).ok


@pytest.mark.parametrize("method", ["SLSQP", "trust-constr"])
def test_a_solvers_default_answer_is_told_how_near_it_is(method):
    rng = np.random.default_rng(0)
    root, best = rng.normal(size=(12, 6)), np.array([0.5, 0.3, 0.2, 0, 0, 0])
    risk = root.T @ root
    returns = risk @ best - [0, 0, 0, 1, 2, 3]
    written = {
        "fun": lambda w: w @ risk @ w / 2 - returns @ w,
        "bounds": [(0, None)] * 6,
        "constraints": {"type": "eq", "fun": lambda w: w.sum() - 1},
    }
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        x = minimize(x0=np.full(6, 1 / 6), method=method, **written).x
    found = certify(Problem.from_scipy(**written, convex=True), x)
    assert found.near
    value, least = written["fun"](x), written["fun"](best)
    assert found.ok == (np.abs(x - best).max() < 1e-7 and abs(value / least - 1) < 1e-12)
    assert found.nearest == pytest.approx(best, abs=1e-9)
    assert found.distance == pytest.approx(np.abs(x - best).max(), rel=1e-3)
    assert found.mu == pytest.approx([0, 0, 0, 1, 2, 3], abs=1e-6)
    assert found.ok or f"distance from it         {found.distance:.2g}" in str(found)
    assert found.ok or found.verdict == "Not certified, but near a KKT point."


def test_a_price_that_is_not_unique_has_a_range():
    walls = {"far": lambda x: x - 2, "first": lambda x: x - 1, "second": lambda x: 2 * x - 2}
    found = certify(convex(negative, walls), 1)
    assert [(row.name, row.active) for row in found.prices] == [
        ("first", True),
        ("second", True),
        ("far", False),
    ]
    table = [(row.slack, row.low, row.high) for row in found.prices]
    np.testing.assert_allclose(table, [(0, 0, 1), (0, 0, 0.5), (1, 0, 0)])
    assert found.mu @ [0, 1, 2] == pytest.approx(1)
    assert str(found).count("not unique") == 2


def test_an_objective_may_change_its_argument():
    def shifting(x):
        x -= 1
        return x @ x

    assert certify(convex(shifting), [1, 1]).ok
    assert solvers.slsqp(convex(shifting), [3, 0]).x == pytest.approx([1, 1])


def test_no_error_of_scipys_escapes():
    thrice = convex(lambda x: x @ x, h=lambda x: [x[0] - 1, x[1] - 1, x.sum() - 2])
    assert solvers.trust_constr(thrice, [0, 0]).x == pytest.approx([1, 1])
    steep = convex(lambda z: -80 * z[0] - 0.1 * np.log(z[1]), negative, lambda z: z.sum() - 0.003)
    found = solvers.trust_constr(steep, [0.5, 1])
    assert [*found.x, *found.nu] == pytest.approx([0.00175, 0.00125, 80])


def test_the_dual_function_at_the_edge_of_the_domain():
    costs = np.array([1, 2, 3, 10, 20])
    problem = convex(lambda x: np.sum(x**1.5) + costs @ x, lambda x: 10 - x.sum())
    infimum = 46 - 4 / 27 * np.sum(np.maximum(4.6 - costs, 0) ** 3)
    assert infimum - 1e-9 < dual_function(problem, 4.6, start=np.ones(5)) <= infimum


def test_a_slanted_edge_is_not_taken_for_a_bound():
    problem = convex(lambda x: x.sum() ** 1.5 + 3 * x.sum() + (x[0] - x[1] - 4) ** 2)
    assert -1e-9 < dual_function(problem, start=[1, 1]) <= 0


def test_the_dual_function_at_a_kink():
    problem = convex(max, h=lambda x: x.sum() - 3)
    assert dual_function(problem, nu=-0.5, start=np.zeros(3)) == -np.inf


def test_what_cannot_be_verified_is_not_returned_as_a_value():
    with pytest.warns(NotCertifiedWarning, match="Only a lower bound"):
        assert dual_function(convex(lambda x: x**-0.01), start=1) == -np.inf


def test_the_dual_function_when_ill_conditioned():
    problem = convex(lambda p: np.sum((np.polyval(p, YEARS) - (YEARS - 2020) ** 2) ** 2))
    assert -1e-7 < dual_function(problem, start=np.zeros(3)) <= 0


def test_partial_derivatives_are_not_a_gradient():
    utility = convex(lambda x: -np.sqrt(x[0] * x[1]), [lambda x: x.sum() - 10, negative])
    assert "not differentiable" in certify(utility, [0, 0]).verdict
    assert solvers.slsqp(utility, [0, 0]).x == pytest.approx([5, 5])
    beside = convex(lambda x: utility.f(x[:2]) + 1e3 * (x[2] - 1e3) ** 2 + 1e6, negative)
    assert not certify(beside, [0, 0, 1e3]).ok
    flatter = convex(lambda x: -(x**0.25).prod(), lambda x: x.sum() - 1)
    with warnings.catch_warnings(action="ignore", category=NotCertifiedWarning):
        assert dual_function(flatter, 0, start=[0, 0]) == -np.inf


def test_a_mistyped_gradient_is_named():
    wrong_sign = (lambda x: x - 1, lambda x: [-1])
    for problem, x in [
        (convex((lambda x: (x - 3) ** 2, lambda x: 2 * (x - 2))), 2),
        (
            convex(
                (lambda x: 1e6 * x[0] + x[1] ** 2, lambda x: [1e6, 2 * x[1] - 2]),
                lambda x: 1 - x[0],
            ),
            [1, 1],
        ),
        (convex(sum, [wrong_sign, negative]), 1),
    ]:
        assert "was given is wrong" in certify(problem, x).verdict


def test_two_discs_that_touch_have_no_multiplier():
    discs = convex(lambda x: x[1], lambda x: (x[0] - np.array([1, -1])) ** 2 + x[1] ** 2 - 1)
    assert not certify(discs, [0, -1e-8]).ok


def test_a_kink_in_an_active_constraint_is_named():
    diamond = convex(lambda x: np.sum((x - [3, 0.5]) ** 2), lambda x: np.abs(x).sum() - 1)
    assert "kink" in certify(diamond, [1, 0]).verdict


@pytest.mark.parametrize(
    "rules", [{"g": lambda x: np.linalg.norm(x) - 1}, {"h": lambda x: x @ x - 1}]
)
def test_a_start_at_which_a_constraint_has_no_direction(rules):
    found = solvers.slsqp(Problem(sum, rules.get("g", ()), rules.get("h", ())), [0, 0])
    assert np.abs(found.x) == pytest.approx([0.5**0.5] * 2)
    assert found.certificate.ok


def test_a_minimum_beyond_the_horizon_is_still_found():
    infimum = 1 - np.log(1e22)
    assert (
        infimum - 1e-9 < dual_function(convex(lambda x: x / 1e22 - np.log(x)), start=1) <= infimum
    )


def test_a_bound_that_rounding_has_emptied_is_not_returned_in_silence():
    problem = convex(lambda x: np.logaddexp(*x), h=lambda x: x[0] - 1)
    with warnings.catch_warnings(record=True, action="always") as said:
        found = dual_function(problem, nu=-1, start=[0, 0])
    assert found <= 1
    assert found == (-np.inf if said else pytest.approx(1))


def test_the_printout_shows_what_is_wrong():
    late = str(certify(Problem.from_linprog([1], [[-1]], [-T - 1]), [T + 900]))
    assert "exact KKT point          1700000001\n" in late
    assert "A_ub                     899 " in late
    impossible = certify(Problem.from_linprog([1, 1], [[1, 1]], [-1]), [0, 0])
    assert impossible.prices[0].slack == -1
    assert "may be infeasible" in str(impossible)
    assert "may be unbounded" in str(certify(VALLEY, [1, 1]))
    assert "exact multipliers        2.0000" in str(
        certify(convex(np.square, lambda x: 1 - x), 1, 5)
    )


@pytest.mark.parametrize(("origin", "tick"), [(T, 1), (1000 * T, 10)])
def test_a_line_through_raw_timestamps(origin, tick):
    k = np.arange(60.0)
    times, y = origin + tick * k, 100 + k / 2 + np.sin(k)
    problem = convex(lambda w: np.sum((w[0] + w[1] * times - y) ** 2))
    (slope, _), (least,), *_ = np.polyfit(tick * k, y, 1, full=True)
    for factor in (1, 1.001, 1e-4):
        found = certify(problem, [y.mean() - factor * slope * times.mean(), factor * slope])
        assert found.ok == (factor == 1)
        assert found.nearest is None or problem.f(found.nearest) == pytest.approx(least, abs=2e-3)
    with warnings.catch_warnings(action="ignore", category=NotCertifiedWarning):
        assert solvers.slsqp(problem, [0, 0]).status != "unbounded"
        assert dual_function(problem, start=[0, 0]) <= least


def test_twelve_digits_do_not_hide_milliseconds_or_cents():
    rows = np.eye(5)[:-1] - np.eye(5)[1:]
    schedule = Problem.from_linprog(np.ones(5), rows, np.full(4, -5), bounds=(1000 * T, None))
    starts = 1000 * T + 5 * np.arange(5)
    assert certify(schedule, starts).ok
    assert not certify(schedule, starts - [0, 0, 0, 0, 1]).ok
    assert not certify(Problem.from_linprog([-1], [[1]], [5e10]), 5e10 + 0.04).ok
    assert not certify(convex(lambda x: 1e9 + ((x - T) / 3600) ** 2), T + 60).ok


def test_a_solvers_noise_on_a_bound_at_a_degenerate_vertex():
    rows = np.array([[2, 2, 6, 2, 3, 3], [5, 3, 2, 1, 6, 2]]) * np.array([[0.1], [1e4]])
    costs = [-71, -3.8, -4800, -2.2, -640, -29]
    problem = Problem.from_linprog(costs, rows, rows.sum(axis=1), bounds=(0, 3))
    found = certify(problem, [0, 0, 3, 0, -7.4e-16, 0])
    assert found.near
    assert found.nearest == pytest.approx([0, 0, 3, 0, 0, 0], abs=1e-13)


@pytest.mark.parametrize(("constant", "extra"), [(0, 1e-10), (0, 1e-11), (1e3, 1e-9)])
def test_costs_that_nearly_tie_need_no_gradient(constant, extra):
    problem = convex(lambda x: constant + x @ [1, 1 + extra], negative, lambda x: x.sum() - 1)
    assert certify(problem, [0, 1]).nearest == pytest.approx([1, 0])
    assert certify(problem, [1, 0]).ok


@pytest.mark.parametrize("turn", [0.01, 0.1])
def test_a_noisy_constraint_does_not_make_a_wrong_point_exact(turn):
    disc = convex(sum, lambda x: float(np.float32(1e3 + x @ x - 1)) - 1e3)
    found = certify(disc, [-np.cos(np.pi / 4 + turn), -np.sin(np.pi / 4 + turn)])
    assert found.nearest is None or found.nearest == pytest.approx([-(0.5**0.5)] * 2, rel=2e-6)


def test_an_error_that_is_not_a_number_fails(monkeypatch):
    monkeypatch.setattr("kktbook.certificate.outcomes.Exact.value_rounding", np.nan)
    assert not certify(Problem.from_linprog([1], [[-1]], [-1]), 1 + 1e-7).ok


@pytest.mark.parametrize("seed", range(4))
def test_a_given_gradient_whose_terms_cancel(seed):
    rng = np.random.default_rng(seed)
    rows, best = rng.normal(size=(200, 3)), 1e-4 * rng.normal(size=3)
    counts = np.exp(rows @ best)
    poisson = (
        lambda w: np.sum(np.exp(rows @ w) - counts * (rows @ w)),
        lambda w: np.exp(rows @ w) @ rows - counts @ rows + 1e-15,  # so that it is never exactly 0
    )
    assert certify(convex(poisson), best).ok


@pytest.mark.parametrize("error", [1e-4, 2e-3])
def test_single_precision_does_not_widen_a_minimum(error):
    assert not certify(convex(lambda x: np.float32(1e3 + np.cosh(x - 0.7))), 0.7 + error).ok


def test_a_slight_ridge_is_not_averaged_away():
    ridge = Problem(
        lambda x: x[0] + x[1] - 1e-4 * abs(x[0] - 0.5) + (x[2] - 1) ** 2,
        equalities=lambda x: x[0] + x[1] - 1,
    )
    assert np.isnan(ridge.grad_f([0.5, 0.5, 1])[0])
    assert not certify(ridge, [0.5, 0.5, 1]).ok


def test_partial_derivatives_at_the_corner_of_a_mirrored_domain():
    utility = convex(lambda x: -np.sqrt(-x[0] * x[1]), lambda x: [x[0], -x[1], x[1] - x[0] - 10])
    assert not certify(utility, [0, 0]).ok


def test_a_variable_that_should_be_0_is_measured_against_the_objective():
    problem = convex(lambda x: x[0] + x[1] ** 2, lambda x: 1 - x[0])
    assert certify(problem, [1, 1e-9]).ok
    assert not certify(problem, [1, 1e-5]).ok


def test_estimated_gradients_that_are_parallel_leave_a_range_of_prices():
    discs = [lambda x: x @ x - 1, lambda x: np.exp(x @ x) - np.e]
    found = certify(convex(lambda x: x @ [-0.6, -0.8], discs), [0.6, 0.8])
    assert (found.prices[0].low, found.prices[0].high) == pytest.approx((0, 0.5))


@pytest.mark.parametrize("coldness", [2, 30])
def test_probabilities_too_small_to_change_the_entropy_need_its_gradient(coldness):
    levels = np.arange(20)
    p = np.exp(-coldness * levels) / np.exp(-coldness * levels).sum()
    rules = negative, [lambda q: q.sum() - 1, lambda q: (q - p) @ levels]
    entropy = (lambda q: q @ np.log(q), lambda q: np.log(q) + 1)
    assert "give its gradient" in certify(convex(entropy[0], *rules), p).verdict
    assert certify(convex(entropy, *rules), p).ok


@pytest.mark.parametrize("x", [[-6.2e-41], [-1e-100, -1e-100]])
def test_a_constraint_with_no_gradient_has_no_price(x):
    assert certify(Problem(sum, lambda x: x @ x), x).nearest is None


@pytest.mark.parametrize(("mean", "spread"), [(1, 0.1), (10, 1), (100, 10), (1000, 0.1)])
def test_the_likelihood_of_a_normal_sample(mean, spread):
    sample = np.random.default_rng(0).normal(mean, spread, 50)
    best = np.array([sample.mean(), sample.std()])
    problem = Problem(lambda p: np.sum(np.log(p[1]) + (sample - p[0]) ** 2 / (2 * p[1] ** 2)))
    found = certify(problem, best + 1e-3 * spread)
    assert found.nearest == pytest.approx(best, rel=1e-7)
    assert found.local_minimum
