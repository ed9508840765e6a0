"""/invariance: whether the features' units matter."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.experiments.verdicts import picked_factors
from olviz.kit import glossary
from olviz.kit.context import Changes, Choices, Context
from olviz.kit.fields import Lineup, group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import LOSS, best, divergences, loss_choices, require
from olviz.kit.source import StreamSettings, numbered
from olviz.kit.view import Shown, StreamView
from olviz.learners.adagrad import AdaGrad
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Choice, Flag, Integer, Number, Numbers, parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Text
from olviz.streams.stream import Stream
from olviz.views.invariance import runs
from olviz.views.invariance.changes import Change, Midstream, Outlier, Rescale, Rotate, Shift
from olviz.views.invariance.ladder import ladder_scene
from olviz.views.invariance.pair import pair_scene
from olviz.views.invariance.parts import feature_name
from olviz.views.invariance.standardise import standardise_scene
from olviz.views.invariance.why import why_scene

_CLAIM = {
    "unit": "Drag a unit",
    "factors": "Any factors",
    "why": "Why it holds",
    "standardise": "Just standardise?",
}
_LIMITS = {
    "shift": "Shift",
    "rotation": "Rotation",
    "midstream": "New unit mid-stream",
    "outlier": "One giant value",
    "nnpa": "NN-PA",
}
_CHANGES: dict[str, Callable[[int, int], Change]] = {
    "shift": Shift,
    "rotation": Rotate,
    "midstream": Midstream,
    "outlier": Outlier,
}
_PICKS = {"random": "Random", "twos": "± powers of two", "extreme": "1e250 and 1e−250"}
_LEARNERS: tuple[Learner, ...] = (ScInOL1(), ScInOL2(), OGD(eta=0.1), AdaGrad(eta=1))
_EXAMPLE: dict[str, Any] = {"stream": "binary", "noise": 1.0}
_NNPA_EXAMPLE: dict[str, Any] = {"stream": "nonnegative", "noise": 0.1}
"""NN-PA cannot learn classes, so in its picture this stream takes the example's place."""
_NNPA_MORAL = (
    "NN-PA moves to the <i>nearest</i> weights that fit, and distance depends on the units: a "
    "feature in large numbers takes nearly all of each step."
)


def _as_code(change: Change, stream: Stream) -> Callable[[int], str]:
    return lambda frame: change.code(stream, change.amounts[frame - 1])


def _in(*modes: str) -> Callable[[Any], bool]:
    return lambda view: view.mode in modes


def _not_in(*modes: str) -> Callable[[Any], bool]:
    return lambda view: view.mode not in modes


@dataclass(frozen=True, kw_only=True)
class InvarianceView(StreamView):
    stream: StreamSettings = group(StreamSettings(rounds=1_000, features=2, **_EXAMPLE))
    mode: str = parameter("unit", Choice(label="picture", options=_CLAIM | _LIMITS, main=True))
    learners: tuple[Learner, ...] = parameter(
        _LEARNERS, Lineup(label="learners", main=True, when=_not_in("why", "nnpa"))
    )
    feature: int = parameter(
        2, Integer(label="feature to change", low=1, high=10**6, main=True, when=_not_in("factors"))
    )
    decades: int = parameter(
        3,
        Integer(label="decades either way", low=1, high=250, main=True,
                when=_in("unit", "why", "midstream", "outlier", "nnpa")),
    )  # fmt: skip
    pick: str = parameter(
        "random",
        Choice(label="factors", options=_PICKS, main=True, when=_in("factors"),
               help="Factors under Stream options take the place of random ones."),
    )  # fmt: skip
    factors: tuple[float, ...] = parameter(
        (),
        Numbers(label="your own factors", when=_in("factors"),
                help="One for each feature, in order. Any that you leave out are 1."),
    )  # fmt: skip
    round: int = parameter(
        1_000, Integer(label="round to look at", low=1, high=10**9, main=True, when=_in("why"))
    )
    factor: float = parameter(
        100.0,
        Number(label="its factor", low=1e-250, high=1e250, usual=(1e-3, 1e3), log=True, main=True,
               when=_in("standardise")),
    )  # fmt: skip
    centre: bool = parameter(
        False,
        Flag(label="subtract the mean too", main=True, when=_in("standardise"),
             help="A learner then needs an intercept to predict a target whose mean is not 0."),
    )  # fmt: skip
    nnpa: NNPA = group(NNPA(variant="I", C=0.1, epsilon=0.0), when=_in("nnpa"))
    loss: str = parameter("", replace(LOSS, when=_not_in("nnpa")))
    log: bool = parameter(
        False, Flag(label="loss on a log axis", main=True, when=_not_in("factors", "why"))
    )
    whole: bool = parameter(
        False,
        Flag(label="use every round of a long stream", when=_not_in("factors"),
             help="Each step of the slider is a whole run, so this can be slow."),
    )  # fmt: skip

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 in self.factors:
            raise InputError("A factor of 0 erases its feature. Use non-zero factors.")
        if self.mode == "nnpa" and self._shows(_EXAMPLE):
            object.__setattr__(self, "stream", replace(self.stream, **_NNPA_EXAMPLE))

    def changed(self, changes: Changes) -> Self:
        stale = {"pick", "stream", "file", "features", "rescale", "scatter"} & set(changes)
        view = super().changed({"factors": "", **changes} if stale else changes)
        if self.mode == "nnpa" != view.mode and view._shows(_NNPA_EXAMPLE):
            return replace(view, stream=replace(view.stream, **_EXAMPLE))
        return view

    def _shows(self, example: dict[str, Any]) -> bool:
        return self.stream == replace(self.stream, recast="", **example)

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context) | loss_choices(self.stream, context)
        with suppress(InputError):
            choices["feature"] = numbered(self.stream.in_own_units(context).feature_names)
        return choices

    @property
    def glossary(self) -> Glossary:
        learners = (self.nnpa,) if self.mode == "nnpa" else self.learners
        return glossary.for_learners([*learners, ScInOL2()])

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        pictures = {"factors": self._pair, "why": self._why, "standardise": self._standardise}
        shown = pictures.get(self.mode, self._ladder)(context, notices)
        claim, limits = (
            [m.button(label, "mode", mode, pressed=mode == self.mode) for mode, label in tabs]
            for tabs in (_CLAIM.items(), _LIMITS.items())
        )
        tabs = Text(
            m.toolbar(*claim, "<span>&ensp;Limits:</span>", *limits),
            size=0,
            name="buttons",
            wide=True,
        )
        scene = replace(shown.scene, stage=Column([tabs, shown.scene.stage]))
        return replace(shown, scene=scene, notices=list(dict.fromkeys(notices)))

    def _ladder(self, context: Context, notices: list[str]) -> Shown:
        stream, learners, moral = self.stream.load(context), self.learners, ""
        if self.mode == "nnpa":
            learners, moral = (self.nnpa, ScInOL2()), _NNPA_MORAL
            require(self.nnpa, stream)
        stream = runs.affordable(stream, learners, self.whole, notices)
        change = _CHANGES.get(self.mode, Rescale)(self._feature(stream, notices), self.decades)
        ends = [change.apply(stream, amount) for amount in change.amounts[[0, -1]]]
        originals = self._traces(learners, [stream, *ends], context, notices)
        ladders = runs.climbed(originals, change, context)
        scene = ladder_scene(originals, change, ladders, self.log, moral)
        return Shown(scene, runs=originals, edit=_as_code(change, stream))

    def _pair(self, context: Context, notices: list[str]) -> Shown:
        stream = self.stream.in_own_units(context)
        factors = self._factors(stream.d, notices)
        other = runs.rescaled(stream, tuple(factors))
        originals = self._traces(self.learners, [stream, other], context, notices)
        checks = [
            runs.checked(one.learner, stream, tuple(factors), seed=one.seed, loss=one.loss)
            for one in originals
        ]
        notices += divergences(check.rescaled for check in checks)
        picks = (
            m.button(label, "pick", pick, pressed=pick == self.pick and not self.factors)
            for pick, label in _PICKS.items()
        )
        typed = self.specs()["factors"].spell(self.factors)
        controls = m.toolbar("Factors:", *picks, m.entry("or type a list", "factors", typed))
        scene = pair_scene(checks, factors, controls, context.frame)
        return Shown(scene, runs=originals, edit=lambda frame: f"X *= {factors.tolist()}")

    def _why(self, context: Context, notices: list[str]) -> Shown:
        learners = (ScInOL1(), ScInOL2())
        stream = runs.head(self.stream.load(context), self.round)
        stream = runs.affordable(stream, learners, self.whole, notices)
        change = Rescale(self._feature(stream, notices), self.decades)
        originals = self._traces(learners, [stream], context, notices)
        values = runs.measured(originals, best(originals[0], context).weights, change, context)
        scene = why_scene(originals, change, values)
        return Shown(scene, runs=originals, edit=_as_code(change, stream))

    def _standardise(self, context: Context, notices: list[str]) -> Shown:
        stream = runs.affordable(self.stream.load(context), self.learners, self.whole, notices)
        feature = self._feature(stream, notices)
        other = Rescale(feature).apply(stream, self.factor)
        raw = self._traces(self.learners, [other], context, notices)
        result = runs.prepared(raw, stream, self.centre, context)
        done = f"{m.escape(feature_name(stream, feature))} × {m.number(self.factor)}"
        rare = self.stream.sparsity > 0
        switch = m.button(
            "Make the features rare", "sparsity", "0" if rare else "0.95", pressed=rare
        )
        offered = StreamSettings.specs()["sparsity"].when
        controls = m.toolbar(switch) if offered and offered(self.stream) else ""
        scene = standardise_scene(raw, result, done, self.centre, self.log, controls)

        def edit(frame: int) -> str:
            sizes = np.where(result.sizes[frame - 1] > 0, result.sizes[frame - 1], 1.0).tolist()
            mean = f"X -= X[:{result.rounds[frame - 1]}].mean(axis=0)\n" if self.centre else ""
            return f"{mean}X /= {sizes}"

        return Shown(scene, runs=raw, edit=edit)

    def _traces(
        self,
        learners: Sequence[Learner],
        streams: Sequence[Stream],
        context: Context,
        notices: list[str],
    ) -> list[Trace]:
        loss = "" if self.mode == "nnpa" else self.loss
        return runs.side_by_side(learners, streams, self.stream.seed, loss, context, notices)

    def _feature(self, stream: Stream, notices: list[str]) -> int:
        if self.feature > stream.d:
            notices.append(f"The stream has no feature {self.feature}. Changing the last one.")
        return min(self.feature, stream.d) - 1

    def _factors(self, d: int, notices: list[str]) -> Floats:
        if len(self.factors) > d:
            notices.append(f"The stream has {m.counted(d, 'feature')}. Later factors are not used.")
        if self.factors:
            return np.pad(self.factors, (0, d), constant_values=1.0)[:d]
        if self.pick == "random" and (self.stream.rescale or self.stream.scatter):
            return self.stream.factors(d)
        return picked_factors(self.pick, d, self.stream.seed)
