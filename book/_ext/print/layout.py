"""Lay the book out for LaTeX: parts, boxes, the site's numbers, and the answers at the back."""

import re
from pathlib import Path

import matplotlib
from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.latex.nodes import thebibliography
from sphinx.config import Config

from _ext.model.boxes import boxes, having
from _ext.model.numbers import number_of, page_of
from _ext.model.stars import STAR
from _ext.print.boxes import set_boxes, take_back_matter
from _ext.print.tex import escape, link, swap, tex

COUNTERS = {nodes.figure: "figure", nodes.table: "table", nodes.math_block: "equation"}
FONTS = ["SansMono", "SansMono-Bold", "SansMono-Oblique", "SansMono-BoldOblique", "Sans", "Serif"]
BEYOND_THE_TEXT_FONT = re.compile(r"([^\x00-\u017f–—‘’“”…]+)")


def fix_numbers(tree: nodes.document) -> None:
    """Dictate every number to LaTeX, which would count differently once the solutions move."""
    sections = {name: section for section in tree.findall(nodes.section) for name in section["ids"]}
    for node in list(tree.findall(nodes.Element)):
        listing = "literal-block-wrapper" in node["classes"] or node.get("literal_block")
        counter = "literalblock" if listing else COUNTERS.get(type(node))
        if counter and (number := number_of(node)):
            position = node.parent.index(node)
            while position and isinstance(node.parent[position - 1], nodes.target):
                position -= 1  # Sphinx looks for a node's labels directly before it
            node.parent.insert(position, tex(rf"\gdef\the{counter}{{{number}}}"))
        if node.tagname in ("number_reference", "exercise_latex_number_reference"):
            page, _, label = node.get("refuri", "").removeprefix("%").partition("#")
            label, page = node.get("refid", label), page or page_of(node)
            words = node.astext()
            if label in sections:  # Sphinx leaves these numbers to LaTeX
                words = node["title"].replace("%s", number_of(sections[label]))
            swap(node, link(page, label, escape(words).replace(" ", "~")))


def set_stars(tree: nodes.document) -> None:
    for section in tree.findall(nodes.section):
        if section.get("starred"):
            next(section.findall(nodes.title)).append(tex(rf"~\DUrolestar{{{STAR}}}"))


def join_endings(tree: nodes.document) -> None:
    """Keep a chapter's further reading, which is a few lines, on the page of its last exercise."""
    for page in tree.findall(addnodes.start_of_file):
        *_, ending = page.findall(nodes.section)
        if ending["ids"][0].endswith("-reading"):
            for last in boxes(page, "exercise")[-1:]:
                last.parent.insert(last.parent.index(last), tex(r"\begin{bookending}"))
                ending += tex(r"\end{bookending}")


def set_cells(tree: nodes.document) -> None:
    """Leave out plotting code, and the containers that would fence a figure in."""
    for cell in having(tree, "cell"):
        folded = {"tag_hide-input", "tag_hide-cell"} & set(cell["classes"])
        for source in having(cell, "cell_input") if folded else []:
            source.parent.remove(source)
        for fold in list(cell.findall(HideCodeCellNode)):
            swap(fold, *fold.children)
        if cell.next_node(nodes.figure):
            for output in having(cell, "cell_output"):
                swap(output, *output.children)
        elif having(cell, "cell_output"):
            for source in having(cell, "cell_input"):
                source.insert(0, tex(r"\bookwithoutput"))
        swap(cell, *cell.children)


def set_symbols(tree: nodes.document) -> None:
    """Mark the signs that the text font lacks, such as the docstrings' subscripts."""
    for text in list(tree.findall(nodes.Text)):
        verbatim = nodes.FixedTextElement | nodes.math | nodes.literal | nodes.raw
        parts = BEYOND_THE_TEXT_FONT.split(text)
        if len(parts) > 1 and not isinstance(text.parent, verbatim):
            marked = [
                nodes.inline("", part, classes=["star" if part == STAR else "symbol"])
                if i % 2
                else nodes.Text(part)
                for i, part in enumerate(parts)
            ]
            text.parent.replace(text, marked)


def lay_out(app: Sphinx, tree: nodes.document, docname: str) -> None:
    if app.builder.format != "latex":
        return
    fix_numbers(tree)
    set_stars(tree)
    set_cells(tree)
    join_endings(tree)
    back_matter = take_back_matter(tree)
    set_boxes(tree, back_matter)
    for sources in list(tree.findall(thebibliography)):
        sources.parent.remove(sources)
        next(s for s in tree.findall(nodes.section) if "ch-bibliography" in s["ids"]).append(
            sources
        )

    # The landing page belongs to the site alone: keep only its title and the parts under it.
    root = next(tree.findall(nodes.section))
    groups = list(
        zip(
            app.config.external_site_map.root.subtrees, having(root, "toctree-wrapper"), strict=True
        )
    )
    last = max(i for i, (group, _) in enumerate(groups) if group.numbered)
    del root[1:]
    for i, (group, pages) in enumerate(groups):
        if group.numbered:
            root += tex(rf"\bookpart{{{escape(group.caption)}}}")
        root += pages.children
        if i == last:
            root += [tex(r"\bookbackmatter"), *back_matter.children]
    for page in tree.findall(addnodes.start_of_file):  # so that an error can be traced to its page
        page.insert(0, tex(rf"\typeout{{Page: {page['docname']}}}"))
    set_symbols(tree)


def add_fonts(app: Sphinx, config: Config) -> None:
    """Borrow the DejaVu fonts from matplotlib, so that TeX need not have them."""
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    fonts = [str(folder / f"DejaVu{name}.ttf") for name in FONTS]
    config.latex_additional_files = [*config.latex_additional_files, *fonts]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_fonts)
    app.connect("doctree-resolved", lay_out, priority=900)
