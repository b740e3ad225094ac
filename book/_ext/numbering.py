"""The numbers that the site shows, for the PDF and the notebooks to show as well."""

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment


def page_of(node: nodes.Node, env: BuildEnvironment) -> str:
    """Name the page that a node came from, also after LaTeX has joined the pages into one."""
    while node.parent is not None and not isinstance(node, addnodes.start_of_file):
        node = node.parent
    assert isinstance(node, nodes.Element)
    return node.get("docname") or env.path2doc(node["source"]) or ""


def number_of(node: nodes.Element, env: BuildEnvironment) -> str:
    """Return a number such as "3.2", or nothing if the node has none."""
    page = page_of(node, env)
    if isinstance(node, nodes.section):
        top = not isinstance(node.parent, nodes.section)
        number = env.toc_secnumbers.get(page, {}).get("" if top else f"#{node['ids'][0]}", ())
    else:
        kinds = env.toc_fignumbers.get(page, {}).values()
        number = next((kind[name] for kind in kinds for name in node["ids"] if name in kind), ())
    return ".".join(map(str, number))
