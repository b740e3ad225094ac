"""Gather the package's functions and classes under one entry of the index, apart from the ideas."""

import re
from typing import Any

from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

IN_A_MODULE = re.compile(r"kktbook\.(?:[a-z_]+\.)*(\w+)")  # and not in a class


class GatherNames(SphinxTransform):
    default_priority = 800  # before Sphinx collects the entries

    def apply(self, **kwargs: Any) -> None:
        for index in self.document.findall(addnodes.index):
            kept = []
            for kind, words, target, *rest in index["entries"]:
                if name := IN_A_MODULE.fullmatch(target):
                    kept.append(("single", f"kktbook (the package); {name[1]}", target, *rest))
                elif not target.startswith(("kktbook.", "module-")):
                    kept.append((kind, words, target, *rest))
            index["entries"] = kept


def setup(app: Sphinx) -> None:
    app.add_transform(GatherNames)
