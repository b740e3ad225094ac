"""Write each figure with its size, and with its panels stacked for a narrow screen."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

NARROW = "screen and (max-width: 33rem) and (orientation: portrait)"  # as in lab.js and book.css
SIZE = re.compile(r'width="([\d.]+)pt" height="([\d.]+)pt" viewBox="[^"]*"')


def stacked(svg: str) -> str | None:
    """Move a figure's panels as ``kktbook.plots.stacking`` has noted, if it has several."""
    if not (size := re.search(r'id="stacked_([\d.]+),([\d.]+)"', svg)):
        return None
    frame = size.expand(r'width="\1pt" height="\2pt" viewBox="0 0 \1 \2"')
    return re.sub(r'id="stack_([^"]*)"', r'transform="translate(\1)"', SIZE.sub(frame, svg, 1))


def pixels(svg: str) -> str:
    """Return the attributes that keep a picture's room until it has loaded."""
    width, height = (round(float(points) * 4 / 3) for points in SIZE.findall(svg)[0])
    return f'width="{width}" height="{height}"'


def write_picture(self: HTML5Translator, node: nodes.image) -> None:
    name, folder = Path(self.builder.images[node["uri"]]), self.builder.imgpath
    svg = Path(self.builder.srcdir, node["uri"]).read_text("utf-8")
    self.body.append("<picture>")
    if tall := stacked(svg):
        file = Path(self.builder.outdir, self.builder.imagedir, f"{name.stem}-stacked.svg")
        file.parent.mkdir(exist_ok=True)
        file.write_text(tall, "utf-8")
        self.body.append(f'<source media="{NARROW}" srcset="{folder}/{file.name}" {pixels(tall)}>')
    alt = self.attval(node.get("alt", ""))
    # A page's figures can wait for its first screen. A slide's must be there when it is shown.
    lazy = ' loading="lazy"' * (self.builder.current_docname in self.builder.env.found_docs)
    self.body.append(f'<img alt="{alt}" src="{folder}/{name}" {pixels(svg)}{lazy}></picture>\n')
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_node(nodes.image, override=True, html=(write_picture, None))
