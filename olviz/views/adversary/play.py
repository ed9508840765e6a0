"""/adversary: play nature, and try to push regret over the bound."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from olviz.errors import InputError
from olviz.experiments.game import (
    MOST_MOVES,
    MOST_ROUNDS,
    LiveLearner,
    Move,
    OpponentRounds,
    Round,
)
from olviz.experiments.opponents import OPPONENTS
from olviz.kit import glossary
from olviz.kit.context import Context, Unsuitable
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.exports import rounds_csv
from olviz.kit.game import MOVES, TURNS, VALUE, Game, length, named_game
from olviz.kit.glossary import Glossary
from olviz.kit.location import link_to
from olviz.kit.runs import cached_for_run, cached_run, divergences
from olviz.kit.source import StreamSettings
from olviz.kit.view import Download, Event, Go, Shown, View
from olviz.parameters import Choice, Flag, Number, Words, parameter
from olviz.player.scene import Column, Frames, Row, Scene
from olviz.views.adversary import buttons, results, words
from olviz.views.adversary.board import Position, board, board_columns
from olviz.views.adversary.score import Score, score_game

_X, _Y = replace(VALUE, label="x"), replace(VALUE, label="y")
_NEW_GAME = ("Start a new game", {"moves": ""})


@dataclass(frozen=True, kw_only=True)
class Adversary(View, Game):
    """A board on which to pick x and y, beside the score and the regret under its bound."""

    restart_when = ("moves",)

    strategy: str = parameter(
        "oppose",
        Choice(
            label="opponent",
            help=" ".join(f"{one.title}: {one.description}" for one in OPPONENTS.values()),
            options={key: opponent.title for key, opponent in OPPONENTS.items()},
            main=True,
        ),
    )
    turns: int = parameter(1_000, TURNS)
    x: float = parameter(1.0, Number(label="next x", low=VALUE.low, high=VALUE.high, control=False))
    aimed: bool = parameter(False, Flag(label="the next click on the board picks y", control=False))
    before: str = parameter("", Words(label="the game before this", most=100_000, control=False))

    @property
    def glossary(self) -> Glossary:
        return glossary.for_learners(self.learner)

    def compute(self, context: Context) -> Shown:
        self._require_signs()
        try:
            return self._shown(context)
        except InputError as error:  # a student's learner has failed, and the buttons are gone
            back = ("Take back the last move", {"moves": MOVES.spell(self.moves[:-1])})
            raise Unsuitable(str(error), [back, _NEW_GAME] if self.moves else []) from error

    def _require_signs(self) -> None:
        """Refuse a game with negative numbers, if the learner takes none."""
        raised = tuple(
            Round(abs(move.x), max(move.y, 0.0)) if isinstance(move, Round) else move
            for move in self.moves
        )
        if raised != self.moves and not self.rules.signed:
            raise Unsuitable(
                f"{self.rules.learner.title} takes no negative x or y, and this game has some.",
                [("Drop x's sign and raise y to 0", {"moves": MOVES.spell(raised)}), _NEW_GAME],
            )

    def _shown(self, context: Context) -> Shown:
        rules, rounds = self.rules, self.rounds(context.progress)
        notices = []
        if len(rounds) < length(self.moves):
            notices.append("An opponent stopped early: the predictions had grown past 1e100.")
        if not rounds:
            return Shown(self._scene(None, context), notices)
        trace = cached_run(rules.learner, rules.stream(rounds), 0, rules.loss)
        score = cached_for_run(trace, ("score",), lambda: score_game(trace, context.progress))
        table = Download("Every round, with regret", "rounds.csv", lambda: _table(score))
        notices += divergences([trace])
        return Shown(self._scene(score, context), notices, [score.last_report or trace], [table])

    @np.errstate(all="ignore")
    def _scene(self, score: Score | None, context: Context) -> Scene:
        position, learner = self._position(context), self.rules.learner
        trace = score.trace if score else None
        T = trace.stream.T if trace else 1
        rounds = held_rounds(T, context.frame, 20)
        data = board_columns(position, trace, rounds) | results.score_columns(score, rounds)
        standing = Column(
            [results.score_bar(learner, score), results.regret_so_far(learner, score)]
        )
        own_turn = "" if "turn" in context.panels else buttons.next_move(position)
        frames = Frames(name="round", count=T, held=rounds, start=T, speed=2 if T < 100 else 60)
        return Scene(
            headline=words.headline(learner, score),
            stage=Row([board(position, trace, data), standing]),
            buttons=own_turn + buttons.hand_over(self.strategy, played=bool(score)),
            more=[
                buttons.turn(position),
                buttons.other_moves(position, self.turns),
                words.details(learner, score),
            ],
            frames=frames if score else replace(frames, caption="no rounds yet"),
            data=data,
        )

    def _position(self, context: Context) -> Position:
        learner = LiveLearner(self.rules, self.rounds(context.progress))
        return Position(self.rules, learner, self._next_x, self.aimed)

    @property
    def _next_x(self) -> float:
        return self.x if self.rules.signed else abs(self.x)

    def act(self, event: Event, context: Context) -> Go | str:
        """Whatever changes the moves sends the player to the last round: see `restart_when`."""
        match event.name:
            case "board" if self.aimed:
                return self._pick_y(self._clicked(event.y))
            case "board":
                return self._pick_x(self._clicked(event.x))
            case "x":
                return self._pick_x(_X.typed(event.value))
            case "y":
                return self._pick_y(self._target(event.value, context))
            case "round":
                x = self._allowed("x", _X.typed(event.fields.get("x", "")))
                y = event.fields.get("y", "").strip()
                return replace(self, x=x)._pick_y(_Y.typed(y)) if y else self._pick_x(x)
            case "opponent" if event.value in OPPONENTS:
                return Go(self._with(OpponentRounds(event.value, self.turns)))
            case "undo":
                return Go(self._undone())
            case "new":
                before = self.reference if self.moves else self.before
                return Go(replace(self, moves=(), x=1.0, aimed=False, before=before))
            case "export":
                stream = StreamSettings(stream="game", game=self.reference)
                loss = self.rules.loss
                return link_to(
                    "regret", stream=stream, learners=self.learner, loss=loss, comparator="hardest"
                )
        return super().act(event, context)

    def _clicked(self, place: float) -> float:
        """A click gives two digits, and nothing below 0 if the learner takes no such number."""
        rounded = float(f"{place:.2g}")
        return rounded if self.rules.signed else max(rounded, 0.0)

    def _target(self, text: str, context: Context) -> float:
        """A key asks for "above" or "below": the last answer may not have reached its button."""
        if text not in ("above", "below"):
            return _Y.typed(text)
        reach = self._position(context).reach
        return self.rules.target(reach if text == "above" else -reach)

    def _pick_x(self, x: float) -> Go:
        last_round = max(length(self.moves), 1)
        return Go(replace(self, x=self._allowed("x", x), aimed=True), last_round)

    def _pick_y(self, y: float) -> Go:
        return Go(self._with(Round(self._next_x, self.rules.target(self._allowed("y", y)))))

    def _allowed(self, name: str, value: float) -> float:
        if value < 0 and not self.rules.signed:
            title = self.rules.learner.title
            raise InputError(f"{title} takes no negative {name}. Pick 0 or more.")
        return value

    def _with(self, move: Move) -> Self:
        moves = (*self.moves, move)
        if len(moves) > MOST_MOVES or length(moves) > MOST_ROUNDS:
            raise InputError(
                f"A game holds up to {MOST_MOVES} moves and {MOST_ROUNDS:,} rounds. "
                "Undo a move, give the opponent fewer rounds, or start a new game."
            )
        return replace(self, moves=moves, aimed=False)

    def _undone(self) -> Self:
        """On an empty board, Undo brings back the game that this one replaced."""
        if self.moves or not self.before:
            return replace(self, moves=self.moves[:-1], aimed=False)
        return replace(self, **vars(named_game(self.before)), before="", aimed=False)


def _table(score: Score) -> bytes:
    """The game as CSV. Unlike the tables of other pages, it gives each round its own u."""
    own = {"u": score.u, "regret": score.regret}
    if score.theorem:
        own |= {"bound": score.bound, "score": score.share}
    return rounds_csv([replace(score.trace, record=score.trace.record | own)])
