"""Reading a roster, a key or a class's answers as a spreadsheet saves them."""

import csv
import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit

from olviz import limits
from olviz.errors import InputError

_SEPARATORS = "\t;,|"
"""A tab comes first, so that a file of one column keeps the comma in “Doe, Jane”."""
_HEADER_WITHIN = 30
"""So many rows, which leaves room for a title."""


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


def identity(name: str) -> str:
    """What is left of a name whatever a typist or a spreadsheet does to it.

    >>> identity("  Ann  LEE") == identity("ann lee"), identity("'=1"), identity("007")
    (True, '=1', '7')
    """
    text = " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())
    return re.sub(r"^\+?0*(?=\d+$)", "", text.lstrip("' "))


def read_columns(file: Path, names: Sequence[str]) -> list[Row]:
    """The trimmed cells of these columns, in each row below the header that has any."""
    limits.FILE_MB.check(math.ceil(file.stat().st_size / 2**20), file.name)
    separator, rows, header = _table_with(file, names)
    titles = [identity(cell) for cell in rows[header]]
    if twice := [name for name in names if titles.count(name) > 1]:
        raise InputError(f"{file.name} has two columns called “{twice[0]}”. Remove one.")
    found = []
    for line, row in enumerate(rows[header + 1 :], header + 2):
        cells = _fitted(row, titles, separator, f"{file.name}, row {line}")
        wanted = tuple(cells[titles.index(name)].replace("\0", "").strip() for name in names)
        repeats_header = tuple(map(identity, wanted)) == tuple(names)
        if "".join(cells).strip() and not repeats_header:
            found.append(Row(line, wanted))
    return found


def _table_with(file: Path, names: Sequence[str]) -> tuple[str, list[list[str]], int]:
    """The first of the `_readings` that has these columns, and the index of its header row."""
    for separator, rows in _readings(file):
        for n, row in enumerate(rows[:_HEADER_WITHIN]):
            if set(names) <= set(map(identity, row)):
                return separator, rows, n
    columns = ", ".join(f"“{name}”" for name in names)
    raise InputError(f"{file.name} needs a header row that has {columns}.")


def _readings(file: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """The rows of each sheet of a workbook, or of a text file under each separator."""
    try:
        if file.suffix.lower() in (".xlsx", ".xls"):
            import pandas as pd

            sheets = pd.read_excel(file, sheet_name=None, header=None, dtype=str, na_filter=False)
            yield from (("", sheet.to_numpy().tolist()) for sheet in sheets.values())
            return
        decoded = UnicodeDammit(file.read_bytes(), user_encodings=["utf-8", "windows-1252"])
        for separator in _SEPARATORS:
            lines = io.StringIO(decoded.unicode_markup, newline=None)
            yield separator, list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except (csv.Error, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{file.name} is not a table that can be read. Save it as CSV.") from error


def _fitted(row: list[str], titles: list[str], separator: str, where: str) -> list[str]:
    """One cell for each title. An answer in the last column may hold the separator: (1, 2)."""
    width = len(titles)
    if any("\n" in cell and separator in cell for cell in row if separator):
        raise InputError(f"{where} has a cell of several lines. Remove any stray quotation mark.")
    if not "".join(row[width:]).strip():
        return row + [""] * (width - len(row))
    if titles[-1] != "answer":
        raise InputError(
            f"{where} has more cells than the header. Put quotation marks around a cell that "
            f"holds {separator!r}."
        )
    return [*row[: width - 1], separator.join(row[width - 1 :]).rstrip(separator)]
