"""Every family's answers are right, its working adds up, and it can be done by hand."""

import hashlib
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from homework import tex
from homework.exact import Draw, Redraw, vector
from homework.families import FAMILIES
from homework.marking import judge
from homework.problems import ask, fractions, is_right, is_unique, size
from tests.contents import CHAPTERS, ROOT
from tests.homework import oracles
from tests.homework.arithmetic import sums

every_family = pytest.mark.parametrize(
    "family", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in FAMILIES]
)


@cache
def variants(family):
    """The first 200 different variants, or as many as 800 seeds give."""
    found = {}
    for seed in range(800):
        variant = FAMILIES[family].variant(b"%d" % seed)
        found[variant.asked] = variant
        if len(found) == 200:
            break
    return list(found.values())


def floats(numbers):
    return np.array(fractions(numbers), dtype=float)


def close(numbers, found):
    return np.allclose(floats(numbers), np.ravel(found), rtol=1e-4, atol=1e-4)


def check(family, variant):
    given = {name: np.array(value, dtype=float)[()] for name, value in variant.given.items()}
    answers = getattr(oracles, family.replace("-", "_"))(**given)
    for part, found in zip(variant.parts, answers, strict=True):
        first, last = part["right"][0][0], part["right"][-1][1]
        assert is_unique(part) != isinstance(found, oracles.Ends), part["label"]
        ends = (found, found) if is_unique(part) else found
        orders = (ends, ends[::-1])
        assert any(close(first, a) and close(last, b) for a, b in orders), (given, part, found)


def test_every_chapter_to_the_twelfth_has_two_families():
    chapters = [family.chapter for family in FAMILIES.values()]
    assert chapters == sorted(chapters)
    assert all(chapters.count(chapter) >= 2 for chapter in range(1, 13))


@every_family
def test_its_section_is_in_its_chapter(family):
    page = ROOT / "book" / f"{CHAPTERS[FAMILIES[family].chapter - 1]}.md"
    assert f"({FAMILIES[family].section})=" in page.read_text("utf-8")


@every_family
def test_there_are_200_variants_with_the_same_boxes_and_many_answers(family):
    found = variants(family)
    assert len(found) == 200
    assert not {variant.asked for variant in found} & set(FAMILIES[family].practice)
    assert len({tuple(map(size, variant.parts)) for variant in found}) == 1
    assert len({str([part["right"] for part in variant.parts]) for variant in found}) >= 100


@every_family
def test_an_independent_solver_finds_the_same_answers(family):
    for variant in [*FAMILIES[family].practice.values(), *variants(family)[:10]]:
        check(family, variant)


@every_family
def test_the_numbers_suit_a_pencil(family):
    for part in (part for variant in variants(family) for part in variant.parts):
        for number in fractions(part["right"][0][0] + part["right"][-1][1]):
            # Below 1000, three digits give a whole number exactly, and "1,250" can only be 1.25.
            assert abs(number) < 1000
            assert number.denominator <= 400


@every_family
def test_answers_are_marked_right_and_mistakes_are_explained(family):
    parts = [part for variant in variants(family)[:40] for part in variant.parts]
    assert any(part["mistakes"] for part in parts)
    for part in parts:
        start, end = map(fractions, part["right"][0])
        inside = [(2 * a + b) / 3 for a, b in zip(start, end, strict=True)]
        for point in (start, inside, end):
            assert judge(part, [str(x) for x in point]).right
            assert judge(part, [f"{float(x):.3g}".replace(".", ",") for x in point]).right
        assert not judge(part, [str(x - 20) for x in start]).right
        for mistake in part["mistakes"]:
            verdict = judge(part, mistake["value"])
            assert not verdict.right
            assert verdict.comment in [each["why"] for each in part["mistakes"]]


@every_family
def test_the_worked_solution_reaches_each_answer_and_its_sums_are_true(family):
    for variant in variants(family)[:40]:
        for shown, left, right in sums(variant.solution):
            assert left == right, shown
        for part in variant.parts:
            for number in fractions(part["right"][0][0]):
                assert re.search(
                    rf"(?<![\d.]){re.escape(tex.n(number))}(?!\.?\d)", variant.solution
                )


UNNATURAL = re.compile(
    r"[-+] [-+]"  # two signs
    r"|\+ \(-[\d.]+\)(?! \\cdot)"  # adding a negative number
    r"|(?<![\d._^])[01]( \\, )?([xywtsC]\b|\\(mu|lambda|alpha)|\()"  # a factor of 0 or 1
)


@every_family
def test_formulas_are_written_as_by_hand(family):
    for variant in variants(family):
        reasons = [mistake["why"] for part in variant.parts for mistake in part["mistakes"]]
        text = " ".join([variant.asked, variant.solution, *reasons])
        assert not UNNATURAL.search(text), text


@pytest.mark.parametrize("text", ["x + -3", "2 + (-3) = -1", "1x", r"0\mu", r"1 \, (2 - w)"])
def test_an_unnatural_formula_would_be_noticed(text):
    assert UNNATURAL.search(text)


@every_family
def test_no_fixed_guess_earns_a_mark_in_more_than_a_third_of_the_variants(family):
    for parts in zip(*(variant.parts for variant in variants(family)), strict=True):
        answers = Counter(tuple(part["right"][0][0]) for part in parts)
        guesses = [fractions(answer) for answer, _ in answers.most_common(2)]
        if not is_unique(parts[0]):
            guesses += [[Fraction(k, 2)] * size(parts[0]) for k in range(-3, 4)]
        for guess in guesses:
            earned = sum(is_right(part, guess) for part in parts)
            assert earned <= len(parts) / 3, (parts[0]["label"], guess)


def test_a_false_sum_would_be_noticed():
    text = r"$p = 2 \cdot (-3) + \tfrac{1}{2} = -5$ and $$w = 2(1, 0) - (0, 1) = (2, -1).$$"
    assert [left == right for _, left, right in sums(text)] == [False, True]


def test_expressions_are_written_as_by_hand():
    assert tex.linear(vector(-1, 1), constant=Fraction(-1, 3)) == r"-x + y - \tfrac{1}{3}"
    assert tex.linear(vector(0, -2)) == "-2y"
    assert tex.bowl(vector(-2, 0), vector(3, 1)) == "3(x + 2)^2 + y^2"
    assert tex.n(vector(100, "-1/20", "1/6")) == r"(100, -0.05, \tfrac{1}{6})"


def test_an_inexact_answer_is_refused():
    with pytest.raises(TypeError):
        ask("a third", 1 / 3)


def test_a_draw_is_the_hash_of_its_seed_and_a_counter():
    digest = hashlib.sha256(b"seed" + bytes(8)).hexdigest()
    assert Draw(b"seed").choice(range(1000)) == int(digest, 16) % 1000


def test_a_variant_is_not_used_if_rounding_would_hide_a_mistake():
    with pytest.raises(Redraw):
        ask("P", Fraction(399, 200), (2, "That is 2, and 1.995 rounds to it."))
    assert ask("P", 2, (2, "right by chance"), (3, "first"), (3, "second"))["mistakes"] == [
        {"value": ["3"], "why": "first"}
    ]
