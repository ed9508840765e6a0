"""/adversary: play nature, and try to push regret over the bound."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.errors import InputError
from olviz.experiments.game import MOST_MOVES, MOST_ROUNDS, Move, OpponentRounds, Round, Table
from olviz.experiments.opponents import OPPONENTS
from olviz.kit import glossary
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.fields import Lineup
from olviz.kit.game import TURNS, VALUE, Game, length, named_game
from olviz.kit.glossary import Glossary
from olviz.kit.link import split_link
from olviz.kit.location import link_to
from olviz.kit.page import Page, all_pages, page_at
from olviz.kit.runs import cached_for_run, cached_run, divergences
from olviz.kit.source import StreamSettings
from olviz.kit.view import Event, Go, Shown, StreamView, View
from olviz.parameters import Choice, Flag, Number, Words, parameter
from olviz.player.scene import Column, Frames, Omitted, Row, Scene
from olviz.views.adversary import buttons, results, words
from olviz.views.adversary.board import Position, board, board_columns
from olviz.views.adversary.downloads import game_downloads
from olviz.views.adversary.score import Score, score_game

FAMOUS = {
    "Alternate against ScInOL₂": "/adversary?learner=scinol2&moves=alternate:10000",
    "Push OGD": "/adversary?learner=ogd&moves=push:1000",
    "Beat the leader": "/adversary?learner=ftl&loss=linear&moves=1:0.5,oppose:99",
    "Ambush KT": "/adversary?learner=kt&moves=ambush:20",
}
_X, _Y = replace(VALUE, label="x"), replace(VALUE, label="y")
_NEW_GAME = ("Start a new game", {"moves": ""})


@dataclass(frozen=True, kw_only=True)
class AdversaryView(View, Game):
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
            back = ("Take back the last move", _spelled(self.moves[:-1]))
            raise Unsuitable(str(error), [back, _NEW_GAME] if self.moves else []) from error

    def _require_signs(self) -> None:
        if self.rules.signed or not any(isinstance(m, Round) and min(m) < 0 for m in self.moves):
            return
        raised = tuple(
            Round(abs(m.x), max(m.y, 0.0)) if isinstance(m, Round) else m for m in self.moves
        )
        raise Unsuitable(
            f"{self.rules.learner.title} takes no negative x or y, and this game has some.",
            [("Drop x's sign and raise y to 0", _spelled(raised)), _NEW_GAME],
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
        notices += divergences([trace])
        shown = Shown(self._scene(score, context), notices, [score.last_report or trace])
        return replace(shown, downloads=game_downloads(self, shown, score, context))

    @np.errstate(all="ignore")
    def _scene(self, score: Score | None, context: Context) -> Scene:
        position, learner = self._position(context), self.rules.learner
        trace = score.trace if score else None
        T = trace.stream.T if trace else 1
        rounds = held_rounds(T, context.frame, 20)
        data = board_columns(position, trace, rounds) | results.score_columns(score, rounds)
        standing = Column([results.score_bar(learner, score), results.regret_so_far(score)])

        pages = _stream_pages() if score and context.asks_for("games") else []
        menus = {page.address: f"{page.section}: {page.menu}".removeprefix(": ") for page in pages}
        more = [
            buttons.turn(position),
            buttons.opponents(self.turns),
            buttons.games(position, list(FAMOUS), menus),
            results.details(score, context)
            if context.asks_for("details")
            else Omitted(name="details"),
            words.explanations(score),
        ]
        own_turn = "" if "turn" in context.panels else buttons.next_move(position)
        caption, speed = "" if score else "no rounds yet", 2 if T < 100 else 60
        return Scene(
            headline=words.headline(learner, score),
            stage=Row([board(position, trace, data), standing]),
            buttons=own_turn + buttons.hand_over(self.strategy, played=bool(score)),
            more=more,
            frames=Frames(
                name="round", count=T, held=rounds, start=T, speed=speed, caption=caption
            ),
            data=data,
        )

    def _position(self, context: Context) -> Position:
        table = Table(self.rules, self.rounds(context.progress))
        return Position(self.rules, table, self._x, self.aimed)

    @property
    def _x(self) -> float:
        return self.x if self.rules.signed else abs(self.x)

    def act(self, event: Event, context: Context) -> Go | str:
        """Whatever changes the moves sends the player to the last round: see `restart_when`."""
        if event.name == "board":
            place = float(f"{event.y if self.aimed else event.x:.2g}")
            place = place if self.rules.signed else max(place, 0.0)
            return Go(
                self._played(place) if self.aimed else self._aimed(place),
                0 if self.aimed else self._end,
            )
        if event.name == "x":
            return Go(self._aimed(_X.typed(event.value)), self._end)
        if event.name == "y":
            return Go(self._played(self._target(event.value, context)))
        if event.name == "round":
            x, y = (event.fields.get(name, "").strip() for name in "xy")
            aimed = self._aimed(_X.typed(x) if x else self._x)
            return Go(aimed._played(_Y.typed(y))) if y else Go(aimed, self._end)
        if event.name == "opponent" and event.value in OPPONENTS:
            return Go(self._with(OpponentRounds(event.value, self.turns)))
        if event.name == "undo":
            return Go(self._undone())
        if event.name == "new":
            return Go(self._set_aside(replace(self, moves=(), x=1.0, aimed=False)))
        if event.name == "famous" and event.value in FAMOUS:
            return Go(self._set_aside(AdversaryView().changed(split_link(FAMOUS[event.value])[1])))
        if event.name == "export" and _takes_a_stream(page := page_at(event.value)):
            return self._exported(page)
        return super().act(event, context)

    def _target(self, text: str, context: Context) -> float:
        """A key asks for "above" or "below": the last answer may not have reached its button."""
        if text not in ("above", "below"):
            return _Y.typed(text)
        reach = self._position(context).reach
        return self.rules.target(reach if text == "above" else -reach)

    def _set_aside(self, new: "AdversaryView") -> "AdversaryView":
        return replace(new, before=self.reference if self.moves else self.before)

    def _undone(self) -> "AdversaryView":
        """On an empty board, Undo brings back the game that this one replaced."""
        if self.moves or not self.before:
            return replace(self, moves=self.moves[:-1], aimed=False)
        return replace(self, **vars(named_game(self.before)), before="", aimed=False)

    @property
    def _end(self) -> int:
        return max(length(self.moves), 1)

    def _aimed(self, x: float) -> "AdversaryView":
        return replace(self, x=self._allowed("x", x), aimed=True)

    def _played(self, y: float) -> "AdversaryView":
        return self._with(Round(self._x, self.rules.target(self._allowed("y", y))))

    def _allowed(self, name: str, value: float) -> float:
        if value < 0 and not self.rules.signed:
            raise InputError(
                f"{self.rules.learner.title} takes no negative {name}. Pick 0 or more."
            )
        return value

    def _with(self, move: Move) -> "AdversaryView":
        moves = (*self.moves, move)
        if len(moves) > MOST_MOVES or length(moves) > MOST_ROUNDS:
            raise InputError(
                f"A game holds up to {MOST_MOVES} moves and {MOST_ROUNDS:,} rounds. "
                "Undo a move, give the opponent fewer rounds, or start a new game."
            )
        return replace(self, moves=moves, aimed=False)

    def _exported(self, page: Page) -> str:
        """A page that lets one choose the loss, or a single learner, gets the game's own."""
        stream = StreamSettings(stream="game", game=self.reference)
        specs = page.tabs[0].view.specs()
        own: dict[str, Any] = {"loss": self.rules.loss} if "loss" in specs else {}
        lineup = specs.get("learner")
        if isinstance(lineup, Lineup) and self.rules.learner.key in lineup.options:
            own["learner"] = self.learner
        if page.address == "regret":
            own |= {"learners": self.learner, "comparator": "hardest"}
        return link_to(page.address, stream=stream, **own)


def _spelled(moves: tuple[Move, ...]) -> Changes:
    return {"moves": Game.specs()["moves"].spell(moves)}


def _stream_pages() -> list[Page]:
    return [page for page in all_pages()[1:] if _takes_a_stream(page)]


def _takes_a_stream(page: Page) -> bool:
    return isinstance(page.tabs[0].view, StreamView)
