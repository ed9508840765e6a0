"""Where the table is among the rows of a text file or a sheet: its header, and what is no data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from statistics import median_low

import numpy as np

from olviz import limits
from olviz.arrays import Ints
from olviz.errors import InputError
from olviz.progress import stop_if_abandoned
from olviz.streams.reading.numbers import NO_NUMBER, TEXT, Cells, looks_numeric
from olviz.streams.reading.options import LEFT_OUT
from olviz.streams.reading.summaries import without_summaries
from olviz.streams.reading.table import Column, Table, unique_names
from olviz.streams.reading.wording import quoted
from olviz.wording import counted

_SPARE_ROWS = 100
"""Room for titles and a header, while it is not yet known which rows are data."""
_UNITS = re.compile(r"[(\[].*[)\]]|[%$€£-]|°.|units?|[kmc][gm]|\w{1,3}/\w{1,3}|usd|eur|mpa", re.I)
_YEAR = re.compile(r"(19|20)\d\d")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is past a limit even after a header and a target are set aside."""
    if rows > limits.ROWS.value + _SPARE_ROWS:
        limits.ROWS.check(rows, "The file")
    limits.check_size(max(rows - _SPARE_ROWS, 0), columns - 1, "The file")


def gather(rows: Iterable[list[str]]) -> tuple[Table, Ints]:
    """The rows that are not blank, as nameless columns, and how many cells each row had."""
    numbers, lengths, widths = list[int](), list[int](), list[int]()

    def trimmed() -> Iterator[list[str]]:
        widest = 0
        for number, row in enumerate(rows, 1):
            width = len(row)
            while width and not row[width - 1].strip():
                width -= 1
            if width > widest or number % 500 == 0:
                stop_if_abandoned()
                widest = max(widest, width)
                check_shape(len(numbers), widest)
                if number > 3 * (limits.ROWS.value + _SPARE_ROWS):  # blank rows take time too
                    limits.ROWS.check(number, "Counting blank ones, the file")
            if width:
                numbers.append(number)
                lengths.append(len(row))
                widths.append(width)
                yield row if width == len(row) else row[:width]

    cells = np.fromiter(map(str.strip, chain.from_iterable(trimmed())), TEXT)
    columns = _columns(cells, np.array(widths, int))
    return Table(columns, np.array(numbers, int)), np.array(lengths, int)


def _columns(cells: Cells, widths: Ints) -> tuple[Column, ...]:
    """The columns that are not blank, from rows of these widths that are laid end to end."""
    starts, filled, widest = np.cumsum(widths) - widths, cells != "", widths.max(initial=0)
    used = [k for k in range(widest) if filled[starts[widths > k] + k].any()]
    if len(used) < widest:  # a blank column gets no memory
        positions = np.arange(len(cells)) - np.repeat(starts, widths)
        cells = cells[np.isin(positions, used)]
    stop_if_abandoned()
    grid = np.zeros((len(widths), len(used)), TEXT, order="F")
    grid[np.array(used) < widths[:, np.newaxis]] = cells
    return tuple(Column("", column, place=k + 1) for k, column in zip(used, grid.T, strict=True))


def lay_out(grid: Table, lengths: Ints, header: str, separator: str = "") -> Table:
    """Find the table in a grid. `separator` is empty for a sheet, whose cells cannot slip."""
    if not grid.columns:
        return grid
    sample = _Sample(grid)
    place, start, notes = _first_rows(grid, sample, header)
    body = without_summaries(grid.take(slice(start, None)), sample.is_title, notes)
    limits.ROWS.check(len(body), "The file")

    columns, given = list(body.columns), sample.names(place)
    if separator and len(body):
        width = int(np.bincount(lengths).argmax() if place is None else lengths[place])
        lengths = lengths[np.searchsorted(grid.rows, body.rows)]
        if place is not None and (lengths == width + 1).all() and _has_row_names(body, separator):
            given, width = ["", *given[:-1]], width + 1
            columns[0] = replace(columns[0], kind=LEFT_OUT, reason="it names the rows")
        notes += _check_lengths(body, lengths, width, separator)
    used = [k for k, column in enumerate(columns) if given[k] or (column.cells != "").any()]
    names, renamed = unique_names([given[k] for k in used])
    named = [
        replace(columns[k], name=name, named=bool(given[k]))
        for k, name in zip(used, names, strict=True)
    ]
    return Table(tuple(named), body.rows, (*notes, *renamed), separator=separator)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not looks_numeric(cell)


class _Sample:
    """The first rows of a grid. Their lower half shows what a row of data looks like."""

    def __init__(self, grid: Table) -> None:
        columns = [column.cells[: 2 * _SPARE_ROWS].tolist() for column in grid.columns]
        self.rows = [list(row) for row in zip(*columns, strict=True)]
        self.counts = [Counter(cells) for cells in columns]
        body = self.rows[len(self.rows) // 2 :][:40]
        self.typical = median_low(map(_filled, body))
        self.numeric = [
            sum(map(looks_numeric, cells)) >= max(1, sum(map(_is_word, cells)))
            for cells in zip(*body, strict=True)
        ]

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words a row has in the numeric columns."""
        cells = [cell for cell, numeric in zip(row, self.numeric, strict=True) if numeric]
        return sum(map(looks_numeric, cells)), sum(map(_is_word, cells))

    def is_data(self, row: list[str]) -> bool:
        """Whether a row has numbers where the others do, or else labels that recur."""
        numbers, words = self.tally(row)
        if numbers or words > 1:
            return numbers > words
        recur = [
            counts[cell] > 1
            for cell, counts, numeric in zip(row, self.counts, self.numeric, strict=True)
            if cell and not numeric
        ]
        return 2 * sum(recur) > len(recur)

    def is_title(self, row: list[str]) -> bool:
        short = _filled(row) == 1 < self.typical or 2 * _filled(row) < self.typical
        return short and any(map(_is_word, row)) and not self.is_data(row)

    def is_units(self, row: list[str]) -> bool:
        numbers, words = self.tally(row)
        units = sum(_UNITS.fullmatch(cell) is not None for cell in row)
        return not numbers and words > 0 and 2 * units >= _filled(row)

    def is_numbering(self, row: list[str]) -> bool:
        """Whether names are numbers: rising years, or 0, 1, 2, … as pandas names columns."""
        years = [cell for cell in row if looks_numeric(cell)]
        if len(years) > 1 and all(map(_YEAR.fullmatch, years)) and years == sorted(set(years)):
            later = [cell for other in self.rows[-3:] if other is not row for cell in other]
            return bool(later) and not any(map(_YEAR.fullmatch, later))
        cells = row[1:] if row[0] == "" else row
        count = max(len(cells) - 1, 2)
        counts_up = cells[:count] == [str(k) for k in range(count)]
        indexed = [other[0] for other in self.rows[:4]] == ["", "0", "1", "2"]
        below = [cell for later in self.rows[1:] for cell in later[:count]]
        fractions = sum(len(cell) > 3 and "." in cell for cell in below)
        return counts_up and (indexed or 2 * fractions > len(below))

    def header(self) -> int | None:
        """The position of the last full row of words above the data, short of a row of units."""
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
        full = [index for index in candidates if _filled(rows[index]) >= self.typical - 1]
        return max(full or candidates, default=None)

    def continues_header(self, index: int) -> bool:
        """Whether a row of words fills blanks in the one above, as under merged headings."""
        above, row = self.rows[index - 1], self.rows[index]
        numbers, words = self.tally(row)
        fills = any(cell and not name for name, cell in zip(above, row, strict=True))
        wordy = words > 1 or (words == 1 and _filled(row) < self.typical)
        headings = _filled(above) > 1 and not any(map(looks_numeric, above))
        return fills and wordy and headings and not numbers and not self.is_units(row)

    def names(self, index: int | None) -> list[str]:
        """The names in this row. A heading that is merged over two rows stands in the upper one."""
        if index is None:
            return [""] * len(self.numeric)
        row = self.rows[index]
        if index and self.continues_header(index):
            row = [cell or name for name, cell in zip(self.rows[index - 1], row, strict=True)]
        return [unicodedata.normalize("NFC", " ".join(name.split())) for name in row]


def _first_rows(grid: Table, sample: _Sample, header: str) -> tuple[int | None, int, list[str]]:
    """The positions of the header and of the first row of data, and notes on what is skipped."""
    rows, notes = sample.rows, []
    below_titles = next((k for k, row in enumerate(rows) if not sample.is_title(row)), 0)
    place = {"yes": below_titles, "no": None}[header] if header else sample.header()
    top = below_titles if place is None else place
    if top:
        text = quoted(" ".join(filter(None, rows[0])))
        notes.append(f"Skipped {counted(top, 'row')} above the table, starting with {text}.")
    if place is None:
        return None, top, [*notes, "There is no header, so the first row is kept as data."]
    if place + 2 < len(rows) and sample.continues_header(place + 1):
        place += 1
    if place + 2 < len(rows) and sample.is_units(rows[place + 1]):
        return place, place + 2, [*notes, f"Skipped row {grid.rows[place + 1]}, which holds units."]
    return place, place + 1, notes


def _has_row_names(body: Table, separator: str) -> bool:
    """Whether each row starts with a name or a number that has no heading, as R writes them."""
    first = body.columns[0].cells[:_SPARE_ROWS].tolist()
    if len(set(first)) < len(first) or (body.columns[-1].cells == "").all():
        return False
    if separator == "," and not all(map(_is_word, first)):  # or else 1,5 has been split in two
        return bool(first == [str(k + 1) for k in range(len(first))])
    return all(_is_word(cell) or cell.isdigit() for cell in first)


def _check_lengths(body: Table, lengths: Ints, width: int, separator: str) -> list[str]:
    """Refuse a row whose cells have slipped to the right, and note those that stop short."""
    for column in body.columns:
        if column.place > width and (extra := column.cells != "").any():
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
