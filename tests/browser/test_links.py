"""The address bar holds the whole view."""

import html
import re

import pytest
from playwright.sync_api import expect

from olviz.kit.page import page_at
from tests.browser.driver import free_port, hosting, serving


@pytest.mark.sweep
def test_a_link_gives_the_same_numbers_in_another_browser_after_a_restart(visit):
    port = free_port()
    with serving(port=port) as first:
        visitor = visit("/nnpa?seed=7&rescale=2:10", first.url)
        visitor.choose("stream", "Outliers")
        visitor.wait_for_setting("stream", "outliers")
        visitor.click("Next event")
        visitor.press("Escape", "i", "ArrowRight")
        assert visitor.address["step"] == "2"
        link, seen = visitor.page.url, visitor.page.locator(".ol-screen").inner_text()
    with serving(port=port):
        other = visit("", link)
        assert other.page.locator(".ol-screen").inner_text() == seen
        other.page.close()
        visitor.page.reload()
        assert visitor.settle().page.locator(".ol-screen").inner_text() == seen
        visitor.page.close()


def test_a_bad_value_falls_back_with_a_notice_that_keeps_it_as_text(visit):
    visitor = visit("/nnpa?C=<img src=x>&colour=red&epsilon=0.3")
    expect(visitor.notice).to_contain_text("<img src=x>")
    expect(visitor.notice).to_contain_text("colour")
    assert visitor.address.items() >= {"C": "0.2", "epsilon": "0.3"}.items()


def test_a_slash_after_the_page_s_name_opens_and_exports_that_page(visit):
    visitor = visit("/regret/?rounds=30")
    expect(visitor.page).to_have_title(f"{page_at('regret').menu} · olviz")
    assert visitor.address["rounds"] == "30"
    exported = visitor.download(visitor.drawers.get_by_text("to play offline")).decode()
    assert f"<title>{html.escape(visitor.page.locator('h1').inner_text())} · olviz" in exported


@pytest.mark.parametrize(("knobs", "shown"), [("", []), ("&knobs=C", ["C"])])
def test_embed_gives_a_bare_figure_with_only_the_knobs_named(visit, knobs, shown):
    visitor = visit(f"/nnpa?embed=1&panels=regret{knobs}", viewport={"width": 640, "height": 360})
    measures = visitor.measure()
    assert (measures.top, measures.scrolls, measures.cut_off) == (8, False, [])
    assert measures.share > 0.65
    keys = "knobs => knobs.map(({ dataset }) => dataset.key)"
    assert visitor.page.locator(".ol-knobs .ol-setting").evaluate_all(keys) == shown


def test_the_iframe_under_share_plays_in_another_page_and_leaves_its_history_alone(visit, tmp_path):
    visitor = visit("/nnpa?frame=9&knobs=C&C=0.5")
    snippet = visitor.drawer("share").get_by_label("The iframe's HTML").input_value()
    (tmp_path / "index.html").write_text(f"<!doctype html><meta charset=utf-8>{snippet}", "utf-8")
    with hosting(tmp_path) as course:
        visitor.page.goto(f"{course.url}/")
        inner = visitor.page.frame_locator("iframe")
        expect(inner.locator(".ol-player")).to_have_attribute("data-frame", "9")
        expect(inner.locator(".ol-nav")).to_be_hidden()
        entries = visitor.page.evaluate("history.length")
        inner.get_by_label("Slide aggressiveness C").press("ArrowRight")
        expect(inner.locator(".ol-player")).to_have_attribute("data-query", re.compile("C=0.6&"))
        assert visitor.page.evaluate("history.length") == entries


def test_a_size_past_the_limit_is_refused(visit):
    visitor = visit("/scinol?rounds=1000000000")
    expect(visitor.alert).to_contain_text("the limit is 2,000,000")
    visitor.click("Use this page's own example")
    visitor.wait_for_setting("rounds", "1000")


def test_an_unsuitable_stream_gets_the_reason_and_a_remedy(visit):
    visitor = visit("/nnpa?stream=signed")
    expect(visitor.alert).to_contain_text("negative")
    visitor.click("Shift what is negative up to 0")
    visitor.wait_for_setting("nonnegative", "1")
    assert visitor.alert.count() == 0


def test_rescaling_a_feature_leaves_scinol_s_regret_as_it_was(visit):
    visitor = visit("/scinol?panels=all")
    regret, weight = visitor.slot("bregret"), visitor.slot("bw")
    visitor.type("by the factor", 1000)
    visitor.wait_for_setting("rescale", "1:1000")
    assert (visitor.slot("bregret"), round(visitor.slot("bw") * 1000, 9)) == (regret, weight)
