"""Marking a class's answers against its key."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from olviz.course.exercises.answers import Mark
from olviz.course.homework.key import Entry, read_key
from olviz.course.homework.spreadsheet import Row, identity, read_columns
from olviz.errors import InputError
from olviz.streams.writing import table_csv
from olviz.wording import counted

_MONTH = (
    r"(jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[iy]|ju[nli]|a[uog]|sep|o[ck]t|nov|d[eéi][cz])\w*"
)
# The last form is Chinese or Japanese: a number, the sign for month, a number, the sign for day.
_DATE = re.compile(
    rf"\d+\W+{_MONTH}.*|{_MONTH}\W+\d.*|\d+([-/.])\d+\3\d+\b.*|\d+\u6708\d+\u65e5", re.I
)
"""What a spreadsheet makes of 1/4. It could as well have been 4/1, so it cannot be marked."""
_SHOWN = 5
RIGHT, MISSING = Mark("right"), Mark("wrong", "It is missing.")
Note: TypeAlias = tuple[str, str]
"""What the lecturer should look at: a student of the key or else "", and a sentence."""


@dataclass(frozen=True)
class Grades:
    """Each entry of the key with its mark."""

    marked: Sequence[tuple[Entry, Mark]]
    notes: Sequence[Note]

    def csv(self) -> bytes:
        """A row for each student: the totals, 1 or 0 for each question, and any notes."""
        points: dict[str, dict[str, int]] = defaultdict(dict)
        for entry, mark in self.marked:
            points[entry.student][entry.question] = int(mark == RIGHT)
        columns: dict[str, Any] = {
            "student": list(points),
            "right": [sum(own.values()) for own in points.values()],
            "total": [len(own) for own in points.values()],
        }
        for question in dict.fromkeys(entry.question for entry, _ in self.marked):
            columns[question] = [own.get(question) for own in points.values()]
        notes = [" ".join(note for whose, note in self.notes if whose == name) for name in points]
        return table_csv(columns | {"notes": notes})

    def summary(self) -> str:
        """The questions that most students got wrong, and the slips that most of them made."""
        wrong = Counter(f"{e.question}, {e.topic}" for e, mark in self.marked if mark != RIGHT)
        made = [(e.question, mark) for e, mark in self.marked if mark.verdict == "slip"]
        slips = Counter(f"{question}: {mark.sentence}" for question, mark in made)
        students = counted(len({entry.student for entry, _ in self.marked}), "student")
        marks = [mark for _, mark in self.marked]
        right, missing = marks.count(RIGHT), marks.count(MISSING)
        lines = [f"{students}: {right:,} of {len(marks):,} answers right, {missing:,} missing."]
        for heading, counts in (("Most often wrong or missing", wrong), ("Commonest slips", slips)):
            if counts:
                lines.append(f"{heading}, by number of students:")
                lines += [f"{count:5}  {words}" for words, count in counts.most_common(_SHOWN)]
        return "\n".join(lines)


def grade(key: Path, answers: Path) -> Grades:
    """Mark every question of the key. Raise InputError if an answer has become a date."""
    entries = read_key(key)
    given, notes = _matched(read_columns(answers, ["student", "question", "answer"]), entries)
    marked, dates = [], []
    for entry in entries:
        rows = given[identity(entry.student), identity(entry.question)]
        marks = []
        for line, (_, _, text) in rows:
            marks.append(mark := entry.answer.mark(text))
            if mark.verdict == "unreadable" and _DATE.fullmatch(text):
                dates.append(f"row {line} (“{text}”)")
            elif mark.verdict == "unreadable":
                note = f"Row {line}: “{text[:40]}” for {entry.question} is marked wrong."
                notes.append((entry.student, f"{note} {mark.sentence}"))
        # A doubled answer earns its point only if every copy is right.
        worst = min(marks, key=lambda mark: mark == RIGHT, default=MISSING)
        marked.append((entry, worst))
        if len(rows) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            outcome = "right" if worst == RIGHT else "wrong"
            note = f"{entry.question} is answered more than once, and marked {outcome}."
            notes.append((entry.student, f"Rows {lines}: {note}"))
    if dates:
        raise InputError(
            f"{answers.name} has dates for answers: {', '.join(dates)}. A spreadsheet turns a "
            "fraction such as 1/4 into a date. Type these again, as 0.25 or as =1/4."
        )
    return Grades(marked, notes)


def _matched(
    rows: Sequence[Row], entries: Sequence[Entry]
) -> tuple[dict[tuple[str, str], list[Row]], list[Note]]:
    """The rows that answer each student's question, and notes on those that answer none."""
    students = {identity(entry.student): entry.student for entry in entries}
    given: dict[tuple[str, str], list[Row]] = {
        (identity(entry.student), identity(entry.question)): [] for entry in entries
    }
    notes: dict[tuple[str, ...], Note] = {}
    for row in rows:
        student, question, text = row.cells
        place = identity(student), identity(question)
        if not text:
            continue
        if place in given:
            given[place].append(row)
        elif place[0] in students:
            note = f"Row {row.line}: the key has no question “{question}”, so it is not marked."
            notes.setdefault(place, (students[place[0]], note))
        else:
            note = f"the key has no student “{student}”, so none of theirs is marked."
            notes.setdefault(place[:1], ("", f"Row {row.line}: {note}"))
    return given, list(notes.values())
