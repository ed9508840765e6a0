"""The articles' worked numbers: each text is made from the library's result, and looked for."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from olviz import KT, NNPA, OGD, ScInOL1, ScInOL2, Stream, project, regret, run
from olviz.course.exercises.numbers import latex
from olviz.course.folders import BUILT_IN
from olviz.losses import LOSSES
from tests.course.prose import Page


def source(key):
    return " ".join((BUILT_IN / f"{key}.md").read_text("utf-8").split())


def absent(key, *texts):
    return [text for text in texts if text not in source(key)]


def test_the_short_game_and_its_bound():
    trace = run(OGD(eta=1), Stream([[1, 0], [1, 1], [0, 2]], [2, 3, 1]), loss="absolute")
    report, X = regret(trace, [2, 1]), trace.stream.X
    columns = (
        trace.stream.y,
        trace.predictions,
        trace.losses,
        X @ [2, 1],
        report.comparator_losses,
    )
    rows = [
        f"|${latex(x)}$|{'|'.join(map(latex, row))}|" for x, *row in zip(X, *columns, strict=True)
    ]
    total = f"${trace.losses.sum():g} - {report.comparator_losses.sum():g} = {report.regret[-1]:g}$"
    longest = regret(run(OGD(eta=1), Stream([[0, 2]] * 3, [99] * 3)), [2, 1]).bound[-1]
    assert absent("regret", *rows, total, f"$5/2 + 12/2 = {longest:g}$") == []


def test_the_round_of_ogd():
    x, after = np.array([-4.0, 2.0]), []
    g = LOSSES["logistic"].slope(x @ [1, 2], 1, 0, 0)
    for radius in (None, 2.5):
        rule = OGD(eta=2, radius=radius).rule(2)
        rule.w[:] = 1, 2
        rule.update(x, 1, g, 1)
        after.append(rule.w)
    v, w = after
    given = "Let $w = (1, 2)$, $x = (-4, 2)$ and $y = 1$"
    results = (
        f"e^0) = {g:g}$",
        f"2) = {latex(v)}$",
        rf"\|v\| = {np.hypot(*v):g}$",
        f"5 = {latex(w)}$",
    )
    assert absent("regret", given, *results) == []


def test_how_tight_the_bound_of_ogd_is():
    safest = Page("/descent?eta=0.112&frame=100")["regret"]
    assert absent("regret", f"a regret of ${safest:.3g}$, about a fifth") == []
    assert round(Page("/descent?topic=rate")["least"] / safest) == 5
    rule, moves = OGD(eta=0.3).rule(1), ["1:0.2", "1:0.6", "1:0.9"]
    for y in (0.2, 0.6, 0.9):
        rule.update(np.ones(1), y, np.sign(rule.w[0] - y), 1)
    for _ in range(11):  # as the caption says
        y = -1 if rule.w[0] > 1e-9 else 1
        rule.update(np.ones(1), y, -y, 1)
        moves.append(f"1:{y}")
    assert 0.9 < Page(f"/adversary?learner=ogd&ogd.eta=0.3&moves={','.join(moves)}")["share"] < 1


def test_the_pivot_search():
    found, rows = project([8, 2, 6, 3, 7, 2], [1, 2, 1, 1, 1, 1], 6, pivots=[2, 5, 3]), []
    for s in found.steps:
        G, L = (", ".join(str(j + 1) for j in members) or "none" for members in (s.G, s.L))
        sign, outcome = ("<", "accepted") if s.accepted else (r"\ge", "rejected")
        sums = f"${s.s + s.delta_s:g}$|{s.sigma + s.delta_sigma:g}"
        test = f"${s.theta:g} {sign} {found.search.ratios[0, s.k]:g}$"
        rows.append(f"|{s.k + 1}|{G}|{L}|{sums}|{test}|{outcome}|")
    ending = f"= {found.theta:g}$, and $w' = {latex(found.weights)}$"
    assert absent("nnpa", *rows, ending, latex(found.search.ratios[0])) == []


def test_the_rounds_of_nnpa_and_its_bound():
    """The first round leads to w = (1, 0), where the article starts."""
    stream = Stream([[1, 0], [1, 1], [1, 2], [1, 2]], [1.5, 6, 1, 1.5])
    trace = run(NNPA(C=2, epsilon=0.5), stream)
    w, guess, loss = trace.inspect([1, 2, 3])["w_after"], trace.predictions, trace.losses
    assert (
        absent(
            "nnpa",
            f"Let $w = {latex(w[0])}$, $x = (1, 1)$ and $y = 6$",
            rf"$\hat y = {guess[1]:g}$ is too low, and $\ell = {loss[1]:g}$",
            f"= {trace.record['kappa'][1]:g}$, and $w' = {latex(w[1])}$",
            rf"$\hat y = {guess[2]:g}$ is too high, $\ell = {loss[2]:g}$",
            f"= {trace.record['theta'][2]:g}$, which is under the cap. So $w' = {latex(w[2])}$",
            f"$5/4 + 40/2 = {regret(trace, [1, 2]).bound[-1]:g}$",
        )
        == []
    )
    run_below = Page("/regret?learners=nnpa&nnpa.C=0.016&rounds=300")
    assert 0.5 < run_below["regret"] / run_below["bound"] < 0.6


def test_the_tosses():
    state = run(KT(), Stream([[1]] * 3, [1, 1, -1]), loss="linear").inspect([2, 3])
    (before, after), bet = state["wealth_after"].ravel(), state["w"][1, 0]
    text = f"wealth is ${before:g}$. Toss 3 has the share $2/3$, so $w = {bet:g}$, and tails leaves"
    assert absent("scinol", f"{text} ${after:g}$") == []


def test_the_rounds_of_scinol():
    """Nine rounds with x = 1 lead to M = 1, G = 3 and S² = 9."""
    stream = Stream([[1]] * 9 + [[4]], [99, -99] * 3 + [99] * 3 + [2])
    epsilon = 2 / run(ScInOL2(), stream).inspect([10])["eta"].item()
    first, second = (
        {name: value.item() for name, value in run(learner, stream).inspect([10]).items()}
        for learner in (ScInOL1(), ScInOL2(epsilon=epsilon))
    )
    assert (
        absent(
            "scinol",
            f"$G = {second['G']:g}$, $S^2 = {second['S'] ** 2:g}$ and $\\eta = {second['eta']:g}$",
            f"1. $M = {second['M']:g}$",
            f"= {second['r']:g}$ and $\\theta = 3/5 = {second['theta']:g}$",
            f"2/10 = {second['w']:g}$. 4. $\\hat y = {4 * second['w']:g}$",
            f"= {second['G_after']:g}$ and $S^2 = 9 + 16 = {second['S_after'] ** 2:g}$",
            f"0.12 = {second['eta_after']:g}$",
            f"25/160) = {first['beta']:g}$",
            f"\\approx {first['w']:.3g}$. So $\\hat y \\approx {4 * first['w']:.3g}$",
        )
        == []
    )


def test_the_bounds_of_scinol_and_their_growth():
    X = [[1], [3], *[[(6 / 8) ** 0.5]] * 8]  # Ŝ² = 16 + 9
    for learner, form in ((ScInOL1(), ".2f"), (ScInOL2(), "g")):
        trace = run(learner, Stream(X, [99, -99] * 5))
        budget, bound = (regret(trace, [u]).bound[-1] for u in (0, 1))
        assert absent("scinol", f"${bound - budget:.2f} + {budget:{form}} = {bound:.2f}$") == []
    for T in (250, 1000, 4000):
        page = Page(f"/scinol?rounds={T}")
        row = f"|${T}$|${T**0.5:.1f}$|${page['bbound']:.0f}$|${page['bregret']:.1f}$|"
        assert absent("scinol", row) == []
        assert round(page["bbound"] / page["bregret"], -1) in (20, 30)
    assert round(Page("/adversary?learner=scinol2&moves=alternate:10000")["share"], 2) == 0.9


@pytest.mark.parametrize("key", ["regret", "nnpa", "scinol"])
def test_a_caption_names_only_the_knob_of_its_link_and_no_side(key):
    for caption, query in re.findall(r"!\[(.*?)\]\(/\w+\?([^ )]*)", source(key)):
        assert not re.search(r"\b(left|right|slider)\b", caption)
        assert ("**Drag" in caption) <= (dict(parse_qsl(query))["knobs"] != "none"), caption
