"""Articles as they are read."""

import shutil

import pytest
from playwright.sync_api import expect

from olviz.course.folders import read_course
from tests.browser.driver import serving, sweep_but
from tests.browser.test_every_page import PHONE, TOO_WIDE
from tests.conftest import ROOT

SCROLLERS = """(figure) => [...figure.querySelectorAll("*")]
    .filter((part) => part.scrollHeight > part.clientHeight + 2)
    .filter((part) => /auto|scroll/.test(getComputedStyle(part).overflowY))
    .map((part) => part.className)"""


def read_through(visitor):
    figures = []
    for figure in visitor.figures():
        figures.append(figure)
        assert figure.locator(".ol-notice:visible").count() == 0
        assert figure.evaluate(SCROLLERS) == []
    return figures


@pytest.mark.parametrize("key", sweep_but("nnpa", read_course().articles))
@pytest.mark.sweep
def test_on_a_phone_each_figure_loads_as_it_comes_near(visit, key):
    visitor = visit(f"/read?article={key}", color_scheme="dark", **PHONE)
    assert visitor.page.locator(".ol-figure").last.locator(".ol-player").count() == 0
    assert len(read_through(visitor)) == len(read_course().articles[key].figures)
    assert visitor.page.evaluate(TOO_WIDE) == []
    assert visitor.barriers() == []


def test_each_figure_has_its_own_state_and_opens_in_full_with_it(visit):
    visitor = visit("/read?article=regret")
    first, _, _, descent, *_ = read_through(visitor)
    descent.get_by_role("button", name="Step forward").click()
    visitor.press("ArrowRight")
    frames = [one.locator(".ol-player").get_attribute("data-frame") for one in (first, descent)]
    assert frames == ["7", "9"]
    descent.locator("[data-key=eta] .ol-value").click()
    box = descent.locator("[data-key=eta] [type=text]")
    box.fill("2")
    box.press("Enter")
    assert "eta" not in visitor.settle().address

    descent.locator(".ol-surface").first.hover()
    top = descent.bounding_box()["y"]
    visitor.page.mouse.wheel(0, 60)
    scrolled = "([figure, top]) => figure.getBoundingClientRect().top < top"
    visitor.page.wait_for_function(scrolled, arg=[descent.element_handle(), top])

    descent.get_by_text("Open in full").click()
    assert visitor.wait_for_setting("eta", "2").frame == 9
    visitor.page.go_back()
    expect(descent).to_be_in_viewport()


def test_a_dark_screen_prints_every_figure_on_light_paper(visit):
    visitor = visit("/read?article=regret", color_scheme="dark")
    themes = "[...document.querySelectorAll('.ol-figure .ol-player')].map((p) => p.dataset.theme)"
    visitor.page.evaluate(f"() => {{ window.print = () => {{ window.printed = {themes}; }}; }}")
    visitor.click("Print")
    printed = visitor.page.wait_for_function("window.printed").json_value()
    assert printed == ["light"] * len(read_course().articles["regret"].figures)
    assert set(visitor.page.evaluate(themes)) == {"dark"}
    visitor.page.emulate_media(media="print")
    expect(visitor.player).to_have_css("color", "rgb(27, 36, 48)")


@pytest.mark.sweep
def test_a_lecturer_s_course_shows_its_picture_formulas_and_data(visit, tmp_path):
    shutil.copytree(ROOT / "examples/course", tmp_path, dirs_exist_ok=True)
    picture = tmp_path / "tube.svg"
    script = "<script>fetch('/ran.txt'); top.ran = true</script></svg>"
    picture.write_text(picture.read_text("utf-8").replace("</svg>", script), "utf-8")
    with serving("--lessons", str(tmp_path)) as own:
        visitor = visit("/read?article=rents", url=own.url, **PHONE)
        page = visitor.page
        expect(page.locator(".ol-image img")).to_have_js_property("naturalWidth", 480)
        assert page.evaluate("window.ran") is None
        page.locator("[data-symbol=ŷ]").first.click()
        expect(page.locator(".ol-tip:visible")).to_contain_text("predict")
        assert (page.evaluate(TOO_WIDE), visitor.barriers()) == ([], [])
        assert len(read_through(visitor)) == 1
        page.get_by_text("the data", exact=True).click()
        expect(page.locator(".ol-headline").first).to_contain_text("60 rounds")
        visitor.open("/?lesson=tube")
        expect(page.locator(".ol-guide button math")).to_have_text("ℓ=0")
