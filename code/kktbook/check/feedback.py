"""What a checker says, and how it reads the answers that it is given."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any, Self

import numpy as np

from kktbook.arrays import Array
from kktbook.check.digits import read

POINT, MU, NU = "the point", "the inequalities' multipliers", "the equalities' multipliers"


@dataclass(frozen=True, repr=False)
class Feedback:
    """The answers that are ``missing``, ``wrong`` or only ``close``, and the conditions ``broken``.

    Join the results of several checks with ``&`` to give one verdict.
    """

    missing: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    close: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether the answer is complete and right."""
        return not any(astuple(self))

    def called(self, x: str = "x", mu: str = "mu", nu: str = "nu", **others: str) -> Self:
        """Return this feedback with the answers under the names that an exercise gives them."""
        names = {POINT: x, MU: mu, NU: nu, "x": x, "mu": mu, "nu": nu, **others}
        return type(self)(*(tuple(names.get(n, n) for n in part) for part in astuple(self)))

    def __and__(self, other: "Feedback") -> "Feedback":
        parts = zip(astuple(self), astuple(other), strict=True)
        return Feedback(*(tuple(dict.fromkeys(mine + theirs)) for mine, theirs in parts))

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.missing:
            return f"Still to fill in: {', '.join(self.missing)}."
        if self.wrong or self.broken:
            where = f" Look again at {', '.join(self.wrong)}." * bool(self.wrong)
            conditions = "".join(f"\n  {name}" for name in self.broken)
            return f"Not yet.{where}" + (conditions and f" This does not hold:{conditions}")
        if self.close:
            return f"Close: {', '.join(self.close)}. Give three or more digits, all of them right."
        return "Correct."


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple) or getattr(answer, "dtype", None) == np.dtype(object):
        return any(map(_is_blank, np.ravel(answer) if isinstance(answer, np.ndarray) else answer))
    return answer is ... or answer is None


def blanks_among(answers: Mapping[str, Any]) -> Feedback:
    return Feedback(tuple(name for name, answer in answers.items() if _is_blank(answer)))


def read_answers(answers: Mapping[str, tuple[Any, int | None]]) -> dict[str, Array] | Feedback:
    """Return each answer's numbers, or the feedback on one that is blank or of the wrong size."""
    if not (blanks := blanks_among({name: answer for name, (answer, _) in answers.items()})):
        return blanks
    numbers = {}
    for name, (answer, size) in answers.items():
        try:
            numbers[name] = read(answer, size)
        except ValueError as error:
            return Feedback(broken=(str(error),), wrong=(name,))
    return numbers


def not_right(name: str, close: bool, conditions: Mapping[str, Any]) -> Feedback:
    broken = tuple(words for words, holds in conditions.items() if not np.all(holds))
    return Feedback(close=(name,)) if close else Feedback(broken=broken, wrong=(name,))
