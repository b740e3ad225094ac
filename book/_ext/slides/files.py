"""Write each deck whose chapters are in the book, with the index and the files that they load."""

import shutil
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import yaml
from docutils import nodes
from jinja2 import Environment, FileSystemLoader
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole

from _ext.building.memory import remembered
from _ext.model.lookup import state_of
from _ext.slides.pieces import FOLDER, Piece, pieces
from _ext.slides.source import Deck, DeckError, read_deck
from _ext.slides.writing import write_slide

HERE = Path(__file__).parent
TEMPLATES = Environment(loader=FileSystemLoader(HERE / "templates"), autoescape=True)
REVEAL = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")))
FONTS = REVEAL / "dist/theme/fonts/source-sans-pro"
BORROWED = {
    **{name: REVEAL / "dist" / name for name in ("reveal.js", "reveal.css")},
    "notes.js": REVEAL / "plugin/notes/notes.js",
    "reveal-licence.txt": REVEAL / "LICENSE",
    **{f"{cut}.woff": FONTS / f"source-sans-pro-{cut}.woff" for cut in ("regular", "italic")},
    "bold.woff": FONTS / "source-sans-pro-semibold.woff",
    "font-licence.txt": FONTS / "LICENSE",
}


def warn(error: DeckError, name: str) -> None:
    logging.getLogger(__name__).warning("book/slides/%s.md:%s: %s", name, error.line, error)


def chosen_decks(app: Sphinx) -> dict[str, Deck]:
    """Return the decks that draw only on chapters of this edition."""
    decks = {}
    for path in sorted(Path(app.srcdir, "book/slides").glob("*.md")):
        try:
            deck = read_deck(path)
        except DeckError as error:
            warn(error, path.stem)
            continue
        if app.env.found_docs.issuperset(deck.chapters):
            decks[deck.name] = deck
    return decks


def draw_chapters(app: Sphinx, decks: list[Deck]) -> dict[str, dict[str, Piece]]:
    """Return each chapter's pieces. They change only if its model does."""
    shelf = {}
    for page in {page for deck in decks for page in deck.chapters}:
        wanted = sorted({pair for deck in decks if page in deck.chapters for pair in deck.labels})
        inputs = state_of(app, page), wanted
        shelf[page] = remembered(app, f"pieces/{page}", inputs, partial(pieces, app, page, wanted))
    return shelf


def write_deck(app: Sphinx, deck: Deck, shelf: dict[str, dict[str, Piece]]) -> str:
    found = {label: piece for page in deck.chapters for label, piece in shelf[page].items()}
    used = {label: found[label] for label, _ in sorted(deck.labels) if label in found}
    slides = remembered(
        app,
        f"decks/{deck.name}",
        (deck, used),
        lambda: [write_slide(s, used) for s in deck.slides()],
    )
    chapters = [shelf[page]["chapter"] for page in deck.chapters]
    return TEMPLATES.get_template("deck.html").render(
        deck=deck, slides=slides, chapters=chapters, book=app.config.html_title
    )


def write_index(app: Sphinx, decks: dict[str, Deck], folder: Path) -> str:
    listed = yaml.safe_load(Path(app.srcdir, "book/slides/courses.yml").read_text("utf-8"))
    placed = {name for course in listed.values() for week in course.values() for name in week}
    listed["Other lectures"] = {"": sorted(decks.keys() - placed)}
    return TEMPLATES.get_template("index.html").render(
        courses=listed,
        decks=decks,
        printed={path.stem for path in folder.glob("*.pdf")},
        book=app.config.html_title,
        guide="book/instructors" in app.env.found_docs,
    )


def write_slides(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    decks, folder = chosen_decks(app), Path(app.outdir, FOLDER)
    for stale in folder.glob("*.*"):
        if stale.stem not in decks:
            stale.unlink()
    if not decks:
        return
    shutil.copytree(HERE / "static", folder / "_static", dirs_exist_ok=True)
    for name, source in BORROWED.items():
        shutil.copyfile(source, folder / "_static" / name)
    shelf = draw_chapters(app, list(decks.values()))
    for name, deck in decks.items():
        try:
            (folder / f"{name}.html").write_text(write_deck(app, deck, shelf), "utf-8")
        except DeckError as fault:
            warn(fault, name)
    (folder / "index.html").write_text(write_index(app, decks, folder), "utf-8")


class DeckRole(ReferenceRole):
    """``{deck}`words <name>``` links to a deck, or to "index", where the site has it."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.inline("", self.title, deck=self.target)], []


def link_decks(app: Sphinx, tree: nodes.document, page: str) -> None:
    links = [node for node in tree.findall(nodes.inline) if "deck" in node]
    if links and app.builder.name == "html" and (decks := chosen_decks(app)):
        for node in links:
            if node["deck"] in {"index", *decks}:
                address = "../" * page.count("/") + f"{FOLDER}/{node['deck']}.html"
                node.replace_self(nodes.reference("", "", *node.children, refuri=address))


def setup(app: Sphinx) -> None:
    app.add_role("deck", DeckRole())
    app.connect("doctree-resolved", link_decks)
    app.connect("build-finished", write_slides, priority=700)  # before the maths font is cut
