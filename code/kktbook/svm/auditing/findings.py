"""Say why a fit has no certificate, and what its owner can do about it."""

import numpy as np

from kktbook.arrays import EPS
from kktbook.box import point_classes
from kktbook.svm.auditing.causes import cause
from kktbook.svm.auditing.reading import DROP, Fit
from kktbook.svm.definiteness import MOST_ROWS, TOO_LARGE, flaw


def obstacle(fit: Fit, tol: float, assume_psd: bool) -> str | None:
    """Return a reason why no duality gap would prove anything about this model, if there is one."""
    if not all(pair.programme.feasible(pair.coef) for pair in fit.pairs):
        return (
            "The multipliers break their constraints, so they bound nothing. If the fit had a "
            "sample_weight, pass it to audit too. If a parameter has changed since, fit again."
        )
    fault = None if fit.kernel.definite or assume_psd else _not_a_kernel(fit, tol)
    return fault or _predicts_otherwise(fit, max(tol, 1e-6)) or _inside_a_hard_margin(fit, tol)


def stranger(fit: Fit) -> str | None:
    """Name a row that the solver cannot have seen, for it would not have left it at α = 0."""
    if fit.stopped_early:
        return None
    for pair in fit.pairs:
        unused, violations = pair.coef == 0, pair.violations
        allowed = max(fit.model.tol, 1e-3 * pair.unit, violations[~unused].max(initial=0))
        # Our solver promises a small sum of shares, and nothing row by row.
        promised = getattr(fit.model, "gap_", 0) * abs(pair.gap().dual)
        costly = pair.programme.shares(pair.coef, pair.surplus) > 10 * promised
        if (suspect := unused & costly & (violations > 10 * (allowed + pair.noise))).any():
            return (
                f"Row {pair.programme.rows[suspect][0]} breaks its constraint and has α = 0. The "
                f"solver would not leave it so, so these may not be its data. {fit.data.advice}"
            )
    return None


def notes(fit: Fit, assume_psd: bool) -> list[str]:
    """Return what is worth knowing about a certified fit, though none of it is a fault."""
    found, pair = [], fit.pairs[0]
    if assume_psd and not fit.kernel.definite:
        found.append("The certificate assumes, untested, that the kernel is positive semidefinite.")
    if not np.array_equal(fit.support, fit.model.support_):
        found.append(
            "The model's support_ skips the rows of zero weight when it counts. The report's "
            "support gives the true row numbers."
        )
    if len(fit.pairs) == 1 and "free" not in point_classes(pair.alpha, pair.bounds):
        ends = np.array(pair.programme.intercepts(pair.scores)) - pair.b + fit.model.intercept_[0]
        if ends[1] - ends[0] > 0.01 * (unit := pair.unit) > 0:
            low, high = np.round(ends, 3 - int(np.log10(unit))) + 0.0
            found.append(
                f"{pair.name} has no free support vector, so every intercept from {low:.10g} to "
                f"{high:.10g} fits equally well."
            )
    return found


def _not_a_kernel(fit: Fit, tol: float) -> str | None:
    """Test the whole Gram matrix of the rows that have any weight."""
    if len(rows := np.flatnonzero(fit.bounds)) > MOST_ROWS:
        return TOO_LARGE
    # Adding δ to the diagonal moves each margin by δα.
    harmless = tol * min(pair.unit / (abs(pair.coef).max() or 1) for pair in fit.pairs)
    if not (fault := flaw(lambda a, b: fit.gram.block(rows[a], rows[b]), len(rows), harmless)):
        return None
    return (
        f"The Gram matrix {fault}, so there is no primal problem and no gap. Fit again with a "
        'positive semidefinite kernel, such as kernel="rbf".'
        + " If yours is one, compute it in float64 and do not round it."
        * (not fit.gram.named)
    )


def _predicts_otherwise(fit: Fit, tol: float) -> str | None:
    """Compare the model's own decision values with the recomputed ones, on rows of each pair."""
    sides = [p.programme.rows[p.programme.signs == s] for p in fit.pairs for s in (1, -1)]
    sample = np.concatenate([rows[:: 1 + len(rows) // 6] for rows in sides])
    local = np.flatnonzero(np.isin(fit.data.rows, sample))
    for pair, own in zip(fit.pairs, fit.decisions(local).T, strict=True):
        _, theirs, ours = np.intersect1d(fit.data.rows[local], pair.programme.rows, False, True)
        allowed = tol * (pair.unit + abs(pair.scores[ours])) + pair.noise[ours] + EPS * abs(pair.b)
        if (abs(own[theirs] - pair.scores[ours] - pair.b) <= allowed).all():
            continue
        fact = "The model's predictions are not those that its multipliers define on these data."
        if not (fit.gram.named or np.array_equal(fit.support, fit.model.support_)):
            return f"{fact} After a zero weight, it reads the wrong columns of your kernel. {DROP}"
        rounded = cause(fit, pair, np.inf, tol)
        return f"{fact} {rounded or 'Either it or they changed after the fit. ' + fit.data.advice}"
    return None


def _inside_a_hard_margin(fit: Fit, tol: float) -> str | None:
    """Object to a margin that needs a stretch beyond 1 + ``tol``, which the gap would grant."""
    for pair in fit.pairs:
        short = -pair.surplus[np.isinf(pair.programme.bounds)].min(initial=0)
        if short > tol / (1 + tol):
            cure = "Fit again with no max_iter." if fit.stopped_early else None
            cure = cure or cause(fit, pair, short, tol) or fit.data.advice
            return f"C=inf allows no slack, but a margin falls short of 1 by {short:.1e}. {cure}"
    return None
