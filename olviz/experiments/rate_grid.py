"""What the ScInOL paper's experiments share: learners at nine rates, scored on unseen examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.errors import InputError
from olviz.experiments.sweeps import mean_of, needs_tuning, tuned_to
from olviz.learners.adagrad import AdaGrad
from olviz.learners.adam import Adam
from olviz.learners.nag import NAG
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.losses import LOSSES, losses_for
from olviz.streams.stream import Stream

RATES = (0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 10.0)
"""The learning rates that the paper tries."""
LINEUP = (ScInOL1(), ScInOL2(), OGD(decay=True), AdaGrad(), Adam(), NAG())
"""The learners that it compares."""


@dataclass(frozen=True)
class Entry:
    """One learner's results. If it needs no tuning, they are the same at every rate."""

    learner: Learner
    losses: Floats
    """On unseen examples: (rates, runs, times). Infinite after a divergence."""
    accuracies: Floats
    """The same shape. NaN after a divergence."""

    @property
    def tuned(self) -> bool:
        return needs_tuning(self.learner)

    @property
    def final(self) -> Floats:
        """At each rate, the mean over runs of the last loss."""
        return mean_of(self.losses[..., -1], axis=1)

    @property
    def best(self) -> int:
        """The position of the rate with the least final loss."""
        return int(self.final.argmin())


@dataclass(frozen=True)
class RateGrid:
    """Every learner's results at every rate."""

    times: Ints
    """After how many rounds, or passes, the weights were scored."""
    entries: tuple[Entry, ...]
    idle: float
    """The loss of always predicting 0."""


def at_all_rates(lineup: Sequence[Learner]) -> list[Learner]:
    """Each learner that needs tuning at each rate, and each of the others once."""
    return list(dict.fromkeys(each for learner in lineup for each in _at_each_rate(learner)))


def entries(lineup: Sequence[Learner], scores: Floats) -> tuple[Entry, ...]:
    """Group by learner the losses and accuracies of `at_all_rates`: (runs, those, times, 2)."""
    place = {each: n for n, each in enumerate(at_all_rates(lineup))}
    picked = (scores[:, [place[each] for each in _at_each_rate(learner)]] for learner in lineup)
    return tuple(
        Entry(learner, *own.transpose(3, 1, 0, 2))
        for learner, own in zip(lineup, picked, strict=True)
    )


def _at_each_rate(learner: Learner) -> list[Learner]:
    found = [tuned_to(learner, rate) if needs_tuning(learner) else learner for rate in RATES]
    if None in found:
        raise InputError(
            f"{learner.title}'s {learner.tuned} must allow all the paper's rates, from "
            f"{RATES[0]:g} to {RATES[-1]:g}. Widen its range, or leave this learner out."
        )
    return list(filter(None, found))


def split(T: int, passes: int, seed: int) -> tuple[Ints, list[Ints]]:
    """The rows of a random third to test on, and the other rows in a fresh order for each pass."""
    random = np.random.default_rng(seed)
    test, train = np.split(random.permutation(T), [T // 3])
    return test, [random.permutation(train) for _ in range(passes)]


def machine_for(learner: Learner, stream: Stream) -> Machine:
    return Machine(learner, stream, losses_for(stream.task)[0])


def weights_after(machine: Machine, X: Floats, y: Floats, first: int, rounds: Ints) -> Floats:
    """Play X and y as rounds `first` onwards, and give the weights after each of `rounds`."""
    played = machine.advance(X, y, first, rounds)
    return machine.describe(played.during, played.after)["w_after"]


def score(weights: Floats, X: Floats, y: Floats) -> tuple[float, float]:
    """The cross-entropy and the accuracy of fixed weights. A score of 0 is a guess of −1.

    >>> score(np.array([1000.0]), np.array([[1.0], [-1.0]]), np.array([1.0, 1.0]))
    (500.0, 0.5)
    """
    with np.errstate(all="ignore"):
        scores = X @ weights
        binary = scores.ndim == 1
        loss = float(LOSSES["logistic" if binary else "softmax"].value(scores, y).mean())
    if not np.isfinite(loss):
        return np.inf, np.nan
    right = (scores > 0) == (y > 0) if binary else scores.argmax(axis=1) == y
    return loss, float(right.mean())
