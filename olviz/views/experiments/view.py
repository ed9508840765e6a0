"""The ScInOL paper's toy experiment, run afresh."""

from dataclasses import dataclass, replace

from olviz.engine.learner import Learner
from olviz.experiments.rate_grid import LINEUP, RateGrid
from olviz.kit import glossary
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing import rate_grid
from olviz.kit.drawing.charts import Axis
from olviz.kit.drawing.spread import level
from olviz.kit.drawing.style import MUTED, learner_style
from olviz.kit.location import link_to
from olviz.kit.own_learners import own, working
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.ogd import OGD
from olviz.parameters import Flag, Integer, parameter
from olviz.player import markup as m
from olviz.player.marks import Mark, Points
from olviz.player.scene import Row, Scene, Text
from olviz.views.experiments import toy
from olviz.views.experiments.published import published, published_table, reproduction

_toy_experiment = cached(toy.toy_experiment)


@dataclass(frozen=True, kw_only=True)
class ExperimentsView(View):
    """Test losses as training goes on, with rings at the authors' own figures."""

    learners: tuple[Learner, ...] = parameter(LINEUP, rate_grid.LEARNERS)
    runs: int = parameter(10, Integer(label="runs", low=1, high=50, main=True))
    own_runs: int = parameter(
        1,
        Integer(
            label="runs of your own learner",
            help="Plain Python is slow, and each run tries nine rates.",
            low=1,
            high=50,
            main=True,
            when=lambda view: bool(own(view.learners)),
        ),
    )
    first_seed: int = parameter(0, Integer(label="first seed", low=0, high=10**9))
    sampled: bool = parameter(
        False,
        Flag(
            label="score on 100,000 fresh examples",
            help="As the paper does. It is slower than the exact expectation, which it estimates.",
        ),
    )

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        learners = self.learners
        if own(learners):
            learners = working(learners, toy.toy_stream(self.first_seed), None, notices)
        seeds, slow = range(self.first_seed, self.first_seed + self.runs), own(learners)
        quick = tuple(learner for learner in learners if learner not in slow)
        parts = [
            _toy_experiment(lineup, their_seeds, sampled=self.sampled, progress=context.progress)
            for lineup, their_seeds in ((quick, seeds), (slow, seeds[: self.own_runs]))
            if lineup
        ]
        grid = replace(parts[0], entries=tuple(entry for part in parts for entry in part.entries))
        if slow and self.own_runs < self.runs:
            notices.append(
                f"To save time, your own learner makes {self.own_runs} of the {self.runs} runs."
            )
        downloads = [rate_grid.scores_download(grid)]
        return Shown(_scene(grid, self.sampled), notices, downloads=downloads)

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "real_data":
            return link_to("compare", "paper", learners=self.learners)
        return super().act(event, context)

    @property
    def glossary(self) -> glossary.Glossary:
        return glossary.for_learners([OGD()])


def _scene(grid: RateGrid, sampled: bool) -> Scene:
    y = rate_grid.grid_loss_axis(grid, 2.0, toy.best_possible())
    x, ends = Axis("rounds of training", range=(0, 1.02 * toy.ROUNDS)), [0, toy.ROUNDS]
    levels = [
        level(grid.idle, ends, "no learning", MUTED),
        level(toy.best_possible(), ends, "best possible", MUTED),
    ]
    over_time, by_rate = _rings(grid)
    pictures = [
        rate_grid.training_chart(grid, "loss", x, y, levels, over_time),
        rate_grid.rates_chart(grid, y, by_rate),
    ]
    more = [Row([published_table(grid), _method(grid, sampled)])]
    buttons = m.button("The same test on real data", "real_data")
    return rate_grid.grid_scene(grid, reproduction(grid), pictures, more, buttons)


def _rings(grid: RateGrid) -> tuple[list[Mark], list[Mark]]:
    """The authors' points: over the rounds, in the frames that they belong to, and by rate."""
    key = Points(x=[], y=[], hollow=True, name="published by the authors")
    over_time, by_rate = list[Mark]([key]), list[Mark]()
    for entry, position, points in published(grid):
        color = learner_style(entry.learner).color
        ring = Points(x=0, y=0, color=color, hollow=True, size=16, outcome=True)
        when = f"rate_at={position}|{rate_grid.BEST}" if entry.tuned else ""
        over_time.append(replace(ring, x=list(points), y=list(points.values()), when=when))
        if entry.tuned:
            by_rate.append(replace(ring, x=position, y=points[toy.ROUNDS]))
    return over_time, by_rate


def _method(grid: RateGrid, sampled: bool) -> Text:
    runs = m.counted(grid.entries[0].losses.shape[1], "run")
    scoring = (
        f"on {toy.TEST_EXAMPLES:,} fresh examples, as in the paper"
        if sampled
        else f"by their exact expected loss, which the paper estimates on {toy.TEST_EXAMPLES:,} "
        "fresh examples (Settings has that too)"
    )
    paragraphs = (
        "There are 21 Gaussian features, with standard deviations from 2⁻¹⁰ to 2¹⁰. Labels come "
        "from a logistic model with weights of ±1 over those, so every feature matters equally. "
        f"In each of {runs} of {toy.ROUNDS:,} rounds, the weights are scored {scoring}.",
        rate_grid.METHOD,
        "OGD's rate decays. NAG here follows Ross, Mineiro and Langford. The authors' NAG at a "
        "rate η behaves as this one does at η√21.",
    )
    return Text("".join(map(m.paragraph, paragraphs)), "The experiment")
