"""The comment line of an exported stream, which carries what inference cannot know.

Its values are percent-encoded, so a spreadsheet sees one harmless cell.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import parse_qs, urlencode

from olviz.streams.reading.numbers import NO_NUMBER
from olviz.streams.reading.options import CATEGORY, NUMBER
from olviz.streams.reading.table import Table, unique_names
from olviz.streams.stream import TASKS, Stream

MARK = "# olviz stream: "


def plain_text(text: str) -> str:
    """Text that a spreadsheet will not run: an apostrophe goes before what could be a formula.

    >>> plain_text("=1+1"), plain_text("-1"), plain_text("age")
    ("'=1+1", '-1', 'age')
    """
    is_number = re.fullmatch(r"[-+]\d+(\.\d+)?", text)
    return "'" + text if re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", text) and not is_number else text


def as_cells(texts: Sequence[str]) -> list[str]:
    """Names or labels as cells that are plain, distinct, and unchanged by reading."""
    tidy = [" ".join(re.sub(r"[\0-\x1f]", " ", text).split()) for text in texts]
    tidy = [unicodedata.normalize("NFC", text) for text in tidy]
    return unique_names(["'" + t if t.lower() in NO_NUMBER else plain_text(t) for t in tidy])[0]


def comment(stream: Stream) -> str:
    """The first line of a stream's file."""
    names = [*stream.feature_names, stream.target_name]
    facts = {
        "task": [stream.task],
        "class": stream.class_names,
        "name": [] if as_cells(names) == names else names,
    }
    return MARK + urlencode(facts, doseq=True)


def restore(table: Table, line: str) -> Table:
    """Apply a comment line to the table below it. Whatever has been edited since is inferred."""
    facts = parse_qs(line.removeprefix(MARK).rstrip(",;\t"), keep_blank_values=True)
    task, classes, names = facts.get("task", [""])[0], facts.get("class", []), facts.get("name", [])
    if task not in TASKS or not table.columns:
        return table
    table = replace(table, decimal="point" if table.separator == "," else "")
    name_of = dict(zip(as_cells(names), names, strict=True))
    columns = [replace(c, name=name_of.get(c.name, c.name)) for c in table.columns]
    columns[:-1] = [replace(c, kind=NUMBER) if c.is_plain else c for c in columns[:-1]]
    table = replace(table, columns=tuple(columns))
    if task == "regression":
        return replace(table, task=task)
    cells = as_cells(classes)
    if not set(columns[-1].distinct[0].tolist()) <= set(cells):
        return table
    labels = replace(columns[-1], kind=CATEGORY)
    classes_by_cell = tuple(zip(cells, classes, strict=True))
    return replace(table, columns=(*columns[:-1], labels), task=task, classes=classes_by_cell)
