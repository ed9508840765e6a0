"""Text in which a separator stands between the cells: CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from olviz.errors import InputError
from olviz.streams.reading.layout import check_shape, gather, lay_out
from olviz.streams.reading.numbers import looks_numeric
from olviz.streams.reading.options import SEPARATORS, ReadOptions
from olviz.streams.reading.sizes import MB
from olviz.streams.reading.table import Table
from olviz.streams.reading.wording import beside_errors
from olviz.wording import counted

_IN_WORDS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", "::": "::", " ": "spaces"}
_COMMENT = re.compile(r"[#%]|```|sep=|(?=---|\|.*-)[-|:+\s]*+$")
"""The start of a comment, a code fence or Excel's hint, or a rule in a Markdown table."""
_COMMENT_STARTS = ("#", "%", "```", "sep=", "---", "|")
"""Quicker to test than the pattern, which matches no other line."""
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_SINGLE_QUOTED = re.compile(r"(^|[,;\t]) *'[^'\n]*' *([,;\t]|$)", re.M)


class Dialect(NamedTuple):
    separator: str
    quote: str | None
    """None if the file has no quotation mark."""
    escape: str | None = None

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        separator, quote, escape = self
        if separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        elif not quote:  # quicker than csv
            return ([] if line in ("", "\n") else line.split(separator) for line in lines)
        elif separator == "::":  # csv takes one character only
            lines, separator = (line.replace("::", "\t") for line in lines), "\t"
        return csv.reader(
            lines, delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True
        )


def count_lines(data: bytes) -> int:
    """About how many lines are not empty."""
    return data.count(b"\n") - data.count(b"\n\n")


def read_delimited(data: bytes, options: ReadOptions) -> Table:
    """Read UTF-8 text whose lines end in a line feed."""
    start = data[:MB].decode(errors="ignore")
    sample = [line for line in islice(io.StringIO(start), 300) if not _COMMENT.match(line)]
    quote = '"' if b'"' in data else None
    if '"' not in start and "'" in start and _SINGLE_QUOTED.search(start):
        quote = "'"
    separator = SEPARATORS.get(options.separator) or _best_separator(sample, quote)
    dialect = Dialect(separator, quote)
    width = _fit(sample, dialect).width
    form = f"text separated by {_IN_WORDS[separator]}"
    if width == 1 and not options.separator:
        form = "text in which no separator was found"
    notes: list[str] = []
    with beside_errors([f"Read as {form}."]):
        filled = _fit([line.rstrip(separator + "\n") for line in sample], dialect).width
        check_shape(count_lines(data), filled)  # before the time is spent
        grid, lengths = gather(split(data, dialect, width, notes))
        table = lay_out(grid, lengths, options.header, separator)
    return replace(table, notes=(*notes, *table.notes), form=form)


def split(data: bytes, dialect: Dialect, width: int, notes: list[str]) -> Iterator[list[str]]:
    """Each row's cells, of which there should be `width`. A comment gives an empty row."""
    number = comments = first_broken = 0
    at_row_start, in_table = True, False

    def without_comments() -> Iterator[str]:
        nonlocal at_row_start, comments, first_broken
        for line in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"):
            if len(line) > MB:
                check_shape(1, line.count(dialect.separator))
            if not at_row_start and in_table and not first_broken:
                first_broken = number + 1
            if at_row_start and line.startswith(_COMMENT_STARTS) and _COMMENT.match(line):
                # With a row's number of cells, it may be NumPy's header, or start with #1 or #N/A.
                bare = line.lstrip("# ") if line.startswith("# ") else line
                fits = line[0] in "#%" and _fit([bare], dialect).width == width > 1
                if fits and (bare == line or not in_table):
                    line = bare
                else:
                    line, comments = "", comments + 1
            at_row_start = False
            yield line

    row: list[str] = []
    try:
        # The extra line comes out as an empty row, unless an open quotation swallows it.
        for row in dialect.rows(chain(without_comments(), [""])):
            number, at_row_start = number + 1, True
            in_table = in_table or len(row) == width
            yield row
    except csv.Error:
        number, row = number + 1, [""]
    if row:
        raise InputError(
            f"Row {number:,} opens a quotation mark that never closes, or has a cell of more than "
            f"{csv.field_size_limit():,} characters. Close the quotation, or remove the cell."
        )
    if comments:
        notes.append(f"Skipped {counted(comments, 'comment line')}.")
    if first_broken:
        notes.append(
            f"Row {first_broken:,} has a quoted cell that runs over several lines. If those are "
            "separate rows, remove the stray quotation mark."
        )


class _Fit(NamedTuple):
    """How well a dialect splits some lines."""

    width: int
    """The usual number of cells in a row."""
    even: float
    """The share of the rows that have that number."""
    score: float
    """Higher for an even split, and for one into many numbers."""


def _fit(sample: list[str], dialect: Dialect) -> _Fit:
    try:
        rows = list(filter(None, dialect.rows(sample)))
    except csv.Error:
        rows = []
    lower = rows[len(rows) // 2 :]
    counts = Counter(map(len, lower))
    width = max(counts, key=lambda length: (counts[length], length), default=1)
    if width == 1:
        return _Fit(1, 0, 0)
    cells = [cell.strip() for row in lower[:20] for cell in row[:100] if cell.strip()]
    even = sum(len(row) == width for row in rows) / max(len(rows), 2)  # one row proves little
    numeric = sum(map(looks_numeric, cells)) / max(len(cells), 1)
    return _Fit(width, even, even + numeric - (0.25 if dialect.separator == " " else 0))


def _best_separator(lines: list[str], quote: str | None) -> str:
    """`csv.Sniffer` will not do: it splits at decimal commas, and gives up under a title."""
    fits = {separator: _fit(lines, Dialect(separator, quote)) for separator in SEPARATORS.values()}
    if not any(_SEPARATING_COMMA.search(line) for line in lines[len(lines) // 2 :]):
        # Splitting 4,5 in two makes more numbers, so such commas win only by a more even split.
        comma = fits[","].even
        rivals = [fits[separator].even for separator in ("\t", ";", "|", "::")]
        if max(rivals) >= comma > 0 or (fits[" "].even > comma > 0 and fits[" "].width > 2):
            del fits[","]
    return max(fits, key=lambda separator: fits[separator].score)
