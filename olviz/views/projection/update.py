"""Where one update takes the weights."""

from dataclasses import dataclass, replace

from olviz.kit.context import Context
from olviz.kit.drawing.style import TUBE
from olviz.kit.update.f_graph import f_graph
from olviz.kit.update.number_line import number_line
from olviz.kit.update.weights import weight_bars, weight_table
from olviz.kit.update.words import CASE_NAME, CASE_SENTENCE, rule_panels, search_sentence
from olviz.kit.view import Shown
from olviz.player.markup import tint, when
from olviz.player.scene import Column, Omitted, Panel, Row
from olviz.views.projection.cost import cost_sketch
from olviz.views.projection.kkt import kkt_panel
from olviz.views.projection.plane import space
from olviz.views.projection.search import pivot_picker
from olviz.views.projection.settings import UpdateView
from olviz.views.projection.shortcuts import landings, shortcut_table

_NEAREST = (
    f"{CASE_NAME}: ŷ = «before:@move_digits», so w moves to the nearest "
    f"{tint('weights that fit', TUBE)}, with none below 0."
)


@dataclass(frozen=True, kw_only=True)
class Update(UpdateView):
    """Two weights in their plane, or more of them as bars. A step in is the search."""

    def compute(self, context: Context) -> Shown:
        updates, held = self.updates(context)
        learner, d = self.learner, updates.d
        ends = landings(self.problem(), updates.y)
        # A figure of the plane by itself, or beside the table of rules, is about the shortcuts.
        shortcuts = context.asks_for("rules") or set(context.panels) == {"space"}
        pictures, of_space = space(updates, ends["pa"] if shortcuts else None)
        line, weights, graph = number_line(), weight_bars(d), f_graph(learner)
        stage: list[Panel] = [*pictures, replace(graph, when="step")]
        # A link that picks a picture gets it in the steps in which the stage hides it, too.
        hidden: list[Panel] = [replace(graph, when="!step")]
        if d == 2:
            hidden += [line, weights, pivot_picker(learner, d)]
        else:
            stage.insert(0, Column([line, weights], size=1.5, when="!step"))
            hidden.append(Row([line, weights], when="step"))
        conditions, of_kkt = kkt_panel(updates)
        more: list[Panel] = [
            Row(hidden, height=340),
            Row([*rule_panels(learner, d), conditions]),
            Row([shortcut_table(), weight_table(d)]),
            cost_sketch(context) if context.asks_for("cost") else Omitted(name="cost"),
        ]
        columns = {**ends, **of_space, **of_kkt}
        return self.shown(updates, held, self._sentence(context), Row(stage), columns, more)

    def _sentence(self, context: Context) -> str:
        learner = self.learner
        if "ratios" in context.panels:
            return search_sentence(learner)
        reaches_the_band = learner.variant != "II" and learner.solver in ("pivot", "sort")
        if len(self.w) != 2 or context.panels or not reaches_the_band or not any(self.x):
            return CASE_SENTENCE
        moves = when("!at_cap", _NEAREST) + when("at_cap", CASE_SENTENCE)
        return when("case=0", CASE_SENTENCE) + when("!case=0", moves)
