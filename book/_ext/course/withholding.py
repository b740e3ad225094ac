"""Take the withheld solutions, and the practice for omitted chapters, out of the book's model."""

from functools import partial

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import is_solution_node

from _ext.model.boxes import boxes
from _ext.model.numbers import page_of
from _ext.model.references import references, unlinked
from _ext.print.tex import swap


def is_dropped(app: Sphinx, node: nodes.Node) -> bool:
    """Say whether a node is a withheld solution, or the practice section of an omitted chapter."""
    if isinstance(node, nodes.section) and node["ids"]:
        chapter = node["ids"][0].replace("sec-practice-", "ch-")
        page, *_ = app.env.domains["std"].data["labels"].get(chapter, [""])
        return page in app.config.course_omitted
    if isinstance(node, nodes.Element) and (
        is_solution_node(node) or node.get("kind") == "solution"
    ):
        return node.get("target_label", node.get("exercise")) in app.config.course_withheld
    return False


def forget_places(app: Sphinx) -> None:
    """Find every anchor in what is dropped, and take it from the index and the contents."""
    gone, entries = set(), app.env.domains["index"].data["entries"]
    for page in sorted(app.env.found_docs):
        tree = app.env.get_doctree(page)
        dropped = tree.findall(partial(is_dropped, app))
        names = {name for p in dropped for n in p.findall(nodes.Element) for name in n["ids"]}
        gone |= {(page, name) for name in names}
        entries[page] = [entry for entry in entries.get(page, []) if entry[2] not in names]
        for link in list(app.env.tocs[page].findall(nodes.reference)):
            if link["anchorname"][1:] in names:
                item = link.parent.parent
                item.parent.remove(item)
    app.connect("model-read", partial(withhold, gone), priority=400)


def destination(reference: nodes.Element) -> tuple[str, str]:
    """Return the file name of the page that a reference leads to, and the anchor."""
    if "target" in reference:
        return reference["docname"], f"equation-{reference['target']}"
    page, _, anchor = reference.get("refuri", "").partition("#")
    name = page.removesuffix(".html").rpartition("/")[2]
    return f"book/{name}" if name else page_of(reference), reference.get("refid", anchor)


def withhold(gone: set[tuple[str, str]], app: Sphinx, tree: nodes.document) -> None:
    for node in list(tree.findall(partial(is_dropped, app))):
        node.parent.remove(node)
    for exercise in boxes(tree, "exercise"):
        if exercise.label in app.config.course_withheld:
            exercise["asks"], exercise["workbook"] = [], []
            exercise["grade"] += "; solution withheld"
    for reference in references(tree):
        if destination(reference) in gone:
            swap(reference, unlinked(app.env, reference))


def setup(app: Sphinx) -> None:
    app.add_config_value("course_withheld", [], "")
    app.connect("course-chosen", forget_places)
