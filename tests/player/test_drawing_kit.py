"""The palette, learners' styles, and regret under its bound."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import olviz
from olviz.kit.drawing import style
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.drawing.spread import loss_axis
from olviz.player.assets import WEB
from olviz.registry import BUILT_IN, LEARNERS

LIGHT, DARK = (
    {f"var({name})": code for name, code in re.findall(r"(--ol-\w+): #(\w{6})", half)}
    for half in (WEB / "palette.css").read_text(encoding="utf-8").split("@media screen")
)


def students(monkeypatch, *keys):
    def update(self, state, x, y, g, t):
        state.w -= g * x

    kinds = [type(key.title(), (olviz.CustomLearner,), {"update": update}) for key in keys]
    for kind in kinds:
        monkeypatch.setitem(LEARNERS, kind.key, kind)
    return kinds


def linear_rgb(code):
    channels = np.array(list(bytes.fromhex(code))) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def contrast(*codes):
    """As WCAG 2 defines it."""
    darker, lighter = sorted(linear_rgb(code) @ [0.2126, 0.7152, 0.0722] for code in codes)
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_each_learner_has_a_legible_colour_that_nothing_else_has(palette, monkeypatch):
    kinds = [*BUILT_IN, *students(monkeypatch, "ann", "bo", "cy")]
    looks = [style.learner_style(kind()) for kind in kinds]
    assert {look.dash for look in looks} == {"solid"}
    others = {*style.HUES, style.INK, style.MUTED}
    codes = [palette[color] for color in (*(look.color for look in looks), *others)]
    for one, other in combinations(codes, 2):
        apart = np.subtract(list(bytes.fromhex(one)), list(bytes.fromhex(other)))
        assert np.linalg.norm(apart) > 30, (one, other)
    for code in codes:
        assert min(contrast(code, palette[back]) for back in (style.PAPER, style.WASH)) >= 4.5, code


def test_what_meets_in_the_search_differs_in_colour():
    colors = [style.THETA, style.PIVOT, style.SET_G, style.SET_L, style.SET_U, style.TUBE]
    colors += [case.color for case in style.CASE_STYLES[1:]]
    assert len(set(colors)) == 8
    assert set(colors) <= {*style.HUES, style.INK, style.MUTED}


def report_of(learner, rounds=60):
    return olviz.regret(olviz.run(learner, olviz.generate("nonnegative", rounds=rounds)))


def lines(sketch):
    return {mark.name: mark for mark in sketch.marks if mark.name}


def test_regret_is_solid_under_a_dashed_bound_and_the_shade_is_their_gap():
    report = report_of(olviz.NNPA())
    sketch = regret_chart("", report, "a")
    regret, bound = lines(sketch)["NN-PA"], lines(sketch)["bound"]
    assert (regret.dash, regret.value, regret.until) == ("solid", "aregret", "at")
    assert (bound.dash, bound.value, bound.until) == (style.BOUND_DASH, "abound", "at")
    np.testing.assert_array_equal([regret.y, bound.y], [report.regret, report.bound])
    (gap,) = (mark for mark in sketch.marks if getattr(mark, "filled", False))
    shoelace = abs(gap.x @ np.roll(gap.y, 1) - gap.y @ np.roll(gap.x, 1)) / 2
    between = report.bound - report.regret
    assert shoelace == pytest.approx((between[1:] + between[:-1]).sum() / 2)
    assert sketch.y.low < 0 < report.bound.max() < sketch.y.high


def test_several_learners_name_their_bounds_and_a_missing_bound_draws_nothing():
    report = replace(report_of(olviz.NNPA()), bound=None)
    sketch = regret_chart("", report, others=[report_of(olviz.ScInOL2())])
    assert list(lines(sketch)) == ["ScInOL₂'s bound", "ScInOL₂", "NN-PA-I"]
    assert not any(getattr(mark, "filled", False) for mark in sketch.marks)


@pytest.mark.parametrize(("factor", "bent"), [(2, False), (100, True), (1e305, True)])
def test_a_bound_that_would_flatten_the_regret_bends_the_axis(factor, bent):
    report = report_of(olviz.NNPA())
    y = regret_chart("", replace(report, bound=factor * np.abs(report.regret))).y
    assert bool(y.signed_log) == bent
    assert -np.inf < y.low < 0 < report.regret.max() < y.high < np.inf


def test_a_long_run_is_thinned_and_keeps_its_extremes():
    report = report_of(olviz.NNPA(), rounds=5_000)
    regret = lines(regret_chart("", report))["NN-PA"]
    assert len(regret.x) < 800
    assert (regret.x[-1], regret.y.min(), regret.y.max()) == (
        5_000,
        *np.sort(report.regret)[[0, -1]],
    )


def test_a_loss_axis_runs_from_under_the_least_loss_to_thrice_that_of_not_learning():
    axis = loss_axis("loss", [0.2, 0, 50, np.inf, np.nan], idle=0.7)
    assert (axis.log, axis.range) == (True, pytest.approx((0.17, 2.1)))
