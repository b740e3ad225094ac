"""Parts of a Gram matrix that are kept in memory, and quick ways to read them."""

import numpy as np
from scipy import sparse

from kktbook.arrays import Array, Indices
from kktbook.svm.kernels import Gram
from kktbook.svm.matrices import BLOCK_ENTRIES, submatrix


class KernelCache:
    """K among some multipliers, each row computed when first needed unless ``K`` is given.

    ``rows`` says which row of ``gram`` each multiplier belongs to, and two may share one.
    """

    def __init__(self, gram: Gram, rows: Indices, K: Array | None = None) -> None:
        self.gram, self.size = gram, float(np.mean(gram.lengths[rows] ** 2))
        if K is None:
            self.rows, self.place = np.unique(rows, return_inverse=True)
            n = len(self.rows)
            self.store, self.slot, self.filled = np.empty((n, n)), np.full(n, -1), 0
        else:
            self.store, self.filled = K, len(K)
            self.place = self.slot = np.arange(len(K))

    def square(self, F: Indices, dtype: type) -> Array:
        """Return a new array of K's entries among the multipliers ``F``."""
        return submatrix(self.store, self._slots(F), self.place[F], dtype)

    def combination(self, F: Indices, coef: Array) -> Array:
        """Return ``coef @ K[F]``."""
        slots, held = self._slots(F), self.store[: self.filled]
        if 3 * len(F) > self.filled:
            total = np.bincount(slots, coef, self.filled) @ held
        elif len(F) * held.shape[1] < BLOCK_ENTRIES:
            total = coef @ held[slots]
        else:  # a sparse product reads the rows without copying them
            total = (sparse.csr_array((coef, slots, [0, len(F)]), (1, self.filled)) @ held)[0]
        return total[self.place]

    def _slots(self, F: Indices) -> Indices:
        wanted = self.place[F]
        if self.filled < len(self.store) and len(new := wanted[self.slot[wanted] < 0]):
            new, start = np.flatnonzero(np.bincount(new)), self.filled
            self.filled += len(new)
            self.gram.block(self.rows[new], self.rows, self.store[start : self.filled])
            self.slot[new] = np.arange(start, self.filled)
        return self.slot[wanted]
