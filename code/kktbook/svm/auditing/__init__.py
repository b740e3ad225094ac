"""Check a fitted SVM against the KKT conditions, taking nothing that it holds on trust."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import is_outlier_detector
from sklearn.utils import check_consistent_length

from kktbook.arrays import dense
from kktbook.svm.auditing import findings
from kktbook.svm.auditing.causes import UNEXPLAINED, cause
from kktbook.svm.auditing.reading import Fit
from kktbook.svm.auditing.unwrapping import Data, innermost
from kktbook.svm.formulations import row_bounds
from kktbook.svm.matrices import Matrix
from kktbook.svm.pair import Pair
from kktbook.svm.programme import NO_BOUNDS, Gap
from kktbook.svm.report import Report


def audit(
    model: Any,
    X: Matrix,
    y: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    *,
    tol: float = 1e-3,
    assume_psd: bool = False,
) -> Report:
    """Certify that a fitted SVM solves its training problem, or say why it may not.

    Every margin is recomputed in float64 from the model's multipliers, a few rows of the kernel
    matrix at a time, or from ``coef_`` if the kernel is linear. The duality gap, with an allowance
    for rounding, then bounds the distance from the optimum. No SVM is solved. A model made of
    several problems is certified when each is.

    Parameters
    ----------
    model : estimator
        A fitted ``SVC``, ``SVR`` or ``OneClassSVM``, or one of kktbook's models. It may be inside a
        ``Pipeline``, a search such as ``GridSearchCV``, a ``CalibratedClassifierCV``, a
        ``OneVsRestClassifier``, a ``OneVsOneClassifier`` or a ``TransformedTargetRegressor``.
    X, y, sample_weight
        Exactly what ``fit`` was given, in the same order. A one-class model needs no ``y``.
    tol : float
        The largest relative duality gap to accept. If a classifier's own gap is larger, (w, b) may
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
    check_consistent_length(X, y)
    n = X.shape[0] if hasattr(X, "shape") else len(X)
    weights = row_bounds(1, np.ones(n), sample_weight)
    y = np.empty((n, 0)) if y is None else dense(y) if issparse(y) else np.asarray(y)
    data = Data(X, y, weights, np.arange(n))
    parts = [_audit_one(Fit(*found), tol, assume_psd) for found in innermost(model, data)]
    worst = max(parts, key=lambda part: (not part.optimal, not part.nearly_optimal, part.gap))
    return Report(
        f"{f'{len(parts)} × ' * (len(parts) > 1)}{worst.title}, {n} rows",
        [pair for part in parts for pair in part.pairs],
        [gap for part in parts for gap in part.gaps],
        tol,
        worst.findings,
        list(dict.fromkeys(note for part in parts for note in part.notes)),
        worst.nearly_optimal,
        n,
    )


def _audit_one(fit: Fit, tol: float, assume_psd: bool) -> Report:
    pairs, found, notes, nearly = fit.pairs, [], [], False
    if obstacle := findings.obstacle(fit, tol, assume_psd):
        return Report(_title(fit), pairs, [NO_BOUNDS] * len(pairs), tol, [obstacle], [])
    own_gaps = [pair.gap() for pair in pairs]
    gaps = [_stretched(pair, gap, tol) for pair, gap in zip(pairs, own_gaps, strict=True)]
    gap, worst = max(zip([gap.relative for gap in gaps], pairs, strict=True), key=lambda g: g[0])
    if gap > tol and (why := cause(fit, worst, gap, tol)):
        found, nearly = [why], bool(gap <= min(10 * tol, 0.01))
    elif stranger := findings.stranger(fit):
        found = [stranger]
    elif gap > tol:
        found = [f"{UNEXPLAINED} {fit.data.advice}"]
    else:
        notes = findings.notes(fit, assume_psd)
    if gaps != own_gaps:
        notes.append(
            f"The gap is that of the decision function multiplied by at most {1 + tol:.12g}, "
            "which changes no prediction."
        )
    return Report(_title(fit), pairs, gaps, tol, found, notes, nearly)


def _stretched(pair: Pair, gap: Gap, tol: float) -> Gap:
    """Return a pair's own gap, unless it is a classifier's that a stretch passes or halves."""
    if gap.relative <= tol or not pair.edge:
        return gap
    programme = pair.programme.tightened(pair.noise)
    stretched = pair.gap(programme.best_stretch(pair.coef, pair.scores + pair.b, 1 + tol))
    return stretched if stretched.relative <= max(tol, gap.relative / 2) else gap


def _title(fit: Fit) -> str:
    model, kernel = fit.model, "callable" if callable(fit.kernel.kind) else fit.kernel.kind
    setting = f"nu = {model.nu:g}" if is_outlier_detector(model) else f"C = {model.C:g}"
    return f"{type(model).__name__}, {kernel} kernel, {setting}"
