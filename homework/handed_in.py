"""Read the files that a class handed in, and decide which one counts for each student."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from homework.key import Key, Sheet, words
from homework.problems import size
from homework.refusal import Refusal
from homework.typed import read

FORMAT, VERSION = "kktbook-homework-answers", 1
LARGEST = 100_000  # bytes; a sheet with every family, and every box full, saves under 20,000
SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")
MISTAKEN = {
    ".html": "is a web page. The file to hand in is the one that 'Save my answers' makes",
    ".zip": "is an archive. Unpack it here, and mark again",
}
Answers = dict[str, list[list[str]]]  # for each family and each of its parts, the typed entries


@dataclass(frozen=True)
class AnswerFile:
    student: str
    code: str
    saved: datetime
    answers: Answers


@dataclass
class HandedIn:
    answers: dict[str, Answers] = field(default_factory=dict)  # by student id
    notes: list[tuple[list[str], str]] = field(default_factory=list)  # with the ids concerned


def read_answer_file(path: Path) -> AnswerFile:
    if path.is_symlink() or not path.is_file():
        raise Refusal("is a link or a device, not a file")
    if cause := MISTAKEN.get(path.suffix.lower()):
        raise Refusal(cause)
    if path.stat().st_size > LARGEST:
        raise Refusal(f"is too large for an answer file, at over {LARGEST:,} bytes")
    try:
        data = json.loads(path.read_bytes(), parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise Refusal("is damaged, or is not the .json file that a sheet saves") from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Refusal("is not an answer file")
    if read(str(data.get("version"))) != VERSION:
        raise Refusal(f"is not in version {VERSION} of the answer file's format")
    match data:
        case {"student": str(who), "sheet": str(code), "saved": str(saved), "answers": dict(typed)}:
            try:
                time = datetime.fromisoformat(saved)
            except ValueError as error:
                raise Refusal("is damaged: the time at which it was saved is unreadable") from error
            return AnswerFile(who, code, time.replace(tzinfo=time.tzinfo or UTC), typed)
    raise Refusal("is damaged: it lacks the student, the sheet, the time or the answers")


def _shape(value: object, depth: int) -> object:
    if depth and isinstance(value, list):
        return [_shape(item, depth - 1) for item in value]
    return type(value)


def _check_owner(file: AnswerFile, owner: Sheet, place: str, sheets: list[Sheet]) -> None:
    if file.student != owner["id"]:
        raise Refusal(f"was saved from the sheet of {owner['name']}, but carries another id")
    # A course site files an upload under its sender's name, round the name that the sheet gave it.
    senders = _named(place.replace(owner["file"], ""), sheets)
    if senders and not any(sender is owner for sender in senders):
        raise Refusal(f"is filed under {senders[0]['name']}, but is the work of {owner['name']}")
    boxes = {
        problem["family"]: [[str] * size(part) for part in problem["parts"]]
        for problem in owner["problems"]
    }
    if {family: _shape(parts, 2) for family, parts in file.answers.items()} != boxes:
        raise Refusal("is damaged: its answers do not match the boxes of its sheet")


def _named(place: str, sheets: list[Sheet]) -> list[Sheet]:
    """The students whose name or id is in a path."""
    place = f"-{place}-"
    return [s for s in sheets if any(form in place for form in _forms(s["name"], s["id"]))]


@cache
def _forms(name: str, identity: str) -> list[str]:
    """A name with any of its words first, with and without spaces, and an id unless it is short."""
    parts = words(name).split("-")
    forms = [gap.join(parts[k:] + parts[:k]) for k in range(len(parts)) for gap in ("-", "")]
    return [f"-{form}-" for form in forms + [words(identity)] * (len(identity) >= 4)]


def files_in(folder: Path) -> list[Path]:
    """Every file at any depth, but for the hidden ones that operating systems leave."""
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    shown = (path for path in found if path.name not in SYSTEM_FILES and path.name[:2] != "._")
    return sorted(shown, key=Path.as_posix)


def collect(key: Key, folder: Path, paths: Iterable[Path]) -> HandedIn:
    sheets, result = key["sheets"], HandedIn()
    by_code = {sheet["code"]: sheet for sheet in sheets}
    usable: dict[str, list[tuple[str, AnswerFile]]] = defaultdict(list)
    for path in paths:
        name = path.relative_to(folder).as_posix()
        try:
            file = read_answer_file(path)
            if not (owner := by_code.get(file.code)):
                raise Refusal("was saved from a sheet that is not part of this homework")
            _check_owner(file, owner, words(name), sheets)
            usable[owner["id"]].append((name, file))
        except (Refusal, OSError) as error:
            cause = f"cannot be read ({error.strerror})" if isinstance(error, OSError) else error
            concerned = [sheet["id"] for sheet in _named(words(name), sheets)]
            result.notes.append((concerned, f"{name!r} {cause}. It was not marked."))
    for student, files in usable.items():
        name, latest = max(files, key=lambda each: each[1].saved)
        result.answers[student] = latest.answers
        for other, file in files:
            if file is not latest:
                kind = "the same" if file.answers == latest.answers else "other"
                note = f"{other!r} is a duplicate, with {kind} answers."
                result.notes.append(([student], f"{note} The latest, {name!r}, was marked."))
    return result
