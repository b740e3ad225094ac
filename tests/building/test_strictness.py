"""A faulty page fails the plain build, twice, and a changed package leaves no stale output."""

import sys

import pytest

from tests.building.trial import HEADER, build, cell, run, small_book

pytestmark = pytest.mark.xdist_group("build")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Its path has a space."""
    return small_book(tmp_path_factory.mktemp("trial book"), "faulty")


def write(book, text):
    (book / "book" / "faulty.md").write_text(f"{HEADER * ('{code-cell}' in text)}# A\n\n{text}")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(cell("1 / 0"), id="raising cell"),
        pytest.param(cell("import warnings; warnings.warn('careful')"), id="warning from a cell"),
        pytest.param("```{no-such-directive}\n```\n", id="warning while reading"),
        pytest.param("Half is $\\frac{1}{2$.\n", id="unbalanced TeX"),
        pytest.param(":::{hint}\nOf what?\n:::\n", id="hint without an exercise"),
        pytest.param(":::{exercise}\n:class: pen hard\nDo.\n:::\n", id="no hint"),
        pytest.param("The set $\\Reals$.\n", id="unknown TeX command"),
    ],
)
def test_a_faulty_page_fails_twice_and_is_named(book, text):
    write(book, text)
    for _ in range(2):
        status, said = build(book)
        assert status != 0
        assert "faulty.md" in said


def test_tex_that_only_latex_rejects_is_traced_to_its_page(book):
    write(book, "```{raw} latex\n\\nosuchcommand\n```\n")
    assert build(book, "--builder", "latex")[0] == 0
    for _ in range(2):
        status, said = run(book, sys.executable, "-m", "tools.typeset", "_build/latex")
        assert status != 0
        assert "book/faulty.md" in said


def test_a_change_to_the_package_changes_the_output(book):
    write(book, cell("from kktbook.trial import WORD\nprint(WORD)"))
    for word in ("aardvark", "zebra"):
        (book / "code" / "kktbook" / "trial.py").write_text(f"WORD = {word!r}\n")
        assert build(book)[0] == 0
        assert word in (book / "_build" / "html" / "book" / "faulty.html").read_text("utf-8")
        (book / "_build" / "cache" / ".DS_Store").touch()  # which the next build must pass over
