"""Each chapter's notebook reads well in plain Jupyter, and runs in an empty folder."""

import copy
import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.citing.labels import article, labels
from tests.contents import CHAPTERS, ROOT


def read(site, page):
    return nbformat.read(site / "notebooks" / f"{page}.ipynb", as_version=4)


def printed(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in cells]


@pytest.mark.parametrize("page", CHAPTERS)
def test_the_notebook_runs_and_prints_what_the_book_prints(site, page, tmp_path):
    stored = read(site, page)
    fresh = NotebookClient(copy.deepcopy(stored), timeout=300).execute(cwd=tmp_path)
    assert any(printed(stored))
    assert printed(fresh) == printed(stored)


@pytest.mark.parametrize("page", CHAPTERS)
def test_the_notebook_is_plain_markdown_with_its_figures(site, page):
    notebook = read(site, page)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r"\{[\w:]+\}`|```\{|:::|^\([\w-]+\)=|^:\w+:", text, re.MULTILINE) == []
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    drawings = [output for output in outputs if "image/svg+xml" in output.get("data", {})]
    assert len(drawings) == sum(label.kind == "figure" for label in labels(site, page))


def test_the_preface_offers_a_wheel_of_this_package(site):
    [link] = article(site, "preface").select('a[href$=".whl"]')
    with zipfile.ZipFile(site / "book" / link["href"]) as wheel:
        for path in (ROOT / "code").rglob("*.py"):
            assert wheel.read(path.relative_to(ROOT / "code").as_posix()) == path.read_bytes()
        [metadata] = [name for name in wheel.namelist() if name.endswith("METADATA")]
        needs = re.findall(r"Requires-Dist: ([\w-]+)", wheel.read(metadata).decode())
    assert set(needs) == {"matplotlib", "numpy", "scikit-learn", "scipy", "threadpoolctl"}
