"""NN-PA on a stream, round by round."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.arrays import Ints
from olviz.engine.trace import Trace
from olviz.experiments.search import searches
from olviz.kit.context import Context
from olviz.kit.drawing.regret import regret_chart, regret_columns
from olviz.kit.drawing.thinning import events, held_rounds
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_regret, cached_run, divergences
from olviz.kit.update.blackboard import MOST_DIMENSIONS, to_blackboard
from olviz.kit.update.breakpoints import breakpoints
from olviz.kit.update.columns import numbers_per_update, update_columns
from olviz.kit.update.f_graph import f_graph
from olviz.kit.update.number_line import number_line
from olviz.kit.update.omitted import omitted
from olviz.kit.update.weights import plane_columns, weight_bars, weight_plane
from olviz.kit.update.words import GLOSSARY, headline
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.nnpa import NNPA, PASSIVE, TOO_HIGH, TOO_LOW
from olviz.player.markup import aside, button, escape, outcome, toolbar
from olviz.player.scene import Column, Frames, Omitted, Panel, Row, Scene, Steps, Text
from olviz.theory.regret import Report
from olviz.views.nnpa.rule import rule_panels
from olviz.views.nnpa.whole_run import whole_run_panels

_DIVERGED = 3
"""In the column "case", after Lemma 1's three."""


@dataclass(frozen=True, kw_only=True)
class Rounds(StreamView):
    """Each round's case of Lemma 1 and its weights, beside the regret. A step in is the search.

    The page's other tabs pick other panels of this one scene, so they stay on the same round.
    """

    learner: NNPA = group(NNPA())

    @property
    def glossary(self) -> Glossary:
        return GLOSSARY

    def compute(self, context: Context) -> Shown:
        stream = self.stream.load(context)
        trace = cached_run(self.learner, stream, self.stream.seed, progress=context.progress)
        wants_regret = not context.panels or context.asks_for("regret")
        report = cached_regret(trace, context) if wants_regret else None
        numbers = numbers_per_update(stream.d, float(trace.record["pivots"].mean()))
        rounds = held_rounds(stream.T, context.frame, numbers)
        data, steps = self._columns(trace, rounds)

        stage, hidden = self._pictures(trace, report)
        more = [*hidden, *rule_panels(self.learner, stream), *whole_run_panels(trace, context)]
        onward = toolbar(button("To the blackboard", "blackboard"))
        in_detail = context.asks_for("ratios", "update") and stream.d <= MOST_DIMENSIONS
        scene = Scene(
            headline=headline(self.learner, stream.d, of_search="ratios" in context.panels),
            question="It predicts «before» for a target of «y». Which of the three cases is it?",
            stage=stage,
            buttons=onward if in_detail else "",
            more=more if context.panels else omitted(more),
            frames=Frames(
                name="round",
                count=stream.T,
                held=rounds,
                start=_first_round(rounds, data, steps),
                events=_events(trace, context.frame),
            ),
            data={**data, **(regret_columns(report, rounds) if report else {})},
            steps=steps,
        )
        return Shown(scene, divergences([trace]), [report or trace])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "blackboard":
            return super().act(event, context)
        stream, seed = self.stream.load(context), self.stream.seed
        t = min(max(event.frame, 1), stream.T)
        w = cached_run(self.learner, stream, seed).weights_at(t)
        return to_blackboard(self.learner, w, stream.X[t - 1], stream.y[t - 1], seed, t)

    def _columns(self, trace: Trace, rounds: Ints) -> tuple[dict[str, Any], Steps]:
        X, y = trace.stream.X[rounds - 1], trace.stream.y[rounds - 1]
        state = trace.inspect(rounds)
        W, W_after = state["w"], state["w_after"]
        record = {name: values[rounds - 1] for name, values in trace.record.items()}
        record["case"] = np.where(rounds > trace.finite_rounds, _DIVERGED, record["case"])
        found = searches(trace, rounds)
        data, steps = update_columns(self.learner, W, W_after, X, y, record, found)
        if trace.stream.d == 2:
            data |= plane_columns(W, W_after, X, y, self.learner.epsilon, data["w_top"])
        return data, steps

    def _pictures(self, trace: Trace, report: Report | None) -> tuple[Panel, list[Panel]]:
        """The stage, and the pictures that a link can pick although the stage now hides them."""
        stream = trace.stream
        # Names such as x1 and x2 would only repeat the features' numbers.
        names = () if stream.feature_names[-1] == f"x{stream.d}" else stream.feature_names
        line, regret = number_line(), _regret(report)
        bars, graph = breakpoints(stream.d, self.learner.solver), f_graph(self.learner, name="f")
        stage = [
            Column([line, weight_bars(stream.d, names, size=1.05)], size=1.9, when="!step"),
            replace(regret, when="!step"),
            replace(bars, name="weights", size=1.4, height=330, when="step"),
            replace(graph, when="step"),
        ]
        hidden = [
            replace(bars, name="ratios"),
            replace(graph, when="!step"),
            replace(line, when="step"),
            replace(regret, when="step"),
        ]
        plane = [Row([weight_plane(stream.feature_names)], height=400)] if stream.d == 2 else []
        return Row(stage), [Row(hidden, height=340), *plane]


def _regret(report: Report | None) -> Panel:
    """The chart, over a line that says what the regret is measured against."""
    if not report:
        return Omitted(name="regret")
    has_bound = report.theorem and report.bound is not None
    title = f"Regret {outcome('«regret»')}" + (", under Theorem 1's bound" if has_bound else "")
    meaning = f"Regret is the loss so far, less that of {report.comparator_name}."
    why_not = report.no_bound_reason if report.theorem else "Theorem 1 bounds only variant I."
    note = Text(aside(escape(f"{meaning} {report.comparator_note} {why_not or ''}")), size=0)
    return Column([regret_chart(title, report), note])


def _first_round(rounds: Ints, data: dict[str, Any], steps: Steps) -> int:
    """The round to open on: one whose search takes a large weight to 0, once regret has grown."""
    lost = np.where(data["gone"], data["w"], 0).max(axis=1) * (steps.counts > 0)
    aggressive = np.isin(data["case"], (TOO_LOW, TOO_HIGH))
    in_the_middle = (rounds > 0.3 * rounds[-1]) & (rounds <= 0.8 * rounds[-1])
    return int(rounds[np.lexsort((-rounds, lost, in_the_middle, lost > 0, aggressive))[-1]])


def _events(trace: Trace, wanted: int) -> dict[str, Ints]:
    record = trace.record
    kinds = {
        "search that clips a weight": (record["pivots"] > 0) & (record["clipped"] > 0),
        "search with a rejection": record["rejected"] > 0,
        "search skipped (Lemma 3)": record["skipped"],
        "passive round": record["case"] == PASSIVE,
        "too low": record["case"] == TOO_LOW,
        "too high": record["case"] == TOO_HIGH,
    }
    return {kind: events(happens, wanted) for kind, happens in kinds.items()}
