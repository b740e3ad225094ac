"""Time ``kktbook.SVM`` beside scikit-learn's SVC and scikit-learn-intelex, in one run.

Run ``python -m benchmarks.svm [PART ...]``. The parts are ``linear``, ``rbf``, ``small``,
``predict`` and ``scale``, and all of them run if none is named. Each prints a Markdown table.
The method is in ``docs/benchmarks.md``.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearnex.svm import SVC as IntelSVC

from benchmarks.svm_data import DATA, generated
from kktbook import SVM, audit
from kktbook.arrays import Array

LARGE = ["generated B", "generated C", "generated D", "RAND health insurance", "shuttle"]
LINEAR = ["yeast genes", "Fair's survey", *LARGE]
RBF = ["MNIST, odd or even", "Fair's survey", "Hastie's spheres", *LARGE]
SMALL = ["blobs", "moons", "breast cancer", "digits, odd or even", "generated A"]
PREDICT = ["moons", "breast cancer", "MNIST, odd or even", "Fair's survey", "generated B"]

Row = dict[str, str | float]  # the floats are the speed-ups


def seconds(call: Callable[[], object]) -> float:
    """Return the least time that ``call`` takes."""
    time.sleep(0.2)  # lets the last library's idle threads stop spinning
    times: list[float] = []
    while sum(times) < 0.5 or (len(times) == 1 and times[0] < 5):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def relative_gap(model: Any, X: Array, y: Array) -> float:
    """Return the gap of a fitted ``model``, using none of the package's code."""
    coef, support = model.dual_coef_[0], X[model.support_]
    if model.kernel == "linear":
        scores = X @ (coef @ support)
    else:
        gamma = 1 / (X.shape[1] * X.var())
        blocks = np.array_split(X, len(X) // 1000 + 1)
        scores = np.concatenate([rbf_kernel(A, support, gamma) @ coef for A in blocks])
    alpha = coef * y[model.support_]
    if (
        alpha.min() < 0
        or alpha.max() > model.C * (1 + 1e-9)
        or abs(coef.sum()) > 1e-9 * alpha.sum()
    ):
        return np.inf
    w_squared = coef @ scores[model.support_]
    primal = w_squared / 2 + model.C * np.maximum(0, 1 - y * (scores + model.intercept_[0])).sum()
    return float((primal - alpha.sum() + w_squared / 2) / primal)


def checked_gap(model: SVM, X: Array, y: Array) -> str:
    """Return our model's recomputed gap as text, and stop the run if it is above its ``tol``."""
    if not (gap := relative_gap(model, X, y)) <= model.tol:
        raise SystemExit(f"{model} reached a gap of only {gap:.1e} on data of shape {X.shape}.")
    return f"{gap:.0e}" if gap > 1e-12 else "< 1e-12"


def describe(name: str, kernel: str, X: Array) -> Row:
    """Return the first cells of a row."""
    return {"data": name, "kernel": kernel, "n × d": f"{len(X):,} × {X.shape[1]}"}


def ms(duration: float) -> str:
    """Return ``duration`` in milliseconds."""
    return f"{1000 * duration:,.{2 if duration < 0.01 else 0}f}"


def fits(names: list[str], *kernels: str) -> Iterator[Row]:
    """Time the three estimators' ``fit``."""
    for kernel in kernels:
        for name in names:
            X, y = DATA[name]()
            peers = SVC(kernel=kernel), IntelSVC(kernel=kernel)
            times = [seconds(partial(peer.fit, X, y)) for peer in peers]
            gaps = [relative_gap(peer, X, y) for peer in peers]
            models = SVM(kernel=kernel, tol=min(gaps)), SVM(kernel=kernel)
            level, default = (seconds(partial(model.fit, X, y)) for model in models)
            yield describe(name, kernel, X) | {
                "SVC, ms (gap)": f"{ms(times[0])} ({gaps[0]:.0e})",
                "intelex, ms (gap)": f"{ms(times[1])} ({gaps[1]:.0e})",
                "SVM at their gap, ms (gap)": f"{ms(level)} ({checked_gap(models[0], X, y)})",
                "SVM at 1e-6, ms (gap)": f"{ms(default)} ({checked_gap(models[1], X, y)})",
                "speed-up at their gap": min(times) / level,
                "speed-up at 1e-6": min(times) / default,
            }


def predictions() -> Iterator[Row]:
    """Time our prediction and the audit against SVC's prediction."""
    for kernel in ("linear", "rbf"):
        for name in PREDICT:
            X, y = DATA[name]()
            peer, model = SVC(kernel=kernel).fit(X, y), SVM(kernel=kernel).fit(X, y)
            theirs, ours = (seconds(partial(m.decision_function, X)) for m in (peer, model))
            auditing = seconds(partial(audit, peer, X, y))
            yield describe(name, kernel, X) | {
                "SVC, ms": ms(theirs),
                "SVM, ms": ms(ours),
                "audit, ms": ms(auditing),
                "speed-up of SVM": theirs / ours,
                "speed-up of audit": theirs / auditing,
            }


def at_scale() -> Iterator[Row]:
    """Measure time and memory on large problems."""
    sizes = [
        ("linear", 100_000, 20),
        ("linear", 10**6, 20),
        ("rbf", 50_000, 20),
        ("rbf", 50_000, 100),
    ]
    for kernel, n, d in sizes:
        X, y = generated(n, d)
        start = time.perf_counter()
        model = SVM(kernel=kernel).fit(X, y)
        duration = time.perf_counter() - start
        tracemalloc.start()
        model.fit(X, y)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        yield describe("generated", kernel, X) | {
            "seconds": f"{duration:.1f}",
            "peak MB": f"{peak / 1e6:,.0f}",
            "gap": checked_gap(model, X, y),
        }


def print_table(title: str, rows: Iterable[Row]) -> None:
    """Print ``rows`` as they arrive, then the geometric mean of each column of speed-ups."""

    def line(cells: Iterable[str | float]) -> None:
        print(
            "|", " | ".join(c if isinstance(c, str) else f"{c:.2f}" for c in cells), "|", flush=True
        )

    print(f"\n### {title}\n")
    ratios: dict[str, list[float]] = {}
    for k, row in enumerate(rows):
        if k == 0:
            line(row)
            line("---" for _ in row)
        line(row.values())
        for column, cell in row.items():
            if not isinstance(cell, str):
                ratios.setdefault(column, []).append(cell)
    if ratios:
        means = [geometric_mean(ratios[column]) if column in ratios else "" for column in row]
        line(["**geometric mean**", *means[1:]])


PARTS: dict[str, tuple[str, Callable[[], Iterator[Row]]]] = {
    "linear": ("Linear kernel", partial(fits, LINEAR, "linear")),
    "rbf": ("RBF kernel", partial(fits, RBF, "rbf")),
    "small": ("Under 1,000 rows", partial(fits, SMALL, "linear", "rbf")),
    "predict": ("Prediction and the audit", predictions),
    "scale": ("Scale", at_scale),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time kktbook.SVM beside its peers.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)!r}; choose from {', '.join(PARTS)}")
    for part in parts:
        title, measure = PARTS[part]
        print_table(title, measure())
