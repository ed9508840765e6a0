"""/adversary: play nature, and try to push regret over the bound."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.experiments.game import MOST_MOVES, MOST_ROUNDS, Move, Round, Table, Takeover
from olviz.experiments.opponents import OPPONENTS
from olviz.kit import glossary
from olviz.kit.cache import CACHE
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.fields import Lineup
from olviz.kit.game import TURNS, VALUE, Game, length, named_game
from olviz.kit.glossary import Glossary
from olviz.kit.link import split_link
from olviz.kit.location import link_to
from olviz.kit.page import Page, all_pages
from olviz.kit.runs import divergences, remembered, traced
from olviz.kit.source import StreamSettings
from olviz.kit.view import Event, Go, Shown, StreamView, View
from olviz.parameters import Flag, Number, Words, parameter
from olviz.theory.regret import regret
from olviz.theory.slack import slack_map
from olviz.views.adversary.board import Position
from olviz.views.adversary.results import Played
from olviz.views.adversary.scene import adversary_scene
from olviz.views.adversary.score import hardest_after, score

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
    restart_when = ("moves",)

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
        position = self._position(context)
        pages = {p.address: f"{p.section}: {p.menu}".removeprefix(": ") for p in _stream_pages()}
        played, notices = None, []
        if len(rounds) < length(self.moves):
            notices.append("An opponent stopped early: the predictions had grown past 1e100.")
        if rounds:
            played = _scored(traced(rules.learner, rules.stream(rounds), 0, rules.loss), context)
            notices += divergences([played.trace])
        scene = adversary_scene(position, played, self.turns, list(FAMOUS), pages, context.frame)
        if not played:
            return Shown(scene, notices)
        u = played.score.u[played.trace.finite_rounds - 1]
        return Shown(
            scene, notices, [regret(played.trace, [u]) if np.isfinite(u) else played.trace]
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
            return Go(self._with(Takeover(event.value, self.turns)))
        if event.name == "undo":
            return Go(self._undone())
        if event.name == "new":
            return Go(self._set_aside(replace(self, moves=(), x=1.0, aimed=False)))
        if event.name == "famous" and event.value in FAMOUS:
            return Go(self._set_aside(AdversaryView().changed(split_link(FAMOUS[event.value])[1])))
        pages = {page.address: page for page in _stream_pages()}
        if event.name == "export" and event.value in pages:
            return self._exported(pages[event.value])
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
        stream, specs = (
            StreamSettings(stream="game", game=self.reference),
            page.tabs[0].view.specs(),
        )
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
    return [page for page in all_pages()[1:] if isinstance(page.tabs[0].view, StreamView)]


def _scored(trace: Trace, context: Context) -> Played:
    def work() -> Played:
        found, T = score(trace, context.progress, _hardest_after), trace.finite_rounds
        if found.failed or not np.isfinite(found.bound[T - 1]):
            return Played(trace, found, None)
        u, typical = found.u[T - 1 : T], 1 / np.sqrt(T) / max(trace.stream.magnitudes[0], 1e-100)
        landmarks = np.array([[-typical if trace.learner.domain.signed else 0.0], [typical]])
        return Played(trace, found, slack_map(trace, u, (0,), landmarks, context.progress))

    return remembered(trace, ("score",), work)


def _hardest_after(trace: Trace, t: int) -> float:
    """Games that begin alike share their solves, so a move costs only one more."""
    rows = hashlib.sha256(trace.stream.X[:t].tobytes() + trace.stream.y[:t].tobytes()).digest()
    return CACHE.get(
        (hardest_after, trace.learner, trace.loss, rows), lambda: hardest_after(trace, t)
    )
