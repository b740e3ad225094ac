"""Execute the pages side by side, into a cache that a change to the package empties."""

import hashlib
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from myst_nb.core.read import create_nb_reader
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError

from _ext.building.kernel import run_notebook

LIBRARIES = ("numpy", "scipy", "scikit-learn", "matplotlib")
KERNEL_OPTIONS = [
    "--InlineBackend.figure_formats=svg",
    "--InlineBackend.figure_formats=pdf",
    "--HistoryManager.enabled=False",
]
# One thread a kernel, as the kernels already share the cores; and no date in any figure.
KERNEL_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "SOURCE_DATE_EPOCH": "0"}
KERNEL_SETTINGS["KKTBOOK_BUILD"] = "1"  # see kktbook.plots.style.for_the_book


class PageError(SphinxError):
    category = "A page did not execute"


def choose_cache(app: Sphinx, config: Config) -> None:
    """Name the cache after everything but the cells that can change an output."""
    digest = hashlib.sha256(repr([version(name) for name in LIBRARIES]).encode())
    for path in [Path(__file__), *sorted(Path(app.srcdir, "code").rglob("*.py"))]:
        digest.update(path.read_bytes())
    cache = Path(app.doctreedir).parent / "cache" / digest.hexdigest()[:16]
    for stale in set(cache.parent.glob("*")) - {cache}:
        if stale.is_dir():  # a file, such as a file manager leaves, is none of ours
            shutil.rmtree(stale)
    config.nb_execution_cache_path = str(cache)


def execute(path: str, notebook: NotebookNode, timeout: int) -> CacheBundleIn:
    started = time.perf_counter()
    try:
        run_notebook(notebook, KERNEL_SETTINGS, timeout=timeout, extra_arguments=KERNEL_OPTIONS)
    except Exception as error:
        raise PageError(f"{path}\n{error}") from error
    return CacheBundleIn(notebook, path, data={"execution_seconds": time.perf_counter() - started})


def fill_cache(app: Sphinx, env: Any, docnames: list[str]) -> None:
    """Execute the pages that Sphinx is about to read, so that it finds them all in the cache."""
    cache = get_cache(app.config.nb_execution_cache_path)
    waiting = {}
    for path in (str(env.doc2path(name)) for name in docnames):
        text = Path(path).read_text("utf-8")
        if reader := create_nb_reader(path, env.myst_config, env.mystnb_config, text):
            notebook = reader.read(text)
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                waiting[path] = notebook
    timeout = app.config.nb_execution_timeout
    paths = sorted(waiting, key=lambda path: -len(waiting[path].cells))  # so the cores end together
    with ThreadPoolExecutor(app.config.execution_jobs or os.cpu_count()) as pool:
        for bundle in pool.map(lambda path: execute(path, waiting[path], timeout), paths):
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)


def setup(app: Sphinx) -> None:
    app.add_config_value("execution_jobs", 0, "")
    app.connect("config-inited", choose_cache)
    app.connect("env-before-read-docs", fill_cache)
