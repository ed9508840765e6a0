"""Rows of text, from a text file or a sheet, gathered into columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from olviz import limits
from olviz.arrays import Ints
from olviz.progress import pulse
from olviz.streams.arrow import pa, pc
from olviz.streams.reading.numbers import Cells, mask

SPARE_ROWS = 100
"""Room for titles and a header, while it is not yet known which rows are data."""
_BATCH_CELLS = 100_000


@dataclass(frozen=True)
class Grid:
    """Every row that is not blank, with its cells trimmed."""

    columns: list[Cells]
    rows: Ints
    """Each row's number in the source."""
    lengths: Ints
    """How many cells each row had, blank ones included."""

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]

    def take(self, rows: slice | Ints) -> "Grid":
        columns = [c[rows] if isinstance(rows, slice) else c.take(rows) for c in self.columns]
        return Grid(columns, self.rows[rows], self.lengths[rows])

    def head(self, count: int) -> list[list[str]]:
        columns = [column[:count].to_pylist() for column in self.columns]
        return [list(row) for row in zip(*columns, strict=True)]


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is past a limit even after a header and a target are set aside."""
    if rows > limits.ROWS.value + SPARE_ROWS:
        limits.ROWS.check(rows, "The file")
    limits.check_size(max(rows - SPARE_ROWS, 0), columns - 1, "The file")


def gather(rows: Iterable[Sequence[str]]) -> Grid:
    """Pad short rows with blanks. Only a batch of cells is ever held as Python strings."""
    parts: list[list[Cells]] = []
    numbers, lengths = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    seen = kept = 0
    for batch in _batches(rows):
        pulse()
        lists = pa.array(batch, pa.list_(pa.large_string()))
        cells = pc.utf8_trim(pc.utf8_trim_whitespace(lists.values), "\0")
        starts = np.asarray(lists.offsets, dtype=np.int64)
        sizes = np.diff(starts)
        filled = np.flatnonzero(mask(pc.not_equal(cells, "")))
        owners = np.repeat(np.arange(len(batch)), sizes)[filled]
        used = np.flatnonzero(np.bincount(owners))
        width = max(len(parts), int((filled - starts[owners]).max(initial=-1)) + 1)
        check_shape(kept + len(used), width)
        parts += [[pa.repeat("", kept).cast(cells.type)] for _ in range(width - len(parts))]
        first, size = starts[used], sizes[used]
        for position, part in enumerate(parts):
            part.append(cells.take(pa.array(first + position, mask=position >= size)).fill_null(""))
        numbers.append(seen + used + 1)
        lengths.append(size)
        seen, kept = seen + len(batch), kept + len(used)
    columns = [pa.concat_arrays(parts.pop(0)) for _ in range(len(parts))]
    return Grid(columns, np.concatenate(numbers), np.concatenate(lengths))


def _batches(rows: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    batch, cells = [], 0
    for row in rows:
        batch.append(row)
        cells += len(row) + 1
        # A wide table needs larger batches, because each costs a few calls a column.
        if cells > _BATCH_CELLS and (len(batch) >= 500 or cells > 10 * _BATCH_CELLS):
            yield batch
            batch, cells = [], 0
    yield batch
