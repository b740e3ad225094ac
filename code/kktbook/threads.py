"""Hold BLAS to one thread.

NumPy and SciPy each bring their own BLAS. When calls alternate between them, as they do in a
solver, each one's idle threads spin while the other works, which can take six times as long.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Limit BLAS to one thread, and give the number that it had."""
    threads = max((library["num_threads"] for library in _blas().info()), default=1)
    with _blas().limit(limits=1):
        yield threads


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
