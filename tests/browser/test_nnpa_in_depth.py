"""/nnpa and /projection under the pointer and the keys."""

from playwright.sync_api import expect

from olviz.kit.location import open_link
from tests.views.scenes import Frame


def test_sliding_and_dragging_in_weight_space(visit):
    visitor = visit("/projection")
    visitor.press("End")
    assert visitor.headline.inner_text().startswith("Too low")
    y = visitor.slot("y:4")
    box = visitor.page.locator(".ol-handle[data-action=w]").bounding_box()
    middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    visitor.page.mouse.move(*middle)
    visitor.page.mouse.down()
    visitor.page.mouse.move(middle[0], middle[1] + 210, steps=3)  # below the axis
    visitor.page.mouse.up()
    visitor.wait_for_setting("w", "3,0")
    assert (visitor.slot("before:@move_digits"), visitor.slot("y:4")) == (3, y)
    assert visitor.barriers() == []


def test_clicking_pivots_writes_them_into_the_link(visit):
    visitor = visit("/projection?w=5,4,3,2,1,0&x=1,1,1,1,1,1&y=3.5&epsilon=0&variant=plain")
    visitor.click("pivot 5")
    visitor.wait_for_setting("pivots", "5")
    assert "Pivot 1 of" in visitor.headline.inner_text()
    visitor.click("Step forward")
    expect(visitor.player).to_have_attribute("data-step", "2")
    visitor.settle().click("pivot 1")
    visitor.wait_for_setting("pivots", "5,1")
    assert visitor.address["step"] == "2"
    stored = open_link(visitor.page.url)
    assert "weight 1 " in Frame(stored.show().scene, stored.place["frame"], 2).headline
    assert visitor.clipped() == []


def test_the_left_arrow_leads_out_of_the_search_and_the_round_goes_to_the_blackboard(visit):
    visitor = visit("/nnpa?frame=9&step=5")
    for step in (4, 3, 2, 1, 0):
        visitor.press("ArrowLeft")
        expect(visitor.player).to_have_attribute("data-step", str(step))
    expect(visitor.player).to_have_attribute("data-frame", "9")
    expect(visitor.player.locator("[data-panel=regret]")).to_be_visible()

    theta = visitor.tab("The rule").slot("theta")
    visitor.click("To the blackboard")
    assert visitor.wait_for_setting("round", "9").tab("Numbers").slot("theta") == theta
