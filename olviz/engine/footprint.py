"""About how many bytes each kind of step takes at its peak, for the memory budget.

The steps are charged in `olviz.run` and in `kit/runs.py`, so no page needs to estimate one.
`tests/kit/test_memory.py` holds those of a run and its regret to what they really allocate.
"""

from contextlib import AbstractContextManager

from olviz import memory
from olviz.streams.stream import Stream


def run_bytes(stream: Stream) -> int:
    """K scores and K gradients a round, twice as much while the loss is taken, and a record."""
    return 8 * stream.T * (4 * stream.K + 4)


def running(stream: Stream) -> AbstractContextManager[None]:
    return memory.step(run_bytes(stream), f"A run {_over(stream)}")


def solving(stream: Stream) -> AbstractContextManager[None]:
    """The search for a comparator copies the features in single precision."""
    return memory.step(stream.T * (4 * stream.d + 48), f"The comparator {_over(stream)}")


def comparing(stream: Stream) -> AbstractContextManager[None]:
    """Regret takes the comparator's scores, their loss and a few curves."""
    return memory.step(8 * stream.T * (3 * stream.K + 6), f"The regret {_over(stream)}")


def _over(stream: Stream) -> str:
    classes = f" and {stream.K:,} classes" if stream.K > 1 else ""
    return f"over {stream.T:,} rounds of {stream.d:,} features{classes}"
