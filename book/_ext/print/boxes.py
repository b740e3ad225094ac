"""Write boxes as the environments of ``kktbook.sty``, with hints and answers at the back."""

from collections.abc import Callable, Sequence

from docutils import nodes
from sphinx import addnodes

from _ext.model.boxes import Box, boxes, take
from _ext.model.numbers import number_of
from _ext.model.quiz import take_answer
from _ext.print.tex import anchor, escape, swap, tex


def answers(page: nodes.Element) -> list[nodes.Node]:
    return [part for quiz in boxes(page, "question") for part in take_answer(quiz)]


BACK_MATTER: dict[str, Callable[[nodes.Element], Sequence[nodes.Node]]] = {
    "Answers to the quizzes": answers,
    "Hints for the exercises": lambda page: take(page, "hint"),
    "Solutions to the exercises": lambda page: take(page, "solution"),
}


def take_back_matter(tree: nodes.document) -> nodes.Element:
    """Take the answers, hints and solutions out of their chapters, into three of their own."""
    back = nodes.Element()
    for heading, gather in BACK_MATTER.items():
        gathered: list[nodes.Node] = []
        for page in list(tree.findall(addnodes.start_of_file)):
            if parts := gather(page):
                chapter = next(page.findall(nodes.section))
                title = escape(f"Chapter {number_of(chapter)}. {chapter[0].astext()}")
                gathered.append(tex(rf"\bookanswers{{{title}}}"))
                gathered.append(addnodes.start_of_file("", *parts, docname=page["docname"]))
        if gathered:  # in small type, most chapters' answers and hints fit a page each
            size = r"\normalsize" if heading.startswith("Solutions") else r"\small"
            back += [tex(rf"\chapter{{{heading}}}{size}"), *gathered, tex(r"\par\normalsize")]
    return back


def note(box: Box, moved: list[Box]) -> str:
    """Return the words at the right of a heading, which lead to and from the back of the book."""

    def on_page(label: str) -> str:
        return rf" on page~\pageref{{{box['page']}:{label}}}"

    if box["kind"] == "exercise":
        places = [b["kind"] + on_page(b.label) for b in moved if b.get("exercise") == box.label]
        return "; ".join(filter(None, [box["grade"], ", ".join(places)]))
    return "set" + on_page(box["exercise"]) if "exercise" in box else ""


def set_boxes(tree: nodes.document, back: nodes.Element) -> None:
    moved = boxes(back)
    for box in reversed(boxes(tree) + moved):
        name, label = f"book{box['kind']}", anchor(box["page"], box.label) if box.label else ""
        aside = [tex(rf"\booknote{{{words}}}")] if (words := note(box, moved)) else []
        opening = [tex(rf"\begin{{{name}}}{{{label}{box['heading']}"), *box.title, *aside, tex("}")]
        whole = [nodes.inline("", "", *opening), *box.body, tex(rf"\end{{{name}}}" + "\n")]
        swap(box, nodes.container("", *whole))
