"""A learner's state in one flat array, which can be advanced, copied and put back."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Floats, Ints, read_only
from olviz.engine.compiled import accelerated
from olviz.engine.learner import Arrays, Learner
from olviz.engine.loop import Copies, Tape
from olviz.engine.recorder import recorder
from olviz.losses import LOSSES
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.streams.stream import Stream

NO_ROUNDS = np.zeros(0, dtype=int)
_COMPILED_CELLS, _PLAIN_CELLS = 2**21, 2**14
"""So many weights are updated between two chances to stop the work."""


class Played(NamedTuple):
    """What happened in some rounds. See `Tape`."""

    predictions: Floats
    gradients: Floats
    record: NDArray[Any]
    during: Floats
    after: Floats


class Machine:
    """A learner with its state. Runs, replays and live play all go through `advance`."""

    def __init__(self, learner: Learner, like: Stream, loss: str, seed: int = 0) -> None:
        """`like` is any stream of the right shape and task."""
        self.learner, self.d, self.K = learner.on(like.task), like.d, like.K
        self._loss, self._seed, self._tube = loss, seed, self.learner.tube_under(loss)
        initial = self.learner.initial_state(self.d, self.K)
        self._shapes = {name: array.shape for name, array in initial.items()}
        self.memory: Floats = np.concatenate([array.ravel() for array in initial.values()])
        self._connect()

    def _connect(self) -> None:
        """Make the loop, which works on views of `memory`."""
        self._blank, self._spare = read_only(np.zeros(self.d)), np.zeros(self.K)
        self._play = self.learner.player(self._unpack(self.memory), self.d, LOSSES[self._loss])

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a copy leaves the loop out, and gets one for its own memory."""
        made_again = ("_play", "_blank", "_spare")
        return {name: value for name, value in vars(self).items() if name not in made_again}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, memory=state["memory"].copy())
        self._connect()

    def advance(
        self,
        X: Floats,
        y: Floats,
        first: int,
        wanted: Ints = NO_ROUNDS,
        *,
        after: bool = True,
        progress: Progress = silent,
    ) -> Played:
        """Play X and y as rounds `first` onwards, and copy the state in the wanted rounds."""
        predictions, gradients = np.empty((len(y), self.K)), np.empty((len(y), self.K))
        during = np.empty((len(wanted), len(self.memory)))
        later = np.empty((len(wanted) if after else 0, len(self.memory)))
        log = recorder(len(y) if self.learner.takes_notes else 0, self._seed)
        cells = _COMPILED_CELLS if self.learner.compiled and accelerated() else _PLAIN_CELLS
        stretch = max(cells // (X.shape[1] * self.K + 10), 1)
        for start in range(0, len(y), stretch):
            stop_if_abandoned()
            if start:
                progress(start / len(y), f"Running {self.learner.label}")
            rows, done = slice(start, start + stretch), np.searchsorted(wanted, first + start)
            tape = Tape(
                X[rows], y[rows], first + start, self._tube, predictions[rows], gradients[rows]
            )
            left = np.append(wanted[done:], 0)
            copies = Copies(
                self.memory, left, during[done:], later[done:], self._blank, self._spare
            )
            with np.errstate(all="ignore"):
                self._play(tape, copies, log._replace(rounds=log.rounds[rows]))
        return Played(predictions, gradients, log.rounds, during, later)

    def describe(self, during: Floats, after: Floats) -> Arrays:
        """Name the contents of copies of the memory, with weights shaped as the stream's are."""
        with np.errstate(all="ignore"):
            values = self.learner.describe(self._unpack(during), self._unpack(after))
        return {name: self._by_feature(array) for name, array in values.items()}

    def weights(self, during: Floats) -> Floats:
        """What `describe` gives as "w"."""
        with np.errstate(all="ignore"):
            return self._by_feature(self.learner.weights_in(self._unpack(during)))

    def set_weights(self, weights: Floats) -> None:
        """Replace the weights of a learner that `stores_weights`. They are (d,) or (d, K)."""
        self._unpack(self.memory)["w"][...] = weights.T if self.learner.classes_first else weights

    def _by_feature(self, array: Floats) -> Floats:
        if array.ndim != 3 or not self.learner.classes_first:
            return array
        return array[:, 0] if self.K == 1 else array.transpose(0, 2, 1)

    def _unpack(self, memory: Floats) -> Arrays:
        state, start = {}, 0
        for name, shape in self._shapes.items():
            stop = start + math.prod(shape)
            state[name] = memory[..., start:stop].reshape(memory.shape[:-1] + shape)
            start = stop
        return state
