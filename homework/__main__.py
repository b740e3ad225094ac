"""The commands ``list``, ``set`` and ``mark``."""

import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from tqdm import tqdm

from homework import marking, pages
from homework.families import FAMILIES
from homework.handed_in import collect, files_in
from homework.key import make_key, read_key, write_key
from homework.problems import Family
from homework.refusal import Refusal
from homework.roster import read_roster

T = TypeVar("T")
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (Refusal, OSError) as error:
            raise click.ClickException(str(error)) from error


def progress(items: Sequence[T], doing: str) -> Iterable[T]:
    return tqdm(items, doing, bar_format="{desc:18}{bar:30} {n} of {total}")


def choose(choices: Iterable[str]) -> list[Family]:
    chosen: dict[str, Family] = {}
    for choice in choices:
        named = {name: f for name, f in FAMILIES.items() if choice in (name, str(f.chapter))}
        if not named:
            raise Refusal(f"No family has the name or chapter {choice!r}. `list` shows them all.")
        chosen |= named
    return list(chosen.values())


@click.group(cls=Commands)
def main() -> None:
    """Set and mark homework with different numbers for each student."""


@main.command("list")
def list_families() -> None:
    """List the families of problem."""
    click.echo(f"Chapter  Marks  {'Family':23}Problem")
    for name, family in FAMILIES.items():
        marks = len(family.variant(b"").parts)
        click.echo(f"{family.chapter:7}{marks:7}  {name:23}{family.title}")


@main.command("set")
@click.argument("roster", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("families", nargs=-1, required=True)
@click.option("--title", required=True, help="Heads each sheet. A new title gives new numbers.")
@click.option("--into", required=True, type=click.Path(path_type=Path), help="A new folder.")
@click.option(
    "--secret",
    prompt=True,
    hide_input=True,
    envvar="HOMEWORK_SECRET",
    help="Asked for, unless it is given here or in HOMEWORK_SECRET.",
)
@click.option("--encoding", default="utf-8-sig", help="The roster's, if it is not UTF-8.")
def set_work(
    roster: Path, families: tuple[str, ...], title: str, into: Path, secret: str, encoding: str
) -> None:
    """Write a sheet for each student in ROSTER, a .csv or .xlsx file with ids and names.

    Each of FAMILIES is a name from `list`, or a chapter's number for all of its families.
    """
    chosen, students = choose(families), read_roster(roster, encoding)
    key = make_key(title, progress(students, "Drawing problems"), chosen, secret)
    key = write_key(key, into)
    for sheet in progress(key["sheets"], "Writing sheets"):
        pages.write(into / "sheets", "sheet.html", key["title"], sheet)
    click.echo(f"Sheets to hand out, one for each student: {len(students)}, in {into / 'sheets'}")
    click.echo(f"Keep {into / 'key.json'} to yourself. It holds the answers.")


@main.command("mark")
@click.argument("homework", type=FOLDER)
@click.argument("answers", type=FOLDER)
def mark_work(homework: Path, answers: Path) -> None:
    """Mark the files in the folder ANSWERS, against the folder HOMEWORK that `set` wrote."""
    key = read_key(homework)
    handed_in = collect(key, answers, progress(files_in(answers), "Reading files"))
    report, verdicts = [note for _, note in handed_in.notes], []
    for sheet in progress(key["sheets"], "Marking"):
        typed = handed_in.answers.get(sheet["id"])
        verdicts.append(judged := marking.mark(sheet, typed))
        if typed is None:
            report.append(f"Missing: no usable file from {sheet['name']!r}, id {sheet['id']!r}.")
        shown = {"verdicts": judged, "missing": typed is None}
        pages.write(homework / "feedback", "feedback.html", key["title"], sheet, **shown)
    marking.write_marks(homework, list(marking.table(key, handed_in, verdicts)))
    report.append(f"Marked {len(handed_in.answers)} of {len(key['sheets'])} students.")
    (homework / "report.txt").write_text("\n".join(report) + "\n", "utf-8")
    click.echo("\n".join(report))
    click.echo(f"See marks.xlsx, marks.csv, report.txt and feedback/ in {homework}")


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a name that a console cannot show
    main(prog_name="python -m homework")
