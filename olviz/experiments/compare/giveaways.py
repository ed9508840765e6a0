"""Finding features that give the target away, such as its own parts or a copy of it."""

import numpy as np

from olviz.arrays import Floats
from olviz.streams.stream import Stream

_SAMPLE = 2_000
_FEWEST_ROWS = 10
"""For each feature in a fit, and for each of the two commonest classes. Fewer could be chance."""
_MOST_FEATURES = 8
_TOLERANCE = 0.01
"""Of the target's spread. It lets through a sum whose parts were rounded."""


def giveaways(stream: Stream) -> tuple[str, ...]:
    """The names of a few features from which the target follows, or none.

    Either the target is a linear function of them, or one of them puts each class in a range of
    its own. A generated stream is meant to be like that, and so is one with no other feature.

    >>> parts = np.random.default_rng(0).random((50, 3))
    >>> giveaways(Stream(parts, parts[:, 0] + parts[:, 2]))
    ('x1', 'x3')
    """
    if stream.true_weights is not None:
        return ()
    size = min(stream.T, _SAMPLE)
    rows = np.sort(np.random.default_rng(0).choice(stream.T, size, replace=False))
    X, y = stream.X[rows], stream.y[rows]
    X = X / np.where(X.any(axis=0), np.abs(X).max(axis=0), 1.0)
    if stream.task == "regression":
        # A series that drifts slowly is close to its own last value, and that is no giveaway.
        unit = np.abs(stream.y).max() or 1.0
        steps = np.diff(stream.y[:size] / unit)
        found = _linear(X, y / unit, min((y / unit).std(), steps.std())) if size > 1 else []
    else:
        counts = np.sort(np.unique(y, return_counts=True)[1])
        enough = len(counts) > 1 and counts[-2] >= _FEWEST_ROWS
        found = (_separating(X, y) or _linear(X, y, y.std())) if enough else []
    if len(found) >= np.count_nonzero(np.ptp(X, axis=0)):
        return ()
    return tuple(stream.feature_names[i] for i in sorted(found))


def _separating(X: Floats, y: Floats) -> list[int]:
    """The features on which no two classes' ranges overlap."""
    classes = [X[y == label] for label in np.unique(y)]
    lows = np.sort([rows.min(axis=0) for rows in classes], axis=0)
    highs = np.sort([rows.max(axis=0) for rows in classes], axis=0)
    return [int(i) for i in np.flatnonzero((highs[:-1] < lows[1:]).all(axis=0))]


def _linear(X: Floats, y: Floats, spread: float) -> list[int]:
    """Add the feature that explains most of what is left of y, until next to nothing is left."""
    X, y = X - X.mean(axis=0), y - y.mean()
    chosen: list[int] = []
    limit = max(_TOLERANCE * spread, 1e-9 * y.std())
    unexplained, left = X.copy(), y.copy()
    for _ in range(min(_MOST_FEATURES, len(y) // _FEWEST_ROWS)):
        lengths = np.linalg.norm(unexplained, axis=0)
        directions = unexplained / np.where(lengths > 1e-9, lengths, np.inf)
        chosen.append(int(np.abs(left @ directions).argmax()))
        direction = directions[:, chosen[-1]]
        left -= direction * (direction @ left)
        unexplained -= np.outer(direction, direction @ unexplained)
        if left.std() < limit:
            # A feature that was a good first guess may not be needed once the others are in.
            return [i for i in chosen if _left_by(X[:, [j for j in chosen if j != i]], y) >= limit]
    return []


def _left_by(X: Floats, y: Floats) -> float:
    """The spread of what least squares leaves of y."""
    return float((y - X @ np.linalg.lstsq(X, y, rcond=None)[0]).std())
