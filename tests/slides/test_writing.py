"""The slides' writer: what it draws in, what it refuses, and what it leaves out."""

import re
from types import SimpleNamespace

import pypdf
import pytest

from _ext.slides.files import chosen_decks, write_index
from _ext.slides.source import DeckError, read_deck
from _ext.slides.writing import write_slide
from tests.contents import PAGES, ROOT
from tests.site.reading import RAW, follow, ids, read
from tests.slides.decks import DECKS

FRONT = "---\ntitle: T\nquestion: Q?\nchapters: [duality]\n---\n"
LAB = """<div data-lab="{&quot;sliders&quot;: [{&quot;values&quot;: [0, 0.5, 1]}]}"></div>"""
PIECES = {"lab-a": {"name": "Figure 1.1", "address": "a.html", "html": LAB, "notes": ""}}


def written(tmp_path, text):
    (tmp_path / "deck.md").write_bytes(text.encode())
    return [write_slide(slide, PIECES) for slide in read_deck(tmp_path / "deck.md").slides()]


def application(pages):
    config = SimpleNamespace(html_title="The book")
    env = SimpleNamespace(found_docs={f"book/{page}" for page in pages})
    return SimpleNamespace(srcdir=ROOT, config=config, env=env)


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("## A (1 min)\n", "opens with its title", 1),
        ("---\ntitle: a: b\n---\n", "not YAML", 1),
        (FRONT + "Words.\n", "under a slide's heading", 6),
        (FRONT + "\n## No time\n", "ends with its time", 7),
        (FRONT + "## A (1 min)\n![](thm-none)\n", "has the label 'thm-none'", 6),
        (FRONT + "## A (1 min)\nSee [](thm-none).\n", "has the label 'thm-none'", 6),
        (FRONT + "## A (1 min)\n$\\nonsense$\n", "nonsense", 6),
        (FRONT + "## A (1 min)\n![](lab-a)\n", "two or more values", 6),
        (FRONT + '## A (1 min)\n![](lab-a "0 7")\n', "runs from 0 to 1", 6),
        (FRONT + "## A (1 min)\nWords, and ![](lab-a)\n", "paragraph of its own", 6),
    ],
)
def test_a_faulty_deck_is_refused_with_its_cause_and_line(tmp_path, text, cause, line):
    with pytest.raises(DeckError, match=cause) as refusal:
        written(tmp_path, text)
    assert refusal.value.line == line


def test_a_deck_saved_on_windows_reads_the_same(tmp_path):
    text = FRONT + '## Lab: A <b> (2 min)\n\n![](lab-a "1 0.4")\n\n> Say [](lab-a).\n'
    (slide,) = written(tmp_path, text)
    assert [slide] == written(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    assert [slide] == written(tmp_path, text.replace(" ", "\xa0").replace("\n", " \n"))
    assert (slide["kind"], slide["title"], slide["minutes"]) == ("Lab", "A &lt;b&gt;", 2)
    assert re.findall(r'data-(?:start|stop)="(\d)"', slide["body"]) == ["2", "1"]
    assert '<a href="a.html">Figure' in slide["notes"]


def test_every_click_shows_something(tmp_path):
    (slide,) = written(tmp_path, FRONT + "## A (1 min)\n\n+ a\n\n. . .\n\n1. b\n2. c\n")
    assert re.findall(r'class="([a-z ]+)"', slide["body"]) == [
        "step fragment",
        "fragment pause",
        "step",
        "step fragment",
    ]


def test_a_deck_is_left_out_with_any_of_its_chapters(tmp_path):
    assert chosen_decks(application(PAGES)).keys() == DECKS.keys()
    assert chosen_decks(application([])) == {}
    app = application(["duality", "kernels"])
    decks = chosen_decks(app)
    assert decks.keys() == {"duality", "strong-duality"}
    index = write_index(app, decks, tmp_path)
    assert set(re.findall(r'href="([a-z-]+)\.(?:html|pdf)"', index)) == decks.keys()
    assert "Week four" not in index


@pytest.mark.parametrize("deck", [*DECKS, "index"])
def test_every_link_and_file_is_on_the_site(site, deck):
    path = site / "slides" / f"{deck}.html"
    for element in read(path).select("a[href], img, link, script"):
        target, fragment = follow(path, element.get("href") or element["src"])
        assert target.is_file()
        assert not fragment or fragment in ids(target)
    raw = [text for text in read(path).body.strings if RAW.search(text)]
    assert [text for text in raw if not text.find_parent(["pre", "code", "math"])] == []


@pytest.mark.parametrize("deck", DECKS)
def test_a_statement_has_the_books_words_and_number(site, deck):
    def words(box):
        return re.sub(r"[\s#]", "", box.text)

    chapters = [read(site / f"{page}.html") for page in DECKS[deck].chapters]
    boxes = read(site / "slides" / f"{deck}.html").select(".admonition[id]")
    assert len(boxes) == len(re.findall(r"!\[\]\((?:thm|lem|prop|cor|def|alg)-", DECKS[deck].text))
    for box in boxes:
        (original,) = (found for page in chapters if (found := page.find(id=box["id"])))
        assert words(box) == words(original)


@pytest.mark.parametrize("deck", DECKS)
def test_the_pdf_has_a_page_for_each_slide_and_pause(site, deck):
    slides = read(site / "slides" / f"{deck}.html")
    pages = pypdf.PdfReader(site / "slides" / f"{deck}.pdf").pages
    assert len(pages) == len(slides.select(".slides > section, .pause"))
    assert DECKS[deck].slides()[-1].title in " ".join(pages[-1].extract_text().split())
    assert not any("/Annots" in page for page in pages)  # a link would name the building machine
    assert read(site / "slides" / "index.html").select(f"a[href='{deck}.pdf']")
