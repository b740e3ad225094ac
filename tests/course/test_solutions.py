"""Any solution can be withheld: no code outside it depends on its code."""

import re

import pytest
from myst_nb.core.read import read_myst_markdown_notebook

from _ext.site.slicing import statements
from tests.contents import CHAPTERS, ROOT


def cells_of(page):
    """Yield each cell that a reader gets, with the exercise whose solution it is in, or ""."""
    owner = ""
    for cell in read_myst_markdown_notebook((ROOT / f"book/{page}.md").read_text("utf-8")).cells:
        if cell.cell_type == "markdown":
            *_, owner = owner, *re.findall(r"\{solution-(?:start|end)\} ?(\S*)", cell.source)
        elif "answers" not in cell.metadata.get("tags", []):
            yield owner, cell.source


def needed_elsewhere(cells):
    """Return the solutions' statements that others need, unless they only repeat the chapter's."""
    owners, sources = zip(*cells, strict=True)
    found = statements(sources)
    chapters = {part.text for part in found if not owners[part.cell]}
    return {
        (owners[needed.cell], needed.text)
        for part in found
        for needed in (found[i] for i in part.needs)
        if owners[needed.cell] != owners[part.cell] and needed.text not in chapters
    }


@pytest.mark.parametrize("page", CHAPTERS)
def test_no_cell_needs_the_code_of_another_solution(page):
    cells = list(cells_of(page))
    assert any(owner for owner, _ in cells)
    assert needed_elsewhere(cells) == set()


def test_a_borrowed_value_is_found():
    cells = [("", "x = 1"), ("a", "x = 1\ny = 2\nz = 3"), ("b", "print(x, y)"), ("", "print(z)")]
    assert needed_elsewhere(cells) == {("a", "y = 2"), ("a", "z = 3")}
