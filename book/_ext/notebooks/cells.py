"""Gather Markdown into cells, so that each labelled thing begins one and gives it its name."""

import re
from collections.abc import Iterable
from typing import Any

from nbformat import NotebookNode, from_dict

Part = str | NotebookNode

ANCHOR = re.compile(r'<div id="([^"]+)"></div>')
SIBLING = re.compile(r"\]\(([\w-]+)\.ipynb#([^)]+)\)")


def new_cell(kind: str, source: str, **fields: Any) -> NotebookNode:
    """Return a cell. nbformat's own functions validate each one, which is slow."""
    unrun: dict = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return from_dict({"cell_type": kind, "source": source, "metadata": {}} | unrun | fields)


def gathered(parts: Iterable[Part]) -> tuple[list[NotebookNode], dict[str, str]]:
    """Return the cells, and for each label the id of its cell."""
    cells: list[NotebookNode] = []
    homes: dict[str, str] = {}
    waiting = ""  # anchors, which belong to whatever comes next
    for part in parts:
        if isinstance(part, str) and not ANCHOR.sub("", part):
            waiting += part
            continue
        after_text = bool(cells) and cells[-1].cell_type == "markdown"
        text = f"{waiting}\n\n{part}".lstrip() if isinstance(part, str) else waiting
        labels, waiting = ANCHOR.findall(text), ""
        if isinstance(part, str) and after_text and not text.startswith(("#", "<div")):
            cells[-1].source += f"\n\n{text}"
        else:
            if not isinstance(part, str) and text:  # a code cell cannot hold its figure's anchor
                cells += [] if after_text else [new_cell("markdown", "", id=f"cell-{len(cells)}")]
                cells[-1].source += f"\n\n{text}"
            cells.append(new_cell("markdown", text) if isinstance(part, str) else part)
            named = text.startswith("<div") and re.fullmatch(r"[\w-]{1,64}", labels[0], re.ASCII)
            cells[-1].id = (
                labels[0] if named and labels[0] not in homes else f"cell-{len(cells) - 1}"
            )
        homes |= dict.fromkeys(labels, cells[-1].id)
    return cells, homes


def aim_links(cell: NotebookNode, homes: dict[str, dict[str, str]]) -> None:
    """Aim at a cell of another notebook: JupyterLab finds no anchor in one that is opening."""
    if cell.cell_type == "markdown":
        cell.source = SIBLING.sub(
            lambda link: f"]({link[1]}.ipynb#cell-id={homes[link[1]].get(link[2], link[2])})",
            cell.source,
        )
