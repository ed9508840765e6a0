"""Appendix B of the ScInOL paper, measured: what a feature's unit does to each of its numbers."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart
from olviz.kit.drawing.names import named
from olviz.kit.drawing.spread import symbol_at
from olviz.kit.drawing.style import BLUE, INK, MUTED, RED, Style
from olviz.kit.runs import LOSS, cached_comparator, cached_for_run
from olviz.kit.view import Shown
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Integer, parameter
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark
from olviz.player.scene import Chart, Row, Scene, Text
from olviz.player.typeset import equation, tex
from olviz.progress import Progress
from olviz.theory.regret import regret
from olviz.views.invariance.changes import POSITIONS, Rescale
from olviz.views.invariance.findings import again
from olviz.views.invariance.loss_chart import amounts_axis, amounts_frames
from olviz.views.invariance.predictions import scores
from olviz.views.invariance.reruns import first_class, with_progress
from olviz.views.invariance.settings import DECADES, OneFeature, head

_QUANTITIES = {
    "M": ("M", "M, largest |x|"),
    "G": ("G", "G, sum of −gx"),
    "S": ("S", "S, root of Σ(gx)²"),
    "w": ("weight w", "weight w"),
    "theta": ("θ", "evidence θ"),
    "eta": ("η", "wealth η"),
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
class Why(OneFeature):
    """ScInOL₂'s numbers in one round against the factor a: each is × a, ÷ a or the same."""

    decades: int = parameter(3, DECADES)
    round: int = parameter(1_000, Integer(label="round to look at", low=1, high=10**9, main=True))
    loss: str = parameter("", LOSS)

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        stream = self.affordable(head(self.stream.load(context), self.round), [], notices)
        change = Rescale(stream, self.feature_in(stream, notices), self.decades)
        (trace,) = self.original_runs([ScInOL2()], [stream], self.loss, context, notices)
        u = cached_comparator(trace, context).weights
        scene = _scene(change, _measured(trace, u, change, context.progress))
        return Shown(scene, notices, [trace], edit=lambda at: change.code(change.amounts[at - 1]))


def _measured(original: Trace, u: Floats, change: Rescale, progress: Progress) -> Floats:
    """The quantities in the last round under each factor a: (positions, quantities).

    Those of one feature are the changed feature's, and the comparator u becomes u/a.
    """

    @np.errstate(over="ignore")
    def quantities(a: float) -> list[float]:
        trace = again(original, change.apply(a))
        state = trace.inspect([trace.stream.T])
        found = {name: first_class(values[0])[change.feature] for name, values in state.items()}
        report = regret(trace, change.undo(u, 1 / a)[0])
        found["prediction"], found["regret"] = scores(trace)[-1], report.regret[-1]
        found["bound"] = np.nan if report.bound is None else report.bound[-1]
        return [found[name] for name in _QUANTITIES]

    factors = with_progress(change.amounts, "Running every factor", progress)
    key = (_measured, change.feature, change.decades, u.tobytes())
    return cached_for_run(original, key, lambda: np.array(list(map(quantities, factors))))


def power_law(factors: Floats, ratios: Floats) -> int | None:
    """The power p of −1, 0 and 1 for which the ratios are a^p, or None if there is no such power.

    >>> power_law(np.array([0.5, 1, 4]), np.array([2, 1, 0.25]))
    -1
    """
    known = ~np.isnan(ratios)
    for power in (0, 1, -1):
        if (np.abs(ratios / factors**power - 1)[known] <= _LARGEST_MISS).all():
            return power
    return None


@np.errstate(all="ignore")
def _scene(change: Rescale, values: Floats) -> Scene:
    """`values` is (positions, quantities)."""
    stream, before = change.stream, values[POSITIONS // 2]
    ratios = values / before
    heights = np.log10(np.abs(ratios))
    data = {"place": np.log10(change.amounts), "amount": change.amounts, "heights": heights}

    powers, rows = {}, []
    for q, (name, (_, words)) in enumerate(_QUANTITIES.items()):
        data[f"scinol2_{name}"], law = values[:, q], ""
        if not np.isnan(ratios[:, q]).all():  # a quantity that is 0 has no law
            powers[name] = power_law(change.amounts, ratios[:, q])
            law, style = _LAWS[powers[name]]
            law = m.tint(law, style.color)
        if np.isnan(values[:, q]).any():
            rows.append([words, "none", "", m.outcome(law)])
        else:
            after = m.outcome(f"<b>«scinol2_{name}»</b>")
            rows.append([words, m.number(before[q]), after, m.outcome(law)])

    done = f"With {m.escape(change.subject)} <b>× «amount»</b>"
    of_class = f", class {m.escape(stream.class_names[0][:20])}" if stream.K > 1 else ""
    table = Text(
        m.table(["", "before", "after", ""], rows) + f'<div class="ol-outcome">{_FORMULAS}</div>',
        title=f"{named(ScInOL2())} in round {stream.T:,}{of_class}",
        name="table",
    )
    argument = m.paragraph(m.outcome(_ARGUMENT))
    return Scene(
        headline=f"{done}, {_conclusion(powers)}.",
        question=f"{done}, which of ScInOL's numbers will change, and by how much?",
        stage=Row([_laws(change, heights, powers), table]),
        more=[Text(argument, "Why, round by round (Appendix B)", name="argument")],
        frames=replace(amounts_frames(change), name="factor a", caption="«amount»"),
        data=data,
    )


def _conclusion(powers: dict[str, int | None]) -> str:
    """`powers` has those quantities that are neither 0 nor out of range."""
    if None in powers.values():
        return "rounding errors or overflow break the laws on this stream"
    if "w" not in powers:
        return "there is no weight to rescale: it is 0 or out of range"
    return "ScInOL's weight for it is <b>÷ «amount»</b>, so the prediction stays <b>the same</b>"


def _laws(change: Rescale, heights: Floats, powers: dict[str, int | None]) -> Chart:
    """A line for each quantity. Those that follow one law lie on top of each other."""
    x, places = amounts_axis(change)
    marks: list[Mark] = []
    for q, name in enumerate(_QUANTITIES):
        if name not in powers:
            continue
        power = powers[name]
        law, style = _LAWS[power]
        marks.append(Curve(x=places, y=heights[:, q], color=style.color, width=5, outcome=True))
        marks.append(replace(symbol_at("place", f"heights[{q}]", style), size=20))
        alike = [other for other in powers if powers[other] == power]
        if name == alike[0]:
            label = Labels(
                x=places[0],
                y=heights[0, q],
                text=[", ".join(_QUANTITIES[other][0] for other in alike[:3]) + f": {law}"],
                color=style.color,
                anchor="start",
                scale=1.3,
                spread=True,
                outcome=True,
            )
            marks.append(replace(label, dx=60) if power else replace(label, dy=20))
    y = Axis("after ÷ before (log scale)", range=x.range, ticks=x.ticks)
    title = "What a factor a does to each of ScInOL's numbers"
    return chart(title, [], x, y, name="laws", marks=marks, cursor="place", size=2.3)
