"""Homework for a class: a different sheet for each student, the key, and a file for the answers."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from olviz.course.exercises.catalogue import EXERCISES
from olviz.course.exercises.problem import Problem
from olviz.course.homework.key import Entry, key_csv
from olviz.course.homework.sheet import questions, student_sheet
from olviz.course.homework.spreadsheet import identity, read_columns
from olviz.errors import InputError
from olviz.streams.writing import table_csv

KEY, ANSWERS = "key.csv", "answers.csv"
MOST_STUDENTS = 1_000


def read_roster(file: Path) -> list[str]:
    """The names in the column `student`, which must differ by more than letter case."""
    found: dict[str, tuple[int, str]] = {}
    for line, (name,) in read_columns(file, ["student"]):
        if not identity(name):
            raise InputError(f"{file.name}, row {line} has no student. Name one, or remove it.")
        if "\n" in name:
            raise InputError(f"{file.name}, row {line}: {name[:60]!r} is not a name on one line.")
        if identity(name) in found:
            raise InputError(
                f"{file.name} has “{name}” in rows {found[identity(name)][0]} and {line}. Remove "
                "one, or add something that tells them apart."
            )
        found[identity(name)] = line, " ".join(name.split())
    if not 1 <= len(found) <= MOST_STUDENTS:
        raise InputError(
            f"{file.name} must have 1 to {MOST_STUDENTS:,} students, not {len(found):,}."
        )
    return [name for _, name in found.values()]


def class_files(students: Sequence[str], keys: Sequence[str] = ()) -> dict[str, bytes]:
    """Every file by its name. `keys` chooses the exercises, which by default are all."""
    if unknown := [key for key in keys if key not in EXERCISES]:
        raise InputError(f"There is no exercise “{unknown[0]}”. There are: {', '.join(EXERCISES)}.")
    exercises = [EXERCISES[key] for key in dict.fromkeys(keys or EXERCISES)]
    sheets, entries = {}, []
    taken: set[tuple[Problem, ...]] = set()
    for n, student in enumerate(students, 1):
        problems = _fresh_problems(exercises, taken)
        taken.add(problems)
        sheets[file_name(n, student)] = student_sheet(student, problems)
        entries += [
            Entry(student, label, f"{problem.title}: {step.name}", step.answer)
            for label, problem, step in questions(problems)
        ]
    blank = {
        "student": [entry.student for entry in entries],
        "question": [entry.question for entry in entries],
        "answer": [""] * len(entries),
    }
    return {KEY: key_csv(entries), ANSWERS: table_csv(blank), **sheets}


def _fresh_problems(
    exercises: Sequence[type[Problem]], taken: set[tuple[Problem, ...]]
) -> tuple[Problem, ...]:
    """Each problem has a secret seed of its own, so nothing on a sheet leads to another."""
    for _ in range(1_000):
        problems = tuple(exercise.from_seed(secrets.randbits(128)) for exercise in exercises)
        if problems not in taken:
            return problems
    raise InputError("These exercises give too few different sheets for the class. Add another.")


def file_name(n: int, student: str) -> str:
    """A name that is safe on any system. The place in the roster keeps it apart from the others.

    >>> file_name(7, "../Zoë O'Neil")
    '007-Zoë-O-Neil.html'
    """
    words = re.findall(r"[^\W_]+", student[:50])
    return f"{'-'.join([f'{n:03}', *words])}.html"
