"""Settings as people write them give the course that they meant, or a message naming the cause."""

import re

import pytest

from tests.citing.labels import article
from tests.contents import CHAPTERS, ROOT
from tests.slides.decks import COURSES, DECKS
from tools.course.book import Book
from tools.course.settings import SettingsError, read_settings
from tools.course.sources import landing_page

BOOK = Book(ROOT)
START = 'title = "T"\nchapters = [1, 3, 15]\n'


@pytest.fixture
def read(tmp_path):
    def settings(text, encoding="utf-8"):
        for name in ("Duality.md", "notes.docx"):
            (tmp_path / name).write_text("# A title\n")
        (tmp_path / "untitled.md").write_text("Words.\n")
        (tmp_path / "course.toml").write_text(text, encoding, newline="\r\n")
        return read_settings(tmp_path / "course.toml", BOOK)

    return settings


def test_the_settings_number_the_exercises_as_the_site_does(site):
    shown = {
        box.select_one(".caption-number").text.removeprefix("Exercise "): box["id"]
        for page in CHAPTERS
        for box in article(site, page).select(".exercise")
    }
    assert shown == BOOK.exercises


@pytest.mark.parametrize(
    ("given", "withheld"),
    [
        ("withhold = [15.10]", ["15.10"]),
        ('withhold = ["3.1", 1.2, 3.1]', ["1.2", "3.1"]),
        (f'withhold = "{BOOK.exercises["1.3"]}"', ["1.3"]),
        ("withhold = [3]", BOOK.exercises_of("3")),
        ('withhold = "all"', [n for c in ("1", "3", "15") for n in BOOK.exercises_of(c)]),
        ('withhold = ["W", 1.1]\n[problem_sets]\nW = [3.2]\nX = [3.3]', ["1.1", "3.2"]),
    ],
)
def test_what_is_withheld(read, given, withheld):
    assert read(START + given, "utf-8-sig").withheld == withheld


def test_the_example_on_the_instructors_page_is_accepted(read, tmp_path):
    text = (ROOT / "book" / "instructors.md").read_text("utf-8")
    (tmp_path / "syllabus.md").write_text(re.search(r"```md\n(.*?)```", text, re.DOTALL)[1])
    course = read(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1])
    assert course.withheld == ["1.2", "2.1", "2.2", "3.1", "7.2", *BOOK.exercises_of("10")]
    assert course.title in landing_page((ROOT / "book" / "index.md").read_text("utf-8"), course)


def test_the_chapters_that_the_page_gives_for_a_course_keep_all_its_lectures(read):
    text = (ROOT / "book" / "instructors.md").read_text("utf-8")
    settings = dict(re.findall(r"^\| (A \S+ course) \| `(.*)` \|$", text, re.MULTILINE))
    assert settings.keys() == {"A three-week course", "A six-week course"}
    for title, line in settings.items():
        omitted = read(f'title\xa0= "T"\n{line}').omitted
        decks = [DECKS[name] for week in COURSES[title].values() for name in week]
        assert [deck.name for deck in decks if set(deck.chapters) & set(omitted)] == []


def test_an_address_may_be_copied_from_the_browser(read):
    course = read(START + 'full_book = "https://example.org/kkt/book/index.html"')
    assert course.full_book == "https://example.org/kkt"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chapters = [1]", "needs a title"),
        ('title = "T"', "chapters is missing"),
        ('title = "T"\nchapters = [99]', "chapters has 99"),
        ('title = "T"\nchapters = "1-3"', "chapters has 1-3"),
        ('title = "T"\nchapters = [true]', "list of numbers"),
        ("title = “T”", "line 1.*straight quotes"),
        (START + "withold = [1.1]", "Did you mean withhold"),
        (START + "withhold = [1.1]\nwithhold = [1.2]", "line 4.*given once"),
        (START + "withhold = [1.99]", "Chapter 1 has 1.1 to"),
        (START + "withhold = [2.1]", "Chapter 2 is not among"),
        (START + 'withhold = ["week 1"]\n[problem_sets]\n"Week 1" = [1.1]', "mean Week 1"),
        (START + "[problem_sets]\nW = [1.1]\nwithhold = [1.1]", "withhold stands under"),
        (START + '[problem_sets]\n"W 1" = [1.1]\nw-1 = [1.2]', "unlike the others"),
        (START + "[problem_sets]\nW = []", "no exercises"),
        (START + "problem_sets = [1.1]", r"write \[problem_sets\]"),
        (START + 'pages = ["absent.md"]', "no file"),
        (START + 'pages = ["notes.docx"]', "must be Markdown"),
        (START + 'pages = ["untitled.md"]', "needs a title"),
        (START + 'pages = ["Duality.md"]', "name of another page"),
        (START + 'without = ["colophon"]', "takes only"),
        (START + 'address = "example.org"', "such as https"),
    ],
)
def test_a_fault_is_named(read, text, cause):
    with pytest.raises(SettingsError, match=cause):
        read(text)
