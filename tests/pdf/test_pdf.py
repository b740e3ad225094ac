"""The PDF is fit to print, judged from LaTeX's log and from the file."""

import re

import numpy as np
import pytest
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from tests.citing.labels import article, labels
from tests.contents import CHAPTERS, PAGES

pytestmark = pytest.mark.xdist_group("pdf")

MARGIN = 2.8 / 2.54 * 72  # points


@pytest.mark.parametrize(
    "fault",
    [
        "Overfull",
        "Missing character",
        "undefined",
        "multiply.defined",
        "Float too large",
        "Rerun to",
    ],
)
def test_the_log_is_clean(pdf, fault):
    assert re.findall(rf".*{fault}.*", pdf.log) == []


def test_no_ink_stands_in_the_side_margins(pdf):
    clear = int(MARGIN) - 5  # punctuation hangs a little, and a listing's frame stands outside it
    inked = []
    for i, page in enumerate(pdf.pages):
        shades = np.asarray(page.render(grayscale=True).to_numpy()).reshape(
            -1, int(np.ceil(page.get_width()))
        )
        if min(shades[:, :clear].min(), shades[:, -clear:].min()) < 200:
            inked.append(pdf.file.page_labels[i])
    assert inked == []


def test_only_the_last_page_of_a_chapter_or_of_its_answers_is_short(pdf):
    inked = [page.render(scale=0.5, grayscale=True).to_numpy() < 240 for page in pdf.pages]
    continues = [  # a page has a running head, and does not begin a chapter's answers
        ink[: int(0.08 * len(ink))].any() and not re.match(r"\D+ \d+ Chapter \d+\. ", text)
        for ink, text in zip(inked, pdf.texts, strict=True)
    ]
    short = [
        label
        for label, ink, runs_on in zip(pdf.file.page_labels, inked, continues[1:], strict=False)
        if runs_on and not ink[len(ink) // 3 :].any()
    ]
    assert short == []


def test_further_reading_shares_its_page_with_an_exercise(pdf):
    endings = [text for text in pdf.texts[pdf.starts["Preface"] :] if "Further reading" in text]
    assert len(endings) >= 10
    assert [text[:60] for text in endings if not re.search(r"Exercise [\d.]+ \(", text)] == []


def test_every_figure_is_a_vector_drawing(pdf):
    pictures = [
        i for i, page in enumerate(pdf.pages) if any(page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    ]
    assert pictures == []


def test_contents_and_bookmarks_list_every_page_of_the_site(site, pdf):
    marks = [mark.get_title() for mark in pdf.pages.get_toc()]
    contents = " ".join(pdf.texts[1:7])
    assert pdf.texts[0].startswith("The Price of a Constraint")
    headings = [article(site, page).h1 for page in PAGES[1:]]
    titles = ["".join(h1.find_all(string=True, recursive=False)).strip() for h1 in headings]
    for title in [*titles, "Answers to the quizzes", "Solutions to the exercises", "Index"]:
        assert title in marks
        assert title in contents


def test_every_link_leads_somewhere(pdf):
    notes = [note.get_object() for page in pdf.file.pages for note in page.get("/Annots", [])]
    wanted = {note["/A"]["/D"] for note in notes if note["/A"]["/S"] == "/GoTo"}
    assert len(wanted) > 300
    assert wanted - set(pdf.file.named_destinations) == set()
    assert [note["/A"] for note in notes if note["/A"]["/S"] not in ("/GoTo", "/URI")] == []


def test_the_index_has_the_main_terms(pdf):
    index = " ".join(pdf.texts[pdf.starts["Index"] :])
    for term in ("complementary slackness", "duality gap", "support vector", "tangency"):
        assert re.search(rf"{term}, ?\d+", index)


def test_the_index_has_the_packages_names_under_one_entry(pdf):
    index = " ".join(pdf.texts[pdf.starts["Index"] :])
    assert index.count("kktbook") == 1
    assert re.search(r"kktbook \(the package\) .*\bproject_box, ?\d+", index)


def test_every_proof_ends_in_a_box(site, pdf):
    pages = [article(site, page) for page in CHAPTERS]
    proofs = sum(len(page.find_all(string=re.compile(r"^\s*Proof\."))) for page in pages)
    assert proofs > 40
    assert re.findall(r"Proof\.|□", " ".join(pdf.texts)) == ["Proof.", "□"] * proofs


def test_no_box_is_stranded_at_the_top_of_a_page(pdf):
    assert [text[:60] for text in pdf.texts if re.match(r"\d+ [^\d.]+ \d+ □", text)] == []


def test_no_heading_is_stranded_at_the_foot_of_a_page(pdf):
    marks = [mark for mark in pdf.pages.get_toc() if mark.level > 0]
    places = [(mark.get_title(), pdf.texts[mark.get_dest().get_index()]) for mark in marks]
    assert [text[-60:] for title, text in places if text.endswith(f" {title}")] == []


def test_no_title_of_a_solution_or_a_problem_is_stranded(pdf):
    assert [text[-60:] for text in pdf.texts if re.search(r"set on page \d+$", text)] == []
    practice = pdf.texts[pdf.starts["Practice"] : pdf.starts["Cheat sheet"]]
    assert [text[-60:] for text in practice if re.search(r"\(Section [\d.]+\)$", text)] == []


def test_a_verdict_stays_with_its_code(pdf):
    assert any(" Correct. " in text for text in pdf.texts)
    assert [text[:60] for text in pdf.texts if re.match(r"\D+ \d+ Correct\.", text)] == []


def test_a_term_with_a_hyphen_has_one_entry_in_the_index(site):
    index = (site.parent / "latex" / "book.ind").read_text("utf-8").replace(" {}", "{}")
    terms = re.findall(r"^  \\item (.*?)(?:, \\hyper.*)?$", index, re.MULTILINE)
    assert any("hyphen" in term for term in terms)
    assert [term for term in terms if terms.count(term) > 1] == []


def test_answers_and_solutions_stand_at_the_back(site, pdf):
    split = pdf.starts["Answers to the quizzes"]
    front, back = " ".join(pdf.texts[:split]), " ".join(pdf.texts[split:])
    for label in (label for page in CHAPTERS for label in labels(site, page)):
        forms = {"exercise": f"Solution to {label.name} ", "question": f"{label.name}: the answer"}
        if answer := forms.get(label.kind):
            assert answer in back
            assert answer not in front


def test_every_hint_stands_at_the_back_apart_from_the_solutions(site, pdf):
    part = pdf.texts[
        pdf.starts["Hints for the exercises"] : pdf.starts["Solutions to the exercises"]
    ]
    hints = [
        hint.text for page in CHAPTERS for hint in article(site, page).select(".hint > summary")
    ]
    for text in (part, pdf.texts):
        assert re.findall(r"Hint for Exercise \d+\.\d+", " ".join(text)) == hints


def test_the_sites_stars_are_in_the_headings(site, pdf):
    stars = sum(len(article(site, page).select("h2 > .star")) for page in CHAPTERS)
    marks = [mark.get_title() for mark in pdf.pages.get_toc() if mark.level == 2]
    assert sum(title.endswith("★") for title in marks) == stars > 0


def test_the_file_has_a_title_and_an_author_and_no_ligatures(pdf):
    assert pdf.file.metadata.title == "The Price of a Constraint"
    assert pdf.file.metadata.author in pdf.texts[0]
    text = " ".join(page.extract_text() for page in pdf.file.pages[8:20])  # PDFium would hide them
    assert "first" in text
    assert re.findall("[\ufb00-\ufb04]", text) == []


def test_no_markup_is_left_in_the_text(pdf):
    text = " ".join(pdf.texts)
    sample = "which is {prf:ref}`thm-weak-duality`."  # shows instructors how to cite the book
    assert text.count(sample) == 1
    text = text.replace(sample, "")
    assert re.findall(r".{20}(?:\?\?|\{\w+(?::\w+)?\}`|:::|\$\$).{20}", text) == []
