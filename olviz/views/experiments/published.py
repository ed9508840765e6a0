"""The toy experiment's losses here, against those that the authors published."""

from collections.abc import Iterator

from olviz.experiments.rate_grid import RATES, Entry, RateGrid
from olviz.experiments.sweeps import mean_of, tuned_to
from olviz.kit.drawing.spread import named, wide_table
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.views.experiments import toy


def published(grid: RateGrid) -> Iterator[tuple[Entry, int, dict[int, float]]]:
    """Each entry that the authors also ran, the position of their rate, and their losses."""
    for entry in grid.entries:
        for position, rate in enumerate(RATES if entry.tuned else RATES[:1]):
            learner = tuned_to(entry.learner, rate)
            if learner is not None and learner in toy.PUBLISHED:
                yield entry, position, toy.PUBLISHED[learner]


def _pairs(grid: RateGrid) -> Iterator[tuple[Entry, int, int, float, float]]:
    """For each published loss: the entry, its rate's position, the round, ours and theirs."""
    for entry, position, points in published(grid):
        means = mean_of(entry.losses[position], axis=0)
        for t, theirs in points.items():
            yield entry, position, t, float(means[grid.times == t][0]), theirs


def reproduction(grid: RateGrid) -> str:
    """Markup: how many of ScInOL's published losses are met. Empty if it is not the authors'."""
    gaps = [abs(ours - theirs) for entry, _, _, ours, theirs in _pairs(grid) if not entry.tuned]
    agreeing = sum(gap <= toy.AGREEMENT for gap in gaps)
    return f"ScInOL reproduces <b>{agreeing} of {len(gaps)}</b> published losses." if gaps else ""


def published_table(grid: RateGrid) -> Text:
    rows = []
    for entry, position, t, ours, theirs in _pairs(grid):
        runs = entry.losses[position][:, grid.times == t]
        verdict = "no, but among our runs" if runs.min() <= theirs <= runs.max() else "no"
        rows.append(
            [
                named(entry.learner)
                + (f", η = {m.number(RATES[position])}" if entry.tuned else ""),
                f"{t:,}",
                m.number(theirs, 4),
                m.number(ours, 4),
                f"{m.number(runs.min())} to {m.number(runs.max())}",
                "yes" if abs(ours - theirs) <= toy.AGREEMENT else verdict,
            ]
        )
    header = ["", "rounds", "published", "here", "range here", f"within {toy.AGREEMENT}?"]
    credit = m.aside(f"The published figures are by {toy.CREDIT}.")
    return Text(
        wide_table(header, rows) + credit,
        "Against the authors' figures",
        size=1.5,
        name="published",
    )
