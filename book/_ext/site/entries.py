"""Cut a written page into the things that a search can return."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement

from _ext.site.written import compiled, without

THINGS = (
    "section[id], .proof[id]:not(.argument), .exercise, .solution, .quiz, figure[id], table[id],"
    " .literal-block-wrapper, .glossary > dt, dl.py > dt[id]"
)
TITLES = "h1, h2, h3, h4, .admonition-title, .quiz-title"
NUMBERS = ".section-number, .caption-number, .eqno"
UNREAD = ".headerlink, .not-prose, .star, .lab, .highlight, .hint, .first-reading, form"
# A formula on one line: x_i, x^2, 1/2.
SIGNS = {"msub": "_", "msup": "^", "msubsup": "_^", "mfrac": "/", "munderover": "_^", "munder": "_"}


@dataclass
class Entry:
    label: str
    kind: str  # such as Section, Theorem, Glossary or Python
    number: str
    title: str
    text: str

    @property
    def heading(self) -> str:
        name = f"{self.kind} {self.number}" if self.number else ""
        return f"{name}: {self.title}" if name and self.title else name or self.title or self.kind


def spelt(element: HtmlElement) -> str:
    """Return an element's text, with its formulas on one line."""
    parts = [spelt(child) + (child.tail or "") for child in element.iterchildren("*")]
    if element.tag in SIGNS:
        base, *rest = (f"({p})" if re.search(r"\S[\s+−=,]+\S", p) else p for p in parts)
        return base + "".join(map("".join, zip(SIGNS[element.tag], rest, strict=False)))
    text = (element.text or "") + "".join(parts)
    if element.tag == "mo" and text in tuple("=≤≥<>∈"):
        return f" {text} "
    return {"msqrt": f"√({text})", "mtd": f"{text} ", "p": f"{text} "}.get(element.tag, text)


def plain(element: HtmlElement, omitted: str) -> str:
    text = unicodedata.normalize("NFKC", spelt(without(element, omitted)))
    needless = "[\u2061-\u2064]|\\^(?=[′⋆⊤])"  # invisible operators; a raised sign needs no ^
    return " ".join(re.sub(needless, "", text).split())


def first(element: HtmlElement, selector: str, omitted: str = UNREAD) -> str:
    return "".join(plain(part, omitted) for part in compiled(selector)(element)[:1])


def entry(thing: HtmlElement) -> Entry:
    label = thing.get("id")
    if thing.tag == "dt":
        text = plain(next(thing.itersiblings("dd")), "dl.py")
        if "sig" in thing.classes:
            return Entry(label, "Python", "", label, text)
        return Entry(label, "Glossary", "", plain(thing, UNREAD), text)
    if "math" in thing.classes:
        return Entry(label, "Equation", first(thing, ".eqno")[1:-1], "", plain(thing, NUMBERS))
    own = without(thing, f"{THINGS}, .glossary, dl.py")
    if thing.tag == "section":
        heading = compiled(TITLES)(own)[0]
        heading.drop_tree()
        kind = "Chapter" if heading.tag == "h1" else "Section"
        number = first(heading, NUMBERS).rstrip(".")
        return Entry(label, kind, number, plain(heading, NUMBERS), plain(own, NUMBERS))
    name = first(own, ".caption-number, .quiz-title, summary") or "Figure"  # "Theorem 3.3"
    number = "".join(re.findall(r"[\d.]+$", name))
    title = first(own, "p.admonition-title", NUMBERS)[1:-1]  # it stands in brackets
    text = plain(own, f"{TITLES}, {NUMBERS}, .exercise-grade, .quiz-option")
    return Entry(label, name.split()[0], number, title, text)


def entries(article: HtmlElement) -> Iterator[Entry]:
    """Yield each thing with its own text, which leaves out that of the things within it."""
    return map(entry, without(article, UNREAD).cssselect(f"{THINGS}, div.math[id^=eq-]"))
