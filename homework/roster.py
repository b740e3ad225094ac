"""Read a class list, as a spreadsheet saves it or a course site exports it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from openpyxl import load_workbook

from homework.refusal import Refusal

# Headings in lower case, without spaces or punctuation. The earlier of two is preferred.
HEADINGS = {
    "id": (
        *("studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "id", "userid"),
        *("username", "email", "emailaddress", "identifier"),
    ),
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "familyname", "surname"),
}
INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
NOBODY = [("", ""), ("", "Points Possible")]  # Canvas puts such rows under the headings
NO_HEADINGS = "no row has the headings 'id' and 'name'. Put them above those two columns."
Rows = Iterator[tuple[int, list[str]]]


class Student(NamedTuple):
    id: str
    name: str


def tidy(text: str) -> str:
    """The same text, however its accents and spaces were typed."""
    return " ".join(INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def _text_rows(text: str, delimiter: str) -> Rows:
    """Each row, with the number of its first line."""
    # Unless it is strict, the reader lets a stray quotation mark swallow the students below it.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, [tidy(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"line {line} has a quotation mark out of place ({error}).") from error


def _shown(cell: Any) -> str:
    """A cell as Excel shows it. The format 000 shows the number 7 as 007."""
    text = "" if cell.value is None else tidy(str(cell.value))
    padded = isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format)
    return text.zfill(len(cell.number_format)) if padded else text


def _columns(row: list[str]) -> tuple[list[int], list[int]]:
    """The columns that these headings offer for the id, best first, and those of the name."""
    plain = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row]
    at = {
        role: [plain.index(word) for word in words if word in plain]
        for role, words in HEADINGS.items()
    }
    in_two = at["first"] and at["last"]
    return at["id"], [at["first"][0], at["last"][0]] if in_two else at["name"][:1]


def _headings(rows: Rows) -> list[str] | None:
    """Read as far as the row of headings."""
    return next((row for _, row in rows if all(_columns(row))), None)


def _fault(student: Student, earlier: dict[str, int]) -> str | None:
    if not student.id or not any(letter.isalpha() for letter in student.name):
        return "a student needs an id and a name. Complete the row, or delete it"
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id, re.IGNORECASE):
        return "a spreadsheet has rounded the id. Format its column as text, and enter it again"
    if line := earlier.get(student.id.casefold()):
        return f"line {line} has the same id"
    return None


def _students(rows: Rows, headings: list[str]) -> list[Student]:
    # Headings are repeated where two lists were pasted together.
    listed = [(line, row + [""] * len(headings)) for line, row in rows if row != headings]
    ids, names = _columns(headings)
    # A course site exports a column of student numbers even if it knows none.
    column = next((i for i in ids if any(row[i] for _, row in listed)), ids[0])
    students = []
    earlier: dict[str, int] = {}
    for line, row in listed:
        if any(row[len(headings) :]):
            raise Refusal(
                f"line {line} has more cells than there are headings. "
                "Put a name that contains a comma in double quotes."
            )
        identity = re.sub(r"^(\d+)[.,]0+$", r"\1", row[column])  # a column formatted with decimals
        student = Student(identity, tidy(" ".join(row[i] for i in names)))
        if student in NOBODY:
            continue
        if fault := _fault(student, earlier):
            raise Refusal(f"line {line} has id {identity!r} and name {student.name!r}: {fault}.")
        earlier[student.id.casefold()] = line
        students.append(student)
    if not students:
        raise Refusal("there are no students under the headings.")
    return students


def _from_text(text: str) -> list[Student]:
    for delimiter in ",;\t|":
        rows, headings = _text_rows(text, delimiter), None
        with suppress(Refusal):  # a wrong delimiter makes good quotation marks look wrong
            headings = _headings(rows)
        if headings:
            return _students(rows, headings)
    raise Refusal(NO_HEADINGS)


def _from_workbook(path: Path) -> list[Student]:
    try:
        sheets = load_workbook(path, data_only=True).worksheets
    except (BadZipFile, KeyError) as error:
        raise Refusal("it is damaged, or has a password. Save a copy that has none.") from error
    lists = {}
    for sheet in sheets:
        rows = enumerate(([_shown(cell) for cell in row] for row in sheet.rows), 1)
        if headings := _headings(rows):
            lists[sheet.title] = rows, headings
    if len(lists) > 1:
        titles = " and ".join(map(repr, lists))
        raise Refusal(f"the sheets {titles} each list students. Save your class in its own file.")
    if not lists:
        raise Refusal(NO_HEADINGS)
    return _students(*lists.popitem()[1])


def read_roster(path: Path, encoding: str = "utf-8-sig") -> list[Student]:
    try:
        if path.suffix.lower() == ".xlsx":
            return _from_workbook(path)
        return _from_text(path.read_text(encoding))
    except UnicodeError as error:
        raise Refusal(
            f"{path} is not {encoding.removesuffix('-sig')} text. Save it as 'CSV UTF-8' or .xlsx, "
            "or name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except (Refusal, LookupError) as error:
        raise Refusal(f"{path}: {error}") from error
