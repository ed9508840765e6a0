"""Every step of every built-in lesson, held against the runs that it describes."""

import re
from dataclasses import replace

import numpy as np
import pytest

from olviz.course.folders import read_course
from olviz.course.stops import Stop, find_stop
from olviz.player.picking import named_panels
from olviz.visit.visit import Visit
from tests.course.prose import Page, unexplained
from tests.views.scenes import Frame, check_scene, panels

LESSONS = read_course().lessons
STEPS = {
    f"{key} {step.name}": Stop(lesson, n, False)
    for key, lesson in LESSONS.items()
    for n, step in enumerate(lesson.steps, 1)
}


def settled(page):
    """Which features survive, and which go, once this step's verdict is in."""
    return re.search(r"[GL] = \{(.*?)\}", page.headline)[1]


def sign(value, limit):
    return value < -limit, abs(value) <= limit, value > limit


TRUTHS = {
    "1-regret later": lambda a, b: sign(b["regret"] / a["regret"] - 1.5, 0.5),
    "1-regret per-round": lambda a, b: (b["ogd_average"] < 0.02, b["ogd_average"] > 0.3),
    "1-regret drift": lambda a, b: (b["regret"] >= 0, b["regret"] < 0),
    "descent leader": lambda a, b: [
        (b.scene.data["ftl_w"] * b.scene.data["y"] > 0).mean() == share for share in (1, 0.5, 0)
    ],
    "descent larger": lambda a, b: (b["regret"] < a["regret"], b["regret"] > a["regret"]),
    "descent trade": lambda a, b: (b["safest"] < a["safest"], b["safest"] > a["safest"]),
    "2-cases too-low": lambda a, b: np.isclose(
        b["after"], [b["y"], b["tube_low"], (b["before"] + b["tube_low"]) / 2]
    ),
    "2-cases passive": lambda a, b: ((b["w_after"] > b["w"]).any(), (b["w_after"] == b["w"]).all()),
    "2-cases too-high": lambda a, b: (
        b["w_after"][1] != 0,
        b["after"] > b["tube_high"],
        b["w_after"][1] == 0 and b["after"] == b["tube_high"],
    ),
    "2-cases cap": lambda a, b: (b.steps > 0, b["skipped"]),
    "3-pivots accept": lambda a, b: (
        not b["accepted"],
        settled(b) == "1, 3, 5",
        "L =" in b.headline,
    ),
    "3-pivots reject": lambda a, b: [settled(b) == text for text in ("2", "4", "")],
    "3-pivots result": lambda a, b: (
        b["theta"] == a["trial"],
        b["theta"] == Frame(a.scene, a.at, 1)["trial"],
    ),
    "3-pivots order": lambda a, b: ((a.steps, b.steps) == (3, 4), a["theta"] != b["theta"]),
    "4-noise outlier": lambda a, b: (b["before"] < 2 * b["y"], b["before"] > 5 * b["y"]),
    "4-noise cap": lambda a, b: (
        b["kappa"] > 0.03,
        b["kappa"] == np.median(np.abs(b.scene.data["signed_theta"])[:28]) == 0.03
        and 24
        < (b["y"] - b["before"])
        / np.median(np.abs(b.scene.data["y"] - b.scene.data["before"])[:28])
        < 100,
        b["kappa"] == 0,
    ),
    "4-noise too-small": lambda a, b: (
        b["regret"] < whole(a)["regret"],
        b["regret"] > whole(a)["regret"],
    ),
    "4-noise second": lambda a, b: (
        b["regret"] < whole(a)["regret"],
        b["regret"] > whole(a)["regret"],
    ),
    "5-units rate": lambda a, b: (b["ogd_verdict"] < 2, b["ogd_loss"] > 100 * a["ogd_loss"]),
    "5-units weight": lambda a, b: np.isclose(
        b["scinol2_w"] / Frame(b.scene, 31)["scinol2_w"], [100, 1, 0.01]
    ),
    "5-units rotation": lambda a, b: (b["scinol2_verdict"] < 2, b["ogd_verdict"] < 2),
    "5-units midstream": lambda a, b: (b["scinol2_verdict"] < 2, b["scinol2_verdict"] == 2),
    "6-betting weight": lambda a, b: ("round 1100" in b.headline, "round 18." in b.headline),
    "6-betting useless": lambda a, b: (b.scene.data["bbudget"].min() > 0, b["bbudget"] < 0),
    "7-bounds ceiling": lambda a, b: (
        b["scinol2_regret"] > b["ogd_regret"],
        b["scinol2_regret"] < b["ogd_regret"] and round(b["scinol2_bound"] / b["ogd_bound"]) == 9,
    ),
    "7-bounds tight": lambda a, b: (
        b.scene.data["share"].max() > 1,
        b.scene.data["share"].max() <= 1,
    ),
    "7-bounds ambush": lambda a, b: (
        b["regret"] <= 3 * b.shown.runs[0].theorem.bound([b["u"]])[b.at - 1],
        "bankrupt" in b.headline,
    ),
}
"""For each question, given its view and its answer's: whether each choice is true."""
SOLUTIONS = {
    "descent find": {"eta": "1"},
    "4-noise find": {"C": "0.1"},
    "6-betting play": {"tosses": "HHHHHHH", "share": "0.5"},
    "6-betting limit": {"size": "1.2"},
    "7-bounds attack": {"moves": "1:0.5,1:0.5,oppose:20"},
    "7-bounds safest": {"nnpa.C": "0.1"},
}
ALSO = {
    "1-regret later": lambda a, b: [100, Frame(b.scene, 100)["regret"]],
    "descent larger": lambda a, b: [0.01],
    "3-pivots result": lambda a, b: [a["trial"]],
    "4-noise outlier": lambda a, b: [round(a["y"] - a["before"])],
    "7-bounds ceiling": lambda a, b: [round(b["scinol2_bound"] / b["ogd_bound"])],
    "7-bounds tight": lambda a, b: [100],
}


def whole(page, **changes):
    return Page(replace(page.opened, view=page.opened.view.changed(changes), panels="all"))


def test_there_are_eight_and_each_ends_with_what_to_remember():
    assert (len(LESSONS), read_course().problems) == (8, [])
    for lesson in LESSONS.values():
        assert re.search("(?s)To remember.*Next.*data-link", lesson.steps[-1].look)


@pytest.mark.parametrize("name", STEPS)
def test_a_step_shows_little_and_says_what_the_run_gives(name):
    stop, step = STEPS[name], STEPS[name].step
    a, b = Page(stop.opened), Page(replace(stop, answered=bool(step.ask)).opened)
    for page in (a, b):
        check_scene(page.scene)
        assert (list(page.shown.notices), len(page.scene.picked) in (1, 2)) == ([], True)
    if step.light:
        marks = (m for panel in panels(a.scene.stage) for m in getattr(panel, "marks", ()))
        lit = [*(mark.term for mark in marks), *(p.name for p in named_panels(a.scene.stage))]
        assert step.light in " ".join(lit).split()
    known = {*whole(a).numbers, *whole(b).numbers, *ALSO.get(name, lambda a, b: [])(a, b)}
    if step.ask:
        assert np.flatnonzero(TRUTHS[name](a, b)).tolist() == [step.right - 1]
        assert stop.guided(a.scene, "", "", "").headline == ""
    if step.goal:
        assert not step.goal.met(a.scene)
        assert step.goal.met(
            replace(a.opened, view=a.opened.view.changed(SOLUTIONS[name])).show().scene
        )
        known |= {step.goal.level, 100 * step.goal.level}
    words = step.look + step.ask + step.answer + (step.goal.words if step.goal else "")
    assert unexplained(words, known) == []


@pytest.mark.parametrize("key", [key for key in LESSONS if key != "descent"])
def test_a_stored_link_to_a_step_opens_its_successor_with_its_own_picture(key):
    for old in ("1", "2", "3-answer", "4"):
        reply = Visit().answer(f"/nnpa?C=7&frame=150&lesson={key}&stop={old}")
        stop = find_stop(key, old)
        assert old[0] in stop.step.formerly
        assert reply.page == f"{stop.opened.entry}&lesson={key}&stop={stop.name}"
        assert stop.answered == (old.endswith("answer") and bool(stop.step.ask))


def test_an_outline_has_times_and_answers():
    outline = Visit().answer("/read?outline=3-pivots").scene.document
    assert all(text in outline for text in ("from minute 1, for 2", "✓ <b>Feature 2", "rules out"))
