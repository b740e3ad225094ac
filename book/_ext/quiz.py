"""The ``quiz`` directive: a question whose every option has its own explanation.

It makes ordinary containers, told apart by class, for each format to lay out in its own way::

    quiz > quiz-title, quiz-question,
            quiz-option (with "right" on one) > quiz-choice, quiz-explanation
"""

from collections import Counter
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from numbering import page_of
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

MARKS = {"[x] ": ["right"], "[ ] ": []}


def box(kind: str, *children: nodes.Node) -> nodes.container:
    return nodes.container("", *children, classes=[kind])


class Quiz(SphinxDirective):
    has_content = True
    option_spec: ClassVar = {"label": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        content = nodes.Element()
        self.state.nested_parse(self.content, self.content_offset, content)
        *question, options = content.children or [content]
        if not (question and isinstance(options, nodes.bullet_list) and "label" in self.options):
            raise self.error("a quiz needs a label, a question and then a list of options")
        quiz = box("quiz", box("quiz-question", *question), *map(self.option, options.children))
        if sum("right" in part["classes"] for part in quiz.findall(nodes.container)) != 1:
            raise self.error("mark exactly one option of a quiz with [x]")
        quiz["names"].append(self.options["label"])
        self.state.document.note_explicit_target(quiz)
        return [quiz]

    def option(self, item: nodes.Node) -> nodes.container:
        choice, *explanation = item.children
        text = next(choice.findall(nodes.Text))
        if text[:4] not in MARKS or not explanation:
            raise self.error(
                "an option is '[ ] ' or '[x] ', its text, a blank line, an explanation"
            )
        text.parent.replace(text, nodes.Text(text[4:]))
        option = box(
            "quiz-option", box("quiz-choice", choice), box("quiz-explanation", *explanation)
        )
        option["classes"] += MARKS[text[:4]]
        return option


class NumberQuestions(SphinxPostTransform):
    default_priority = 15

    def run(self, **kwargs: Any) -> None:
        asked: Counter[str] = Counter()
        for quiz in self.document.findall(nodes.container):
            if "quiz" in quiz["classes"]:
                page = page_of(quiz, self.env)
                asked[page] += 1
                number = (*self.env.toc_secnumbers.get(page, {}).get("", ()), asked[page])
                title = "Question " + ".".join(map(str, number))
                quiz.insert(0, nodes.rubric("", title, classes=["quiz-title"]))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("quiz", Quiz)
    app.add_post_transform(NumberQuestions)
    return {"parallel_read_safe": True}
