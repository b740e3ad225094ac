"""Mark typed answers against the key, and write the table of marks."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook

from homework.handed_in import Answers, HandedIn
from homework.key import Key, Sheet
from homework.problems import Part, fractions, is_right, is_unique, size
from homework.typed import agrees, read


@dataclass(frozen=True)
class Verdict:
    typed: list[str]
    right: bool
    comment: str = ""


Verdicts = list[list[Verdict]]  # for each problem, for each part
Cell = str | int | None


def judge(part: Part, typed: list[str]) -> Verdict:
    if not any(text.strip() for text in typed):
        return Verdict(typed, False, "Not answered.")
    numbers = [number for text in typed if (number := read(text)) is not None]
    if len(numbers) < len(typed):
        return Verdict(typed, False, "Every box needs a decimal or a fraction.")
    if is_right(part, numbers):
        return Verdict(typed, True)
    for mistake in part["mistakes"]:
        if agrees(numbers, wrong := fractions(mistake["value"]), wrong):
            return Verdict(typed, False, mistake["why"])
    if is_unique(part) and size(part) > 1:
        pairs = enumerate(zip(numbers, fractions(part["right"][0][0]), strict=True), 1)
        off = [str(i) for i, (number, value) in pairs if not agrees([number], [value], [value])]
        which = f"Entry {off[0]} is" if len(off) == 1 else f"Entries {', '.join(off)} are"
        return Verdict(typed, False, f"{which} wrong.")
    return Verdict(typed, False)


def mark(sheet: Sheet, answers: Answers | None) -> Verdicts:
    return [
        [
            judge(part, answers[problem["family"]][i] if answers else [""] * size(part))
            for i, part in enumerate(problem["parts"])
        ]
        for problem in sheet["problems"]
    ]


def table(key: Key, handed_in: HandedIn, verdicts: list[Verdicts]) -> Iterator[list[Cell]]:
    """Marks are whole numbers, which a spreadsheet reads alike in every language."""
    problems = key["sheets"][0]["problems"]
    columns = [f"{problem['family']} (of {len(problem['parts'])})" for problem in problems]
    most = sum(len(problem["parts"]) for problem in problems)
    yield ["id", "name", "status", "marks", "out of", *columns, "notes"]
    for sheet, judged in zip(key["sheets"], verdicts, strict=True):
        marks = [sum(verdict.right for verdict in parts) for parts in judged]
        scores: list[Cell] = ["marked", sum(marks), most, *marks]
        if sheet["id"] not in handed_in.answers:
            scores = ["missing", None, most, *[None] * len(marks)]
        notes = " ".join(note for ids, note in handed_in.notes if sheet["id"] in ids)
        yield [sheet["id"], sheet["name"], *scores, notes]


def as_text(cell: Cell) -> Cell:
    """Keep a spreadsheet from reading a formula, even if it splits the row at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", cell) if isinstance(cell, str) else cell


def write_marks(folder: Path, rows: list[list[Cell]]) -> None:
    """A course site imports CSV. Excel would read the id 007 there as 7, so it has its own file."""
    with (folder / "marks.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(as_text, row) for row in rows)
    workbook = Workbook()
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = workbook.active.cell(i, j, value)
            if isinstance(value, str):
                cell.data_type = "s"  # text, even if it begins with =
    for column, width in (("A", 14), ("B", 28)):
        workbook.active.column_dimensions[column].width = width
    workbook.save(folder / "marks.xlsx")
