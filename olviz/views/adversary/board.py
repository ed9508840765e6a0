"""Where the game is played: a board of x against y."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.experiments.game import FAR, LARGEST, LiveLearner, Rules
from olviz.kit.drawing.style import DOTTED, FAINT, GOLD, learner_style
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Scale, Sketch

_PICK_X = "Click to pick x <kbd>A S D F</kbd> and then y"
_TRAIL = 60
"""So many of the first rounds stay on the board."""


@dataclass(frozen=True)
class Position:
    """What the player faces in the next round."""

    rules: Rules
    learner: LiveLearner
    x: float
    aimed: bool
    """Whether x has just been picked, so that a click on the board picks y."""

    @cached_property
    def prediction(self) -> float:
        return self.learner.predict(self.x)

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
    x = y = guess = np.array([np.nan])
    if trace:
        rows = rounds - 1
        x, y, guess = trace.stream.X[rows, 0], trace.stream.y[rows], trace.predictions[rows]
    width = np.fmax(np.abs(x), 2.0)
    height = np.fmax(1.3 * np.abs(guess).clip(max=1e300), position.least_reach)
    height = np.fmax(height, np.where(np.abs(y) == FAR, 0.0, np.abs(y)))
    width[-1], height[-1] = max(width[-1], abs(position.x)), max(height[-1], position.reach)
    below = -1.2 if position.rules.signed else -0.08
    data = {"x": x, "y": y, "guess": guess, "latest": rounds == rounds[-1]}
    data |= {"left": below * width, "right": 1.2 * width}
    return data | {"bottom": below * height, "top": 1.2 * height}


def board(position: Position, trace: Trace | None, columns: dict[str, Floats]) -> Sketch:
    """The rounds so far, and what the learner would predict next for each x."""
    color = learner_style(position.rules.learner).color
    xs = np.linspace(columns["left"][-1], columns["right"][-1], 49)
    guesses = np.array([position.learner.predict(x) for x in xs])
    marks: list[Mark] = [
        Segments(x=0, y=-np.inf, x2=0, y2=np.inf, color=FAINT, width=1),
        Segments(x=-np.inf, y=0, x2=np.inf, y2=0, color=FAINT, width=1),
        Curve(x=xs, y=guesses, color=color, width=3.5, name="its model", when="latest"),
    ]
    if trace:
        marks += _rounds_played(trace, color)
    if position.playable:
        marks += _next_round(position, color)
        title = "Now click to pick y" if position.aimed else _PICK_X
    else:
        title = "ŷ is too large: undo, or pick a smaller x"
    return Sketch(
        title=title,
        x=Scale("left", "right", "feature x"),
        y=Scale("bottom", "top", "target y and prediction ŷ"),
        marks=marks,
        action="board",
        name="board",
        size=1.3,
    )


def _rounds_played(trace: Trace, color: str) -> list[Mark]:
    """The targets so far. That of the round on show is joined to its prediction."""
    x, y = trace.stream.X[:_TRAIL, 0], trace.stream.y[:_TRAIL]
    label = Labels(x="x", y="y", text="you said «y»", anchor="end", dx=-10, dy=18, spread=True)
    return [
        Points(x=x, y=y, color=FAINT, first="at", pinned=True, name="your earlier targets"),
        Segments(x="x", y="guess", x2="x", y2="y", width=3, moves_from=("x", "guess") * 2),
        Points(x="x", y="guess", color=color, hollow=True, size=14),
        replace(label, y="guess", text="it said «guess»", color=color),
        label,
        Points(x="x", y="y", size=18, pinned=True, moves_from=("x", "guess")),
    ]


def _next_round(position: Position, color: str) -> list[Mark]:
    """The x that is about to be played, and the learner's prediction there."""
    x, guess = position.x, position.prediction
    predicted = f"next ŷ = {m.number(guess)}"
    label = Labels(x=x, y=np.inf, text=f"next x = {m.number(x)}", color=GOLD, anchor="start", dx=8)
    marks: list[Mark] = [
        Segments(x=x, y=-np.inf, x2=x, y2=np.inf, color=GOLD, dash=DOTTED, width=3),
        label,
        Points(x=x, y=guess, color=color, size=16),
        replace(label, y=guess, text=predicted, color=color, dy=-20, spread=True),
    ]
    return [replace(mark, when="latest") for mark in marks]
