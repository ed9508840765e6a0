"""Play a learner on a small stream, for its predictions or for every round's variables."""

from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.checking.student_code import CodeError, watched
from olviz.engine.learner import Arrays, Learner
from olviz.engine.machine import Machine
from olviz.streams.stream import Stream

TOLERANCE = 1e-6
"""Numbers agree if their relative difference is no larger."""


class Moments(NamedTuple):
    """A learner's variables in one round: as it predicted, and after its update."""

    during: Arrays
    after: Arrays


def predict(learner: Learner, stream: Stream, loss: str) -> Floats:
    """Each round's prediction, as a row of K scores."""
    return Machine(learner, stream, loss).advance(stream.X, stream.y, 1).predictions


def weights(learner: Learner, stream: Stream, loss: str) -> Floats:
    """The weights that each round predicts with."""
    machine, every_round = Machine(learner, stream, loss), np.arange(1, stream.T + 1)
    return machine.weights(machine.advance(stream.X, stream.y, 1, every_round, after=False).during)


def attempt(mine: Learner, stream: Stream, loss: str) -> Floats | CodeError:
    """The student's predictions, or the error that their code stopped with."""
    try:
        with watched(mine):
            return predict(mine, stream, loss)
    except CodeError as error:
        return error


def record(learner: Learner, stream: Stream, loss: str) -> tuple[list[Moments], str]:
    """Every round's variables, up to any error, and what the learner printed.

    "w" after a round is left out: it is known only from the next round's prediction.
    """
    rounds: list[Moments] = []
    try:
        with watched(learner) as watcher:
            machine = Machine(learner, stream, loss)
            for t in range(1, stream.T + 1):
                rows = slice(t - 1, t)
                played = machine.advance(
                    stream.X[rows], stream.y[rows], t, np.array([t]), after=False
                )
                values = machine.describe(played.during, machine.memory[None].copy())
                values |= {"prediction": played.predictions, "g": played.gradients}
                rounds.append(_moments({name: rows[0] for name, rows in values.items()}, stream))
    except CodeError:
        pass
    return rounds, watcher.printed.getvalue()


def _moments(values: Arrays, stream: Stream) -> Moments:
    for name in ("prediction", "g"):
        values[name] = values.pop(name).reshape(stream.weight_shape[1:])
    after = [name for name in values if name.endswith("_after")]
    return Moments(
        {name: value for name, value in values.items() if name not in after},
        {name.removesuffix("_after"): values[name] for name in after if name != "w_after"},
    )
