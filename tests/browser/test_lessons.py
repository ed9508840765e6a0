"""Lessons as they are given: with a clicker, in the app and as a static site."""

import shutil

import pytest
from playwright.sync_api import expect

from olviz.cli import main
from olviz.course.folders import read_course
from olviz.course.stops import stops
from tests.browser.driver import serving, sweep_but
from tests.conftest import ROOT

LESSONS = read_course().lessons


def reach(visitor, stop, fits=True):
    """Wait for this stop, and hold that it fits the screen."""
    guide = visitor.page.locator(".ol-guide")
    expect(guide).to_contain_text(f"Step {stop.number} of")
    expect(guide.locator(".ol-answer:not(.ol-met)")).to_have_count(int(stop.answered))
    visitor.settle()
    if fits:
        assert visitor.clipped() == [], stop.name
        assert guide.evaluate("guide => guide.scrollHeight <= guide.clientHeight"), stop.name
    concealed = "ol-concealed" in visitor.player.get_attribute("class")
    assert concealed == (stop.opened.place["guess"] == 1)
    assert stop.opened.place["frame"] in (0, visitor.frame)
    assert visitor.player.get_attribute("data-step") == str(stop.opened.place["step"])


@pytest.mark.parametrize("key", sweep_but("2-cases", LESSONS))
def test_a_clicker_gives_the_whole_lesson_in_presenter_view(visit, key):
    visitor = visit(f"/?lesson={key}&present=1")
    for stop in stops(LESSONS[key]):
        reach(visitor, stop)
        assert visitor.page.locator(".ol-presenting").count() == 1
        visitor.press("PageDown")
    visitor.press("PageDown")
    reach(visitor, stop)  # a press too many stays on the last stop
    visitor.click("Finish")
    visitor.page.wait_for_url("**/read?*")


def test_a_student_answers_reloads_and_leaves_to_explore(visit):
    visitor, way = visit("/read"), stops(LESSONS["2-cases"])
    visitor.player.get_by_text("Passive or aggressive").click()
    reach(visitor, way[0])
    assert visitor.barriers() == []
    visitor.click("Next")
    visitor.click("On the target")
    reach(visitor, way[2])
    assert visitor.address["stop"] == "too-low-answer"
    visitor.page.reload()
    expect(visitor.page.locator(".ol-answer")).to_contain_text("You said: On the target")
    visitor.settle().press("ArrowRight")
    visitor.click("Leave")
    expect(visitor.page.locator(".ol-stream")).to_be_visible()
    assert (visitor.settle().frame, "lesson" in visitor.address) == (4, False)


def test_quick_presses_at_either_end_of_a_lesson_all_count(visit):
    at_once = """(keys) => keys.forEach((key) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))"""
    visitor, way = visit("/?lesson=2-cases"), stops(LESSONS["2-cases"])
    visitor.page.evaluate(at_once, ["PageDown", "PageDown", "PageUp"])
    assert visitor.settle().address["stop"] == way[1].name
    visitor.page.evaluate(at_once, ["PageDown"] * (len(way) + 1))
    assert visitor.settle().address["stop"] == way[-1].name
    visitor.page.evaluate(at_once, ["PageUp", "PageUp", "PageDown"])
    assert visitor.settle().address["stop"] == way[-2].name


def test_the_arrows_turn_the_pages_where_the_frames_are_a_knob(visit):
    visitor, way = visit("/?lesson=5-units"), stops(LESSONS["5-units"])
    visitor.press("ArrowRight", "ArrowRight", "ArrowLeft")
    reach(visitor, way[1])
    frame = visitor.frame
    visitor.press("Tab")
    visitor.page.get_by_label("Scrub the factor").press("ArrowLeft")
    assert (visitor.frame, visitor.address["stop"]) == (frame - 1, way[1].name)


@pytest.mark.sweep
def test_a_lecturer_s_lessons_and_a_student_s_learner(visit, tmp_path):
    shutil.copy(ROOT / "tests/course/format-1.toml", tmp_path / "mine.toml")
    (tmp_path / "broken.toml").write_text('format = 1\ntitle = "x"\n[[step]]\nlink = "/nnpa"')
    with serving("--lessons", tmp_path, "--learner", ROOT / "examples/own_learner.py") as server:
        visitor = visit("/read", server.url)
        expect(visitor.notice).to_contain_text(
            "broken.toml, line 3, step 1: It needs some text for look"
        )
        expect(visitor.player).to_contain_text("Größe & <b>units</b>")
        visitor.open("/scinol?lesson=mine&stop=2")
        expect(visitor.page.locator(".ol-guide")).to_contain_text("<img src=x> «regret»")
        for page in ("/invariance?rounds=12", "/tuning?rounds=12", "/regret", "/adversary"):
            assert "Ball descent" in visitor.open(page).player.inner_text()
        visitor.page.close()


@pytest.mark.sweep
def test_the_static_site_gives_a_lesson_with_no_server(visit, tmp_path):
    main(["export", "--lessons", "-o", str(tmp_path)])
    assert len(list(tmp_path.glob("*.html"))) == 1 + sum(len(stops(x)) for x in LESSONS.values())
    visitor = visit(
        f"/3-pivots.{stops(LESSONS['3-pivots'])[0].name}.html", tmp_path.as_uri(), offline=True
    )
    visitor.click("Leave")
    visitor.page.get_by_text(LESSONS["1-regret"].title).click()
    for stop in stops(LESSONS["1-regret"]):
        reach(visitor, stop)
        assert visitor.page.locator(".ol-surface").count() > 0
        if stop.step.right and not stop.answered:
            visitor.click(stop.step.choices[stop.step.right - 1])
            expect(visitor.page.locator(".ol-answer")).to_contain_text("You were right")
        else:
            visitor.press("PageDown")
    visitor.click("Finish")
    expect(visitor.page.locator("h1")).to_have_text("Lessons in online learning")
