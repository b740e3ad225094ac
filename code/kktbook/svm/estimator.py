"""`SVM`, a scikit-learn classifier whose every fit comes with its duality gap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from kktbook.arrays import Array, Indices
from kktbook.svm.formulations import dual_coef_places, duels, one_against_one, row_bounds
from kktbook.svm.kernels import Gram
from kktbook.svm.machine import Machine, checked
from kktbook.svm.matrices import Matrix


@dataclass(kw_only=True, eq=False, repr=False)
class SVM(ClassifierMixin, Machine):
    """A support vector classifier, solved until the duality gap certifies it.

    It minimises ½‖w‖² + Σ Cᵢξᵢ, where Cᵢ is ``C`` times the class weight and the sample weight
    of row i. With more than two classes it solves that problem for each pair, and the pairs vote.

    With at most 1,000 rows the solver goes on past ``tol``, until only rounding error is left.
    Besides a few copies of the data, a fit holds at most about 1 GB of kernel values, or 1.5 GB
    with several classes.

    Parameters
    ----------
    C : float, default 1
        The price of a unit of slack. ``float("inf")`` asks for the hard margin.
    kernel : {"rbf", "linear", "poly", "sigmoid", "precomputed"} or callable, default "rbf"
    degree, gamma, coef0, class_weight, decision_function_shape
        As in scikit-learn's ``SVC``, with the same defaults.
    tol : float, default 1e-6
        The largest acceptable relative duality gap, (primal − dual)/primal.
    max_iter : int, default −1
        The most rounds for each pair of classes, or −1 for no limit. A round is one working set,
        one interior-point step or a few dozen gradient steps.
    verbose : bool, default False
        Print the gap after each round.
    assume_psd : bool, default False
        Take it on trust that the kernel is positive semidefinite. Otherwise the whole Gram matrix
        of a sigmoid, precomputed or callable kernel is tested, as in :func:`kktbook.audit`.

    Attributes
    ----------
    alpha_ : array of shape (n_samples,) or (n_classes − 1, n_samples)
        The multiplier of every training row: exactly 0 off the support, exactly Cᵢ at the bound.
        With more than two classes a row has one against each other class, in order.
    gap_ : float
        A bound on the relative duality gap, of the worst pair if there are several. It allows for
        rounding, in the kernel's values too, and is infinite if the kernel is not positive
        semidefinite. If it exceeds ``tol``, a ``ConvergenceWarning`` says so. Beside a column
        as large as dates in nanoseconds, no float64 multipliers have a small gap, and the dual
        bound comes from ``alpha_`` corrected in higher precision. With ``C=inf``, the primal bound
        is that of (w, b) multiplied until every margin reaches 1.
    classes_ : array of shape (n_classes,)
        The labels that have any weight. Of two, the second is the positive class. Of more, the
        first of each pair is, as in ``SVC``.
    support_, support_vectors_, n_support_, dual_coef_, class_weight_, n_iter_
        As in ``SVC``. ``support_`` numbers the rows as they were given, whatever their weights.
    intercept_ : array of shape (n_pairs,)
        The intercept b. When a whole interval of values is optimal, this is its midpoint.
    coef_ : array of shape (n_pairs, n_features)
        w, for the linear kernel only.
    kernel_ : kktbook.svm.kernels.Kernel
        The kernel, with ``gamma`` as a number.

    Examples
    --------
    >>> model = SVM(kernel="linear", C=float("inf")).fit([[0], [1], [3], [4]], [0, 0, 1, 1])
    >>> model.alpha_.round(9).tolist()
    [0.0, 0.5, 0.5, 0.0]
    """

    C: float = 1.0
    class_weight: dict[Any, float] | str | None = None
    decision_function_shape: str = "ovr"

    def fit(self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the rows of ``X`` to the labels in ``y``, and return the estimator."""
        return next(self._path([self.C], X, y, sample_weight))

    def _path(
        self, Cs: Sequence[float], X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[Self]:
        """Fit with each of the increasing ``Cs`` in turn, yielding this estimator each time."""
        for self.C in Cs:
            self._check_parameters()
        X, y = checked(self, X, y)
        labels, weights = self._read_labels(np.asarray(y), sample_weight)
        count = len(self.classes_)
        places = [one_against_one(labels, count, row_bounds(C, weights, None)) for C in Cs]
        results = self._solve(X, places)
        for self.C, pairs, answers in zip(Cs, places, results, strict=True):
            coef = np.zeros((count - 1, len(labels)))
            coef[dual_coef_places(pairs, labels, count)] = np.concatenate([a.coef for a in answers])
            support = np.flatnonzero(coef.any(axis=0))
            self._keep(X, support[labels[support].argsort(kind="stable")], coef, answers)
            self.n_support_ = np.bincount(labels[support], minlength=count).astype(np.int32)
            self.alpha_ = np.abs(coef[0] if count == 2 else coef)
            yield self

    def decision_function(self, X: Matrix) -> Array:
        """Return w·x + b for each row of ``X``, which is positive for ``classes_[1]``.

        With more than two classes there is a column for each class, holding its votes and a
        fraction that grows with their confidence. ``decision_function_shape="ovo"`` gives w·x + b
        for each pair instead.
        """
        decisions = self._decisions(self._new_rows(X))
        if len(self.classes_) == 2:
            return decisions[:, 0]
        if self.decision_function_shape == "ovo":
            return decisions
        votes, confidence = self._votes(decisions)
        return votes + confidence / (3 * (np.abs(confidence) + 1))

    def predict(self, X: Matrix) -> NDArray[Any]:
        """Return the label of each row of ``X``. A tie in the votes goes to the first class.

        So does a row on the boundary between the only two classes.
        """
        return self._winners(self._new_rows(X))

    def _winners(self, X: Matrix) -> NDArray[Any]:
        votes, _ = self._votes(self._decisions(X))
        return self.classes_[votes.argmax(axis=1)]

    def _decisions(self, X: Matrix) -> Array:
        """Put rows that are on a boundary exactly on it: rounding depends on the other rows."""
        decisions = super()._decisions(X)
        return np.where(np.abs(decisions) < self._tie, 0, decisions)

    def _votes(self, decisions: Array) -> tuple[Array, Array]:
        """Return each class's number of wins, and the sum of the decisions in its favour."""
        count = len(self.classes_)
        positive, negative = np.eye(count)[np.transpose(duels(count))]
        wins = (decisions > 0) @ (positive - negative) + negative.sum(axis=0)
        return wins, decisions @ (positive - negative)

    def _scores(self, gram: Gram) -> Array:
        if (count := len(self.classes_)) == 2:
            return super()._scores(gram)
        members = np.split(np.arange(len(self.support_)), self.n_support_.cumsum()[:-1])
        parts = [gram.product(self.dual_coef_[:, own].T, None, own) for own in members]
        return np.column_stack([parts[i][:, j - 1] + parts[j][:, i] for i, j in duels(count)])

    def _read_labels(
        self, y: NDArray[Any], sample_weight: ArrayLike | None
    ) -> tuple[Indices, Array]:
        """Set ``classes_`` and ``class_weight_``. Return each row's class number and its weight."""
        try:
            classes, labels = np.unique(y, return_inverse=True)
        except TypeError as error:
            raise ValueError("y has missing labels, or mixes labels of different types.") from error
        if len(classes) != 2 or (y.dtype.kind == "f" and np.any(classes % 1)):
            check_classification_targets(y)
        if len(classes) == 1:
            raise ValueError("An SVM needs two classes, but y holds only one class.")
        factors = np.ones(len(classes))
        if self.class_weight is not None:
            factors = compute_class_weight(self.class_weight, classes=classes, y=y)
        weights = row_bounds(1, factors[labels], sample_weight)
        present = np.bincount(labels, weights) > 0
        if present.sum() < 2:
            raise ValueError("An SVM needs two classes, but in one class every weight is zero.")
        self.classes_, self.class_weight_ = classes[present], factors[present]
        return (present.cumsum() - 1)[labels], weights
