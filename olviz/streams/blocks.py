"""Large tables, a block of rows at a time: work can stop between blocks, and copies stay small."""

from collections.abc import Callable, Iterator

import numpy as np

from olviz import memory
from olviz.arrays import Floats
from olviz.progress import stop_if_abandoned

_CELLS = 250_000


def blocks(rows: int, width: int) -> Iterator[slice]:
    """The rows of a table that is so wide, in order."""
    size = max(_CELLS // width, 1)
    for start in range(0, rows, size):
        stop_if_abandoned()
        yield slice(start, min(start + size, rows))


def table(rows: int, width: int, block: Callable[[slice], Floats]) -> Floats:
    """A new table of features, counted in the memory budget. `block` gives some of its rows.

    >>> table(2, 3, lambda rows: np.eye(3)[rows]).tolist()
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    """
    with memory.step(8 * rows * width, f"A stream of {rows:,} rounds × {width:,} features"):
        X = np.empty((rows, width))
        for some in blocks(rows, width):
            X[some] = block(some)
    memory.hold([X])
    return X
