"""What a column is: numbers, categories, or something to leave out."""

import re

import numpy as np

from olviz.arrays import Floats
from olviz.streams.reading.options import (
    CATEGORY,
    DATES,
    LEFT_OUT,
    NUMBER,
    WITH_HEADER,
    ChoiceError,
    ReadOptions,
    parse_kinds,
)
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.wording import quoted
from olviz.wording import counted

MOST_LEVELS = 100
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_GAP = r"([-/年月]|\.\ ?)"
_DATE = re.compile(
    rf"""(\w+,?\ )? (\d{{4}}{_GAP}\d\d?{_GAP}\d\d?日? | (\d\d?{_GAP}){{2}}\d\d(\d\d)?) ([ T,].*)?
    | (\w+,?\ )? (\d\d?(st|nd|rd|th|\.)?[- ]{_MONTH} | {_MONTH}[- ]\d\d?(st|nd|rd|th)?),?[- ]\d\d.*
    | {_MONTH}([- ]\d{{4}}|-\d\d) | \d\d?-{_MONTH}       # Mar 2024, Mar-24, 1-Mar
    | (19|20)\d\d ([-/][01]\d | [- ]?Q[1-4] | -?W\d\d)   # 2024-03, 2024 Q1, 2024-W09
    | ([01]?\d/ | Q[1-4][- ]?) (19|20)\d\d               # 03/2024, Q1 2024
    | \d\d?\.?\ ?[^\W\d]{{3,9}}\.?\ ?(19|20)\d\d([ :].*)?  # 01MAR2024, 1. März 2024
    | \d{{8}}T\d{{4}}.*                                  # 20240301T1200
    | \d\d?:\d\d(:\d\d(\.\d+)?)? (\ ?[ap]m)?             # 9:30 am
    """,
    re.IGNORECASE | re.VERBOSE,
)
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|idx|instant|row([\W_]?(no|num|number))?|no\.?|nr|#"
    r"|obs|(s|sl|sr|serial)[\W_]*no\.?)|.*[a-z](Id|ID)"
)
_ROW_NAMES = re.compile(r"(?i)row[\W_]?(names?|labels?|index)|unnamed: 0(\.\d)?|\.\.\.1|level_0")
"""The headings that R and pandas give to their row names."""
_DATE_NAME = re.compile(r"(?i)day|(.*[\W_])?(date|datetime|timestamp)([\W_].*)?")
_FIRST_SERIAL_DAY = 20_000
_DATE_NUMBERS = ((_FIRST_SERIAL_DAY, 60_000), (19_000_101, 21_001_231), (5e8, 4e9), (5e11, 4e12))
"""Spreadsheet serial numbers, yyyymmdd, and seconds or milliseconds since 1970."""


def is_numeric(column: Column) -> bool:
    """Whether a column is one of numbers, though a few stray words may be among them."""
    numbers, words = column.numeric.sum(), column.words.sum()
    if not words or words > numbers:
        return bool(numbers and not words)
    return bool(20 * words <= numbers) or len(np.unique(column.distinct[1][column.words])) <= 10


def holds_dates(column: Column) -> bool:
    """Whether most cells are dates. A date parser would also take labels such as T1 and 10-20."""
    sample = set(column.cells[np.flatnonzero(~column.missing)[:1000]].tolist())
    return 2 * sum(_DATE.fullmatch(text) is not None for text in sample) > len(sample)


def infer_kind(table: Table, column: Column) -> tuple[str, str]:
    """A feature column's kind, and the reason if it is left out."""
    present = int((~column.missing).sum())
    if not present:
        return LEFT_OUT, "it is empty"
    if 2 * present < len(table):
        return LEFT_OUT, f"it is mostly empty ({len(table) - present:,} of {len(table):,} rows)"
    if column.kind in (NUMBER, LEFT_OUT):
        return column.kind, column.reason
    declared = column.kind == CATEGORY
    if not declared and is_numeric(column):
        reason = _why_no_measure(table, column)
        return LEFT_OUT if reason else NUMBER, reason
    if not declared and holds_dates(column):
        return LEFT_OUT, DATES
    levels = column.count()
    if levels == 1:
        return LEFT_OUT, "it has the same text in every row"
    if levels == present and _holds_row_names(table, column):
        return LEFT_OUT, "it names the rows"
    mostly_distinct = levels == present >= 5 or (levels > 20 and 2 * levels > present)
    if levels <= MOST_LEVELS and (declared or not mostly_distinct):
        return CATEGORY, ""
    if not declared and 2 * column.numeric.sum() > present:
        index = int(column.words.argmax())
        example = f"row {table.rows[index]:,} has {quoted(column.text(index))}"
        return LEFT_OUT, f"it mixes numbers with much text ({example})"
    return LEFT_OUT, f"it has {levels:,} different values, like an identifier or free text"


def _holds_row_names(table: Table, column: Column) -> bool:
    """Whether a column stands where R writes its row names, and pandas its index."""
    under_blank_corner = column is table.columns[0] and not column.named and table.has_header
    return under_blank_corner or _ROW_NAMES.fullmatch(column.name) is not None


def _why_no_measure(table: Table, column: Column) -> str:
    """Why a column of numbers is no feature, or "" if it is one."""
    values = column.numbers.values[np.isfinite(column.numbers.values)]
    if not column.is_plain or len(table.columns) <= 2 or len(values) < 2:
        return ""
    low, high = values.min(), values.max()
    if _DATE_NAME.fullmatch(column.name) and any(a <= low <= high <= b for a, b in _DATE_NUMBERS):
        return DATES
    if (values != np.floor(values)).any():
        return ""
    is_start = low in (0, 1) or low >= _FIRST_SERIAL_DAY  # years and ages start between the two
    counts_up = is_start and bool((np.diff(values) == 1).all())
    row_names, id_name = _holds_row_names(table, column), ID_NAME.fullmatch(column.name)
    if counts_up and (row_names or id_name or len(values) >= 20):
        return "it numbers the rows"
    is_id = id_name and (column.name.lower().endswith("id") or column.count() == len(values))
    return "it is an identifier" if row_names or is_id else ""


def checked_numbers(
    table: Table, position: int, options: ReadOptions, notes: list[str], is_target: bool
) -> Floats:
    """A column's numbers. A stray word stops the reading, unless its kind was set to "number"."""
    column = table.columns[position]
    name, (values, ways) = quoted(column.name), table.values(column)
    if ways:
        notes.append(f"Read the numbers in {name} {' and '.join(ways)}.")
    stray = column.words | np.isinf(values)
    if not stray.any():
        return values
    index, count = int(stray.argmax()), int(stray.sum())
    text = quoted(column.text(index))
    if not column.numeric.any():
        raise ChoiceError(
            f"{table.cell(index, column)}, and no cell of that column is a number.",
            [(f"Leave {name} out", {"kinds": options.kinds_with(position, LEFT_OUT)})],
        )
    if parse_kinds(options.kinds).get(position) == NUMBER:
        notes.append(
            f"In {name}, took {counted(count, 'cell')} without a finite number as missing "
            f"(the first is {text} in row {table.rows[index]:,})."
        )
        return np.where(stray, np.nan, values)
    labels = {
        NUMBER: f"Treat {text if count == 1 else 'such cells'} as missing",
        CATEGORY: f"Read {name} as categories",
    }
    if not is_target:
        labels[LEFT_OUT] = f"Leave {name} out"
    choices = [(label, {"kinds": options.kinds_with(position, k)}) for k, label in labels.items()]
    hint = ""
    if index == 0 and not table.has_header:
        hint = " If that row holds the names, say so (header=True)."
        choices.insert(0, WITH_HEADER)
    others = f" It is the first of {count:,} such cells." if count > 1 else ""
    raise ChoiceError(
        f"{table.cell(index, column)}, which is not a finite number.{others} Correct it, or set "
        "the column's kind: 'number' takes such cells as missing, and 'category' makes each value "
        f"a category.{hint}",
        choices,
    )
