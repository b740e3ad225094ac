"""The PDF and the repository are linked when they exist, and only then."""

import pytest
import yaml
from bs4 import BeautifulSoup

from tests.building.trial import build, small_book
from tests.contents import ROOT

pytestmark = pytest.mark.xdist_group("optional links")

ADDRESS = "https://example.org/book?a=1&b=2"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = small_book(tmp_path_factory.mktemp("small book"), "one")
    (folder / "book" / "one.md").write_text("# One\n")
    return folder


def links(book, repository):
    """Build with this repository, and return each page's links to the PDF or to other sites."""
    config = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
    config["repository"]["url"] = repository
    (book / "_config.yml").write_text(yaml.safe_dump(config, sort_keys=False))
    status, said = build(book)
    assert status == 0, said
    found = {}
    for page in ("book/index", "book/one", "search"):
        html = BeautifulSoup((book / f"_build/html/{page}.html").read_text("utf-8"), "lxml")
        assert not html.select("a[href=''], a:not([href])")
        found[page] = {a["href"] for a in html.select("a[href$='.pdf'], a[href^=http]")}
    return found


def test_they_are_absent_until_there_is_something_to_link_to(book):
    assert links(book, "") == {"book/index": set(), "book/one": set(), "search": set()}
    (book / "_build/html/book.pdf").write_bytes(b"%PDF")
    assert links(book, ADDRESS) == {
        "book/index": {"../book.pdf", ADDRESS},
        "book/one": {"../book.pdf", ADDRESS},
        "search": {"book.pdf", ADDRESS},
    }
