"""The toy experiment's losses here, against those that the authors published."""

from collections.abc import Sequence
from dataclasses import dataclass

from olviz.arrays import Floats, Ints
from olviz.engine.learner import Learner
from olviz.experiments.rate_grid import RATES, Scores
from olviz.experiments.sweeps import mean_of, tuned_to
from olviz.kit.drawing.names import named
from olviz.kit.drawing.spread import wide_table
from olviz.learners.adagrad import AdaGrad
from olviz.learners.adam import Adam
from olviz.learners.nag import NAG
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.player import markup as m
from olviz.player.scene import Text

PUBLISHED: dict[Learner, dict[int, float]] = {
    ScInOL1(): {500: 0.6827, 1_000: 0.6786, 2_500: 0.6586, 5_000: 0.5970},
    ScInOL2(): {500: 0.4663, 1_000: 0.4024, 2_500: 0.3205, 5_000: 0.2909},
    OGD(eta=0.001, decay=True): {5_000: 3.08},
    AdaGrad(eta=0.01): {5_000: 0.542},
    Adam(eta=0.001): {5_000: 0.794},
    NAG(eta=0.5): {5_000: 0.272},
}
"""The authors' mean test losses after so many rounds. Each rival is at their best rate."""
_CREDIT = (
    "The published figures are by Kempka, Kotłowski and Warmuth (ICML 2019), from "
    "artificial_new.csv in their repository, mihahauke/scinol_icml2019."
)
_AGREEMENT = 0.015
"""A mean this close to a published one counts as reproducing it."""


@dataclass(frozen=True)
class Figure:
    """A published loss, and the same measured here."""

    result: Scores
    position: int
    """Of the authors' rate, in RATES."""
    rounds: int
    published: float
    runs: Floats

    @property
    def agrees(self) -> bool:
        return bool(abs(mean_of(self.runs) - self.published) <= _AGREEMENT)


def figures_for(results: Sequence[Scores], times: Ints) -> list[Figure]:
    """The published losses of those learners that have the authors' settings."""
    figures = []
    for result in results:
        tried = [tuned_to(result.learner, rate) for rate in RATES]
        for learner, losses in PUBLISHED.items():
            if learner in tried:
                position = tried.index(learner)
                runs = dict(zip(times, result.curves[position].T, strict=True))
                figures += [Figure(result, position, t, losses[t], runs[t]) for t in losses]
    return figures


def reproduction(figures: Sequence[Figure]) -> str:
    """Markup: how many of ScInOL's published losses are met. Empty if none is tested."""
    agreeing = [figure.agrees for figure in figures if not figure.result.has_rate]
    if not agreeing:
        return ""
    return f"ScInOL reproduces <b>{sum(agreeing)} of {len(agreeing)}</b> published losses."


def published_table(figures: Sequence[Figure]) -> Text:
    """The panel "published"."""
    rows = []
    for figure in figures:
        rate = f", η = {m.number(RATES[figure.position])}" if figure.result.has_rate else ""
        rows.append(
            [
                named(figure.result.learner) + rate,
                f"{figure.rounds:,}",
                m.number(figure.published, 4),
                m.number(float(mean_of(figure.runs)), 4),
                f"{m.number(figure.runs.min())} to {m.number(figure.runs.max())}",
                "yes" if figure.agrees else "no",
            ]
        )
    header = ["", "rounds", "published", "here", "range here", f"within {_AGREEMENT}?"]
    html = wide_table(header, rows) + m.aside(_CREDIT)
    return Text(html, "Against the authors' figures", size=1.5, name="published")
