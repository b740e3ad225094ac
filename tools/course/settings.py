"""Read a course's settings, and name the cause of any fault in them."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.course.book import Book

KEYS = ("title", "chapters", "withhold", "pages", "without", "address", "full_book", "problem_sets")
OPTIONAL = ("preface", "practice", "cheat-sheet", "notations", "glossary", "package")
FRONT = "book/this-course"


class SettingsError(Exception):
    pass


@dataclass
class Course:
    """Chapters and exercises are given by their numbers, and pages by names like "book/duality"."""

    title: str
    chapters: list[str]
    omitted: list[str]
    withheld: list[str]
    problem_sets: dict[str, list[str]]
    pages: dict[str, Path]
    address: str
    full_book: str


def nearest(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), 1)
    return f" Did you mean {close[0]}?" if close else ""


def slug(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words.lower()).strip("-")


def items(key: str, value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not all(type(item) in (int, str) for item in values):
        raise SettingsError(f"{key} must be a list of numbers or quoted names, not {value!r}.")
    return list(dict.fromkeys(str(item).strip() for item in values))


def web_address(key: str, value: Any) -> str:
    if value and not re.fullmatch(r"https?://[\w.:~%+@/-]+", str(value)):
        raise SettingsError(f"{key} must be a site's address, such as https://example.org/book.")
    return re.sub(r"(/book)?/index\.html$|/+$", "", value or "")


def read_chapters(book: Book, value: Any) -> list[str]:
    chosen = list(book.chapters) if value == "all" else items("chapters", value)
    if not chosen:
        raise SettingsError("chapters is missing or empty. Write, say, chapters = [1, 2, 3].")
    if unknown := [number for number in chosen if number not in book.chapters]:
        last = len(book.chapters)
        raise SettingsError(f"chapters has {unknown[0]}, but the book's are numbered 1 to {last}.")
    return sorted(chosen, key=int)


def exercise(book: Book, chapters: list[str], key: str, name: str) -> str:
    """Return the number of the exercise with this number or label, which must be in the course."""
    number = next((n for n, label in book.exercises.items() if name in (n, label)), name)
    chapter = number.partition(".")[0]
    if chapter in book.chapters and chapter not in chapters:
        raise SettingsError(f"{key} has {name}, but Chapter {chapter} is not among the chapters.")
    if number not in book.exercises:
        there = book.exercises_of(chapter)
        advice = nearest(name, book.exercises.values())
        advice = f" Chapter {chapter} has {there[0]} to {there[-1]}." if there else advice
        raise SettingsError(f"{key} has {name}, which is not an exercise.{advice}")
    return number


def read_sets(book: Book, chapters: list[str], table: Any) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise SettingsError('write [problem_sets], and under it lines like "Week 1" = [1.2, 2.3].')
    sets: dict[str, list[str]] = {}
    for name, value in table.items():
        if name in KEYS:
            raise SettingsError(f"{name} stands under [problem_sets]. Move it above that line.")
        if slug(name) in {"", *map(slug, sets)}:
            raise SettingsError(f'the problem set "{name}" needs a name unlike the others.')
        key = f'the problem set "{name}"'
        sets[name] = [exercise(book, chapters, key, item) for item in items(key, value)]
        if not sets[name]:
            raise SettingsError(f"{key} has no exercises.")
    return sets


def read_withheld(book: Book, chapters: list[str], sets: dict, value: Any) -> list[str]:
    groups = {chapter: book.exercises_of(chapter) for chapter in chapters}
    groups["all"] = [number for group in groups.values() for number in group]
    found: set[str] = set()
    for name in items("withhold", value):
        if name in groups or name in sets:
            found.update(groups.get(name, []), sets.get(name, []))
        elif advice := nearest(name, sets):
            raise SettingsError(f"withhold has {name}, which is not a problem set.{advice}")
        else:
            found.add(exercise(book, chapters, "withhold", name))
    return [number for number in book.exercises if number in found]


def read_pages(book: Book, folder: Path, value: Any) -> dict[str, Path]:
    taken = {FRONT, book.toc["root"], "book/workbook", *book.unnumbered, *book.chapters.values()}
    pages: dict[str, Path] = {}
    for name in items("pages", value):
        file = (folder / Path(name).expanduser()).resolve()
        if not file.is_file():
            raise SettingsError(f"pages has {name}, but there is no file {file}.")
        try:
            text = file.read_text("utf-8-sig") if file.suffix.lower() == ".md" else None
        except UnicodeDecodeError:
            text = None
        if text is None:
            raise SettingsError(f"{name} must be Markdown, saved as UTF-8 with the ending .md.")
        if not re.search(r"^# +\S", text, re.MULTILINE):
            raise SettingsError(f"{name} needs a title: a line such as '# Syllabus'.")
        page = f"book/{slug(file.stem) or 'page'}"
        if page in taken or page in pages:
            raise SettingsError(f"{name} has the name of another page. Rename the file.")
        pages[page] = file
    return pages


def read_omitted(book: Book, chapters: list[str], value: Any) -> list[str]:
    without = items("without", value)
    if unknown := [name for name in without if name not in OPTIONAL]:
        raise SettingsError(f"without has {unknown[0]}, but takes only {', '.join(OPTIONAL)}.")
    names = {f"book/{name}" for name in [*without, "instructors"]}
    omitted = [page for number, page in book.chapters.items() if number not in chapters]
    return omitted + [page for page in book.unnumbered if page in names]


def read_settings(path: Path, book: Book) -> Course:
    try:
        text = path.read_text("utf-8-sig").replace("\xa0", " ")  # as copied from a web page
        # As a number, Exercise 15.10 would be Exercise 15.1.
        given = tomllib.loads(text + "\n", parse_float=str)
    except OSError as error:
        raise SettingsError(f"cannot read it: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SettingsError("save it as plain text, in UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        advice = 'Each setting is name = value, given once, with words in "straight quotes".'
        raise SettingsError(f"{error}. {advice}") from error
    if unknown := [key for key in given if key not in KEYS]:
        advice = nearest(unknown[0], KEYS) or f" They are {', '.join(KEYS)}."
        raise SettingsError(f"{unknown[0]} is not one of the settings.{advice}")
    title = given.get("title")
    if not isinstance(title, str) or not title.strip():
        raise SettingsError('the course needs a title, such as title = "Optimisation 201".')
    chapters = read_chapters(book, given.get("chapters", []))
    sets = read_sets(book, chapters, given.get("problem_sets", {}))
    return Course(
        title=" ".join(title.split()),
        chapters=chapters,
        omitted=read_omitted(book, chapters, given.get("without", [])),
        withheld=read_withheld(book, chapters, sets, given.get("withhold", [])),
        problem_sets=sets,
        pages=read_pages(book, path.parent, given.get("pages", [])),
        address=web_address("address", given.get("address")),
        full_book=web_address("full_book", given.get("full_book")),
    )
