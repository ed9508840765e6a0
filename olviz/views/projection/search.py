"""One update's search for θ, with pivots that the visitor can choose."""

from dataclasses import dataclass, replace

from olviz.kit.context import Context
from olviz.kit.drawing.style import WASH
from olviz.kit.update.blackboard import MOST_DIMENSIONS
from olviz.kit.update.breakpoints import breakpoints
from olviz.kit.update.f_graph import f_graph
from olviz.kit.update.words import search_sentence
from olviz.kit.view import Event, Go, Shown
from olviz.learners.nnpa import NNPA
from olviz.parameters import Integer
from olviz.player.forms import box, form, submit
from olviz.player.marks import Boxes
from olviz.player.markup import when
from olviz.player.scene import Row, Sketch
from olviz.views.projection.examples import random_example
from olviz.views.projection.settings import UpdateView

_SIZE = Integer(label="of size", low=1, high=MOST_DIMENSIONS)


@dataclass(frozen=True, kw_only=True)
class Search(UpdateView):
    """The breakpoints, beside the graph of f whose root is θ."""

    def compute(self, context: Context) -> Shown:
        updates, held = self.updates(context)
        stage = Row(
            [replace(pivot_picker(self.learner, updates.d), size=1.4), f_graph(self.learner)]
        )
        return self.shown(updates, held, search_sentence(self.learner), stage)

    def another_problem(self) -> str:
        return form("random", submit("Random"), box("of size", "size", str(len(self.w))))

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "random":
            return super().act(event, context)
        d = _SIZE.typed(event.fields.get("size", str(len(self.w))))
        return self.changed(random_example(d, (self.seed + 1) % 10**9)).go()


def pivot_picker(learner: NNPA, d: int) -> Sketch:
    """The breakpoints. If the solver has pivots, a click on a row of U chooses one."""
    bars = breakpoints(d, learner.solver)
    if learner.solver != "pivot":
        return bars
    # The whole row can be clicked, since a ratio of 0 has no bar.
    rows = Boxes(x=0, y="row_top", x2=1.36, y2="row_bottom", color=WASH, when="undecided")
    note = when("steps&!unused", ". Pick a pivot.")
    note += when("unused", ". At this y, your pivot «unused» is not used.")
    return replace(
        bars, title=bars.title + note, marks=[replace(rows, action="pivot"), *bars.marks]
    )
