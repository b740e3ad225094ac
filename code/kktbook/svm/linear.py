"""The linear SVM: follow the central path, cross over to the bounds, and certify."""

from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
from scipy import sparse

from kktbook.arrays import Array
from kktbook.svm.active_set import snapped
from kktbook.svm.certificate import EPS, LEAST_GAP, Answer, certified, safe_stretch
from kktbook.svm.interior_point import Point, central_path
from kktbook.svm.kernels import Kernel, Matrix, centre_of, dense, shifted
from kktbook.svm.working_set import solve_kernel

MAX_STEPS = 1000
MAX_TRIES = 40


def solve_linear(X: Matrix, y: Array, C: Array, tol: float, threads: int) -> tuple[Answer, Array]:
    """Return the answer and w.

    When α is large, the sum Σαᵢyᵢxᵢ cancels and has fewer correct digits than the problem
    determines. So w is an unknown of its own, and the gap allows for the difference.
    """
    centre = centre_of(X)  # moving the origin changes only b
    centred = shifted(X, centre)
    answer, w = _solve_centred(centred, y, C, tol, threads)
    noise = 4 * EPS * (1 + (abs(X) @ np.abs(w)).max())
    if (stretch := safe_stretch(answer, centred @ w, y, C, noise, tol)) > 1:
        alpha = answer.alpha * stretch if np.all(answer.alpha * stretch <= C) else answer.alpha
        w = w * stretch
        answer = _certified_pair(alpha, w, centred, y, C)
    if not (EPS * np.abs(centre) @ np.abs(w) > LEAST_GAP and np.isfinite(answer.gap)):
        return answer._replace(b=answer.b - float(centre @ w)), w
    # Far from the origin b is large and loses digits, so certify the b that is really returned.
    shift = sum(Fraction(centre[k]) * Fraction(w[k]) for k in np.flatnonzero(centre))
    b = float(Fraction(answer.b) - shift)
    answer = _certified_pair(answer.alpha, w, centred, y, C, float(Fraction(b) + shift))
    return answer._replace(b=b), w


def _solve_centred(X: Matrix, y: Array, C: Array, tol: float, threads: int) -> tuple[Answer, Array]:
    """Use the interior-point method, unless there are so many features that SMO is cheaper."""
    n, d = X.shape
    affordable = min(n, d) <= 2000 and (n * d <= 10**8 or not sparse.issparse(X))
    if d > max(n, 100) or not affordable:
        answer = solve_kernel(Kernel("linear"), X, X, y, C, tol, threads)
        w = (answer.alpha * y) @ X
        answer = _certified_pair(answer.alpha, w, X, y, C)
        if answer.gap <= tol or not affordable:
            return answer, w
    if d <= n:
        return _best_on_path(dense(X), y, C, tol)
    Q, R = np.linalg.qr(dense(X).T)  # w lies in the span of the rows, and Q is a basis of that
    answer, w = _best_on_path(R.T, y, C, tol)
    return _certified_pair(answer.alpha, Q @ w, X, y, C), Q @ w


def _best_on_path(X: Array, y: Array, C: Array, tol: float) -> tuple[Answer, Array]:
    """Try to cross over from each late iterate, until that gives the optimum."""
    spread = X.var(axis=0)
    # A hard margin is a soft one whose bound is out of reach.
    box = np.where(np.isinf(C), 1e16 / (spread[spread > 0].min(initial=spread.max()) or 1), C)
    best = Answer(np.zeros(len(y)), 0.0, np.inf, np.inf), np.zeros(X.shape[1])
    tries = 0
    for before, point in islice(pairwise(central_path(X, y, box)), MAX_STEPS):
        w = point.u[:-1]
        distance = np.vdot(point.prices, point.slacks) / (w @ w / 2 + box @ point.slacks[1])
        if not distance > 1e-18:
            break
        if distance > 1e-7:
            continue
        alpha = rounded(before, point, box)
        exact_alpha, exact_w = crossover(alpha, X, y, box)
        for pair in (exact_alpha, exact_w), (exact_alpha, w), (alpha, w):
            answer = _certified_pair(*pair, X, y, C)
            if answer.gap < best[0].gap:
                best = answer, pair[1]
            if answer.gap <= tol:
                break
        tries += 1
        if best[0].gap <= (min(tol, 1e-13) if tries < 5 else tol) or tries == MAX_TRIES:
            break
    return best


def rounded(before: Point, point: Point, C: Array) -> Array:
    """Return the α of ``point`` with every entry that is heading for a bound put on it."""
    # Of each complementary pair, the member that is falling faster is the one bound for zero.
    vanishing = point.prices / before.prices < point.slacks / before.slacks
    alpha, beta = point.prices
    return np.where(alpha < beta, np.where(vanishing[0], 0, alpha), C - beta * ~vanishing[1])


def crossover(alpha: Array, X: Array, y: Array, C: Array) -> tuple[Array, Array]:
    """Return α and w after the least change to the free α that puts their rows on the margin."""
    alpha = alpha.copy()
    for _ in range(5):
        free = np.flatnonzero((alpha > 0) & (alpha < C))
        if not len(free):
            return alpha, (alpha * y) @ X
        rows, labels = X[free] - X[free].mean(axis=0), y[free] - y[free].mean()  # eliminates b
        U, sigma, Vt = np.linalg.svd(rows, full_matrices=False)
        rank = np.count_nonzero(sigma > 10 * EPS * np.linalg.norm(X[free]))
        U, sigma, Vt = U[:, :rank], sigma[:rank], Vt[:rank]
        alpha[free] -= y[free] * (alpha @ y) / len(free)
        w = (alpha * y) @ X
        for _ in range(2):  # the second pass removes the rounding error of the first
            shift = (labels - rows @ w) @ U / sigma
            w += shift @ Vt
            change = U @ (shift / sigma)
            alpha[free] += y[free] * (change - change.mean())
        alpha = snapped(alpha, np.zeros_like(C), C)
        if np.count_nonzero((alpha > 0) & (alpha < C)) == len(free):
            break
    return alpha, w


def _certified_pair(
    alpha: Array, w: Array, X: Matrix, y: Array, C: Array, b: float | None = None
) -> Answer:
    """Certify α and w together. If they disagree, that adds ½‖w − Σαᵢyᵢxᵢ‖² to the gap."""
    answer = certified(alpha, X @ w, y, C, b)
    if not np.isfinite(answer.gap):
        return answer
    miss = w - (alpha * y) @ X
    primal = answer.primal + w @ miss / 2
    return answer._replace(
        gap=(answer.gap * answer.primal + miss @ miss / 2) / primal, primal=primal
    )
