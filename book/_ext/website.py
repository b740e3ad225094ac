"""The site."""

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx-mathjax-offline")
    app.add_css_file("book.css")
    app.add_js_file("lab.js")
    return {"parallel_read_safe": True}
