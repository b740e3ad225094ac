"""The book's pages, from its table of contents."""

from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))


def _pages(parts):
    return [Path(chapter["file"]).name for part in parts for chapter in part["chapters"]]


PAGES = [Path(TOC["root"]).name, *_pages(TOC["parts"])]
CHAPTERS = _pages(part for part in TOC["parts"] if part.get("numbered"))
