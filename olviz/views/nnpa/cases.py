"""Each round's case of Lemma 1 and its weights, beside the regret."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.plane import point
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.runs import cached_regret
from olviz.kit.update.breakpoints import breakpoints
from olviz.kit.update.f_graph import f_graph
from olviz.kit.update.number_line import number_line
from olviz.kit.update.weights import WEIGHT, plane_marks, weight_bars, weight_table
from olviz.kit.update.words import CASE_SENTENCE, rule_panels
from olviz.kit.view import Shown
from olviz.learners.nnpa import NNPA
from olviz.player.markup import aside, escape, outcome, percent
from olviz.player.scene import Column, Omitted, Panel, Row, Scale, Sketch, Text
from olviz.streams.stream import Stream
from olviz.theory.regret import Report
from olviz.views.nnpa.rule import python_code
from olviz.views.nnpa.settings import NNPAView, feature_names
from olviz.views.nnpa.whole_run import case_counts, errors


@dataclass(frozen=True, kw_only=True)
class Cases(NNPAView):
    """The number line and the weights, beside regret under its bound. A step in is the search."""

    def compute(self, context: Context) -> Shown:
        trace = self.trace(context)
        stream, names = trace.stream, feature_names(trace.stream)
        wants_regret = not context.panels or context.asks_for("regret")
        report = cached_regret(trace, context) if wants_regret else None
        regret = _regret(report, self.learner) if report else Omitted(name="regret")
        line, graph = number_line(), f_graph(self.learner)
        weights = replace(weight_bars(stream.d, names), size=1.05)
        search = replace(breakpoints(stream.d, self.learner.solver), name="weights", height=330)
        stage = [
            Column([line, weights], size=1.9, when="!step"),
            replace(regret, when="!step"),
            replace(search, size=1.4, when="step"),
            replace(graph, when="step"),
        ]
        # A link that picks a picture gets it in the steps in which the stage hides it, too.
        hidden = [replace(graph, when="!step"), Row([line, regret], when="step")]
        wants_counts = context.asks_for("timeline", "totals")
        more = [
            Row(hidden, height=340),
            *([_weight_space(stream)] if stream.d == 2 else []),
            Row([*rule_panels(self.learner, stream.d), weight_table(stream.d, names)]),
            python_code(self.learner),
            case_counts(trace) if wants_counts else Omitted(name="timeline totals"),
            errors(trace) if context.asks_for("error") else Omitted(name="error"),
        ]
        in_detail = context.asks_for("update")
        return self.shown(context, CASE_SENTENCE, Row(stage), more, report, blackboard=in_detail)


def _regret(report: Report, learner: NNPA) -> Panel:
    """The chart, over a line that says what the regret is measured against."""
    has_bound = report.bound is not None
    title = "Under Theorem 1's bound: regret" if has_bound else "Regret"
    meaning = f"Regret is the loss so far, less that of {report.comparator_name}."
    why_not = report.no_bound_reason if learner.theorem else "Theorem 1 bounds only variant I."
    words = (
        f"{meaning} {report.comparator_note} {why_not or ''} {_held_back(report.trace, learner)}"
    )
    chart = regret_chart(f"{title} {outcome('«regret»')}", report)
    return Column([chart, Text(aside(escape(words)), size=0)])


def _held_back(trace: Trace, learner: NNPA) -> str:
    """A remark if nearly every round's step is as long as C allows. An x of zeros makes no step."""
    at_cap = trace.record["theta"] + trace.record["kappa"] == learner.slack.cap
    capped = np.mean(at_cap & trace.stream.X.any(axis=1))
    if capped <= 0.9:
        return ""
    return f"C caps the step in {percent(float(capped))} of the rounds: try a larger C."


def _weight_space(stream: Stream) -> Sketch:
    """Two weights as a point in a plane."""
    marks = [
        *plane_marks(),
        point("w", size=20, hollow=True, name="before"),
        point("w_after", color=WEIGHT, name="after", outcome=True),
    ]
    x, y = (Scale(0, "w_top", f"weight of {shortened(name)}") for name in stream.feature_names)
    return Sketch(name="space", title="Weight space", x=x, y=y, equal=True, marks=marks, height=400)
