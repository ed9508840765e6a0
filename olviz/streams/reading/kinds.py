"""What a column is: numbers, categories, or something to leave out."""

import re

import numpy as np

from olviz.arrays import Floats
from olviz.progress import stop_if_abandoned
from olviz.streams.reading.numbers import matches
from olviz.streams.reading.options import (
    CATEGORY,
    LEFT_OUT,
    NUMBER,
    ChoiceError,
    ReadOptions,
    parse_kinds,
)
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.wording import counted, quoted

MOST_LEVELS = 100
DATES = "it holds dates or times"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"(?i)^((\w+,? )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([ T,].*)?"
    rf"|(\w+,? )?(\d\d?(st|nd|rd|th|\.)?[- ]{_MONTH}|{_MONTH}[- ]\d\d?(st|nd|rd|th)?),?[- ]\d\d.*"
    rf"|{_MONTH}([- ]\d{{4}}|-\d\d)|\d\d?-{_MONTH}|(19|20)\d\d([-/][01]\d|[- ]?Q[1-4]|-?W\d\d)"
    r"|\d{8}T\d{4}.*"
    rf"|\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?)$"
)
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|idx|instant|row([\W_]?(no|num|number))?|no\.?|nr|#"
    r"|obs|(s|sl|sr|serial)[\W_]*no\.?)|.*[a-z](Id|ID)"
)
_ROW_NAMES = re.compile(r"(?i)row[\W_]?(names?|labels?|index)|unnamed: 0(\.\d)?|\.\.\.1|level_0")
"""The headings that R and pandas give to their row names."""
_DATE_NAME = re.compile(r"(?i)day|(.*[\W_])?(date|datetime|timestamp)([\W_].*)?")
_DATE_NUMBERS = ((20_000, 60_000), (19_000_101, 21_001_231), (5e8, 4e9), (5e11, 4e12))
"""Spreadsheet serial numbers, yyyymmdd, and seconds or milliseconds since 1970."""


def is_numeric(column: Column) -> bool:
    """Whether a column is one of numbers, though a few stray words may be among them."""
    numbers, words = column.numeric.sum(), column.words.sum()
    if not words or words > numbers:
        return bool(numbers and not words)
    return bool(20 * words <= numbers) or len(np.unique(column.distinct[1][column.words])) <= 10


def holds_dates(column: Column) -> bool:
    """Date parsers will not do here: they also take labels such as T1, 1st and 10-20."""
    texts, codes = column.distinct
    sample = texts.take(np.unique(codes[~column.missing][:1000]))
    return bool(2 * matches(sample, _DATE).sum() > len(sample))


def infer_kind(table: Table, position: int) -> tuple[str, str]:
    """A feature column's kind, and the reason in words."""
    stop_if_abandoned()
    column = table.columns[position]
    present = int((~column.missing).sum())
    if not present:
        return LEFT_OUT, "it is empty"
    if 2 * present < len(table):
        return LEFT_OUT, f"it is mostly empty ({len(table) - present:,} of {len(table):,} rows)"
    if column.kind and column.kind != CATEGORY:
        return column.kind, column.reason
    if not column.kind and is_numeric(column):
        reason = "" if column.plain is None else _not_a_measure(table, column, column.plain)
        return (LEFT_OUT, reason) if reason else (NUMBER, "it holds numbers")
    if not column.kind and holds_dates(column):
        return LEFT_OUT, DATES
    levels = column.count()
    if levels == 1:
        return LEFT_OUT, "it has the same text in every row"
    mostly_distinct = levels == present >= 5 or (levels > 20 and 2 * levels > present)
    if levels == present and _holds_row_names(table, column):
        return LEFT_OUT, "it names the rows"
    if levels > MOST_LEVELS or (mostly_distinct and not column.kind):
        if not column.kind and 2 * column.numeric.sum() > present:
            index = int(column.words.argmax())
            example = f"row {table.rows[index]:,} has {quoted(column.text(index))}"
            return LEFT_OUT, f"it mixes numbers with much text ({example})"
        return LEFT_OUT, f"it has {levels:,} different values, like an identifier or free text"
    return CATEGORY, column.reason or "it holds text with few different values"


def _holds_row_names(table: Table, column: Column) -> bool:
    """Whether a column stands where R writes its row names, and pandas its index."""
    if _ROW_NAMES.fullmatch(column.name):
        return True
    return column is table.columns[0] and not column.named and table.has_header


def _not_a_measure(table: Table, column: Column, values: Floats) -> str:
    """Why these numbers are no feature, or "" if they are one."""
    values = values[np.isfinite(values)]
    if len(table.columns) <= 2 or len(values) < 2:
        return ""
    low, high = values.min(), values.max()
    if _DATE_NAME.fullmatch(column.name) and any(a <= low <= high <= b for a, b in _DATE_NUMBERS):
        return DATES
    if (values != np.floor(values)).any():
        return ""
    counts_up = low in (0, 1) and bool((np.diff(values) == 1).all())
    row_names, id_name = _holds_row_names(table, column), ID_NAME.fullmatch(column.name)
    if counts_up and (row_names or id_name or len(values) >= 20):
        return "it numbers the rows"
    is_id = id_name and (column.name.lower().endswith("id") or column.count() == len(values))
    return "it is an identifier" if row_names or is_id else ""


def checked_numbers(
    table: Table, position: int, options: ReadOptions, notes: list[str], is_target: bool
) -> Floats:
    """A column's numbers. A stray word stops the reading, unless its kind was set to "number"."""
    column, values = table.columns[position], table.numbers(position)
    name = quoted(column.name)
    if said := table.conversions(position):
        notes.append(f"Read the numbers in {name} {' and '.join(said)}.")
    stray = column.words | np.isinf(values)
    if not stray.any():
        return values
    index, count = int(stray.argmax()), int(stray.sum())
    row, text = f"{table.rows[index]:,}", quoted(column.text(index))
    if parse_kinds(options.kinds).get(position) == NUMBER:
        notes.append(
            f"In {name}, took {counted(count, 'cell')} without a finite number as missing "
            f"(the first is {text} in row {row})."
        )
        return np.where(stray, np.nan, values)
    labels = {
        NUMBER: f"Treat {text if count == 1 else 'such cells'} as missing",
        CATEGORY: f"Read {name} as categories",
    } | ({} if is_target else {LEFT_OUT: f"Leave {name} out"})
    choices = [(label, {"kinds": options.kinds_with(position, k)}) for k, label in labels.items()]
    hint = ""
    if index == 0 and not table.has_header:
        hint = " If that row holds the names, say so (header=True)."
        choices.insert(0, ("Take the first row as the header", {"header": "yes"}))
    others = f" It is the first of {count:,} such cells." if count > 1 else ""
    raise ChoiceError(
        f"Row {row} of column {name} has {text}, which is not a finite number.{others} Correct it, "
        "or set the column's kind: 'number' takes such cells as missing, and 'category' makes "
        f"each value a category.{hint}",
        choices,
    )
