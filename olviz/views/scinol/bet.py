"""How one feature gets its weight in one round: evidence, a share of its wealth, a weight.

Both versions have w = share(θ) × budget / r (Eqs. 10 and 16), and the round then pays −gxw.
"""

from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import Comparison, Verdict, compare
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.style import DOTTED, FAINT, GREEN, INK, MUTED, RED, learner_style
from olviz.kit.runs import cached_run, divergences, loss_for
from olviz.kit.view import Shown
from olviz.parameters import Number, parameter
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Column, Columns, Frames, Row, Scale, Scene, Sketch
from olviz.streams.stream import Stream
from olviz.views.scinol.settings import VERSIONS, Focus, Following, rounds_to_hold, state_of

_EARLY = 20
"""The picture opens on the largest win of so many rounds. Later ones are hard to see."""
_HALF_BAR = 0.36
_LARGEST = 1e300
_ZERO_LINE = Segments(x=-np.inf, y=0, x2=np.inf, y2=0, color=MUTED, width=1)


@dataclass(frozen=True, kw_only=True)
class Bet(Following):
    """One feature's bet, step by step. A factor on the feature changes only its weight."""

    factor: float = parameter(
        1.0,
        Number(
            label="rescale it by",
            help="Multiplies the followed feature in every round, as a change of unit would.",
            low=1e-250,
            high=1e250,
            usual=(1e-3, 1e3),
            log=True,
            main=True,
        ),
    )

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        stream = self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)
        learner = VERSIONS[self.version](epsilon=self.epsilon)
        original = cached_run(learner, stream, 0, loss, context.progress)
        focus = self.focus(original, context, notices)
        rescaled = _rescaled(stream, focus.feature, self.factor) if self.factor != 1 else stream
        trace = cached_run(learner, rescaled, 0, loss, context.progress)

        rounds = rounds_to_hold(stream, context)
        data = _columns(trace, original, rounds, focus, self.version)
        color = learner_style(learner).color
        steps = [
            _evidence(data, self.version, color),
            _stake(self.version, color),
            _weight(stream, color, rescaled=self.factor != 1),
        ]
        early_wins = np.nan_to_num(data["gain"] / data["budget"])[:_EARLY]
        start = int(rounds[early_wins.argmax()])
        scene = Scene(
            headline=_bet_in_words(focus.name(stream), self.version),
            question=f"Will {focus.name(stream)} win its bet?",
            stage=Row(steps),
            frames=Frames(name="round", count=stream.T, held=rounds, start=start),
            data=data,
        )
        notices += divergences([trace])
        if self.factor == 1:
            return Shown(scene, notices, [original])
        headline = self._rescaling_in_words(stream, focus, compare(original, trace))
        scene = replace(scene, headline=headline, question="")
        change = f"X[:, {focus.feature}] *= {self.factor}"
        return Shown(scene, notices, [original], edit=lambda frame: change)

    def _rescaling_in_words(self, stream: Stream, focus: Focus, comparison: Comparison) -> str:
        name = m.escape(shortened(stream.feature_names[focus.feature], 20))
        done = f"With {name} <b>× {m.number(self.factor)}</b>"
        if comparison.verdict == Verdict.DIFFERENT:
            return f"{done}, the runs differ {comparison.parting}."
        weight = m.when("old_w", "goes from «old_w» to <b>«w»</b>") + m.when("!old_w", "is still 0")
        return f"{done}, its weight {weight}. The prediction <b>stays the same</b>."


def share(theta: Floats, version: str) -> Floats:
    """The part of its budget that a feature stakes on this evidence: Eq. 10 or Eq. 16.

    >>> share(np.array([-3.0, 0.5]), "2").tolist()
    [-0.5, 0.25]
    """
    if version == "1":
        growth: Floats = np.sign(theta) * np.expm1(np.abs(theta) / 2)
        return growth / 2
    return np.clip(theta, -1, 1) / 2


@cached
def _rescaled(stream: Stream, feature: int, factor: float) -> Stream:
    return stream.rescaled(np.where(np.arange(stream.d) == feature, factor, 1.0))


def _columns(trace: Trace, original: Trace, rounds: Ints, focus: Focus, version: str) -> Columns:
    """The bet in each round, and the ends of the axes. "old" is before the factor."""
    state, old = state_of(trace, rounds, focus), state_of(original, rounds, focus)
    data = {name: state[name] for name in ("theta", "budget", "r", "w", "guess")}
    data |= {"old_w": old["w"], "old_guess": old["guess"], "share": share(state["theta"], version)}
    data["share_size"] = np.abs(data["share"])
    data["stake"] = data["share_size"] * data["budget"]
    data["gain"] = -state["g"] * (trace.stream.X[rounds - 1, focus.feature] * data["w"])
    data["gain_size"], data["won"] = np.abs(data["gain"]), np.sign(data["gain"])
    data["side"] = np.sign(data["theta"])

    # ScInOL₂ adds the gain to its wealth. ScInOL₁ does not, so its gain is drawn from 0.
    data["gain_from"] = data["budget"] if version == "2" else np.zeros(len(rounds))
    data["gain_to"] = data["gain_from"] + (data["gain"] if version == "2" else data["gain_size"])
    data["kept"] = np.minimum(data["gain_from"], data["gain_to"])
    data["gain_top"] = np.maximum(data["gain_from"], data["gain_to"])

    bars = np.array([data["budget"], data["stake"], data["gain_to"]])
    data["wealth_high"] = _axis_end(np.abs(bars).max(axis=0))
    data["wealth_low"] = np.where(bars.min(axis=0) < 0, -data["wealth_high"], 0.0)
    data["theta_high"] = 2 ** np.ceil(np.log2(np.fmax(1.1 * np.abs(data["theta"]), 2)))
    data["share_high"] = np.minimum(1.4 * share(data["theta_high"], version), _LARGEST)
    for name in ("w", "guess"):
        end = data[f"{name}_high"] = _axis_end(np.abs(old[name]))
        data[f"{name}_bar"] = np.clip(data[name], -end, end)
    for name in ("theta", "share", "w", "guess"):
        data[f"{name}_low"] = -data[f"{name}_high"]
    return data


def _axis_end(sizes: Floats) -> Floats:
    """Room for a bar and its label. It rises in steps, so the axis seldom moves between rounds."""
    usable = np.where(sizes > 0, np.minimum(sizes, _LARGEST), 1.0)
    ends: Floats = 1.5 ** np.ceil(np.log(1.15 * usable) / np.log(1.5))
    return ends


def _bet_in_words(name: str, version: str) -> str:
    stake = {
        "1": "<b>«share_size»</b> times its budget",
        "2": "<b>«share_size:%»</b> of its wealth",
    }
    result = (
        m.when("won=1", m.tint("wins «gain_size»", GREEN))
        + m.when("won=-1", m.tint("loses «gain_size»", RED))
        + m.when("!won", "neither wins nor loses")
    )
    bet = f"In round «at:int», {name} stakes {stake[version]}, and {result}."
    none = f"In round «at:int», {name} has no evidence either way, and stakes nothing."
    diverged = "The run has diverged."
    return m.when("side", bet) + m.when("side=0", none) + m.when("!side&!side=0", diverged)


def _evidence(data: Columns, version: str, color: str) -> Sketch:
    """The version's rule as a curve, with this round's θ on it."""
    marks: list[Mark] = [_ZERO_LINE]
    for end in np.unique(data["theta_high"]):
        thetas = np.union1d(np.linspace(-end, end, 65), [-1, 1])
        shares = np.clip(share(thetas, version), -_LARGEST, _LARGEST)
        marks.append(Curve(x=thetas, y=shares, color=color, width=4, when=f"theta_high={end:.0f}"))
    label = Labels(x="theta", y="share", text="share «share»", scale=1.2)
    marks += [
        Segments(x="theta", y=-np.inf, x2="theta", y2="share", dash=DOTTED),
        Segments(x="theta", y="share", x2=np.inf, y2="share", dash=DOTTED),
        Points(x="theta", y="share", size=18, term="θ"),
        replace(label, anchor="end", dx=-14, dy=18, when="side=1"),
        replace(label, anchor="start", dx=14, dy=-18, when="side=0|-1"),
        Labels(
            x="theta", y="share_low", text="θ = «theta»", anchor="start", dx=8, dy=18, scale=1.2
        ),
    ]
    return Sketch(
        title="1. The evidence sets a share",
        x=Scale("theta_low", "theta_high", "evidence θ = G/r"),
        y=Scale("share_low", "share_high"),
        marks=marks,
        name="share",
        size=1.15,
    )


def _stake(version: str, color: str) -> Sketch:
    """Bars for the budget, the stake and what the round pays, which grows on a step."""
    left, right = 2 - _HALF_BAR, 2 + _HALF_BAR
    marks: list[Mark] = [
        Boxes(x=-_HALF_BAR, y=0, x2=_HALF_BAR, y2="budget", color=FAINT, term="η β wealth"),
        Labels(x=0, y="budget", text="«budget»", dy=16, scale=1.2),
        Boxes(x=1 - _HALF_BAR, y=0, x2=1 + _HALF_BAR, y2="stake", color=color),
        Labels(x=1, y="stake", text="«stake»", color=color, dy=16, scale=1.2),
        Boxes(x=left, y=0, x2=right, y2="kept", color=FAINT, outcome=True),
    ]
    for won, verb, hue in (("won=1", "wins", GREEN), ("won=-1", "loses", RED)):
        gain = Boxes(x=left, y="gain_from", x2=right, y2="gain_to", color=hue, when=won)
        label = Labels(x=2, y="gain_top", text=f"{verb} «gain_size»", color=hue, when=won)
        nothing = (left, "gain_from", right, "gain_from")
        marks.append(replace(gain, moves_from=nothing, outcome=True))
        marks.append(replace(label, dy=16, scale=1.2, outcome=True))
    bars = {"1": ("budget β", "stake", "not reinvested"), "2": ("wealth η", "stake", "afterwards")}
    return Sketch(
        title=f"2. That share of the {'budget' if version == '1' else 'wealth'} is staked",
        x=Scale(-0.6, 2.6, ticks=list(enumerate(bars[version]))),
        y=Scale("wealth_low", "wealth_high"),
        marks=marks,
        name="stake",
        size=1.1,
    )


def _weight(stream: Stream, color: str, rescaled: bool) -> Column:
    """The weight and the prediction. The factor moves neither axis, so that a change shows."""
    title = f"3. The weight is {m.when('side=-1', '−')}stake ÷ r, with r = «r»"
    total = "prediction" if stream.K == 1 else "class's score"
    bars = [
        _bar("w", title, "weight w", color, rescaled),
        _bar("guess", f"4. The {total} adds up all wx", f"{total} ŷ", FAINT, rescaled),
    ]
    return Column(bars, name="weight")


def _bar(column: str, title: str, label: str, color: str, rescaled: bool) -> Sketch:
    """One number as a bar from 0, inside the outline that it had before any rescaling."""
    marks: list[Mark] = [
        Segments(x=0, y=0, x2=0, y2=0.7, color=MUTED, width=1),
        Boxes(x=0, y=0.15, x2=f"{column}_bar", y2=0.6, color=color),
        Labels(x=0, y=0.8, text=f"{label} = «{column}»", scale=1.2),
    ]
    if rescaled:
        marks.append(
            Boxes(x=0, y=0.15, x2=f"old_{column}", y2=0.6, color=INK, hollow=True, name="before")
        )
    x = Scale(f"{column}_low", f"{column}_high")
    return Sketch(title=title, x=x, y=Scale(0, 1, ticks=[]), marks=marks)
