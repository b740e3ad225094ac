"""Write a resolved page as the plain Markdown that Jupyter shows, leaving its cells in place."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from boxes import is_box, open_box
from docutils import nodes
from numbering import number_of
from sphinx.environment import BuildEnvironment

#: Markdown, or the container of a code cell.
Block = str | nodes.container


def inline(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return re.sub(r"([\\`*_$<\[\]|])", r"\\\1", node.astext()).replace("\n", " ")
    assert isinstance(node, nodes.Element)
    if isinstance(node, nodes.raw | nodes.Invisible) and not isinstance(node, nodes.target):
        return ""
    if isinstance(node, nodes.math):  # a bar would end a cell of a table
        source = node.astext().replace(r"\|", r"\Vert ").replace("|", r"\vert ")
        return f"${' '.join(source.split())}$"
    if isinstance(node, nodes.literal):
        return f"`{node.astext()}`"
    text = inlines(node.children)
    if isinstance(node, nodes.reference) and node.get("refuri", "").startswith("http"):
        return f"[{text}]({node['refuri']})"
    mark = {"emphasis": "*", "strong": "**"}.get(node.tagname, "")
    return f"{mark}{text}{mark}"


def inlines(parts: Iterable[nodes.Node]) -> str:
    return "".join(map(inline, parts))


def text_of(parts: Iterable[nodes.Node], env: BuildEnvironment) -> str:
    """Return the Markdown of nodes that hold no code cell."""
    return "\n\n".join(str(block) for block in blocks(parts, env))


def table(node: nodes.table) -> str:
    rows = [[inlines(entry.children) for entry in row] for row in node.findall(nodes.row)]
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    )


def caption(kind: str, node: nodes.Element, env: BuildEnvironment) -> Iterator[str]:
    for words in node.children:
        if isinstance(words, nodes.caption | nodes.title):
            yield f"**{kind} {number_of(node, env)}.** {inlines(words.children)}"


def box(node: nodes.Element, env: BuildEnvironment) -> Iterator[Block]:
    opened = open_box(node, env)
    heading = f"**{opened.heading}{inlines(opened.title)}**"
    if opened.kind == "solution":
        yield heading
        yield from blocks(opened.body, env)
    elif opened.kind == "proof":
        yield text_of(opened.body, env).replace("Proof.", "*Proof.*", 1) + "\n\n□"
    else:
        yield textwrap.indent(f"{heading}\n\n{text_of(opened.body, env)}", "> ", lambda _: True)


def blocks(parts: Iterable[nodes.Node], env: BuildEnvironment, depth: int = 0) -> Iterator[Block]:
    for node in parts:
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.Invisible | nodes.raw):
            continue
        if isinstance(node, nodes.container) and node.get("nb_element") == "cell_code":
            yield node
            for figure in node.findall(nodes.figure):
                yield from caption("Figure", figure, env)
        elif isinstance(node, nodes.section):
            yield " ".join(["#" * (depth + 1), *number_of(node, env).split(), inline(node[0])])
            yield from blocks(node.children[1:], env, depth + 1)
        elif is_box(node):
            yield from box(node, env)
        elif isinstance(node, nodes.math_block):
            tag = rf" \tag{{{number}}}" if (number := number_of(node, env)) else ""
            yield f"$${' '.join(node.astext().split())}{tag}$$"
        elif isinstance(node, nodes.literal_block):
            yield f"```{node.get('language', '')}\n{node.astext().rstrip()}\n```"
        elif node.get("literal_block"):
            yield from caption("Listing", node, env)
            yield from blocks(node.children[1:], env)
        elif isinstance(node, nodes.table):
            yield from caption("Table", node, env)
            yield table(node)
        elif isinstance(node, nodes.bullet_list | nodes.enumerated_list):
            for i, item in enumerate(node.children):
                numbered = node.get("enumtype") == "arabic"
                letter = f"({chr(ord('a') + i)}) " if node.get("enumtype") == "loweralpha" else ""
                body = textwrap.indent(letter + text_of(item.children, env), "    ")
                yield (f"{i + 1}." if numbered else "-").ljust(4) + body.lstrip()
        elif isinstance(node, nodes.rubric | nodes.term):
            yield f"**{inlines(node.children)}**"
        elif isinstance(node, nodes.TextElement):
            yield inlines(node.children)
        else:
            yield from blocks(node.children, env, depth)
