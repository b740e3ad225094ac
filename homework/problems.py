"""What a problem is: a family draws variants, and a variant has parts, each worth one mark.

All text is paragraphs with TeX between dollar signs. Numbers are kept as text such as "-2/3",
so that a variant can be saved as JSON and marked without the code that drew it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypedDict

import numpy as np

from homework.exact import Draw, Exact, Redraw, need
from homework.typed import agrees

Numbers = list[str]
PRACTICE = 20  # variants of each family on the site


class Mistake(TypedDict):
    value: Numbers
    why: str


class Part(TypedDict):
    label: str
    right: list[list[Numbers]]  # the two ends of each segment of right answers
    mistakes: list[Mistake]


@dataclass(frozen=True)
class Variant:
    given: dict[str, Exact]  # the statement's numbers, from which another solver can start
    statement: str
    parts: list[Part]
    solution: str

    @property
    def asked(self) -> str:
        """Everything that the student reads before answering."""
        return "\n".join([self.statement, *(part["label"] for part in self.parts)])


def fractions(numbers: Numbers) -> list[Fraction]:
    return [Fraction(number) for number in numbers]


def size(part: Part) -> int:
    return len(part["right"][0][0])


def is_unique(part: Part) -> bool:
    return len({tuple(end) for segment in part["right"] for end in segment}) == 1


def is_right(part: Part, typed: Sequence[Fraction]) -> bool:
    return any(agrees(typed, fractions(start), fractions(end)) for start, end in part["right"])


def _numbers(value: Exact) -> Numbers:
    # Fraction(x, 1) refuses a float, so an inexact step cannot go unnoticed.
    return [str(Fraction(entry, 1)) for entry in np.ravel(np.array(value, dtype=object))]


def ask(
    label: str, value: Exact, *mistakes: tuple[Exact, str], to: Exact = None, also: Exact = None
) -> Part:
    """A part whose answer is `value`, any point from there `to` another, or `also` a second one.

    A mistake is a wrong value and its explanation. It is left out of a variant in which it
    happens to give a right answer, or the same answer as an earlier mistake. If it gives a wrong
    answer that three digits cannot tell from the right one, the variant is drawn again.
    """
    right = [[_numbers(value), _numbers(value if to is None else to)]]
    if also is not None:
        right.append([_numbers(also)] * 2)
    part = Part(label=label, right=right, mistakes=[])
    for wrong, why in mistakes:
        numbers = _numbers(wrong)
        if is_right(part, fractions(numbers)):
            need(numbers == right[0][0] or not is_unique(part))
        elif all(numbers != mistake["value"] for mistake in part["mistakes"]):
            part["mistakes"].append(Mistake(value=numbers, why=why))
    return part


@dataclass(frozen=True)
class Family:
    chapter: int
    title: str
    section: str  # the label of the section that teaches the method
    build: Callable[[Draw], Variant]

    @property
    def name(self) -> str:
        return self.build.__name__.replace("_", "-")

    def variant(self, seed: bytes) -> Variant:
        """A variant for homework. It is never one whose solution is on the practice page."""
        return next(v for v in self._variants(seed) if v.asked not in self.practice)

    @cached_property
    def practice(self) -> dict[str, Variant]:
        found: dict[str, Variant] = {}
        variants = self._variants(b"practice")
        while len(found) < PRACTICE:
            variant = next(variants)
            found[variant.asked] = variant
        return found

    def _variants(self, seed: bytes) -> Iterator[Variant]:
        draw = Draw(seed + self.name.encode())
        while True:
            with suppress(Redraw):
                yield self.build(draw)


def family(chapter: int, title: str, section: str) -> Callable[[Callable[[Draw], Variant]], Family]:
    return lambda build: Family(chapter, title, section, build)
