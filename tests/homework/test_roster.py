"""A roster gives the same class however it was saved, or a message that names the cause."""

import pytest
from openpyxl import Workbook

from homework.refusal import Refusal
from homework.roster import read_roster

CLASS = [("007", "Élève Un"), ("s2", "Student Two")]
SAME = {
    "plain": "id,name\n007,Élève Un\ns2,Student Two\n",
    "windows": "\ufeffid,name\r\n007,Élève Un\r\ns2,Student Two",
    "old mac": "id,name\r007,Élève Un\rs2,Student Two\r",
    "semicolons": "sep=;\nID;Name\n007;Élève Un\ns2;Student Two\n;\n",
    "tabs": "Name\tStudent ID\nÉlève Un\t007\nStudent Two\ts2\n",
    "title": 'Class list, spring\n\n,id,name,\n,007,"Élève\nUn",\n,,,\n,s2,Student Two,\n',
    "spaces": 'id , name\n 007, "E\u0301le\u0300ve\xa0Un "\ns2\u200b,Student  Two\n',
    "two names": "Surname,First name,Email,ID number\nUn,Élève,a,007\nTwo,Student,b,s2\n",
    "decimals": "id;name\n007,00;Élève Un\0\ns2;Student Two\n",
    "pasted": "id,name\n007,Élève Un\nid,name\ns2,Student Two\n",
    "canvas": (
        "Student,ID,SIS User ID,Section,Quiz (9)\n,,,,Manual Posting\n    Points Possible,,,,10\n"
        "Élève Un,007,a,A,9\nStudent Two,s2,b,A,\n"
    ),
    "moodle": (
        "First name,Last name,ID number,Institution,Email address\n"
        "Élève,Un,,,007\nStudent,Two,,,s2\n"
    ),
    "moodle's worksheet": "Identifier,Full name,Grade\n007,Élève Un,\ns2,Student Two,\n",
    "brightspace": "OrgDefinedId,Last Name,First Name\n007,Un,Élève\ns2,Two,Student\n",
}
REFUSED = {
    "line 3 .* line 2 has the same id": b"id,name\ns1,A\nS1,B\n",
    "line 2 .* needs an id and a name": b"id,name,email\n,A,a@x.org\ns2,B,b@x.org\n",
    "line 3 .* needs an id and a name": b"id,name\ns1,A\nTotal,1\n",
    "line 2 .* rounded the id": b"id,name\n1.23457E+11,A\n",
    "line 2 has more cells": b"id,name\ns1,One, Student\n",
    "line 2 .* quot": b'id,name\ns1,"Student One\ns2,Student Two\n',
    "no row has the headings": b"s1,Student One\n",
    "no students": b"id,name\n",
    "not utf-8 text. Save it as 'CSV UTF-8'": SAME["plain"].encode("cp1252"),
    "--encoding utf-16": SAME["plain"].encode("utf-16"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_class(tmp_path, form):
    (path := tmp_path / "roster.csv").write_bytes(SAME[form].encode())
    assert read_roster(path) == CLASS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(tmp_path, encoding):
    (path := tmp_path / "roster.csv").write_bytes(SAME["plain"].encode(encoding))
    assert read_roster(path, encoding) == CLASS


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(tmp_path, cause):
    (path := tmp_path / "roster.csv").write_bytes(REFUSED[cause])
    with pytest.raises(Refusal, match=cause):
        read_roster(path)


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A3"].number_format = "000"
    book.save(path)
    return path


def test_a_workbook_gives_what_excel_shows(tmp_path):
    rows = [["Spring"], ["ID", "Name"], [7, "Élève Un"], [], ["s2", "Student Two"], [10**12, "L"]]
    path = workbook(tmp_path / "Class.XLSX", Notes=[["Room 4"]], Class=rows)
    assert read_roster(path) == [*CLASS, ("1000000000000", "L")]


def test_a_workbook_that_cannot_be_used_is_refused_with_the_cause(tmp_path):
    path, rows = tmp_path / "class.xlsx", [["id", "name"], ["s1", "A"], ["s1", "B"]]
    for cause, sheets in {
        "line 3 .* line 2 has the same id": {"A": rows},
        "'A' and 'B' each list students": {"A": rows, "B": rows},
        "no row has the headings": {"A": rows[1:]},
    }.items():
        with pytest.raises(Refusal, match=cause):
            read_roster(workbook(path, **sheets))
    path.write_bytes(path.read_bytes()[:99])
    with pytest.raises(Refusal, match="damaged"):
        read_roster(path)
