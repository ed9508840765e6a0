"""Predictions that use no features. A learner that cannot beat them has learnt nothing of use.

Before any target is known, they predict what a learner with no weights does: 0, or the first class.
"""

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.experiments.sweeps import mean_of
from olviz.streams.stream import Stream


def running_baselines(stream: Stream) -> dict[str, Floats]:
    """By name, each baseline's prediction for each row, from the rows before it.

    >>> running_baselines(Stream([[0], [0], [0]], [2, 4, 9]))
    {'last value': array([0., 2., 4.]), 'running mean': array([0., 2., 3.])}
    """
    earlier, start = stream.y[:-1], [-1.0 if stream.task == "binary" else 0.0]
    last = {"last value": np.concatenate([start, earlier])}
    if stream.task != "regression":
        return last | {"most frequent": np.concatenate([start, _most_frequent_so_far(earlier)])}
    with np.errstate(over="ignore", invalid="ignore"):
        means = earlier.cumsum() / np.arange(1.0, stream.T)
    return last | {"running mean": np.concatenate([start, means])}


def _most_frequent_so_far(labels: Floats) -> Floats:
    """After each label, the commonest so far. Of several, the one that got to that count first.

    >>> _most_frequent_so_far(np.array([2.0, 0.0, 0.0, 2.0, 2.0])).tolist()
    [2.0, 2.0, 0.0, 0.0, 2.0]
    """
    # The leader changes only when a class reaches a count that none has reached before.
    codes = (labels + 1).astype(np.int16)
    rows_by_class = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum())
    first_to_reach = np.full(max(map(len, rows_by_class)), len(labels))
    for rows in rows_by_class:
        counts = slice(len(rows))
        first_to_reach[counts] = np.minimum(first_to_reach[counts], rows)
    leaders: Floats = labels[first_to_reach]
    return leaders.repeat(np.diff(first_to_reach, append=len(labels)))


def held_out_baselines(stream: Stream, train: Ints, test: Ints) -> dict[str, Floats]:
    """The same for the rows `test`, from the targets of the rows `train` alone.

    The last value is that of the nearest training row above, or else of the first.
    """
    known = np.sort(train)
    above = known[np.maximum(np.searchsorted(known, test) - 1, 0)]
    last, targets = {"last value": stream.y[above]}, stream.y[known]
    if stream.task == "regression":
        return last | {"training mean": np.full(len(test), mean_of(targets))}
    return last | {"most frequent": np.full(len(test), _most_frequent_so_far(targets)[-1])}
