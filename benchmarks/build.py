"""Time the site's build against the same build with its pages executed one after another.

Each run works on a copy of the book, with the tools already installed. The reference is
``jupyter-book build`` with one kernel at a time, which is how Jupyter Book itself executes.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jupyter_cache import get_cache

ROOT = Path(__file__).parents[1]


def seconds_to_build(book: Path) -> float:
    command = [str(Path(sys.executable).with_name("jupyter-book")), "build", "--quiet", str(book)]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def copy_book(folder: str, name: str) -> Path:
    leave = shutil.ignore_patterns(".*", "_build", "tests")
    return shutil.copytree(ROOT, Path(folder, name), ignore=leave)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        serial, book = copy_book(folder, "serial"), copy_book(folder, "book")
        config = serial / "_config.yml"
        config.write_text(
            re.sub(r"\n  config:\n", r"\g<0>    execution_jobs: 1\n", config.read_text())
        )
        times = {
            "Pages one after another": seconds_to_build(serial),
            "Cold": seconds_to_build(book),
        }
        with (book / "book" / "soft-margin-dual.md").open("a") as page:
            page.write("\nOne more sentence.\n")
        times["After a prose edit"] = seconds_to_build(book)
        [cache] = (book / "_build" / "cache").iterdir()
        records = get_cache(cache).list_cache_records()
        pages = {Path(record.uri).name: record.data["execution_seconds"] for record in records}

    print("| Build | Seconds | Ratio |\n|---|--:|--:|")
    for name, taken in times.items():
        print(f"| {name} | {taken:.1f} | {taken / times['Pages one after another']:.2f} |")
    slowest = sorted(pages, key=lambda name: -pages[name])[:3]
    print("\nSlowest pages: " + ", ".join(f"{name} {pages[name]:.1f} s" for name in slowest))


if __name__ == "__main__":
    main()
