"""A game against a learner on one feature: the opponent picks x, sees the prediction, and picks y.

Every bound here is a sum over features, so one feature shows all that many would. It also lets the
hardest comparator be found exactly.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.engine.session import check_suits
from olviz.errors import InputError
from olviz.experiments.opponents import OPPONENTS, Turn
from olviz.losses import LOSSES
from olviz.progress import Progress
from olviz.streams.stream import Stream

FAR = 1e6
"""The size of an opponent's targets."""
LARGEST = 1e100
"""Of an x or a y. An opponent stops once a prediction passes it."""
MOST_MOVES, MOST_ROUNDS = 500, 20_000


class Round(NamedTuple):
    """One example, played by hand or by an opponent."""

    x: float
    y: float


class OpponentRounds(NamedTuple):
    """So many rounds that are left to one of `OPPONENTS`."""

    opponent: str
    rounds: int


Move: TypeAlias = Round | OpponentRounds
Rounds: TypeAlias = tuple[Round, ...]


@dataclass(frozen=True)
class Rules:
    """A game's learner and loss, which decide what x and y may be."""

    learner: Learner
    loss: str

    @property
    def binary(self) -> bool:
        """Whether y is a label, ±1, and not any number."""
        return "regression" not in LOSSES[self.loss].tasks or "regression" not in self.learner.tasks

    @property
    def signed(self) -> bool:
        """Whether x and y may be negative."""
        return self.learner.signed

    def target(self, y: float) -> float:
        """The nearest target that these rules allow."""
        if self.binary:
            return 1.0 if y > 0 else -1.0
        if LOSSES[self.loss].signed:  # or a larger y would do any harm at all
            y = min(max(y, -1.0), 1.0)
        return y if self.signed else max(y, 0.0)

    def stream(self, rounds: Rounds) -> Stream:
        if not rounds:
            raise InputError("This game has no rounds yet. Play some on the Adversary page.")
        x, y = np.array(rounds).T
        if self.binary:
            y = np.where(y > 0, 1.0, -1.0)
        elif LOSSES[self.loss].signed:
            y = y.clip(-1, 1)
        return Stream(x[:, None], y, "binary" if self.binary else "regression", feature_names=["x"])


class LiveLearner:
    """The learner after some rounds, ready for more. It is a `Session` without the checks."""

    def __init__(self, rules: Rules, rounds: Rounds) -> None:
        stream = rules.stream(rounds or (Round(0.0, 1.0),))
        check_suits(rules.learner, stream)
        self._machine = Machine(rules.learner, stream, rules.loss)
        self.t = len(rounds) + 1
        """The number of the next round."""
        if rounds:
            self._machine.advance(stream.X, stream.y, 1)

    def predict(self, x: float) -> float:
        """Play the next round, and take it back."""
        memory = self._machine.memory.copy()
        prediction = self._advance(Round(x, 1.0))
        self._machine.memory[:] = memory
        return prediction

    def learn(self, played: Round) -> None:
        self._advance(played)
        self.t += 1

    def _advance(self, played: Round) -> float:
        row = np.array([played], dtype=np.float64)
        row.flags.writeable = False  # as a stream is, so that nothing is compiled again
        return float(self._machine.advance(row[:, :1], row[:, 1], self.t).predictions[0, 0])


def play_opponent(rules: Rules, before: Rounds, move: OpponentRounds, progress: Progress) -> Rounds:
    """The rounds that an opponent plays next.

    >>> from olviz import OGD
    >>> rounds = OpponentRounds("oppose", 2)
    >>> play_opponent(Rules(OGD(), "hinge"), (), rounds, lambda share, words: None)
    (Round(x=1.0, y=1.0), Round(x=1.0, y=-1.0))
    """
    learner, opponent = LiveLearner(rules, before), OPPONENTS[move.opponent]
    played = []
    for n in range(1, move.rounds + 1):
        if n % 500 == 0:
            progress(n / move.rounds, f"{opponent.title}: round {n:,}")
        turn = Turn(n, move.rounds, learner.t)
        x = opponent.x(turn)
        prediction = learner.predict(x)
        if not abs(prediction) <= LARGEST:
            break
        # NN-PA never predicts below 0, and a target of 0 moves it only from beyond its tube.
        positive = prediction > (0.0 if rules.signed else rules.learner.tube or 0.0)
        played.append(Round(x, rules.target(FAR * opponent.push(turn, positive))))
        learner.learn(played[-1])
    return tuple(played)
