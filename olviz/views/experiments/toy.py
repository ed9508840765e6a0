"""The ScInOL paper's toy experiment, run afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Ints
from olviz.engine.learner import Learner
from olviz.experiments.rate_grid import Scores, is_logistic
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing import rate_grid
from olviz.kit.drawing.charts import Axis
from olviz.kit.drawing.spread import level
from olviz.kit.drawing.style import learner_style
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.location import link_to
from olviz.kit.own_learners import own, working
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.nag import NAG
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Flag, Integer, parameter
from olviz.player import markup as m
from olviz.player.marks import Mark, Points
from olviz.player.scene import Row, Scene, Text
from olviz.views.experiments import toy_runs
from olviz.views.experiments.published import Figure, figures_for, published_table, reproduction
from olviz.wording import counted

_LEARNERS = replace(rate_grid.LEARNERS, offers=is_logistic)
_toy_experiment = cached(toy_runs.toy_experiment)


@dataclass(frozen=True, kw_only=True)
class Toy(View):
    """Test losses as training goes on, with rings at the authors' own figures."""

    learners: tuple[Learner, ...] = parameter((ScInOL2(), NAG()), _LEARNERS)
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
        learners = working(self.learners, toy_runs.toy_stream(self.first_seed), None, notices)
        seeds, slow = range(self.first_seed, self.first_seed + self.runs), own(learners)
        quick = tuple(learner for learner in learners if learner not in slow)
        results: list[Scores] = []
        for lineup, their_seeds in ((quick, seeds), (slow, seeds[: self.own_runs])):
            if lineup:
                results += _toy_experiment(
                    lineup, their_seeds, sampled=self.sampled, progress=context.progress
                )
        if slow and self.own_runs < self.runs:
            notices.append(
                f"To save time, your own learner makes {self.own_runs} of the {self.runs} runs."
            )
        times = toy_runs.SAMPLED_TIMES if self.sampled else toy_runs.TIMES
        downloads = [rate_grid.scores_download(results, times)]
        return Shown(self._scene(results, times), notices, downloads=downloads)

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "real_data":
            return link_to("compare", "paper", learners=self.learners)
        return super().act(event, context)

    @property
    def glossary(self) -> Glossary:
        return for_learners([NAG()])

    def _scene(self, results: Sequence[Scores], times: Ints) -> Scene:
        idle, best, ends = np.log(2), toy_runs.best_possible(), [0, toy_runs.ROUNDS]
        x = Axis("rounds of training", range=(0, 1.02 * toy_runs.ROUNDS))
        y = rate_grid.cross_entropy_axis(results, idle, 1.5, best)
        levels = [level(idle, ends, "no learning"), level(best, ends, "best possible")]
        figures = figures_for(results, times)
        over_time, by_rate = _rings(figures)
        pictures = [
            rate_grid.training_chart(results, times, x, y, levels, over_time),
            rate_grid.rates_chart(results, y, by_rate),
        ]
        more = [Row([published_table(figures), self._method()])]
        buttons = m.button("The same test on real data", "real_data")
        return rate_grid.grid_scene(results, pictures, more, buttons, reproduction(figures))

    def _method(self) -> Text:
        scoring = f"on {toy_runs.TEST_EXAMPLES:,} fresh examples"
        if not self.sampled:
            scoring = f"by their exact expected loss, which the paper estimates {scoring}"
        paragraphs = (
            "There are 21 Gaussian features, with standard deviations from 2⁻¹⁰ to 2¹⁰. Labels "
            "come from a logistic model with weights of ±1 over those, so every feature matters "
            f"equally. In each of {counted(self.runs, 'run')}, the weights are scored {scoring}.",
            rate_grid.METHOD,
            "The paper's OGD has a decaying rate. NAG here follows Ross, Mineiro and Langford. The "
            "authors' NAG at a rate η behaves as this one does at η√21.",
        )
        return Text("".join(map(m.paragraph, paragraphs)), "The experiment")


def _rings(figures: Sequence[Figure]) -> tuple[list[Mark], list[Mark]]:
    """The authors' points: over the rounds, in the frames that they belong to, and by rate."""
    over_time: list[Mark] = [Points(x=[], y=[], hollow=True, name="published by the authors")]
    by_rate: list[Mark] = []
    for figure in figures:
        color = learner_style(figure.result.learner).color
        ring = Points(
            x=figure.rounds, y=figure.published, color=color, hollow=True, size=16, outcome=True
        )
        if figure.result.has_rate:
            by_rate.append(replace(ring, x=figure.position))
            ring = replace(ring, when=f"rate_at={figure.position}|{rate_grid.BEST}")
        over_time.append(ring)
    return over_time, by_rate
