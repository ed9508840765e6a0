"""Many learners over many streams, with a few numbers kept of each run."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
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
from olviz.streams.blocks import blocks
from olviz.streams.stream import Stream

WORK = Limit("OLVIZ_MAX_SWEEP", 50_000, "million weight updates")
_ROUND, _PYTHON_ROUND = 20, 5_000
"""What a round costs apart from its weights, in weight updates: compiled, and in plain Python."""
_WORTH_SHARING = 0.1
"""Runs of less work spend their time in Python, where a second thread only gets in the way."""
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


@lru_cache(maxsize=8)
def sampled_rounds(T: int) -> Ints:
    """The rounds at which a run's curve is kept: evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(1, T, _POINTS).round().astype(int))


def _mean_so_far(losses: Floats) -> Floats:
    rounds = sampled_rounds(len(losses))
    means = np.add.reduceat(losses, np.append(0, rounds[:-1])).cumsum() / rounds
    return np.where(np.isnan(means), np.inf, means)


@np.errstate(all="ignore")
def learning_curve(trace: Trace) -> Floats:
    """The mean loss up to each of the sampled rounds. It is infinite after a divergence.

    PA's tube forgives nothing here, so that all learners can be compared.
    """
    if trace.tube:
        return _mean_so_far(LOSSES[trace.loss].value(trace.predictions, trace.stream.y))
    return _mean_so_far(trace.losses)


@np.errstate(all="ignore")
def idle_curve(stream: Stream, loss: str) -> Floats:
    """The same for always predicting 0. It is ln 2 for the logistic loss, and ln K for softmax."""
    losses = np.empty(stream.T)
    for rows in blocks(stream.T, stream.K):
        y = stream.y[rows]
        losses[rows] = LOSSES[loss].value(np.zeros((len(y), *stream.weight_shape[1:])), y)
    return _mean_so_far(losses)


def mean_of(values: Floats, axis: int = 0) -> Floats:
    """A mean that cannot overflow."""
    mean: Floats = (values / values.shape[axis]).sum(axis=axis)
    return mean


def mean_loss(trace: Trace) -> float:
    """A run's mean loss over all rounds. It is infinite if the run diverged."""
    return np.inf if trace.diverged_at else float(mean_of(trace.losses))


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
    if cost / len(learners) < _WORTH_SHARING:
        workers = 1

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
    return values[:: math.ceil(len(values) / most)] if values else [low]


def likely_rates(stream: Stream) -> tuple[float, float]:
    """Powers of ten with room around the rates that suit these units.

    A step moves a prediction by ηx² for OGD, and by η|x| for AdaGrad and Adam. Over the stream,
    the steps should add up to about a target's size.

    >>> likely_rates(Stream([[1e4], [1e4]], [10, 10]))
    (1e-10, 0.1)
    """
    log_x = math.log10(stream.magnitudes.max() or 1.0)
    log_y = math.log10(np.abs(stream.y).max() or 1.0)
    powers = (log_y - log_x, log_y - 2 * log_x)
    lowest = math.floor(min(powers) - math.log10(stream.T * stream.d)) - 2
    highest = math.ceil(max(powers)) + 2
    low, high = (float(f"1e{power}") for power in np.clip([lowest, highest], -290, 290))
    return low, high


def has_rate(learner: Learner) -> bool:
    """Whether it has a rate to choose. A starting budget is meant to be left alone."""
    return learner.tuned is not None and learner.specs()[learner.tuned] is not BUDGET


def is_rate(learner: Learner, name: str) -> bool:
    """Whether this parameter is the one that tuning sets."""
    return has_rate(learner) and name == learner.tuned


def rate_symbol(learner: Learner) -> str:
    """What it calls its rate: the last word of that parameter's label, such as "η" or "C"."""
    return learner.specs()[str(learner.tuned)].label.rpartition(" ")[2]


def tuned_to(learner: Learner, rate: float) -> Learner | None:
    """The learner at this rate, or None if that is not allowed. One with no rate stays as it is."""
    if not has_rate(learner):
        return learner
    try:
        return replace(learner, **{str(learner.tuned): rate})
    except InputError:
        return None


def at_each_rate(learners: Sequence[Learner], rates: Sequence[float]) -> list[Learner]:
    """What tuning must run: each learner at each rate that it allows, or once if it has no rate."""
    found: list[Learner] = []
    for learner in learners:
        allowed = [tuned for rate in rates if (tuned := tuned_to(learner, rate))]
        if not allowed:
            raise InputError(
                f"{learner.title} allows no {learner.tuned} from {rates[0]:g} to {rates[-1]:g}. "
                "Try other values, or leave this learner out."
            )
        found += dict.fromkeys(allowed)
    return found


def by_rate(learner: Learner, rates: Sequence[float], results: Mapping[Learner, Floats]) -> Floats:
    """From the results of `at_each_rate`, this learner's at each rate. NaN where it has none."""
    missing = np.full_like(next(iter(results.values())), np.nan)
    tried = [tuned_to(learner, rate) for rate in rates]
    return np.array([results[each] if each else missing for each in tried])


@dataclass(frozen=True)
class Tuning:
    """One learner across some rates. If it has no rate, all of them give the same run."""

    learner: Learner
    rates: Floats
    curves: Floats
    """Its loss as it learns: (rates, seeds, times). Infinite after a divergence, and NaN at a rate
    that is not allowed."""

    @property
    def has_rate(self) -> bool:
        return has_rate(self.learner)

    @property
    def losses(self) -> Floats:
        """At each rate, the mean over the seeds of the last loss."""
        return mean_of(self.curves[..., -1], axis=1)

    @property
    def best(self) -> int:
        """The position of the rate with the least loss."""
        return int(np.where(np.isnan(self.losses), np.inf, self.losses).argmin())

    @property
    def best_rate(self) -> float:
        return float(self.rates[self.best])

    @property
    def least_loss(self) -> float:
        return float(self.losses[self.best])

    @property
    def at_edge(self) -> bool:
        """Whether a better rate may lie outside those that were tried."""
        return self.has_rate and self.best in (0, len(self.rates) - 1)


def tune(
    learners: Sequence[Learner],
    rates: Sequence[float],
    streams: Sequence[Stream],
    loss: str | None = None,
    *,
    progress: Progress = silent,
) -> list[Tuning]:
    """The learning curves of each learner at each rate, on each stream."""
    tried = at_each_rate(learners, rates)
    curves = dict(zip(tried, sweep(tried, streams, loss, progress=progress), strict=True))
    return [Tuning(each, np.array(rates), by_rate(each, rates, curves)) for each in learners]
