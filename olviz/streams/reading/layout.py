"""Where the table is in a grid: titles above it, its header, totals and footnotes below it."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from statistics import median_low

import numpy as np

from olviz import limits
from olviz.arrays import Bools, Ints
from olviz.errors import InputError
from olviz.streams.arrow import pc
from olviz.streams.reading.grid import SPARE_ROWS
from olviz.streams.reading.numbers import NO_NUMBER, looks_numeric, mask
from olviz.streams.reading.options import LEFT_OUT
from olviz.streams.reading.summaries import summary_rows
from olviz.streams.reading.table import Column, Table, unique_names
from olviz.streams.reading.wording import counted, listed, quoted

_UNITS = re.compile(r"[(\[].*[)\]]|[%$€£-]|°.|units?|[kmc][gm]|\w{1,3}/\w{1,3}|usd|eur|mpa", re.I)
_YEAR = re.compile(r"(19|20)\d\d")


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


def lay_out(grid: Table, lengths: Ints, header: str, separator: str = "") -> Table:
    """Find the table in a grid. `separator` is empty for a sheet, whose cells cannot slip."""
    if not grid.columns:
        return grid
    head = [column.cells[: 2 * SPARE_ROWS].to_pylist() for column in grid.columns]
    sample = _Sample([list(row) for row in zip(*head, strict=True)])
    place, start, notes = _first_rows(grid, sample, header)
    given = [""] * len(grid.columns) if place is None else sample.names(place)
    width = int(np.bincount(lengths).argmax() if place is None else lengths[place])

    body, lengths = grid.take(slice(start, None)), lengths[start:]
    if skipped := summary_rows(body, sample.is_title):
        notes.append(
            f"Skipped {counted(len(skipped), 'row')} of summaries or remarks: "
            f"{listed([body.label(k) for k in skipped[:100]], 20)} "
            f"(the first is row {body.rows[skipped[0]]:,})."
        )
        kept = ~np.isin(np.arange(len(body)), skipped)
        body, lengths = body.take(kept), lengths[kept]
    limits.ROWS.check(len(body), "The file")

    one_more = bool(separator) and place is not None and (lengths == width + 1).all()
    row_names = one_more and _has_row_names(body, separator)
    if row_names:
        given, width = ["", *given[:-1]], width + 1
    if separator and len(body):
        notes += _check_lengths(body, lengths, width, separator)
    given = [unicodedata.normalize("NFC", " ".join(name.split())) for name in given]
    used = [k for k, column in enumerate(body.columns) if given[k] or _is_filled(column).any()]
    names, renamed = unique_names([given[k] for k in used])
    columns = [
        Column(name, body.columns[k].cells, named=bool(given[k]), place=k + 1)
        for name, k in zip(names, used, strict=True)
    ]
    if row_names:
        columns[0] = replace(columns[0], kind=LEFT_OUT, reason="it names the rows")
    return Table(tuple(columns), body.rows, (*notes, *renamed), separator=separator)


def _first_rows(grid: Table, sample: _Sample, header: str) -> tuple[int | None, int, list[str]]:
    """The positions of the header and of the first row of data, and notes on what is skipped."""
    rows, notes = sample.rows, []
    top = next((k for k, row in enumerate(rows) if not sample.is_title(row)), 0)
    place = top if header == "yes" else None if header == "no" else sample.header()
    if top := top if place is None else place:
        text = quoted(" ".join(filter(None, rows[0])))
        notes.append(f"Skipped {counted(top, 'row')} above the table, starting with {text}.")
    if place is None:
        return None, top, [*notes, "There is no header, so the first row is kept as data."]
    if place + 2 < len(rows) and sample.continues_header(place + 1):
        place += 1
    if place + 2 < len(rows) and sample.is_units(rows[place + 1]):
        return place, place + 2, [*notes, f"Skipped row {grid.rows[place + 1]}, which holds units."]
    return place, place + 1, notes


def _is_filled(column: Column) -> Bools:
    return mask(pc.not_equal(column.cells, ""))


def _has_row_names(body: Table, separator: str) -> bool:
    """R can put a name or number before each row, and no heading over them."""
    if not _is_filled(body.columns[-1]).any():
        return False
    first: list[str] = body.columns[0].cells[:SPARE_ROWS].to_pylist()
    if len(set(first)) < len(first):
        return False
    if separator == "," and not all(map(_is_word, first)):  # or else 1,5 has been split in two
        return first == [str(k + 1) for k in range(len(first))]
    return all(_is_word(cell) or cell.isdigit() for cell in first)


def _check_lengths(body: Table, lengths: Ints, width: int, separator: str) -> list[str]:
    """Refuse a row whose cells have slipped to the right, and note those that stop short."""
    for column in body.columns[width:]:
        if (extra := _is_filled(column)).any():
            raise InputError(
                f"Row {body.rows[extra][0]:,} has {lengths[extra][0]} cells, but the table has "
                f"{counted(width, 'column')}. If a value holds the separator, as 1,234 may, put "
                "it in quotes. Otherwise remove the extra cells, or choose another separator."
            )
    if separator == " " and lengths.max() < width:
        raise InputError(
            f"The header has {width:,} words, but no row has more than {lengths.max():,} "
            "cells. Put a name that has a space in quotes, or separate the cells with commas."
        )
    if not len(short := body.rows[lengths < width]):
        return []
    return [
        f"Took the absent cells of {counted(len(short), 'short row')} as missing values "
        f"(the first is row {short[0]:,})."
    ]
