"""Built-in opponents for the game. Each picks x, sees the prediction, and pushes it up or down."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

UP, DOWN = 1.0, -1.0
AMBUSH_TURN = 10
"""The turn on which the opponent "ambush" plays its one large x."""


class Turn(NamedTuple):
    """Where an opponent is in the rounds that it plays."""

    number: int
    """The opponent's own turn, from 1."""
    total: int
    """How many turns it plays."""
    t: int
    """The game's round, which also counts those played before it took over."""


@dataclass(frozen=True)
class Opponent:
    """A way to choose each round's x, and whether its y is far above or below the prediction."""

    title: str
    description: str
    push: Callable[[Turn, bool], float]
    """UP or DOWN, given whether the prediction is positive."""
    x: Callable[[Turn], float] = lambda turn: 1.0


def _oppose(turn: Turn, positive: bool) -> float:
    return DOWN if positive else UP


OPPONENTS = {
    "alternate": Opponent(
        "Alternate",
        "x = 1, and y is far above, then far below, by turns. There is nothing to learn.",
        lambda turn, positive: UP if turn.number % 2 else DOWN,
    ),
    "oppose": Opponent(
        "Oppose", "x = 1, and y is always on the other side of 0 from the prediction.", _oppose
    ),
    "push": Opponent(
        "Push", "x = 1, and y is always far above. A slow learner pays.", lambda turn, positive: UP
    ),
    "lure": Opponent(
        "Lure, then reverse",
        "x = 1, and y is far above for half of the rounds, then far below.",
        lambda turn, positive: UP if 2 * turn.number <= turn.total else DOWN,
    ),
    "grow": Opponent(
        "Grow x",
        "x grows by 1% a round, and y opposes the prediction.",
        _oppose,
        lambda turn: 1.01 ** (turn.number - 1),
    ),
    # KT bets the share G/t of its wealth. Nine pushes make G about 9, so this x costs it all.
    "ambush": Opponent(
        "Ambush",
        "Nine rounds of x = 1 build up trust. Then one large x goes against the prediction, and "
        "so does every round after it.",
        lambda turn, positive: UP if turn.number < AMBUSH_TURN else _oppose(turn, positive),
        lambda turn: 3 * turn.t / AMBUSH_TURN if turn.number == AMBUSH_TURN else 1.0,
    ),
}
