"""Put the book on the site as PDF, whole and in pieces: ``python -m tools.offprints LATEX SITE``.

A chapter is cut from the book's own pages, so its page numbers and references agree with the book.
"""

import re
import shutil
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from pypdf import PdfReader, PdfWriter

from tools.typeset import typeset

HEADING = re.compile(r"\\contentsline \{(part|chapter|section)\}\{(.*)\}\{(\w+)\}\{[^{}]*\}\\prot")
CHAPTER = re.compile(r"\\newlabel\{book/([^:]+)::doc\}\{\{(\d+)\}\{\w+\}.*\{chapter\.\d+\}")
SHEET = re.compile(r"\\newlabel\{sheet:(.+?)\}\{\{.*?\}\{(\d+)\}")


def chapters(aux: str, labels: list[str]) -> Iterator[tuple[str, str, list[int]]]:
    """Yield each chapter's name, number and pages, with those of its answers at the back."""
    headings = [(kind, words, labels.index(page)) for kind, words, page in HEADING.findall(aux)]
    headings.append(("chapter", "", len(labels)))
    tops = [heading for heading in headings if heading[0] != "section"]
    for name, number in CHAPTER.findall(aux):
        pages: list[int] = []
        for found, opening in (
            (tops, rf"\numberline {{{number}}}"),
            (headings, f"Chapter {number}. "),
        ):
            for (_, words, first), (_, _, after) in pairwise(found):
                pages += range(first, after) if words.startswith(opening) else []
        yield name, number, pages


def cut(source: PdfReader, pages: list[int], title: str, file: Path, labels: list[str]) -> None:
    writer = PdfWriter()
    writer.append(source, pages=pages, import_outline=False)
    for i, page in enumerate(pages if labels else []):
        writer.set_page_label(i, i, prefix=labels[page])
    writer.add_metadata({"/Title": title})
    file.parent.mkdir(exist_ok=True)
    writer.write(file)


def publish(latex: Path, site: Path) -> None:
    site.mkdir(parents=True, exist_ok=True)
    shutil.copy(latex / "book.pdf", site)
    for folder in ("chapters", "sheets"):
        shutil.rmtree(site / folder, ignore_errors=True)
    book = PdfReader(latex / "book.pdf")
    labels, title = book.page_labels, book.metadata.title if book.metadata else ""
    for name, number, pages in chapters((latex / "book.aux").read_text("utf-8"), labels):
        cut(book, pages, f"{title}, Chapter {number}", site / "chapters" / f"{name}.pdf", labels)
    if (latex / "sheets.tex").exists():
        typeset(latex, name="sheets")
        sheets = PdfReader(latex / "sheets.pdf")
        found = SHEET.findall((latex / "sheets.aux").read_text("utf-8"))
        for (name, first), (_, after) in pairwise([*found, ("", len(sheets.pages) + 1)]):
            pages = list(range(int(first) - 1, int(after) - 1))
            cut(sheets, pages, f"{title}, {name}", site / "sheets" / f"{name}.pdf", [])


if __name__ == "__main__":
    publish(Path(sys.argv[1]), Path(sys.argv[2]))
