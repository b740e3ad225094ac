"""Kernels, and their matrices a block at a time.

Each named kernel is a function applied entry by entry to one matrix product, so a block costs
one call to BLAS and one pass over the result.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from kktbook.arrays import EPS, Array, Indices, dense
from kktbook.svm.matrices import (
    BLOCK_ENTRIES,
    Matrix,
    as_float,
    centre_of,
    centred,
    strips,
    variance,
    widened,
)

NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")
MOST_HELD = 8000  # rows of a matrix kept in memory, which then takes 512 MB
FAR = 16  # the γ‖x‖² beyond which the RBF kernel takes its larger values from differences


@dataclass(frozen=True)
class Kernel:
    """A kernel and its parameters, named as in scikit-learn.

    Parameters
    ----------
    kind : str or callable
        ``"linear"``, ``"poly"``, ``"rbf"``, ``"sigmoid"``, a function of two matrices, or
        ``"precomputed"``. In the last case ``A`` holds rows of the kernel matrix and ``B`` the
        numbers of the columns wanted.
    gamma, degree, coef0
        As in exp(−γ‖a − b‖²), (γ a·b + coef0)^degree and tanh(γ a·b + coef0).
    """

    kind: str | Callable[..., Matrix] = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        if not callable(self.kind) and self.kind not in NAMES:
            raise ValueError(f"kernel must be a function or one of {NAMES}, not {self.kind!r}.")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Load a pickle, in which version 1.0 calls the kind ``function``."""
        vars(self).update({"kind" if key == "function" else key: state[key] for key in state})

    @classmethod
    def of(cls, model: Any, X: Matrix) -> "Kernel":
        """Return the kernel with which ``model`` fits the rows ``X``, by scikit-learn's rule."""
        gamma = 1.0 if isinstance(model.gamma, str) else model.gamma
        if isinstance(model.gamma, str) and model.kernel in ("poly", "rbf", "sigmoid"):
            spread = variance(as_float(X)) if model.gamma == "scale" else 1
            gamma = 1 / (X.shape[1] * spread) if spread > 0 else 1.0
        return cls(model.kernel, gamma, model.degree, model.coef0)

    def __call__(self, A: Matrix, B: Matrix) -> Array:
        """Return the float64 matrix of k(a, b), for each row a of ``A`` and b of ``B``."""
        return Gram(self, A, B).block()

    def expand(self, A: Matrix, B: Matrix, coef: Array) -> Array:
        """Return K(A, B) @ coef, holding only a few rows of K at a time."""
        return Gram(self, A, B).product(coef)

    @property
    def definite(self) -> bool:
        """Whether a theorem says that every Gram matrix of this kernel is positive semidefinite."""
        return self.kind in ("linear", "rbf") or (self.kind == "poly" and self.coef0 >= 0)

    @property
    def on_features(self) -> bool:
        """Whether the rows of the data are points, and not rows of the kernel matrix."""
        return self.kind != "precomputed"


class Gram:
    """The matrix K(A, B), or K(A, A), of which only the part asked for is computed.

    ``rows`` and ``columns`` are arrays of numbers, and None stands for all of them.
    """

    @np.errstate(all="ignore")
    def __init__(self, kernel: Kernel, A: Matrix, B: Matrix | None = None) -> None:
        self.kernel, self.named = kernel, kernel.on_features and not callable(kernel.kind)
        self.map: Callable[..., Iterable[Any]] = map  # or one that shares its tasks among threads
        self._kept: dict[bytes, Array] = {}
        if self.named:
            A, B = as_float(A), None if B is None else as_float(B)
        if B is None:
            B = A if kernel.on_features else np.arange(A.shape[1])
        self.A, self.B = self.left, self.right = A, B
        if kernel.kind in ("poly", "sigmoid"):
            self.left, self.right = widened(A, 1.0), widened(kernel.gamma * B, kernel.coef0)
        if kernel.kind == "rbf":
            # −γ‖a − b‖² = 2γ a·b − γ‖a‖² − γ‖b‖², which cancels least when a and b are centred.
            centre = centre_of(B)
            A, B = centred(A, centre), centred(B, centre)
            self.reach, other = (kernel.gamma * row_norms(M, squared=True) for M in (A, B))
            self.left = widened(A, -self.reach, 1.0)
            self.right = widened(2 * kernel.gamma * B, 1.0, -other)

    def block(
        self, rows: Indices | None = None, columns: Indices | None = None, out: Array | None = None
    ) -> Array:
        """Return the entries in these rows and columns, in a new array or in ``out``."""
        rows, columns = _numbers(rows, self.A), _numbers(columns, self.B)
        K = np.empty((len(rows), len(columns))) if out is None else out
        right = self.right[columns]
        self._each(lambda strip: self._values(rows[strip], columns, right, K[strip]), K.shape)
        return K

    def square(self, rows: Indices) -> Array:
        """Return ``block(rows, rows)`` of K(A, A). If entries are costly, compute only half."""
        if len(rows) <= 400 or not self.costly:
            return self.block(rows, rows)
        K, right = np.empty((len(rows), len(rows))), self.right[rows]

        def fill(strip: slice) -> None:
            rest = slice(strip.start, None)
            K[rest, strip] = self._values(rows[strip], rows[rest], right[rest], K[strip, rest]).T

        self._each(fill, K.shape)
        return K

    def joined(self, first: Indices, second: Indices) -> Array:
        """Return the `square` of two classes' rows, keeping each one's own for its other pairs."""
        m, n = len(first), len(first) + len(second)
        K = np.empty((n, n))
        K[m:, :m] = self.block(first, second, K[:m, m:]).T
        for rows, corner in (first, K[:m, :m]), (second, K[m:, m:]):
            own = self._kept.get(key := rows.tobytes())
            corner[:] = self.square(rows) if own is None else own
            if own is None and sum(each.size for each in self._kept.values()) < MOST_HELD**2:
                self._kept[key] = corner.copy()
        return K

    @property
    def costly(self) -> bool:
        """Whether an entry takes much longer to compute than to fetch from memory."""
        return self.A.shape[1] > 64 if self.named else self.kernel.on_features

    def product(
        self, coef: Array, rows: Indices | None = None, columns: Indices | None = None
    ) -> Array:
        """Return ``block(rows, columns) @ coef``, holding only a few rows at a time."""
        if self.kernel.kind == "linear":
            right = self.right if columns is None else self.right[columns]
            return (self.left if rows is None else self.left[rows]) @ (right.T @ coef)
        rows, columns = _numbers(rows, self.A), _numbers(columns, self.B)
        result, right = np.zeros((len(rows), *np.shape(coef)[1:])), self.right[columns]

        def fill(strip: slice) -> None:
            values = np.empty((len(rows[strip]), len(columns)))
            result[strip] = self._values(rows[strip], columns, right, values) @ coef

        self._each(fill, (len(rows), len(columns)))
        return result

    @cached_property
    def lengths(self) -> Array:
        """√k(x, x) for each point of K(A, A): no entry exceeds the product of two of them."""
        if self.kernel.kind in ("rbf", "sigmoid"):
            return np.ones(self.A.shape[0])
        if self.kernel.kind == "linear":
            return row_norms(self.A)
        parts = np.array_split(_numbers(None, self.A), 1 + self.A.shape[0] // 64)
        return np.sqrt(np.abs(np.concatenate([self.block(s, s).diagonal() for s in parts])))

    def rounding(self, coef: Array, rows: Indices) -> Array:
        """Bound the rounding error in each entry of ``product(coef, rows, rows)``, to first order.

        The allowance for a sum of d terms grows as √d. The values of a precomputed or callable
        kernel are taken to be exact.
        """
        lengths, of_a_sum = self.lengths[rows], 2 + np.sqrt(self.A.shape[-1]) / 4
        of_an_entry = of_a_sum * self.named * (self.kernel.kind != "poly" or self.kernel.degree)
        if self.kernel.kind == "rbf":
            of_an_entry = of_a_sum * np.minimum(self.reach[rows], FAR)
        return EPS * lengths * np.vecdot(np.abs(coef), lengths * (2 + of_an_entry))[..., None]

    def _each(self, task: Callable[[slice], Any], shape: tuple[int, ...]) -> None:
        """Do ``task`` for each strip of the rows of a block of this shape."""
        if min(shape):
            least = 400 if callable(self.kernel.kind) else 128 if self.costly else 32
            parts = strips(shape[0], max(BLOCK_ENTRIES // shape[1], least))
            shared = self.named and len(parts) > (1 if self.costly else 3)
            list((self.map if shared else map)(task, parts))

    @np.errstate(all="ignore")
    def _values(self, rows: Indices, columns: Indices, right: Matrix, out: Array) -> Array:
        kind = self.kernel.kind
        if kind == "precomputed":
            out[:] = dense(self.left[np.ix_(rows, right)])
        elif callable(kind):
            if (values := dense(kind(self.left[rows], right))).shape != out.shape:
                raise ValueError(
                    "A kernel function takes two matrices and returns a value for each pair of "
                    f"their rows, here in the shape {out.shape}, not {values.shape}."
                )
            out[:] = values
        else:
            if sparse.issparse(self.left) or sparse.issparse(right):
                out[:] = safe_sparse_dot(self.left[rows], right.T, dense_output=True)
            else:
                np.matmul(self.left[rows], right.T, out=out)
            if kind == "rbf":
                np.exp(self._mended(out, rows, columns), out=out)
            elif kind == "sigmoid":
                np.tanh(out, out=out)
            elif kind == "poly":
                base, out[:] = out.copy(), 1
                for _ in range(self.kernel.degree):  # many times faster than NumPy's general power
                    out *= base
        return out

    def _mended(self, exponent: Array, rows: Indices, columns: Indices) -> Array:
        """Recompute from a − b each exponent whose cancellation would show in the kernel's value.

        With r = γ‖a‖², a value k is in error by about kr roundings, so those with kr > FAR are.
        """
        if len(far := np.flatnonzero(self.reach[rows] > FAR)):
            r, d = self.reach[rows[far], None], self.A.shape[1]
            sound = exponent[far] < np.log(FAR / r) - 4 * EPS * (d + 2) * r
            pairs = np.flatnonzero(~sound)
            width = 1 + max(self.A.size // self.A.shape[0], self.B.size // max(self.B.shape[0], 1))
            for part in np.array_split(pairs, 1 + len(pairs) * width // BLOCK_ENTRIES):
                i, j = far[part // len(columns)], part % len(columns)
                apart = self.A[rows[i]] - self.B[columns[j]]
                if len(part):
                    exponent[i, j] = -self.kernel.gamma * row_norms(apart, squared=True)
        return np.maximum(exponent, -300, out=exponent) if len(far) else exponent  # no subnormals


def _numbers(rows: Indices | None, A: Matrix) -> Indices:
    return np.arange(np.shape(A)[0]) if rows is None else rows
