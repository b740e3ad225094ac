"""Take the book's boxes apart, for the formats that cannot fold anything away."""

import string
from dataclasses import dataclass

from docutils import nodes
from numbering import number_of
from sphinx.environment import BuildEnvironment


@dataclass
class Box:
    """A statement, definition, proof, exercise, solution, pitfall or aside."""

    kind: str
    heading: str  # such as "Theorem 1.4"
    title: list[nodes.Node]
    body: list[nodes.Node]


def having(tree: nodes.Element, name: str) -> list[nodes.Element]:
    """Return the elements of class ``name``, in the order of the page."""
    return [node for node in tree.findall(nodes.Element) if name in node["classes"]]


def is_box(node: nodes.Element) -> bool:
    # sphinx-proof wraps each proof in a second admonition, and a package entry counts as one too.
    return isinstance(node, nodes.Admonition) and node.tagname not in ("proof_node", "desc")


def open_box(node: nodes.Element, env: BuildEnvironment) -> Box:
    title = [part for child in node if isinstance(child, nodes.title) for part in child]
    body = [
        part
        for child in node
        if not isinstance(child, nodes.title)
        for part in (child if isinstance(child, nodes.section) else [child])
    ]
    classes = node["classes"]
    if "realtype" in node:
        kind = "definition" if node["realtype"] in ("definition", "example") else "statement"
        return Box(kind, f"{node['realtype'].title()} {number_of(node, env)}", title, body)
    if "proof" in classes:
        return Box("proof", "", [], body)
    if "exercise" in classes:  # sphinx-exercise puts the number in the title for LaTeX alone
        title = [part for part in title if not part.astext().startswith("Exercise ")]
        return Box("exercise", f"Exercise {number_of(node, env)}", title, body)
    if "solution" in classes:
        exercise = env.sphinx_exercise_registry[node["target_label"]]  # type: ignore[attr-defined]
        number = env.toc_fignumbers[exercise["docname"]]["exercise"][node["target_label"]]
        return Box("solution", "Solution to Exercise " + ".".join(map(str, number)), [], body)
    kind = "pitfall" if "pitfall" in classes else "aside"
    return Box(kind, "" if title else node.tagname.title(), title, body)


def take_answers(quiz: nodes.Element) -> list[nodes.Node]:
    """Leave a question with a lettered list of its options, and return its answer."""
    options = having(quiz, "quiz-option")
    choices, reasons = (
        nodes.enumerated_list(enumtype="loweralpha", prefix="(", suffix=")") for _ in range(2)
    )
    for option in options:
        choice, explanation = option.children
        choices += nodes.list_item("", *choice.children)
        reasons += nodes.list_item("", *explanation.children)
        quiz.remove(option)
    quiz += choices
    right = next(i for i, option in enumerate(options) if "right" in option["classes"])
    verdict = f"{quiz[0].astext()}: the answer is ({string.ascii_lowercase[right]})."
    return [nodes.rubric("", verdict), reasons]
