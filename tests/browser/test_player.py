"""The player's controls, on /nnpa."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import olviz
from tests.views.scenes import show


def count_messages(visitor):
    """From the next load on, list what the page sends to the server."""
    sent = []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda m: sent.append(m)))
    visitor.page.reload()
    assert visitor.settle().address
    assert sent
    sent.clear()
    return sent


def test_keys_and_a_clicker_step_without_calling_the_server(visit):
    visitor = visit("/nnpa?frame=1")
    sent, (report,) = count_messages(visitor), show("/nnpa").runs
    keys = ["ArrowRight", "PageDown", "PageDown", "ArrowLeft", "PageUp", "End", "Home"]
    for key, frame in zip(keys, [2, 3, 4, 3, 2, 200, 1], strict=True):
        visitor.press(key)
        assert visitor.frame == frame
        for shown in (visitor.slot("regret"), visitor.label("NN-PA")):
            assert shown == pytest.approx(report.regret[frame - 1], rel=5e-3)
    visitor.press("Space")
    # Play does not wait for the test, which may never see one given frame.
    visitor.page.wait_for_function("document.querySelector('.ol-player').dataset.frame >= 3")
    visitor.press("Space")
    expect(visitor.player.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert visitor.address["frame"] == str(visitor.frame)
    assert sent == []


def test_going_to_a_round_an_event_and_a_place_on_a_chart(visit):
    visitor, (report,) = visit("/nnpa?frame=1&panels=regret"), show("/nnpa").runs
    visitor.type("Go to round", 57)
    assert visitor.frame == 57
    record = report.trace.record
    clipping = np.flatnonzero((record["pivots"] > 0) & (record["clipped"] > 0)) + 1
    visitor.click("Next event")
    assert visitor.frame == clipping[clipping > 57][0]
    visitor.press("End")
    tick = visitor.page.locator(".ol-stage .ol-tick", has_text="140").last.bounding_box()
    visitor.page.mouse.click(tick["x"] + tick["width"] / 2, tick["y"] - 60)
    assert visitor.frame == pytest.approx(140, abs=1)


def test_a_parameter_change_keeps_the_round(visit):
    visitor = visit("/nnpa?frame=40")
    visitor.choose("variant", "II")
    visitor.wait_for_setting("variant", "II")
    assert visitor.frame == 40
    assert visitor.address.items() >= {"variant": "II", "frame": "40"}.items()
    (report,) = show("/nnpa?variant=II").runs
    assert visitor.slot("regret") == pytest.approx(report.regret[39], rel=5e-3)


def test_any_round_of_a_long_stream_can_be_inspected(visit):
    visitor = visit("/nnpa?rounds=100000&panels=numbers")
    visitor.type("Go to round", 61_237)
    expect(visitor.player).to_have_attribute("data-frame", "61237")
    stream = olviz.generate("nonnegative", rounds=100_000, features=8, noise=0.3)
    weights = olviz.run(olviz.NNPA(C=0.2), stream).weights_at(61_237)
    assert [visitor.slot(f"w[{j}]:4") for j in range(8)] == pytest.approx(weights, rel=1e-3)


def test_guess_first_hides_each_outcome_until_the_next_click(visit):
    visitor = visit("/nnpa?present=1&guess=1&frame=4")
    assert not visitor.menu.is_visible()
    for frame in (4, 5):
        assert visitor.frame == frame
        assert "Which of the three cases" in visitor.headline.inner_text()
        assert visitor.page.locator(".ol-outcome").locator("visible=true").count() == 0
        visitor.press("PageDown")
        assert visitor.frame == frame
        assert visitor.headline.inner_text().startswith(("Too", "Passive"))
        visitor.press("PageDown")
    visitor.press("Escape")
    expect(visitor.menu).to_be_visible()


def test_the_front_page_plays_unless_motion_is_unwelcome(visit):
    start, calm = show("/").scene.frames.start, visit("/", reduced_motion="reduce")
    page = visit("/").page
    page.wait_for_function(f"document.querySelector('.ol-player').dataset.frame > {start + 2}")
    assert calm.frame == start
    calm.go_to("nnpa")
    speed = calm.wait_for_setting("C", "0.2").page.get_by_label("Speed, in frames a second")
    expect(speed).to_have_value(str(show("/nnpa").scene.frames.speed))  # not the front page's


def test_share_saves_the_picture_at_the_chosen_size_on_white(visit):
    visitor = visit("/nnpa?frame=9&panels=regret", color_scheme="dark")
    share = visitor.drawer("share")
    regret = f"NN-PA {show('/nnpa').runs[0].regret[8]:.3g}"
    visitor.choose("Size of the saved picture", "A column")
    drawing = ElementTree.fromstring(visitor.download(share.get_by_text("Save as SVG")))
    assert (drawing.get("width"), regret in "".join(drawing.itertext())) == ("800", True)
    assert b"var(" not in ElementTree.tostring(drawing)
    visitor.choose("Size of the saved picture", "A slide")
    picture = Image.open(io.BytesIO(visitor.download(share.get_by_text("Save as PNG"))))
    grey = np.asarray(picture.convert("L"))
    assert (picture.width, grey[0, 0], grey.std() > 5) == (1920, 255, True)


def test_a_downloaded_scene_plays_offline_and_has_no_dead_controls(visit, tmp_path):
    online = visit("/nnpa?C=0.5&frame=3&panels=regret&knobs=C")
    file = tmp_path / "scene.html"
    file.write_bytes(online.download(online.drawers.get_by_text("to play offline")))
    offline = visit("", file.as_uri(), offline=True)
    assert offline.frame == 3
    assert offline.headline.inner_text() == online.headline.inner_text()
    assert offline.page.locator(".ol-surface path").count() > 0
    knobs = offline.page.locator(".ol-knobs")
    assert (knobs.inner_text().split()[-2:], knobs.locator("input").count()) == (["C", "0.5"], 0)
    assert offline.measure().misses == []
