"""Time each public function on a small input and on a large one that the book never uses.

The general problem is to minimise a random strongly convex quadratic over the probability simplex.
Each time is the median of as many calls as fit in half a second, and at least one.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import make_classification

from kktbook import SVM, Problem, audit, certify, check, projections, solvers, svm
from kktbook.duality import dual_function

Calls = dict[str, Callable[[], Any]]


def general_calls(n: int) -> Calls:
    rng = np.random.default_rng(n)
    A, target, start = rng.normal(size=(2 * n, n)), rng.normal(size=2 * n), np.full(n, 1 / n)
    loss = lambda x: np.sum((A @ x - target) ** 2)  # noqa: E731
    rules: Any = [(lambda x: -x, lambda x: -np.eye(n))], [(lambda x: x.sum() - 1, np.ones_like)]
    problem = Problem((loss, lambda x: 2 * (A @ x - target) @ A), *rules, convex=True)
    bare = Problem(loss, [lambda x: -x], [lambda x: x.sum() - 1], convex=True)
    best = solvers.slsqp(problem, start)
    methods = ("slsqp", "trust_constr", "quadratic_penalty", "uzawa", "augmented_lagrangian")
    return {
        "certify": lambda: certify(problem, best.x),
        "certify, no derivatives": lambda: certify(bare, best.x),
        "check.kkt": lambda: check.kkt(problem, best.x),
        "dual_function": lambda: dual_function(problem, best.mu, best.nu, start=start),
        "projected_gradient": lambda: solvers.projected_gradient(
            problem, start, projections.project_simplex
        ),
        **{name: partial(getattr(solvers, name), problem, start) for name in methods},
    }


def projection_calls(n: int) -> Calls:
    z, a = np.random.default_rng(n).normal(size=(2, n))
    return {
        "project_halfspace": lambda: projections.project_halfspace(z, a, -1),
        "project_ball": lambda: projections.project_ball(z, 1),
        "project_box": lambda: projections.project_box(z, 0, 1),
        "project_simplex": lambda: projections.project_simplex(z),
        "project_l1_ball": lambda: projections.project_l1_ball(z, 1),
    }


def svm_calls(n: int) -> Calls:
    X, labels = make_classification(n, 12, flip_y=0.05, random_state=n)
    y = 2.0 * labels - 1
    model, curved = SVM(kernel="linear").fit(X, y), SVM().fit(X, y)
    w, b, alpha, K = model.coef_[0], model.intercept_[0], model.alpha_, X @ X.T
    return {
        "SVM.fit, linear": lambda: SVM(kernel="linear").fit(X, y),
        "SVM.fit, RBF": lambda: SVM().fit(X, y),
        "SVM.predict, RBF": lambda: curved.predict(X),
        "audit, RBF": lambda: audit(curved, X, y),
        "functional_margins": lambda: svm.functional_margins(w, b, X, y),
        "geometric_margins": lambda: svm.geometric_margins(w, b, X, y),
        "primal_objective": lambda: svm.primal_objective(w, b, X, y, 1),
        "dual_objective": lambda: svm.dual_objective(alpha, K, y),
        "duality_gap": lambda: svm.duality_gap(alpha, X @ w, y, 1, b),
        "intercept_interval": lambda: svm.intercept_interval(X @ w, y, 1),
        "point_classes": lambda: svm.point_classes(alpha, 1),
        "check.svm_dual": lambda: check.svm_dual(X, y, alpha, 1),
        "check.svm_primal": lambda: check.svm_primal(X, y, w, b, 1),
    }


def milliseconds(call: Callable[[], Any]) -> str:
    times: list[float] = []
    while sum(times) < 0.5:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return np.format_float_positional(1000 * statistics.median(times), 2, False, False, "-")


def main() -> None:
    print("| Function | Sizes | Small, ms | Large, ms |\n|---|---|--:|--:|")
    for calls, unit, few, many in (
        (general_calls, "variables", 4, 100),
        (projection_calls, "entries", 4, 1_000_000),
        (svm_calls, "rows", 40, 5000),
    ):
        small, large = calls(few), calls(many)
        for name in small:
            times = f"{milliseconds(small[name])} | {milliseconds(large[name])}"
            print(f"| {name} | {few} and {many:,} {unit} | {times} |", flush=True)


if __name__ == "__main__":
    main()
