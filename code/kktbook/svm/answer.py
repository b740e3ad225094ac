"""What a solver hands back: an answer together with the duality gap that vouches for it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from kktbook.arrays import Array


class Answer(NamedTuple):
    """Signed multipliers, an intercept, the relative duality gap, and w if the kernel is linear."""

    coef: Array
    b: float
    gap: float
    w: Array | None = None


#: A solver yields once a round, and stops when it is done. A gap takes time to compute, so what it
#: yields is a function that gives the answer so far.
Rounds = Iterator[Callable[[], Answer]]
