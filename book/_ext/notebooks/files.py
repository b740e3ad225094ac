"""Write a notebook for each page with code, and one workbook, into the site's ``notebooks``."""

import re
from pathlib import Path
from runpy import run_path

import nbformat
from docutils import nodes
from jupyter_cache import get_cache
from nbformat.v4 import new_notebook
from sphinx.application import Sphinx

from _ext.model.boxes import boxes, having, take
from _ext.model.offers import WHEEL
from _ext.model.quiz import take_answer
from _ext.notebooks.blanks import blank
from _ext.notebooks.cells import Part, aim_links, gathered, new_cell
from _ext.notebooks.links import has_notebook, on_site, relink
from _ext.notebooks.markdown import Block, blocks, inline, text_of

# Run from its file, since to import it would load SciPy and matplotlib, for half a second.
picture = run_path(str(Path(__file__).parents[3] / "code/kktbook/plots/notebook.py"))["picture"]
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
SOURCE = "From {project}, {release} (text CC BY 4.0, code MIT). {needs}"
BY_HAND = (
    "To run this notebook, install the `kktbook` wheel that the book's preface offers. A link to "
    "another chapter opens that chapter's notebook, if you keep it in the same folder."
)
BY_ITSELF = "The first cell installs the book's package, `kktbook`, if it is missing."
# It names the current wheel, so a notebook that was downloaded before an upgrade still finds one.
REQUIREMENTS = "notebooks/requirements.txt"
INSTALL = """import importlib.util
import subprocess
import sys

if not importlib.util.find_spec("kktbook"):
    wanted = {wanted!r}
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
    importlib.invalidate_caches()"""
STILL = "<p><em>Run the notebook as far as this cell, and the figure gains its sliders.</em></p>"
HEADING = re.compile(r"^(?=#+ )", re.MULTILINE)
INSTRUCTIONS = (
    "Run each chapter's first cell first. Then replace each `...` by your answer, or by code that "
    "computes it, and run the cell. You may add lines of your own working. The cell says "
    "`Correct.` only when every answer is right, and otherwise names those that are missing or "
    "wrong. It accepts any optimal answer. Give three or more significant digits, or a fraction "
    "such as `1 / 3`."
)


def code_cell(executed: nbformat.NotebookNode, node: nodes.Element) -> nbformat.NotebookNode:
    """Copy a cell and its outputs, with each figure in a form that needs no trust."""
    for output in executed.outputs:
        if svg := output.get("data", {}).get("image/svg+xml"):
            alt = next((i["alt"] for i in node.findall(nodes.image) if "alt" in i), "")
            is_lab, words = "text/html" in output.data, output.data["text/plain"]
            html = picture(svg, words) + STILL if is_lab else picture(svg, alt)
            output.data = {"text/html": html, "text/plain": words}
            output.metadata = {}
    cell = new_cell("code", executed.source, outputs=executed.outputs)
    cell.metadata.update({key: executed.metadata[key] for key in {"name"} & set(executed.metadata)})
    if "hide-input" in executed.metadata.get("tags", []):
        cell.metadata.jupyter = {"source_hidden": True}
    return cell


def opening(app: Sphinx) -> list[Part]:
    """Say where a notebook is from, and install the package if the site has an address."""
    home, wanted = on_site(app, "index.html"), on_site(app, REQUIREMENTS)
    project = inline(nodes.inline("", "", nodes.emphasis("", app.config.html_title), link=home))
    release = inline(nodes.Text(app.config.release[:1].lower() + app.config.release[1:]))
    line = SOURCE.format(project=project, release=release, needs=BY_ITSELF if home else BY_HAND)
    return [line, new_cell("code", INSTALL.format(wanted=wanted))] if home else [line]


def convert(tree: nodes.document) -> list[Block]:
    """Return a page, with its hints, and then its answers and solutions, moved to the end."""
    hints = take(tree, "hint")
    answers = [part for quiz in boxes(tree, "question") for part in take_answer(quiz)]
    answers += take(tree, "solution")
    text = list(blocks(tree.children))
    for heading, parts in (("## Hints", hints), ("## Answers and solutions", answers)):
        text += [heading, *blocks(parts)] if parts else []
    return text


def blanked_exercises(
    app: Sphinx, tree: nodes.document, cells: list[nbformat.NotebookNode]
) -> list[Part]:
    parts: list[Part] = []
    for exercise in (box.deepcopy() for box in boxes(tree, "exercise")):
        relink(app, exercise, tree["page"], whole=False)
        for cell in (cells[i] for i in exercise["workbook"]):
            blanked = new_cell("code", blank(cell.source), metadata={"name": cell.metadata.name})
            parts += [text_of([exercise]), blanked]
    return parts


def read_notebook(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.name != "html" or not has_notebook(app, page):
        return
    source = Path(app.env.mystnb_config.output_folder, f"{page}.ipynb")  # type: ignore[attr-defined]
    cache = get_cache(app.config.nb_execution_cache_path)
    cells = cache.merge_match_into_notebook(nbformat.read(source, as_version=4))[1].cells
    copy = tree.deepcopy()
    relink(app, copy, page, whole=True)
    title, *text = convert(copy)
    if exercises := blanked_exercises(app, tree, cells):
        heading = HEADING.sub("#", str(title))
        imports = new_cell("code", cells[having(tree, "cell")[0]["cell_index"]].source)
        app.workbook[page] = [heading, imports, *exercises]  # type: ignore[attr-defined]
    parts = [p if isinstance(p, str) else code_cell(cells[p["cell_index"]], p) for p in text]
    app.notebooks[Path(page).name] = [title, *opening(app), *parts]  # type: ignore[attr-defined]


def start(app: Sphinx) -> None:
    app.notebooks, app.workbook = {}, {}  # type: ignore[attr-defined]


def write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name != "html" or error:
        return
    notebooks, chapters = app.notebooks, app.workbook  # type: ignore[attr-defined]
    exercises = [part for page in app.env.collect_relations() for part in chapters.get(page, [])]
    notebooks["workbook"] = ["# Workbook", *opening(app), INSTRUCTIONS, *exercises]
    cells, homes = {}, {}
    for name, parts in notebooks.items():
        cells[name], homes[name] = gathered(parts)
    folder = Path(app.outdir, "notebooks")
    folder.mkdir()
    if wheel := on_site(app, WHEEL):
        Path(app.outdir, REQUIREMENTS).write_text(f"{wheel}\n", "utf-8")
    for name in notebooks:
        for cell in cells[name]:
            aim_links(cell, homes)
        nbformat.write(new_notebook(cells=cells[name], metadata=KERNEL), folder / f"{name}.ipynb")


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", read_notebook, priority=100)  # before the site dresses it
    app.connect("builder-inited", start)
    app.connect("build-finished", write_notebooks)
