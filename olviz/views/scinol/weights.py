"""ScInOL's weights over a run, with its regret under the bound beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Ints
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import Verdict, compare
from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import comparator_notes, regret_chart, regret_columns
from olviz.kit.drawing.thinning import events
from olviz.kit.runs import cached_regret, cached_run, divergences, loss_for
from olviz.kit.view import Shown
from olviz.parameters import Choice, Flag, parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Omitted, Panel, Row, Scene, Text
from olviz.theory.regret import Report
from olviz.views.scinol.details import PREFIXES, details
from olviz.views.scinol.settings import VERSIONS, Focus, Following, rounds_to_hold
from olviz.views.scinol.trajectories import weight_sketches


@dataclass(frozen=True, kw_only=True)
class Weights(Following):
    """One version's weights against the comparator's, and its regret under its bound.

    The other version is run only if a link names panels, since most of those compare the two.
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
        if self.bets:
            context = replace(context, panels=[*context.panels, "bets"])
        stream = self.stream.in_own_units(context) if self.overlay else self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)
        reports = {}
        for version in VERSIONS if context.panels else [self.version]:
            learner = VERSIONS[version](epsilon=self.epsilon)
            trace = cached_run(learner, stream, 0, loss, context.progress)
            notices += divergences([trace])
            reports[version] = cached_regret(trace, context)
        runs, focus = list(reports.values()), self.focus(trace, context, notices)
        if not self.overlay:
            return Shown(self._scene(reports, [], focus, context), notices, runs)

        has_factors = self.stream.rescale or self.stream.scatter
        other = self.stream if has_factors else replace(self.stream, scatter=3.0)
        rescaled = [cached_run(run.trace.learner, other.load(context), 0, loss) for run in runs]
        scene = self._scene(reports, rescaled, focus, context)
        change = f"X *= {other.factors(stream.d).tolist()}"
        return Shown(scene, notices, runs, edit=lambda frame: change)

    def _scene(
        self,
        reports: Mapping[str, Report],
        rescaled: Sequence[Trace],
        focus: Focus,
        context: Context,
    ) -> Scene:
        runs, report = list(reports.values()), reports[self.version]
        rounds = rounds_to_hold(report.trace.stream, context)
        (evidence, budget, *others), data = details(reports, rounds, focus, context)
        weights: dict[str, Panel] = {v: Omitted(name=f"weights weights{v}") for v in VERSIONS}
        sketches = weight_sketches(runs, rescaled, focus, self.units)
        for version, sketch in zip(reports, sketches, strict=True):
            weights[version] = replace(sketch, name=weights[version].name, size=1.5)
            data |= regret_columns(reports[version], rounds, PREFIXES[version])

        # The panel "weights" is both versions side by side.
        staged = list(VERSIONS) if "weights" in context.panels else [self.version]
        regret = Row([_regret(reports, version, staged) for version in staged])
        bets = Column([evidence, budget])
        return Scene(
            headline=_agreement(runs, rescaled) if rescaled else _headline(report, self.version),
            stage=Row([*(weights[version] for version in staged), bets if self.bets else regret]),
            more=[
                *(weights[version] for version in VERSIONS if version not in staged),
                regret if self.bets else bets,
                *others,
                Text(comparator_notes(runs)),
            ],
            frames=_frames(report, rounds, focus, context),
            data=data,
            words={"classes": report.trace.stream.class_names},
        )


def _regret(reports: Mapping[str, Report], version: str, staged: Sequence[str]) -> Panel:
    report, beside = reports[version], [reports[v] for v in staged]
    if report.bound is not None:
        return regret_chart("Regret under its bound", report, PREFIXES[version], beside=beside)
    reason = Text(m.aside(m.escape(report.no_bound_reason or "")), size=0)
    return Column([regret_chart("Regret", report, PREFIXES[version], beside=beside), reason])


def _headline(report: Report, version: str) -> str:
    prefix = PREFIXES[version]
    told = f"With no learning rate, {named(report)} has regret <b>«{prefix}regret»</b> so far"
    if report.bound is None:
        return f"{told}. No bound applies here."
    return f"{told}, within its bound of <b>«{prefix}bound»</b>."


def _agreement(reports: Sequence[Report], rescaled: Sequence[Trace]) -> str:
    """Whether the runs predict the same in the other units."""
    gaps = []
    for report, other in zip(reports, rescaled, strict=True):
        comparison = compare(report.trace, other)
        if comparison.verdict == Verdict.DIFFERENT:
            return (
                f"Exact arithmetic would agree, but {named(report)} differs {comparison.parting}."
            )
        gaps.append(np.nanmax(np.abs(report.trace.predictions - other.predictions), initial=0))
    return f"After rescaling, the largest change in any prediction is <b>{m.number(max(gaps))}</b>."


def _frames(report: Report, rounds: Ints, focus: Focus, context: Context) -> Frames:
    stream = report.trace.stream
    counts = {"M grows": np.maximum.accumulate(np.abs(stream.X[:, focus.feature]))}
    if (mistakes := report.mistakes) is not None:
        counts[f"{report.trace.learner.label} is wrong"] = mistakes
    rises = {kind: np.diff(values, prepend=0) > 0 for kind, values in counts.items()}
    return Frames(
        name="round",
        count=stream.T,
        held=rounds,
        start=stream.T,
        speed=60,
        events={kind: events(at, context.frame) for kind, at in rises.items() if at.any()},
    )
