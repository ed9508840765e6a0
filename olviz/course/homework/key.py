"""A class's key.csv, which holds all that marking needs. No seed is kept."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from olviz.course.exercises.answers import Answer, Value, WrongAnswer
from olviz.course.homework.spreadsheet import read_columns
from olviz.errors import InputError
from olviz.streams.writing import table_csv

_COLUMNS = ("student", "question", "answer", "topic", "marking")


class Entry(NamedTuple):
    """One question of one student's sheet."""

    student: str
    question: str
    topic: str
    answer: Answer


def key_csv(entries: Sequence[Entry]) -> bytes:
    """The column `marking` has each `Answer` as JSON, which a spreadsheet leaves alone."""
    rows = [
        (student, question, answer.text, topic, json.dumps(asdict(answer), ensure_ascii=False))
        for student, question, topic, answer in entries
    ]
    return table_csv(dict(zip(_COLUMNS, zip(*rows, strict=True), strict=True)))


def read_key(file: Path) -> list[Entry]:
    entries = []
    for line, (student, question, text, topic, marking) in read_columns(file, _COLUMNS):
        try:
            answer = _answer(json.loads(marking))
            intact = answer.mark(text).verdict == "right"
        except (ValueError, TypeError, KeyError):
            intact = False
        if not intact:
            raise InputError(
                f"{file.name}, row {line}: the answer “{text}” does not match its marking. Use the "
                "key as `olviz homework` wrote it."
            )
        entries.append(Entry(student, question, topic, answer))
    if not entries:
        raise InputError(f"{file.name} has no questions.")
    return entries


def _answer(fields: dict[str, Any]) -> Answer:
    def value(stored: Any) -> Value:
        return tuple(stored) if isinstance(stored, list) else stored

    slips = tuple(WrongAnswer(sentence, value(stored)) for sentence, stored in fields["slips"])
    options = tuple(fields["options"])
    return Answer(fields["kind"], value(fields["value"]), slips, fields["digits"], options)
