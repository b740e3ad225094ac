"""Mark answers to the exercises by testing the conditions that an optimum must meet.

Nothing here stores an answer, so any optimal one is accepted. An answer left as ``...`` is reported
as missing. Answers need about five significant digits.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import lsq_linear

from kktbook.kkt import certify
from kktbook.problem import Problem, as_vector

TOL = 1e-4


@dataclass(frozen=True, repr=False)
class Feedback:
    """The names of the answers that are ``missing``, and of the conditions that are ``broken``."""

    missing: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether the answer is complete and right."""
        return not (self.missing or self.broken)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.missing:
            return f"Still to fill in: {', '.join(self.missing)}."
        if self.broken:
            return "Not yet. This does not hold:" + "".join(f"\n  {name}" for name in self.broken)
        return "Correct."


def _is_blank(answer: Any) -> bool:
    return answer is ... or (isinstance(answer, list | tuple) and any(map(_is_blank, answer)))


def _mark(test: Callable[[], Mapping[str, Any]], answers: dict[str, Any]) -> Feedback:
    if missing := tuple(name for name, answer in answers.items() if _is_blank(answer)):
        return Feedback(missing=missing)
    return Feedback(broken=tuple(name for name, holds in test().items() if not np.all(holds)))


def that(conditions: Mapping[str, Callable[[], Any]], /, **answers: Any) -> Feedback:
    """Test named conditions, each a function of no arguments, once all the answers are in."""
    return _mark(lambda: {name: holds() for name, holds in conditions.items()}, answers)


def kkt(problem: Problem, x: Any, mu: Any = None, nu: Any = None) -> Feedback:
    """Test the four KKT conditions at ``x``, with the multipliers given or else the best ones."""

    def test() -> dict[str, bool]:
        return dict.fromkeys(certify(problem, x, mu, nu, tol=TOL).failed, False)

    # An exercise may call these by other names, so they are described.
    answers = {
        "the point": x,
        "the inequalities' multipliers": mu,
        "the equalities' multipliers": nu,
    }
    return _mark(test, answers)


def svm_dual(
    X: ArrayLike, y: ArrayLike, alpha: Any, C: float = np.inf, K: ArrayLike | None = None
) -> Feedback:
    """Test that ``alpha`` solves the SVM's dual for labels ±1 and Gram matrix ``K``, or XXᵀ."""
    from kktbook.svm import intercept_interval  # here, so that Part I need not load scikit-learn

    rows, signs = np.asarray(X, dtype=float), np.asarray(y, dtype=float)

    def test() -> dict[str, Any]:
        a = as_vector(alpha, "alpha", len(signs))
        scores = rows @ ((a * signs) @ rows) if K is None else np.asarray(K) @ (a * signs)
        margins = signs * (scores + np.mean(intercept_interval(scores, signs, C)))
        small, near = TOL * np.abs(a).max(), TOL * max(1, np.abs(scores).max())
        return {
            "dual feasibility: 0 ≤ α ≤ C": (a >= -small) & (a <= C + small),
            "stationarity in b: Σαy = 0": abs(a @ signs) <= TOL * np.abs(a).sum(),
            "feasibility: margin ≥ 1 wherever α < C": (margins >= 1 - near) | (a >= C - small),
            "complementary slackness: margin ≤ 1 wherever α > 0": (margins <= 1 + near)
            | (a <= small),
        }

    return _mark(test, {"alpha": alpha})


def svm_primal(X: ArrayLike, y: ArrayLike, w: Any, b: Any, C: float = np.inf) -> Feedback:
    """Test that ``w`` and ``b`` solve the linear SVM: some multipliers must fit their margins."""
    rows, signs = np.asarray(X, dtype=float), np.asarray(y, dtype=float)

    def test() -> dict[str, Any]:
        target = np.append(as_vector(w, "w", rows.shape[1]), 0)
        margins = signs * (rows @ target[:-1] + as_vector(b, "b", 1))
        near = TOL * max(1, np.abs(margins).max())
        inside, on = margins < 1 - near, abs(margins - 1) <= near
        if not np.isfinite(margins).all() or (np.isinf(C) and inside.any()):
            return {"primal feasibility: every margin is at least 1": False}
        # Complementary slackness fixes α at C inside the margin and at 0 beyond it.
        pulls = np.column_stack([rows, np.ones(len(rows))]).T * signs
        alpha = np.where(inside, C, 0.0)
        if on.any():
            alpha[on] = lsq_linear(pulls[:, on], target - pulls @ alpha, (0, C), method="bvls").x
        balanced = abs(pulls @ alpha - target) <= TOL * (abs(pulls) @ alpha).max()
        return {"stationarity: w = Σαyx and Σαy = 0 for some α that fits the margins": balanced}

    return _mark(test, {"w": w, "b": b})
