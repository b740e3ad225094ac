"""Setting and marking, through the commands that a lecturer types."""

import os
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from homework import pages
from homework.families import FAMILIES
from tests.contents import ROOT
from tests.homework.lecturer import ROSTER, SECRET, Course, run


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def statements(course, into):
    return {s["id"]: [p["statement"] for p in s["problems"]] for s in course.sheets(into)}


def test_list_names_every_family():
    assert [line.split()[2] for line in run("list").output.splitlines()[1:]] == list(FAMILIES)


def test_another_process_writes_the_same_bytes_and_shows_progress(course):
    course.set(*range(1, 13), roster=ROSTER.replace("Student One", "Élève Un"))
    command = [sys.executable, "-m", "homework", "set", course.folder / "roster.csv"]
    command += [*map(str, range(1, 13)), "--title", "Week 1", "--into", course.folder / "again"]
    settings = os.environ | {"HOMEWORK_SECRET": SECRET, "PYTHONHASHSEED": "1"}
    settings |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, check=True)
    assert b"3 of 3" in done.stderr
    assert contents(course.folder / "again") == contents(course.folder / "set")


def test_numbers_depend_on_the_secret_title_and_id_but_not_on_classmates(course):
    course.set()
    first = statements(course, "set")
    assert len({str(each) for each in first.values()}) == 3
    course.set(roster="id,name\nlate,Student Four\ns002,Renamed\n", into="late")
    assert statements(course, "late")["s002"] == first["s002"]
    for into, change in {"a": {"secret": SECRET + "!"}, "b": {"title": "Week 2"}}.items():
        course.set(into=into, **change)
        assert all(statements(course, into)[who] != first[who] for who in first)


def test_a_key_can_grow_but_is_never_lost(course):
    course.set()
    assert course.set(roster=ROSTER + "s004,Student Four\n").exit_code == 0
    before = contents(course.folder / "set")
    assert "another secret" in course.set(secret=SECRET + "!").output
    assert "list of families" in course.set("two-walls").output
    assert "none of these ids" in course.set(roster="id,name\nx,Another Class\n").output
    assert contents(course.folder / "set") == before


def test_a_later_roster_may_drop_add_and_rename_students(course):
    course.set()
    for student in (0, 1):
        course.hand_in(f"{student}.json", course.right_file(student))
    course.set(roster="id,name\ns002,New Name\ns003,Student Three\ns004,Student Four\n")
    assert [(row["name"], row["marks"]) for row in course.mark()[0]] == [
        ("New Name", "6"),
        ("Student Three", ""),
        ("Student Four", ""),
        ("Student One", "6"),
    ]
    assert len(list((course.folder / "set" / "sheets").iterdir())) == 4


def test_the_workbook_of_marks_keeps_ids_and_names_as_they_were(course):
    course.set(roster="id,name\n007,=SUM(A1)\n123456789012345678,Élève Un\n")
    course.hand_in("one.json", course.right_file(0))
    course.mark()
    sheet = load_workbook(course.folder / "set" / "marks.xlsx", data_only=True).active
    assert list(sheet.iter_rows(min_row=2, max_col=7, values_only=True)) == [
        ("007", "=SUM(A1)", "marked", 6, 6, 3, 3),
        ("123456789012345678", "Élève Un", "missing", None, 6, None, None),
    ]


def test_what_cannot_be_set_is_refused_before_anything_is_written(course):
    assert "'13'" in course.set("13").output
    assert "at least 16 characters" in course.set(secret="secret").output
    assert "holds other files" in course.set(into=".").output
    assert [path.name for path in course.folder.iterdir()] == ["roster.csv"]
    assert "There is no" in run("mark", course.folder, course.folder).output


def test_a_sheet_is_the_same_whatever_the_answers_are(course):
    course.set(*range(1, 13))
    sheet = course.sheets()[0]
    for problem in sheet["problems"]:
        problem["solution"] = ""
        for part in problem["parts"]:
            part.update(right=[[["0"] * len(part["right"][0][0])] * 2], mistakes=[])
    pages.write(course.folder, "sheet.html", "Week 1", sheet)
    assert (course.folder / course.page(0).name).read_bytes() == course.page(0).read_bytes()
    assert all(SECRET.encode() not in file for file in contents(course.folder / "set").values())


def test_partial_credit_and_feedback(course):
    course.set()
    course.hand_in("one.json", course.right_file(0))
    file = course.right_file(1)
    walls = file["answers"]["two-walls"]
    walls[0][1], walls[1] = "99", [f"-{number}" for number in walls[1]]
    file["answers"]["flat-edge"][2] = ["<b>\ud800"]
    file["answers"]["flat-edge"][0] = course.sheets()[1]["problems"][1]["parts"][0]["right"][0][1]
    course.hand_in("two.json", file)
    rows, report = course.mark()
    assert [list(row.values())[:7] for row in rows] == [
        ["s001", "Student One", "marked", "6", "6", "3", "3"],
        ["s002", "Student Two", "marked", "3", "6", "1", "2"],
        ["s003", "Student Three", "missing", "", "6", "", ""],
    ]
    assert "Missing: no usable file from 'Student Three'" in report
    feedback = BeautifulSoup(course.page(1, "feedback").read_bytes(), "lxml").main.get_text()
    for words in ("3 of 6 marks", "Entry 2 is wrong", "never negative", "<b>", "Suppose that"):
        assert words in feedback


def test_each_box_counts_on_its_own(course):
    course.set()
    for family, parts in course.right_file(0)["answers"].items():
        for i, j in ((i, j) for i, part in enumerate(parts) for j in range(len(part))):
            file = course.right_file(0)
            file["answers"][family][i][j] = ("", "77", "x")[(i + j) % 3]
            course.hand_in("one.json", file)
            assert course.mark()[0][0]["marks"] == "5"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (b"", "is damaged"),
        (b'{"format": "kktbook-homework-ans', "is damaged"),
        (b"%PDF\xff\xfe", "is damaged"),
        (b"[" * 50_000, "is damaged"),
        (b" " * 100_001, "is too large"),
        (b"[1]", "is not an answer file"),
        ({"version": 2}, "is not in version 1"),
        ({"saved": "today"}, "is damaged"),
        ({"answers": None}, "is damaged"),
        ({"answers": {"two-walls": [["1"]]}}, "is damaged: its answers do not match"),
        ({"sheet": "0" * 20}, "was saved from a sheet that is not part of this homework"),
        ({"student": "s003"}, "was saved from the sheet of Student Two, but carries another id"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_reported_and_stops_nothing(course, change, cause):
    course.set()
    course.hand_in("s001.json", course.right_file(0))
    course.hand_in(
        "s002.json", change if isinstance(change, bytes) else course.right_file(1) | change
    )
    rows, report = course.mark()
    assert [row["marks"] for row in rows] == ["6", "", ""]
    assert f"'s002.json' {cause}" in report
    assert cause in rows[1]["notes"]


def test_a_sheet_or_an_archive_that_is_handed_in_is_called_so(course):
    course.set()
    course.hand_in("s001.html", course.page(0).read_bytes())
    course.hand_in("submissions.ZIP", b"PK")
    rows, report = course.mark()
    assert "'Save my answers'" in rows[0]["notes"]
    assert "'submissions.ZIP' is an archive" in report


def test_a_link_is_not_followed(course):
    course.set()
    course.hand_in(".DS_Store", b"")
    (course.folder / "in" / "link.json").symlink_to(course.folder / "roster.csv")
    report = course.mark()[1]
    assert "'link.json' is a link" in report
    assert "DS_Store" not in report


def test_the_latest_of_two_files_counts(course):
    course.set()
    early = course.right_file(0) | {"saved": "2027-01-03T09:00:00.000Z"}
    early["answers"]["flat-edge"][2] = [""]
    for name, file in {"a.json": early, "b.json": course.right_file(0), "c.json": early}.items():
        course.hand_in(name, file)
    rows, report = course.mark()
    assert rows[0]["marks"] == "6"
    assert report.count("duplicate, with other answers. The latest, 'b.json', was marked") == 2


def test_a_classmates_file_earns_nothing_and_costs_its_owner_nothing(course):
    course.set()
    name = f"{course.sheets()[0]['file']}.json"
    course.hand_in(f"Student One_17_file/{name}", course.right_file(0))
    course.hand_in(f"Student Two_18_file/{name}", course.right_file(0))
    rows, report = course.mark()
    assert [row["marks"] for row in rows] == ["6", "", ""]
    assert "is filed under Student Two, but is the work of Student One" in report


@pytest.mark.parametrize("sender", ["Two, Student_18/", "twostudent_18_77_"])
def test_a_sender_is_known_by_a_name_written_surname_first(course, sender):
    course.set()
    later = course.right_file(0) | {"saved": "2027-01-05T09:00:00.000Z"}
    later["answers"]["flat-edge"][2] = [""]
    course.hand_in("one.json", course.right_file(0))
    course.hand_in(f"{sender}answers.json", later)
    assert [row["marks"] for row in course.mark()[0]] == ["6", "", ""]


def test_a_course_sites_own_number_may_be_a_classmates_id(course):
    course.set(roster="id,name\n1001,Student One\n1002,Student Two\n")
    course.hand_in(f"onestudent_1002_77_{course.sheets()[0]['file']}.json", course.right_file(0))
    assert [row["marks"] for row in course.mark()[0]] == ["6", ""]


def test_names_stay_text(course):
    names = ["=SUM(A1)", "</script><i>x", "../../x", "{{ x }} $x$", "学生", "a;@b", "x" * 300]
    roster = "id,name\n" + "".join(f"-{'.' * i},{name}\n" for i, name in enumerate(names))
    course.set(roster=roster, title="<u>1</u>")
    assert len(list((course.folder / "set" / "sheets").iterdir())) == len(names)
    for i, name in enumerate(names):
        page = BeautifulSoup(course.page(i).read_bytes(), "lxml")
        assert (page.bdi.string, page.h1.string) == (name, "<u>1</u>")
    rows = course.mark()[0]
    assert [row["name"] for row in rows] == ["'=SUM(A1)", *names[1:5], "a;'@b", names[6]]
    assert rows[0]["id"] == "'-"
