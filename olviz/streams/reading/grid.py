"""Rows of text, from a text file or a sheet, gathered into columns."""

from collections.abc import Iterable, Iterator

import numpy as np

from olviz import limits
from olviz.arrays import Ints
from olviz.progress import stop_if_abandoned
from olviz.streams.arrow import pa, pc
from olviz.streams.reading.numbers import Cells, mask
from olviz.streams.reading.table import Column, Table

SPARE_ROWS = 100
"""Room for titles and a header, while it is not yet known which rows are data."""
_BATCH_CELLS = 100_000


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is past a limit even after a header and a target are set aside."""
    if rows > limits.ROWS.value + SPARE_ROWS:
        limits.ROWS.check(rows, "The file")
    limits.check_size(max(rows - SPARE_ROWS, 0), columns - 1, "The file")


def gather(rows: Iterable[list[str]]) -> tuple[Table, Ints]:
    """The rows that are not blank, padded to one width, and how many cells each had before."""
    parts: list[list[Cells]] = []
    numbers, lengths, seen, kept = [], [], 0, 0
    for batch in _batches(rows):
        stop_if_abandoned()
        lists = pa.array(batch, pa.list_(pa.large_string()))
        cells = pc.utf8_trim(pc.utf8_trim_whitespace(lists.values), "\0")
        starts = np.asarray(lists.offsets, dtype=np.int64)
        filled = np.flatnonzero(mask(pc.not_equal(cells, "")))
        row_of = np.repeat(np.arange(len(batch)), np.diff(starts))[filled]
        used = np.flatnonzero(np.bincount(row_of))
        width = max(len(parts), int((filled - starts[row_of]).max(initial=-1)) + 1)
        check_shape(kept + len(used), width)
        if seen > 3 * (limits.ROWS.value + SPARE_ROWS):  # blank rows take time too
            limits.ROWS.check(seen, "Counting blank ones, the file")
        parts += [[pa.repeat("", kept).cast(cells.type)] for _ in range(width - len(parts))]
        first, size = starts[used], np.diff(starts)[used]
        for position, part in enumerate(parts):
            part.append(cells.take(pa.array(first + position, mask=position >= size)).fill_null(""))
        numbers.append(seen + used + 1)
        lengths.append(size)
        seen, kept = seen + len(batch), kept + len(used)
    columns = [Column("", pa.concat_arrays(parts.pop(0))) for _ in range(len(parts))]
    return Table(tuple(columns), np.concatenate(numbers)), np.concatenate(lengths)


def _batches(rows: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    """A batch of rows at a time, since Python's strings take much memory."""
    batch, cells = [], 0
    for row in rows:
        batch.append(row)
        cells += len(row) + 1
        # A wide table needs more rows in a batch, because each costs a call for every column.
        if cells > _BATCH_CELLS and (len(batch) >= 500 or cells > 10 * _BATCH_CELLS):
            yield batch
            batch, cells = [], 0
    yield batch
