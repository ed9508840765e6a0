"""The bound's two terms against the rate, beside the regret that each rate really has."""

from dataclasses import replace
from itertools import product

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import run
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.style import BLUE, BOUND_DASH, INK, PURPLE
from olviz.learners.ogd import OGD
from olviz.losses import LOSSES
from olviz.player.marks import Curve, Labels, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch
from olviz.progress import Progress
from olviz.streams.stream import Stream
from olviz.views.descent.planes import COLOR, Planes

_RATES = 31
_SAMPLED = 5_000
"""Of a longer stream, each rate's total loss is kept for so many rounds."""


def trade(planes: Planes, context: Context) -> tuple[Sketch, Columns]:
    """The bound with every gradient at its largest. It is a/η + bη, whatever this run's η is."""
    eta, R, u = planes.learner.eta, planes.R, planes.report.comparator
    largest, t = _largest_gradient(planes), planes.rounds.astype(float)
    if planes.learner.decay:  # D ≤ 2R, and Σ 1/√s ≤ 2√t
        a, b = (2 * R) ** 2 * np.sqrt(t) / 2, largest**2 * np.sqrt(t)
    else:
        a, b = np.full(len(t), u @ u / 2), largest**2 * t / 2
    rates = _rates(eta, R / largest, t[-1])
    distance, steps = a[:, None] / rates, b[:, None] * rates
    safest, least = np.sqrt(a) / np.sqrt(b), 2 * np.sqrt(a) * np.sqrt(b)
    data = {
        "distance": distance,
        "stepping": steps,
        "worst": distance + steps,
        "real_regret": _regrets(planes, rates, context),
        "safest": safest,
        "least": least,
        "has_least": np.isfinite(np.log(safest) + np.log(least)),
    }
    marks = [
        Segments(x=eta, y=0, x2=eta, y2=np.inf, color=COLOR, width=1.5, term="η"),
        Curve(x=rates, y="distance", color=BLUE, width=2, name="distance cost"),
        Curve(x=rates, y="stepping", color=PURPLE, width=2, name="step cost", term="ρ"),
        Curve(x=rates, y="worst", color=INK, dash=BOUND_DASH, name="bound = sum", term="bound"),
        Curve(x=rates, y="real_regret", color=COLOR, width=4, name="real regret", term="regret"),
        Points(
            x=eta, y="regret", color=COLOR, size=16, pinned=True, outcome=True, name="your rate"
        ),
        Points(x="safest", y="least", when="has_least", symbol="diamond", size=16),
        Labels(x="safest", y="least", when="has_least", text="safest", dy=26, spread=True),
    ]
    sizes = np.append(2 * np.sqrt(np.maximum(a[-1], R * R / 2) * b[-1]), data["real_regret"][-1])
    sizes = sizes[(sizes > 1e-290) & (sizes < 1e290)]
    low, high = (sizes.min(), sizes.max()) if len(sizes) else (1.0, 1.0)
    x = Scale(rates[0], rates[-1], "learning rate η (log scale)", log=True)
    y = Scale(low / 8, high * 20, "regret (log scale)", log=True)
    title = "The worst-case bound at each rate, and the real regret"
    return Sketch(name="trade", title=title, x=x, y=y, marks=marks), data


def _largest_gradient(planes: Planes) -> np.float64:
    """A ceiling on ‖gx‖ for any weights in the ball. It is √ρ if no slope exceeds 1."""
    stream, loss = planes.trace.stream, LOSSES[planes.trace.loss]
    longest = float(np.hypot.reduce(np.abs(stream.X), axis=1).max())
    corners = product((-planes.R * longest, planes.R * longest), (stream.y.min(), stream.y.max()))
    slopes = [abs(loss.slope(guess, y, 0.0, 0.0)) for guess, y in corners]
    return np.float64(max(1.0, *slopes) * longest)


def _rates(eta: float, first: float, T: float) -> Floats:
    """Whole decades that hold the knob's range, η, and the safest rates from `first` downwards."""
    wanted = np.clip([1e-3, 100, eta, first / np.sqrt(T) / 30, first * 10], 1e-300, 1e300)
    powers = np.log10(wanted)
    return np.logspace(np.floor(powers.min()), np.ceil(powers.max()), _RATES)


def _regrets(planes: Planes, rates: Floats, context: Context) -> Floats:
    """The regret in the held rounds, with a column for each rate."""
    trace, learner = planes.trace, replace(planes.learner, eta=1.0)
    kept, totals = _total_losses(
        trace.stream, learner, trace.loss, tuple(rates), progress=context.progress
    )
    of_u = np.cumsum(planes.report.comparator_losses)[kept - 1]
    return np.column_stack([np.interp(planes.rounds, kept, total - of_u) for total in totals])


@cached
def _total_losses(
    stream: Stream, learner: OGD, loss: str, rates: tuple[float, ...], progress: Progress
) -> tuple[Ints, list[Floats]]:
    """Some rounds, and each rate's total loss in them. They depend on neither η nor u."""
    kept = np.unique(np.linspace(1, stream.T, min(stream.T, _SAMPLED)).round().astype(int))
    totals = []
    for n, eta in enumerate(rates):
        progress(n / len(rates), "Trying other rates")
        totals.append(np.cumsum(run(replace(learner, eta=eta), stream, 0, loss).losses)[kept - 1])
    return kept, totals
