"""/tuning and /compare under a real pointer."""

import os
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import serving

# A server whose downloads go to the stand-in for OpenML, which fails while a file exists.
STANDING_IN = """
import os
from olviz.cli import main
from tests.streams.openml import standing_in

with standing_in() as site:
    type(site).mood = property(lambda site: "503" if os.path.exists(os.environ["DOWN"]) else "")
    main()
"""


def test_a_pinned_run_survives_rescaling_and_a_reload(visit):
    visitor = visit("/tuning?rounds=200&seeds=2&frame=16")
    assert visitor.slot("value") == 0.1
    loss = visitor.slot("least")
    visitor.click("Pin")
    pinned = visitor.player.get_by_text("Pinned: OGD, learning rate η = 0.1")
    expect(pinned).to_contain_text(f"Mean loss {loss}")
    visitor.page.get_by_role("slider", name="multiply features by").press("Enter")
    visitor.page.keyboard.type("1000\n")
    visitor.wait_for_setting("unit", "1000")
    assert visitor.address["frame"] == "16"
    visitor.page.reload()
    expect(visitor.settle().headline).to_contain_text("Rescaling moved OGD's best rate")
    expect(pinned).to_contain_text(f"Mean loss {loss}")
    assert visitor.clipped() == []


def test_a_click_on_the_heat_map_picks_a_run_to_step_through(visit):
    visitor = visit("/tuning?study=nnpa&rounds=200&seeds=1")
    box = visitor.page.locator(".ol-stage .heatmaplayer image").bounding_box()
    visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] - 10)
    visitor.wait_for_setting("tube", "0").click("Step through it")
    visitor.page.wait_for_url("**/nnpa?*")
    address = visitor.wait_for_setting("epsilon", "0").address
    assert (float(address["C"]), address["rounds"]) == (pytest.approx(0.1), "200")


@pytest.mark.sweep
def test_only_a_button_downloads_and_a_failure_stands_beside_it(visit, tmp_path):
    (down := tmp_path / "down").touch()
    env = os.environ | {"DOWN": str(down), "SCIKIT_LEARN_DATA": str(tmp_path)}
    with serving(command=(sys.executable, "-c", STANDING_IN), env=env) as server:
        visitor = visit("/experiments?experiment=holdout&splits=1&panels=sets", server.url)
        button = visitor.page.get_by_role("button", name="Download", exact=True).first
        button.click()
        expect(visitor.alert).to_contain_text("HTTP 503")
        expect(visitor.alert).to_be_in_viewport()
        expect(button).to_be_in_viewport()

        visitor.open("/experiments?experiment=holdout&stream=openml&dataset=61")
        expect(visitor.alert).to_contain_text("only when you ask")
        down.unlink()
        visitor.click("Download OpenML 61")
        expect(visitor.headline).to_contain_text("test loss is")
        visitor.page.close()


def test_a_file_leads_to_the_comparison_and_one_click_leaves_out_what_gives_the_target_away(visit):
    rows = [f"{t % 7},{t * t % 31},{t * 5 % 17},{t * t % 31 + t * 5 % 17}" for t in range(60)]
    visitor = visit("/data")
    visitor.drop("sales.csv", "\n".join(["day,shop,web,total", *rows]))
    visitor.wait_for_setting("stream", "upload").click("Next: which learner is best on it?")
    expect(visitor.headline).to_contain_text("shop and web give the target away")
    visitor.click("Leave out shop and web")
    expect(visitor.headline).to_contain_text("No learner beats “running mean”")
    visitor.page.go_back()
    expect(visitor.headline).to_contain_text("shop and web give the target away")
