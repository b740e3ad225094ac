"""Check a fitted SVM against the KKT conditions, trusting nothing but its multipliers and b."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kktbook.svm import findings
from kktbook.svm.fitted import Fitted, Pair
from kktbook.svm.kernels import Matrix
from kktbook.svm.optimality import Gap, best_stretch
from kktbook.svm.report import Report

NO_BOUNDS = Gap(np.inf, -np.inf, np.inf)


def audit(
    model: Any,
    X: Matrix,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    tol: float = 1e-3,
    assume_psd: bool = False,
) -> Report:
    """Certify that a fitted SVM solves its training problem, or say why it may not.

    Every margin is recomputed in float64 from the model's multipliers, a few rows of the kernel
    matrix at a time, and the duality gap then bounds the distance from the optimum. No SVM is
    solved. A model with several classes is certified when each of its pairs is.

    Parameters
    ----------
    model : SVC or kktbook.SVM
        Fitted, on its own or inside a ``Pipeline`` or a search such as ``GridSearchCV``.
    X, y, sample_weight
        Exactly what ``fit`` was given, in the same order.
    tol : float
        The largest relative duality gap to accept. If the model's own gap is larger, (w, b) may
        be multiplied by up to 1 + ``tol``, which changes no prediction; the report says so.
    assume_psd : bool
        Take it on trust that the kernel is positive semidefinite; the report says so. Otherwise,
        unless a theorem settles it (linear, rbf, polynomial with ``coef0`` ≥ 0), the whole Gram
        matrix is tested, up to rounding, by factorising it in strips. For n rows that takes n³/3
        operations and a temporary file of 4n² bytes, and is refused beyond 20,000 rows.

    Returns
    -------
    Report
        Print it, or read its ``optimal``, ``gap``, ``alpha``, ``point_classes`` and ``findings``.

    Raises
    ------
    TypeError
        For any other estimator, ``LinearSVC`` included.
    sklearn.exceptions.NotFittedError
        For a model or search that holds no fit.
    ValueError
        If the data contradict what the model stores about its training set.
    """
    if not 0 < tol < 1:
        raise ValueError(f"tol is a relative gap, between 0 and 1, and cannot be {tol}.")
    fitted = Fitted(model, X, y, sample_weight)
    pairs, title = fitted.pairs(), _title(fitted)
    if obstacle := findings.obstacle(fitted, pairs, tol, assume_psd):
        return Report(title, pairs, [NO_BOUNDS] * len(pairs), tol, [obstacle], [])

    own_gaps = [pair.gap() for pair in pairs]
    gaps = [_forgiving_scale(pair, gap, tol) for pair, gap in zip(pairs, own_gaps, strict=True)]
    worst = int(np.argmax([gap.relative for gap in gaps]))
    if strangers := findings.strangers(fitted, pairs):
        found, notes = [strangers], []
    elif gaps[worst].relative <= tol:
        found, notes = [], findings.notes(fitted, pairs, assume_psd)
    else:
        near_miss = gaps[worst].relative <= min(4 * tol, 0.01)
        found, notes = findings.causes(fitted, pairs[worst], near_miss), []
    if gaps != own_gaps:
        notes.append(
            f"The gap is that of the decision function multiplied by at most {1 + tol:.12g}, "
            "which changes no prediction."
        )
    return Report(title, pairs, gaps, tol, found, notes)


def _forgiving_scale(pair: Pair, gap: Gap, tol: float) -> Gap:
    """Return the pair's own gap, unless it fails and a slight stretch passes or halves it."""
    if gap.relative <= tol:
        return gap
    stretched = pair.gap(best_stretch(pair.alpha, pair.margins, pair.bounds, 1 + tol))
    return stretched if stretched.relative <= max(tol, gap.relative / 2) else gap


def _title(fitted: Fitted) -> str:
    model = fitted.model
    kernel = "callable" if callable(model.kernel) else model.kernel
    return f"{type(model).__name__}, {kernel} kernel, C = {model.C:g}, {len(fitted.labels)} rows"
