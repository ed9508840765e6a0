"""/projection: its numbers against the definitions, and what its controls do."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import olviz
from olviz.kit.context import Context, Unsuitable
from olviz.kit.view import Event
from olviz.views.projection.cost import DIMENSIONS, costs
from olviz.views.projection.examples import EXAMPLES
from olviz.views.projection.search import Search
from olviz.views.projection.update import Update
from tests.views.scenes import Frame, check_scene, panels, show, view_of
from tests.visit.walker import Walker

MISPRINT = "/projection?w=3,1&x=1,1&y=1&epsilon=0&variant=plain&pivots=1,2"
SIX = "/projection?w=5,4,3,2,1,0&x=1,1,1,1,1,1&y=3.5&epsilon=0&variant=plain"


def scene_of(view):
    return view.compute(Context(panels=["update"])).scene


def act(view, **event):
    return view.act(Event(**{"frame": view.targets()[1], **event}), Context())


def example(name):
    return Frame(scene_of(act(Update(), name="example", value=name).view))


def test_the_default_shows_three_different_landings():
    frame = Frame(show("/projection").scene)
    assert frame["exact"].tolist() == [1.25, 0]
    assert frame["approximate"].tolist() == [2, 0]
    assert frame["pa"].tolist() == [2, -0.5]
    assert frame["path_x"][1] == pytest.approx(3 - 1 / 1.5)
    assert frame["mu"].tolist() == [0, 1.75 * 1.5 - 1]


def test_sliding_y_passes_through_the_three_cases_without_the_server():
    scene = show("/projection").scene
    y = scene.data["y"]
    assert len(y) == scene.frames.count
    assert (np.diff(y) > 0).all()
    expected = np.select([y + 0.25 < 4.5, y - 0.25 > 4.5], [2, 1], 0)
    assert scene.data["case"].tolist() == expected.tolist()
    assert set(expected) == {0, 1, 2}
    assert scene.data["optimal"].all()


def test_the_misprint_draws_both_answers():
    scene = show(MISPRINT).scene
    frame = Frame(scene)
    assert (frame["theta"], frame["printed"], frame["w_printed"].tolist()) == (2, 1.5, [1.5, 0])
    assert "As printed" in frame.headline
    assert [Frame(scene, step=n)["k"] for n in (1, 2)] == [1, 2]
    assert "As printed" not in Frame(show(MISPRINT.replace("1,2", "2,1")).scene).text


def test_each_example_shows_what_its_name_says():
    assert example("Lemma 3")["skipped"]
    assert example("simplex")["w_after"] == pytest.approx(np.array([4, 16, 0, 10, 0, 0]) / 30)
    assert example("zero target")["w_after"].tolist() == [0, 0]
    assert example("ties")["steps"] < len(set(example("ties")["ratios"])) + 1
    assert example("the misprint")["misprinted"]
    for name in EXAMPLES:
        check_scene(example(name).scene)


entries = st.sampled_from([0, 0, 1e-9, 1e-3, 0.5, 1, 1, 2, 3, 1e4, 1e9])


@given(
    pairs=st.lists(st.tuples(entries, entries), min_size=1, max_size=5),
    y=entries,
    variant=st.sampled_from(["plain", "I", "II"]),
    solver=st.sampled_from(["pivot", "sort", "bisection"]),
    epsilon=st.sampled_from([0, 0.1]),
    pivots=st.lists(st.integers(1, 5), max_size=3),
)
def test_every_frame_meets_the_kkt_conditions(pairs, y, variant, solver, epsilon, pivots):
    w, x = zip(*pairs, strict=True)
    learner = olviz.NNPA(variant=variant, C=0.7, epsilon=epsilon, solver=solver)
    view = Update(w=w, x=x, y=y, learner=learner, pivots=pivots)
    scene = scene_of(view)
    for frame in (Frame(scene), Frame(scene, step=Frame(scene).steps)):
        assert (bool(frame.text), frame.undefined, frame["y"]) == (True, [], y)
    assert (scene.data["optimal"] != scene.data["infeasible"]).all()
    assert (scene.data["w_after"] >= 0).all()


@pytest.mark.parametrize("variant", ["plain", "I", "II"])
def test_the_approximate_update_fails_them_exactly_when_it_is_not_the_solution(variant):
    data = show(f"/projection?solver=approximate&variant={variant}").scene.data
    same = np.isclose(data["w_after"], data["exact"]).all(axis=1)
    assert data["optimal"].tolist() == same.tolist()
    assert not same.all()


def test_the_kkt_verdict_follows_the_conditions():
    verdicts = {
        "": "All the KKT conditions hold",
        "solver=approximate": "A KKT condition fails",
        "x=0,0&variant=plain": "With x = 0 no weights fit",
    }
    for query, verdict in verdicts.items():
        assert Frame(show(f"/projection?tab=kkt&{query}").scene).headline.startswith(verdict)


def test_the_examples_follow_each_other_and_come_round_again():
    walker, seen = Walker("/projection"), []
    for _ in range(len(EXAMPLES) + 1):
        seen += re.findall(r'data-action="example" value="(.+?)"', walker.reply.scene.buttons)
        walker.press("example", seen[-1])
    assert seen == [*EXAMPLES, "simplex"]


def test_clicked_pivots_go_into_the_link_in_order():
    walker = Walker(SIX)
    for step, index in enumerate([4, 0, 2], 1):
        walker.place["step"] = step
        walker.press("pivot", index=index)
        assert Frame(walker.reply.scene, walker.place["frame"], step)["k"] == index + 1
    assert "pivots=5,1,3" in walker.link
    assert act(walker.view, name="pivot", index=1, step=2).view.pivots == (5, 2)
    with pytest.raises(olviz.InputError, match="not in U"):
        act(walker.view, name="pivot", index=5, step=2)


def test_pivots_that_do_not_suit_a_target_give_way_and_are_mentioned_only_there():
    shown = show(SIX + "&pivots=5,6")
    assert list(shown.notices) == []
    assert "At this y, your pivot 6 is not used." in Frame(shown.scene).text
    data = shown.scene.data
    for y in (12, 20):  # pivot 5 is accepted, and so 6 is in U; no search
        assert "not used" not in Frame(shown.scene, data["y"].tolist().index(y) + 1).text
    np.testing.assert_allclose(data["w_after"].sum(axis=1), data["y"], atol=1e-12)


def test_only_two_weights_are_there_to_drag_and_more_show_their_numbers():
    assert "Drag" in Frame(show("/projection").scene).text
    scene = show(SIX).scene
    assert "drag" not in Frame(scene).text.lower()
    bars = next(panel for panel in scene.stage.panels if "ratios" in panel.name)
    assert (bars.when, {getattr(m, "text", 0) == "«w»" for m in bars.marks}) == ("", {True, False})
    assert "w 5 4 3 2 1 0" in Frame(show(f"{SIX}&tab=numbers").scene).text


def test_the_size_of_a_random_problem_stays_as_it_was_typed():
    walker = Walker("/projection?tab=search")
    for size in ("12", "2"):
        walker.press("random", fields={"size": size})
        assert f'name="size" value="{size}"' in walker.reply.scene.buttons


def test_the_target_is_a_knob_whose_place_outlasts_a_change_of_tab():
    walker = Walker("/projection?frame=61")
    for label in ("Search", "Numbers", "KKT", "Update"):
        scene = walker.click(label).reply.scene
        assert (scene.frames.knob, Frame(scene, walker.place["frame"])["y"]) == (True, 3)


def test_a_drag_keeps_the_target_that_was_slid_to():
    view = view_of(MISPRINT)
    y = view.targets()[0][40]
    go = act(view, name="w", x=2.013, y=-0.4, frame=41)
    assert (go.view.w, go.view.pivots) == ((2, 0), ())
    assert Frame(scene_of(go.view), go.frame)["y"] == y


def test_w_and_x_keep_one_length():
    assert Update().changed({"w": "1 2 3"}).x == (1, 1.5, 1)
    with pytest.raises(Unsuitable) as refusal:
        show("/projection?w=1,2,3")
    check_scene(scene_of(view_of("/projection?w=1,2,3").changed(refusal.value.choices[0][1])))


@pytest.mark.parametrize("solver", ["pivot", "sort", "bisection"])
def test_fifty_random_dimensions(solver):
    view = act(Search().changed({"solver": solver}), name="random", fields={"size": "50"}).view
    scene = scene_of(view)
    check_scene(scene)
    assert Frame(scene)["steps"] > 0
    assert len(view.w) == 50


@pytest.mark.parametrize(
    "query",
    [
        "w=1e150,1e-150&x=1e-150,1e150&y=0",
        "w=1e150,1e150&x=1e150,1e150&y=1e300",
        "w=1e-150,0&x=1e-150,0&y=1e-300&epsilon=0",
        "w=1e70,1e-70,1&x=1e-70,1e70,1&y=1&solver=bisection&variant=plain",
        "w=0,0&x=0,0&y=0&epsilon=0",
    ],
)
def test_extreme_problems_are_shown(query):
    check_scene(show(f"/projection?panels=all&{query}").scene)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("w=1,1&x=1e-150,0&y=1e300&variant=plain", "outside the floating-point range"),
        ("w=1e-200,1", "Entry 1 of w is 1e-200"),
        ("w=&x=", "w must be a flat list of at least one number"),
    ],
)
def test_impossible_problems_are_explained(query, message):
    with pytest.raises(olviz.InputError, match=message):
        show(f"/projection?{query}")


def test_a_round_of_nnpa_arrives_with_its_own_search():
    view, there = view_of("/nnpa"), show("/nnpa").scene
    for t in np.flatnonzero(there.steps.counts > 2)[:5] + 1:
        here = show(view.act(Event(name="blackboard", frame=int(t)), Context())).scene
        assert Frame(here)["w_after"] == pytest.approx(Frame(there, t)["w_after"])
        for step in range(1, Frame(there, t).steps + 1):
            assert Frame(here, step=step)["k"] == Frame(there, t, step)["k"]
    with pytest.raises(olviz.InputError, match="blackboard holds 64"):
        view_of("/nnpa?features=70").act(Event(name="blackboard"), Context())


def test_the_cost_chart_shows_linear_and_log_linear_work():
    dense = costs()
    assert dense["pivot"].max() < 5
    assert np.diff(dense["sort"]) == pytest.approx(np.diff(np.log2(DIMENSIONS)), abs=0.15)
    drawn = next(p for p in panels(show("/projection?panels=cost").scene.stage) if p.name == "cost")
    assert {line.name: line.y[-1] for line in drawn.marks} == {s: dense[s][-1] for s in dense}


def test_a_zero_target_is_told_without_a_false_sign_or_a_rounding_error():
    text = Frame(show("/projection?panels=all&w=3,1&x=1,1.5&y=0&epsilon=0&C=9").scene).text
    assert "f(9) = 0with every weight on x at 0" in text
    assert "e−16" not in text


def test_variant_ii_stops_on_its_extra_line_on_either_side_of_the_tube():
    for y in (1, 6):
        frame = Frame(show(f"/projection?variant=II&C=0.3&y={y}").scene)
        line = np.interp(frame["signed_theta"], frame["slack_x"], frame["slack_y"])
        assert line == pytest.approx(frame["f_there"])


@pytest.mark.parametrize("query", ["", "C=0.3", "variant=plain", "variant=II", "x=0,0"])
def test_the_nearest_weights_are_claimed_just_where_the_update_moves_into_the_band(query):
    scene = show(f"/projection?{query}").scene
    for at in range(1, scene.frames.count + 1, 7):
        frame = Frame(scene, at)
        fits = abs(frame["after"] - frame["y"]) <= 0.25 + 1e-9
        assert ("nearest weights" in frame.headline) == (fits and frame["case"] > 0)


@pytest.mark.parametrize(
    ("query", "drawn"),
    [("", False), ("panels=space,f", False), ("panels=space", True), ("panels=space,rules", True)],
)
def test_the_shortcuts_are_drawn_only_where_they_are_the_point(query, drawn):
    shown = panels(show(f"/projection?{query}").scene.stage)
    marks = [mark for panel in shown for mark in getattr(panel, "marks", ())]
    assert any(getattr(mark, "text", "") == "straight step" for mark in marks) == drawn
