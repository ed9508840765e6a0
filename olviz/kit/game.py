"""A game as a link holds it: the learner, the loss and the moves."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.game import (
    LARGEST,
    MOST_MOVES,
    MOST_ROUNDS,
    Move,
    OpponentRounds,
    Round,
    Rounds,
    Rules,
    play_opponent,
)
from olviz.experiments.opponents import OPPONENTS
from olviz.kit.cache import CACHE, cached
from olviz.kit.fields import Lineup
from olviz.kit.link import to_params, to_query, with_changes
from olviz.learners.scinol2 import ScInOL2
from olviz.losses import losses_for
from olviz.parameters import Choice, Declared, Flag, Integer, Number, Spec, parameter, spell_number
from olviz.progress import Progress
from olviz.streams.stream import Stream

VALUE = Number(label="a number of your choice", low=-LARGEST, high=LARGEST)
TURNS = Integer(label="rounds that an opponent plays", low=1, high=MOST_ROUNDS, main=True)
_OPENING = "0.4:-0.4,-0.4:-0.5,-1.2:-0.5,0.8:-0.5,-2:-0.4,2:0.5,1.2:-0.5,-0.8:0.4"
"""The game that the page opens on."""


def length(moves: tuple[Move, ...]) -> int:
    """The number of rounds in these moves."""
    return sum(move.rounds if isinstance(move, OpponentRounds) else 1 for move in moves)


@dataclass(frozen=True, kw_only=True)
class Moves(Spec[tuple[Move, ...]]):
    """The link reads `1:2,0.5:-2,oppose:1000`: rounds as x:y, and opponents with their rounds."""

    @property
    def expected(self) -> str:
        return (
            f"at most {MOST_MOVES} moves and {MOST_ROUNDS:,} rounds, such as 1:2,oppose:1000 "
            f"(the opponents are {', '.join(OPPONENTS)})"
        )

    def convert(self, value: Any) -> tuple[Move, ...]:
        moves = tuple(
            OpponentRounds(a, TURNS.convert(b))
            if a in OPPONENTS
            else Round(VALUE.convert(a), VALUE.convert(b))
            for a, b in value
        )
        if len(moves) > MOST_MOVES or length(moves) > MOST_ROUNDS:
            raise ValueError(value)
        return moves

    def read(self, text: str) -> object:
        pairs = (move.split(":") for move in text.replace("−", "-").split(",") if move)
        return [(a if a in OPPONENTS else float(a), float(b)) for a, b in pairs]

    def spell(self, value: tuple[Move, ...]) -> str:
        return ",".join(
            f"{a if isinstance(a, str) else spell_number(a)}:{spell_number(b)}" for a, b in value
        )


MOVES = Moves(label="moves", help="Each round as x:y, or an opponent and its rounds.")


def _takes_both(learner: Learner) -> bool:
    return {"regression", "binary"} <= set(learner.tasks)


@dataclass(frozen=True, kw_only=True)
class Game(Declared):
    """A learner, the loss that it pays, and the moves that have been played against it."""

    learner: tuple[Learner, ...] = parameter(
        (ScInOL2(),), Lineup(label="against", single=True, main=True)
    )
    loss: str = parameter(
        "absolute",
        Choice(
            label="loss",
            help="With the logistic and hinge losses, y is a label: +1 or −1. With the "
            "linear loss it lies between those.",
            options={name: name.capitalize() for name in sorted(losses_for("binary"))},
            main=True,
            when=lambda game: game.learner[0].tube is None and _takes_both(game.learner[0]),
        ),
    )
    labels: bool = parameter(
        False,
        Flag(
            label="y is a label, under the hinge loss",
            main=True,
            when=lambda game: game.learner[0].tube is not None and _takes_both(game.learner[0]),
        ),
    )
    moves: tuple[Move, ...] = parameter(MOVES.typed(_OPENING), MOVES)

    @property
    def rules(self) -> Rules:
        (learner,) = self.learner
        if "binary" not in learner.tasks:
            return Rules(learner, "absolute")
        if learner.tube is not None:  # a passive-aggressive rule steps by a loss of its own
            return Rules(learner, "hinge" if self.labels else "absolute")
        labels_only = "regression" not in learner.tasks and self.loss == "absolute"
        return Rules(learner, learner.usual_loss("binary") if labels_only else self.loss)

    def rounds(self, progress: Progress) -> Rounds:
        """An opponent answers the learner, so its rounds differ from learner to learner."""
        rules = self.rules
        rounds: Rounds = ()
        for n, move in enumerate(self.moves, 1):
            if isinstance(move, Round):
                rounds += (move,)
            else:
                play = partial(play_opponent, rules, rounds, move, progress)
                rounds += _cached_rounds((rules, self.moves[:n]), play)
        return rounds

    @property
    def reference(self) -> str:
        """How another page's link names the game."""
        return to_query(to_params(Game(**{name: getattr(self, name) for name in Game.specs()})))


def _cached_rounds(key: Hashable, play: Callable[[], Rounds]) -> Rounds:
    """The cache counts only arrays against the memory budget, so the rounds are kept as one."""
    rows = CACHE.get((play_opponent, key), lambda: np.array(play()))
    return tuple(Round(x, y) for x, y in rows.tolist())


@cached
def game_stream(reference: str, *, progress: Progress) -> Stream:
    """The rounds of the game that a `Game.reference` names."""
    game = named_game(reference)
    return game.rules.stream(game.rounds(progress))


def named_game(reference: str) -> Game:
    """The game that a `Game.reference` names."""
    try:
        return with_changes(Game(moves=()), dict(parse_qsl(reference, keep_blank_values=True)))
    except InputError as error:
        raise InputError(f"The link's game cannot be replayed. {error}") from error
