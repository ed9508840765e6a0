"""Every page in a real browser. One visit serves all of its checks, since a load takes seconds."""

import re

import pytest
from playwright.sync_api import expect

from olviz.kit.page import all_pages, page_at
from tests.browser.driver import sweep_but

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
TOO_WIDE = """() => [...document.querySelectorAll(
        ".ol-panel, .ol-transport > *, .ol-heading > *, .ol-knobs > *, .ol-article > *, .ol-guide")]
    .filter((part) => part.getBoundingClientRect().right > innerWidth + 1)
    .map((part) => part.innerText.slice(0, 40))"""


ADDRESSES = [page.address for page in all_pages()]
WITHOUT_A_STAGE = ("read",)
"""It opens as a list of things to read."""
SCREENS = [(1366, 768), (1366, 657), (1024, 768), (390, 844)]


def assert_that_the_picture_comes_first(visitor):
    misses = {}
    for width, height in reversed(SCREENS):  # so that it ends at the usual size
        visitor.page.set_viewport_size({"width": width, "height": height})
        misses[width, height] = visitor.redrawn().measure().misses
    assert misses == {screen: [] for screen in SCREENS}


@pytest.mark.parametrize("address", sweep_but("nnpa", ADDRESSES), ids="/{}".format)
def test_it_suits_every_screen(visit, address):
    visitor = visit(f"/{address}", reduced_motion="reduce")
    page = visitor.page
    assert page.locator("h1:visible").inner_text() == page_at(address).question
    assert visitor.menu.get_by_text("Start").is_visible()
    assert visitor.barriers() == []
    if address == "write":
        # Its picture shares the stage with the pseudocode, and with code that scrolls in its panel.
        measures = visitor.measure()
        assert (len(measures.controls) <= 14, measures.scrolls) == (True, False)
        assert (measures.share >= 0.2, measures.top <= 180) == (True, True)
    elif address not in WITHOUT_A_STAGE:
        assert_that_the_picture_comes_first(visitor)

    page.emulate_media(color_scheme="dark")
    expect(visitor.player).to_have_attribute("data-theme", "dark")
    if address not in (*WITHOUT_A_STAGE, "write"):
        visitor.click("Presenter view")
        expect(visitor.menu).to_be_hidden()
        assert visitor.redrawn().clipped() == []
    assert visitor.barriers() == []

    visitor.press("Escape")
    page.set_viewport_size(PHONE["viewport"])
    page.wait_for_function(f"({TOO_WIDE})().length === 0")
    expect(visitor.menu.get_by_role("button", name="Menu")).to_be_in_viewport()
    for surface in visitor.redrawn().page.locator(".ol-surface").locator("visible=true").all():
        assert surface.bounding_box()["width"] >= 300
        assert surface.bounding_box()["height"] >= 60


def swipe(visitor, locator, across, down, start=0.5):
    """Drag a finger from a place along an element, by default its middle."""
    locator.scroll_into_view_if_needed()
    box, screen = locator.bounding_box(), visitor.context.new_cdp_session(visitor.page)
    x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
    for n, kind in enumerate(["touchStart", *["touchMove"] * 5]):
        at = {"x": x + across * n / 5, "y": y + down * n / 5}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
        visitor.redrawn()
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return visitor.settle()


@pytest.mark.sweep
def test_a_finger_steps_turns_a_knob_drags_a_point_and_tosses_a_coin(visit):
    visitor = visit("/nnpa", **PHONE)
    page, frame = visitor.page, visitor.frame
    page.get_by_role("button", name="Step forward").tap()
    assert visitor.frame == frame + 1
    slider = page.get_by_label("Slide aggressiveness C")
    assert swipe(visitor, slider, 0, -80, start=0.95).address["C"] == "0.2"  # it only scrolls
    at_the_dot = int(slider.input_value()) / int(slider.get_attribute("max"))
    assert float(swipe(visitor, slider, 40, 0, start=at_the_dot).address["C"]) > 1

    w = visitor.open("/projection").address["w"]
    moved = swipe(visitor, page.locator(".ol-handle[data-action=w]"), -30, -20).address["w"]
    assert float(moved.split(",")[0]) < float(w.split(",")[0])

    chart = visitor.open("/scinol?frame=900").page.locator(".ol-scrubs").first
    assert swipe(visitor, chart, 4, -120).frame == 900  # it only scrolls
    assert swipe(visitor, chart, -60, 0).frame < 500

    visitor.open("/betting").page.get_by_role("button", name="Toss").first.tap()
    expect(visitor.headline).to_contain_text(re.compile("heads in [01] of 1,"))


@pytest.mark.sweep
def test_a_lesson_by_touch(visit):
    visitor = visit("/?lesson=2-cases", **PHONE)
    for name in ("Next", "On the target"):
        visitor.page.get_by_role("button", name=name, exact=True).tap()
        assert visitor.settle().page.evaluate(TOO_WIDE) == []
    expect(visitor.page.locator(".ol-answer")).to_be_in_viewport()
