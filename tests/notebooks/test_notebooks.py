"""Each chapter's notebook reads well in plain Jupyter, and runs in an empty folder."""

import copy
import re
import zipfile

import nbformat
import pytest

from _ext.building.kernel import run_notebook
from tests.citing.labels import article, labels
from tests.contents import ADDRESS, CHAPTERS, ROOT


def read(site, page):
    return nbformat.read(site / "notebooks" / f"{page}.ipynb", as_version=4)


def printed(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in cells]


@pytest.mark.parametrize("page", CHAPTERS)
def test_the_notebook_runs_and_prints_what_the_book_prints(site, page):
    stored = read(site, page)
    fresh = run_notebook(copy.deepcopy(stored), {}, timeout=300)
    assert any(printed(stored))
    assert printed(fresh) == printed(stored)


@pytest.mark.parametrize("page", CHAPTERS)
def test_the_notebook_is_plain_markdown_with_its_figures(site, page):
    notebook = read(site, page)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r"\{[\w:]+\}`|```\{|:::|^\([\w-]+\)=|^:\w+:", text, re.MULTILINE) == []
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    drawings = [
        output for output in outputs if "<img " in output.get("data", {}).get("text/html", "")
    ]
    assert len(drawings) == sum(label.kind == "figure" for label in labels(site, page))


def test_each_of_the_sites_references_to_a_chapter_is_a_link_to_its_place(site):
    cells = {file.stem: read(site, file.stem).cells for file in site.glob("notebooks/*.ipynb")}
    homes = {}  # the cell that holds a label, and the next, since a figure's stands before it
    for name, found in cells.items():
        for i, cell in enumerate(found):
            for label in re.findall(r'<div id="([^"]+)">', cell.source):
                homes[name, label] = {f"{name}.ipynb#cell-id={c.id}" for c in found[i : i + 2]}
    for page in CHAPTERS:
        links = set(re.findall(r"\]\(([^)]+)\)", "\n".join(cell.source for cell in cells[page])))
        cited = [a["href"].partition("#") for a in article(site, page).select("a.reference")]
        cited = [(file[:-5] or page, label) for file, _, label in cited if label]
        assert len(cited) > 5
        for name, label in (pair for pair in cited if pair[0] in cells):
            assert (name, label) in homes
            elsewhere = {f"{ADDRESS}/book/{name}.html#{label}"} if ADDRESS else homes[name, label]
            assert links & ({f"#{label}"} if name == page else elsewhere), (page, label)


def test_the_preface_offers_a_wheel_of_this_package(site):
    [link] = article(site, "preface").select('a[href$=".whl"]')
    with zipfile.ZipFile(site / "book" / link["href"]) as wheel:
        for path in (ROOT / "code").rglob("*.py"):
            assert wheel.read(path.relative_to(ROOT / "code").as_posix()) == path.read_bytes()
        [metadata] = [name for name in wheel.namelist() if name.endswith("METADATA")]
        needs = re.findall(r"Requires-Dist: ([\w-]+)", wheel.read(metadata).decode())
    assert set(needs) == {"matplotlib", "numpy", "scikit-learn", "scipy", "threadpoolctl"}
