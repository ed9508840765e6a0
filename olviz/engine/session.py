"""Play a learner one round at a time, against an opponent who can watch it."""

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats, finite_array, read_only
from olviz.domains import Domain
from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.errors import InputError
from olviz.parameters import Integer
from olviz.streams.stream import Stream

SEED = Integer(label="random seed", low=0, high=2**32 - 1)
_COUNT = Integer(label="a count", low=1, high=1_000_000)


def check_suits(learner: Learner, stream: Stream) -> None:
    """Raise InputError unless this is a learner and a stream that it can learn from."""
    if not isinstance(learner, Learner):
        raise InputError(
            f"learner must be one such as olviz.ScInOL2(), with its brackets, not {learner!r}."
        )
    if not isinstance(stream, Stream):
        raise InputError(
            f"stream must be a Stream, not {type(stream).__name__}. Use olviz.Stream(X, y, task)."
        )
    if not isinstance(learner.domain, Domain):
        raise InputError(
            f"{learner.title}'s domain must be olviz.NonNegative(), olviz.Ball(radius) or "
            f"olviz.Simplex(), with its brackets, not {learner.domain!r}."
        )
    if reason := learner.refusal(stream):
        raise InputError(reason)


class Session:
    """A learner that is asked for predictions and told the targets, round by round.

    Use it to choose each example after seeing the learner's answer. It can be copied or pickled,
    and then goes on exactly as the original would.

    Args:
        learner: The rule with its parameters, such as `ScInOL2()`.
        d: The number of features.
        task: "regression", "binary" (y = ±1) or "multiclass" (y = 0, …, classes − 1).
        classes: The number of classes, if the task is multiclass.
        loss: As for `olviz.run`.
        seed: Chooses NN-PA's pivots.

    >>> from olviz import OGD
    >>> session = Session(OGD(eta=0.5), d=1)
    >>> for _ in range(3):
    ...     y = session.predict([1.0]) + 1  # always just out of reach
    ...     session.learn([1.0], y)
    >>> session.stream().y.tolist()
    [1.0, 1.5, 2.0]
    """

    def __init__(
        self,
        learner: Learner,
        d: int,
        task: str = "regression",
        *,
        classes: int = 2,
        loss: str | None = None,
        seed: int = 0,
    ) -> None:
        d, classes = _COUNT.check("d", d), _COUNT.check("classes", classes)
        names = [str(k) for k in range(max(classes, 2))] if task == "multiclass" else []
        self._model = Stream(np.zeros((1, d)), [1], task, class_names=names)
        check_suits(learner, self._model)
        self.learner = learner
        self.loss = learner.choose_loss(self._model.task, loss)
        self._machine = Machine(learner, self._model, self.loss, SEED.check("seed", seed))
        self._played: list[tuple[Floats, float]] = []

    def predict(self, x: ArrayLike) -> float | Floats:
        """The prediction for the d features x in the next round. Asking changes nothing.

        It is one number, or a score for each class if the task is multiclass.
        """
        return ask(self._machine, self._round(x, 1.0), len(self._played) + 1)

    def learn(self, x: ArrayLike, y: float) -> None:
        """Play the next round, with the d features x and the target y."""
        example = self._round(x, y)
        self._machine.advance(example.X, example.y, len(self._played) + 1)
        self._played.append((example.X[0], example.y[0]))

    def stream(self) -> Stream:
        """The rounds so far. `olviz.run` on them, with the same seed and loss, repeats the game."""
        return self._model.replace(X=[x for x, _ in self._played], y=[y for _, y in self._played])

    def _round(self, x: ArrayLike, y: float) -> Stream:
        return one_round(self.learner, self._model, x, y)


def one_round(learner: Learner, like: Stream, x: ArrayLike, y: float) -> Stream:
    """Check one example as a stream's rows are checked."""
    features = finite_array(x, "x")
    if features.shape != (like.d,):
        raise InputError(
            f"x must be a list of {like.d} numbers, but its shape is {features.shape}."
        )
    example = like.replace(X=features[None], y=[y])
    check_suits(learner, example)
    return example


def ask(machine: Machine, example: Stream, t: int) -> float | Floats:
    """The prediction for an example in round t: play the round, then take it back."""
    before = machine.memory.copy()
    try:
        scores: Floats = machine.advance(example.X, example.y, t).predictions[0]
    finally:
        machine.memory[:] = before
    return float(scores[0]) if machine.K == 1 else read_only(scores)
