"""A non-negative matrix of which only some entries are known. Only those are stored."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from olviz import limits
from olviz.arrays import Bools, Floats, Ints, has_masked
from olviz.errors import InputError
from olviz.streams.datasets import load_dataset
from olviz.streams.reading.wording import quoted, quoted_list
from olviz.wording import counted

LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Matrix:
    """Entry n is `values[n]`, at `rows[n]` and `columns[n]`. No place is given twice."""

    rows: Ints
    columns: Ints
    values: Floats
    shape: tuple[int, int]
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    remarks: tuple[str, ...] = ()
    """Whatever reading it dropped or converted."""

    def __post_init__(self) -> None:
        limits.ROWS.check(max(self.shape), "One side of the matrix")
        wrong = ~((self.values >= 0) & (self.values <= LARGEST))
        if wrong.any():
            n = int(wrong.argmax())
            row, column = self.name(0, self.rows[n]), self.name(1, self.columns[n])
            raise InputError(
                f"Row {quoted(row)}, column {quoted(column)} of the matrix is {self.values[n]:g}. "
                f"Each entry must be from 0 to {LARGEST:g}, or blank (NaN) where it is unknown. "
                "Shift the values to start at 0, or blank those that stand for unknown."
            )
        if not (self.values >= 1 / LARGEST).any():
            raise InputError(
                f"The matrix has no known entry above 0 (or {1 / LARGEST:g}), so there is nothing "
                "to learn from. Give it some positive numbers."
            )

    def name(self, axis: int, index: int) -> str:
        """The name of a row (axis 0) or a column, which by default is its number from 1."""
        names = self.column_names if axis else self.row_names
        return names[index] if names else str(index + 1)

    def names(self, axis: int) -> list[str]:
        return [self.name(axis, index) for index in range(self.shape[axis])]

    @cached_property
    def empty(self) -> tuple[Bools, Bools]:
        """Which rows, and which columns, have no known entry."""
        rows = np.bincount(self.rows, minlength=self.shape[0])
        return rows == 0, np.bincount(self.columns, minlength=self.shape[1]) == 0

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.remarks)
        for axis, noun in enumerate(("row", "column")):
            if names := [self.name(axis, i) for i in np.flatnonzero(self.empty[axis]).tolist()]:
                notes.append(
                    f"Nothing is observed in {counted(len(names), noun)} "
                    f"({quoted_list(names, 5)}), so nothing can be learnt there. The completed "
                    "matrix leaves that blank."
                )
        return tuple(notes)

    @cached_property
    def digest(self) -> str:
        words = (self.shape, self.row_names, self.column_names, self.remarks)
        content = hashlib.sha256(repr(words).encode())
        for array in (self.rows, self.columns, self.values):
            content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()


def as_matrix(R: Any) -> Matrix:
    """From an array with NaN where it is unknown, or from a SciPy sparse array's stored entries.

    >>> as_matrix([[1, np.nan], [0, 2]]).values.tolist()
    [1.0, 0.0, 2.0]
    """
    sparse = hasattr(R, "tocoo")
    as_array = np.ma.asanyarray if has_masked(R) else np.asanyarray
    try:
        given = R.tocoo() if sparse else as_array(R)
        if given.ndim != 2 or given.dtype.kind in "cmM":
            raise TypeError(f"it has shape {given.shape} and type {given.dtype}")
        values = np.ma.filled((given.data if sparse else given).astype(np.float64), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            "R must be a two-dimensional array of real numbers with NaN where they are unknown, a "
            f"SciPy sparse array, or the path of a file ({error})."
        ) from error
    values = np.asarray(values)
    known = ~np.isnan(values)
    places = (given.row[known], given.col[known]) if sparse else np.nonzero(known)
    rows, columns = (np.ascontiguousarray(place, dtype=int) for place in places)
    matrix = Matrix(rows, columns, values[known], given.shape)
    if sparse and (np.diff(np.sort(rows * given.shape[1] + columns)) == 0).any():
        raise InputError("The sparse array stores some place twice. Keep one value for each.")
    return matrix


@cache
def digits() -> Matrix:
    """A row for each of 1,797 handwritten digits, and a column for each of its 8 × 8 pixels."""
    return as_matrix(load_dataset("digits").X)


def ratings(seed: int = 0, users: int = 400, items: int = 120, known: float = 0.6) -> Matrix:
    """Stars from 1 to 5. Each item is of one of four genres, and each user likes them unequally."""
    random = np.random.default_rng(seed)
    tastes = random.beta(0.5, 0.5, (users, 4))
    genre, appeal = np.arange(items) // 10 % 4, random.uniform(0.75, 1.1, items)
    stars = (1 + 4 * tastes[:, genre]) * appeal + random.normal(0, 0.3, (users, items))
    return as_matrix(np.where(random.random(stars.shape) < known, stars.round().clip(1, 5), np.nan))
