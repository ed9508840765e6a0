"""A class's homework, from the roster to the marks."""

import csv
import json
import re
from datetime import datetime

import openpyxl
import pytest
from bs4 import BeautifulSoup

from olviz.cli import main
from olviz.course.homework.roster import read_roster

NAMES = ["Ann Lee", "=1+1", "../Zoë, <b>", "007", "key"]


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def save(file, table, encoding="utf-8", **dialect):
    with file.open("w", encoding=encoding, newline="") as opened:
        csv.writer(opened, **dialect).writerows(table)
    return file


def homework(folder, names, *options):
    roster = save(folder / "class.csv", [["student"], *([name] for name in names)])
    main(["homework", "--roster", str(roster), "-o", str(folder / "sheets"), *options])
    return folder / "sheets"


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    return homework(tmp_path_factory.mktemp("class"), NAMES)


@pytest.fixture
def right(sheets):
    """A header, and every right answer."""
    columns = ["student", "question", "answer"]
    return [columns, *([row[name] for name in columns] for row in rows(sheets / "key.csv"))]


def graded(sheets, answers):
    marks = answers.with_name("marks.csv")
    main(["grade", str(sheets / "key.csv"), str(answers), "-o", str(marks)])
    return rows(marks)


def lost(marks):
    return [int(row["total"]) - int(row["right"]) for row in marks]


def test_each_student_has_a_sheet_with_the_key_s_questions(sheets, right):
    files = sorted(sheets.glob("*.html"))
    names = ["001-Ann-Lee", "002-1-1", "003-Zoë-b", "004-007", "005-key"]
    assert [file.stem for file in files] == names
    pages = [BeautifulSoup(file.read_text("utf-8"), "html.parser").main for file in files]
    assert [page.h1.text for page in pages] == [f"Online learning by hand: {n}" for n in NAMES]
    assert len({page.section.parent.text.removeprefix(page.h1.text) for page in pages}) == 5
    labels = [cell.text for page in pages for cell in page.select(".steps tbody th")]
    assert labels == [question for _, question, _ in right[1:]]
    assert {cell.text for page in pages for cell in page.select(".steps td:last-child")} == {""}
    assert not any(page.a or re.search(r"seed|\d{8}", page.get_text(" ")) for page in pages)
    blank = [list(row.values()) for row in rows(sheets / "answers.csv")]
    assert blank == [[student, question, ""] for student, question, _ in right[1:]]


def test_the_same_roster_gives_other_numbers_and_never_replaces_a_key(tmp_path, sheets, right):
    again = homework(tmp_path, NAMES[:1])
    key = (again / "key.csv").read_bytes()
    answers = [row["answer"] for row in rows(again / "key.csv")]
    assert answers != [answer for *_, answer in right[1 : len(answers) + 1]]
    with pytest.raises(SystemExit, match=r"key\.csv already exists"):
        homework(tmp_path, ["Someone else"])
    assert (again / "key.csv").read_bytes() == key
    assert len(list(again.iterdir())) == 3


def test_exercises_can_be_chosen(tmp_path):
    with pytest.raises(SystemExit, match=r"no exercise “kit”\. There are: ogd, regret, kt"):
        homework(tmp_path, NAMES, "--exercises", "kit")
    key = rows(homework(tmp_path, ["Ann"], "--exercises", "kt") / "key.csv")
    assert [row["question"] for row in key] == ["A1", "A2", "A3"]


def test_the_blank_file_gives_every_student_a_row_of_zeros(sheets, tmp_path):
    answers = tmp_path / "answers.csv"
    answers.write_bytes((sheets / "answers.csv").read_bytes())
    marks = graded(sheets, answers)
    assert [row["student"] for row in marks] == ["Ann Lee", "'=1+1", *NAMES[2:]]
    assert {(row["right"], row["total"], row["A1"]) for row in marks} == {("0", "76", "0")}


def test_answers_are_read_as_a_german_spreadsheet_saves_them(sheets, right, tmp_path):
    retyped = {"Ann Lee": " ann  LEE", "'=1+1": "=1+1", "007": "7"}
    table = [["Homework 1"], [], ["Answer", "Student ", "QUESTION", ""]]
    for student, question, answer in right[1:]:
        german = answer.replace(", ", "; ").replace(".", ",")
        table += [[german, retyped.get(student, student), question.lower(), ""], ["", "", "", ""]]
    answers = save(tmp_path / "a.csv", table, "windows-1252", delimiter=";")
    assert lost(graded(sheets, answers)) == [0] * 5


def test_a_workbook_and_a_typed_file_without_quotes_are_read(sheets, right, tmp_path):
    book = openpyxl.Workbook()
    for row in right:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert lost(graded(sheets, tmp_path / "a.xlsx")) == [0] * 5
    book.active["C2"] = datetime(2026, 1, 4)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SystemExit, match=r"dates for answers: row 2 \(“2026-01-04"):
        graded(sheets, tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text("\n".join(map(",".join, right[:77])), "utf-8")
    assert lost(graded(sheets, tmp_path / "a.csv")) == [0, 76, 76, 76, 76]


@pytest.mark.parametrize("date", ["4-Jan", "Jan-04", "01. Apr", "1/4/2026", "04.01.26", "4-févr."])
def test_a_fraction_that_became_a_date_stops_the_marking(sheets, right, tmp_path, date):
    right[1][2] = date
    with pytest.raises(SystemExit, match=rf"dates for answers: row 2 \(“{date}”\).*as 0.25"):
        graded(sheets, save(tmp_path / "a.csv", right))
    assert not (tmp_path / "marks.csv").exists()


def test_slips_are_counted_and_strays_are_named(sheets, right, tmp_path, capsys):
    key = rows(sheets / "key.csv")
    for n, row in enumerate(key, 1):
        if row["question"] == "A2" and row["student"] != "key":  # the slope, with the wrong sign
            right[n][2] = str(json.loads(row["marking"])["slips"][0][1])
    right[3][2] = "no idea"
    right += [["Ann Lee", "A1", "999"], right[4], ["Bob", "A1", "1"], ["007", "Z9", "1"]]
    marks = graded(sheets, save(tmp_path / "a.csv", right))
    assert lost(marks) == [3, 1, 1, 1, 0]
    assert "A1 is answered more than once" in marks[0]["notes"]
    out, err = capsys.readouterr()
    assert out.splitlines()[:3] == [
        "5 students: 374 of 380 answers right, 0 missing.",
        "Most often wrong or missing, by number of students:",
        "    4  A2, A step of gradient descent: g",
    ]
    assert "Commonest slips, by number of students:\n    4  A2: That is −g." in out
    assert err.splitlines() == [
        "olviz: Row 384: the key has no student “Bob”, so none of theirs is marked.",
        "olviz: 007: Row 385: the key has no question “Z9”, so it is not marked.",
        "olviz: Ann Lee: Rows 2 and 382: A1 is answered more than once, and marked wrong.",
        "olviz: Ann Lee: Row 4: “no idea” for A3 is marked wrong. Give 2 numbers, to 3 "
        "significant digits.",
        "olviz: Ann Lee: Rows 5 and 383: A4 is answered more than once, and marked right.",
    ]


def test_a_changed_key_or_marks_in_its_place_are_refused(sheets, right, tmp_path):
    key, answers = str(sheets / "key.csv"), str(save(tmp_path / "a.csv", right))
    with pytest.raises(SystemExit, match=r"The marks would replace .*key\.csv"):
        main(["grade", key, answers, "-o", key])
    with pytest.raises(SystemExit, match=r"a\.csv needs a header row that has .*“marking”"):
        main(["grade", answers, key])
    first = rows(sheets / "key.csv")[0] | {"answer": "999"}
    changed = save(tmp_path / "key.csv", [first, first.values()])
    with pytest.raises(SystemExit, match="row 2: the answer “999” does not match its marking"):
        main(["grade", str(changed), answers])


@pytest.mark.parametrize(
    "content",
    [
        "student\nDoe, Zoë\nNA\n".encode(),
        'Class list\r\n\r\nid;Student\r\n1;Doe, Zoë\r\n;\r\n2;"NA"\r\n'.encode("windows-1252"),
        "\ufeffstudent\tid\rDoe, Zoë\t1\rNA\t2".encode("utf-16-le"),
        '\ufeffid, student,,\n1, "Doe, Zoë",,\n2, NA ,,\n'.encode(),
    ],
)
def test_a_roster_is_read_as_it_was_saved(tmp_path, content):
    (tmp_path / "class.csv").write_bytes(content)
    assert read_roster(tmp_path / "class.csv") == ["Doe, Zoë", "NA"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nAnn", "needs a header row that has “student”"),
        ("", "needs a header row"),
        ("student\n", "must have 1 to 1,000 students, not 0"),
        ("student\nAnn\nBo\nANN", "has “ANN” in rows 2 and 4"),
        ('student\n"Ann\nBo', r"row 2: 'Ann\\nBo' is not a name on one line"),
        ("student,id\nDoe, Zoë,1", "row 2 has more cells than the header"),
        ("student,id\nAnn,1\n,2", "row 3 has no student"),
    ],
)
def test_a_bad_roster_gets_its_message(tmp_path, text, message):
    (tmp_path / "class.csv").write_text(text, "utf-8")
    with pytest.raises(SystemExit, match=message):
        main(["homework", "--roster", str(tmp_path / "class.csv"), "-o", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()
