"""Put into sentences why a fit has no certificate, and what its owner can do about it."""

import numpy as np
from sklearn.utils.extmath import row_norms

from kktbook.svm.definiteness import SINGLE, flaw
from kktbook.svm.fitted import SAME_DATA, Fitted, Pair
from kktbook.svm.kernels import centre_of, shifted
from kktbook.svm.optimality import intercept_interval, is_dual_feasible, point_classes

#: The largest Gram matrix that is tested. Its factor takes 1.6 GB of temporary file.
MOST_ROWS = 20_000


def obstacle(fitted: Fitted, pairs: list[Pair], tol: float, assume_psd: bool) -> str | None:
    """Return a reason why no duality gap would prove anything about this model, if there is one."""
    return (
        _not_a_kernel(fitted, pairs, tol, assume_psd)
        or _predicts_otherwise(fitted, pairs, max(tol, 1e-6))
        or _infeasible(pairs)
    )


def strangers(fitted: Fitted, pairs: list[Pair]) -> str | None:
    """Name rows that the solver cannot have seen, for it would not have left them at α = 0."""
    model = fitted.model
    if _stopped_early(fitted):
        return None
    for pair in pairs:
        unused, violations = pair.alpha == 0, pair.violations
        allowed = 10 * max(model.tol, 1e-3, violations[~unused].max(initial=0))
        suspect = unused & (violations > allowed)
        if not fitted.is_svc:  # our solver promises a small gap, and nothing row by row
            budget = 10 * model.gap_ * pair.alpha.sum()
            suspect &= np.where(suspect, pair.bounds, 0) * violations > budget
        if suspect.any():
            return (
                f"Row {pair.rows[suspect][0]} lies inside the margin with α = 0, which the solver "
                f"would not have left so: these are probably not the training data. {SAME_DATA}"
            )
    return None


def causes(fitted: Fitted, pair: Pair, near_miss: bool) -> list[str]:
    """Return the likely causes of a large gap in this pair, each with its cure."""
    model, worst = fitted.model, pair.violations.max()
    if not fitted.is_svc and pair.gap().relative <= 2 * model.gap_:
        return [f"The solver stopped at a gap of {model.gap_:.0e}. Fit again with a smaller tol."]
    if fitted.is_svc and worst <= 2 * model.tol and not _stopped_early(fitted):
        opening = "This is a near miss, not a wrong fit. " if near_miss else ""
        return [
            f"{opening}SVC stopped once each margin was right to about its own tol={model.tol:g}, "
            "and those errors add up to the gap. Fit again with a smaller tol."
        ]
    found = []
    if _stopped_early(fitted):
        found.append(
            f"SVC stopped at max_iter={model.max_iter} before converging; a large C or unscaled "
            "features make it slow. Raise max_iter, lower C, or use kktbook.SVM."
        )
    if fitted.is_svc and (precision := _lost_precision(fitted, pair, worst)):
        found.append(precision)
    return found or [
        "The solver's tolerance does not explain the gap, so the data, the weights or C probably "
        f"differ from those of the fit. {SAME_DATA}"
    ]


def notes(fitted: Fitted, pairs: list[Pair], assume_psd: bool) -> list[str]:
    """Return what is worth knowing about a certified fit, though none of it is a fault."""
    found = []
    if assume_psd and not fitted.is_psd_by_theorem:
        found.append("The certificate assumes, untested, that the kernel is positive semidefinite.")
    if not np.array_equal(fitted.support, fitted.model.support_):
        found.append(
            "The model's support_ skips the rows of zero weight when it counts. The report's "
            "support gives the true row numbers."
        )
    if len(pairs) == 1 and "free" not in point_classes(pairs[0].alpha, pairs[0].bounds):
        pair = pairs[0]
        ends = np.array(intercept_interval(pair.scores, pair.signs, pair.bounds))
        low, high = np.round(ends - pair.b + fitted.model.intercept_[0], 3) + 0.0
        if high - low > 0.01:
            found.append(
                f"No support vector is free, and every intercept from {low:.10g} to {high:.10g} "
                "fits equally well."
            )
    return found


def _not_a_kernel(fitted: Fitted, pairs: list[Pair], tol: float, assume_psd: bool) -> str | None:
    """Test the whole Gram matrix of the rows that have any weight."""
    if fitted.is_psd_by_theorem:
        return None
    cure = "Use a positive semidefinite kernel, such as rbf."
    if fitted.has_own_kernel:
        cure += " If yours is one, compute it in float64 and do not round it."
    if not assume_psd:
        points = fitted.points[np.flatnonzero(fitted.bounds)]
        if (n := points.shape[0]) > MOST_ROWS:
            return (
                f"A Gram matrix of over {MOST_ROWS} rows is too large to test, and the gap bounds "
                "nothing unless it is positive semidefinite. If it is, pass assume_psd=True."
            )
        # Adding δ to the diagonal moves each margin by δα.
        harmless = tol / (max(pair.alpha.max() for pair in pairs) or 1)
        if fault := flaw(lambda a, b: fitted.kernel(points[a], points[b]), n, harmless):
            return (
                f"The Gram matrix {fault}, so no primal problem exists and no gap bounds it. {cure}"
            )
    if not fitted.is_svc and np.isinf(fitted.model.gap_):
        return (
            "The solver itself could bound no gap: either this kernel is not positive "
            f"semidefinite, or its values overflowed. {cure}"
        )
    return None


def _predicts_otherwise(fitted: Fitted, pairs: list[Pair], tol: float) -> str | None:
    """Compare the model's own decision values with the recomputed ones, on rows of each class."""
    by_class = [np.flatnonzero(fitted.labels == k) for k in range(len(fitted.model.classes_))]
    sample = np.concatenate([rows[:: -(-len(rows) // 6)] for rows in by_class])
    for pair, own in zip(pairs, fitted.own_decisions(sample).T, strict=True):
        places = np.searchsorted(pair.rows[:-1], sample)
        shared = pair.rows[places] == sample
        ours = pair.scores[places[shared]] + pair.b
        if (np.abs(own[shared] - ours) <= tol * (1 + np.abs(ours))).all():
            continue
        fact = "The model's decision_function is not the one its multipliers define on these data."
        if fitted.has_own_kernel and not np.array_equal(fitted.support, fitted.model.support_):
            return (
                f"{fact} After a zero sample weight, SVC reads the wrong columns of a precomputed "
                "or callable kernel. Drop the rows of zero weight and fit again."
            )
        cause = _far_from_origin(fitted) or f"Either it or they changed after the fit. {SAME_DATA}"
        return f"{fact} {cause}"
    return None


def _infeasible(pairs: list[Pair]) -> str | None:
    if all(is_dual_feasible(pair.alpha, pair.signs, pair.bounds) for pair in pairs):
        return None
    return (
        "The multipliers break 0 ≤ α ≤ C × weight or Σαy = 0, so they bound nothing. If the fit "
        "had a sample_weight, pass it to audit too; if C has changed since, fit again."
    )


def _lost_precision(fitted: Fitted, pair: Pair, worst: float) -> str | None:
    """Blame libsvm's single-precision kernel, if its rounding can reach the worst violation."""
    largest = np.argsort(-pair.alpha)[:100]
    rows = pair.rows[largest]
    vectors = fitted.X[rows] if fitted.centre is not None else fitted.points[rows]
    size = np.abs(fitted.kernel(vectors, vectors)).max()
    offset = _far_from_origin(fitted)
    if 10 * SINGLE * size * np.linalg.norm(pair.alpha) < worst:
        return None if _stopped_early(fitted) else offset
    if offset:
        return offset
    fact = "libsvm keeps kernel values in single precision"
    if size > 1e3:
        return (
            f"The kernel's values reach about 1e{round(np.log10(size)):+03d}, and {fact}: too "
            "coarse for margins near 1. Standardise the features, or use kktbook.SVM."
        )
    if _stopped_early(fitted):
        return None
    return f"{fact}, which no tol can improve at this C. Lower C, or use kktbook.SVM."


def _far_from_origin(fitted: Fitted) -> str | None:
    if fitted.has_own_kernel:
        return None
    centre = centre_of(fitted.X)
    spread = np.sqrt(row_norms(shifted(fitted.X, centre), squared=True).mean())
    # The rbf kernel takes differences in double precision, so it bears a far larger offset.
    limit = 1e5 if fitted.model.kernel == "rbf" else 30
    if not np.linalg.norm(centre) > limit * spread > 0:
        return None
    return (
        f"The data lie about 1e{round(np.log10(np.linalg.norm(centre) / spread)):+03d} times their "
        "own spread from the origin, and rounding the kernel's values erases the differences "
        "between rows. Centre the features; a smaller tol will not help."
    )


def _stopped_early(fitted: Fitted) -> bool:
    return fitted.is_svc and fitted.model.fit_status_ == 1
