"""/adversary: the game, its opponents and its score."""

import csv
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olviz
from olviz import registry
from olviz.experiments.game import MOST_ROUNDS, OpponentRounds, Round
from olviz.experiments.opponents import OPPONENTS
from olviz.kit.context import Context, Unsuitable
from olviz.kit.link import read_params
from olviz.kit.location import link_to
from olviz.kit.view import Event
from olviz.theory.verdict import BROKEN, EMPTY
from olviz.views.adversary.play import Adversary
from olviz.visit.visit import Visit
from tests.conftest import ROOT
from tests.views.scenes import Frame, check_scene, show, view_of
from tests.visit.walker import Walker

BOUNDED = ["nnpa", "scinol1", "scinol2", "ogd", "adagrad", "kt"]
SWEEP = pytest.mark.sweep
BOASTER = """
import numpy as np, olviz

class Boaster(olviz.CustomLearner):
    def update(self, state, x, y, g, t):
        state.w -= g * x

    def bound(self, u, X, g):
        return np.full(len(X), u @ u / 2 + 1)
"""


def act(view, name, **event):
    return view.act(Event(name=name, **event), Context()).view


def last(link):
    return Frame(show(link).scene)


@pytest.fixture
def load():
    before = dict(registry.LEARNERS)
    yield registry.load_learners
    registry.LEARNERS.clear()
    registry.LEARNERS.update(before)


def test_alternating_brings_scinol2_to_0_903_of_its_bound():
    frame = last("/adversary?learner=scinol2&moves=alternate:10000")
    assert (frame.at, round(frame["share"], 3)) == (10_000, 0.903)
    assert frame["u"] == pytest.approx(0, abs=1e-5)


def test_growing_features_bring_scinol2_closer_still():
    assert round(last("/adversary?learner=scinol2&moves=grow:1000")["share"], 3) == 0.997


def test_a_constant_push_makes_ogd_meet_its_bound_without_breaking_it():
    scene = show("/adversary?learner=ogd&moves=push:1000").scene
    frame = Frame(scene)
    assert frame["share"] == pytest.approx(1, abs=1e-9)
    assert frame["u"] == pytest.approx(0.1 * 1_000, rel=1e-4)
    assert scene.data["share"].min() > 0.99
    assert BROKEN not in scene.data["verdict"]


def test_the_ambush_bankrupts_kt_by_breaking_its_assumption():
    shown = show("/adversary?learner=kt&moves=ambush:20")
    before, after = Frame(shown.scene, 9), Frame(shown.scene, 10)
    wealth = np.prod([1 + (t - 1) / t for t in range(1, 10)])
    held = shown.runs[0].trace.inspect([9, 10])["wealth_after"][:, 0]
    assert held == pytest.approx([wealth, wealth * (1 - 3 * 0.9)])
    assert before["regret"] <= before["bound"]
    assert np.isnan(after["bound"])
    assert after["regret"] > shown.runs[0].theorem.bound([after["u"]])[9]
    assert "in round 10 the largest |gx| was 3" in after.headline
    assert ("bankrupt" in before.headline, "bankrupt" in after.headline) == (False, True)


def test_the_ambush_also_works_late_in_a_game():
    assert last("/adversary?learner=kt&moves=alternate:200,ambush:10")["bankrupt"]


@pytest.mark.parametrize("key", BOUNDED)
@pytest.mark.parametrize("opponent", OPPONENTS)
def test_no_opponent_breaks_a_theorem(key, opponent):
    scene = show(f"/adversary?learner={key}&moves={opponent}:12").scene
    assert BROKEN not in scene.data["verdict"]
    assert np.isfinite(scene.data["share"][0])


NUMBERS = st.floats(-3, 3) | st.sampled_from([0.0, 1.0, 1e-9, 1e9])


@settings(max_examples=30)
@given(st.sampled_from(BOUNDED), st.sampled_from(["absolute", "hinge", "logistic"]),
       st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=5))  # fmt: skip
def test_no_player_breaks_a_theorem(key, loss, moves):
    moves = np.abs(moves).tolist() if key == "nnpa" else moves
    view = Adversary(learner=(registry.LEARNERS[key](),), loss=loss, moves=moves)
    scene = view.compute(Context()).scene
    check_scene(scene)
    assert BROKEN not in scene.data["verdict"]


def test_each_round_is_scored_against_its_own_hardest_comparator():
    shown = show("/adversary?moves=1:2,2:-1,0.5:3,-1:0.2,1:-2")
    trace, half = shown.runs[0].trace, np.geomspace(1e-4, 10, 200)
    reports = [olviz.regret(trace, [u]) for u in (*half, *-half)]
    hardest = np.max([report.regret - report.bound for report in reports], axis=0)
    found = shown.scene.data["regret"] - shown.scene.data["bound"]
    assert (found >= hardest).all()
    assert found == pytest.approx(hardest, abs=1e-3)


def test_an_opponent_sees_what_a_session_would_predict():
    stream = (
        show("/adversary?learner=adagrad&moves=2:3,oppose:15,1:1,oppose:5").runs[0].trace.stream
    )
    session = olviz.Session(olviz.AdaGrad(), d=1)
    for t, (x, y) in enumerate(zip(stream.X, stream.y, strict=True), 1):
        assert t in (1, 17) or (y < 0) == (session.predict(x) > 0)
        session.learn(x, y)
    view = view_of("/adversary?learner=adagrad&moves=2:3,oppose:15,1:1,oppose:5&x=2")
    assert (
        f"predicts {session.predict([2]):.3g}".replace("-", "−")
        in Frame(view.compute(Context()).scene).text
    )


def test_a_bound_of_zero_gives_no_score():
    frame = last("/adversary?learner=ogd&moves=0:1")
    assert frame["verdict"] == EMPTY
    assert "there is no score yet" in frame.headline


def test_playing_by_clicks_buttons_and_opponents_and_undoing_it():
    new = act(Adversary(), "new")
    clicked = act(act(new, "board", x=0.503, y=9.0), "board", x=9.0, y=-1.26)
    typed = act(act(clicked, "x", value="−3"), "y", value="4")
    handed = act(typed, "opponent", value="lure")
    assert handed.moves == (Round(0.5, -1.3), Round(-3, 4), OpponentRounds("lure", 1_000))
    assert act(handed, "undo") == typed
    assert act(new, "undo") == Adversary()
    assert [view_of(link_to("adversary", **vars(view))) for view in (new, handed)] == [new, handed]
    check_scene(new.compute(Context()).scene)


@pytest.mark.parametrize("text", ["", "abc", "nan", "1e101", "<b>"])
def test_a_bad_number_is_refused(text):
    for name in "xy":
        with pytest.raises(olviz.InputError, match="must be a number"):
            act(Adversary(), name, value=text)


@pytest.mark.parametrize(
    "moves", ["1", "1:2:3", "cheat:5", "push:0", "push:1e9", "nan:1", "1:1," * 501]
)
def test_bad_moves_in_a_link_give_a_notice(moves):
    view, (problem,) = read_params(Adversary(), {"moves": moves})
    assert (view, problem.in_a_link[:20]) == (Adversary(), "The link gives moves")


def test_a_full_game_refuses_another_round():
    with pytest.raises(olviz.InputError, match="Undo"):
        act(Adversary(moves=[("push", MOST_ROUNDS)]), "y", value="1")


def test_nnpa_is_offered_a_way_out_of_a_game_with_negative_numbers():
    view = view_of("/adversary?learner=nnpa")
    with pytest.raises(Unsuitable) as caught:
        view.compute(Context())
    for _, changes in caught.value.choices:
        check_scene(view.changed(changes).compute(Context()).scene)


def test_a_game_is_a_stream_for_the_regret_page():
    view = view_of("/adversary?learner=ogd&ogd.eta=0.3&loss=hinge&moves=0.5:1,oppose:20")
    played = view.compute(Context())
    other = view_of(view.act(Event(name="export"), Context()))
    assert other.stream.load(Context()).digest == played.runs[0].trace.stream.digest
    assert Frame(other.compute(Context()).scene)["share"] == pytest.approx(
        Frame(played.scene)["share"]
    )
    for link in ("/regret?stream=game", "/regret?stream=game&game=moves%3Dnonsense"):
        with pytest.raises(olviz.InputError, match="game"):
            show(link)


def test_a_students_sound_bound_holds_and_a_wrong_one_is_broken(load, tmp_path):
    load(ROOT / "examples" / "own_learner.py")
    assert 0 < last("/adversary?learner=ball&moves=oppose:12")["share"] < 1
    (tmp_path / "boaster.py").write_text(BOASTER)
    load(tmp_path / "boaster.py")
    frame = last("/adversary?learner=boaster&moves=oppose:12")
    assert frame["share"] == pytest.approx(6)
    assert "you broke the bound" in frame.headline


def test_a_move_that_makes_a_students_learner_fail_can_be_taken_back(load, tmp_path):
    fragile = BOASTER.replace("state.w -= g * x", "state.w -= g * x * (1 // int(t != 7))")
    (tmp_path / "fragile.py").write_text(fragile)
    load(tmp_path / "fragile.py")
    view = view_of("/adversary?learner=boaster&moves=1:1,push:10")
    with pytest.raises(Unsuitable, match="round 7") as caught:
        view.compute(Context())
    back, new = (view.changed(changes) for _, changes in caught.value.choices)
    assert (back.moves, new.moves) == ((Round(1, 1),), ())
    check_scene(back.compute(Context()).scene)


def test_the_leader_can_be_beaten_and_descent_cannot():
    leader = Frame(show("/adversary?learner=ftl&loss=linear&moves=1:0.5,oppose:99").scene)
    assert (leader["regret"], leader["average"]) == pytest.approx((99.5, 0.995))
    descent = show("/adversary?learner=ogd&ogd.radius=1&loss=linear&moves=1:7,oppose:99")
    assert descent.scene.data["share"].max() <= 1 + 1e-9
    assert abs(descent.runs[0].trace.stream.y).max() == 1


def test_a_stored_game_against_pa_still_plays_the_absolute_loss():
    assert show("/adversary?learner=pa&loss=hinge").runs[0].trace.loss == "absolute"
    assert show("/adversary?learner=pa&labels=1").runs[0].trace.loss == "hinge"


def test_a_button_on_the_stage_sends_the_game_to_the_regret_page():
    walker = Walker("/adversary")
    assert 'data-action="export" value="">To Regret page' in walker.reply.scene.buttons
    assert (walker.press("export").address, walker.alerts) == ("regret", [])
    assert "export" not in show("/adversary?moves=").scene.buttons


@pytest.mark.parametrize(
    "key",
    ["scinol2", "ftl", *(pytest.param(key, marks=SWEEP) for key in ("adam", "nag", "perceptron"))],
)
def test_no_panel_is_missing_for_any_learner_or_after_a_new_game(key):
    names = "turn,board,score,regret,opponents,games,details"
    walker = Walker(f"/adversary?learner={key}&panels={names}")
    for _ in range(2):
        assert (walker.reply.notices, walker.reply.scene.picked) == ([], names.split(","))
        walker.press("new")


@pytest.mark.parametrize(
    "game", ["moves=1:2,2:-1,0.5:3,-1:0.2,1:-2", "learner=kt&moves=ambush:12", "learner=ftl"]
)
def test_the_table_gives_each_round_its_own_u_and_the_script_the_last(game, tmp_path, monkeypatch):
    link, visit, names = f"/adversary?{game}", Visit(), {}
    data = show(link).scene.data
    assert len(set(data["u"])) > 1
    rows = list(csv.DictReader(visit.download(link, "rounds.csv").decode("utf-8-sig").splitlines()))
    table = {name.split()[-1]: [float(row[name] or "nan") for row in rows] for name in rows[0]}
    (tmp_path / "stream.csv").write_bytes(visit.download(link, "stream.csv"))
    monkeypatch.chdir(tmp_path)
    exec(visit.download(link, "run.py").decode(), names)
    bounds = data["bound"][np.isfinite(data["bound"])]
    assert table["u"] == pytest.approx(data["u"])
    assert table["regret"] == pytest.approx(data["regret"])
    assert [b for b in table.get("bound", []) if np.isfinite(b)] == pytest.approx(bounds)
    assert names["report"].regret[-1] == pytest.approx(data["regret"][-1])


@pytest.mark.parametrize("seed", [0, 1, 2, *(pytest.param(n, marks=SWEEP) for n in range(3, 18))])
def test_each_verdict_is_true_of_that_round_s_u(seed):
    random = np.random.default_rng(seed)
    moves = ",".join(f"{x:.2f}:{y:.2f}" for x, y in random.uniform(0, 1, (8, 2)) * [1, 3])
    shown = show(f"/adversary?learner={random.choice(BOUNDED)}&moves={moves}")
    for t in range(1, 9):
        frame = Frame(shown.scene, t)
        report = olviz.regret(shown.runs[0].trace, [frame["u"]])
        regret, bound = report.regret[t - 1], report.bound[t - 1]
        assert ("is winning" in frame.headline) == (regret < -1e-12)
        if found := re.search(r"is ([\d.]+)% of its bound", frame.headline):
            assert float(found[1]) == pytest.approx(100 * regret / bound, abs=0.06)


def test_the_rules_promise_no_theorem_to_a_learner_that_has_none():
    bounded, free = (
        str(show(f"/adversary?learner={key}&moves=").scene.stage) for key in ("kt", "adam")
    )
    assert ("A theorem says" in bounded, "A theorem says" in free) == (True, False)
    assert "This learner has no bound" in free
