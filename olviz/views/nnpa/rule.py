"""NN-PA's rule in words: its pseudocode with this round's numbers, and its Python."""

from dataclasses import dataclass, replace

from olviz.kit.context import Context
from olviz.kit.drawing.code import source_code
from olviz.kit.update.breakpoints import breakpoints
from olviz.kit.update.search_words import search_code
from olviz.kit.update.weights import weight_bars
from olviz.kit.update.words import CASE_SENTENCE, ROUND_LIT, round_code, rule_panels
from olviz.kit.view import Shown
from olviz.learners.nnpa import NNPA
from olviz.player.scene import Column, Panel, Row, Text
from olviz.player.typeset import pseudocode
from olviz.printed.nnpa import MyNNPA
from olviz.printed.pivots import pivot_search
from olviz.views.nnpa.settings import NNPAView, feature_names


@dataclass(frozen=True, kw_only=True)
class Rule(NNPAView):
    """The weights or, in a step, the breakpoints, beside the pseudocode and its formulas."""

    def compute(self, context: Context) -> Shown:
        stream = self.stream.load(context)
        stage = [
            replace(weight_bars(stream.d, feature_names(stream)), when="!step"),
            replace(breakpoints(stream.d, self.learner.solver), name="weights", when="step"),
            *rule_panels(self.learner, stream.d),
        ]
        return self.shown(context, CASE_SENTENCE, Row(stage))


def python_code(learner: NNPA) -> Panel:
    """The pseudocode beside the printed rule, which is variant I with pivots, and lit only then."""
    is_printed, lines = (learner.variant, learner.solver) == ("I", "pivot"), search_code(learner)
    rule = source_code([MyNNPA.update], ROUND_LIT if is_printed else ())
    search = source_code([pivot_search], [lit for _, lit in lines] if is_printed else ())
    title = "NN-PA-I with pivots, in Python"
    of_round = [Text(round_code(learner), "The pseudocode"), Text(rule, title, size=1.4)]
    of_step = [Text(pseudocode(lines), "The search"), Text(search, title, size=1.4)]
    return Column([Row(of_round, when="!step"), Row(of_step, when="step")], name="code")
