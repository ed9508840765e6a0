"""Where the game is played: a board of x against y."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.experiments.game import FAR, LARGEST, Rules, Table
from olviz.kit.drawing.style import DOTTED, FAINT, GOLD, learner_style
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Scale, Sketch

_TRAIL = 60
"""So many of the first rounds stay on the board."""


@dataclass(frozen=True)
class Position:
    """What the player faces in the next round."""

    rules: Rules
    table: Table
    x: float
    aimed: bool
    """Whether x has just been picked, so that a click on the board picks y."""

    @cached_property
    def prediction(self) -> float:
        return self.table.predict(self.x)

    @property
    def playable(self) -> bool:
        return abs(self.prediction) <= LARGEST / 4

    @property
    def reach(self) -> float:
        """A round size of target that lies well beyond the prediction."""
        beyond = 2 * abs(self.prediction) if self.playable else 0.0
        return float(f"{max(self.least_reach, beyond):.1g}")

    @property
    def least_reach(self) -> float:
        """A learner that is losing predicts little, and would look flat on a taller board."""
        return 1.0 if self.rules.binary or self.rules.loss == "linear" else 0.5


def board_columns(position: Position, trace: Trace | None, rounds: Ints) -> dict[str, Floats]:
    """Each frame's round, and axes that hold it. An opponent's far targets stay off the board."""
    x, y, guess = np.full((3, len(rounds)), np.nan)
    if trace:
        x, y, guess = (
            a[rounds - 1] for a in (trace.stream.X[:, 0], trace.stream.y, trace.predictions)
        )
    wide = np.fmax(np.abs(x), 2.0)
    near = np.where(np.abs(y) == FAR, 0.0, np.abs(y))
    tall = np.fmax(np.fmax(near, 1.3 * np.abs(guess).clip(max=1e300)), position.least_reach)
    wide[-1], tall[-1] = max(wide[-1], abs(position.x)), max(tall[-1], position.reach)
    below = -1.2 if position.rules.signed else -0.08
    ends = {"left": below * wide, "right": 1.2 * wide, "bottom": below * tall, "top": 1.2 * tall}
    return {"x": x, "y": y, "guess": guess, "latest": 1.0 * (rounds == rounds[-1]), **ends}


def board(position: Position, trace: Trace | None, columns: dict[str, Floats]) -> Sketch:
    """The rounds so far, and what the learner would predict next for each x."""
    color = learner_style(position.rules.learner).color
    xs = np.linspace(columns["left"][-1], columns["right"][-1], 49)
    guesses = np.array([position.table.predict(x) for x in xs])
    far = np.inf
    marks: list[Mark] = [
        Segments(x=[0, -far], y=[-far, 0], x2=[0, far], y2=[far, 0], color=FAINT, width=1),
        Curve(x=xs, y=guesses, color=color, width=3.5, name="its model", when="latest"),
        *(_rounds_played(trace, color) if trace else ()),
        *(_next_round(position, color) if position.playable else ()),
    ]
    title = "Now click to pick y" if position.aimed else "Click to pick x, then y"
    return Sketch(
        title=title if position.playable else "ŷ is too large: undo, or pick a smaller x",
        x=Scale("left", "right", "feature x (or press A, S, D or F)"),
        y=Scale("bottom", "top", "target y and prediction ŷ"),
        marks=marks,
        action="board",
        name="board",
        size=1.3,
    )


def _rounds_played(trace: Trace, color: str) -> list[Mark]:
    """The targets so far. That of the round on show is joined to its prediction."""
    x, y = trace.stream.X[:_TRAIL, 0], trace.stream.y[:_TRAIL]
    target = Points(x="x", y="y", size=18, pinned=True)
    beside: Any = {"x": "x", "anchor": "end", "dx": -14, "spread": True}
    return [
        Points(x=x, y=y, color=FAINT, first="at", pinned=True, name="your earlier targets"),
        Segments(x="x", y="guess", x2="x", y2="y", width=3, moves_from=("x", "guess") * 2),
        Points(x="x", y="guess", color=color, hollow=True, size=14),
        Labels(**beside, y="guess", text="it said «guess»", color=color, dy=14),
        Labels(**beside, y="y", text="you said «y»"),
        replace(target, moves_from=("x", "guess")),
    ]


def _next_round(position: Position, color: str) -> list[Mark]:
    """The x that is about to be played, and the learner's prediction there."""
    x, guess = position.x, position.prediction
    marks: list[Mark] = [
        Segments(x=x, y=-np.inf, x2=x, y2=np.inf, color=GOLD, dash=DOTTED, width=3),
        Labels(x=x, y=np.inf, text=[f"next x = {m.number(x)}"], color=GOLD, anchor="start", dx=8),
        Points(x=x, y=guess, color=color, size=16),
        Labels(
            x=x,
            y=guess,
            text=[f"next ŷ = {m.number(guess)}"],
            color=color,
            anchor="start",
            dx=8,
            dy=-20,
            spread=True,
        ),
    ]
    return [replace(mark, when="latest") for mark in marks]
