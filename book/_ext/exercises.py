"""Show how each exercise is worked and how hard it is, and insist that it says."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx_exercise.nodes import is_exercise_node

GRADES = [(tool, level) for tool in ("pen", "keyboard") for level in ("easy", "medium", "hard")]


def grade_exercises(app: Sphinx, doctree: nodes.document) -> None:
    for exercise in doctree.findall(is_exercise_node):
        grades = [grade for grade in GRADES if set(grade) <= set(exercise["classes"])]
        if len(grades) != 1:
            message = "class an exercise as pen or keyboard, and as easy, medium or hard"
            logging.getLogger(__name__).warning(message, location=exercise)
            continue
        grade = nodes.inline("", ", ".join(grades[0]), classes=["exercise-grade"])
        exercise[-1].insert(0, nodes.paragraph("", "", grade))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", grade_exercises)
    return {"parallel_read_safe": True}
