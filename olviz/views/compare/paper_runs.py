"""The ScInOL paper's comparison on real data (Appendices E and F), for any stream of classes."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from olviz.arrays import Floats, Ints, read_only
from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.errors import InputError
from olviz.experiments.parallel import parallel_map
from olviz.experiments.rate_grid import (
    RateGrid,
    at_all_rates,
    entries,
    machine_for,
    score,
    split,
    weights_after,
)
from olviz.experiments.sweeps import check_work, part_of, work
from olviz.progress import Progress, silent
from olviz.streams.blocks import table
from olviz.streams.stream import Stream
from olviz.theory.hindsight.threads import one_blas_thread


def pass_work(lineup: Sequence[Learner], stream: Stream) -> float:
    """The cost of one pass of every learner at every rate, in millions of weight updates."""
    return 2 / 3 * work(at_all_rates(lineup), stream)


def holdout_experiment(
    lineup: Sequence[Learner],
    stream: Stream,
    passes: int,
    seeds: Sequence[int] = (0,),
    *,
    progress: Progress = silent,
) -> RateGrid:
    """One split a seed. The weights are scored on its held-out third after each pass."""
    if stream.task == "regression" or stream.T < 3:
        raise InputError(
            "This comparison needs a classification stream of at least 3 rows, so that a third "
            "can be held out. Choose another stream."
        )
    check_work(pass_work(lineup, stream) * passes * len(seeds))
    learners = at_all_rates(lineup)
    scores = np.empty((len(seeds), len(learners), passes, 2))
    for n, seed in enumerate(seeds):
        held_out, orders = split(stream.T, passes, seed)
        test = _rows(stream, held_out)
        machines = [machine_for(learner, stream) for learner in learners]
        for done, order in enumerate(orders):
            with one_blas_thread():
                scores[n, :, done] = parallel_map(
                    partial(_one_pass, _rows(stream, order), test, done),
                    machines,
                    progress=part_of(progress, n * passes + done, len(seeds) * passes),
                    words=f"Split {n + 1} of {len(seeds)}, pass {done + 1} of {passes}, learners",
                )
    idle = float(np.log(len(stream.class_names)))
    return RateGrid(np.arange(1, passes + 1), entries(lineup, scores), idle)


def _rows(stream: Stream, rows: Ints) -> tuple[Floats, Floats]:
    X = table(len(rows), stream.d, lambda some: stream.X[rows[some]])
    return read_only(X), read_only(stream.y[rows])


def _one_pass(
    train: tuple[Floats, Floats], test: tuple[Floats, Floats], done: int, machine: Machine
) -> tuple[float, float]:
    T = len(train[1])
    (weights,) = weights_after(machine, *train, done * T + 1, np.array([(done + 1) * T]))
    return score(weights, *test)
