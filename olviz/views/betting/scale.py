"""Coin betting where x can be larger than 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.drawing.style import RED, learner_style
from olviz.kit.glossary import Glossary
from olviz.kit.location import link_to
from olviz.kit.runs import cached_run
from olviz.kit.source import StreamSettings
from olviz.kit.typed import spell_rows
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.kt import KT
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Number, parameter
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points
from olviz.player.scene import Frames, Row, Scale, Scene, Sketch
from olviz.streams.stream import Stream
from olviz.views.betting.coins import EXAMPLE, GLOSSARY, KT_COLOR, TOSSES, coins_of

_SAFE, _LUCKY, _OUT = range(3)
"""KT has always staked less than it had; has staked all or more, and won; or has left the game."""
_MOST_LETTERS = 30


@dataclass(frozen=True, kw_only=True)
class ScaleView(View):
    """The wealth of KT and of ScInOL₂ when a toss pays x times the bet, beside what each risks.

    A gambler with nothing left cannot bet, so KT's curves end there, though its formula goes on.
    """

    restart_when = ("tosses",)

    tosses: str = parameter("", TOSSES)
    size: float = parameter(
        1.0, Number(label="size of x", low=1e-100, high=1e100, usual=(0.1, 10), log=True)
    )

    @property
    def glossary(self) -> Glossary:
        return GLOSSARY

    @property
    def _stream(self) -> Stream:
        coins = coins_of(self.tosses or EXAMPLE)
        return Stream(np.full((len(coins), 1), self.size), coins, feature_names=["x"])

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        runs = [cached_run(learner, self._stream, 0, "linear") for learner in (KT(), ScInOL2())]
        (kt, kt_risk), (scinol, scinol_risk) = map(_wealth_and_risk, runs)
        t, color = np.arange(1.0, self._stream.T + 1), learner_style(ScInOL2()).color
        out = np.logical_or.accumulate(~((kt > 0) & np.isfinite(kt)))
        last = int(out.argmax()) if out.any() else len(t) - 1
        state = np.where(out, _OUT, np.where(np.maximum.accumulate(kt_risk) >= 1, _LUCKY, _SAFE))

        name = m.tint("KT", KT_COLOR)
        if not np.isfinite(kt[last]):
            ending = f"{name}'s stake in toss {last + 1} is too large for a float."
        elif kt[last] < 0:
            ending = f"{name} staked more than it had in toss {last + 1}, and is <b>in debt</b>."
        else:
            ending = f"{name} staked all that it had in toss {last + 1}, and lost it."
        headline = (
            m.when(f"state={_SAFE}", f"{name} has always staked less than it had, and has «kt».")
            + m.when(f"state={_LUCKY}", f"{name} has staked all it had or more, won, and has «kt».")
            + m.when(f"state={_OUT}", ending)
            + f" {m.tint('ScInOL₂', color)} has «scinol2», at any size of x."
        )

        def curves(of_kt: Floats, of_scinol: Floats) -> list[Mark]:
            look: Any = {"width": 4, "until": "at"}
            return [
                Curve(x=t, y=of_scinol, color=color, name="ScInOL₂", **look),
                Curve(x=t[: last + 1], y=of_kt[: last + 1], color=KT_COLOR, name="KT", **look),
            ]

        top = max(10, 1.2 * scinol.max())
        end: Any = {"x": last + 1, "y": max(kt[last], -0.45 * top), "color": RED, "when": "in_debt"}
        wealths = [
            _band(0, -np.inf, "in debt, and out of the game"),
            *curves(kt.clip(-0.45 * top, 1e3 * top), scinol),
            Points(**end, symbol="x", size=20),
            Labels(**end, text="owes «owed»", anchor="end", dx=-16),
        ]
        risks = [
            _band(100, np.inf, "more than it has"),
            *curves(100 * kt_risk.clip(0, 1e3), 100 * scinol_risk),
        ]
        letters = [*zip(t.tolist(), self.tosses or EXAMPLE, strict=True)]
        x = Scale(0.5, len(t) + 0.5, "toss", ticks=letters if len(t) <= _MOST_LETTERS else None)
        title = f"Wealth, when a toss wins or loses {m.number(self.size)} times the bet"
        y, percent = Scale(-0.5 * top, top, "wealth"), Scale(0, 200, "% of the wealth")
        kt = np.where(out, kt[last], kt)
        scene = Scene(
            headline=headline,
            stage=Row(
                [
                    Sketch(name="wealth", title=title, x=x, y=y, marks=wealths, size=1.5),
                    Sketch(name="stakes", title="The stake", x=x, y=percent, marks=risks),
                ]
            ),
            buttons=m.button("Use the example's tosses", "tosses") * bool(self.tosses)
            + m.button("Open in ScInOL", "open"),
            frames=Frames(name="toss", count=len(t), start=len(t)),
            data={"kt": kt, "scinol2": scinol, "state": state, "in_debt": kt < 0, "owed": -kt},
        )
        return Shown(scene, runs=runs)

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "open":
            typed = StreamSettings(stream="typed", rows=spell_rows(self._stream))
            return link_to("scinol", "bet", stream=typed, loss="linear")
        return super().act(event, context)


def _wealth_and_risk(trace: Trace) -> tuple[Floats, Floats]:
    """The wealth after each toss, and the share of the wealth before it that was at stake."""
    wealth = 1 - np.cumsum(trace.losses)
    return wealth, np.abs(trace.predictions / np.append(1.0, wealth[:-1]))


def _band(y: float, y2: float, name: str) -> Boxes:
    return Boxes(x=-np.inf, x2=np.inf, y=y, y2=y2, color=RED, opacity=0.12, name=name)
