"""Three rules on two classes with a margin: their mistakes, and their steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.machine import Machine
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Context
from olviz.kit.drawing.charts import extent
from olviz.kit.drawing.plane import boundary, class_points, offset_boundary
from olviz.kit.drawing.style import BOUND_DASH, DOTTED, GREEN, MUTED, learner_style
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_run
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.ogd import OGD
from olviz.learners.pa import PA
from olviz.learners.perceptron import Perceptron
from olviz.parameters import Choice, Number, Numbers, parameter
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Frames, Row, Scale, Scene, Sketch, Steps
from olviz.streams.stream import Stream
from olviz.theory.regret import Report, regret

# With so large a C, PA-I steps as the plain rule does, and it has a bound on its mistakes.
_LEARNERS = {"perceptron": Perceptron(), "ogd": OGD(eta=0.4), "pa": PA(C=100)}
_NAMES = {"perceptron": "Perceptron", "ogd": "OGD", "pa": "PA"}
_CLASSES = {"1": "y = 1", "-1": "y = −1"}
_ROUNDS, _MOST_ADDED, _NORMAL = 80, 100, np.array([0.6, 0.8])
_THREE_RULES = (
    "The Perceptron steps on a mistake, OGD while yŷ < 1, and PA just far enough for yŷ = 1."
)


@dataclass(frozen=True, kw_only=True)
class MistakesView(View):
    """A learner's line between two classes, beside its mistakes under their bound.

    Inside a round are the steps that the Perceptron, OGD and PA would take from the same weights.
    """

    restart_when = ("points",)

    margin: float = parameter(
        0.15, Number(label="margin γ", low=0.01, high=0.9, usual=(0.02, 0.8), log=True)
    )
    rule: str = parameter("perceptron", Choice(label="learner", options=_NAMES))
    paint: str = parameter("1", Choice(label="a click adds", options=_CLASSES, main=True))
    points: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="added points: two features and a class each",
            low=-2,
            high=2,
            most=3 * _MOST_ADDED,
            control=False,
        ),
    )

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
        data: dict[str, Any] = {"x": stream.X, "w": W, "margin": margins, "wrong": margins <= 0}
        data |= {"mistakes": followed.mistakes, "moved": (W_after != W).any(axis=1)}
        data["bound"] = np.full(stream.T, np.nan) if bound is None else bound
        for name, weights in (("old", W), ("new", W_after)):
            data[f"{name}_x"], data[f"{name}_y"] = boundary(weights, np.full(2, 2.0))
        steps, columns = _three_steps(stream, W)

        color, wrong = learner_style(followed.trace.learner).color, np.flatnonzero(margins <= 0) + 1
        verdict = (
            f"Round «at:int»: {m.tint(_NAMES[self.rule], color)} is "
            + m.when("wrong", "wrong")
            + m.when("!wrong", "right")
            + ". Mistakes so far: <b>«mistakes:int»</b>"
            + m.when("bound", ", and its bound allows «bound»")
            + "."
        )
        counts = _mistakes(reports, self.rule)
        scene = Scene(
            headline=m.when("!step", verdict) + m.when("step", m.escape(_THREE_RULES)),
            stage=Row(
                [
                    self._examples(stream, color),
                    counts,
                    replace(steps, name="mistakes", when="step"),
                ]
            ),
            buttons=m.button("Undo", "undo") if self.points else "",
            more=[replace(steps, height=400)],
            frames=Frames(
                name="round",
                count=stream.T,
                start=stream.T,
                events={"a mistake": wrong},
            ),
            data={**data, **columns},
            steps=Steps(name="the rules", counts=np.ones(stream.T, int), data={}),
        )
        return Shown(scene, runs=[*reports.values()])

    def _examples(self, stream: Stream, color: str) -> Sketch:
        sides = np.array([-self.margin, self.margin])
        edges = offset_boundary(np.tile(_NORMAL, (2, 1)), sides, np.full(2, 2.0))
        xs, ys = (np.append(edge[0], edge[1][::-1]) for edge in edges)
        marks = [
            Curve(x=xs, y=ys, filled=True, color=GREEN, opacity=0.15, name="margin", term="γ"),
            *(replace(points, name="") for points in class_points(stream, opacity=0.25)),
            *class_points(stream, first="at", opacity=1),
            Curve(x="old_x", y="old_y", color=MUTED, dash=DOTTED, name="before", when="moved"),
            Curve(x="new_x", y="new_y", color=color, width=4, name=_NAMES[self.rule]),
            Points(x="x[0]", y="x[1]", size=24, hollow=True, name="this round's x", term="x"),
        ]
        x, y = Scale(-1.4, 1.4, "feature 1"), Scale(-1.1, 1.1, "feature 2")
        title = f"Click to add a point with {_CLASSES[self.paint]}"
        return Sketch(
            name="data", title=title, x=x, y=y, equal=True, marks=marks, action="add", size=1.3
        )

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "add":
            if len(self.points) >= 3 * _MOST_ADDED:
                raise InputError(f"There is room for {_MOST_ADDED} points of yours.")
            point = (round(event.x, 2), round(event.y, 2), float(self.paint))
            return Go(replace(self, points=(*self.points, *point)))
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
    other = "pa" if rule == "perceptron" else "perceptron"
    lines: list[tuple[str, Floats | None, Any]] = [
        (other, reports[other].mistakes, {"name": _NAMES[other], "width": 2}),
        (rule, reports[rule].mistake_bound, {"name": "its bound", "dash": BOUND_DASH}),
        (rule, reports[rule].mistakes, {"name": _NAMES[rule], "width": 4, "value": "mistakes"}),
    ]
    t, marks, top = np.arange(1.0, reports[rule].trace.stream.T + 1), list[Mark](), 2.0
    for key, y, look in lines:
        if y is not None:
            color, top = learner_style(_LEARNERS[key]).color, max(top, extent(y)[1])
            marks.append(Curve(x=t, y=y, color=color, until="at", **look))
    counts = [n * 10**k for k in range(7) for n in (1, 2, 5) if n * 10**k <= 1.3 * top]
    ticks = [(count, f"{count:,}") for count in counts]
    y_scale = Scale(0.8, 1.3 * top, "mistakes so far (log scale)", log=True, ticks=ticks)
    x = Scale(0, t[-1], "round")
    return Sketch(name="mistakes", title="Mistakes", x=x, y=y_scale, marks=marks, when="!step")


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
        style, x2, y2 = learner_style(learner), f"{key}[0]", f"{key}[1]"
        end: Any = {"x": x2, "y": y2, "color": style.color}
        marks += [
            Segments(x="w[0]", y="w[1]", x2=x2, y2=y2, color=MUTED, width=1.5),
            Points(**end, symbol=style.symbol, size=15, moves_from=("w[0]", "w[1]")),
            Labels(**end, text=_NAMES[key], anchor="start", dx=16, spread=True),
        ]
    marks += [
        Points(x="w[0]", y="w[1]", size=22, hollow=True, term="w"),
        Labels(x="w[0]", y="w[1]", text="w", dx=-24),
    ]
    room = 1.25 * np.maximum(np.abs(np.array([*data.values()]) - W).max(axis=(0, 2)), 1)[:, None]
    data |= {"low": W - room, "high": W + room}

    # The weights with yŷ ≥ 1 are a half-plane, drawn as a large rectangle.
    yx = stream.y[:, None] * stream.X
    length = np.hypot(yx[:, :1], yx[:, 1:])
    normal = yx / length
    nearest = W + normal * (1 - (W * yx).sum(axis=1, keepdims=True)) / length
    along, far = normal[:, ::-1] * [1, -1] * 3 * room, 6 * room * normal
    fits = np.stack([nearest - along, nearest + along, W + far + along, W + far - along], axis=2)
    data |= {"fits_x": fits[:, 0], "fits_y": fits[:, 1]}
    x, y = (Scale(f"low[{i}]", f"high[{i}]", f"weight {i + 1}") for i in (0, 1))
    title = "Three steps from the same w"
    return Sketch(name="rules", title=title, x=x, y=y, equal=True, marks=marks), data
