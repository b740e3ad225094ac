"""Compare texts word by word and number by number, ignoring spacing, commas and TeX dress."""

import re
from decimal import Decimal

NUMBER = r"\d+(?:\.\d+)?(?:e[+-]?\d+)?"
PLAIN = str.maketrans({"−": "-", "’": "'", "‘": "'", "“": '"', "”": '"'})


def tokenise(text):
    text = re.sub(r"\\[td]?frac(?:\{(\d+)\}|(\d))(?:\{(\d+)\}|(\d))", r" \1\2/\3\4 ", text)
    text = re.sub(r"\\[()\[\],;! ]|[$,`]", " ", text.translate(PLAIN))
    text = re.sub(r"[+-]\s*(?=0(?:\.0+)?(?![\d.]\d|\d))", "", text)  # a zero has no sign
    return re.findall(rf"{NUMBER}|[^\W\d_]\w*|\S", text)


def is_number(token):
    return re.fullmatch(NUMBER, token) is not None


def last_place(token):
    return Decimal(1).scaleb(Decimal(token).as_tuple().exponent)


def same(expected, found):
    """Say whether two tokens agree: a number may gain trailing zeros, but may not lose digits."""
    if is_number(expected) and is_number(found):
        return Decimal(expected) == Decimal(found) and last_place(found) <= last_place(expected)
    return expected == found


def matches(expected, found):
    return len(expected) == len(found) and all(map(same, expected, found))


def rounds_to(value, shown):
    """Say whether ``shown`` is ``value`` correctly rounded."""
    error = abs(Decimal(str(value)) - Decimal(shown))
    return error.is_finite() and error <= last_place(shown) * Decimal("0.501")


def occurrences(quote, text):
    """Return the positions in ``text`` of each run of tokens that matches ``quote``."""
    runs = (range(i, i + len(quote)) for i, token in enumerate(text) if same(quote[0], token))
    return [
        run
        for run in runs
        if matches(quote, text[run.start : run.stop])
        and not (is_number(quote[0]) and run.start and text[run.start - 1] == "-")
    ]
