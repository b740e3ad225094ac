"""Lay out a problem's text: paragraphs, `code`, $formulas$ and $$displays$$."""

import re
from functools import cache

from markupsafe import Markup, escape

from _ext.site.mathml import typeset
from homework.problems import Part, fractions
from homework.tex import n


def blocks(text: str) -> list[str]:
    """The paragraphs and displays, each on one line."""
    pieces = re.split(r"(\$\$.*?\$\$)|\n\s*\n", text, flags=re.DOTALL)
    return [" ".join(piece.split()) for piece in pieces if piece and not piece.isspace()]


@cache  # most questions and paragraphs are on many sheets
def inline(text: str) -> Markup:
    def marked_up(match: re.Match[str]) -> str:
        formula, punctuation, code, words = match.groups()
        if formula:
            return f'<span class="unbroken">{typeset(formula)}{punctuation}</span>'
        return f"<code>{escape(code)}</code>" if code else escape(words.replace("'", "’"))

    return Markup(re.sub(r"\$([^$]+)\$([.,:]?)|`([^`]+)`|([^$`]+)", marked_up, text))


def paragraphs(text: str) -> Markup:
    return Markup("\n").join(
        Markup(f'<div class="math">{typeset(block[2:-2], True)}</div>')
        if block.startswith("$$")
        else Markup(f"<p>{inline(block)}</p>")
        for block in blocks(text)
    )


def right_answer(part: Part) -> str:
    def shown(numbers: list[str]) -> str:
        values = fractions(numbers)
        return f"${n(values if len(values) > 1 else values[0])}$"

    return " or ".join(
        shown(start) if start == end else f"any point from {shown(start)} to {shown(end)}"
        for start, end in part["right"]
    )
