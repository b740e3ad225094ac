"""Lay the book out for LaTeX: parts, boxes, the site's numbers, and the answers at the back."""

import re
from pathlib import Path

import matplotlib
from boxes import having, is_box, open_box, take_answers
from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from numbering import number_of, page_of
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.latex.nodes import thebibliography
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import texescape

COUNTERS = {nodes.figure: "figure", nodes.table: "table", nodes.math_block: "equation"}
FONTS = ["SansMono", "SansMono-Bold", "SansMono-Oblique", "SansMono-BoldOblique", "Serif"]
BEYOND_THE_TEXT_FONT = re.compile(r"([^\x00-\u017f–—‘’“”…]+)")


def tex(source: str) -> nodes.inline:
    """Return raw TeX that starts no paragraph of its own."""
    return nodes.inline("", "", nodes.raw("", source, format="latex"))


def escape(text: str) -> str:
    return texescape.escape(text, "xelatex")


def swap(node: nodes.Element, *replacements: nodes.Node) -> None:
    """Replace a node without handing its ids on, as ``replace_self`` would."""
    node.parent.replace(node, list(replacements))


def anchor(page: str, label: str) -> str:
    return rf"\phantomsection\label{{\detokenize{{{page}:{label}}}}}"


def link(page: str, label: str, text: str) -> nodes.inline:
    return tex(rf"\booklink{{\detokenize{{{page}:{label}}}}}{{{text}}}")


def fix_numbers(tree: nodes.document, env: BuildEnvironment) -> None:
    """Dictate every number to LaTeX, which would count differently once the solutions move."""
    sections = {name: section for section in tree.findall(nodes.section) for name in section["ids"]}
    for node in list(tree.findall(nodes.Element)):
        listing = "literal-block-wrapper" in node["classes"] or node.get("literal_block")
        counter = "literalblock" if listing else COUNTERS.get(type(node))
        if counter and (number := number_of(node, env)):
            position = node.parent.index(node)
            while position and isinstance(node.parent[position - 1], nodes.target):
                position -= 1  # Sphinx looks for a node's labels directly before it
            node.parent.insert(position, tex(rf"\gdef\the{counter}{{{number}}}"))
        if node.tagname in ("number_reference", "exercise_latex_number_reference"):
            page, _, label = node.get("refuri", "").removeprefix("%").partition("#")
            label, page = node.get("refid", label), page or page_of(node, env)
            words = node.astext()
            if label in sections:  # Sphinx leaves these numbers to LaTeX
                words = node["title"].replace("%s", number_of(sections[label], env))
            swap(node, link(page, label, escape(words).replace(" ", "~")))


def set_boxes(tree: nodes.document, env: BuildEnvironment) -> None:
    for node in reversed(list(filter(is_box, tree.findall(nodes.Element)))):
        box, page = open_box(node, env), page_of(node, env)
        label = anchor(page, node["label"]) if "label" in node else ""
        if box.kind == "proof":
            first = next(box.body[0].findall(nodes.Text))
            first.parent.replace(first, nodes.Text(first.removeprefix("Proof. ")))
        if box.kind == "exercise":  # the grade moves up beside the title
            grade, *box.body = box.body
            solution = node["label"].replace("ex-", "sol-", 1)
            box.title.append(tex(rf"\bookgrade{{{grade.astext()}}}{{{page}:{solution}}}"))
        if box.kind == "solution":
            box.title.append(tex(rf"\bookback{{{page}:{node['target_label']}}}"))
        opening = [tex(rf"\begin{{book{box.kind}}}{{{label}{box.heading}"), *box.title, tex("}")]
        whole = [nodes.inline("", "", *opening), *box.body, tex(rf"\end{{book{box.kind}}}" + "\n")]
        swap(node, nodes.container("", *whole, classes=["solution"] * (box.kind == "solution")))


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
        swap(cell, *cell.children)


def set_symbols(tree: nodes.document) -> None:
    """Mark the signs that the text font lacks, such as the docstrings' subscripts."""
    for text in list(tree.findall(nodes.Text)):
        verbatim = nodes.FixedTextElement | nodes.math | nodes.literal | nodes.raw
        parts = BEYOND_THE_TEXT_FONT.split(text)
        if len(parts) > 1 and not isinstance(text.parent, verbatim):
            marked = [
                nodes.inline("", part, classes=["symbol"]) if i % 2 else nodes.Text(part)
                for i, part in enumerate(parts)
            ]
            text.parent.replace(text, marked)


def take_back_matter(tree: nodes.document, env: BuildEnvironment) -> list[nodes.Node]:
    """Take the answers and solutions out of their chapters, and return them as two of their own."""
    answers: list[nodes.Node] = [tex(r"\chapter{Answers to the quizzes}")]
    solutions: list[nodes.Node] = [tex(r"\chapter{Solutions to the exercises}")]
    for page in list(tree.findall(addnodes.start_of_file)):
        name, chapter = page["docname"], next(page.findall(nodes.section))
        title = escape(f"Chapter {number_of(chapter, env)}. {chapter[0].astext()}")
        answered = [part for quiz in having(page, "quiz") for part in take_answers(quiz)]
        for quiz in having(page, "quiz"):
            opening = rf"\begin{{bookquestion}}{{{anchor(name, quiz['ids'][0])}{quiz[0].astext()}}}"
            swap(quiz, tex(opening), *quiz[1:], tex("\\end{bookquestion}\n"))
        solved = having(page, "solution")
        for solution in solved:
            solution.parent.remove(solution)
        for gathered, parts in ((answers, answered), (solutions, solved)):
            if parts:
                heading = tex(rf"\bookanswers{{{title}}}")
                gathered += [heading, addnodes.start_of_file("", *parts, docname=name)]
    return answers + solutions


def lay_out(app: Sphinx, tree: nodes.document, docname: str) -> None:
    if app.builder.format != "latex":
        return
    fix_numbers(tree, app.env)
    set_boxes(tree, app.env)
    set_cells(tree)
    back_matter = take_back_matter(tree, app.env)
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
            root += [tex(r"\bookbackmatter"), *back_matter]
    for page in tree.findall(addnodes.start_of_file):  # so that an error can be traced to its page
        page.insert(0, tex(rf"\typeout{{Page: {page['docname']}}}"))
    set_symbols(tree)


def add_fonts(app: Sphinx, config: Config) -> None:
    """Borrow the DejaVu fonts from matplotlib, so that TeX need not have them."""
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    fonts = [str(folder / f"DejaVu{name}.ttf") for name in FONTS]
    config.latex_additional_files = [*config.latex_additional_files, *fonts]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_fonts)
    app.connect("doctree-resolved", lay_out, priority=900)
    return {"parallel_read_safe": True}
