"""Time the SVM estimators beside scikit-learn's, scikit-learn-intelex's and LIBLINEAR, in one run.

Run ``python -m benchmarks.svm [PART ...]``. Each part prints a Markdown table, and all but
``scale`` run if none is named. The method is in ``docs/benchmarks.md``.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, product
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearnex import svm as intelex

from benchmarks.svm_data import DATA, ringnorm, source_code, waveform
from kktbook import SVM, SVMCV, SVR, audit
from kktbook.arrays import Array

Row = dict[str, str | float]  # the floats are the speed-ups
GRID: dict[str, Any] = {"C": [0.1, 1, 10, 100, 1000], "gamma": [0.001, 0.01, 0.1, 1]}


def seconds(call: Callable[[], object]) -> float:
    """Return the least time that ``call`` takes."""
    time.sleep(0.1)  # lets the last library's idle threads stop spinning
    times: list[float] = []
    while sum(times) < 0.3 or (len(times) == 1 and times[0] < 2):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def relative_gap(model: Any, X: Any, y: Array) -> float:
    """Return the gap of a fitted model's worst pair, using none of the package's code."""
    coef, classes = np.zeros((len(model.dual_coef_), len(y))), getattr(model, "classes_", [])
    coef[:, model.support_] = model.dual_coef_
    gamma = None if model.kernel == "linear" else 1 / (X.shape[1] * X.var())
    if len(classes) <= 2:
        goals = np.where(y == classes[1], 1, -1) if len(classes) else y
        return _gap(model, gamma, X, goals, coef[0], model.intercept_[0])
    gaps = []
    for (i, j), b in zip(combinations(range(len(classes)), 2), model.intercept_, strict=True):
        rows = np.isin(y, [classes[i], classes[j]])
        goals = np.where(y[rows] == classes[i], 1, -1)
        pair = np.where(goals > 0, coef[j - 1, rows], coef[i, rows])
        gaps.append(_gap(model, gamma, X[rows], goals, pair, b))
    return max(gaps)


def _gap(model: Any, gamma: float | None, X: Any, y: Array, coef: Array, b: float) -> float:
    if gamma is None:
        scores = X @ (coef @ X)
    else:
        blocks, used = np.array_split(X, len(X) // 1000 + 1), coef != 0
        scores = np.concatenate([rbf_kernel(A, X[used], gamma) @ coef[used] for A in blocks])
    if hasattr(model, "classes_"):
        alpha, gain, slack = coef * y, coef @ y, 1 - y * (scores + b)
    else:
        alpha, slack = np.abs(coef), np.abs(y - scores - b) - model.epsilon
        gain = coef @ y - model.epsilon * alpha.sum()
    if alpha.min() < 0 or alpha.max() > model.C * (1 + 1e-9) or abs(coef.sum()) > 1e-9 * sum(alpha):
        return np.inf
    primal = coef @ scores / 2 + model.C * np.maximum(0, slack).sum()
    return float((primal - gain + coef @ scores / 2) / primal)


def checked_gap(model: Any, X: Any, y: Array) -> str:
    """Return our model's recomputed gap as text, and stop the run if it is above its ``tol``."""
    if not (gap := relative_gap(model, X, y)) <= model.tol:
        raise SystemExit(f"{model} reached a gap of only {gap:.1e} on data of shape {X.shape}.")
    return f"{gap:.0e}" if gap > 1e-12 else "< 1e-12"


def ms(duration: float) -> str:
    """Return ``duration`` in milliseconds."""
    return f"{1000 * duration:,.{1 if duration < 0.01 else 0}f}"


def describe(name: str, X: Any) -> Row:
    """Return the first cells of a row."""
    return {"data": name, "n × d": f"{X.shape[0]:,} × {X.shape[1]:,}"}


def race(name: str, ours: Any, peers: dict[str, Any], last: Callable[..., Row]) -> Row:
    """Time each model's ``fit`` on one data set. ``last`` gives further cells, from the data."""
    X, y = DATA[name]()
    times = {who: seconds(partial(model.fit, X, y)) for who, model in peers.items()}
    own = seconds(partial(ours.fit, X, y))
    cells: Row = {f"{who}, ms": ms(taken) for who, taken in (times | {"kktbook": own}).items()}
    return describe(name, X) | cells | last(X, y) | {"speed-up": min(times.values()) / own}


def fit(name: str, C: float = 1, machine: Any = SVM, kernel: str = "rbf") -> Row:
    """Race a classifier or a regression against libsvm's and intelex's."""
    peer, options = "SVC" if machine is SVM else "SVR", {"C": C, "kernel": kernel}
    ours, theirs = machine(**options), getattr(svm, peer)(**options)

    def gaps(X: Any, y: Array) -> Row:
        return {
            f"{peer}'s gap": f"{relative_gap(theirs, X, y):.0e}",
            "our gap": checked_gap(ours, X, y),
        }

    row = race(name, ours, {peer: theirs, "intelex": getattr(intelex, peer)(**options)}, gaps)
    return row | {"data": name if C == 1 else f"{name}, C = {C:,}"}


def search(name: str) -> Row:
    """Race `SVMCV` against ``GridSearchCV``."""
    ours = SVMCV(Cs=GRID["C"], gammas=GRID["gamma"])
    peers = {"SVC": GridSearchCV(svm.SVC(), GRID), "intelex": GridSearchCV(intelex.SVC(), GRID)}

    def scores(*_: Any) -> Row:
        return {
            "SVC's best score": f"{peers['SVC'].best_score_:.4f}",
            "our best score": f"{ours.best_score_:.4f}",
        }

    return race(name, ours, peers, scores)


def text(name: str) -> Row:
    """Race the linear `SVM` against LIBLINEAR, which is allowed to reach its tolerance."""
    ours, peer = SVM(kernel="linear"), svm.LinearSVC(loss="hinge", max_iter=10**6, random_state=0)
    return race(name, ours, {"LinearSVC": peer}, lambda X, y: {"our gap": checked_gap(ours, X, y)})


def prediction(name: str) -> Row:
    """Time our prediction and the audit against SVC's prediction."""
    X, y = DATA[name]()
    peer, model = svm.SVC().fit(X, y), SVM().fit(X, y)
    theirs, ours = (seconds(partial(m.decision_function, X)) for m in (peer, model))
    auditing = seconds(partial(audit, peer, X, y))
    return describe(name, X) | {
        "SVC, ms": ms(theirs),
        "kktbook, ms": ms(ours),
        "audit, ms": ms(auditing),
        "speed-up": theirs / ours,
        "speed-up of audit": theirs / auditing,
    }


def at_scale() -> Iterator[Row]:
    """Measure time and memory on large problems."""
    problems: list[tuple[str, str, Callable[[], Any]]] = [
        ("waveform", "linear", partial(waveform, 100_000)),
        ("waveform", "linear", partial(waveform, 10**6)),
        ("SciPy or scikit-learn", "linear", partial(source_code, "scipy", "sklearn", lines=4)),
        ("waveform", "rbf", partial(waveform, 50_000)),
        ("ringnorm", "rbf", partial(ringnorm, 100_000)),
    ]
    for name, kernel, load in problems:
        X, y = load()
        model = SVM(kernel=kernel)
        duration = seconds(partial(model.fit, X, y))
        tracemalloc.start()
        model.fit(X, y)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        yield describe(f"{name}, {kernel}", X) | {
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


LINEAR = ["yeast", "bananas", "waveform", "ringnorm, 5,000", "chessboard"]
RBF = ["yeast", "bananas", "MNIST, under five", "waveform", "ringnorm", "chessboard"]
NOISY = ["bananas", "noisy waveform", "noisy ringnorm", "noisy chessboard"]
SEARCH = ["waveform, 500", "bananas, 1,000", "phishing", "noisy ringnorm"]
SMALL = list(product(["sixty clusters", "MNIST, every tenth"], ["rbf", "linear"]))
TEXT = ["river or mlxtend", "SciPy or scikit-learn", "the same, word pairs"]
REGRESSION = [
    ("yeast, first feature", 1),
    ("Friedman 2", 1),
    ("Friedman 3", 1),
    ("Friedman 3", 100),
]

PARTS: dict[str, tuple[str, Iterator[Row]]] = {
    "linear": ("Dense rows, linear kernel", (fit(name, kernel="linear") for name in LINEAR)),
    "rbf": ("RBF kernel, C = 1", map(fit, RBF)),
    "noisy": ("RBF kernel, large C", (fit(name, C) for name in NOISY for C in (100, 10_000))),
    "classes": ("Many classes", map(fit, ["image segments", "MNIST", "shells", "clusters"])),
    "small": (
        "Many small classes",
        (fit(name, kernel=kernel) | {"data": f"{name}, {kernel}"} for name, kernel in SMALL),
    ),
    "search": ("A search over C and γ", map(search, SEARCH)),
    "text": ("Sparse text, linear kernel", map(text, TEXT)),
    "regression": ("Regression", (fit(name, C, SVR) for name, C in REGRESSION)),
    "predict": ("Prediction and the audit", map(prediction, ["phishing", "yeast", "waveform"])),
    "scale": ("Scale", at_scale()),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the SVM estimators beside their peers.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or [part for part in PARTS if part != "scale"]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)!r}; choose from {', '.join(PARTS)}")
    for part in dict.fromkeys(parts):
        print_table(*PARTS[part])
