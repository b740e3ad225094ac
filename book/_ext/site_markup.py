"""How quizzes, solutions, folded code, proofs and permalinks are written as HTML.

Whatever folds is a native ``<details>``, so it works with scripts off.
"""

import re
from string import ascii_lowercase

from boxes import having
from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from myst_parser.parsers.docutils_ import depart_rubric_html, visit_rubric_html
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator
from sphinx_exercise.nodes import solution_node

TAGS = {"quiz-option": "details", "quiz-choice": "summary"}
# Sphinx puts this before an equation's label, in its anchor and in every link to it.
EQUATION_PREFIX = re.compile(r'(?:(?<=id=")|(?<=#))equation-(?=eq-)')


def tag(node: nodes.Element) -> str:
    return next((TAGS[name] for name in node["classes"] if name in TAGS), "div")


class BookTranslator(HTML5Translator):
    def visit_admonition(self, node: nodes.Element, name: str = "") -> None:
        opening = node.next_node(nodes.Text)
        if "proof" in node["classes"] and opening and opening.startswith("Proof."):
            word = nodes.emphasis("", "Proof.", classes=["proof-word"])
            opening.parent.replace(opening, [word, nodes.Text(opening.removeprefix("Proof."))])
            node["classes"].append("argument")
        super().visit_admonition(node, name)

    def depart_title(self, node: nodes.Element) -> None:
        box = node.parent
        if isinstance(box, nodes.Admonition) and isinstance(box, nodes.Element):
            self.add_permalink_ref(box, "Link to this box")
        super().depart_title(node)

    def visit_citation(self, node: nodes.citation) -> None:
        super().visit_citation(node)  # gives it a deprecated role, which a list may not hold
        self.body[-1] = self.body[-1].replace("doc-biblioentry", "listitem")

    def depart_document(self, node: nodes.document) -> None:
        self.body[:] = [EQUATION_PREFIX.sub("", "".join(self.body))]
        super().depart_document(node)

    def visit_table(self, node: nodes.Element) -> None:
        self.body.append('<div class="table-box">')
        super().visit_table(node)

    def depart_table(self, node: nodes.Element) -> None:
        super().depart_table(node)
        self.body.append("</div>\n")


def open_container(self: HTML5Translator, node: nodes.Element) -> None:
    if node.children and isinstance(node[0], HideCodeCellNode) and node.next_node(nodes.figure):
        node.children.reverse()  # the figure first, then the code that drew it
    self.body.append(self.starttag(node, tag(node)))
    if "quiz-choice" in node["classes"]:
        options = having(node.parent.parent, "quiz-option")
        letter = ascii_lowercase[options.index(node.parent)]
        self.body.append(f'<span class="quiz-letter not-prose">{letter}</span>\n')
    if "quiz-explanation" in node["classes"]:
        verdict = "Right." if "right" in node.parent["classes"] else "Not quite."
        self.body.append(f'<strong class="quiz-verdict not-prose">{verdict}</strong>\n')


def close_container(self: HTML5Translator, node: nodes.Element) -> None:
    self.body.append(f"</{tag(node)}>\n")


def close_rubric(self: HTML5Translator, node: nodes.Element) -> None:
    if "quiz-title" in node["classes"]:
        self.add_permalink_ref(node.parent, "Link to this question")
    depart_rubric_html(self, node)


def open_solution(self: HTML5Translator, node: nodes.Element) -> None:
    title = self.encode(node.pop(0).astext().split(" (")[0])
    self.body.append(self.starttag(node, "details"))
    self.body.append(f'<summary class="admonition-title">{title}</summary>\n')


def open_code(self: HTML5Translator, node: nodes.Element) -> None:
    what = "Code for this figure" if node.parent.next_node(nodes.figure) else "Code"
    self.body.append(f'<details class="folded"><summary class="not-prose">{what}</summary>\n')


def close_details(self: HTML5Translator, node: nodes.Element) -> None:
    self.body.append("</details>\n")


def setup(app: Sphinx) -> dict[str, bool]:
    app.set_translator("html", BookTranslator)
    # Other extensions register their own writers for these, which would hide a method above.
    app.add_node(nodes.container, override=True, html=(open_container, close_container))
    app.add_node(nodes.rubric, override=True, html=(visit_rubric_html, close_rubric))
    app.add_node(solution_node, override=True, html=(open_solution, close_details))
    app.add_node(HideCodeCellNode, override=True, html=(open_code, close_details))
    return {"parallel_read_safe": True}
