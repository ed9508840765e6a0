"""A picture of each step's idea. Those of ScInOL's lemmas are in `lemmas.py`."""

from collections.abc import Callable

import numpy as np

from olviz.kit.drawing.charts import Axis, chart, dots, line, padded, rounds_axis
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.style import (
    BOUND_DASH,
    CASE_STYLES,
    CASES,
    DOTTED,
    INK,
    MUTED,
    PURPLE,
    RED,
    Style,
)
from olviz.kit.drawing.telescope import telescope
from olviz.learners.nnpa import NNPA
from olviz.losses import LOSSES
from olviz.player import markup as m
from olviz.player.marks import Labels, Mark, Points, Segments
from olviz.player.scene import Chart
from olviz.theory.proofs.lemmas import mitigated
from olviz.views.proofs import lemmas
from olviz.views.proofs.sides import (
    DrawnStep,
    failures,
    sample,
    slack_chart,
    term_bars,
    tightest_mark,
)

BOUND = Style(INK, BOUND_DASH)
_TELESCOPED = 20
"""So many rounds of the telescoping sum are drawn."""


def tangent(shown: DrawnStep) -> Chart | None:
    """The loss and its tangent in the round where they are furthest apart."""
    trace = shown.proof.report.trace
    if trace.stream.K > 1:
        return None
    n = int(np.nanargmax(shown.step.slack))
    guess, score = float(trace.predictions[n]), float(shown.quantity("scores")[n])
    grid = np.linspace(*padded(guess, score, share=0.5), 201)
    loss = LOSSES[trace.loss].value(grid, np.full(len(grid), trace.stream.y[n]))
    lowest, of_u = (
        trace.losses[n] + trace.gradients[n] * (score - guess),
        shown.proof.report.comparator_losses[n],
    )
    series = [
        line(loss, Style(MUTED), "the loss", x=grid),
        line(trace.losses[n] + trace.gradients[n] * (grid - guess), BOUND, "its tangent", x=grid),
    ]
    marks: list[Mark] = [
        Segments(x=score, y=lowest, x2=score, y2=of_u, color=PURPLE, width=4, name="slack"),
        Points(x=guess, y=trace.losses[n], color=shown.style.color, symbol=shown.style.symbol),
        Points(x=score, y=of_u, symbol="star"),
        Labels(x=[guess, score], y=[trace.losses[n], of_u], text=["learner", "u"], dy=16),
    ]
    title = f"The loosest round, {n + 1:,}"
    return chart(title, series, Axis("prediction"), Axis("loss"), marks=marks)


def mitigation(shown: DrawnStep) -> Chart:
    losses, knee = shown.quantity("loss"), float(shown.quantity("knee")[-1])
    largest = float(losses.max()) or 1.0
    grid = np.linspace(0, max(1.1 * largest, min(2 * knee, 3 * largest)), 120)
    seen = losses[sample(losses > 0)]
    series = [
        line(grid, Style(MUTED, DOTTED), "ℓ", x=grid),
        line(grid - knee / 2, BOUND, "ℓ − Cρ/2", x=grid),
        line(mitigated(grid, knee), Style(PURPLE), "μ(ℓ)", x=grid, width=3),
        dots(seen, mitigated(seen, knee), shown.style, "this run's losses", size=6),
    ]
    marks: list[Mark] = [
        Segments(x=knee, y=-np.inf, x2=knee, y2=np.inf, color=MUTED, width=1),
        Labels(x=knee, y=0, text=[f"Cρ = {m.number(knee)}"], anchor="start", dx=5, dy=10),
    ]
    x, y = Axis("loss ℓ", range=padded(grid, share=0.02)), Axis("softened loss", range=padded(grid))
    return chart("μ<sub>ρ</sub>, with the last round's ρ", series, x, y, marks=marks)


def gains(shown: DrawnStep) -> Chart:
    trace = shown.proof.report.trace
    assert isinstance(trace.learner, NNPA)
    losses, gain = shown.quantity("loss"), shown.curve(shown.step.sides[-1])
    grid = np.linspace(0, float(losses.max()) or 1.0, 120)
    promise = trace.learner.C * mitigated(grid, float(shown.quantity("knee")[-1]))
    series = [line(promise, BOUND, "Cμ(ℓ), with the last ρ", x=grid)]
    for case in (1, 2):
        at = sample(trace.record["case"][: len(gain)] == case)
        series.append(dots(losses[at], gain[at], CASE_STYLES[case], f"ŷ {CASES[case]}", size=7))
    series += failures(losses, gain, shown.curve(shown.step.broken))
    n = shown.place.round - 1
    marks = [tightest_mark(shown, losses[n], gain[n])]
    return chart(
        "Gain against loss", series, Axis("loss ℓ"), Axis("gain of the score"), marks=marks
    )


def two_iterates(shown: DrawnStep) -> Chart:
    """The weight in which the algorithm and the printed proof differ the most."""
    real, printed = (shown.proof.quantities[name] for name in ("w_after", "clipped_once"))
    i = int(np.nan_to_num(real - printed).max(axis=0).argmax())
    series = [
        line(real[:, i], shown.style, "clipped at every step"),
        line(printed[:, i], Style(INK, DOTTED), "clipped once"),
    ]
    name = m.escape(weight_name(shown.proof.report.trace.stream, i))
    return chart(f"The weight of {name}", series, rounds_axis(len(real)), Axis("weight"))


def distances(shown: DrawnStep) -> Chart | None:
    if "start" not in shown.proof.quantities:  # a decaying rate
        return None
    levels = np.append(shown.quantity("start")[0], shown.quantity("left")[:_TELESCOPED])
    return telescope(levels, shown.style.color, "distance left, over 2η")


def rates(shown: DrawnStep) -> Chart | None:
    """One feature's bound against the learning rate, with S as this run left it."""
    if "S" not in shown.proof.quantities:  # a decaying rate
        return None
    u, eta, S = (abs(float(shown.quantity(name)[-1])) for name in ("u", "eta", "S"))
    best = u / S if S else 0.0
    if not (min(u, S, eta, best) > 1e-100 and max(u, S, eta, best) < 1e100):
        return None
    grid = np.geomspace(min(eta, best) / 10, max(eta, best) * 10, 120)
    distance, prices = u * u / (2 * grid), grid * S * S / 2
    series = [
        line(distance, Style(MUTED, DOTTED), "distance", x=grid),
        line(prices, Style(PURPLE, "6px,2px,2px,2px"), "prices", x=grid),
        line(distance + prices, BOUND, "their sum", x=grid),
    ]
    here = u * u / (2 * eta) + eta * S * S / 2
    marks: list[Mark] = [
        Points(x=eta, y=here, color=RED, symbol=shown.style.symbol, name=f"η = {m.number(eta)}"),
        Points(x=best, y=u * S, symbol="star", name=f"|u|/S = {m.number(best)}"),
    ]
    y = Axis("bound (log scale)", log=True, range=(u * S / 5, 10 * here))
    x = Axis("learning rate η (log scale)", log=True)
    return chart("At other rates, with this S", series, x, y, marks=marks)


_PICTURES: dict[str, Callable[[DrawnStep], Chart | None]] = {
    "convexity": tangent,
    "mitigate": mitigation,
    "gain": gains,
    "clip": two_iterates,
    "chain": term_bars,
    "telescope": distances,
    "feature": rates,
    "lemma_c2": lemmas.slack_map,
    "lemma_c3": lemmas.potential,
    "lemma_c1": lemmas.conjugate,
    "h": lemmas.figure_3,
    "lemma_d2": lemmas.slack_map,
    "lemma_d3": lemmas.potential,
    "lemma_d1": lemmas.conjugate,
    "theorem": term_bars,
}


def idea_chart(shown: DrawnStep) -> Chart:
    """The picture of a step's idea. A step that has none shows its slack."""
    draw = _PICTURES.get(shown.step.key)
    return (draw(shown) if draw else None) or slack_chart(shown)
