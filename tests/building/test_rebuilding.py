"""After any edit, a rebuild gives the very files and warnings that a first build would."""

import re
import shutil
from types import SimpleNamespace

import pytest

from _ext.building.memory import remembered
from tests.building.trial import HEADER, build, cell, contents, small_book

pytestmark = pytest.mark.xdist_group("rebuilding")

FIGURE = cell(
    "---\nmystnb:\n  figure: {name: fig-two, caption: Two panels.}\n  image: {alt: Blank.}\n---\n"
    "from kktbook import plots\n\nplots.figure(2);"
)
PAGES = {
    "first": """# First

(sec-target)=
## Target

$$a = b$$ (eq-cited)

:::{prf:lemma}
:label: lem-cited
It is so.
:::

(sec-moving)=
## Moving

See {prf:ref}`thm-shown`.
""",
    "second": f"""{HEADER}# Second

(sec-shown)=
## Shown

:::{{prf:theorem}}
:label: thm-shown
By {{ref}}`sec-target`, {{eq}}`eq-cited`, {{prf:ref}}`lem-cited` and {{ref}}`sec-moving`, it holds,
as {{cite:t}}`boyd2004` say.
:::

{cell("print(6 * 7)")}
{FIGURE}""",
    "third": f"{HEADER}# Third\n\n(sec-last)=\n## Last\n\nWords.\n\n{cell('print(1)')}",
    "bibliography": "# Bibliography\n\n```{bibliography}\n:style: book\n```\n",
}
DECK = """---
title: A lecture
question: Why?
chapters: [second]
---

## One slide (1 min)

![](thm-shown)
"""
# Each case is one rebuild: its replacements, and words that the deck must then show. The first two
# leave alone the page that the deck draws on, and the first changes no number.
EDITS = {
    "retitle, relabel and cite": (
        [
            ("book/first.md", "## Target", "## Aim\n\n```{index} aim\n```"),
            ("book/first.md", "{prf:lemma}", "{prf:corollary}"),
            ("book/first.md", "(sec-moving)=\n", ""),
            ("book/third.md", "(sec-last)=", "(sec-moving)="),
            ("book/third.md", "Words.", "Words of {cite:t}`nocedal2006` on $\\aleph$."),
        ],
        [">Aim<", "Corollary 1.1", "third.html#sec-moving"],
    ),
    "renumber and change a source": (
        [
            ("book/first.md", "$$a = b$$", "$$c = d$$ (eq-earlier)\n\n$$a = b$$"),
            ("book/references.bib", "Boyd, S.", "Boydd, S."),
        ],
        ["(1.2)", "Boydd"],
    ),
    "reword a statement, change a cell and drop a figure": (
        [
            ("book/second.md", "it holds", "it fails"),
            ("book/second.md", "6 * 7", "6 * 9"),
            ("book/second.md", FIGURE, ""),
        ],
        ["it fails"],
    ),
    "drop a page and upgrade the package": (
        [
            ("book/first.md", "## Moving", "(sec-moving)=\n## Moving"),
            ("_toc.yml", contents(*PAGES), contents("first", "second", "bibliography")),
            ("pyproject.toml", '\nversion = "', '\nversion = "1'),
        ],
        ["first.html#sec-moving"],
    ),
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """One book for all the tests, which edit it in order."""
    folder = small_book(tmp_path_factory.mktemp("rebuilt"), *PAGES)
    for name, text in (PAGES | {"slides/lecture": DECK}).items():
        (folder / "book" / f"{name}.md").write_text(text)
    status, said = build(folder)
    assert status == 0, said
    return folder


def edit(book, name, old, new):
    text = (book / name).read_text("utf-8")
    assert old in text
    (book / name).write_text(text.replace(old, new), "utf-8")


def build_afresh(book, folder):
    shutil.copytree(book / "_build" / "cache", folder / "_build" / "cache")
    return build(book, "--path-output", folder)


def files(folder):
    site = folder / "_build" / "html"
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("replacements", "shown"), EDITS.values(), ids=EDITS)
def test_a_rebuild_is_a_first_build_byte_for_byte(book, tmp_path, replacements, shown):
    for replacement in replacements:
        edit(book, *replacement)
    for status, said in (build(book), build_afresh(book, tmp_path)):
        assert status == 0, said
    again, afresh = files(book), files(tmp_path)
    assert [name for name in again | afresh if again.get(name) != afresh.get(name)] == []
    deck = (book / "_build" / "html" / "slides" / "lecture.html").read_text("utf-8")
    assert [words for words in shown if words not in deck] == []


def test_a_label_that_another_page_cites_is_missed_alike_and_again(book, tmp_path):
    edit(book, "book/first.md", "(sec-target)=\n", "")
    results = [build(book), build(book), build_afresh(book, tmp_path)]
    assert all(status for status, _ in results)
    first, *others = (re.findall(r".*WARNING.*", said) for _, said in results)
    assert "second.md" in first[0]
    assert others == [first, first]


def test_work_is_repeated_only_when_its_inputs_change(tmp_path):
    app, made = SimpleNamespace(doctreedir=tmp_path), iter("abc")
    results = [remembered(app, "deck", inputs, lambda: next(made)) for inputs in (1, 1, 2, 1)]
    assert results == ["a", "a", "b", "c"]
