"""One edition of a book of three chapters, which omits the first and withholds one solution."""

import base64
import gzip
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import numpy as np
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from matplotlib.image import imsave

from tests.contents import ROOT

pytestmark = pytest.mark.xdist_group("course")

TOC = """format: jb-book
root: book/index
parts:
  - {caption: Early, numbered: true, chapters: [file: book/first]}
  - {caption: Late, numbered: true, chapters: [file: book/second, file: book/third]}
"""
TITLE = "R&D_101: 100% <b>{cheap}</b> $5 #1"
BOOK = "https://example.org/book"
SETTINGS = f"""title = "{TITLE}"
chapters = [2, 3]
withhold = [2.1]
pages = ["Week 1.md"]
full_book = "{BOOK}/"
address = "ADDRESS"

[problem_sets]
"Set A & B" = [2.1, 2.2]
"Set 2" = [2.1]
"""
SECRET = re.compile(
    r"secret(entry|prose|formula|name|output|caption|alt|drawing|label|mistake)|8642135[78]"
    r"|omitted(prose|entry)"
)


def small_book(root):
    for name in ("book", "code", "homework", "tools"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("*.md"))
    shutil.copytree(Path(__file__).with_name("trial"), root / "book", dirs_exist_ok=True)
    for name in ("_config.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, root)
    (root / "_toc.yml").write_text(TOC)
    return root


def build(root, *arguments):
    command = [sys.executable, "-m", "tools.course", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "WARNING" not in done.stderr


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    """Build it, and serve it at the address that its settings give."""
    root, own = small_book(tmp_path_factory.mktemp("a book")), tmp_path_factory.mktemp("my course")
    page = "# My week\n\nThe ownprose cites {prf:ref}`thm-first`.\n\n![A square](square.png)\n"
    (own / "Week 1.md").write_text(page, "utf-8-sig", newline="\r\n")
    imsave(own / "square.png", np.eye(8))
    site = root / "_build" / "courses" / "spring"
    site.mkdir(parents=True)
    (site / "earlier.html").write_text("An earlier build had the secretprose.")
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        (own / "Spring.toml").write_text(SETTINGS.replace("ADDRESS", address))
        build(root, own / "Spring.toml")
        yield site
        server.shutdown()


def printed(path):
    pages = pypdfium2.PdfDocument(path)
    return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in pages).split())


def unpacked(data):
    """Return bytes as text, followed by whatever they hold in base 64 or gzip."""
    if data[:2] == b"\x1f\x8b":
        data = gzip.decompress(data)
    inner = re.findall(rb'(?:base64,|= ")((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/=]{4}))', data)
    return " ".join([data.decode("latin-1"), *(unpacked(base64.b64decode(b)) for b in inner)])


def words(path):
    if path.suffix == ".pdf":
        return printed(path)
    if path.suffix == ".whl":
        with zipfile.ZipFile(path) as wheel:
            return " ".join(unpacked(wheel.read(name)) for name in wheel.namelist())
    return unpacked(path.read_bytes())


def page(edition, name):
    return BeautifulSoup((edition / "book" / f"{name}.html").read_text("utf-8"), "lxml")


def test_no_file_holds_a_word_that_was_withheld_or_omitted(edition):
    files = {p.relative_to(edition).as_posix(): p for p in edition.rglob("*") if p.is_file()}
    texts = {name: words(path) for name, path in files.items()}
    assert {name: found[0] for name, text in texts.items() if (found := SECRET.search(text))} == {}
    assert not [name for name in files if name.endswith((".md", ".inv", ".tex"))]
    # The same search does find the solution that was kept, in every format.
    holders = {name.split("/")[0] for name, text in texts.items() if "keptprose" in text}
    assert holders == {"book", "book.pdf", "chapters", "notebooks", "_search"}
    assert "keptname" in texts["notebooks/workbook.ipynb"]
    assert "hiddenquestion" in texts["slides/second.html"]
    assert "deckprose" in texts["slides/second.pdf"]
    assert "keptlabel" in texts["book/second.html"]


def test_numbers_are_the_books_and_a_reference_to_an_omitted_chapter_leads_there(edition):
    second = page(edition, "second").article
    links = {a.text.replace("\xa0", " "): a["href"] for a in second.select("#sec-middle > p a")}
    assert links == {
        "Chapter 1": f"{BOOK}/book/first.html#ch-first",
        "Section 1.1": f"{BOOK}/book/first.html#sec-begin",
        "Theorem 1.1": f"{BOOK}/book/first.html#thm-first",
        "(1.1)": f"{BOOK}/book/first.html#eq-first",
        "Exercise 1.1": f"{BOOK}/book/first.html#ex-elsewhere",
        "Section 3.1": "third.html#sec-end",
    }
    assert "(2.3)" in second.select_one("#eq-after").text  # (2.2) is in the withheld solution
    assert "solution withheld" in second.select_one("#ex-hidden").text
    text = printed(edition / "book.pdf")
    for wanted in (
        "Part II Late",
        "Chapter 2 The second chapter 2.1 Middle",
        "Recall Chapter 1, Section 1.1, Theorem 1.1, (1.1), Exercise 1.1 and Section 3.1.",
        "unlike (2.2) and Figure 2.1",
        "(2.3)",
    ):
        assert wanted in text


def test_every_link_within_the_edition_leads_somewhere(edition):
    for file in edition.rglob("*.html"):
        for tag in BeautifulSoup(file.read_text("utf-8"), "lxml").select("a[href], img"):
            path, _, anchor = (tag.get("href") or tag["src"]).partition("#")
            target = file.parent / path if path else file
            if "://" not in path:
                assert target.exists(), (file, path)
                assert not anchor or f'id="{anchor}"' in target.read_text("utf-8"), (file, anchor)


def test_the_title_stays_text_and_the_instructors_page_is_there(edition):
    assert page(edition, "this-course").h1.text == f"{TITLE}#"
    assert TITLE in page(edition, "index").article.text
    assert page(edition, "week-1").select("article img[alt='A square']")
    text = printed(edition / "book.pdf")
    assert f"for {TITLE}" in text
    assert "The ownprose cites Theorem 1.1." in text


def test_a_sheet_has_its_exercises_and_nothing_else(edition):
    offered = [a["href"] for a in page(edition, "this-course").select("article a.download")]
    both, one = (printed(edition / "book" / link) for link in offered)
    assert both.startswith("Set A & B From")
    assert "Exercise 2.1 (Hidden)" in both
    assert "The hiddenquestion uses (1.1) and Section 2.1" in one
    assert "(2.1)" in one
    assert "shownquestion" in both
    assert "shownquestion" not in one
    assert "kept" not in both


def test_a_notebook_links_to_the_site_and_installs_the_package_from_it(edition, tmp_path):
    cells = nbformat.read(edition / "notebooks" / "second.ipynb", as_version=4).cells
    text = "\n".join(cell.source for cell in cells)
    assert re.search(r"\]\(http://127.0.0.1:\d+/book/third.html#sec-end\)", text)
    assert f"]({BOOK}/book/first.html#thm-first)" in text

    # Like a hosted service, this environment has pip and the libraries, and not the package.
    venv.create(tmp_path, symlinks=True)
    [packages] = tmp_path.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = next(cell.source for cell in cells if cell.cell_type == "code")
    script = f"{install}\nprint(importlib.util.find_spec('kktbook').origin)"
    settings = os.environ | {"PYTHONPATH": "", "PIP_NO_INDEX": "1", "no_proxy": "127.0.0.1"}

    def origin(source):
        command = [tmp_path / "bin" / "python", "-c", source]
        return subprocess.check_output(command, cwd=tmp_path, env=settings, text=True).strip()

    assert origin(script) == str(packages / "kktbook" / "__init__.py")
    assert origin(script.replace(".txt", ".absent")) == str(packages / "kktbook" / "__init__.py")


def test_without_the_books_address_a_reference_to_an_omitted_chapter_is_plain_words(edition):
    root = edition.parents[2]
    (root / "short.toml").write_text('title = "Short"\nchapters = [3]')
    build(root, "short.toml", "--no-pdf")
    third = page(edition.with_name("short"), "third")
    assert third.select_one("#sec-end p").text == "The lastprose previews (2.2) and (2.3)."
    assert not third.select("#sec-end p a, a[href$='.pdf']")
