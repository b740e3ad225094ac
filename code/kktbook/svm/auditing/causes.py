"""Find the likely cause of a large gap, and a cure for it."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.base import is_outlier_detector
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, StandardScaler
from sklearn.utils.extmath import row_norms

from kktbook.arrays import EPS, Array, dense
from kktbook.svm.auditing.reading import Fit
from kktbook.svm.definiteness import SINGLE
from kktbook.svm.kernels import Gram, Kernel
from kktbook.svm.matrices import centre_of, centred
from kktbook.svm.pair import Pair

UNEXPLAINED = (
    "The solver's tolerance does not explain the gap, so the data, the weights or a parameter "
    "probably differ from those of the fit."
)


def cause(fit: Fit, pair: Pair, gap: float, tol: float) -> str | None:
    """Return the likely cause of a gap above ``tol`` in this pair, and its cure."""
    model, (primal, dual, _) = fit.model, pair.gap()
    # For one class the dual is −½‖w‖², and w = 0 has the primal value 0.
    longest = pair.programme.total * fit.gram.lengths.max() if pair.programme.total else 0
    small = -2 * dual < (longest * (0.1 if primal >= 0 else tol)) ** 2
    if longest and small and gap > 0.1 and fit.kernel.kind != "rbf":
        return (
            "The rows seem to surround the origin. Then the best w is 0, and the model separates "
            'nothing. Use kktbook.OneClassSVM with kernel="rbf".'
        )
    if EPS * abs(pair.programme.linear.mean()) > tol * pair.unit / 100 and not pair.edge:
        return (
            "The targets lie so far from 0 that rounding hides their differences. Use kktbook.SVR "
            f"with {_listed(['centred targets', *(_for_double_precision(fit, pair, tol) or [])])}."
        )
    if fit.libsvm:
        return _libsvm_cause(fit, pair, gap, tol)
    steps = _for_double_precision(fit, pair, tol)
    unsolved = model.gap_ > model.tol
    if fit.kernel.kind == "linear" and (steps or unsolved) and not fit.stopped_early:
        *_, (strongest, _) = _preparations(fit)
        steps = steps or strongest
        return f"Rounding hides the margins. Fit again with {steps[0]}." if steps else None
    if not min(gap, 1) <= 10 * model.gap_ < np.inf:  # the solver claimed better
        return None
    fact = f"The solver stopped at a gap of {model.gap_:.0e}."
    if fit.stopped_early:
        return f"{fact} Fit again with no max_iter."
    if not unsolved:
        return f"{fact} Fit again with tol={_round_down(tol / 2)}."
    return f"{fact} Rounding allows no less." + (f" Fit again with {steps[0]}." if steps else "")


def _libsvm_cause(fit: Fit, pair: Pair, gap: float, tol: float) -> str | None:
    """Blame libsvm's step limit, its tolerance or its rounding, and list what a refit needs."""
    model, worst, alpha = fit.model, pair.violations.max(), np.zeros(len(fit.bounds))
    alpha[fit.support] = abs(dense(model.dual_coef_)).max(axis=0)
    gram, refits = fit.gram, _refits(fit, pair, tol)
    if fit.stopped_early:
        fact = f"The solver stopped at max_iter={model.max_iter}, before it had converged."
        steps = next(refits, None)
    elif worst <= 2 * model.tol and np.isfinite(gap):
        fact = f"The solver stops once each margin is right to about its own tol={model.tol:g}."
        accuracy = worst * tol / gap / 4  # a small gap is about proportional to these errors
        if gap < 0.1 and _rounding(gram, alpha) < 4 * accuracy:
            steps = [f"tol={_round_down(accuracy)}"]
        else:
            steps = next(refits, None)
    elif _rounding(gram, alpha) > (worst / 40 if np.isfinite(gap) else tol * pair.unit):
        fact = _rounding_fact(gram)
        steps = next((steps for steps in refits if "features" in "".join(steps)), None)
    else:
        return None
    # libsvm's number of steps grows with the number of rows and with C.
    few = 0 < model.max_iter < 1000 * len(alpha) * max(1, fit.bounds.max())
    if steps is not None and (fit.stopped_early or (steps and few)):
        steps.append("no max_iter")
    cures = [f"fit again with {_listed(steps)}"] if steps else []
    if (steps := [] if gap < 0.01 else _for_double_precision(fit, pair, tol)) is not None:
        name = "SVM" if pair.edge else "OneClassSVM" if pair.programme.total else "SVR"
        cures.append(" with ".join([f"use kktbook.{name}", *steps]))
    advice = ", or ".join(cures) or "double precision may also be too coarse at this C"
    return f"{fact} {advice[0].upper()}{advice[1:]}."


def _refits(fit: Fit, pair: Pair, tol: float) -> Iterator[list[str]]:
    """Yield the changes, mildest first, after which ``SVC`` is accurate for any α in the box.

    Margins right to δ leave a classifier a gap of about 4δ. Other models have no such rule.
    """
    for steps, gram in _preparations(fit):
        if pair.edge and _rounding(gram, fit.bounds) < 10 * tol / 4:
            yield steps + [f"tol={_round_down(tol / 4)}"] * bool(fit.model.tol > tol / 4)


def _for_double_precision(fit: Fit, pair: Pair, tol: float) -> list[str] | None:
    """Return the mildest change after which our own solver is accurate for any α in the box."""
    for steps, gram in _preparations(fit):
        if gram.kernel.kind == "linear":  # only b is rounded, and w is about 1/spread
            spread = dense(gram.A.max(axis=0) - gram.A.min(axis=0)).ravel()
            error = 1000 * EPS * np.sum(abs(centre_of(gram.A))[spread > 0] / spread[spread > 0])
        else:
            error = gram.rounding(fit.bounds, np.arange(len(fit.bounds))).max() / pair.unit
        if error < tol:
            return steps
    return None


def _rounding(gram: Gram, alpha: Array) -> float:
    """Estimate the error in a score from independent errors in libsvm's single-precision K."""
    size = gram.lengths[alpha > 0].max(initial=0) * np.linalg.norm(alpha * gram.lengths)
    return float((SINGLE / 4 + _cancellation(gram)) * size)


def _cancellation(gram: Gram) -> float:
    """Return the error in the RBF kernel from expanding ‖a − b‖², as libsvm does."""
    if gram.kernel.kind != "rbf":
        return 0.0
    return EPS * gram.kernel.gamma * row_norms(gram.A, squared=True).max()


def _rounding_fact(gram: Gram) -> str:
    if _cancellation(gram) > SINGLE:
        return "The features are so large that libsvm's rounding spoils the distances between rows."
    if gram.named and gram.kernel.kind != "rbf":
        centre = centre_of(gram.A)
        spread = np.sqrt(row_norms(centred(gram.A, centre), squared=True).mean())
        if (offset := np.linalg.norm(centre)) > 5 * spread > 0:
            return (
                f"The data lie about {_power(offset / spread)} times their own spread from the "
                "origin, so libsvm's rounding of the kernel hides the differences between rows."
            )
    return (
        f"The kernel's values reach about {_power(gram.lengths.max() ** 2)}, and libsvm keeps "
        "them in single precision, which is too coarse at this C."
    )


def _preparations(fit: Fit) -> Iterator[tuple[list[str], Gram]]:
    """Yield ways of preparing the features, the mildest first, each with its Gram matrix."""
    yield [], fit.gram
    scalers = {
        "centred features": StandardScaler(with_std=False),
        "standardised features": StandardScaler(),
    }
    if sparse.issparse(fit.X):
        scalers = {"features scaled by MaxAbsScaler": MaxAbsScaler()}
        if 3 * fit.X.nnz > fit.X.shape[0] * fit.X.shape[1]:  # a dense copy is hardly larger
            scalers["dense standardised features"] = make_pipeline(
                FunctionTransformer(dense), StandardScaler()
            )
    if not fit.gram.named or (is_outlier_detector(fit.model) and fit.kernel.kind != "rbf"):
        return  # there are no features, or the origin is part of the problem
    for name, scaler in scalers.items():
        X = scaler.fit_transform(fit.X.astype(float))
        yield [name], Gram(Kernel.of(fit.model, X), X)


def _listed(steps: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(steps[:-1]), steps[-1]]))


def _round_down(value: float) -> str:
    return f"{10.0 ** np.floor(np.log10(value)):.0e}"


def _power(value: float) -> str:
    return f"{10.0 ** round(np.log10(value)):.0e}"
