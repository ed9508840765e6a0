"""Appendix B of the ScInOL paper, measured: what a feature's unit does to each of its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import scores
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, line
from olviz.kit.drawing.style import BLUE, INK, MUTED, RED, Style
from olviz.kit.runs import LOSS, cached_comparator, cached_for_run
from olviz.kit.view import Shown
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Integer, parameter
from olviz.player import markup as m
from olviz.player.marks import Labels, Mark, Points
from olviz.player.scene import Chart, Frames, Row, Scene, Text
from olviz.player.typeset import equation, tex
from olviz.progress import Progress
from olviz.theory.regret import regret
from olviz.views.invariance.changes import POSITIONS, Rescale
from olviz.views.invariance.findings import named
from olviz.views.invariance.loss_chart import amounts_axis
from olviz.views.invariance.reruns import again, first_class, with_progress
from olviz.views.invariance.settings import DECADES, OneFeatureView, head

_QUANTITIES = {
    "M": ("M", "M, largest |x|"),
    "G": ("G", "G, sum of −gx"),
    "S": ("S", "S, root of Σ(gx)²"),
    "w": ("weight w", "weight w"),
    "theta": ("θ", "evidence θ"),
    "budget": ("η", "wealth η"),
    "prediction": ("prediction ŷ", "prediction ŷ"),
    "regret": ("regret", "regret"),
    "bound": ("bound", "its bound"),
}
"""Each one's column, with its name in the chart and in the table."""
_LAWS = {
    1: ("× a", Style(RED, symbol="triangle-up")),
    -1: ("÷ a", Style(BLUE, symbol="triangle-down")),
    0: ("same", Style(INK)),
    None: ("no law", Style(MUTED, symbol="x")),
}
"""For each power of the factor a that a quantity can carry, its words and its look."""
_LARGEST_MISS = 1e-6
"""A quantity that misses every power of a by more than this follows none."""
_R = tex(r"\sqrt{S^2 + M^2}")
_FORMULAS = equation(r"\theta = \frac{G}{\sqrt{S^2 + M^2}}", note="so a cancels")
_FORMULAS += equation(
    r"w = \frac{\operatorname{clip}(\theta) \, \eta}{2\sqrt{S^2 + M^2}}", note="so w is ÷ a"
)
_ARGUMENT = (
    "If the predictions have agreed so far, so have the loss's slopes g. "
    f"Then M, G and S each carry one factor a, which cancels in θ = G/{_R}, in β and in η. The "
    f"weight is a function of those over {_R}, so it carries 1/a, and the next product wx agrees "
    "too. Regret is against the same predictor, whose weight u becomes u/a."
)


@dataclass(frozen=True, kw_only=True)
class Why(OneFeatureView):
    """ScInOL's numbers in one round against the factor a: each is × a, ÷ a or the same.

    The laws are measured on both versions, and the table has ScInOL₂'s numbers.
    """

    decades: int = parameter(3, DECADES)
    round: int = parameter(1_000, Integer(label="round to look at", low=1, high=10**9, main=True))
    loss: str = parameter("", LOSS)

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        learners = (ScInOL1(), ScInOL2())
        stream = self.affordable(head(self.stream.load(context), self.round), learners, notices)
        change = Rescale(self.feature_in(stream, notices), self.decades)
        originals = self.original_runs(learners, [stream], self.loss, context, notices)
        u = cached_comparator(originals[0], context).weights
        values = np.array([_measured(trace, u, change, context.progress) for trace in originals])
        return Shown(
            _scene(originals, change, values),
            notices,
            originals,
            edit=lambda frame: change.code(stream, change.amounts[frame - 1]),
        )


def _measured(original: Trace, u: Floats, change: Rescale, progress: Progress) -> Floats:
    """The quantities in the last round under each factor a: (positions, quantities).

    Those of one feature are the changed feature's, and the comparator u becomes u/a.
    """
    stream = original.stream

    @np.errstate(over="ignore")
    def quantities(a: float) -> list[float]:
        trace = again(original, change.apply(stream, a))
        state = {name: values[0] for name, values in trace.inspect([stream.T]).items()}
        state["budget"] = state["beta" if "beta" in state else "eta"]
        found = {name: first_class(values)[change.feature] for name, values in state.items()}
        report = regret(trace, change.undo(u, stream, 1 / a)[0])
        found["prediction"], found["regret"] = scores(trace)[-1], report.regret[-1]
        found["bound"] = np.nan if report.bound is None else report.bound[-1]
        return [found[name] for name in _QUANTITIES]

    factors = with_progress(change.amounts, "Running every factor", progress)
    key = (_measured, change, u.tobytes())
    return cached_for_run(original, key, lambda: np.array(list(map(quantities, factors))))


@np.errstate(all="ignore")
def power_law(factors: Floats, ratios: Floats) -> tuple[int, float] | None:
    """The whole power p for which a^p is nearest to the ratios, and their largest relative miss.

    `ratios` has a column for each factor a. None if it holds no number, as 0/0 does not.

    >>> power_law(np.array([0.5, 1, 4]), np.array([[2, 1, 0.25]]))
    (-1, 0.0)
    """
    known = ~np.isnan(ratios)
    if not known.any():
        return None
    misses = {p: float(np.abs(ratios / factors**p - 1)[known].max()) for p in (0, 1, -1)}
    return min(misses.items(), key=lambda pair: pair[1])


@np.errstate(all="ignore")
def _scene(originals: Sequence[Trace], change: Rescale, values: Floats) -> Scene:
    """`values` is (learners, positions, quantities)."""
    stream = originals[0].stream
    x, places = amounts_axis(change, stream)
    before = values[:, POSITIONS // 2]
    ratios = values / before[:, None]
    data = {"place": places, "amount": change.amounts}
    data["powers"] = np.log10(np.abs(np.fmax.reduce(ratios)))

    powers: dict[str, int | None] = {}
    rows, largest_miss = [], 0.0
    for q, (name, (_, words)) in enumerate(_QUANTITIES.items()):
        for n, trace in enumerate(originals):
            data[f"{trace.learner.key}_{name}"] = values[n, :, q]
        law = ""
        if found := power_law(change.amounts, ratios[:, :, q]):
            power = powers[name] = found[0] if found[1] <= _LARGEST_MISS else None
            law, largest_miss = (
                m.tint(_LAWS[power][0], _LAWS[power][1].color),
                max(largest_miss, found[1]),
            )
        known = not np.isnan(values[-1, :, q]).any()
        cells = [m.number(before[-1, q]), m.outcome(f"<b>«scinol2_{name}»</b>")]
        rows.append([words, *(cells if known else ["none", ""]), m.outcome(law)])

    subject = m.escape(change.subject(stream))
    done = f"With {subject} <b>× «amount»</b>"
    of_class = f", class {m.escape(stream.class_names[0][:20])}" if stream.K > 1 else ""
    table = Text(
        m.table(["", "before", "after", ""], rows) + f'<div class="ol-outcome">{_FORMULAS}</div>',
        title=f"{named(originals[-1])} in round {stream.T:,}{of_class}",
        name="table",
    )
    measured = m.aside(
        f"Both versions, with ε = 1, miss these laws by at most {m.number(largest_miss, 1)}."
    )
    argument = m.paragraph(m.outcome(_ARGUMENT)) + measured
    return Scene(
        headline=f"{done}, {_conclusion(powers)}.",
        question=f"{done}, which of ScInOL's numbers will change, and by how much?",
        stage=Row([_laws(x, places, data["powers"], powers), table]),
        more=[Text(argument, "Why, round by round (Appendix B)", name="argument")],
        frames=Frames(
            name="factor a", count=POSITIONS, start=change.opening, caption="«amount»", knob=True
        ),
        data=data,
    )


def _conclusion(powers: dict[str, int | None]) -> str:
    """`powers` has those quantities that are neither 0 nor out of range."""
    if None in powers.values():
        return "rounding errors or overflow break the laws on this stream"
    if "w" not in powers:
        return "there is no weight to rescale: it is 0 or out of range"
    return "ScInOL's weight for it is <b>÷ «amount»</b>, so the prediction stays <b>the same</b>"


def _laws(x: Axis, places: Floats, heights: Floats, powers: dict[str, int | None]) -> Chart:
    series = []
    marks: list[Mark] = []
    for power, (law, style) in _LAWS.items():
        names = [name for name in powers if powers[name] == power]
        columns = [list(_QUANTITIES).index(name) for name in names]
        for q in columns:
            series.append(line(heights[:, q], style, x=places, width=5, hoverinfo="skip",
                               hovertemplate=None))  # fmt: skip
            marks.append(Points(x="place", y=f"powers[{q}]", color=style.color, size=20,
                                symbol=style.symbol, outcome=True))  # fmt: skip
        if names:
            text = ", ".join(_QUANTITIES[name][0] for name in names[:3]) + f": {law}"
            marks.append(
                Labels(x=float(places[0]), y=float(heights[0, columns[0]]), text=[text],
                       color=style.color, anchor="start", dx=60 if power else 0,
                       dy=0 if power else 20, scale=1.3, spread=True, outcome=True)
            )  # fmt: skip
    y = Axis("after ÷ before (log scale)", range=x.range, ticks=x.ticks)
    title = "What a factor a does to each of ScInOL's numbers"
    return chart(title, series, x, y, name="laws", marks=marks, cursor="place", size=2.3)
