"""The whole book offers each chapter as a PDF, and each problem set as a sheet."""

import re

import pypdfium2
from bs4 import BeautifulSoup

from tests.contents import CHAPTERS


def page(site, name):
    return BeautifulSoup((site / "book" / f"{name}.html").read_text("utf-8"), "lxml")


def texts(file):
    pages = pypdfium2.PdfDocument(file)
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pages]


def test_a_chapters_pdf_has_that_chapter_alone_and_its_solutions(site):
    for number, name in enumerate(CHAPTERS, 1):
        html = (site / "book" / f"{name}.html").read_text("utf-8")
        assert f'href="../chapters/{name}.pdf"' in html
        pages = texts(site / "chapters" / f"{name}.pdf")
        assert pages[0].startswith(f"Chapter {number} ")
        assert not [text for text in pages[1:] if re.match(r"Chapter \d+ |Part [IVX]+ ", text)]
        solutions = set(re.findall(r">(Solution to Exercise [\d.]+)<", html))
        assert solutions
        assert solutions == set(re.findall(r"Solution to Exercise \d+\.\d+", " ".join(pages)))
        back = [text for text in pages if re.match("Answers to|Hints for|Solutions to", text)]
        answered = r"Hint for Exercise (\d+)|Question (\d+)\.\d+: the answer"
        assert set(map("".join, re.findall(answered, " ".join(back)))) == {str(number)}
        assert re.match(rf"Answers to the quizzes (\d+ )?Chapter {number}\. ", back[0])


def test_a_sheet_has_the_exercises_of_its_problem_set_and_no_solution(site):
    headings = page(site, "instructors").select(".problem-set")
    assert len(headings) >= 3
    for paragraph in (heading.parent for heading in headings):
        cited = [" ".join(a.text.split()) for a in paragraph.select("a[href*='#ex-']")]
        text = " ".join(texts(site / "book" / paragraph.find_next_sibling("p").a["href"]))
        assert re.findall(r"(Exercise \d+\.\d+) \(", text) == cited
        assert not re.search("Solution to|Hint for|on page", text)
