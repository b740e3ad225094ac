"""Remove what the last build wrote, so that the site holds nothing that the book has lost."""

from pathlib import Path
from shutil import rmtree

from sphinx.application import Sphinx
from sphinx.builders import Builder

# The PDFs are not here, since other commands write them; nor is a publisher's own file.
FOLDERS = ("_images", "_previews", "_search", "_static", "book", "notebooks", "slides/_static")


def clear_site(app: Sphinx, builder: Builder) -> None:
    if builder.name != "html":
        return
    site = Path(app.outdir)
    for name in FOLDERS:
        rmtree(site / name, ignore_errors=True)
    for path in site.glob("kktbook-*.whl"):
        path.unlink()


def setup(app: Sphinx) -> None:
    app.connect("write-started", clear_site)
