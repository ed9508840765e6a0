"""/descent: its numbers against runs made apart from the page, and its sentences against those."""

import random
from decimal import Decimal

import numpy as np
import pytest

import olviz
from olviz.kit.context import Context
from olviz.kit.drawing.sums import rounded_sum
from olviz.player.markup import number
from olviz.player.picking import named_panels
from olviz.views.descent.mistakes import with_margin
from tests.views.arithmetic import found
from tests.views.scenes import Frame, check_scene, show, view_of
from tests.visit.walker import Walker

SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 30))]


def random_query(seed):
    draw = random.Random(seed)
    stream, losses = draw.choice(
        [("binary", ["logistic", "hinge", "squared"]), ("signed", ["absolute", "squared"])]
    )
    d = draw.choice([1, 2, 5])
    u = draw.choice([[], [0] * d, [round(draw.uniform(-2, 2), 1) for _ in range(d)]])
    return (
        f"stream={stream}&loss={draw.choice(losses)}&features={d}&rounds=20&seed={seed}"
        f"&eta={10 ** draw.uniform(-4, 2):.3g}&decay={draw.randint(0, 1)}&u={','.join(map(str, u))}"
        f"&radius={draw.choice([0.5, 3, 40])}&rescale=1:{draw.choice([1e-3, 1, 50])}"
    )


def panel(scene, name):
    return next(one for one in named_panels(scene.stage, *scene.more) if one.name == name)


def test_a_round_is_a_step_against_the_gradient_and_a_projection():
    data = show("/descent?eta=4").scene.data
    w, x, y = data["w"], data["x"], data["y"]
    free = w + 4 * (y / (1 + np.exp(y * (w * x).sum(axis=1))))[:, None] * x
    assert data["free"] == pytest.approx(free)
    lengths = np.linalg.norm(free, axis=1, keepdims=True)
    assert data["w_after"] == pytest.approx(free / np.maximum(lengths / 3, 1))
    assert data["projected"].tolist() == (lengths[:, 0] > 3).tolist()
    assert data["projected"].any()


def test_the_headline_has_the_library_s_regret_and_bound():
    stream = view_of("/descent?rounds=50").stream.load(Context())
    report = olviz.regret(olviz.run(olviz.OGD(eta=1, radius=3), stream))
    said = (
        f"Its regret is {number(report.regret[29])}, under a bound of {number(report.bound[29])}."
    )
    assert Frame(show("/descent?rounds=50").scene, 30).headline.endswith(said)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_round_and_its_inequality_say(seed):
    shown = show(f"/descent?{random_query(seed)}")
    report, trace = shown.runs[0], shown.runs[0].trace
    W = np.array([*map(trace.weights_at, range(1, 21)), trace.final_weights])
    distances = ((W - report.comparator) ** 2).sum(axis=1)
    for t in (1, 2, 7, 20):
        headline, inside = Frame(shown.scene, t).headline, Frame(shown.scene, t, 1)
        regret, bound = found("regret is #, under a bound of #", headline)
        assert regret <= bound
        assert ("stays" in headline) == (trace.gradients[t - 1] == 0)
        if "returns to the ball" in headline:
            assert np.linalg.norm(W[t]) == pytest.approx(trace.learner.radius)

        was, now, sign = distances[t - 1], distances[t], "−" if inside["towards"] else "+"
        assert inside.headline.endswith(f"from {number(was)} to {number(now)}.")
        numbers = found(f"# ≤ # {sign} # + # = #", inside.text)
        left, first, middle, last, total = (Decimal(repr(one)) for one in numbers)
        assert left <= first + (-middle if sign == "−" else middle) + last == total
        near = 0.006 * max(numbers)
        assert numbers[:2] == pytest.approx([now, was], abs=near)
        assert inside["projected"] or numbers[-1] == pytest.approx(now, abs=near)


def test_the_inequality_in_symbols_and_in_the_default_s_numbers():
    text = Frame(show("/descent").scene, 7, 1).text
    assert "2.155 ≤ 6.459 − 6.551 + 2.247 = 2.155" in text
    assert "‖w′−u‖^(2)≤‖w−u‖^(2)−2ηgx⋅(w−u)+η^(2)‖gx‖^(2)" in text.replace(" ", "")


def test_a_step_too_long_for_floats_still_has_its_true_distances():
    frame = Frame(show("/descent?eta=1e300&u=0,0").scene, 1, 1)
    assert frame.headline == "In this step the squared distance to u goes from 0 to 9."
    assert "the terms are too large for floats" in frame.text


def test_rounded_terms_add_up_and_stay_within_two_last_digits():
    draw = np.random.default_rng(0)
    terms = draw.normal(size=(3, 2000)) * 10 ** draw.uniform(-9, 9, 2000)
    rounded = rounded_sum(*terms)
    counts = np.round(rounded.terms / rounded.unit).sum(axis=0)
    assert (counts == np.round(rounded.total / rounded.unit)).all()
    assert (abs(rounded.terms - terms) <= 2 * rounded.unit).all()
    assert (abs(rounded.total - terms.sum(axis=0)) <= 0.501 * rounded.unit).all()


@pytest.mark.parametrize("place", [(0, 0), (-2, 2), (40, 1)])
def test_the_inequality_and_the_bound_hold_wherever_u_is_dragged(place):
    walker = Walker("/descent?eta=4").press("drag", x=place[0], y=place[1])
    data, u = show(walker.link).scene.data, walker.view.u
    assert np.hypot(*u) <= 3.001
    assert data["now"] == pytest.approx(((data["w_after"] - u) ** 2).sum(axis=1), abs=0.01)
    most, inside = data["rounded"][:, -1], ~data["projected"]
    assert data["now"][inside] == pytest.approx(most[inside], abs=0.051)
    assert (data["now"] <= most + 0.051).all()
    assert (data["regret"] <= data["bound"]).all()
    assert walker.press("u").view.u == ()


@pytest.mark.parametrize("stream", ["stream=binary", "stream=multiclass&features=2"])
def test_the_whole_proof_is_of_the_same_run_and_the_same_u(stream):
    walker = Walker(f"/descent?{stream}&rounds=30&eta=2&decay=1&u=9,-1&loss=hinge")
    (here,) = show(walker.link).runs
    (there,) = show(walker.press("proof").link).runs
    assert (walker.address, walker.alerts) == ("proofs", [])
    assert there.trace.learner == olviz.OGD(eta=2, decay=True, radius=3)
    assert there.regret == pytest.approx(here.regret)


def test_every_round_counts_towards_the_best_u():
    link = "/descent?stream=typed&rows=1,1;1,-1&recast=binary&passes=60000&eta=0.1&frame=120000"
    assert "Its regret is 1,529," in Frame(show(link).scene, 120_000).headline


def test_the_homework_s_link_shows_its_numbers():
    link = "/descent?frame=1&stream=typed&rows=3,4,9&eta=1&radius=1&panels=all"
    assert "new w 1 0 9 −1 (3, 4) 5 (0.6, 0.8)" in " ".join(Frame(show(link).scene).text.split())


def test_the_worst_case_holds_still_and_the_safest_rate_falls_like_one_over_root_t():
    slow, fast = (show(f"/descent?topic=rate&eta={eta}").scene for eta in (0.01, 10))
    data, rates = slow.data, panel(slow, "trade").marks[1].x
    assert (data["worst"] == fast.data["worst"]).all()
    assert data["safest"][24] == pytest.approx(2 * data["safest"][99])
    assert data["least"][-1] == pytest.approx(data["worst"][-1].min(), rel=0.02)
    assert fast.data["real_regret"][:, np.argmin(abs(rates - 10))] == pytest.approx(
        fast.data["regret"]
    )


@pytest.mark.parametrize(
    "query",
    [
        "stream=diabetes&loss=squared&eta=0.000342",
        *map(random_query, range(4)),
        *(pytest.param(random_query(seed), marks=pytest.mark.sweep) for seed in range(4, 30)),
    ],
)
def test_no_rate_exceeds_its_worst_case_and_the_safest_keeps_its_promise(query):
    scene = show(f"/descent?topic=rate&{query}").scene
    assert (scene.data["real_regret"] <= scene.data["worst"] * (1 + 1e-9)).all()
    frame = Frame(scene)
    if frame.headline.startswith("With u = 0, a smaller rate always has a smaller bound."):
        assert (np.diff(frame["worst"]) > 0).all()
        return
    safest, promised = found("safest rate is #, with a bound of #", frame.headline)
    assert promised <= frame["worst"].min() * 1.005
    assert show(f"/descent?{query}&eta={safest}").runs[0].regret[-1] <= promised


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("u=0,0", "With u = 0, a smaller rate always has a smaller bound. At your rate of 1,"),
        ("stream=typed&rows=0,1", "Every x is 0, so no rate moves the weights."),
        ("rescale=1:1e200", "The bound is beyond the range of floats."),
    ],
)
def test_where_no_rate_is_safest(query, sentence):
    assert Frame(show(f"/descent?topic=rate&{query}").scene).headline.startswith(sentence)


def test_the_leader_flips_between_the_ends():
    scene = show("/descent?topic=leader").scene
    assert scene.data["ftl_w"][1:].tolist() == [1, -1] * 49 + [1]
    assert (scene.data["ftl"][-1], scene.data["ogd"][-1]) == pytest.approx((99.5, 13.330189))
    assert Frame(scene).headline.endswith("has regret 99.5. Taking small steps has 13.33.")


@pytest.mark.parametrize("margin", [0.02, 0.15, 0.8])
def test_the_margin_is_the_one_asked_for_and_mistakes_stay_under_their_bound(margin):
    stream = with_margin(margin, ())
    assert (stream.y * (stream.X @ [0.6, 0.8])).min() == pytest.approx(margin)
    for rule, learner in (("perceptron", olviz.Perceptron()), ("pa", olviz.PA(C=100))):
        scene = show(f"/descent?topic=mistakes&margin={margin}&rule={rule}").scene
        assert (scene.data["mistakes"] <= scene.data["bound"] + 1e-9).all()
        assert scene.data["bound"][-1] <= 1 / margin**2 + 1e-6
        wrong = stream.y * olviz.run(learner, stream, loss="hinge").predictions <= 0
        for t in (1, 4, 80):
            said = f"is {'wrong' if wrong[t - 1] else 'right'}. Mistakes so far: {wrong[:t].sum()},"
            assert said in Frame(scene, t).headline


def test_three_rules_step_from_the_same_weights():
    data, stream = show("/descent?topic=mistakes").scene.data, with_margin(0.15, ())
    w, yx = data["w"], stream.y[:, None] * stream.X
    margin = (w * yx).sum(axis=1, keepdims=True)
    assert data["perceptron"] == pytest.approx(w + (margin <= 0) * yx)
    assert data["ogd"] == pytest.approx(w + 0.4 * (margin < 1) * yx)
    assert (data["pa"] * yx).sum(axis=1) == pytest.approx(np.maximum(margin[:, 0], 1))


def test_a_click_adds_a_point_of_either_class():
    walker = Walker("/descent?topic=mistakes&paint=-1")
    before, stream = walker.view, show(walker.press("add", x=0.5, y=0.61).link).runs[0].trace.stream
    assert (stream.X[-1].tolist(), stream.y[-1], walker.place["frame"]) == ([0.5, 0.61], -1, 81)
    assert walker.press("undo").view == before


def test_a_wide_stream_is_learnt_whole():
    shown = show("/descent?stream=signed&features=5&across=4&up=2")
    check_scene(shown.scene)
    assert "(2 of 5 drawn)" in Frame(shown.scene).text
    assert (shown.scene.data["w"][9] == shown.runs[0].trace.weights_at(10)[[3, 1]]).all()


def test_stored_links_keep_the_settings_of_every_tab():
    link = "/descent?topic=leader&eta=2&u=1,0&margin=0.3&rule=pa&stream=binary&rounds=40"
    walker = Walker(link)
    assert walker.reply.notices == []
    assert walker.set(topic="mistakes").view.margin == 0.3
    view = walker.set(topic="rate").view
    assert (view.eta, view.u, view.stream.rounds) == (2, (1, 0), 40)


def test_a_round_whose_x_is_0_takes_no_step():
    scene = show("/descent?stream=typed&rows=1,1,2;0,0,5&loss=absolute").scene
    assert "steps" in Frame(scene, 1).headline
    assert "stays, as the loss is flat" in Frame(scene, 2).headline


def test_a_u_outside_the_ball_is_said_to_be_moved():
    outside, inside = (show(f"/descent?radius=3&u={u}").notices for u in ("30,40", "1,2"))
    assert list(outside) == ["Your u is outside the ball. Using the nearest point of the ball."]
    assert list(inside) == []


def test_a_point_too_far_out_is_refused():
    walker = Walker("/descent?topic=mistakes").press("add", x=2.5, y=0)
    assert walker.alerts[0].startswith("That is too far out. Pick a place with both features")
    assert walker.view.points == ()


def test_a_lesson_can_set_a_goal_on_the_round_s_loss():
    scene = show("/descent?stream=typed&rows=1,1,2;0,0,5&loss=absolute").scene
    assert scene.data["loss"].tolist() == [2, 5]  # w starts at 0, and then x is 0
