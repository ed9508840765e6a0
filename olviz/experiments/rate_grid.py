"""The ScInOL paper's way to compare learners: at nine rates each, scored on unseen examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from olviz.arrays import Floats, Ints, handed_over
from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.errors import InputError
from olviz.experiments.compare.rates import guesses
from olviz.experiments.parallel import parallel_map
from olviz.experiments.sweeps import Tuning, at_each_rate, by_rate, check_work, part_of, work
from olviz.learners.adagrad import AdaGrad
from olviz.learners.adam import Adam
from olviz.learners.nag import NAG
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.losses import LOSSES, losses_for
from olviz.progress import Progress, silent
from olviz.streams.blocks import table
from olviz.streams.stream import Stream
from olviz.theory.hindsight.threads import one_blas_thread

RATES = (0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 10.0)
"""The learning rates that the paper tries."""
LINEUP = (ScInOL1(), ScInOL2(), OGD(decay=True), AdaGrad(), Adam(), NAG())
"""The learners that it compares."""


def is_logistic(kind: type[Learner]) -> bool:
    """Whether a kind of learner can learn classes under the paper's loss."""
    return "binary" in kind.tasks and kind.key not in ("pa", "perceptron", "ftl")


@dataclass(frozen=True)
class Scores(Tuning):
    """One learner at the paper's rates. Its curves are losses on unseen examples."""

    accuracies: Floats
    """Of the same shape as the curves. NaN after a divergence."""


def grouped_scores(lineup: Sequence[Learner], scores: Floats) -> list[Scores]:
    """Group losses and accuracies by learner. `scores` is (`at_each_rate`, seeds, times, 2)."""
    results = dict(zip(at_each_rate(lineup, RATES), scores, strict=True))
    grouped = {learner: by_rate(learner, RATES, results) for learner in lineup}
    rates = np.array(RATES)
    return [Scores(each, rates, own[..., 0], own[..., 1]) for each, own in grouped.items()]


def score(weights: Floats, test: Stream) -> tuple[float, float]:
    """The cross-entropy and the accuracy of fixed weights.

    >>> score(np.array([1000.0]), Stream([[1], [-1]], [1, 1], "binary"))
    (500.0, 0.5)
    """
    with np.errstate(all="ignore"):
        scores = test.X @ weights
        loss = float(LOSSES[losses_for(test.task)[0]].value(scores, test.y).mean())
    if not np.isfinite(loss):
        return np.inf, np.nan
    return loss, float((guesses(scores, test.task) == test.y).mean())


def split(T: int, passes: int, seed: int) -> tuple[Ints, list[Ints]]:
    """The rows of a random third to test on, and the other rows in a fresh order for each pass."""
    if T < 3:
        raise InputError("Holding out a third needs at least 3 rows. Choose a longer stream.")
    random = np.random.default_rng(seed)
    test, train = np.split(random.permutation(T), [T // 3])
    return test, [random.permutation(train) for _ in range(passes)]


def some_rows(stream: Stream, rows: Ints) -> Stream:
    """A stream of these rows, in this order."""
    X = table(len(rows), stream.d, lambda some: stream.X[rows[some]])
    return stream.replace(X=handed_over(X), y=stream.y[rows])


def learn_pass(machine: Machine, training: Stream, done: int) -> Floats:
    """Play the training rows once more, after `done` passes, and give the weights."""
    first, last = done * training.T + 1, (done + 1) * training.T
    played = machine.advance(training.X, training.y, first, np.array([last]))
    weights: Floats = machine.describe(played.during, played.after)["w_after"][0]
    return weights


def pass_work(lineup: Sequence[Learner], stream: Stream) -> float:
    """The cost of one pass of every learner at every rate, in millions of weight updates."""
    return 2 / 3 * work(at_each_rate(lineup, RATES), stream)


def holdout_experiment(
    lineup: Sequence[Learner],
    stream: Stream,
    passes: int,
    seeds: Sequence[int] = (0,),
    *,
    progress: Progress = silent,
) -> list[Scores]:
    """Appendices E and F, on a stream of classes: score a held-out third after each pass."""
    check_work(pass_work(lineup, stream) * passes * len(seeds))
    learners = at_each_rate(lineup, RATES)
    scores = np.empty((len(learners), len(seeds), passes, 2))
    for n, seed in enumerate(seeds):
        held_out, orders = split(stream.T, passes, seed)
        test = some_rows(stream, held_out)
        machines = [Machine(learner, stream, losses_for(stream.task)[0]) for learner in learners]
        for done, order in enumerate(orders):
            with one_blas_thread():
                scores[:, n, done] = parallel_map(
                    partial(_one_pass, some_rows(stream, order), test, done),
                    machines,
                    progress=part_of(progress, n * passes + done, len(seeds) * passes),
                    words=f"Split {n + 1} of {len(seeds)}, pass {done + 1} of {passes}, learners",
                )
    return grouped_scores(lineup, scores)


def _one_pass(training: Stream, test: Stream, done: int, machine: Machine) -> tuple[float, float]:
    return score(learn_pass(machine, training, done), test)
