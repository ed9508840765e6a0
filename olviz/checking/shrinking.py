"""Make a failing example smaller: fewer rounds, fewer features and simpler numbers."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.streams.stream import Stream

Failure = TypeVar("Failure")

SIMPLEST = (1, 0, 2, -1, 3, -2, 4, 5, -3, -4, -5, 6, 0.5, -0.5, 10, -10)
"""Numbers in order of simplicity. Any other is less simple than these."""
SHORT = 12
"""In a table of at most so many rows, doubling x is tried too."""
MOST_ROWS = 6_000
"""Shrinking ends once the examples that it has tried have so many rows together."""


def shrink(table: Floats, failure: Failure, test: Callable[[Floats], Failure | None]) -> Failure:
    """Make one simplification after another, and keep each with which the example still fails.

    Args:
        table: The example.
        failure: What went wrong with it.
        test: It returns what goes wrong with a simpler table, or None.

    Returns:
        What went wrong with the simplest.

    >>> def test(table):
    ...     return table.tolist() if table[:, 0].sum() > 4 else None
    >>> shrink(np.array([[7.0, 8, 9], [3, 8, 6]]), None, test)
    [[5.0, 1.0]]
    """
    tried, rows = set(), 0
    candidates = _simplifications(table)
    while rows < MOST_ROWS and (simpler := next(candidates, None)) is not None:
        if (key := (simpler.shape, simpler.tobytes())) in tried:
            continue
        tried.add(key)
        rows += len(simpler)
        if (found := test(simpler)) is not None:
            failure, candidates = found, _simplifications(simpler)
    return failure


def shrink_stream(
    stream: Stream, failure: Failure, test: Callable[[Stream], Failure | None], learner: Learner
) -> Failure:
    """The same for a stream. Only streams that suit the learner are tested."""

    def test_table(table: Floats) -> Failure | None:
        X, y = table[:, :-1], table[:, -1]
        if stream.task == "binary" and (np.abs(y) != 1).any():
            return None
        names = stream.class_names if stream.task == "multiclass" else ()
        try:
            simpler = Stream(X, y, stream.task, class_names=names)
        except InputError:  # a target that is no class
            return None
        suits = not learner.refusal(simpler) and (learner.signed or table.min() >= 0)
        return test(simpler) if suits else None

    return shrink(np.column_stack([stream.X, stream.y]), failure, test_table)


def first_rounds(stream: Stream, count: int) -> Stream:
    return stream.replace(X=stream.X[:count], y=stream.y[:count])


def _simplifications(table: Floats) -> Iterator[Floats]:
    """The boldest first. The last column is never dropped."""
    T, d = len(table), table.shape[1] - 1
    features = range(d) if d > 1 else ()
    for i in features:
        yield np.delete(table, i, axis=1)
    size = T // 2
    while size:
        for start in reversed(range(0, T, size)):
            yield np.delete(table, slice(start, start + size), axis=0)
        size //= 2
    if 1 < T <= SHORT:  # with x doubled, one step may do what took several
        for n in range(T):
            yield np.delete(table, n, axis=0) * np.append(np.full(d, 2), 1)
        for i in features:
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
