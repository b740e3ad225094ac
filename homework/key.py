"""The instructor's key: every student's problems, with their answers and worked solutions."""

import hashlib
import hmac
import json
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypedDict

from homework.problems import Family, Part
from homework.refusal import Refusal
from homework.roster import Student, tidy

FORMAT, VERSION = "kktbook-homework-key", 1
SHORTEST_SECRET = 16


class Problem(TypedDict):
    family: str
    title: str
    chapter: int
    statement: str
    parts: list[Part]
    solution: str


class Sheet(TypedDict):
    id: str
    name: str
    code: str  # ties an answer file to this student and these numbers
    file: str  # the name of the student's files, without an extension
    problems: list[Problem]


class Key(TypedDict):
    format: str
    version: int
    title: str
    sheets: list[Sheet]


@cache
def words(text: str) -> str:
    """The letters and digits of any script, with a hyphen for each run of anything else."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in tidy(text).lower())
    return "-".join("".join(kept).split())


def _sheet(student: Student, families: list[Family], master: bytes) -> Sheet:
    def signed(*message: object) -> bytes:
        return hmac.digest(master, json.dumps([student.id, *message]).encode(), "sha256")

    variants = [family.variant(signed("seed")) for family in families]
    problems = [
        Problem(
            family=family.name,
            title=family.title,
            chapter=family.chapter,
            statement=variant.statement,
            parts=variant.parts,
            solution=variant.solution,
        )
        for family, variant in zip(families, variants, strict=True)
    ]
    # The last six digits keep apart the files of students whose names differ only in punctuation.
    file = words(f"{words(f'{student.id} {student.name}')[:50]} {signed('file').hex()[:6]}")
    code = signed("code", *(variant.asked for variant in variants)).hex()[:20]
    return Sheet(id=student.id, name=student.name, code=code, file=file, problems=problems)


def make_key(title: str, students: Iterable[Student], families: list[Family], secret: str) -> Key:
    """A student's numbers depend on the secret, the title, their id and the family alone."""
    title, secret = tidy(title), tidy(secret)
    if len(secret) < SHORTEST_SECRET:
        raise Refusal(f"The secret needs at least {SHORTEST_SECRET} characters. Use several words.")
    # A slow hash, so that trying likely secrets against a sheet is slow too.
    master = hashlib.pbkdf2_hmac("sha256", secret.encode(), title.encode(), 200_000)
    sheets = [_sheet(student, families, master) for student in students]
    return Key(format=FORMAT, version=VERSION, title=title, sheets=sheets)


def read_key(folder: Path) -> Key:
    path = folder / "key.json"
    try:
        key = json.loads(path.read_bytes())
        if (key["format"], key["version"]) != (FORMAT, VERSION):
            raise Refusal(f"{path} is not a homework key of version {VERSION}.")
    except FileNotFoundError as error:
        raise Refusal(f"There is no {path}. Name the folder that `set` wrote.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise Refusal(f"{path} is damaged. Repeat `set`, into a new folder.") from error
    return key


def _joined(old: Key, new: Key, folder: Path) -> Key:
    """Every sheet that was handed out can still be marked, even if its student left the roster."""
    earlier = {sheet["id"]: sheet for sheet in old["sheets"]}
    stayed = [
        (sheet, earlier.pop(sheet["id"])) for sheet in new["sheets"] if sheet["id"] in earlier
    ]
    if not stayed or any(sheet["code"] != before["code"] for sheet, before in stayed):
        cause = "another secret, title or list of families" if stayed else "none of these ids"
        raise Refusal(f"{folder} holds homework with {cause}. Choose another folder.")
    for sheet, before in stayed:
        sheet["file"] = before["file"]  # a corrected name must not give a second sheet
    return new | {"sheets": [*new["sheets"], *earlier.values()]}


def write_key(key: Key, folder: Path) -> Key:
    """Write the key, joined to any that the folder has, and return what was written."""
    if (folder / "key.json").exists():
        key = _joined(read_key(folder), key, folder)
    elif folder.exists() and any(folder.iterdir()):
        raise Refusal(f"{folder} holds other files. Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_bytes(b"*\n")  # names and answers must not reach a repository
    (folder / "key.json").write_bytes(json.dumps(key).encode())
    return key
