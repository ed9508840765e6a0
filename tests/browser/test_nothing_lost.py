"""Back, reloads, quick keys and a dropped socket."""

import random
import time

import psutil
import pytest
from playwright.sync_api import expect

from olviz.cli import main
from olviz.kit.page import all_pages
from tests.browser.driver import serving
from tests.browser.walk import walk
from tests.visit.walker import TINY

QUICK = [
    page.address for page in all_pages() if page.address not in ("", "experiments", "completion")
]


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk(visit, seed):
    visitor = visit("/nnpa", reduced_motion="reduce")

    def go_to(chance):
        visitor.go_to(chance.choice(QUICK))

    walk(visitor, random.Random(seed), go_to, 22)


def test_back_from_the_blackboard(visit):
    visitor = visit("/nnpa?frame=9&tab=rule")
    told = visitor.headline.inner_text()
    visitor.click("To the blackboard")
    visitor.wait_for_setting("round", "9").page.go_back()
    assert visitor.wait_for_setting("rounds", "200").headline.inner_text() == told
    assert (visitor.frame, "w" in visitor.address) == (9, False)


def test_quick_keys_are_all_played(visit):
    visitor = visit("/adversary?moves=")
    visitor.press("f", *["ArrowUp", "ArrowDown"] * 5)
    expect(visitor.player).to_have_attribute("data-frame", "10")
    assert [move[:2] for move in visitor.address["moves"].split(",")] == ["2:"] * 10
    visitor.open(f"/adversary?moves={visitor.address['moves']}&panels=board,turn,games")
    visitor.page.get_by_label("x =").fill("3")
    visitor.page.keyboard.press("Tab")
    visitor.page.keyboard.type("7\n")
    expect(visitor.player).to_have_attribute("data-frame", "11")
    assert visitor.address["moves"].endswith(",3:7")


# It counts writes of the history, and refuses them on demand as WebKit does.
WATCH_HISTORY = """window.writes = [];
for (const name of ["pushState", "replaceState"]) {
    const write = History.prototype[name];
    History.prototype[name] = function (...given) {
        if (window.refusing) throw new DOMException("Too many writes", "SecurityError");
        writes.push(name);
        write.apply(this, given);
    };
}"""


def test_an_action_writes_the_history_once_and_a_refusal_loses_nothing(visit):
    visitor = visit("/nnpa", reduced_motion="reduce")
    page = visitor.page
    page.add_init_script(WATCH_HISTORY)
    assert visitor.open("/nnpa?knobs=C").address["C"] == "0.2"
    page.evaluate("writes.length = 0")
    visitor.type("aggressiveness C", 1)
    assert visitor.wait_for_setting("C", "1").address["C"] == "1"
    visitor.go_to("regret")
    page.wait_for_url("**/regret?*")
    assert visitor.settle().address
    assert page.evaluate("writes") == ["pushState", "pushState"]

    page.go_back()
    visitor.wait_for_setting("C", "1").page.evaluate("window.refusing = true")
    for C in ("2", "3"):
        visitor.type("aggressiveness C", C)
        visitor.wait_for_setting("C", C)
    assert visitor.address["C"] == "1"
    page.evaluate("window.refusing = false")
    page.wait_for_url("**C=3&*")
    page.go_back()
    visitor.wait_for_setting("C", "1")


def test_back_to_an_article_finds_the_place_the_figure_and_the_folds_as_they_were(visit):
    visitor = visit("/read?article=regret")
    page, fold = visitor.page, visitor.page.locator(".ol-article > details").first
    fold.locator("summary").click()
    figure = page.locator(".ol-figure[data-figure*=triangle]")
    figure.scroll_into_view_if_needed()
    figure.get_by_role("button", name="Step forward").click()
    player, way_out = figure.locator(".ol-player"), figure.get_by_text("Open in full")
    way_out.scroll_into_view_if_needed()
    visitor.settle()
    frame, top = player.get_attribute("data-frame"), figure.bounding_box()["y"]
    way_out.click()
    expect(page.locator(".ol-article")).to_have_count(0)
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(player).to_have_attribute("data-frame", frame)
        expect(fold).to_have_attribute("open", "")
        visitor.settle()
        assert figure.bounding_box()["y"] == pytest.approx(top, abs=30)


def test_a_mouse_action_hands_the_keys_back(visit):
    visitor = visit("/nnpa?frame=8")
    visitor.page.get_by_label("Slide aggressiveness C").click()
    C = visitor.settle().address["C"]
    visitor.press("ArrowRight", "Shift+I")
    assert visitor.address.items() >= {"C": C, "frame": "9", "step": "1"}.items()
    expect(visitor.player).to_be_focused()


@pytest.mark.sweep
def test_a_dropped_socket_loses_neither_a_click_nor_a_file(visit):
    visitor, line = visit("/data", reduced_motion="reduce"), {"up": True, "routes": []}

    def route(socket):
        line["routes"].append(socket)
        socket.connect_to_server() if line["up"] else socket.close()

    visitor.page.route_web_socket("**/_olviz/line", route)
    visitor.upload(TINY.name, TINY.data)
    visitor.wait_for_setting("stream", "upload").open("/?lesson=2-cases")
    line["up"] = False
    line["routes"][-1].close()
    visitor.press("PageDown", "PageDown")
    expect(visitor.page.locator(".ol-status")).to_contain_text("Waiting for the server")
    line["up"] = True
    expect(visitor.page.locator(".ol-guide")).to_contain_text("Step 2")
    visitor.open("/data").choose("stream", TINY.name)
    expect(visitor.headline).to_contain_text("tiny.csv: 4 rounds")


@pytest.mark.sweep
def test_work_stops_when_its_visitor_leaves(visit):
    with serving() as server:
        visitor, process = visit("/tuning?rounds=50", server.url), psutil.Process(server.pid)
        visitor.page.goto(f"{server.url}/tuning?rounds=400000&features=50")
        expect(visitor.page.locator(".ol-status")).to_contain_text("runs")
        visitor.page.close()
        # The sweep has minutes to go, so a server that falls idle has dropped it.
        deadline = time.monotonic() + 20
        while process.cpu_percent(0.5) > 10:
            assert time.monotonic() < deadline


def test_an_export_is_one_file_that_keeps_its_place(visit, tmp_path):
    main(["export", "/?lesson=2-cases", "-o", str(file := tmp_path / "lesson.html")])
    visitor = visit("", file.as_uri(), offline=True)
    visitor.press("PageDown", "PageDown")
    expect(visitor.page.locator(".ol-guide")).to_contain_text("Step 2")
    assert visitor.address["stop"] == "too-low-answer"
    visitor.page.reload()
    expect(visitor.page.locator(".ol-guide")).to_contain_text("Step 2")

    main(["export", "/nnpa?frame=9&step=1", "-o", str(file)])
    visitor.open("").press("i")
    assert visitor.address == {"frame": "9"}
    visitor.page.reload()
    expect(visitor.settle().player).to_have_attribute("data-step", "0")
