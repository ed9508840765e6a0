"""Coin betting where x can be larger than 1."""

from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.rounds import growing_curve
from olviz.kit.drawing.style import RED, Style, learner_style
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_run
from olviz.kit.view import Shown, View
from olviz.learners.kt import KT
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Number, parameter
from olviz.player import markup as m
from olviz.player.marks import Boxes, Labels, Mark, Points
from olviz.player.scene import Frames, Row, Scale, Scene, Sketch
from olviz.streams.stream import Stream
from olviz.views.betting.coins import EXAMPLE, GLOSSARY, KT_COLOR, TOSSES, coins_of

_SCINOL_COLOR = learner_style(ScInOL2()).color
_MOST_LETTERS = 30


@dataclass(frozen=True, kw_only=True)
class LargerX(View):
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

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        tosses = self.tosses or EXAMPLE
        T = len(tosses)
        stream = Stream(np.full((T, 1), self.size), coins_of(tosses), feature_names=["x"])
        runs = [cached_run(learner, stream, 0, "linear") for learner in (KT(), ScInOL2())]
        (kt, kt_risk), (scinol, scinol_risk) = map(_wealth_and_risk, runs)
        playing = np.logical_and.accumulate((kt > 0) & np.isfinite(kt))
        played = min(playing.sum() + 1, T)
        kt[played:] = kt[played - 1]

        letters = list(enumerate(tosses, 1)) if T <= _MOST_LETTERS else None
        x = Scale(0.5, T + 0.5, "toss", ticks=letters)
        title = f"Wealth, when a toss wins or loses {m.number(self.size)} times the bet"
        stage = [_wealths(title, x, kt[:played], scinol), _risks(x, kt_risk[:played], scinol_risk)]
        scene = Scene(
            headline=_headline(kt[:played]),
            stage=Row(stage),
            buttons=m.button("Use the example's tosses", "tosses") if self.tosses else "",
            frames=Frames(name="toss", count=T, start=T),
            data={"kt": kt, "scinol2": scinol, "playing": playing, "in_debt": kt < 0},
        )
        return Shown(scene, runs=runs)


def _wealth_and_risk(trace: Trace) -> tuple[Floats, Floats]:
    """The wealth after each toss, and the share of the wealth before it that was at stake."""
    wealth = 1 - np.cumsum(trace.losses)
    return wealth, np.abs(trace.predictions / np.append(1.0, wealth[:-1]))


def _headline(kt: Floats) -> str:
    """`kt` is KT's wealth after each toss that it played."""
    name = f"The gambler {m.tint('KT', KT_COLOR)}"
    if not np.isfinite(kt[-1]):
        ending = f"{name} staked too much for a float in toss {len(kt)}."
    elif kt[-1] < 0:
        ending = f"{name} staked more than it had in toss {len(kt)}, and is <b>in debt</b>."
    else:
        ending = f"{name} staked all that it had in toss {len(kt)}, and lost it."
    of_kt = m.when("playing", f"{name} has «kt».") + m.when("!playing", ending)
    return f"{of_kt} {m.tint('ScInOL₂', _SCINOL_COLOR)} has «scinol2», at any size of x."


def _wealths(title: str, x: Scale, kt: Floats, scinol: Floats) -> Sketch:
    top = max(10, padded(0, kt.clip(min=0), scinol)[1])
    drawn, owes = kt.clip(-0.45 * top, top), f"owes {m.number(-kt[-1])}"
    marks = [
        _band(0, -np.inf, "in debt, and out of the game"),
        *_curves(drawn, scinol),
        Points(x=len(kt), y=drawn[-1], symbol="x", size=20, color=RED, when="in_debt"),
        Labels(x=len(kt), y=drawn[-1], text=owes, anchor="end", dx=-16, color=RED, when="in_debt"),
    ]
    y = Scale(-0.5 * top, top, "wealth")
    return Sketch(name="wealth", title=title, x=x, y=y, marks=marks, size=1.5)


def _risks(x: Scale, kt: Floats, scinol: Floats) -> Sketch:
    marks = [_band(100, np.inf, "more than it has"), *_curves(100 * kt.clip(0, 1e3), 100 * scinol)]
    y = Scale(0, 200, "% of the wealth")
    return Sketch(name="stakes", title="The stake", x=x, y=y, marks=marks)


def _curves(kt: Floats, scinol: Floats) -> list[Mark]:
    return [
        growing_curve(scinol, Style(_SCINOL_COLOR), "ScInOL₂"),
        growing_curve(kt, Style(KT_COLOR), "KT"),
    ]


def _band(y: float, y2: float, name: str) -> Boxes:
    return Boxes(x=-np.inf, x2=np.inf, y=y, y2=y2, color=RED, opacity=0.12, name=name)
