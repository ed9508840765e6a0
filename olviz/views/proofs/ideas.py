"""The idea behind each step of a proof: a picture of it, and why the step is true."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.charts import Axis, chart, dots, line, padded, rounds_axis
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.slack_map import slack_contours
from olviz.kit.drawing.style import DOTTED, GOLD, INK, MUTED, PURPLE, Style
from olviz.kit.drawing.telescope import telescope
from olviz.losses import LOSSES
from olviz.player import markup as m
from olviz.player.marks import Boxes, Labels, Mark, Points, Segments
from olviz.player.scene import Chart, Picture, Scale, Sketch
from olviz.theory.proofs.lemmas import excess, h, lemma_c2, lemma_d2, mitigated
from olviz.views.proofs.sides import BOUND, DrawnStep, sample, sides_chart
from olviz.views.proofs.step_by_step import StepByStep

_TELESCOPED = 20
"""So many rounds of the telescoping sum are drawn."""


@dataclass(frozen=True, kw_only=True)
class StepIdeas(StepByStep):
    """The same steps, each with a picture of its idea if it has one, beside why it is true."""

    def picture(self, shown: DrawnStep) -> Picture:
        draw = _PICTURES.get(shown.step.key, sides_chart)
        return draw(shown) or sides_chart(shown)

    def explanation(self, shown: DrawnStep) -> str:
        why, purpose = shown.step.why, shown.step.purpose
        text = m.paragraph(f"<b>Why it is true.</b> {why} <b>What it is for.</b> {purpose}")
        if shown.step is shown.proof.steps[0]:
            text += m.paragraph(f"<b>The plan.</b> {shown.proof.plan}")
        return text


def _tangent(shown: DrawnStep) -> Chart | None:
    """The loss and its tangent in the round where they are furthest apart."""
    report, trace = shown.proof.report, shown.proof.report.trace
    if trace.stream.K > 1:
        return None
    n = int(np.nanargmax(shown.step.slack))
    guess, loss, g = trace.predictions[n], trace.losses[n], trace.gradients[n]
    score, of_u = trace.stream.X[n] @ report.comparator, report.comparator_losses[n]
    grid = np.linspace(*padded(guess, score, share=0.5), 201)
    losses = LOSSES[trace.loss].value(grid, np.full(len(grid), trace.stream.y[n]))
    series = [
        line(losses, Style(MUTED), "the loss", x=grid),
        line(loss + g * (grid - guess), BOUND, "its tangent", x=grid),
    ]
    lowest = loss + g * (score - guess)
    marks = [
        Segments(x=score, y=lowest, x2=score, y2=of_u, color=PURPLE, width=4, name="slack"),
        Points(x=guess, y=loss, color=shown.style.color, symbol=shown.style.symbol),
        Points(x=score, y=of_u, symbol="star"),
        Labels(x=[guess, score], y=[loss, of_u], text=["learner", "u"], dy=16),
    ]
    title = f"The loosest round, {n + 1:,}"
    return chart(title, series, Axis("prediction"), Axis("loss"), marks=marks)


def _reduced_loss(shown: DrawnStep) -> Chart:
    """The function μ of Theorem 1's proof, between the loss and the loss less Cρ/2."""
    losses, knee = shown.quantity("loss"), float(shown.quantity("knee")[-1])
    largest = float(losses.max()) or 1.0
    grid = np.linspace(0, max(1.1 * largest, min(2 * knee, 3 * largest)), 120)
    seen = losses[sample(losses > 0)]
    series = [
        line(grid, Style(MUTED, DOTTED), "ℓ", x=grid),
        line(grid - knee / 2, BOUND, "ℓ − Cρ/2", x=grid),
        line(mitigated(grid, knee), Style(PURPLE), "μ(ℓ)", x=grid),
        dots(seen, mitigated(seen, knee), shown.style, "this run's losses", size=6),
    ]
    marks = [
        Segments(x=knee, y=-np.inf, x2=knee, y2=np.inf, color=MUTED, width=1),
        Labels(x=knee, y=0, text=f"Cρ = {m.number(knee)}", anchor="start", dx=5, dy=10),
    ]
    x, y = Axis("loss ℓ", range=padded(grid, share=0.02)), Axis("reduced loss", range=padded(grid))
    return chart("The reduced loss, with the last round's ρ", series, x, y, marks=marks)


def _two_iterates(shown: DrawnStep) -> Chart:
    """The weight in which the algorithm and the printed proof differ the most."""
    real, printed = (shown.proof.quantities[name] for name in ("w_after", "clipped_once"))
    i = int(np.nan_to_num(real - printed).max(axis=0).argmax())
    series = [
        line(real[:, i], shown.style, "clipped at every step"),
        line(printed[:, i], Style(INK, DOTTED), "clipped once"),
    ]
    name = m.escape(weight_name(shown.proof.report.trace.stream, i))
    return chart(f"The weight of {name}", series, rounds_axis(len(real)), Axis("weight"))


def _distances(shown: DrawnStep) -> Chart | None:
    """The telescoping sum. With a decaying rate it does not simply cancel, and is not drawn."""
    if "distances" not in shown.proof.quantities:
        return None
    levels = shown.quantity("distances")[: _TELESCOPED + 1]
    return telescope(levels, shown.style.color, "distance left, over 2η")


def _lemma_map(shown: DrawnStep) -> Chart:
    """The slack of Lemma C.2 or D.2 over all (v, q) that the run came near."""
    v, q = shown.quantity("v"), shown.quantity("q")
    across, up = np.linspace(*padded(-3, 3, v, share=0.04), 90), np.linspace(-1, 1, 61)
    lemma = lemma_c2 if shown.step.key == "lemma_c2" else lemma_d2
    left, right = lemma(across[None], up[:, None])
    at = sample(shown.curve(shown.step.checked))
    series = [
        slack_contours(across, up, right - left, GOLD),
        dots(v[at], q[at], shown.style, "this run's rounds", size=5),
    ]
    x = Axis("evidence v", range=(across[0], across[-1]))
    y = Axis("the round's gradient q", range=(-1.04, 1.04))
    return chart("Slack at every (v, q)", series, x, y, marks=[shown.ring(v, q)])


def _figure_3(shown: DrawnStep) -> Chart:
    """The function h, as in the paper's Figure 3."""
    z = shown.quantity("evidence")[sample(shown.curve(shown.step.checked))]
    reach = float(np.clip(np.abs(z).max(initial=0), 2.5, 4))
    grid = np.linspace(-reach, reach, 161)
    series = [
        line(np.abs(grid) - 0.5, BOUND, "|z| − ½", x=grid),
        line(grid * grid / 2, BOUND, "z²/2", x=grid),
        line(h(grid), Style(PURPLE), "h(z)", x=grid),
        dots(z, h(z), shown.style, "this run's rounds", size=6),
    ]
    x, y = Axis("evidence z", range=(-reach, reach)), Axis("h(z)", range=(-0.7, reach + 0.3))
    return chart("The function h", series, x, y)


def _conjugate(shown: DrawnStep) -> Chart:
    """Lemma C.1 or D.1 in the last round: the widest gap between a line and an exponential."""
    G, S_hat, alpha, u = (shown.quantity(name)[-1] for name in ("G", "Ŝ", "alpha", "u"))
    gamma, is_c1 = 2 * S_hat, shown.step.key == "lemma_c1"

    def f(at: Floats) -> Floats:
        values: Floats = alpha * (excess(at / gamma) if is_c1 else np.exp(np.abs(at / gamma)))
        return values

    ratio = np.abs(u) * gamma / alpha
    worst = np.sign(u) * gamma * (np.log1p(ratio) if is_c1 else np.log(max(ratio, 1)))
    places = np.array([worst, G])
    grid = np.linspace(*padded(places, -places / 4, share=0.2), 161)
    series = [
        line(u * grid, Style(MUTED, DOTTED), "Gu", x=grid),
        line(f(grid), Style(INK), "ψ" if is_c1 else "the floor", x=grid),
    ]
    own = shown.style.color
    marks = [
        Segments(x=worst, x2=worst, y=f(worst), y2=u * worst, color=PURPLE, width=6, name="widest"),
        Segments(x=G, x2=G, y=f(G), y2=u * G, color=own, width=3, name="at this run's G"),
    ]
    y = Axis("winnings", range=padded(u * grid, f(places)))
    return chart("The lead of u, in the last round", series, Axis("G = −Σgx"), y, marks=marks)


def _term_bars(shown: DrawnStep) -> Sketch:
    """The terms in the last round as bars, which shows the step that gives the most away."""
    last = int(np.flatnonzero(shown.curve(shown.step.checked))[-1])
    values = [shown.curve(side)[last] for side in shown.step.sides]
    marks: list[Mark] = []
    for n, term in enumerate(shown.step.terms):
        text = f"{term.words}: {m.number(values[n], 4)}"
        marks.append(Boxes(x=0, x2=values[n], y=-n - 0.34, y2=-n, color=shown.styles[n].color))
        marks.append(Labels(x=0, y=-n, text=text, anchor="start", dx=3, dy=14))
    x, y = Scale(*padded(0, values, share=0.03), "value"), Scale(0.5 - len(values), 0.6, ticks=[])
    return Sketch(title=f"After round {last + 1:,}", x=x, y=y, marks=marks)


_PICTURES: dict[str, Callable[[DrawnStep], Picture | None]] = {
    "convexity": _tangent,
    "mitigate": _reduced_loss,
    "clip": _two_iterates,
    "chain": _term_bars,
    "telescope": _distances,
    "lemma_c2": _lemma_map,
    "lemma_c1": _conjugate,
    "h": _figure_3,
    "lemma_d2": _lemma_map,
    "lemma_d1": _conjugate,
    "theorem": _term_bars,
}
