"""/regret: its numbers, its comparators and what it says when a theorem does not apply."""

import numpy as np
import pytest

import olviz
from olviz import registry
from olviz.kit.context import Unsuitable
from olviz.kit.page import page_at
from olviz.player.encoding import encode
from olviz.player.markup import number
from olviz.views.regret.comparison import COMPARATORS
from tests.conftest import ROOT
from tests.views.arithmetic import found
from tests.views.scenes import Frame, check_scene, panels, show
from tests.visit.walker import Walker

PLANE = "/regret?stream=binary&features=2&rounds=200&noise=1&learners=scinol2,ogd"
THREE = "/regret?learners=nnpa,scinol2,ogd"
PICTURES = [tab.name for tab in page_at("regret").tabs]


def picture(scene):
    return next(panel for panel in panels(scene.stage) if panel.name == "picture")


def curves(scene):
    return {mark.name: mark for mark in picture(scene).marks if mark.name}


def knobs(walker):
    return [knob.key for knob in walker.reply.scene.knobs]


def test_it_opens_on_one_learner_and_buttons_add_more_with_their_knobs():
    walker = Walker("/regret?rounds=50")
    assert (list(curves(walker.reply.scene)), knobs(walker)) == (
        ["the gap", "bound", "NN-PA"],
        ["nnpa.C"],
    )
    assert 'value="nnpa,ogd">Add OGD' in walker.reply.scene.buttons
    walker.press("learners", "nnpa,ogd")
    assert (walker.view.learners[1].eta, knobs(walker)) == (0.01, ["nnpa.C", "ogd.eta"])
    lines = curves(walker.reply.scene)
    assert (lines["OGD"].dash, lines["OGD's bound"].dash != "solid") == ("solid", True)
    assert (lines["OGD"].value, lines["bound"].value) == ("ogd_regret", "bound")
    assert 'value="ogd">Only OGD' in walker.press("focus", "ogd").reply.scene.buttons
    assert knobs(walker.press("learners", "ogd")) == ["ogd.eta"]


def test_a_learner_that_is_left_out_has_no_knob_and_no_button():
    assert knobs(Walker("/regret?stream=signed&rounds=20&learners=nnpa,ogd")) == ["ogd.eta"]
    assert knobs(Walker(f"{THREE}&stream=signed&rounds=20"))[0] == "scinol2.epsilon"
    assert "NN-PA" not in show("/regret?stream=signed&rounds=20&learners=ogd").scene.buttons


@pytest.mark.parametrize(
    ("link", "title"),
    [
        ("", "the best u in hindsight (u is never negative)"),
        ("learners=nnpa,ogd", "the best u in hindsight (u is never negative), with tube ε = 0"),
        ("learners=ogd", "the best u in hindsight"),
        ("learners=ogd&comparator=zero", "u = 0"),
        ("learners=ogd&features=2&comparator=typed&u=0,0", "your u"),
        ("learners=ogd&comparator=hardest", "the hardest u found for OGD"),
        ("learners=ogd&stream=binary&noise=0", "a u fitted with a ridge"),
        ("learners=ogd&stream=binary&loss=linear", "the best u of length 1"),
    ],
)
def test_the_picture_says_which_u_it_is(link, title):
    assert picture(show(f"/regret?rounds=30&{link}").scene).title == f"Regret against {title}"


@pytest.mark.parametrize(
    ("learner", "drawn"),
    [("scinol2", True), ("ogd&ogd.decay=1", True), ("ogd", False), ("nnpa", False)],
)
def test_the_square_root_is_drawn_beside_a_bound_that_grows_like_it(learner, drawn):
    shown = show(f"/regret?rounds=200&learners={learner}")
    first = picture(shown.scene).marks[0]
    assert (np.ndim(first.x) == 1) == drawn
    if drawn:
        assert first.y == pytest.approx(shown.runs[0].bound[-1] * np.sqrt(first.x / 200))


def test_a_runaway_flattens_no_picture():
    link = "/regret?stream=wine&learners=scinol1,scinol2,adagrad,kt&picture="
    for name in ("regret", "average", "loglog"):
        assert picture(show(link + name).scene).y.high < 1e12


def test_beside_gradient_learners_nnpa_pays_the_same_loss_against_the_same_u():
    shown = show(f"{THREE}&rounds=100")
    stream, frame = shown.runs[0].trace.stream, Frame(shown.scene)
    u = shown.runs[0].comparator
    assert u.min() >= 0
    for report in shown.runs:
        paid = np.abs(report.trace.predictions - stream.y) - np.abs(stream.X @ u - stream.y)
        assert frame[f"{report.trace.learner.key}_regret"] == pytest.approx(paid.sum())
    assert "the tube of NN-PA-I is ε = 0." in frame.text
    assert "less that of the best u in hindsight" in frame.text


def test_nnpa_and_pa_share_the_first_tube():
    shown = show("/regret?rounds=50&learners=nnpa,pa&nnpa.epsilon=0.2&pa.epsilon=0.5")
    assert [report.trace.tube for report in shown.runs] == [0.2, 0.2]
    assert "the tube of NN-PA-I and PA-I is ε = 0.2" in Frame(shown.scene).text


@pytest.mark.parametrize("key", ["nnpa", "scinol1", "scinol2", "ogd", "adagrad", "kt"])
def test_the_two_terms_on_screen_add_up_to_the_bound(key):
    shown = show(f"/regret?rounds=60&features=3&learners={key}&picture=features&panels=all")
    report = shown.runs[0]
    for at in (1, 7, 60):
        frame = Frame(shown.scene, at)
        first, second, total = found("=#+#=#", "".join(frame.text.split()))
        assert first + second == pytest.approx(total, rel=1e-12)
        assert total == pytest.approx(report.bound[at - 1], rel=0.005)
        assert frame["features"].sum() == pytest.approx(report.bound[at - 1])
    terms = [term.sum() for term in report.theorem.terms(report.comparator).values()]
    assert [first, second] == pytest.approx(terms, abs=0.005 * total)
    paid, regret = report.trace.losses.cumsum(), report.regret
    curves = (paid, regret / 60, regret, report.linearised, report.bound)
    row = " ".join("none" if curve is None else number(curve[-1], 6) for curve in curves)
    assert f"{report.trace.learner.label} {row}" in frame.text


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("learners=kt&rescale=1:50", "✗ not so: every gradient gx lies from −1 to 1"),
        ("learners=nnpa&features=2&comparator=typed&u=1,-0.5", "✗ not so: u is never negative"),
        ("learners=nnpa&nnpa.variant=II", "no regret bound for NN-PA-II"),
    ],
)
def test_where_no_theorem_applies_it_says_why_and_draws_no_bound(link, words):
    scene = show(f"/regret?rounds=30&{link}").scene
    assert words in Frame(scene).text
    assert not any("bound" in name for name in curves(scene))
    assert (
        "no bound to map" in Frame(show(f"/regret?rounds=30&{link}&picture=map").scene).text
        or "typed" in link
    )


def test_each_comparator_is_what_its_name_says():
    frames = {c: show(f"{PLANE}&comparator={c}&u=1,-3") for c in COMPARATORS}
    u = {c: shown.runs[0].comparator.tolist() for c, shown in frames.items()}
    assert (u["zero"], u["true"], u["typed"]) == ([0, 0], [2, -2], [1, -3])
    last = {c: Frame(shown.scene) for c, shown in frames.items()}
    assert max(last, key=lambda c: last[c]["regret"]) == "best"
    assert max(last, key=lambda c: last[c]["regret"] - last[c]["bound"]) == "hardest"


@pytest.mark.parametrize(
    "link",
    [
        "comparator=typed&u=1,2,3",
        "stream=drift&comparator=true",
        "learners=adam&comparator=hardest",
    ],
)
def test_a_comparator_that_cannot_be_had_gives_way_to_the_best(link):
    (notice,) = show(f"/regret?rounds=30&{link}").notices
    assert notice.endswith("Using the best in hindsight.")


def test_separable_classes_are_explained():
    text = Frame(show(PLANE.replace("noise=1", "noise=0") + "&panels=all").scene).text
    assert "The classes are separable, at least in part, so no u is best." in text
    assert "none are best" in text


def test_a_click_on_the_map_moves_two_weights_and_keeps_the_rest():
    walker = Walker("/regret?rounds=50&features=3&picture=map&comparator=true&across=3&up=1")
    clicked = walker.press("u", x=0.123456, y=2.0).view
    assert (clicked.comparator, clicked.u) == ("typed", (2.0, 0.6, 0.1235))


@pytest.mark.parametrize("name", PICTURES)
@pytest.mark.parametrize(
    "stream",
    ["binary&features=1", "multiclass&features=2", "signed&scatter=250", "signed&rounds=1"],
)
def test_every_picture_on_awkward_streams(name, stream):
    link = f"/regret?rounds=20&learners=scinol2,ogd,adam&picture={name}&stream={stream}"
    shown = show(f"{link}&panels=all")
    check_scene(shown.scene, explained=bool(shown.notices))


def test_another_tab_keeps_the_round():
    assert Walker("/regret?rounds=30&frame=7").set(picture="features").place["frame"] == 7


def test_the_references_grow_like_the_root_and_like_t():
    lines = picture(show("/regret?rounds=100&picture=loglog").scene).marks[0]
    assert lines.y2 / lines.y == pytest.approx([10, 100])


def test_one_learner_that_cannot_run_or_diverges_leaves_the_others():
    shown = show(f"{THREE}&stream=signed&rounds=30&rescale=1:1e200&comparator=zero&focus=ogd")
    assert [notice.split()[:3] for notice in shown.notices] == [
        ["Left", "out:", "NN-PA"],
        ["OGD", "diverged", "in"],
    ]
    assert "OGD diverged" in Frame(shown.scene).headline
    assert np.isfinite(Frame(shown.scene)["scinol2_regret"])
    with pytest.raises(Unsuitable):
        show("/regret?stream=signed&learners=nnpa")


def test_a_long_stream_keeps_its_peaks_and_gives_any_round_exactly():
    shown = show("/regret?rounds=120000&features=20&comparator=true&learners=scinol2&frame=77777")
    report, frame = shown.runs[0], Frame(shown.scene, 77_777)
    assert len(encode(shown.scene)) < 3e6
    assert (frame["regret"], frame["bound"]) == (report.regret[77_776], report.bound[77_776])
    assert frame["sum"] == pytest.approx(frame["bound"], rel=0.005)
    assert curves(shown.scene)["ScInOL₂"].y.max() == report.regret.max()


def test_a_students_learner_has_its_own_bound(own_learners):
    for name in PICTURES:
        shown = show(
            f"{PLANE.replace('scinol2', 'ball')}&comparator=hardest&picture={name}&panels=all"
        )
        check_scene(shown.scene)
    trace, u = shown.runs[0].trace, shown.runs[0].comparator
    claimed = trace.learner.bound(u, trace.stream.X, trace.gradients)[-1]
    assert Frame(shown.scene)["bound"] == claimed
    assert "Ball descent's own bound" in Frame(shown.scene).text
    others = (olviz.regret(trace, v) for v in np.random.default_rng(0).normal(0, 2, (50, 2)))
    assert shown.runs[0].regret[-1] - claimed >= max(r.regret[-1] - r.bound[-1] for r in others)


def test_a_students_learner_sits_out_a_stream_that_would_take_it_minutes(own_learners):
    shown = show("/regret?rounds=100001&features=1&learners=ball,ogd&comparator=zero")
    assert [report.trace.learner.key for report in shown.runs] == ["ogd"]
    assert "100,000" in shown.notices[0]


@pytest.fixture
def own_learners():
    before = dict(registry.LEARNERS)
    registry.load_learners(ROOT / "examples" / "own_learner.py")
    yield
    registry.LEARNERS.clear()
    registry.LEARNERS.update(before)
