"""Where the table is in a grid: titles above it, its header, totals and footnotes below it."""

import re
import unicodedata
from collections import Counter
from statistics import median_low

import numpy as np

from olviz import limits
from olviz.errors import InputError
from olviz.streams.arrow import pc
from olviz.streams.reading.grid import SPARE_ROWS, Grid
from olviz.streams.reading.numbers import NO_NUMBER, looks_numeric, mask
from olviz.streams.reading.options import LEFT_OUT
from olviz.streams.reading.summaries import is_summary, may_be_summary, subtotals
from olviz.streams.reading.table import Column, Table, unique_names
from olviz.streams.reading.wording import counted, listed, quoted

_UNITS = re.compile(r"[(\[].*[)\]]|[%$€£-]|°.|units?|[kmc][gm]|\w{1,3}/\w{1,3}|usd|eur|mpa", re.I)
_YEAR = re.compile(r"(19|20)\d\d")
_MOST_FOOTER_ROWS = 20


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not looks_numeric(cell)


class _Sample:
    """The first rows of a grid. Their lower half shows what a row of data looks like."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        body = rows[len(rows) // 2 :][:40]
        self.typical = median_low(map(_filled, body))
        self.numeric = [
            sum(map(looks_numeric, cells)) >= max(1, sum(map(_is_word, cells)))
            for cells in zip(*body, strict=True)
        ]
        self.counts = [Counter(cells) for cells in zip(*rows, strict=True)]

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words a row has in the numeric columns."""
        cells = [cell for cell, numeric in zip(row, self.numeric, strict=True) if numeric]
        return sum(map(looks_numeric, cells)), sum(map(_is_word, cells))

    def is_data(self, row: list[str]) -> bool:
        numbers, words = self.tally(row)
        if words > 1 or (words and numbers):
            return numbers > words
        labels = [
            counts[cell] > 1
            for cell, counts, numeric in zip(row, self.counts, self.numeric, strict=True)
            if cell and not numeric
        ]
        return numbers > 0 or 2 * sum(labels) > len(labels)

    def is_title(self, row: list[str]) -> bool:
        short = _filled(row) == 1 < self.typical or 2 * _filled(row) < self.typical
        return short and any(map(_is_word, row)) and not self.is_data(row)

    def is_units(self, row: list[str]) -> bool:
        units = sum(_UNITS.fullmatch(cell) is not None for cell in row)
        return self.tally(row)[0] == 0 and self.tally(row)[1] > 0 and 2 * units >= _filled(row)

    def is_numbering(self, row: list[str]) -> bool:
        """Whether names are numbers: rising years, or 0, 1, 2, … as pandas names columns."""
        years = [cell for cell in row if looks_numeric(cell)]
        if len(years) > 1 and all(map(_YEAR.fullmatch, years)) and years == sorted(set(years)):
            later = [cell for other in self.rows[-3:] if other is not row for cell in other]
            return bool(later) and not any(map(_YEAR.fullmatch, later))
        cells = row[1:] if row[0] == "" else row
        count = max(len(cells) - 1, 2)
        indexed = [other[0] for other in self.rows[:4]] == ["", "0", "1", "2"]
        below = [cell for later in self.rows[1:] for cell in later[:count]]
        counts_up = cells[:count] == [str(k) for k in range(count)]
        fractions = sum(len(cell) > 3 and "." in cell for cell in below)
        return counts_up and (indexed or 2 * fractions > len(below))

    def header(self) -> int | None:
        """The last full row of words above the data, short of a row of units."""
        rows = self.rows
        candidates: list[int] = []
        for index, row in enumerate(rows[: max(len(rows) - 1, 1)]):
            if self.is_data(row):
                if not candidates and self.is_numbering(row):
                    return index
                if _filled(row) >= self.typical:
                    break
            elif any(map(_is_word, row)) and not self.is_title(row):
                numbers, words = self.tally(row)
                under_names = index - 1 in candidates and all(map(_is_word, rows[index - 1]))
                if (candidates and self.is_units(row)) or (under_names and (numbers or words < 2)):
                    break  # units, or a first row of data that has a stray word
                if words or not any(self.numeric):
                    candidates.append(index)
                if not any(self.numeric) and _filled(row) >= self.typical:
                    break

        def merit(index: int) -> tuple[bool, int]:
            return _filled(rows[index]) >= self.typical - 1, index

        return max(candidates, key=merit, default=None)

    def continues_header(self, index: int) -> bool:
        """Whether a row of words fills blanks in the one above, as under merged headings."""
        above, row = self.rows[index - 1], self.rows[index]
        numbers, words = self.tally(row)
        fills = any(cell and not name for name, cell in zip(above, row, strict=True))
        wordy = words > 1 or (words == 1 and _filled(row) < self.typical)
        headings = _filled(above) > 1 and not any(map(looks_numeric, above))
        return fills and wordy and headings and not numbers and not self.is_units(row)

    def names(self, index: int) -> list[str]:
        """A header's cells. A heading that is merged over two rows stands in the upper one."""
        row = self.rows[index]
        if index and self.continues_header(index):
            return [cell or name for name, cell in zip(self.rows[index - 1], row, strict=True)]
        return row


def lay_out(grid: Grid, header: str, separator: str = "") -> Table:
    """Make a table of a grid. `separator` is empty for a sheet, whose cells cannot slip."""
    if not grid.columns:
        return Table((), grid.rows)
    sample = _Sample(grid.head(2 * SPARE_ROWS))
    rows, notes = sample.rows, []
    top = next((k for k, row in enumerate(rows) if not sample.is_title(row)), 0)
    place = top if header == "yes" else None if header == "no" else sample.header()
    top = top if place is None else place
    if place is not None and place + 2 < len(rows) and sample.continues_header(place + 1):
        place += 1
    start = top if place is None else place + 1
    if top:
        text = quoted(" ".join(filter(None, rows[0])))
        notes.append(f"Skipped {counted(top, 'row')} above the table, starting with {text}.")
    if place is None:
        notes.append("There is no header, so the first row is kept as data.")
    elif start < len(rows) - 1 and sample.is_units(rows[start]):
        notes.append(f"Skipped row {grid.rows[start]:,}, which holds units.")
        start += 1
    body = _without_summaries(grid.take(slice(start, None)), sample, notes)
    limits.ROWS.check(len(body.rows), "The file")
    given = [""] * len(grid.columns) if place is None else sample.names(place)
    row_names = False
    if separator and len(body.rows):
        width = int(np.bincount(body.lengths).argmax() if place is None else grid.lengths[place])
        row_names = place is not None and _has_row_names(body, width, separator)
        if row_names:
            given, width = ["", *given[:-1]], width + 1
        notes += _check_lengths(body, width, separator)
    kept = [
        (unicodedata.normalize("NFC", " ".join(name.split())), cells, number)
        for number, (name, cells) in enumerate(zip(given, body.columns, strict=True), 1)
        if name or pc.any(pc.not_equal(cells, "")).as_py()
    ]
    names, renamed = unique_names([name for name, *_ in kept])
    columns = [
        Column(name, cells, bool(text), place=number)
        for name, (text, cells, number) in zip(names, kept, strict=True)
    ]
    if row_names:
        columns[0] = Column(names[0], kept[0][1], False, LEFT_OUT, "it names the rows")
    return Table(tuple(columns), body.rows, (*notes, *renamed), separator=separator)


def _without_summaries(body: Grid, sample: _Sample, notes: list[str]) -> Grid:
    """Drop the summaries and footnotes below the data, a total above it, and subtotals."""
    count = len(body.rows)
    stop = count
    for k in range(count - 1, max(count - _MOST_FOOTER_ROWS, 1), -1):
        row = body.row(k)
        if may_be_summary(row):
            if is_summary(row, body.take(slice(_end_of_data(body, k))).columns):
                stop = k
        elif sample.is_title(row) and stop == k + 1:
            stop = k
        elif not sample.is_title(row):
            break
    skipped = [*subtotals(body.columns[0][:stop]), *range(stop, count)]
    if stop > 2 and is_summary(body.row(0), body.take(slice(1, stop)).columns):
        skipped.insert(0, 0)
    if not skipped:
        return body
    labels = [next(filter(None, body.row(k))) for k in skipped[:100]]
    notes.append(
        f"Skipped {counted(len(skipped), 'row')} of summaries or remarks: {listed(labels)} "
        f"(the first is row {body.rows[skipped[0]]:,})."
    )
    return body.take(np.delete(np.arange(count), skipped))


def _end_of_data(body: Grid, index: int) -> int:
    """Where the rows that may be summaries start, going up from this one."""
    while index > 2 and may_be_summary(body.row(index - 1)):
        index -= 1
    return index


def _has_row_names(body: Grid, width: int, separator: str) -> bool:
    """R and pandas can put a name or number before each row, and no heading over them."""
    if len(body.columns) != width + 1 or (body.lengths != width + 1).any():
        return False
    if not mask(pc.not_equal(body.columns[-1], "")).any():
        return False
    first: list[str] = body.columns[0][:SPARE_ROWS].to_pylist()
    if len(set(first)) < len(first):
        return False
    if separator == "," and not all(map(_is_word, first)):  # or else 1,5 has been split in two
        return first == [str(k + 1) for k in range(len(first))]
    return all(_is_word(cell) or cell.isdigit() for cell in first)


def _check_lengths(body: Grid, width: int, separator: str) -> list[str]:
    """Refuse a row whose cells have slipped to the right, and note those that stop short."""
    for cells in body.columns[width:]:
        if (extra := mask(pc.not_equal(cells, ""))).any():
            index = extra.argmax()
            raise InputError(
                f"Row {body.rows[index]:,} has {body.lengths[index]} cells, but the table has "
                f"{counted(width, 'column')}. If a value holds the separator, as 1,234 may, put "
                "it in quotes. Otherwise remove the extra cells, or choose another separator."
            )
    if separator == " " and body.lengths.max() < width:
        raise InputError(
            f"The header has {width:,} words, but no row has more than {body.lengths.max():,} "
            "cells. Put a name that has a space in quotes, or separate the cells with commas."
        )
    short = body.rows[body.lengths < min(width, len(body.columns))]
    if not len(short):
        return []
    return [
        f"Took the absent cells of {counted(len(short), 'short row')} as missing values "
        f"(the first is row {short[0]:,})."
    ]
