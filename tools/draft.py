"""Build a few pages alone and check their outputs: ``python -m tools.draft duality [--pdf]``.

References to the other pages cannot resolve in a draft, so its warnings do not stop it.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import yaml
from jupyter_book.sphinx import build_sphinx

from tools.typeset import typeset

ROOT = Path(__file__).parents[1]


def build(pages: list[str], folder: Path, builder: str) -> None:
    names = dict.fromkeys([*pages, "bibliography"])
    chapters = [{"file": f"book/{name}"} for name in names if name != "index"]  # that is the root
    parts = [{"caption": "Draft", "numbered": True, "chapters": chapters}]
    toc = folder / "_toc.yml"
    toc.write_text(yaml.safe_dump({"format": "jb-book", "root": "book/index", "parts": parts}))
    settings = {"external_toc_path": str(toc), "latex_individualpages": False, "strict": False}
    config = ROOT / "_config.yml"
    if build_sphinx(
        ROOT,
        folder / builder,
        noconfig=True,
        path_config=config,
        confoverrides=settings,
        builder=builder,
        quiet=True,
    ):
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", help="file names under book/, without .md")
    parser.add_argument("--pdf", action="store_true", help="also typeset latex/book.pdf")
    parser.add_argument("--into", type=Path, help="default: _build/drafts/ and the first page")
    options = parser.parse_args()
    folder = (options.into or ROOT / "_build" / "drafts" / options.pages[0]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    build(options.pages, folder, "html")
    if options.pdf:
        build(options.pages, folder, "latex")
        typeset(folder / "latex", strict=False)
    print(f"The draft is in {folder}", flush=True)
    check = [sys.executable, "-m", "tests.outputs", str(folder / "html"), *options.pages]
    sys.exit(subprocess.run(check, cwd=ROOT).returncode)


if __name__ == "__main__":
    main()
