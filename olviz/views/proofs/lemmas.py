"""Pictures of the lemmas behind Theorems 3.1 and 3.2, with the run's own points on them."""

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.charts import Axis, chart, dots, line, padded
from olviz.kit.drawing.style import DOTTED, FAINT, GOLD, INK, MUTED, PAPER, PURPLE, Style
from olviz.player import markup as m
from olviz.player.marks import Mark, Points, Segments
from olviz.player.scene import Chart
from olviz.theory.proofs.lemmas import excess, h, lemma_c2, lemma_d2
from olviz.views.proofs.sides import DrawnStep, sample, tightest_mark

_FAINTEST = -4
"""Slack below this power of ten takes the colour of the paper."""


def slack_map(shown: DrawnStep) -> Chart:
    """Lemma C.2 or D.2 over all (v, q) that the run came near."""
    v, q = shown.quantity("v"), shown.quantity("q")
    across, up = np.linspace(*padded(-3, 3, v, share=0.04), 90), np.linspace(-1, 1, 61)
    lemma = lemma_c2 if shown.step.key == "lemma_c2" else lemma_d2
    left, right = lemma(across[None], up[:, None])
    powers = np.log10(np.maximum(right - left, 10.0**_FAINTEST))
    top = max(int(np.ceil(np.nanmax(powers))), 0)
    levels = range(_FAINTEST + 1, top + 1, 1 + (top - _FAINTEST) // 8)
    heat = {
        "type": "contour",
        "x": across,
        "y": up,
        "z": powers,
        "zmin": _FAINTEST,
        "zmax": top,
        "contours": {"start": _FAINTEST + 1, "end": top, "size": 1},
        "line": {"color": PAPER, "width": 0.7},
        "opacity": 0.6,
        "colorscale": [[0, PAPER], [1, GOLD]],
        "hoverinfo": "skip",
        "colorbar": {
            "title": {"text": "slack"},
            "tickvals": list(levels),
            "ticktext": [m.number(10.0**k) for k in levels],
            "thickness": 12,
            "outlinewidth": 0,
        },
    }
    at, n = sample(shown.curve(shown.step.checked)), shown.place.round - 1
    series = [heat, dots(v[at], q[at], shown.style, "this run's rounds", size=5)]
    x = Axis("evidence v", range=(across[0], across[-1]))
    y = Axis("the round's gradient q", range=(-1.04, 1.04))
    title = "Slack at every (v, q)"
    return chart(title, series, x, y, marks=[tightest_mark(shown, v[n], q[n])])


def figure_3(shown: DrawnStep) -> Chart:
    z = shown.quantity("evidence")
    z = z[sample(shown.curve(shown.step.checked))]
    reach = float(np.clip(np.abs(z).max(initial=0), 2.5, 4))
    grid = np.linspace(-reach, reach, 161)
    low, _, high = shown.styles
    series = [
        line(np.abs(grid) - 0.5, low, "|z| − ½", x=grid),
        line(grid * grid / 2, high, "z²/2", x=grid),
        line(h(grid), Style(PURPLE), "h(z)", x=grid, width=3),
        dots(z, h(z), shown.style, "this run's rounds", size=6),
    ]
    x, y = Axis("evidence z", range=(-reach, reach)), Axis("h(z)", range=(-0.7, reach + 0.3))
    return chart("The function h", series, x, y)


def potential(shown: DrawnStep) -> Chart:
    """The potential in a few rounds. It flattens as the scale grows, while G climbs it."""
    G, S_hat, beta = (shown.quantity(name) for name in ("G", "Ŝ", "alpha"))

    def psi(at: Floats, n: int | slice) -> Floats:
        z = at / S_hat[n]
        return beta[n] * excess(z / 2) if shown.step.key == "lemma_c3" else np.exp(h(z) / 2)

    path, grid = psi(G, slice(None)), np.linspace(*padded(G, -G / 2, share=0.15), 161)
    rounds = sorted({len(G) // 16, len(G) // 4, len(G) - 1})
    styles = (Style(FAINT), Style(MUTED, DOTTED), Style(PURPLE))[-len(rounds) :]
    series = [
        line(psi(grid, n), style, f"round {n + 1:,}", x=grid)
        for n, style in zip(rounds, styles, strict=True)
    ]
    at = sample(np.isfinite(path))
    series.append(dots(G[at], path[at], shown.style, "this run's rounds", size=4))
    marks = [Points(x=G[rounds], y=path[rounds], size=10, hollow=True)]
    y = Axis("potential ψ", range=padded(0, 1.3 * path))
    return chart("The potential", series, Axis("pull G"), y, marks=marks)


def conjugate(shown: DrawnStep) -> Chart:
    """Lemma C.1 or D.1 in the last round: the widest gap between a line and an exponential."""
    G, S_hat, alpha, u = (shown.quantity(name)[-1] for name in ("G", "Ŝ", "alpha", "u"))
    gamma, first = 2 * S_hat, shown.step.key == "lemma_c1"

    def f(at: Floats) -> Floats:
        values: Floats = alpha * (excess(at / gamma) if first else np.exp(np.abs(at / gamma)))
        return values

    worst = np.sign(u) * gamma * max(np.log(np.abs(u) * gamma / alpha + first), 0)
    places = np.array([worst, G])
    grid = np.linspace(*padded(places, -places / 4, share=0.2), 161)
    series = [
        line(u * grid, Style(MUTED, DOTTED), "Gu", x=grid),
        line(f(grid), Style(INK), "ψ" if first else "the floor", x=grid),
    ]
    gaps = zip(
        places, f(places), (PURPLE, shown.style.color), ("widest gap", "this run's G"), strict=True
    )
    marks: list[Mark] = []
    for (at, level, color, name), width in zip(gaps, (6, 3), strict=True):
        marks.append(Segments(x=at, y=level, x2=at, y2=u * at, color=color, width=width, name=name))
        marks.append(Points(x=at, y=[level, u * at], color=color, size=9))
    y = Axis("winnings", range=padded(u * grid, f(places)))
    return chart("In the last round", series, Axis("pull G"), y, marks=marks)
