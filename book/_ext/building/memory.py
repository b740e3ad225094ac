"""Keep a slow result from one build to the next."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from shutil import rmtree
from typing import Any

from sphinx.application import Sphinx


def digest(inputs: Any) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def remembered(app: Sphinx, name: str, inputs: Any, make: Callable[[], Any]) -> Any:
    """Return what ``make`` gives, which the last build has kept if the inputs were the same."""
    key = digest(inputs)
    path = Path(app.doctreedir, "kept", f"{name}.json")
    kept = json.loads(path.read_text("utf-8")) if path.exists() else {}
    if key not in kept:
        kept = {key: make()}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(kept), "utf-8")
    return kept[key]


def forget(app: Sphinx, env: Any, docnames: list[str]) -> None:
    """Sphinx reads the root page again after a failure, or a change to any code or library."""
    if app.config.root_doc in docnames:
        rmtree(Path(app.doctreedir, "kept"), ignore_errors=True)


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", forget)
