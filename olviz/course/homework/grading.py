"""Marking a class's answers against its key."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from olviz.course.exercises.answers import Mark
from olviz.course.homework.key import Entry, read_key
from olviz.course.homework.spreadsheet import Row, identity, read_columns
from olviz.errors import InputError
from olviz.player.markup import counted
from olviz.streams.writing import table_csv

_MONTH = (
    r"(jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[iy]|ju[nli]|a[uog]|sep|o[ck]t|nov|d[eéi][cz])\w*"
)
# The last form is Chinese or Japanese: a number, the sign for month, a number, the sign for day.
_DATE = re.compile(
    rf"\d+\W+{_MONTH}.*|{_MONTH}\W+\d.*|\d+([-/.])\d+\3\d+\b.*|\d+\u6708\d+\u65e5", re.I
)
"""What a spreadsheet makes of 1/4. It could as well have been 4/1, so it cannot be marked."""
_SHOWN = 5


@dataclass(frozen=True)
class Grades:
    """A mark for each entry of the key, with None for a missing answer."""

    entries: Sequence[Entry]
    marks: Sequence[Mark | None]
    notes: Sequence[tuple[str, str]]
    """What the lecturer should look at: a student of the key or else "", and a sentence."""

    def csv(self) -> bytes:
        """A row for each student: the totals, 1 or 0 for each question, and any notes."""
        points: dict[str, dict[str, int]] = defaultdict(dict)
        for entry, mark in zip(self.entries, self.marks, strict=True):
            points[entry.student][entry.question] = int(mark == Mark("right"))
        columns: dict[str, Any] = {
            "student": list(points),
            "right": [sum(own.values()) for own in points.values()],
            "total": [len(own) for own in points.values()],
        }
        for question in dict.fromkeys(entry.question for entry in self.entries):
            columns[question] = [own.get(question) for own in points.values()]
        notes = [" ".join(note for whose, note in self.notes if whose == name) for name in points]
        return table_csv(columns | {"notes": notes})

    def summary(self) -> str:
        """The questions that most students got wrong, and the slips that most of them made."""
        marked = list(zip(self.entries, self.marks, strict=True))
        wrong = Counter(f"{e.question}, {e.topic}" for e, mark in marked if mark != Mark("right"))
        made = [(e.student, m.sentence) for e, m in marked if m and m.verdict == "slip"]
        slips = Counter(sentence for _, sentence in dict.fromkeys(made))
        students = counted(len({entry.student for entry in self.entries}), "student")
        right, missing = self.marks.count(Mark("right")), self.marks.count(None)
        lines = [f"{students}: {right:,} of {len(marked):,} answers right, {missing:,} missing."]
        for heading, counts in (("Most often wrong or missing", wrong), ("Commonest slips", slips)):
            lines += [f"{heading}, by number of students:"] if counts else []
            lines += [f"{count:5}  {words}" for words, count in counts.most_common(_SHOWN)]
        return "\n".join(lines)


def grade(key: Path, answers: Path) -> Grades:
    """Mark every question of the key. Raise InputError if an answer has become a date."""
    entries = read_key(key)
    given, notes = _matched(read_columns(answers, ["student", "question", "answer"]), entries)
    marks: list[Mark | None] = []
    dates = []
    for entry in entries:
        rows = given[identity(entry.student), identity(entry.question)]
        own = [entry.answer.mark(row.cells[2]) for row in rows]
        for (line, (*_, text)), mark in zip(rows, own, strict=True):
            if mark.verdict == "unreadable" and _DATE.fullmatch(text):
                dates.append(f"row {line} (“{text}”)")
            elif mark.verdict == "unreadable":
                note = f"Row {line}: “{text[:40]}” for {entry.question} is marked wrong."
                notes.append((entry.student, f"{note} {mark.sentence}"))
        # A doubled answer earns its point only if every copy is right.
        marks.append(min(own, key=lambda mark: mark.verdict == "right", default=None))
        if len(rows) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            outcome = "right" if marks[-1] == Mark("right") else "wrong"
            note = (
                f"Rows {lines}: {entry.question} is answered more than once, and marked {outcome}."
            )
            notes.append((entry.student, note))
    if dates:
        raise InputError(
            f"{answers.name} has dates for answers: {', '.join(dates)}. A spreadsheet turns a "
            "fraction such as 1/4 into a date. Type these again, as 0.25 or as =1/4."
        )
    return Grades(entries, marks, notes)


def _matched(
    rows: Sequence[Row], entries: Sequence[Entry]
) -> tuple[dict[tuple[str, str], list[Row]], list[tuple[str, str]]]:
    """The rows that answer each student's question, and notes on those that answer none."""
    students = {identity(entry.student): entry.student for entry in entries}
    given: dict[tuple[str, str], list[Row]] = {
        (identity(entry.student), identity(entry.question)): [] for entry in entries
    }
    notes: dict[tuple[str, ...], tuple[str, str]] = {}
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
            note = (
                f"Row {row.line}: the key has no student “{student}”, so none of theirs is marked."
            )
            notes.setdefault(place[:1], ("", note))
    return given, list(notes.values())
