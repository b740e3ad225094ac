"""Find the labelled things of one page, to show them in another, such as a slide."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransformer
from sphinx.util import docname_join

from _ext.building.memory import digest


def read_page(app: Sphinx, page: str, into: str) -> nodes.document:
    """Return a fresh model of ``page``, untouched by any writer, whose links work from ``into``."""
    tree = app.env.get_doctree(page)
    for reference in tree.findall(addnodes.pending_xref):
        reference["refdoc"] = into
        if reference["reftype"] == "doc":  # the one kind of target that is relative to its page
            reference["reftarget"] = f"/{docname_join(page, reference['reftarget'])}"
    transformer = SphinxTransformer(tree)
    transformer.set_environment(app.env)
    transformer.add_transforms(app.registry.get_post_transforms())
    outer, app.env.temp_data = app.env.temp_data, {"docname": page}
    transformer.apply_transforms()
    app.env.temp_data = outer
    return tree


def labelled(tree: nodes.document) -> dict[str, nodes.Element]:
    """Return each box, equation, figure, lab, table, cell and section under its label."""
    return {
        label.removeprefix("equation-"): node
        for node in tree.findall(nodes.Element)
        for label in node["ids"]
    }


def state_of(app: Sphinx, page: str) -> str:
    """Return a digest of a page's model as last written: its words, numbers and references."""
    return app.models[page]  # type: ignore[attr-defined]


def note_state(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.name == "html":
        parts = [getattr(node, "attributes", None) or str(node) for node in tree.findall()]
        app.models[page] = digest((app.env.all_docs[page], parts))  # type: ignore[attr-defined]


def setup(app: Sphinx) -> None:
    app.models = {}  # type: ignore[attr-defined]
    app.connect("doctree-resolved", note_state, priority=0)
