"""The rounding errors of a linear model, which the solver and the audit allow for alike.

When the multipliers are large, the sum Σaᵢxᵢ cancels and has fewer correct digits than the problem
determines. So a linear model keeps a w of its own, and the gap allows for the difference.
"""

from math import fsum

import numpy as np
from scipy import sparse

from kktbook.arrays import EPS, Array, Indices, dense
from kktbook.svm.matrices import Matrix, centre_of, centred, entrywise
from kktbook.svm.programme import Programme

MOST_FILLED = 10**7  # entries of a mostly empty matrix that may be made dense


class Centred:
    """The rows of a programme, one for each multiplier, as ``raw`` = ``X`` + ``centre``.

    Where Σaᵢ = 0, moving the origin changes only b, and spares a cancellation.
    """

    def __init__(self, raw: Matrix, programme: Programme) -> None:
        self.raw, self.programme = raw, programme
        # A median is not drawn away by a missing date, which is −9e18, and a mean would be.
        weighted = np.flatnonzero(programme.bounds)
        sample, self.centre = raw[weighted[:: 1 + len(weighted) // 100]], np.zeros(raw.shape[1])
        filled = np.flatnonzero(centre_of(sample) * (programme.total == 0))
        ranked = np.sort(dense(sample[:, filled]), axis=0)
        low, median, high = ranked[len(ranked) * np.arange(1, 4) // 4]
        # To move a sparse matrix is to copy it, which the commonest words of a text do not repay.
        self.centre[filled] = median * (abs(median) > 2 * (high - low) * sparse.issparse(raw))
        self.X = centred(raw, self.centre)
        self.sizes = entrywise(np.abs, self.X)

    def scores(self, w: Array) -> tuple[Array, Array]:
        """Return each w·xᵢ, and a bound on the rounding error in its difference from pᵢ."""
        terms = np.diff(self.X.indptr) if sparse.issparse(self.X) else len(w)
        size = (2 + np.sqrt(terms) / 4) * (self.sizes @ np.abs(w)) + np.abs(self.programme.linear)
        return self.X @ w, EPS * size

    def moved(self, b: float, w: Array) -> float:
        """Return b + w·centre, which is the intercept for ``X`` if b is that for ``raw``."""
        used = np.flatnonzero(self.centre)
        return exact_dot(np.append(w[used], b), np.append(self.centre[used], 1))

    def combination(self, coef: Array) -> tuple[Array, Array]:
        """Return Σaᵢxᵢ and a bound on its error, which allows for adding in one long chain."""
        chain = 2 + np.sqrt(np.count_nonzero(coef)) / 4
        return coef @ self.X, EPS * chain * (np.abs(coef) @ self.sizes)

    def witness(self, coef: Array, w: Array, forgiven: float = 0.0) -> tuple[Array, Array]:
        """Return multipliers for the dual bound, and their Σaᵢxᵢ as far from w as it may be.

        Along a column of dates in nanoseconds, the last digit of one aᵢ moves the sum by about 1,
        so no float64 multipliers have a small gap. But any feasible multipliers give a bound. So
        unless that rounding costs less than the relative gap ``forgiven``, the bound comes from
        aᵢ + δᵢ, kept as two numbers, where δ brings the sums along the heavy columns to w.
        """
        programme, (own, error) = self.programme, self.combination(coef)
        value = abs(coef @ programme.linear)  # about the objective, or 0 for one class
        heavy, found = np.flatnonzero(error**2 > 1e-20 * value), [(coef, _farthest(own, error, w))]
        costly = len(heavy) and value and forgiven * value < error @ error < np.inf
        if costly and programme.feasible(coef):  # δ must not hide a fault in the model's own aᵢ
            heavy = heavy[np.argsort(-error[heavy])[: MOST_FILLED // np.count_nonzero(coef)]]
            sums, change = self._correction(coef, w, heavy)
            if (most := np.abs(change).max()) < 1e-3:
                own[heavy] = sums
                error[heavy] = 2 * EPS * (np.abs(sums) + np.abs(fsum(coef) * self.centre[heavy]))
                extra, extra_error = self.combination(coef * change)
                shrink = 1 / (1 + most)  # back into the box
                coef = np.clip(shrink * coef * (1 + change), programme.lower, programme.upper)
                found.append((coef, _farthest(shrink * (own + extra), error + extra_error, w)))
        # δ also moves the sums along the other columns, which may cost more than it saves.
        return min(found, key=lambda each: np.square(each[1] - w).sum())

    def _correction(self, coef: Array, w: Array, heavy: Indices) -> tuple[Array, Array]:
        """Return Σaᵢxᵢ in these columns, and the least δ/a that makes it w and makes Σaᵢ zero."""
        used, change = np.flatnonzero(coef), np.zeros(len(coef))
        a, columns, centre = coef[used], dense(self.raw[used][:, heavy]).T, self.centre[heavy]
        sums = np.array([exact_dot(a, column) for column in columns]) - fsum(a) * centre
        system = np.vstack([a * (columns - centre[:, None]), a])
        sizes, lack = np.abs(system).sum(axis=1), np.append(w[heavy] - sums, -fsum(a))
        change[used] = np.linalg.lstsq(system / sizes[:, None], lack / sizes)[0]
        return sums, change


def _farthest(sums: Array, error: Array, w: Array) -> Array:
    """Return the point within ``error`` of ``sums`` that is farthest from ``w``."""
    return sums + np.copysign(error, sums - w)


def exact_dot(u: Array, v: Array) -> float:
    """Return u·v with one rounding. Halves of 26 bits have exact products, which `fsum` adds."""
    return fsum(np.concatenate([p * q for p in _halves(u) for q in _halves(v)]).tolist())


def _halves(x: Array) -> tuple[Array, Array]:
    mantissa, exponent = np.frexp(x)
    high = np.ldexp(np.round(mantissa * 2**26), exponent - 26)
    return high, x - high
