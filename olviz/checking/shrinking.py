"""Make a failing example smaller: fewer rounds, fewer features and simpler numbers."""

from collections.abc import Callable, Iterator

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.streams.stream import Stream

SIMPLEST = (1, 0, 2, -1, 3, -2, 4, 5, -3, -4, -5, 6, 0.5, -0.5, 10, -10)
"""Numbers in order of simplicity. Any other is less simple than these."""
SHORT = 12
"""In a table of at most so many rows, doubling x is tried too."""
MOST_ROWS = 6_000
"""Shrinking ends once the examples that it has tried have so many rows together."""


def shrink(table: Floats, fails: Callable[[Floats], bool]) -> Floats:
    """Make one simplification after another, and keep each with which the example still fails.

    >>> shrink(np.array([[7.0, 8, 9], [3, 8, 6]]), lambda table: table[:, 0].sum() > 4).tolist()
    [[5.0, 1.0]]
    """
    tried: set[tuple[tuple[int, ...], bytes]] = set()
    rows = 0
    while rows < MOST_ROWS:
        for simpler in _simplifications(table):
            if (key := (simpler.shape, simpler.tobytes())) not in tried:
                tried.add(key)
                rows += len(simpler)
                if rows < MOST_ROWS and fails(simpler):
                    table = simpler
                    break
        else:
            break
    return table


def shrink_stream(stream: Stream, fails: Callable[[Stream], bool]) -> Stream:
    """The same for a stream, whose rows are x and then y."""

    def as_stream(table: Floats) -> Stream:
        names = stream.class_names if stream.task == "multiclass" else ()
        return Stream(table[:, :-1], table[:, -1], stream.task, class_names=names)

    def table_fails(table: Floats) -> bool:
        if stream.task == "binary" and (np.abs(table[:, -1]) != 1).any():
            return False
        try:
            simpler = as_stream(table)
        except InputError:  # a target that is no class
            return False
        return fails(simpler)

    return as_stream(shrink(np.column_stack([stream.X, stream.y]), table_fails))


def _simplifications(table: Floats) -> Iterator[Floats]:
    """The boldest first. The last column is never dropped."""
    T, d = len(table), table.shape[1] - 1
    for i in range(d if d > 1 else 0):
        yield np.delete(table, i, axis=1)
    size = T // 2
    while size:
        for start in reversed(range(0, T, size)):
            yield np.delete(table, slice(start, start + size), axis=0)
        size //= 2
    if T <= SHORT:  # one large step may do what took several
        for n in range(T if T > 1 else 0):
            yield np.delete(table, n, axis=0) * [*d * [2], 1]
        for i in range(d if d > 1 else 0):
            yield table[:, [i, d]] * [2, 1]
    for i in range(d + 1):
        for simple in (np.ones(T), np.sign(table[:, i]), np.abs(table[:, i])):
            if sum(map(_rank, simple)) < sum(map(_rank, table[:, i])):
                yield _with(table, (slice(None), i), simple)
    for cell in np.ndindex(table.shape):
        for value in SIMPLEST[: _rank(float(table[cell]))]:
            yield _with(table, cell, value)


def _rank(value: float) -> int:
    return SIMPLEST.index(value) if value in SIMPLEST else len(SIMPLEST)


def _with(table: Floats, where: tuple[int | slice, ...], values: Floats | float) -> Floats:
    changed = table.copy()
    changed[where] = values
    return changed
