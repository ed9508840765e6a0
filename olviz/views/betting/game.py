"""A game of coin betting that the visitor plays against KT."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from olviz.errors import InputError
from olviz.kit.context import Changes, Context
from olviz.kit.drawing.style import INK
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_run
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.kt import KT
from olviz.parameters import Integer, Number, Numbers, parameter
from olviz.player import markup as m
from olviz.player.scene import Frames, Row, Scene, Text
from olviz.streams.stream import Stream
from olviz.views.betting import wealth
from olviz.views.betting.coins import EXAMPLE, GLOSSARY, KT_COLOR, MOST_TOSSES, TOSSES, coins_of

_BIASES = (0.75, 0.3, 0.65, 0.2, 0.7, 0.35)
_BIAS_TOLD_AFTER = 50
_NO_COIN = -1
_BUTTONS = (
    m.keyed("Toss", "toss", "1", "t")
    + m.keyed("Toss ten", "toss", "10", "x")
    + m.keyed("Undo", "undo", "", "z")
    + m.button("New coin", "new")
)
_NO_RATE = (
    "Use a <b>bet as the weight</b>: with no rate, wins and losses take it from 0 to "
    f"{m.tint('«kt_bet»', KT_COLOR)}."
)
_SCORE = (
    f"{m.tint('you have «you»', INK)}, "
    + m.when("lead=0", "less than")
    + m.when("lead=1", "about the same as")
    + m.when("lead=2", "more than")
    + " "
    + m.tint("KT's «kt»", KT_COLOR)
    + "."
)


@dataclass(frozen=True, kw_only=True)
class GameView(View):
    """The wealth of the visitor and of KT, toss by toss, beside the stakes that a toss decides.

    Until a coin has been taken, the page's own picture is an example game, led by KT's bets.
    """

    restart_when = ("tosses", "coin")

    share: float = parameter(
        0.2,
        Number(
            label="your share on heads",
            help="Below 0 it is on tails. It is bet on your next toss, and on any that you typed.",
            low=-0.99,
            high=0.99,
            usual=(-0.95, 0.95),
            main=True,
        ),
    )
    tosses: str = parameter("", TOSSES)
    shares: tuple[float, ...] = parameter(
        (),
        Numbers(label="shares bet so far", low=-0.99, high=0.99, most=MOST_TOSSES, control=False),
    )
    coin: int = parameter(
        _NO_COIN,
        Integer(label="coin", help="Each has its own bias. −1 is none yet.", low=-1, high=10**9),
    )

    @property
    def glossary(self) -> Glossary:
        return GLOSSARY

    def compute(self, context: Context) -> Shown:
        example = self.coin == _NO_COIN and not self.tosses and set(context.panels) <= {"all"}
        game = replace(self, tosses=2 * EXAMPLE, shares=()) if example else self
        coins, T = coins_of(game.tosses), len(game.tosses)
        runs = [cached_run(KT(), Stream(np.ones((T, 1)), coins), 0, "linear")] if T else []
        history = wealth.history(coins, game._shares, runs[0] if runs else None)

        headline = f"With heads in «heads:int» of «t:int», {_SCORE}"
        pictures = [wealth.over_time(history, self._title, bounds=True), wealth.stakes()]
        if example:
            headline = _NO_RATE
            title = "Wealth in this example. Toss to play"
            pictures = [wealth.bets(history), wealth.over_time(history, title, bounds=False)]
        elif not T:
            headline = "You have 1. This coin is biased, but which way? Pick a share, and toss."
        side, stake = "heads" if self.share >= 0 else "tails", abs(self.share) * history["you"][-1]
        next_bet = f"<span>Next you stake <b>{m.number(stake)}</b> on {side}.</span>"
        scene = Scene(
            headline=headline,
            stage=Row(pictures, name="wealth"),
            buttons="" if "coin" in context.panels else _BUTTONS,
            more=[
                Text(
                    m.toolbar(_BUTTONS, "" if example else next_bet), name="coin", wide=True, size=0
                ),
                Row([wealth.guarantee(), wealth.rule()], height=400),
            ],
            frames=Frames(
                name="toss", count=max(T, 1), start=max(T, 1), caption="" if T else "no toss yet"
            ),
            data={name: column[1:] if T else column for name, column in history.items()},
        )
        return Shown(scene, runs=runs)

    @property
    def _title(self) -> str:
        T = len(self.tosses)
        if T < _BIAS_TOLD_AFTER or self.tosses != self._tossed(T):
            return "Wealth, from a start of 1"
        return f"Wealth. This coin lands heads {m.percent(self._bias)} of the time"

    @property
    def _shares(self) -> tuple[float, ...]:
        """One for each toss."""
        return (*self.shares, *[self.share] * len(self.tosses))[: len(self.tosses)]

    @property
    def _coin(self) -> int:
        return max(self.coin, 0)

    @property
    def _bias(self) -> float:
        return _BIASES[self._coin % len(_BIASES)]

    def _tossed(self, count: int) -> str:
        """The coin's first tosses. Undoing one does not change how it falls."""
        draws = np.random.default_rng(self._coin).random(count)
        return "".join("H" if draw < self._bias else "T" for draw in draws)

    def changed(self, changes: Changes) -> Self:
        """Typed tosses begin a game of their own."""
        return super().changed({"shares": "", **changes} if "tosses" in changes else changes)

    def act(self, event: Event, context: Context) -> Go | str:
        T, game = len(self.tosses), replace(self, coin=self._coin)
        if event.name == "toss" and event.value in ("1", "10"):
            if (count := min(int(event.value), MOST_TOSSES - T)) < 1:
                raise InputError(f"A game holds {MOST_TOSSES} tosses. Take a new coin.")
            tosses = self.tosses + self._tossed(T + count)[T:]
            return Go(replace(game, tosses=tosses, shares=(*self._shares, *[self.share] * count)))
        if event.name == "undo":
            return Go(replace(game, tosses=self.tosses[:-1], shares=self._shares[:-1]))
        if event.name == "new":
            return Go(replace(self, tosses="", shares=(), coin=(self._coin + 1) % 10**9))
        return super().act(event, context)
