"""A book of a few short pages, on the real configuration."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.contents import ROOT

HEADER = "---\nfile_format: mystnb\nkernelspec: {name: python3, display_name: Python 3}\n---\n"


def contents(*pages):
    chapters = ", ".join(f"file: book/{page}" for page in pages)
    part = f"{{caption: Trial, numbered: true, chapters: [{chapters}]}}"
    return f"format: jb-book\nroot: book/index\nparts: [{part}]\n"


def small_book(folder, *pages):
    """Copy all that a book needs but these pages themselves."""
    for name in ("book", "code"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.md"))
    for name in ("_config.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    (folder / "_toc.yml").write_text(contents(*pages))
    (folder / "book" / "index.md").write_text("# Trial\n")
    return folder


def run(book, *command):
    settings = os.environ | {"PYTHONPATH": f"{book / 'code'}{os.pathsep}{ROOT}"}
    done = subprocess.run(command, cwd=book, env=settings, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def build(book, *options):
    return run(book, Path(sys.executable).with_name("jupyter-book"), "build", ".", "-q", *options)


def cell(source):
    return f"```{{code-cell}} ipython3\n{source}\n```\n"
