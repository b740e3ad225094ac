"""Read a number as a student types it, and say which exact values it is right for."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

LONGEST = 40
_DECIMAL = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+\-−–]?[0-9]{1,2})?"
_SIGNED = rf"\s*(?:[+\-−–]\s*)?{_DECIMAL}\s*"
# The sheet's boxes use this pattern too. The lookahead refuses a denominator of zero.
PATTERN = rf"{_SIGNED}(?:/(?=[^eE]*[1-9]){_SIGNED})?"


@cache  # a class types the same few numbers many times
def read(text: str) -> Fraction | None:
    """The value of a decimal, with a point or a comma, or of a fraction. Otherwise None."""
    if len(text) > LONGEST or not re.fullmatch(PATTERN, text):
        return None
    top, _, bottom = "".join(text.split()).translate(str.maketrans(",−–", ".--")).partition("/")
    return Fraction(top) / Fraction(bottom or 1)


@cache
def stands_for(typed: Fraction) -> tuple[Fraction, Fraction]:
    """The least and greatest values with which a number agrees to three significant digits.

    Two numbers agree if they differ by at most half a unit in the third digit of the smaller.
    """
    if typed == 0:
        return typed, typed
    size = abs(typed)
    decade = Fraction(10) ** (len(str(size.numerator)) - len(str(size.denominator)))
    if decade > size:
        decade /= 10
    half = decade / 200
    # Below the decade the third digit is worth a tenth as much: 1.00 does not stand for 0.996.
    low, high = max(size - half, min(decade, size - half / 10)), size + half
    return (low, high) if typed > 0 else (-high, -low)


def agrees(typed: Sequence[Fraction], start: Sequence[Fraction], end: Sequence[Fraction]) -> bool:
    """Whether one point start + t (end - start), with 0 <= t <= 1, agrees in every entry."""
    first, last = Fraction(0), Fraction(1)
    for number, a, b in zip(typed, start, end, strict=True):
        low, high = stands_for(number)
        if a != b:
            enters, leaves = sorted(((low - a) / (b - a), (high - a) / (b - a)))
            first, last = max(first, enters), min(last, leaves)
        elif not low <= a <= high:
            return False
    return first <= last
