"""`SVMCV`, a cross-validated search over C and γ that shares the work between its fits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, get_tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from kktbook.arrays import Array, Indices
from kktbook.svm.estimator import SVM
from kktbook.svm.formulations import row_bounds
from kktbook.svm.machine import InseparableError, checked
from kktbook.svm.matrices import Matrix


@dataclass(kw_only=True, eq=False, repr=False)
class SVMCV(ClassifierMixin, BaseEstimator):
    """An :class:`SVM` whose C and γ are chosen by cross-validation.

    It gives the results of ``GridSearchCV``, but computes the kernel's values once for all the
    ``Cs``, and starts each C from the answer to the last.

    Parameters
    ----------
    Cs, gammas : sequences
        The values of ``C`` and ``gamma`` to try, in every combination. ``C=inf`` scores NaN on
        a fold that no hard margin separates, and then ranks last.
    cv, scoring, n_jobs
        As in ``GridSearchCV``: by default five stratified folds, accuracy, and one process.
    kernel, degree, coef0, tol, class_weight, assume_psd
        As in :class:`SVM`.

    Attributes
    ----------
    best_params_, best_score_, best_index_, best_estimator_, cv_results_
        As in ``GridSearchCV``, without the times. ``cv_results_["gap"]`` is the worst fold's gap.
    gap_, classes_
        Those of ``best_estimator_``, which is fitted to all the rows and makes the predictions.
    """

    Cs: Sequence[float] = (0.1, 1, 10, 100, 1000)
    gammas: Sequence[float | str] = ("scale",)
    cv: Any = None
    scoring: str | Callable[..., float] | None = None
    n_jobs: int | None = None
    kernel: str | Callable[..., Matrix] = "rbf"
    degree: int = 3
    coef0: float = 0.0
    tol: float = 1e-6
    class_weight: dict[Any, float] | str | None = None
    assume_psd: bool = False

    def fit(
        self,
        X: Matrix,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Score every combination, then fit the best. Weights apply to the fits and the scores."""
        for name, values in ("Cs", self.Cs), ("gammas", self.gammas):
            if np.ndim(values) != 1 or not len(values):
                raise ValueError(f"{name} must be a list of values to try, not {values!r}.")
        if not (self.scoring is None or isinstance(self.scoring, str) or callable(self.scoring)):
            raise ValueError(f"scoring must be one name or one function, not {self.scoring!r}.")
        rows, labels = checked(self, X, y)
        weights = (
            None if sample_weight is None else row_bounds(1, np.ones(len(labels)), sample_weight)
        )
        folds = list(check_cv(self.cv, labels, classifier=True).split(rows, labels, groups))
        if any(len(np.unique(labels[train])) < 2 for train, _ in folds):
            raise ValueError("A fold of cv leaves only one class to train on. An SVM needs two.")
        results = Parallel(self.n_jobs)(
            delayed(self._fold)(gamma, rows, labels, weights, *fold)
            for gamma in self.gammas
            for fold in folds
        )
        params = [{"C": C, "gamma": gamma} for C in self.Cs for gamma in self.gammas]
        table = np.reshape(results, (len(self.gammas), len(folds), len(self.Cs), 2))
        scores, gaps = table.transpose(3, 1, 2, 0).reshape(2, len(folds), len(params))
        if np.isnan(means := scores.mean(axis=0)).all():
            raise ValueError(
                "Every score is NaN. Each fold needs every class, or C must be finite."
            )
        ranks = rankdata(-np.nan_to_num(means, nan=-np.inf), method="min").astype(np.int32)
        self.cv_results_ = {
            "params": params,
            "param_C": np.array([each["C"] for each in params]),
            "param_gamma": np.array([each["gamma"] for each in params], dtype=object),
            **{f"split{k}_test_score": fold for k, fold in enumerate(scores)},
            "mean_test_score": means,
            "std_test_score": scores.std(axis=0),
            "rank_test_score": ranks,
            "gap": gaps.max(axis=0),
        }
        self.best_index_ = int(ranks.argmin())
        self.best_params_, self.best_score_ = (
            params[self.best_index_],
            float(means[self.best_index_]),
        )
        self.best_estimator_ = self._machine(**self.best_params_).fit(X, y, sample_weight)
        self.classes_, self.gap_ = self.best_estimator_.classes_, self.best_estimator_.gap_
        return self

    def decision_function(self, X: Matrix) -> Array:
        """Return the decision function of ``best_estimator_``."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(X)

    def predict(self, X: Matrix) -> NDArray[Any]:
        """Return the labels that ``best_estimator_`` predicts."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(X)

    def score(self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the score by which the search chose: ``scoring``, or else the accuracy."""
        check_is_fitted(self, "best_estimator_")
        given = {} if sample_weight is None else {"sample_weight": sample_weight}
        return check_scoring(self, self.scoring)(self.best_estimator_, X, y, **given)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._machine()).input_tags
        return tags

    def _machine(self, **params: Any) -> SVM:
        shared = "kernel", "degree", "coef0", "tol", "class_weight", "assume_psd"
        return SVM(**{name: getattr(self, name) for name in shared}, **params)

    def _fold(
        self,
        gamma: Any,
        X: Matrix,
        y: NDArray[Any],
        weights: Array | None,
        train: Indices,
        test: Indices,
    ) -> Array:
        """Return the score and the gap of each C, on one fold."""
        machine, order = self._machine(gamma=gamma), np.argsort(self.Cs)
        seen, unseen = X[train], X[test]
        if get_tags(machine).input_tags.pairwise:
            seen, unseen = seen[:, train], unseen[:, train]
        given = {} if weights is None else {"sample_weight": weights[test]}
        scorer = _accuracy if self.scoring is None else check_scoring(machine, self.scoring)
        Cs = [self.Cs[k] for k in order]
        models = machine._path(Cs, seen, y[train], None if weights is None else weights[train])
        found = np.full((len(Cs), 2), np.nan)
        with suppress(InseparableError):  # C = ∞ comes last
            for k, model in zip(order, models, strict=True):
                found[k] = scorer(model, unseen, y[test], **given), model.gap_
        return found


def _accuracy(model: SVM, X: Matrix, y: NDArray[Any], sample_weight: Array | None = None) -> float:
    """Return ``model.score``, whose checks of the data would take as long as a small fit."""
    return float(np.average(model._winners(X) == y, weights=sample_weight))
