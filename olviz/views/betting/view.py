"""/betting: how a learner can do without a rate."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import LEARNING_RATE
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Changes, Context
from olviz.kit.glossary import Glossary
from olviz.kit.location import link_to
from olviz.kit.source import StreamSettings
from olviz.kit.typed import spell_rows
from olviz.kit.view import Event, Go, Shown, View
from olviz.parameters import Choice, Integer, Number, Numbers, Spec, parameter
from olviz.player.markup import button, toolbar
from olviz.player.scene import Column, Text
from olviz.streams.stream import Stream
from olviz.views.betting import game, scale, target

TOPICS = {"play": "Play", "target": "The bet is a weight", "scale": "Take the limit away"}
MOST_TOSSES = 300
_EXAMPLE = "HHHTHHTHHHHTHHHTHHHH"
_BIASES = (0.75, 0.3, 0.65, 0.2, 0.7, 0.35)


@dataclass(frozen=True, kw_only=True)
class _Tosses(Spec[str]):
    @property
    def expected(self) -> str:
        return f"at most {MOST_TOSSES} of the letters H and T, such as HHT"

    def convert(self, value: Any) -> str:
        tosses = re.sub(r"[\s,;]", "", value).upper()
        if len(tosses) > MOST_TOSSES or set(tosses) - {"H", "T"}:
            raise ValueError(value)
        return tosses


def _in(*topics: str) -> dict[str, Any]:
    return {"when": lambda view: view.topic in topics}


@dataclass(frozen=True, kw_only=True)
class BettingView(View):
    restart_when = ("tosses",)

    topic: str = parameter("play", Choice(label="topic", options=TOPICS, control=False))
    share: float = parameter(
        0.2,
        Number(
            label="your share on heads",
            help="Below 0 it is on tails. It is bet on your next toss, and on any that you typed.",
            low=-0.99,
            high=0.99,
            usual=(-0.95, 0.95),
            main=True,
            **_in("play"),
        ),
    )
    tosses: str = parameter(
        "", _Tosses(label="tosses, as H and T", main=True, **_in("play", "scale"))
    )
    shares: tuple[float, ...] = parameter(
        (),
        Numbers(label="shares bet so far", low=-0.99, high=0.99, most=MOST_TOSSES, control=False),
    )
    coin: int = parameter(
        0, Integer(label="coin", help="Each has its own bias.", low=0, high=10**9)
    )
    distance: float = parameter(
        100.0, Number(label="target y", low=1, high=10_000, log=True, main=True, **_in("target"))
    )
    eta: float = parameter(
        1.0, replace(LEARNING_RATE, label="OGD's rate η", usual=(0.01, 1e3), **_in("target"))
    )
    size: float = parameter(
        1.0,
        Number(
            label="size of x", low=1e-100, high=1e100, usual=(0.1, 10), log=True, **_in("scale")
        ),
    )

    @property
    def glossary(self) -> Glossary:
        rate = {"η": glossary.DESCENT["η"]} if self.topic == "target" else {}
        return glossary.COMMON | glossary.BETTING | glossary.COINS | rate

    def compute(self, context: Context) -> Shown:
        tabs = [
            button(name, "topic", key, pressed=key == self.topic) for key, name in TOPICS.items()
        ]
        if self.topic == "target":
            shown = target.shown(self.distance, self.eta)
        elif self.topic == "scale":
            shown = scale.shown(self._stream)
            tabs.append(button("Next: ScInOL on this stream", "open"))
        else:
            shown = game.shown(_coins(self.tosses), self._shares, self.share, self._told_bias)
        strip = Text(toolbar(*tabs), size=0, name="buttons", wide=True)
        return replace(shown, scene=replace(shown.scene, stage=Column([strip, shown.scene.stage])))

    @property
    def _shares(self) -> tuple[float, ...]:
        """One for each toss."""
        return (*self.shares, *[self.share] * len(self.tosses))[: len(self.tosses)]

    @property
    def _stream(self) -> Stream:
        """The visitor's tosses, if KT ever loses a bet on them."""
        own = _coins(self.tosses)
        coins = own if (np.cumsum(own)[:-1] * own[1:] < 0).any() else _coins(_EXAMPLE)
        return Stream(np.full((len(coins), 1), self.size), coins, feature_names=["x"])

    def _tossed(self, count: int) -> str:
        """The coin's first tosses. Undoing one does not change how it falls."""
        draws = np.random.default_rng(self.coin).random(count)
        return "".join("H" if draw < self._bias else "T" for draw in draws)

    @property
    def _bias(self) -> float:
        return _BIASES[self.coin % len(_BIASES)]

    @property
    def _told_bias(self) -> float | None:
        played = len(self.tosses) >= 50 and self.tosses == self._tossed(len(self.tosses))
        return self._bias if played else None

    def changed(self, changes: Changes) -> Self:
        """Typed tosses begin a game of their own."""
        return super().changed({"shares": "", **changes} if "tosses" in changes else changes)

    def act(self, event: Event, context: Context) -> Go | str:
        T = len(self.tosses)
        if event.name == "toss" and event.value in ("1", "10"):
            if (count := min(int(event.value), MOST_TOSSES - T)) < 1:
                raise InputError(f"A game holds {MOST_TOSSES} tosses. Take a new coin.")
            tosses = self.tosses + self._tossed(T + count)[T:]
            return Go(replace(self, tosses=tosses, shares=(*self._shares, *[self.share] * count)))
        if event.name == "nudge" and event.value in ("up", "down"):
            share = round(self.share + (0.1 if event.value == "up" else -0.1), 2)
            return Go(replace(self, share=min(max(share, -0.9), 0.9)))
        if event.name == "undo":
            return Go(replace(self, tosses=self.tosses[:-1], shares=self._shares[:-1]))
        if event.name == "new":
            return Go(replace(self, tosses="", shares=(), coin=(self.coin + 1) % 10**9))
        if event.name == "open":
            typed = StreamSettings(stream="typed", rows=spell_rows(self._stream))
            return link_to("scinol", stream=typed, loss="linear", bets=True)
        return super().act(event, context)


def _coins(tosses: str) -> Floats:
    return np.array([1.0 if toss == "H" else -1.0 for toss in tosses])
