"""The parts of the solver, each against its definition."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from kktbook import SVM
from kktbook.examples import blobs
from kktbook.svm.active_set import newton_step
from kktbook.svm.formulations import classification, one_against_one
from kktbook.svm.gradient import ascend, crowded, gradient_rounds
from kktbook.svm.interior_point import NewtonSystem, central_path
from kktbook.svm.kernel_cache import KernelCache
from kktbook.svm.kernels import Gram, Kernel
from kktbook.svm.pivoting import pivot
from kktbook.svm.smo import Dual, smo, smo_steps
from kktbook.svm.working_set import whole_matrix

X, Y = blobs()


@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("left", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("right", [np.array, sparse.csr_array])
def test_kernels_match_scikit_learn(name, left, right):
    A = sparse.random_array((900, 100), density=0.02, rng=0).toarray()
    A[:, 0] = np.linspace(1, 2, 900)
    B, coef, options = A[::2], np.cos(np.arange(900)).reshape(450, 2), {"gamma": 0.3, "coef0": 1}
    wanted = pairwise_kernels(A, B, name, filter_params=True, **options)
    kernel = Kernel(name, **options)
    assert_allclose(kernel(left(A), right(B)), wanted, atol=1e-12)
    assert_allclose(kernel.expand(left(A), right(B), coef), wanted @ coef, atol=1e-10)


def test_the_rbf_kernel_ignores_an_offset():
    grid, kernel = (X * 64).round() / 64, Kernel("rbf")
    assert_allclose(kernel(grid + 1e9, grid + 1e9), kernel(grid, grid), atol=1e-13)


def value(dual):
    return Y @ dual.coef - dual.coef @ dual.K @ dual.coef / 2


def test_every_smo_step_is_feasible_and_gains():
    dual, values = Dual.at_zero(X @ X.T, Y, 1.0), [0.0]
    for _ in smo_steps(dual, 1e-4):
        assert np.all((dual.coef * Y >= 0) & (dual.coef * Y <= 1))
        assert abs(dual.coef.sum()) < 1e-13
        assert_allclose(dual.residual, Y - dual.K @ dual.coef, atol=1e-12)
        values.append(value(dual))
    assert np.diff(values).min() > 0
    assert dual.violation() <= 1e-4
    assert values[-1] == pytest.approx(17.397914, abs=1e-5)


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_newtons_step_gains_and_levels_the_free_residuals(name):
    dual = Dual.at_zero(Kernel(name)(X, X), Y, 10.0)
    smo(dual, 0, 40)
    before = value(dual)
    assert np.ptp(dual.residual[dual.free()]) > 0.01
    newton_step(dual)
    assert value(dual) > before
    assert np.ptp(dual.residual[dual.free()]) < 1e-9


@pytest.mark.parametrize("residual", [np.repeat(Y, 2)[::2], Y.astype(np.float32), Y.astype(int)])
def test_no_update_of_the_residual_is_lost(residual):
    dual = Dual(X @ X.T, np.minimum(Y, 0), np.maximum(Y, 0), np.zeros(40, int), residual)
    smo(dual, 1e-6, 10_000)
    assert value(dual) == pytest.approx(17.397914, abs=1e-5)


def test_the_cache_computes_each_row_once_and_reads_it_right():
    random, gram = np.random.default_rng(0), Gram(Kernel("rbf"), np.tile(X, (25, 1)).cumsum(0) / 9)
    rows = random.integers(0, 1000, 1400)
    K, cache, seen = gram.block(rows, rows), KernelCache(gram, rows), set()
    for size in (10, 0, 700, 20, 200):
        F, coef = random.permutation(1400)[:size], random.normal(size=size)
        assert_allclose(cache.combination(F, coef), coef @ K[F], atol=1e-12)
        assert_allclose(cache.square(F, float), K[np.ix_(F, F)], atol=1e-13)
        seen |= set(rows[F])
        assert cache.filled == len(seen)


def test_pairs_of_classes_compute_a_class_s_own_values_once():
    entries, rows = [], np.random.default_rng(0).normal(size=(240, 3))

    def kernel(A, B):
        entries.append(len(A) * len(B))
        return pairwise_kernels(A, B, "rbf")

    gram = Gram(Kernel(kernel), rows)
    for pair in one_against_one(np.arange(240) % 4, 4, np.ones(240)):
        assert_allclose(whole_matrix(gram, pair), pairwise_kernels(rows[pair.rows], metric="rbf"))
    assert sum(entries) == (4 + 6) * 60**2


@pytest.mark.parametrize(("gamma", "C"), [(0.2, 0.01), (0.2, 100), (0.02, 1), (20, 100)])
def test_a_problem_is_crowded_when_most_rows_are_support_vectors(gamma, C):
    rows = np.random.default_rng(0).normal(size=(400, 5))
    y = np.sign(rows[:, 0])
    share = len(SVC(gamma=gamma, C=C).fit(rows, y).support_) / 400
    K = Kernel("rbf", gamma)(rows, rows)
    assert crowded(K, classification(y, np.full(400, C))) == (share > 0.6)


@pytest.mark.parametrize("C", [1.0, 1e3])
def test_block_pivoting_finishes_a_rough_start(C):
    random = np.random.default_rng(0)
    gram, y = Gram(Kernel("rbf", 0.1), random.normal(size=(900, 20))), random.choice([-1, 1], 900)
    dual = Dual.at_zero(gram.block(), y, C)
    smo(dual, 0, 200)
    assert pivot(dual, KernelCache(gram, np.arange(900)), 1e-8)
    assert_allclose(dual.residual, y - dual.K @ dual.coef, atol=1e-10)
    assert dual.violation() <= 1e-8
    assert classification(y, np.full(900, C)).feasible(dual.coef)


def test_gradient_steps_alone_reach_the_optimum_of_the_blobs():
    rounds = gradient_rounds(Gram(Kernel(), X), classification(Y, np.ones(40)), np.zeros(40))
    a = next(a for a, gap in islice(rounds, 100) if gap < 1e-8)
    assert Y @ a - np.sum((a @ X) ** 2) / 2 == pytest.approx(17.397914, abs=1e-6)


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("seed", range(5))
def test_gradient_steps_past_the_optimum_stay_feasible(seed, C):
    rows = np.random.default_rng(seed).normal(size=(80, 5))
    K, problem = Kernel("rbf")(rows, rows), classification(np.sign(rows[:, 0]), np.full(80, C))
    a = ascend(K.dot, problem, np.zeros(80), np.ones(80), 500)
    assert problem.gap(a, K @ a, problem.intercept(K @ a)).relative < 1e-7


def test_gradient_steps_inside_the_box_are_conjugate():
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 40)))[0]
    K, problem = Q * np.geomspace(1, 100, 40) @ Q.T, classification(Y, np.full(40, 1e3))
    best = 500 * Y * (1 + np.cos(np.arange(40)) / 1000)
    best -= best.mean()
    a = ascend(K.dot, replace(problem, linear=K @ (best - 500 * Y)), 500 * Y, np.ones(40), 100)
    assert_allclose(a, best, rtol=0, atol=1e-5)  # steepest ascent gains about two digits


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_text_with_rare_unsorted_and_repeated_words_is_solved(threads):
    random, n, words = np.random.default_rng(0), 2000, 200
    columns = (300_000 * random.random(n * words) ** 3).astype(int)
    entries = random.random(n * words) / 10, columns, np.arange(n + 1) * words
    rows, y = sparse.csr_array(entries, (n, 300_000)), random.choice([-1, 1], n)
    with threadpool_limits(threads):
        model = SVM(kernel="linear").fit(rows, y)
    w = (model.alpha_ * y) @ rows
    primal = w @ w / 2 + np.maximum(0, 1 - y * (rows @ w + model.intercept_)).sum()
    assert 1 - (model.alpha_.sum() - w @ w / 2) / primal <= model.gap_ + 1e-13 <= 1e-6
    assert model.n_iter_[0] < 10
    assert np.array_equal(rows.indices, columns)


def test_threads_change_no_answer():
    rows = np.random.default_rng(0).normal(size=(2500, 4))
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(SVM().fit(rows, rows[:, 0] > np.cos(np.arange(2500))).alpha_)
    assert_allclose(*found, atol=1e-9)


def test_the_reduced_newton_system_solves_the_full_one():
    point = next(islice(central_path(X, Y, np.ones(40)), 1, None))
    Z, wanted = np.vstack([X.T, np.ones(40)]) * Y, 0.1 - point.prices * point.slacks
    step = NewtonSystem(Z, point).step(wanted)
    u, (alpha, beta), (sigma, xi) = (a + b for a, b in zip(point, step, strict=True))
    assert_allclose(Z @ alpha, [*u[:2], 0], atol=1e-10)
    assert_allclose(alpha + beta, 1)
    assert_allclose(u @ Z + xi - sigma, 1)
    assert_allclose(point.prices * step.slacks + point.slacks * step.prices, wanted, atol=1e-10)
