"""The training set's kernel matrix, of which only the rows last computed are held."""

from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from kktbook.arrays import Array
from kktbook.svm.kernels import Kernel, Matrix

Rows = NDArray[np.intp]
CACHE_BYTES = 500 * 2**20
TILE = 768  # each thread works on this many columns at a time


class KernelCache:
    """Blocks and products of K(A, B), for two descriptions ``A`` and ``B`` of the same points."""

    def __init__(self, kernel: Kernel, A: Matrix, B: Matrix, threads: Executor) -> None:
        self.kernel, self.threads = kernel, threads
        self.left, self.right = kernel.factors(A, B)
        n, d = self.left.shape
        # With few features, computing an entry again is faster than fetching it from memory.
        capacity = min(n, CACHE_BYTES // (8 * n)) if d > 200 or callable(kernel.function) else 0
        self.store = np.empty((capacity, n))  # a ring of rows
        self.slot = np.full(n, -1)  # where each row is stored, if it is
        self.written = 0

    def square(self, rows: Rows) -> Array:
        """Return the entries of K among ``rows``."""
        K, right = np.empty((len(rows), len(rows))), self.right[rows]

        def fill(start: int) -> None:
            strip = self.kernel.block(self.left[rows[start : start + 128]], right[start:])
            K[start:, start : start + 128] = strip.T  # K is symmetric, so half of it is enough
            K[start : start + 128, start:] = strip

        list(self.threads.map(fill, range(0, len(rows), 128)))
        return K

    def combine(self, rows: Rows, coef: Array) -> Array:
        """Return coef @ K[rows]."""
        if self.kernel.function == "linear":
            return self.right @ (coef @ self.left[rows])
        held = self.slot[rows] >= 0
        old_slots, old_coef = self.slot[rows[held]], coef[held]
        new, new_coef, left = rows[~held], coef[~held], self.left[rows[~held]]
        kept = min(len(new), len(self.store))
        new_slots = np.arange(self.written, self.written + kept) % len(self.store)
        self.slot[np.isin(self.slot, new_slots)] = -1
        self.slot[new[:kept]] = new_slots
        self.written += kept

        def tile(start: int) -> Array:
            columns = slice(start, start + TILE)
            total = old_coef @ self.store[old_slots, columns]  # read before it is overwritten
            if len(new):
                block = self.kernel.block(left, self.right[columns])
                self.store[new_slots, columns] = block[:kept]
                total += new_coef @ block
            return total

        return np.concatenate(list(self.threads.map(tile, range(0, len(self.slot), TILE))))
