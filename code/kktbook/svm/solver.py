"""Choose a method for a programme, and run it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice

import numpy as np

from kktbook.arrays import Array
from kktbook.svm.active_set import balanced
from kktbook.svm.answer import Answer, Rounds
from kktbook.svm.kernels import Gram
from kktbook.svm.linear import linear_rounds
from kktbook.svm.programme import Programme
from kktbook.svm.stack import solved_together
from kktbook.svm.working_set import kernel_rounds, whole_matrix
from kktbook.threads import one_blas_thread


def solve(
    gram: Gram,
    paths: Sequence[Sequence[Programme]],
    tol: float,
    exact: bool = False,
    max_iter: int = -1,
    verbose: bool = False,
) -> list[list[tuple[Answer, int]]]:
    """Return each programme's answer and number of rounds.

    The programmes of a path differ only in C, and each starts from the answer to the last.
    """
    with sharing_threads(gram):
        known = solved_together(gram, list(chain(*paths)), tol) if len(paths) > 1 else {}
        return [list(_follow(gram, path, known, tol, exact, max_iter, verbose)) for path in paths]


def _follow(
    gram: Gram,
    path: Sequence[Programme],
    known: dict[Programme, Answer],
    tol: float,
    exact: bool,
    max_iter: int,
    verbose: bool,
) -> Iterator[tuple[Answer, int]]:
    linear, K, last = gram.kernel.kind == "linear", None, None
    for programme in path:
        rounds: Rounds
        if answer := known.get(programme) or _constant(gram, programme):
            rounds = iter([partial(Answer, *answer)])
        elif linear:
            rounds = linear_rounds(gram, programme, _start(programme, last), tol, exact)
        else:
            K = whole_matrix(gram, programme, len(path)) if K is None else K
            rounds = kernel_rounds(gram, K, programme, _start(programme, last), tol, exact)
        for count, so_far in enumerate(islice(rounds, max_iter if max_iter > 0 else None), 1):
            if verbose:
                print(f"round {count:4}: relative gap {so_far().gap:.1e}", flush=True)
        yield (answer := so_far()), count
        last = (programme, answer.coef) if answer.gap < np.inf else None


def _constant(gram: Gram, programme: Programme) -> Answer | None:
    """Return the answer w = 0 if a constant meets every margin, as in a wide enough tube."""
    ups, zeros = programme.signs > 0, np.zeros(len(programme.rows))
    if programme.total or programme.linear[ups].max() > programme.linear[~ups].min():
        return None
    w = np.zeros(gram.A.shape[1]) if gram.kernel.kind == "linear" else None
    return Answer(zeros, programme.intercept(zeros), 0.0, w)


def _start(new: Programme, last: tuple[Programme, Array] | None) -> Array:
    """Return a feasible start. After a smaller C, the same multipliers stay on their bounds."""
    if last is None:
        n = len(new.rows)
        return balanced(np.zeros(n), new.lower, new.upper, new.total, np.arange(n))
    old, coef = last
    if np.isinf(new.bounds[0]) or not (np.abs(coef) == old.bounds).any():
        return coef
    return np.clip(coef / old.bounds * new.bounds, new.lower, new.upper)


@contextmanager
def sharing_threads(gram: Gram) -> Iterator[None]:
    """Give BLAS's threads to the kernel's blocks: most matrices here are too small for BLAS's."""
    with (
        one_blas_thread() as threads,
        ThreadPoolExecutor(threads) as pool,
        np.errstate(all="ignore"),
    ):
        gram.map = pool.map if threads > 1 else map
        yield
    gram.map = map
