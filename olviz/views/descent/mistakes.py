"""Three rules on two classes with a margin: their mistakes, and their steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.machine import Machine
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Context
from olviz.kit.drawing.charts import extent
from olviz.kit.drawing.plane import band, between, boundary, class_points, label, point
from olviz.kit.drawing.rounds import growing_curve
from olviz.kit.drawing.style import (
    DOTTED,
    GREEN,
    MUTED,
    bound_style,
    learner_style,
)
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_run
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.ogd import OGD
from olviz.learners.pa import PA
from olviz.learners.perceptron import Perceptron
from olviz.parameters import Choice, Number, Numbers, parameter
from olviz.player.marks import Curve, Labels, Mark
from olviz.player.markup import button, escape, tint, when
from olviz.player.scene import Columns, Frames, Row, Scale, Scene, Sketch, Steps
from olviz.streams.stream import Stream
from olviz.theory.regret import Report, regret

# With so large a C, PA-I steps as the plain rule does, and it has a bound on its mistakes.
_LEARNERS = {"perceptron": Perceptron(), "ogd": OGD(eta=0.4), "pa": PA(C=100)}
_NAMES = {"perceptron": "Perceptron", "ogd": "OGD", "pa": "PA"}
_CLASSES = {"1": "y = 1", "-1": "y = −1"}
_ROUNDS, _MOST_ADDED = 80, 100
_NORMAL, _REACH = np.array([0.6, 0.8]), np.array([2.0, 2.0])
_POINTS = Numbers(
    label="added points (x₁, x₂, y)", low=-2, high=2, most=3 * _MOST_ADDED, control=False
)
_THREE_RULES = (
    "The Perceptron steps on a mistake, OGD while yŷ < 1, and PA just far enough for yŷ = 1."
)


@dataclass(frozen=True, kw_only=True)
class Mistakes(View):
    """A learner's line between two classes, beside its mistakes under their bound.

    Inside a round are the steps that the Perceptron, OGD and PA would take from the same weights.
    """

    restart_when = ("points",)

    margin: float = parameter(
        0.15, Number(label="margin γ", low=0.01, high=0.9, usual=(0.02, 0.8), log=True)
    )
    rule: str = parameter("perceptron", Choice(label="learner", options=_NAMES))
    paint: str = parameter(
        "1", Choice(label="class of the points that you add", options=_CLASSES, main=True)
    )
    points: tuple[float, ...] = parameter((), _POINTS)

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.DESCENT

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        stream, u = with_margin(self.margin, self.points), _NORMAL / self.margin
        reports = {
            key: regret(cached_run(one, stream, 0, "hinge"), u) for key, one in _LEARNERS.items()
        }
        followed = reports[self.rule]
        W, W_after = followed.trace.inspect(np.arange(1, stream.T + 1), ["w", "w_after"]).values()
        margins, bound = stream.y * followed.trace.predictions, followed.mistake_bound
        wrong = margins <= 0
        three_steps, columns = _three_steps(stream, W)
        data = {
            **columns,
            "x": stream.X,
            "w": W,
            "wrong": wrong,
            "mistakes": np.cumsum(wrong),
            "bound": np.full(stream.T, np.nan) if bound is None else bound,
            "moved": (W_after != W).any(axis=1),
        }
        data["old_x"], data["old_y"] = boundary(W, _REACH)
        data["new_x"], data["new_y"] = boundary(W_after, _REACH)

        color = learner_style(followed.trace.learner).color
        verdict = (
            f"Round «at:int»: {tint(_NAMES[self.rule], color)} is "
            f"{when('wrong', 'wrong')}{when('!wrong', 'right')}. Mistakes so far: "
            f"<b>«mistakes:int»</b>{when('bound', ', and its bound allows «bound»')}."
        )
        in_a_step = replace(three_steps, name="mistakes", height=0, when="step")
        events = {"a mistake": np.flatnonzero(wrong) + 1}
        scene = Scene(
            headline=when("!step", verdict) + when("step", escape(_THREE_RULES)),
            stage=Row([self._examples(stream, color), _mistakes(reports, self.rule), in_a_step]),
            buttons=button("Undo", "undo") if self.points else "",
            more=[three_steps],
            frames=Frames(name="round", count=stream.T, start=stream.T, events=events),
            data=data,
            steps=Steps(name="the rules", counts=np.ones(stream.T, int), data={}),
        )
        return Shown(scene, runs=[*reports.values()])

    def _examples(self, stream: Stream, color: str) -> Sketch:
        xs, ys = band(_NORMAL, np.array(-self.margin), np.array(self.margin), _REACH)
        marks = [
            Curve(x=xs, y=ys, filled=True, color=GREEN, opacity=0.15, name="margin", term="γ"),
            *(replace(points, name="") for points in class_points(stream, opacity=0.25)),
            *class_points(stream, first="at", opacity=1),
            Curve(x="old_x", y="old_y", color=MUTED, dash=DOTTED, name="before", when="moved"),
            Curve(x="new_x", y="new_y", color=color, width=4, name=_NAMES[self.rule]),
            point("x", size=24, hollow=True, name="this round's x", term="x"),
        ]
        x, y = Scale(-1.4, 1.4, "feature 1"), Scale(-1.1, 1.1, "feature 2")
        title = f"Pick a place for a point with {_CLASSES[self.paint]}"
        return Sketch(
            name="data", title=title, x=x, y=y, equal=True, marks=marks, action="add", size=1.3
        )

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "add":
            if len(self.points) >= 3 * _MOST_ADDED:
                raise InputError(f"There is room for {_MOST_ADDED} points of yours.")
            x1, x2 = round(event.x, 2), round(event.y, 2)
            if max(abs(x1), abs(x2)) > 2:
                raise InputError("That is too far out. Pick a place with both features within ±2.")
            return Go(replace(self, points=(*self.points, x1, x2, float(self.paint))))
        if event.name == "undo":
            return Go(replace(self, points=self.points[:-3]))
        return super().act(event, context)


def with_margin(margin: float, added: Sequence[float]) -> Stream:
    """Points in the unit disc, pushed away from one line until the nearest is `margin` from it."""
    random = np.random.default_rng(4)
    y, depth = random.choice([-1.0, 1.0], _ROUNDS), random.random(_ROUNDS) ** 3
    across = margin + (1 - margin) * (depth - depth.min())
    along = np.sin(random.uniform(-1.5, 1.5, _ROUNDS)) * np.sqrt(1 - across**2)
    X = np.outer(y * across, _NORMAL) + np.outer(along, _NORMAL[::-1] * [-1, 1])
    if len(added) % 3:
        raise InputError("Each added point needs three numbers: two features, and 1 or −1.")
    own = np.reshape(added, (-1, 3))
    return Stream(np.vstack([X, own[:, :2]]), [*y, *np.where(own[:, 2] > 0, 1, -1)], "binary")


def _mistakes(reports: dict[str, Report], rule: str) -> Sketch:
    """The mistakes of one rule under its bound, and those of one other to compare with."""

    def curve(key: str) -> Curve:
        mistakes = reports[key].mistakes
        assert mistakes is not None
        return growing_curve(mistakes, learner_style(_LEARNERS[key]), _NAMES[key])

    other = "pa" if rule == "perceptron" else "perceptron"
    T, bound = reports[rule].trace.stream.T, reports[rule].mistake_bound
    marks = [replace(curve(other), width=2), replace(curve(rule), value="mistakes")]
    if bound is not None:
        marks.append(growing_curve(bound, bound_style(_LEARNERS[rule]), "its bound", width=3))
    top = 1.3 * max(2, extent(*(np.asarray(mark.y) for mark in marks))[1])
    counts = [n * 10**k for k in range(7) for n in (1, 2, 5) if n * 10**k <= top]
    ticks = [(count, f"{count:,}") for count in counts]
    x = Scale(0, T, "round")
    y = Scale(0.8, top, "mistakes so far (log scale)", log=True, ticks=ticks)
    return Sketch(name="mistakes", title="Mistakes", x=x, y=y, marks=marks, when="!step")


def _three_steps(stream: Stream, W: Floats) -> tuple[Sketch, Columns]:
    """Each rule's next step from the weights W, by running it from there for one round."""
    data: dict[str, Floats] = {}
    marks: list[Mark] = [
        Curve(x="fits_x", y="fits_y", filled=True, color=GREEN, opacity=0.15, name="yŷ ≥ 1")
    ]
    for key, learner in _LEARNERS.items():
        machine, data[key] = Machine(learner, stream, "hinge"), np.empty_like(W)
        for n, w in enumerate(W):
            machine.memory[:] = w
            machine.advance(stream.X[n : n + 1], stream.y[n : n + 1], n + 1)
            data[key][n] = machine.memory
        style, start = learner_style(learner), ("w[0]", "w[1]")
        marks += [
            between("w", key, color=MUTED, width=1.5),
            point(key, color=style.color, symbol=style.symbol, size=15, moves_from=start),
            label(key, _NAMES[key], color=style.color, anchor="start", dx=16),
        ]
    marks += [
        point("w", size=22, hollow=True, term="w"),
        Labels(x="w[0]", y="w[1]", text="w", dx=-24),
    ]
    room = 1.25 * np.maximum(np.abs(np.array([*data.values()]) - W).max(axis=(0, 2)), 1)[:, None]
    data |= {"low": W - room, "high": W + room}

    # The weights with yŷ ≥ 1 are a half-plane, drawn as a band whose other edge is out of sight.
    yx, reach = stream.y[:, None] * stream.X, np.abs(W).max() + 3 * room.max()
    far = 1 + 2 * reach * np.linalg.norm(yx, axis=1)
    data["fits_x"], data["fits_y"] = band(yx, np.ones(stream.T), far, reach)
    across, up = (Scale(f"low[{i}]", f"high[{i}]", f"weight {i + 1}") for i in (0, 1))
    title = "Three steps from the same w"
    sketch = Sketch(name="rules", title=title, x=across, y=up, equal=True, marks=marks, height=400)
    return sketch, data
