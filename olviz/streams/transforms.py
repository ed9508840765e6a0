"""Ways to make one stream from another, and measures of its columns' scales.

Each transform keeps `true_weights` if they still generate the targets, and drops them if not.
"""

import numpy as np

from olviz import limits
from olviz.arrays import Floats, Ints, handed_over
from olviz.errors import InputError
from olviz.parameters import Integer, Number
from olviz.progress import stop_if_abandoned
from olviz.streams.blocks import table
from olviz.streams.generators import SEED
from olviz.streams.stream import Stream

_PASSES = Integer(label="number of passes", low=1, high=10**12)
_DECADES = Number(label="powers of ten", low=0.0, high=300.0)
_FEATURES = Integer(label="number of features", low=1, high=10**12)


def with_intercept(stream: Stream) -> Stream:
    """Add a last feature, "intercept", that is always 1."""
    limits.check_size(stream.T, stream.d + 1, "The stream with an intercept")
    name = "intercept"
    while name in stream.feature_names:
        name += "′"
    u = stream.true_weights
    X = table(stream.T, stream.d + 1, lambda rows: np.insert(stream.X[rows], stream.d, 1.0, axis=1))
    return stream.replace(
        X=handed_over(X),
        feature_names=(*stream.feature_names, name),
        true_weights=None if u is None else np.insert(u, stream.d, 0.0, axis=0),
    )


def shuffled(stream: Stream, seed: int) -> Stream:
    """The same examples in a random order."""
    return repeated(stream, 1, SEED.check("seed", seed))


def repeated(stream: Stream, passes: int, seed: int | None = None) -> Stream:
    """Several passes over the stream. With a seed, each pass has its own random order."""
    passes = _PASSES.check("passes", passes)
    what = f"The stream of {passes:,} passes"
    limits.check_size(stream.T * passes, stream.d, what)
    limits.CELLS.check(stream.T * passes * stream.K, f"{what}, in its table of class scores,")
    order: Ints = np.tile(np.arange(stream.T), (passes, 1))
    if seed is not None:
        order = np.random.default_rng(SEED.check("seed", seed)).permuted(order, axis=1)
    order = order.ravel()
    X = table(len(order), stream.d, lambda rows: stream.X[order[rows]])
    return stream.replace(X=handed_over(X), y=stream.y[order])


def random_factors(d: int, decades: float, seed: int) -> Floats:
    """Factors for `Stream.rescaled`: log-uniform between 10^−decades and 10^decades."""
    d, decades = _FEATURES.check("d", d), _DECADES.check("decades", decades)
    limits.FEATURES.check(d, "The stream")
    return 10.0 ** np.random.default_rng(SEED.check("seed", seed)).uniform(-decades, decades, d)


def made_nonnegative(stream: Stream) -> Stream:
    """Shift each feature that goes below 0, and a regression target that does, up to 0.

    Class labels stay as they are: use `as_regression` first to make targets of them.
    """
    shifts = np.maximum(-stream.lowest, 0.0)
    lift = max(-float(stream.y.min()), 0.0) if stream.task == "regression" else 0.0
    names = [repr(stream.feature_names[i]) for i in np.flatnonzero(shifts)]
    if len(names) > 5:
        names = [f"{len(names):,} features"]
    if lift:
        names.append("the target")
    if not names:
        return stream
    try:
        with np.errstate(over="raise"):
            X = table(stream.T, stream.d, lambda rows: stream.X[rows] + shifts)
            y = stream.y + lift
    except FloatingPointError as error:
        raise InputError(
            "Shifting these values would take them past the largest floating-point number "
            "(about 1e308). Rescale the stream first."
        ) from error
    note = f"Shifted up so that the smallest value is 0: {', '.join(names)}."
    return stream.replace(X=handed_over(X), y=y, notes=(*stream.notes, note), true_weights=None)


def as_regression(stream: Stream) -> Stream:
    """Use the class numbers 0, 1, … as targets. A binary stream's −1 becomes 0."""
    if stream.task == "regression":
        return stream
    names = stream.class_names
    note = (
        f"The class numbers are the targets, from 0 for {names[0]!r} "
        f"to {len(names) - 1} for {names[-1]!r}."
    )
    return stream.replace(
        y=np.maximum(stream.y, 0.0),
        task="regression",
        class_names=(),
        notes=(*stream.notes, note),
        true_weights=None,
    )


def as_binary(stream: Stream) -> Stream:
    """Label +1 the targets above the median, or the commonest class, and the others −1."""
    if stream.task == "binary":
        return stream
    if stream.task == "multiclass":
        commonest = int(np.bincount(stream.y.astype(int)).argmax())
        positive, name = stream.y == commonest, stream.class_names[commonest]
        names = (f"not {name}", name)
        note = f"The label is +1 for the commonest class, {name!r}, and −1 for the rest."
    else:
        median = np.quantile(stream.y, 0.5, method="lower")
        positive, names = stream.y > median, (f"≤ {median:g}", f"> {median:g}")
        if not positive.any():  # the median is also the largest target
            positive, names = stream.y == median, (f"< {median:g}", f"≥ {median:g}")
        note = f"The label is +1 where {stream.target_name} {names[1]} (its median), and else −1."
    return stream.replace(
        y=np.where(positive, 1.0, -1.0),
        task="binary",
        class_names=names,
        notes=(*stream.notes, note),
        true_weights=None,
    )


def column_norms(stream: Stream) -> Floats:
    """Each feature's L2 norm. Squares are taken of x / max |x|, where they cannot overflow.

    >>> column_norms(Stream([[3e250, 0], [4e250, 0]], [1, 2]))
    array([5.e+250, 0.e+000])
    """
    units = np.where(stream.magnitudes > 0, stream.magnitudes, 1.0)
    squares = np.zeros(stream.d)
    for block in np.array_split(stream.X, 1 + stream.X.size // 100_000):
        stop_if_abandoned()
        scaled = block / units
        squares += np.einsum("ti,ti->i", scaled, scaled)
    with np.errstate(over="ignore"):
        norms: Floats = units * np.sqrt(squares)
    return norms


def scale_ratio(stream: Stream) -> float:
    """The "scale" of the ScInOL paper's Table 2: the largest column norm over the least positive.

    It is 1 if every feature is zero, and infinite if the ratio is past about 1e308.
    """
    norms = np.minimum(column_norms(stream), np.finfo(float).max)
    return float(norms.max()) / float(norms[norms > 0].min()) if norms.any() else 1.0


def first_rounds(stream: Stream, count: int) -> Stream:
    if count >= stream.T:
        return stream
    X = table(count, stream.d, lambda rows: stream.X[rows])
    return stream.replace(X=handed_over(X), y=stream.y[:count])
