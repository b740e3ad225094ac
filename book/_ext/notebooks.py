"""Write a notebook for each page with code, and one workbook, into the site's ``notebooks``."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from blanks import blank
from boxes import having, take_answers
from docutils import nodes
from jupyter_cache import get_cache
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_exercise.nodes import is_exercise_node, is_solution_node
from to_markdown import Block, blocks, text_of

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
SOURCE = (
    "From *{project}*, {release} (text CC BY 4.0, code MIT). To run this notebook, install the "
    "`kktbook` wheel that the book's preface offers."
)
INSTRUCTIONS = (
    "Replace each `...` by your answer, or by code that computes it, and run the cell. The checker "
    "says which answers are missing and which condition a wrong one breaks. It accepts any optimal "
    "answer, given to about five significant digits. Run each chapter's first cell first."
)


def code_cell(executed: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Copy a cell and its outputs, keeping of each figure only the form that any viewer shows."""
    for output in executed.outputs:
        if "image/svg+xml" in output.get("data", {}):
            output.data = {kind: output.data[kind] for kind in ("image/svg+xml", "text/plain")}
    cell = new_code_cell(executed.source, outputs=executed.outputs)
    cell.metadata.update({key: executed.metadata[key] for key in {"name"} & set(executed.metadata)})
    if "hide-input" in executed.metadata.get("tags", []):
        cell.metadata.jupyter = {"source_hidden": True}
    return cell


def write(app: Sphinx, name: str, parts: Iterable[str | nbformat.NotebookNode]) -> None:
    cells: list[nbformat.NotebookNode] = []
    for part in parts:
        if not isinstance(part, str):
            cells.append(part)
        elif cells and cells[-1].cell_type == "markdown" and not part.startswith("#"):
            cells[-1].source += f"\n\n{part}"
        else:
            cells.append(new_markdown_cell(part))
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"
    path = Path(app.outdir, "notebooks", f"{name}.ipynb")
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), path)


def source_line(app: Sphinx) -> str:
    return SOURCE.format(project=app.config.html_title, release=app.config.release.lower())


class WriteNotebook(SphinxPostTransform):
    """Runs once the references are resolved, and before the page is dressed for the site."""

    default_priority = 25
    builders = ("html",)

    def run(self, **kwargs: Any) -> None:
        page = self.env.docname
        if page == self.config.root_doc or not having(self.document, "cell"):
            return
        source = Path(self.env.mystnb_config.output_folder, f"{page}.ipynb")  # type: ignore[attr-defined]
        cache = get_cache(self.config.nb_execution_cache_path)
        self.cells = cache.merge_match_into_notebook(nbformat.read(source, as_version=4))[1].cells
        tree = self.document.deepcopy()
        title, *text = self.convert(tree)
        self.app.workbook[page] = self.exercises(f"#{title}")  # type: ignore[attr-defined]
        parts = [part if isinstance(part, str) else code_cell(self.cell(part)) for part in text]
        write(self.app, Path(page).name, [str(title), source_line(self.app), *parts])

    def cell(self, node: nodes.Element) -> nbformat.NotebookNode:
        return self.cells[node["cell_index"]]

    def convert(self, tree: nodes.document) -> list[Block]:
        """Return the page, with its answers and solutions moved to the end."""
        answers = [part for quiz in having(tree, "quiz") for part in take_answers(quiz)]
        solutions = list(tree.findall(is_solution_node))
        for solution in solutions:
            solution.parent.remove(solution)
        ending = ["## Answers and solutions"] if answers or solutions else []
        holder = nodes.container("", *answers, *solutions)
        text = list(blocks(tree.children, self.env))
        tree += holder  # a node finds its number through the page that holds it
        return [*text, *ending, *blocks(holder.children, self.env)]

    def exercises(self, heading: str) -> list[str | nbformat.NotebookNode]:
        """Return the page's part of the workbook: its imports, then each exercise with blanks."""
        asked = {node["label"]: node for node in self.document.findall(is_exercise_node)}
        parts = []
        for solution in self.document.findall(is_solution_node):
            for cell in map(self.cell, having(solution, "tag_workbook")):
                blanked = new_code_cell(blank(cell.source), metadata={"name": cell.metadata.name})
                parts += [text_of([asked[solution["target_label"]]], self.env), blanked]
        imports = new_code_cell(self.cell(having(self.document, "cell")[0]).source)
        return [heading, imports, *parts] if parts else []


def start_workbook(app: Sphinx) -> None:
    app.workbook = {}  # type: ignore[attr-defined]


def write_workbook(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name == "html" and not error:
        chapters = app.workbook  # type: ignore[attr-defined]
        parts = [part for page in app.env.collect_relations() for part in chapters.get(page, [])]
        write(app, "workbook", ["# Workbook", source_line(app), INSTRUCTIONS, *parts])


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_post_transform(WriteNotebook)
    app.connect("builder-inited", start_workbook)
    app.connect("build-finished", write_workbook)
    return {"parallel_read_safe": True}
