"""/descent: how far a learner should step."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.domains import RADIUS, Ball
from olviz.engine.learner import LEARNING_RATE
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.location import link_to
from olviz.kit.runs import LOSS, best, divergences, loss_for, reported, traced
from olviz.kit.source import TWO_CLASSES, StreamSettings, numbered
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.ogd import OGD
from olviz.losses import losses_for
from olviz.parameters import Choice, Flag, Integer, Number, Numbers, parameter
from olviz.player.markup import button, toolbar
from olviz.player.scene import Column, Text
from olviz.streams.stream import Stream
from olviz.theory.comparators import Comparator
from olviz.views.descent import leader, mistakes
from olviz.views.descent.scene import descent_scene
from olviz.views.descent.trade import regrets_by_rate

TOPICS = {
    "steps": "Step by step",
    "rate": "Which rate?",
    "leader": "Why not follow the leader?",
    "mistakes": "From Perceptron to passive-aggressive",
}
_MOST_POINTS = 100


def _in(*topics: str) -> dict[str, Any]:
    return {"when": lambda view: view.topic in topics}


_OGD, _CLASSES = _in("steps", "rate"), _in("mistakes")


@dataclass(frozen=True, kw_only=True)
class DescentView(StreamView):
    restart_when = ("points",)

    topic: str = parameter("steps", Choice(label="topic", options=TOPICS, control=False))
    stream: StreamSettings = group(replace(TWO_CLASSES, rounds=100), **_OGD)
    eta: float = parameter(1.0, replace(LEARNING_RATE, usual=(1e-3, 100.0), **_OGD))
    decay: bool = parameter(False, Flag(label="decay the rate as 1/√t", main=True, **_OGD))
    radius: float = parameter(3.0, replace(RADIUS, main=True, **_OGD))
    loss: str = parameter("", replace(LOSS, **_OGD))
    u: tuple[float, ...] = parameter(
        (), Numbers(label="comparator u", help="Leave it blank for the best in the ball.", **_OGD)
    )
    across: int = parameter(1, Integer(label="feature drawn across", low=1, high=10**6, **_OGD))
    up: int = parameter(2, Integer(label="feature drawn upwards", low=1, high=10**6, **_OGD))
    margin: float = parameter(
        0.15, Number(label="margin γ", low=0.01, high=0.9, usual=(0.02, 0.8), log=True, **_CLASSES)
    )
    rule: str = parameter("perceptron", Choice(label="follow", options=mistakes.RULES, **_CLASSES))
    paint: str = parameter(
        "1", Choice(label="a click adds", options={"1": "y = 1", "-1": "y = −1"}, **_CLASSES)
    )
    points: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="added points: two features and a class each",
            low=-2,
            high=2,
            most=3 * _MOST_POINTS,
            control=False,
            **_CLASSES,
        ),
    )

    @property
    def uses_stream(self) -> bool:
        return self.topic in ("steps", "rate")

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.DESCENT

    def compute(self, context: Context) -> Shown:
        tabs = [
            button(name, "topic", key, pressed=key == self.topic) for key, name in TOPICS.items()
        ]
        if self.topic == "leader":
            shown = leader.shown()
        elif self.topic == "mistakes":
            shown = mistakes.shown(self.margin, self.points, self.rule)
            tabs += [button("Take my last point back", "undo")] if self.points else []
            tabs.append(button("Next: keep the weights ≥ 0", "open", "projection"))
        else:
            shown = self._descent(context)
            tabs += [button("Put u back", "u")] if self.u else []
        strip = Text(toolbar(*tabs), size=0, name="buttons", wide=True)
        scene = replace(shown.scene, stage=Column([strip, shown.scene.stage]))
        return replace(shown, scene=scene)

    def _descent(self, context: Context) -> Shown:
        stream, notices = self._stream(context)
        loss, remarks = loss_for(stream, self.loss)
        trace = traced(self._learner, stream, 0, loss, context.progress)
        if not trace.finite_rounds:
            raise InputError("The first step overflows. Use a smaller rate or smaller features.")
        if self.u and len(self.u) != stream.d:
            notices.append(f"u needs {stream.d:,} weights here. Using the best in the ball.")
        report = reported(trace, context, self._comparator(trace, context))
        first = self.topic == "rate"
        paid = regrets_by_rate(report, context) if context.asks_for("trade") else None
        scene = descent_scene(report, self._drawn(stream), paid, first, context.frame)
        reason = [report.no_bound_reason] if report.no_bound_reason else []
        return Shown(scene, [*notices, *remarks, *reason, *divergences([trace])], [report])

    @property
    def _learner(self) -> OGD:
        return OGD(eta=self.eta, decay=self.decay, radius=self.radius)

    def _stream(self, context: Context) -> tuple[Stream, list[str]]:
        stream = self.stream.load(context)
        if stream.task != "multiclass":
            return stream, []
        two = replace(self.stream, recast="binary").load(context)
        return two, ["A boundary parts two classes, so this stream's classes are made into two."]

    def _comparator(self, trace: Trace, context: Context) -> Comparator:
        if len(self.u) != trace.stream.d:
            return best(trace, context)
        return Comparator(Ball(self.radius).project(np.array(self.u)), False)

    def _drawn(self, stream: Stream) -> list[int]:
        """Two different features, from 0, if there are two."""
        across, up = (min(chosen, stream.d) - 1 for chosen in (self.across, self.up))
        return [*dict.fromkeys((across, up if up != across else (across + 1) % stream.d))]

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "drag" and self.uses_stream:
            stream = self._stream(context)[0]
            trace = traced(self._learner, stream, 0, loss_for(stream, self.loss)[0])
            u, drawn = self._comparator(trace, context).weights.copy(), self._drawn(stream)
            u[drawn] = (event.x, event.y)[: len(drawn)]
            inside = Ball(self.radius).project(u)
            return Go(replace(self, u=tuple(float(f"{weight:.4g}") for weight in inside)))
        if event.name == "add":
            if len(self.points) >= 3 * _MOST_POINTS:
                raise InputError(f"There is room for {_MOST_POINTS} points of yours.")
            point = (round(event.x, 2), round(event.y, 2), float(self.paint))
            return Go(replace(self, points=(*self.points, *point)))
        if event.name == "undo":
            return Go(replace(self, points=self.points[:-3]))
        if event.name == "open" and event.value == "proofs":
            learner = replace(self._learner, decay=False)
            return link_to(
                "proofs", frame=2, stream=self.stream, learner=(learner,), loss=self.loss
            )
        if event.name == "open":
            return link_to("projection")
        return super().act(event, context)

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context)
        with suppress(InputError):
            stream = self._stream(context)[0]
            names = numbered(stream.feature_names) if stream.d > 2 else {}
            choices |= {"across": names, "up": names}
            choices["loss"] = {name: LOSS.options[name] for name in ("", *losses_for(stream.task))}
        return choices
