"""Many learners over many streams, with a few numbers kept of each run."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import BUDGET, Learner
from olviz.engine.trace import Trace, run
from olviz.errors import InputError
from olviz.experiments.parallel import WORKERS, parallel_map
from olviz.limits import Limit
from olviz.losses import LOSSES
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.streams.stream import Stream

WORK = Limit("OLVIZ_MAX_SWEEP", 50_000, "million weight updates")
_ROUND, _PYTHON_ROUND = 20, 5_000
"""What a round costs apart from its weights, in weight updates: compiled, and in plain Python."""
_WORTH_SHARING = 100_000
"""Shorter runs spend their time in Python, where a second thread only gets in the way."""
_POINTS = 70


def work(learners: Iterable[Learner], stream: Stream) -> float:
    """The cost of one run of each learner, in millions of weight updates."""
    rounds = (_ROUND if each.compiled else _PYTHON_ROUND for each in learners)
    return sum(stream.T * (stream.d * stream.K + fixed) for fixed in rounds) / 1e6


def check_work(millions: float) -> None:
    """Refuse a job that is past the limit. Call this before its first run."""
    if millions > WORK.value:
        raise InputError(
            f"These runs would take {millions:,.0f} {WORK.unit}, and the limit is {WORK.value:,}. "
            f"Use fewer seeds, learners or rows, or start olviz with a larger {WORK.variable}."
        )


def ladder(low: float, high: float, most: int = 40) -> list[float]:
    """Round numbers across a range: 1, 2 and 5 in each decade, or fewer if it is wide.

    >>> ladder(0.1, 5), ladder(1e-6, 1e6, most=5)
    ([0.1, 0.2, 0.5, 1.0, 2.0, 5.0], [1e-06, 0.001, 1.0, 1000.0, 1000000.0])
    """
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        values = [float(f"{digit}e{decade}") for decade in decades for digit in digits]
        values = [value for value in values if low <= value <= high]
        if len(values) <= most:
            break
    return values[:: -(-len(values) // most)] if values else [low]


def needs_tuning(learner: Learner) -> bool:
    """Whether it has a rate to choose. A starting budget is meant to be left alone."""
    return learner.tuned is not None and learner.specs()[learner.tuned] is not BUDGET


def tuned_to(learner: Learner, value: float) -> Learner | None:
    """The learner at this rate, or None if that is not allowed. One with no rate stays as it is."""
    if not needs_tuning(learner):
        return learner
    try:
        return replace(learner, **{str(learner.tuned): value})
    except InputError:
        return None


@lru_cache(maxsize=8)
def sampled_rounds(T: int) -> Ints:
    """The rounds at which a run's curve is kept: evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(1, T, _POINTS).round().astype(int))


def mean_so_far(losses: Floats) -> Floats:
    """The mean loss up to each of the sampled rounds. It is infinite after a divergence."""
    rounds = sampled_rounds(len(losses))
    with np.errstate(all="ignore"):
        means = np.add.reduceat(losses, np.append(0, rounds[:-1])).cumsum() / rounds
    return np.where(np.isnan(means), np.inf, means)


def learning_curve(trace: Trace) -> Floats:
    """`mean_so_far` of a run. PA's tube forgives nothing here, so that all learners compare."""
    if not trace.tube:
        return mean_so_far(trace.losses)
    with np.errstate(all="ignore"):
        return mean_so_far(LOSSES[trace.loss].value(trace.predictions, trace.stream.y))


def zero_prediction_loss(stream: Stream, loss: str) -> float:
    """The mean loss of always predicting 0, which is where every learner starts."""
    zeros = np.zeros((stream.T, *stream.weight_shape[1:]))
    return float(mean_so_far(LOSSES[loss].value(zeros, stream.y))[-1])


def sweep(
    learners: Sequence[Learner],
    streams: Sequence[Stream],
    loss: str | None = None,
    *,
    summary: Callable[[Trace], Floats] = learning_curve,
    progress: Progress = silent,
    workers: int = WORKERS,
) -> Floats:
    """The summary of each learner's run on each stream: (learners, streams, numbers).

    The streams are of one size, and are taken one at a time, so the sequence may make them late.

    >>> from olviz import OGD
    >>> sweep([OGD(eta=0.5), OGD(eta=2)], [Stream([[1], [1]], [2, 2])])[:, 0].tolist()
    [[2.0, 1.75], [2.0, 1.0]]
    """
    cost = work(learners, streams[0])
    check_work(cost * len(streams))
    workers = workers if 1e6 * cost / len(learners) >= _WORTH_SHARING else 1

    def summarise(stream: Stream, learner: Learner) -> Floats:
        stop_if_abandoned()
        return summary(run(learner, stream, loss=loss))

    found = [
        parallel_map(
            partial(summarise, stream),
            learners,
            progress=part_of(progress, n, len(streams)),
            words=f"Seed {n + 1} of {len(streams)}, runs",
            workers=workers,
        )
        for n, stream in enumerate(streams)
    ]
    return np.array(found).swapaxes(0, 1)


def part_of(progress: Progress, n: int, parts: int) -> Progress:
    """Progress through part n, from 0, of some equal parts."""
    return lambda share, words: progress((n + share) / parts, words)


def mean_of(values: Floats, axis: int) -> Floats:
    """A mean that cannot overflow."""
    mean: Floats = (values / values.shape[axis]).sum(axis=axis)
    return mean


@dataclass(frozen=True)
class Tuning:
    """One learner across the values of its rate. If it has none, all values give the same run."""

    learner: Learner
    values: Floats
    curves: Floats
    """The mean loss so far: (values, seeds, sampled rounds). NaN at a value that is not allowed."""

    @property
    def losses(self) -> Floats:
        """At each value, the mean loss over all rounds and seeds."""
        return mean_of(self.curves[..., -1], axis=1)

    @property
    def least_loss(self) -> float:
        return float(self.losses[self.best])

    @property
    def best_value(self) -> float:
        return float(self.values[self.best])

    @property
    def best(self) -> int:
        """The position of the value with the least loss."""
        return int(np.where(np.isnan(self.losses), np.inf, self.losses).argmin())

    @property
    def has_rate(self) -> bool:
        return needs_tuning(self.learner)

    @property
    def at_edge(self) -> bool:
        """Whether a better value may lie outside those that were tried."""
        return self.has_rate and self.best in (0, len(self.values) - 1)


def likely_rates(stream: Stream) -> tuple[float, float]:
    """Powers of ten with room around the rates that suit these units.

    A step moves a prediction by ηx² for OGD, and by η|x| for AdaGrad and Adam. Over the stream,
    the steps should add up to about a target's size.

    >>> likely_rates(Stream([[1e4], [1e4]], [10, 10]))
    (1e-10, 0.1)
    """
    x, y = (np.log10(size or 1.0) for size in (stream.magnitudes.max(), np.abs(stream.y).max()))
    powers = (y - x, y - 2 * x)
    ends = np.floor(min(powers) - np.log10(stream.T * stream.d)) - 2, np.ceil(max(powers)) + 2
    low, high = (float(f"1e{end:.0f}") for end in np.clip(ends, -290, 290))
    return low, high


def tune(
    learners: Sequence[Learner],
    values: Sequence[float],
    streams: Sequence[Stream],
    loss: str | None = None,
    *,
    progress: Progress = silent,
    workers: int = WORKERS,
) -> list[Tuning]:
    """Run each learner at each value of its rate, on each stream."""
    rows = [[tuned_to(learner, value) for value in values] for learner in learners]
    for learner, row in zip(learners, rows, strict=True):
        if not any(row):
            raise InputError(
                f"{learner.title} allows no {learner.tuned} from {values[0]:g} to {values[-1]:g}. "
                "Try other values, or leave this learner out."
            )
    distinct = list(dict.fromkeys(each for row in rows for each in row if each))
    found = sweep(distinct, streams, loss, progress=progress, workers=workers)
    curves: dict[Learner | None, Floats] = dict(zip(distinct, found, strict=True))
    curves[None] = np.full_like(found[0], np.nan)
    return [
        Tuning(learner, np.array(values), np.array([curves[each] for each in row]))
        for learner, row in zip(learners, rows, strict=True)
    ]
