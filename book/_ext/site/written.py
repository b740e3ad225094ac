"""The pages as they were written, for what is made from their HTML: previews and the search."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from lxml import html
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement
from sphinx.application import Sphinx


@cache
def compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


def without(element: HtmlElement, selector: str) -> HtmlElement:
    """Return a copy of an element, less the parts within it that match."""
    copy = deepcopy(element)
    copy.tail = None
    for part in compiled(selector)(copy):
        if part is not copy:
            part.drop_tree()
    return copy


def page_file(app: Sphinx, page: str) -> Path:
    return Path(app.outdir, f"{page}.html")


def article_of(app: Sphinx, page: str) -> HtmlElement:
    return html.parse(page_file(app, page)).find(".//article")


def by_id(article: HtmlElement) -> dict[str, HtmlElement]:
    """Return the elements that have an id, since lxml searches the whole page to find one."""
    return {element.get("id"): element for element in reversed(article.xpath(".//*[@id]"))}


def write_data(app: Sphinx, folder: str, contents: dict[str, Any]) -> None:
    """Fill a folder of the site with scripts for ``load.js`` to run."""
    for name, content in contents.items():
        file = Path(app.outdir, folder, f"{name}.js")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"document.currentScript.content = {json.dumps(content)};\n", "ascii")
