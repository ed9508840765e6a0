"""Each round's search for θ."""

from dataclasses import dataclass, replace

from olviz.kit.context import Context
from olviz.kit.update.breakpoints import breakpoints
from olviz.kit.update.f_graph import f_graph
from olviz.kit.update.words import search_sentence
from olviz.kit.view import Shown
from olviz.player.scene import Row
from olviz.views.nnpa.settings import NNPAView


@dataclass(frozen=True, kw_only=True)
class Search(NNPAView):
    """The breakpoints, beside the graph of f whose root is θ."""

    def compute(self, context: Context) -> Shown:
        d, learner = self.stream.load(context).d, self.learner
        stage = Row([replace(breakpoints(d, learner.solver), size=1.4), f_graph(learner)])
        return self.shown(context, search_sentence(learner), stage)
