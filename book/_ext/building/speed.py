"""Spare Sphinx the repeated work that dominates a book of this size."""

import gc
from functools import cache, partial
from typing import Any

import pybtex.plugin
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment

from _ext.building.memory import digest, remembered


class ReadOnce:
    """The build environment, for a user that only looks at the pages and so may share them."""

    def __init__(self, env: BuildEnvironment):
        self.env, self.get_doctree = env, cache(env.get_doctree)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)


class QuickReferences(StandardDomain):
    """Sphinx unpickles the whole of a page for each ``numref`` that points into it."""

    def __init__(self, env: BuildEnvironment):
        super().__init__(env)
        self.pages: Any = ReadOnce(env)

    def _resolve_numref_xref(self, env: BuildEnvironment, *reference: Any) -> Any:
        return super()._resolve_numref_xref(self.pages, *reference)


def adopt_nodes(app: Sphinx, doctree: nodes.document) -> None:
    """What ``eval-rst`` reads has a document of its own, which would be pickled with all Sphinx."""
    for node in doctree.findall(include_self=False):
        node.document = doctree


def remember_colouring(app: Sphinx) -> None:
    if app.builder.name != "html":
        return
    highlighter = app.builder.highlighter  # type: ignore[attr-defined]
    colour = highlighter.highlight_block

    def coloured(*code: Any, location: Any = None, **options: Any) -> str:
        make = partial(colour, *code, location=location, **options)
        return remembered(app, f"code/{digest(code)}", options, make)

    highlighter.highlight_block = coloured


def setup(app: Sphinx) -> None:
    app.add_domain(QuickReferences, override=True)
    app.connect("doctree-read", adopt_nodes, priority=900)
    app.connect("builder-inited", remember_colouring)
    # Each citation would search every installed package for the same plugin.
    pybtex.plugin.find_plugin = cache(pybtex.plugin.find_plugin)
    gc.set_threshold(200_000)  # the pages are many small objects that live to the end
