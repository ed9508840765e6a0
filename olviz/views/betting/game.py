"""A game of coin betting that the visitor plays against KT."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from olviz.errors import InputError
from olviz.kit.context import Changes, Context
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
    "It can <b>gamble</b>. Its weight is its bet, a share of its wealth: now "
    f"{m.tint('«kt_bet»', KT_COLOR)}."
)
_SCORE = (
    "With heads in «heads:int» of «t:int», <b>you have «you»</b>, «lead:leads» your rival "
    + m.tint("KT's «kt»", KT_COLOR)
    + "."
)
_NEW_GAME = "You have 1. This coin is biased, but which way? Pick a share, and toss."


@dataclass(frozen=True, kw_only=True)
class CoinGame(View):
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
        begun = self.coin != _NO_COIN or bool(self.tosses)
        # A lesson's figure of the game is there to be played, so it starts empty.
        example = not begun and set(context.panels) <= {"all"}
        game = replace(self, tosses=2 * EXAMPLE, shares=()) if example else self
        coins, T = coins_of(game.tosses), len(game.tosses)
        runs = [cached_run(KT(), Stream(np.ones((T, 1)), coins), 0, "linear")] if T else []
        history = wealth.history(coins, game._shares, runs[0].predictions if T else np.empty(0))
        if example:
            headline, pictures = _NO_RATE, [wealth.bets(history), wealth.gambler_alone(history)]
        else:
            headline = _SCORE if T else _NEW_GAME
            pictures = [wealth.both_players(self._title, history), wealth.stakes()]
        count, caption = max(T, 1), "" if T else "no toss yet"
        scene = Scene(
            headline=headline,
            stage=Row(pictures, name="wealth"),
            buttons="" if "coin" in context.panels else _BUTTONS,
            more=[Text(m.toolbar(_BUTTONS), name="coin", wide=True, size=0), wealth.rule()],
            frames=Frames(name="toss", count=count, start=count, caption=caption),
            data={name: column[-count:] for name, column in history.items()},
            words=wealth.WORDS,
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
        """One for each toss. Tosses that were typed get the present share."""
        T = len(self.tosses)
        return (self.shares + (self.share,) * T)[:T]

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
            if T == MOST_TOSSES:
                raise InputError(f"A game holds {MOST_TOSSES} tosses. Take a new coin.")
            new = self._tossed(min(T + int(event.value), MOST_TOSSES))[T:]
            shares = self._shares + (self.share,) * len(new)
            return Go(replace(game, tosses=self.tosses + new, shares=shares))
        if event.name == "undo":
            return Go(replace(game, tosses=self.tosses[:-1], shares=self._shares[:-1]))
        if event.name == "new":
            return Go(replace(self, tosses="", shares=(), coin=(self._coin + 1) % 10**9))
        return super().act(event, context)
