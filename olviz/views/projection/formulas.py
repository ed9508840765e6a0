"""One update in formulas, with its numbers filled in."""

from dataclasses import dataclass

from olviz.kit.context import Context
from olviz.kit.update.words import CASE_SENTENCE, rule_panels
from olviz.kit.view import Shown
from olviz.player.scene import Row
from olviz.views.projection.plane import space
from olviz.views.projection.settings import UpdateView


@dataclass(frozen=True, kw_only=True)
class Formulas(UpdateView):
    """Where the weights land, beside the pseudocode and the formulas that take them there."""

    def compute(self, context: Context) -> Shown:
        updates, held = self.updates(context)
        pictures, columns = space(updates)
        stage = Row([*pictures, *rule_panels(self.learner, updates.d)])
        return self.shown(updates, held, CASE_SENTENCE, stage, columns)
