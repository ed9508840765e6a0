"""Playing /adversary, and picking a comparator on /regret's map."""

import pytest
from playwright.sync_api import expect


def click_picture(visitor, across, down):
    surface = visitor.page.locator(".ol-stage .ol-surface").first
    box = surface.bounding_box()
    surface.click(position={"x": across * box["width"], "y": down * box["height"]})


def test_a_game_by_keyboard_and_mouse_that_then_follows_the_visitor(visit):
    visitor = visit("/adversary?moves=")
    for key, setting, value in [
        ("f", "x", "2"),
        ("ArrowUp", "moves", "2:0.5"),
        ("ArrowDown", "moves", "2:0.5,2:-0.5"),
        ("z", "moves", "2:0.5"),
    ]:
        visitor.press(key)
        visitor.wait_for_setting(setting, value)
    click_picture(visitor, 0.25, 0.5)
    visitor.wait_for_setting("aimed", "1")
    click_picture(visitor, 0.25, 0.1)
    expect(visitor.headline).to_contain_text("Round 2")
    x, y = map(float, visitor.address["moves"].split(",")[1].split(":"))
    assert x < 0 < y

    visitor.click("Autoplay")
    expect(visitor.headline).to_contain_text("Round 1,002")
    share = visitor.settle().slot("share:%")
    visitor.click("To Regret page")
    expect(visitor.headline).to_contain_text("By round 1,002")
    assert visitor.settle().slot("share:%") == pytest.approx(share, rel=0.01)
    visitor.go_to("data")
    visitor.page.wait_for_url("**/data*")
    visitor.wait_for_setting("stream", "game")


def test_a_click_on_the_map_chooses_u(visit):
    visitor = visit("/regret?stream=binary&features=2&noise=1&learners=scinol2&picture=map")
    click_picture(visitor, 0.7, 0.1)
    visitor.wait_for_setting("comparator", "typed")
    assert [float(weight) > 0 for weight in visitor.address["u"].split(",")] == [True, True]
    expect(visitor.player).to_contain_text("Regret against your u")
