"""ScInOL's weights over a run, with its regret under the bound beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.experiments.parallel import parallel_map
from olviz.experiments.verdicts import Verdict, compare
from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.partings import parting
from olviz.kit.drawing.regret import comparator_notes, regret_chart, regret_columns
from olviz.kit.drawing.thinning import events
from olviz.kit.runs import cached_comparator, cached_regret, cached_run, divergences, loss_for
from olviz.kit.view import Shown
from olviz.parameters import Choice, Flag, parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Omitted, Panel, Row, Scene, Text
from olviz.theory.regret import Report
from olviz.views.scinol import details
from olviz.views.scinol.settings import VERSIONS, Focus, ScInOLView, rounds_to_hold, state_of
from olviz.views.scinol.trajectories import unit_sizes, weight_sketches

_PREFIXES = {"1": "a", "2": "b"}
"""The letter that the names of each version's columns start with, as in "bregret"."""


@dataclass(frozen=True, kw_only=True)
class Weights(ScInOLView):
    """One version's weights against the comparator's, and its regret under its bound.

    Both versions are run, since other panels and lessons' goals compare them.
    """

    units: str = parameter(
        "free",
        Choice(
            label="weights in",
            help="Scale-free units multiply each weight by its feature's root mean square.",
            options={"free": "Scale-free units", "raw": "Raw units"},
            main=True,
        ),
    )
    overlay: bool = parameter(
        False,
        Flag(
            label="overlay the rescaled run",
            help="It uses the stream's own factors, or random ones if there are none.",
            main=True,
        ),
    )
    bets: bool = parameter(False, Flag(label="show evidence and wealth, in place of regret"))

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        stream = self.stream.in_own_units(context) if self.overlay else self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)
        traces = [
            cached_run(kind(epsilon=self.epsilon), stream, 0, loss, context.progress)
            for kind in VERSIONS.values()
        ]
        u = cached_comparator(traces[0], context)
        reports = parallel_map(
            lambda trace: cached_regret(trace, context, u),
            traces,
            progress=context.progress,
            words="Regret and its bound",
        )
        focus = self.focus(traces[0], context, notices)
        notices += divergences(traces)
        if not self.overlay:
            return Shown(self._scene(reports, [], focus, context), notices, reports)

        has_factors = self.stream.rescale or self.stream.scatter
        other = self.stream if has_factors else replace(self.stream, scatter=3.0)
        rescaled = [cached_run(trace.learner, other.load(context), 0, loss) for trace in traces]
        scene = self._scene(reports, rescaled, focus, context)
        change = f"X *= {other.factors(stream.d).tolist()}"
        return Shown(scene, notices, reports, edit=lambda frame: change)

    def _scene(
        self, both: Sequence[Report], rescaled: Sequence[Trace], focus: Focus, context: Context
    ) -> Scene:
        reports = dict(zip(VERSIONS, both, strict=True))
        report, stream = reports[self.version], both[0].trace.stream
        rounds = rounds_to_hold(stream, context)
        data = {"x": stream.X[rounds - 1, focus.feature], "y": stream.y[rounds - 1]}
        for version, prefix in _PREFIXES.items():
            columns = _columns(reports[version], rounds, focus, unit_sizes(stream, self.units))
            data |= {prefix + name: values for name, values in columns.items()}

        # The panel "weights" is both versions side by side.
        staged = list(VERSIONS) if "weights" in context.panels else [self.version]
        drawn = [v for v in VERSIONS if v in staged or context.asks_for(f"weights{v}")]
        sketches = weight_sketches(
            [reports[v] for v in drawn],
            [trace for v, trace in zip(VERSIONS, rescaled, strict=False) if v in drawn],
            rounds,
            focus,
            self.units,
        )
        weights: dict[str, Panel] = {v: Omitted(name=f"weights weights{v}") for v in VERSIONS}
        for version, sketch in zip(drawn, sketches, strict=True):
            weights[version] = replace(sketch, name=f"weights weights{version}", size=1.5)
        regret = Row([_regret(reports, version, staged) for version in staged])
        bets = details.bets(both, data, rounds, focus, wanted=self.bets, context=context)
        companion, spare = (bets, regret) if self.bets else (regret, bets)

        return Scene(
            headline=_agreement(both, rescaled) if rescaled else _headline(report, self.version),
            stage=Row([*(weights[version] for version in staged), companion]),
            more=[
                *(weights[version] for version in VERSIONS if version not in staged),
                spare,
                *details.other_panels(both, data, rounds, focus, context),
                Text(comparator_notes(both)),
            ],
            frames=_frames(report, rounds, focus, context),
            data=data,
            words={"classes": stream.class_names},
        )


def _columns(report: Report, rounds: Ints, focus: Focus, units: Floats) -> dict[str, Floats]:
    trace, mistakes = report.trace, report.mistakes
    columns = {**state_of(trace, rounds, focus), **regret_columns(report, rounds)}
    del columns["weights"]
    return columns | {
        "drawn": columns["w"] * units[focus.feature],
        "mean": np.cumsum(trace.losses)[rounds - 1] / rounds,
        "right": np.ones(len(rounds)) if mistakes is None else 1 - mistakes[rounds - 1] / rounds,
    }


def _regret(reports: Mapping[str, Report], version: str, staged: Sequence[str]) -> Panel:
    report, beside = reports[version], [reports[v] for v in staged]
    if report.bound is not None:
        return regret_chart("Regret under its bound", report, _PREFIXES[version], beside=beside)
    reason = Text(m.aside(m.escape(report.no_bound_reason or "")), size=0)
    return Column([regret_chart("Regret", report, _PREFIXES[version], beside=beside), reason])


def _headline(report: Report, version: str) -> str:
    prefix = _PREFIXES[version]
    told = f"With no learning rate, {named(report)} has regret <b>«{prefix}regret»</b> so far"
    if report.bound is None:
        return f"{told}. No bound applies here."
    return f"{told}, within its bound of <b>«{prefix}bound»</b>."


def _agreement(reports: Sequence[Report], rescaled: Sequence[Trace]) -> str:
    """Whether both versions predict the same in the other units."""
    gaps = []
    for report, other in zip(reports, rescaled, strict=True):
        comparison = compare(report.trace, other)
        if comparison.verdict == Verdict.DIFFERENT:
            return (
                f"Exact arithmetic would agree, but {named(report)} differs {parting(comparison)}."
            )
        gaps.append(np.nanmax(np.abs(report.trace.predictions - other.predictions), initial=0))
    return f"After rescaling, the largest change in any prediction is <b>{m.number(max(gaps))}</b>."


def _frames(report: Report, rounds: Ints, focus: Focus, context: Context) -> Frames:
    stream = report.trace.stream
    counts = {"M grows": np.maximum.accumulate(np.abs(stream.X[:, focus.feature]))}
    if report.mistakes is not None:
        counts[f"{report.trace.learner.label} is wrong"] = report.mistakes
    rises = {kind: np.diff(values, prepend=0) > 0 for kind, values in counts.items()}
    return Frames(
        name="round",
        count=stream.T,
        held=rounds,
        start=stream.T,
        speed=60,
        events={kind: events(at, context.frame) for kind, at in rises.items() if at.any()},
    )
