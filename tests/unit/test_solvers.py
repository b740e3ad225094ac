"""Every solver gives the right point and signs, or says that it has not."""

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from kktbook import solvers
from kktbook.problem import Problem
from kktbook.projections import project_box, project_halfspace, project_simplex
from kktbook.solution import InfeasibleError, NotCertifiedWarning

pytestmark = pytest.mark.filterwarnings("error")
GENERAL = [solvers.slsqp, solvers.trust_constr, solvers.quadratic_penalty]
GENERAL += [solvers.augmented_lagrangian]
ALL = [*GENERAL, solvers.uzawa]


def square(x):
    return x @ x


HALF_PLANE = Problem(square, lambda x: 4 - x[0] - 2 * x[1], convex=True)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1e-8, 1), (1e12, 1e-12), (1e-12, 1e12)])
@pytest.mark.parametrize("solve", [*ALL, solvers.projected_gradient])
def test_any_units(solve, a, b):
    problem = Problem(lambda x: a * square(x), lambda x: b * (2 - sum(x)))
    extra = [] if solve in ALL else [lambda z: project_halfspace(z, [-1, -1], -2)]
    solution = solve(problem, [3, -1], *extra)
    assert solution.certificate.ok
    assert solution.iterates[0].tolist() == [3, -1]
    assert solution.x == pytest.approx([1, 1], abs=1e-5)
    assert solution.mu * b / a == pytest.approx([2], abs=1e-5)


@pytest.mark.parametrize("solve", ALL)
def test_one_sign_convention(solve):
    problem = Problem(square, [lambda x: 3 - x[0], lambda x: x[0] - 9], lambda x: x[1] - 3)
    solution = solve(problem, [0, 0])
    assert solution.mu == pytest.approx([6, 0], abs=1e-4)
    assert solution.nu == pytest.approx([-6], abs=1e-4)
    assert solution.value == pytest.approx(18, abs=1e-4)


@pytest.mark.parametrize("solve", ALL)
def test_no_constraints(solve):
    assert solve(Problem(lambda x: square(x - 2)), 0).x == pytest.approx([2])


@pytest.mark.parametrize("solve", ALL)
def test_redundant_equalities(solve):
    problem = Problem(square, equalities=[lambda x: sum(x) - 2, lambda x: 2 * sum(x) - 4])
    assert solve(problem, [0, 0]).x == pytest.approx([1, 1], abs=1e-5)


@pytest.mark.parametrize("solve", GENERAL)
def test_hock_schittkowski_71(solve):
    problem = Problem(
        lambda x: x[0] * x[3] * x[:3].sum() + x[2],
        lambda x: np.concatenate([[25 - x.prod()], 1 - x, x - 5]),
        lambda x: square(x) - 40,
    )
    assert solve(problem, [1, 5, 5, 1]).value == pytest.approx(17.0140173, abs=1e-4)


@pytest.mark.parametrize("solve", GENERAL)
def test_objective_with_a_domain(solve):
    problem = Problem(lambda p: -np.log(p) @ [1, 9], equalities=lambda p: sum(p) - 1)
    assert solve(problem, [0.9, 0.1]).x == pytest.approx([0.1, 0.9], abs=1e-5)


@pytest.mark.parametrize("solve", ALL)
def test_a_maximum_is_never_called_optimal(solve):
    solution = solve(Problem(lambda x: -square(x), [lambda x: -1 - x, lambda x: x - 2]), 0)
    stayed = abs(solution.x[0]) < 0.5  # some versions of trust-constr leave the maximum
    assert ("a local maximum" if stayed else "a local minimum") in str(solution)
    assert solution.certificate.local_minimum != stayed
    assert "Optimal" not in str(solution)


@pytest.mark.parametrize("solve", GENERAL)
def test_no_multiplier_exists(solve):
    with pytest.warns(NotCertifiedWarning):
        solution = solve(Problem(sum, square), 1)
    assert solution.x == pytest.approx([0], abs=1e-3)


@pytest.mark.parametrize("solve", ALL)
def test_infeasible_fails_loudly(solve):
    with pytest.raises(InfeasibleError, match="contradict") as caught:
        solve(Problem(square, lambda x: [2 - x[0], x[0] - 1]), 0)
    assert "primal feasibility" in caught.value.solution.certificate.failed


@pytest.mark.parametrize("solve", [each for each in ALL if each is not solvers.trust_constr])
def test_unbounded_is_not_certified(solve):
    with pytest.warns(NotCertifiedWarning, match="problem is unbounded"):
        solution = solve(Problem(sum, lambda x: x), -1)
    assert solution.status == "unbounded"
    assert not solution.certificate.ok


def test_a_projection_on_the_wrong_set_is_caught():
    with pytest.warns(NotCertifiedWarning, match="primal feasibility"):
        solvers.projected_gradient(HALF_PLANE, [3, 3], lambda z: project_box(z, 0, 1))


def test_running_out_of_steps_is_not_called_a_contradiction():
    problem = Problem((square, lambda x: 2 * x), [(lambda x: 1 - x, lambda x: -1)])
    with pytest.warns(NotCertifiedWarning, match="ran out of steps"):
        solvers.uzawa(problem, 0, step=1e-6)


@pytest.mark.parametrize("length", [1e-7, 1e7])
@pytest.mark.parametrize("solve", ALL)
def test_variables_in_any_common_unit(solve, length):
    problem = Problem(lambda x: square(x / length), lambda x: 4 - x @ [1, 2] / length)
    solution = solve(problem, [3 * length, -length])
    assert solution.x / length == pytest.approx([0.8, 1.6], abs=2e-4)


def test_uzawa_on_a_coupled_quadratic_over_the_simplex():
    rng, start = np.random.default_rng(100), np.full(100, 0.01)
    A, b, minus_identity = rng.normal(size=(200, 100)), rng.normal(size=200), -np.eye(100)
    problem = Problem(
        (lambda x: square(A @ x - b), lambda x: 2 * (A @ x - b) @ A),
        [(lambda x: -x, lambda x: minus_identity)],
        [(lambda x: x.sum() - 1, np.ones_like)],
    )
    expected = solvers.projected_gradient(problem, start, project_simplex).x
    assert solvers.uzawa(problem, start).x == pytest.approx(expected, abs=1e-6)


def test_uzawa_finds_the_distribution_of_greatest_entropy():
    faces = np.arange(6)
    expected = 2.0**faces / 63
    rules = [lambda p: p.sum() - 1, lambda p: (p - expected) @ faces]
    problem = Problem(lambda p: p @ np.log(p), lambda p: -p, rules)
    assert solvers.uzawa(problem, np.full(6, 1 / 6)).x == pytest.approx(expected, abs=1e-6)


def test_uzawa_backs_away_from_prices_with_no_minimum():
    problem = Problem(lambda x: np.hypot(1, x), lambda x: 5 - x)  # L is unbounded for μ > 1
    assert solvers.uzawa(problem, 0).mu == pytest.approx([5 / np.hypot(1, 5)])


def test_fixed_work_follows_the_closed_forms():
    k = np.arange(1, 6)
    penalty = solvers.quadratic_penalty(HALF_PLANE, [3, 3], 10.0**k)
    assert penalty.iterates[1:, 0] == pytest.approx(4 * 10.0**k / (1 + 5 * 10.0**k), abs=1e-10)
    assert not penalty.certificate.ok
    ascent = solvers.uzawa(HALF_PLANE, [3, 3], step=0.2, steps=5)
    assert ascent.iterates[1:, 1] == pytest.approx(1.6 * (1 - 0.5 ** (k - 1)), abs=1e-10)
    augmented = solvers.augmented_lagrangian(HALF_PLANE, [3, 3], rho=1, steps=5)
    assert augmented.iterates[1:, 1] == pytest.approx(1.6 * (1 - 6.0**-k), abs=1e-10)
    projected = solvers.projected_gradient(
        HALF_PLANE, [3, 3], lambda z: project_halfspace(z, [-1, -2], -4), step=0.1, steps=3
    )
    assert projected.iterates[:, 0] == pytest.approx(3 * 0.8 ** np.arange(4))


@pytest.mark.parametrize("solve", [solvers.slsqp, solvers.augmented_lagrangian, None])
def test_two_hundred_variables(solve):
    z = np.random.default_rng(0).normal(size=200)
    minus_identity = -np.eye(200)
    problem = Problem(
        (lambda x: square(x - z), lambda x: 2 * (x - z)),
        [(lambda x: -x, lambda x: minus_identity)],
        [(lambda x: x.sum() - 1, np.ones_like)],
    )
    start = np.zeros(200)
    if solve is None:
        solution = solvers.projected_gradient(problem, start, project_simplex)
    else:
        solution = solve(problem, start)
    assert solution.x == pytest.approx(project_simplex(z), abs=1e-6)


def test_augmented_lagrangian_does_not_chase_rounding_errors():
    z, calls = np.random.default_rng(0).normal(size=300), []
    minus_identity = -np.eye(300)
    problem = Problem(
        (lambda x: square(x - z), lambda x: calls.append(None) or 2 * (x - z)),
        [(lambda x: -x, lambda x: minus_identity)],
        [(lambda x: x.sum() - 1, np.ones_like)],
    )
    solution = solvers.augmented_lagrangian(problem, np.full(300, 1 / 300), steps=13)
    assert solution.x == pytest.approx(project_simplex(z), abs=1e-6)
    assert len(calls) < 2000


def test_bad_settings_are_named():
    with pytest.raises(ValueError, match="inside the domain"):
        solvers.slsqp(Problem(np.log), -1)
    with pytest.raises(ValueError, match="step must be positive"):
        solvers.uzawa(HALF_PLANE, [0, 0], step=-1)
    with pytest.raises(ValueError, match="rho must be positive"):
        solvers.quadratic_penalty(HALF_PLANE, [0, 0], [0])


@pytest.mark.parametrize("solve", [solvers.slsqp, solvers.quadratic_penalty, solvers.uzawa])
@pytest.mark.parametrize("power", [-0.5, -0.01])
def test_an_infimum_that_is_not_attained_is_not_called_unbounded(solve, power):
    with pytest.warns(NotCertifiedWarning) as said:
        solution = solve(Problem(lambda x: x**power, lambda x: 1 - x), 2)
    assert solution.status != "unbounded"
    assert said[0].filename == __file__


@pytest.mark.parametrize("solve", [solvers.slsqp, solvers.trust_constr, solvers.uzawa])
def test_blas_has_one_thread_during_a_solve_and_its_own_number_after(solve):
    def threads():
        return {each["num_threads"] for each in blas.info()}

    def objective(x):
        seen.extend(threads())
        return (x[0] - 2) ** 2

    blas, seen = ThreadpoolController().select(user_api="blas"), []
    with blas.limit(limits=2):
        solve(Problem(objective, [lambda x: x[0] - 1], convex=True), [0])
        assert threads() == {2}
    assert seen.count(1) > len(seen) / 2
