"""Mark the links that have a preview, and cut each cited thing out of its page for preview.js."""

import re
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from lxml import html
from lxml.html import HtmlElement
from sphinx.application import Sphinx

from _ext.site.written import article_of, by_id, without, write_data

CITED = re.compile(r"#(thm|lem|prop|cor|def|alg|exm|(equation-)?eq|fig|lab|tab|ex|term)-")
LINKS = ".//a[contains(@class, 'previewed')]"
CONTROLS = ".headerlink, .lab-controls input, .lab-hint, form, button, details"


def mark_links(app: Sphinx, tree: nodes.document, page: str) -> None:
    for link in tree.findall(nodes.reference):
        address = link.get("refuri") or f"#{link.get('refid')}"
        if CITED.search(address) and "://" not in address and "headerlink" not in link["classes"]:
            link["classes"].append("previewed")


def still(drawing: HtmlElement) -> None:
    """Keep a lab's starting state, and the shapes that it borrows from the other states."""
    drawing.extend(drawing.cssselect("[display=none] defs"))
    for layer in drawing.cssselect("[display=none]"):
        layer.drop_tree()


def preview(target: HtmlElement, page: str) -> dict[str, str]:
    """Return what to call a thing, and HTML for it that can stand on any page."""
    piece = html.Element("div")
    if target.tag == "dt":
        piece.append(html.Element("dl"))
        piece[0].extend([without(target, CONTROLS), without(target.getnext(), CONTROLS)])
    else:
        piece.append(without(target, CONTROLS))
    for lab in piece.find_class("lab"):
        still(lab[0])
        lab.addnext(lab[0])
        lab.drop_tree()
    for link in piece.cssselect("a[href^='#']"):
        link.set("href", f"{page}.html{link.get('href')}")
    number = piece.cssselect(".caption-number") or piece.cssselect(".eqno")
    name = "the glossary" if target.tag == "dt" else number[0].text_content() if number else "it"
    markup = html.tostring(piece, encoding="unicode")[len("<div>") : -len("</div>")]
    # The thing itself may be on the page that shows the preview, and an id must not repeat.
    markup = re.sub(r'( id="|href="#|url\(#)(?=[^<>]*>)', r"\1preview-", markup)
    return {"name": name.strip(), "html": markup}


def previews(app: Sphinx) -> dict[str, Any]:
    articles = {PurePosixPath(name).name: article_of(app, name) for name in app.env.found_docs}
    targets = {page: by_id(article) for page, article in articles.items()}
    cited = {
        (PurePosixPath(file).stem or page, label)
        for page, article in articles.items()
        for file, label in (link.get("href").split("#") for link in article.xpath(LINKS))
    }
    return {f"{page}/{label}": preview(targets[page][label], page) for page, label in cited}


def write_previews(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name == "html" and not error:
        write_data(app, "_previews", previews(app))


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", mark_links)
    app.connect("build-finished", write_previews)
