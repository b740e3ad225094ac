"""Mark a solution of the SVM's primal or dual by the exact machine."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kktbook.check.digits import is_close, solvable, span, within
from kktbook.check.feedback import Feedback, not_right, read_answers


class _Machine:
    """The exact SVM of some data, in the features of ``X`` or of the Gram matrix ``K``."""

    def __init__(self, X: ArrayLike, y: ArrayLike, C: float, K: ArrayLike | None = None) -> None:
        from kktbook.svm import SVM, intercept_interval  # here, as scikit-learn is slow to load

        self.y, rows = np.asarray(y, dtype=float), np.asarray(X if K is None else K, dtype=float)
        if set(self.y) != {-1, 1}:
            raise ValueError("The labels must be -1 and +1. For labels 0 and 1, pass 2 * y - 1.")
        self.centre = rows.mean(axis=0) * (K is None)  # with Σαy = 0 a shift changes only b
        self.rows = rows - self.centre
        model = SVM(kernel="linear" if K is None else "precomputed", C=C).fit(self.rows, self.y)
        if not model.gap_ <= model.tol:
            raise ValueError("This problem could not be solved exactly, so nothing can be marked.")
        self.alpha, self.target = model.alpha_, (model.alpha_ * self.y) @ self.rows
        self.intercepts = lambda scores: np.array(intercept_interval(scores, self.y, C))
        self.scores = model.decision_function(self.rows) - model.intercept_[0]
        self.margins = self.y * (self.scores + model.intercept_[0])
        self.w = model.coef_[0] if K is None else self.target


@np.errstate(all="ignore")
def svm_dual(
    X: ArrayLike, y: ArrayLike, alpha: Any, C: float = np.inf, K: ArrayLike | None = None
) -> Feedback:
    """Test that ``alpha`` solves the SVM's dual for labels ±1 and Gram matrix ``K``, or XXᵀ."""
    best = _Machine(X, y, C, K)
    if isinstance(found := read_answers({"alpha": (alpha, best.y.size)}), Feedback):
        return found
    a, y = found["alpha"], best.y
    # Every solution gives the same w, and has α = 0 beyond the margin and α = C inside it.
    low, high = span(a)
    boxed = (high >= 0) & (low <= C)
    low = np.maximum(low, np.where((best.margins < 1 - 1e-6) & (best.alpha == C), C, 0))
    high = np.minimum(high, np.where((best.margins > 1 + 1e-6) & (best.alpha == 0), 0, C))
    columns, target = np.vstack([best.rows.T * y, y]), np.append(best.target, 0)
    if solvable(columns, target, low, high):
        return Feedback()
    scores = (a * y) @ best.rows @ best.rows.T if K is None else best.rows @ (a * y)
    margins, small = y * (scores + best.intercepts(scores).mean()), 1e-3 * np.abs(a).max()
    conditions = {
        "dual feasibility: 0 ≤ α ≤ C": boxed,
        "stationarity in b: Σαy = 0": abs(a @ y) <= 2 * small,
        "feasibility: margin ≥ 1 wherever α < C": (margins >= 0.999) | (a >= C - small),
        "complementary slackness: margin ≤ 1 wherever α > 0": (margins <= 1.001) | (a <= small),
    }
    return not_right("alpha", bool(boxed.all()) and is_close(a, best.alpha), conditions)


@np.errstate(all="ignore")
def svm_primal(X: ArrayLike, y: ArrayLike, w: Any, b: Any, C: float = np.inf) -> Feedback:
    """Test that ``w`` and ``b`` solve the linear SVM for labels ±1."""
    best = _Machine(X, y, C)
    if isinstance(found := read_answers({"w": (w, best.centre.size), "b": (b, 1)}), Feedback):
        return found
    w, b = found["w"], found["b"]
    exact_w = np.where(np.abs(best.w) <= 1e-10 * best.alpha @ np.abs(best.rows), 0, best.w)
    exact_b = np.clip(b, *np.sort(best.intercepts(best.scores)) - best.centre @ exact_w)
    exact_b[np.abs(exact_b) <= 1e-10 * (1 + np.abs(best.centre) @ np.abs(exact_w))] = 0
    # Far from the origin, three digits of w and b may not be enough to place the boundary.
    rows = best.rows + best.centre
    drift = np.abs(rows @ (w - exact_w) + b - exact_b) / np.maximum(1, np.abs(best.margins))
    feasible = np.isfinite(C) or (best.y * (rows @ w + b) >= 0.999).all()
    conditions = {
        "primal feasibility: every margin is at least 1": feasible,
        "stationarity: w = Σαyx and Σαy = 0 for some α that fits the margins": not feasible,
    }
    # There a computed b also has the error of w times the offset, which matters only by its drift.
    if within(w, exact_w) and abs(b - exact_b) <= 1e-4 * abs(exact_b) and drift.max() <= 5e-3:
        return Feedback()
    for name, answer, exact in (("w", w, exact_w), ("b", b, exact_b)):
        if not within(answer, exact):
            return not_right(name, is_close(answer, exact) and drift.max() < 0.5, conditions)
    return Feedback() if drift.max() < 0.5 else Feedback(close=("w", "b"))
