"""The book's Sphinx extension. ``model`` reads the pages, and each format is written from it."""

from importlib import import_module

from sphinx.application import Sphinx

# The modules that have a ``setup``. A writer imports from ``model``, and never the reverse.
MODULES = """
    building.clearing
    building.execution
    building.memory
    building.speed
    building.strict

    course.omitting
    course.pictures
    course.withholding

    model.anchors
    model.exercises
    model.index
    model.listings
    model.lookup
    model.offers
    model.problem_sets
    model.quiz
    model.reading
    model.references
    model.sources
    model.stars
    model.versions

    notebooks.files

    print.layout
    print.sheets

    site.answers
    site.assets
    site.boxes
    site.contents
    site.font
    site.formulas
    site.frame
    site.markup
    site.pictures
    site.practice
    site.previews
    site.scripts
    site.search

    slides.files
"""


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_event("model-read")
    for name in MODULES.split():
        import_module(f"{__name__}.{name}").setup(app)
    return {"parallel_read_safe": True}
