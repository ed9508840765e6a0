"""`run` plays a learner over a stream, and a `Trace` holds what happened."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from olviz import memory
from olviz.arrays import Floats, Ints, finite_array, read_only
from olviz.engine import footprint
from olviz.engine.learner import Arrays, Learner
from olviz.engine.machine import Machine
from olviz.engine.recorder import ROUND
from olviz.engine.session import SEED, ask, check_suits, one_round
from olviz.errors import InputError
from olviz.losses import LOSSES
from olviz.progress import Progress, silent
from olviz.streams.stream import Stream

if TYPE_CHECKING:
    from pandas import DataFrame

STRIDE = 1_024
"""Rounds from one checkpoint to the next, unless they would then outgrow COPY_BYTES."""
COPY_BYTES = 16 * 2**20


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """A recorded run. Rounds count from 1, so round t is at index t − 1 of each array.

    It keeps a few numbers a round, and checkpoints from which any round is replayed exactly.

    Attributes:
        predictions: Each round's ŷ, of shape (T,), or (T, K) for K classes.
        losses: Each round's loss. `loss` is its name.
        gradients: Each round's g = ∂ℓ/∂ŷ, shaped as the predictions are.
        record: NN-PA's notes on every round, by name. Empty for other learners.
        final_weights: The weights after the last update.
        diverged_at: The first round whose numbers left the floating-point range, or None. From
            there on they are NaN.
    """

    learner: Learner
    stream: Stream
    seed: int
    loss: str
    predictions: Floats
    losses: Floats
    gradients: Floats
    record: dict[str, NDArray[Any]]
    final_weights: Floats
    diverged_at: int | None
    _stride: int = field(kw_only=True)
    _checkpoints: Floats = field(kw_only=True)
    """The memory after rounds stride, 2·stride, … and T."""

    def __repr__(self) -> str:
        return f"<Trace: {self.learner.label}, {self.stream.T:,} rounds, {self.loss} loss>"

    @property
    def tube(self) -> float:
        """The ε of the ε-insensitive loss, and 0 for any other."""
        return self.learner.on(self.stream.task).tube_under(self.loss)

    @property
    def finite_rounds(self) -> int:
        """How many rounds came before any divergence."""
        return self.stream.T if self.diverged_at is None else self.diverged_at - 1

    @property
    def nbytes(self) -> int:
        """The memory that the trace holds, apart from its stream."""
        return sum(array.nbytes for array in self._arrays)

    @property
    def _arrays(self) -> tuple[NDArray[Any], ...]:
        curves = self.predictions, self.losses, self.gradients
        return (*curves, self._checkpoints, *self.record.values())

    def losses_of(self, scores: Floats, y: Floats | None = None) -> Floats:
        """What other predictions would pay: in the same rounds, or for these targets."""
        return LOSSES[self.loss].value(scores, self.stream.y if y is None else y, self.tube)

    def to_frame(self) -> "DataFrame":
        """One row a round: the target, the prediction, the loss, its slope, and any `record`."""
        import pandas as pd

        columns: dict[str, Any] = {"target": self.stream.y}
        for name, values in (("prediction", self.predictions), ("gradient", self.gradients)):
            if values.ndim == 1:
                columns[name] = values
            else:
                names = (f"{name} {label}" for label in self.stream.class_names)
                columns |= dict(zip(names, values.T, strict=True))
        rounds = pd.RangeIndex(1, self.stream.T + 1, name="round")
        return pd.DataFrame(columns | {"loss": self.losses} | self.record, index=rounds)

    def weights_at(self, t: int) -> Floats:
        """The weights that predicted round t."""
        weights: Floats = self.inspect([t], ["w"])["w"][0]
        return weights

    def predict(self, x: ArrayLike) -> float | Floats:
        """What the learner would predict for x in round T + 1."""
        machine = self._machine()
        machine.memory[:] = self._checkpoints[-1]
        return ask(machine, one_round(self.learner, self.stream, x, 1.0), self.stream.T + 1)

    def inspect(self, rounds: ArrayLike, names: Collection[str] | None = None) -> Arrays:
        """The learner's inner state in the given rounds, stacked along the first axis.

        "w" holds the weights that predicted each round and "w_after" those after its update. The
        other entries depend on the learner. Give `names` to keep only some, and save memory.
        """
        wanted, order = np.unique(self.check_rounds(rounds), return_inverse=True)
        machine = self._machine()
        nothing = np.empty((0, len(machine.memory)))
        known = machine.describe(nothing, nothing)
        if unknown := set(names or ()) - set(known):
            raise InputError(f"{self.learner.title} has no {min(unknown)!r}. It has {list(known)}.")
        found = {name: np.empty((len(wanted), *known[name].shape[1:])) for name in names or known}
        batch = max(COPY_BYTES // machine.memory.nbytes, 1)
        for start in range(0, len(wanted), batch):
            during, after = zip(*self._replay(wanted[start : start + batch]), strict=True)
            values = machine.describe(np.concatenate(during), np.concatenate(after))
            for name, array in found.items():
                array[start : start + batch] = values[name]
        if np.array_equal(order, np.arange(len(wanted))):
            return found
        return {name: array[order] for name, array in found.items()}

    def all_weights(self, most: int) -> Iterator[tuple[Ints, Floats]]:
        """Every round's weights, with its number, in stretches of at most so many rounds."""
        machine, X, y = self._machine(), self.stream.X, self.stream.y
        size = max(min(most, COPY_BYTES // machine.memory.nbytes), 1)
        for start in range(0, self.stream.T, size):
            rows = slice(start, min(start + size, self.stream.T))
            rounds = np.arange(rows.start, rows.stop) + 1
            played = machine.advance(X[rows], y[rows], start + 1, rounds, after=False)
            yield rounds, machine.weights(played.during)

    def check_rounds(self, rounds: ArrayLike) -> Ints:
        """Return a list of this run's rounds as an array, or raise InputError."""
        given = finite_array(rounds, "rounds")
        wrong = (given < 1) | (given > self.stream.T) | (given != np.floor(given))
        if given.ndim != 1:
            raise InputError("rounds must be a flat list of round numbers, such as [1, 2, 10].")
        if wrong.any():
            raise InputError(
                f"A round must be a whole number from 1 to {self.stream.T:,}, "
                f"not {given[wrong][0]:g}."
            )
        return given.astype(int)

    def _machine(self) -> Machine:
        return Machine(self.learner, self.stream, self.loss, self.seed)

    def _replay(self, wanted: Ints) -> Iterator[tuple[Floats, Floats]]:
        """Play up to each wanted round again, jumping to a checkpoint where that saves time."""
        machine = self._machine()
        blocks = (wanted - 1) // self._stride
        for group in np.split(wanted, np.flatnonzero(np.diff(blocks) > 1) + 1):
            block = int(group[0] - 1) // self._stride
            if block:
                machine.memory[:] = self._checkpoints[block - 1]
            rows = slice(block * self._stride, int(group[-1]))
            again = machine.advance(self.stream.X[rows], self.stream.y[rows], rows.start + 1, group)
            recorded = self.predictions[rows].ravel()
            with np.errstate(all="ignore"):
                differs = np.abs(again.predictions.ravel() - recorded) > 1e-9 * (1 + abs(recorded))
            if differs.any():
                raise InputError(
                    f"{self.learner.title} predicted differently when its run was replayed. A rule "
                    "must keep all that it remembers in its state, and seed any randomness with t."
                )
            yield again.during, again.after


def run(
    learner: Learner,
    stream: Stream,
    seed: int = 0,
    loss: str | None = None,
    *,
    progress: Progress = silent,
) -> Trace:
    """Play a learner over a stream, once and in order.

    Args:
        learner: The rule with its parameters, such as `ScInOL2()` or `OGD(eta=0.5)`.
        stream: The examples: from `Stream(X, y, task)`, `generate`, `load_dataset` or
            `read_stream`.
        seed: Chooses NN-PA's pivots. No other built-in learner uses it.
        loss: "logistic", "hinge", "absolute", "squared", "linear" or "softmax". The default is
            absolute for regression, logistic for two classes (hinge for PA and the Perceptron)
            and softmax for more.
        progress: Called now and then with the share that is done and a few words.

    Returns:
        A `Trace`. It has each round's `predictions`, `losses` and `gradients`, the
        `final_weights`, and `weights_at(t)`. Give it to `regret` or `plot`.

    Raises:
        InputError: If the learner or the loss does not suit the stream. A run that diverges does
            not raise: see the trace's `diverged_at`.

    >>> from olviz import OGD
    >>> trace = run(OGD(eta=0.5), Stream([[1], [1], [1]], [2, 2, 2]))
    >>> trace.predictions.tolist(), trace.final_weights.tolist()
    ([0.0, 0.5, 1.0], [1.5])
    """
    check_suits(learner, stream)
    seed, loss = SEED.check("seed", seed), learner.choose_loss(stream.task, loss)
    with footprint.running(stream):
        trace = _record(learner, stream, seed, loss, progress)
        memory.hold(trace._arrays)
    return trace


def _record(learner: Learner, stream: Stream, seed: int, loss: str, progress: Progress) -> Trace:
    machine = Machine(learner, stream, loss, seed)
    stride = max(STRIDE, stream.T * machine.memory.nbytes // COPY_BYTES + 1)
    checkpoints = np.append(np.arange(stride, stream.T, stride), stream.T)
    played = machine.advance(stream.X, stream.y, 1, checkpoints, progress=progress)

    shape = (stream.T, *stream.weight_shape[1:])
    predictions, gradients = played.predictions.reshape(shape), played.gradients.reshape(shape)
    with np.errstate(all="ignore"):
        losses = LOSSES[loss].value(predictions, stream.y, machine.learner.tube_under(loss))
    finite = np.isfinite(losses) & np.isfinite(played.predictions).all(axis=1)
    final = machine.describe(played.during[-1:], played.after[-1:])["w_after"][0]
    finite[-1] &= np.isfinite(final).all() or np.isfinite(machine.memory).all()
    diverged_at = None if finite.all() else int(finite.argmin()) + 1
    if diverged_at is not None:
        for array in (predictions, losses, gradients):
            array[diverged_at - 1 :] = np.nan
        played.record[diverged_at - 1 :] = 0

    played.record.flags.writeable = False
    return Trace(
        learner,
        stream,
        seed,
        loss,
        read_only(predictions),
        read_only(losses),
        read_only(gradients),
        {name: played.record[name] for name in ROUND.names or () if learner.takes_notes},
        read_only(final.copy()),
        diverged_at,
        _stride=stride,
        _checkpoints=played.after,
    )
