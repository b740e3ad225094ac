"""The ``practice`` directive: one chapter's families of problem, from the ``homework`` package.

The site shows a variant of each, and ``practice.js`` fetches the others when they are asked for.
The PDF prints that first variant, with its answers.
"""

import json
import sys
from pathlib import Path
from types import ModuleType

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from _ext.building.memory import remembered

PAGE = "book/practice"


def content(source: Path) -> ModuleType:
    """Import on demand, so that a book without the practice page needs no such package."""
    sys.path.append(str(source))
    from homework import practice

    return practice


class Practice(SphinxDirective):
    required_arguments = 1

    def only(self, formats: str, markdown: str) -> nodes.Node:
        return addnodes.only("", *self.parse_text_to_nodes(markdown), expr=formats)

    def run(self) -> list[nodes.Node]:
        practice = content(self.env.srcdir)
        for path in self.env.srcdir.glob("homework/**/*.py"):
            self.env.note_dependency(str(path))
        families = practice.of_chapter(int(self.arguments[0]))
        made: list[nodes.Node] = []
        for family in families:
            made.append(nodes.raw("", r"\bookproblem", format="latex"))
            made += self.parse_text_to_nodes(practice.heading(family))
            made.append(nodes.raw("", r"\par\nopagebreak", format="latex"))
            made.append(nodes.raw("", practice.card(family), format="html"))
            made.append(self.only("latex", practice.printed(family)))
        return [*made, self.only("latex", practice.printed_answers(families))]


def variants(source: Path) -> dict[str, list[str]]:
    practice = content(source)
    return {name: practice.variants(family) for name, family in practice.FAMILIES.items()}


def write_variants(app: Sphinx, error: Exception | None) -> None:
    """Write scripts, which unlike JSON can be loaded when the site is read from a folder."""
    if error or app.builder.name != "html" or PAGE not in app.env.found_docs:
        return
    folder = Path(app.outdir, "_static", "practice")
    folder.mkdir()
    read_at = app.env.all_docs[PAGE]  # which is again whenever ``homework`` changes
    for name, each in remembered(app, "variants", read_at, lambda: variants(app.srcdir)).items():
        script = f"practiceVariants[{json.dumps(name)}] = {json.dumps(each)};"
        (folder / f"{name}.js").write_text(script)


def setup(app: Sphinx) -> None:
    app.add_directive("practice", Practice)
    app.connect("build-finished", write_variants)
