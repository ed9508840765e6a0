"""Pictures in a browser: their text, motion, colours, drags and saved copies.

Most use a small scene of their own in an exported file, so that no page's design is involved.
"""

import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from olviz.kit.drawing.charts import Axis, chart, line, rounds_axis
from olviz.kit.drawing.style import BLUE, GREEN, RED, Style
from olviz.player.export import Saved, one_file
from olviz.player.marks import Boxes, Curve, Labels, Points
from olviz.player.scene import Frames, Row, Scale, Scene, Sketch
from tests.browser.driver import Visitor

T = 40
ROUNDS = np.arange(1.0, T + 1)
LIGHT_RED, DARK_RED = "rgb(204, 20, 64)", "rgb(255, 107, 125)"
SKETCH = Sketch(
    name="sketch",
    title="Round «at»",
    x=Scale(0, T, "round"),
    y=Scale(0, 10, "height"),
    marks=[
        Boxes(x=2, y=0, x2=4, y2="height", term="bar"),
        Points(x=20, y="height", moves_from=(20, 10), term="falling"),
        Labels(x=10, y="height", text="h = «height»", term="words"),
        Curve(x=ROUNDS, y=ROUNDS / 8, name="growing", until="at", value="at", color=GREEN),
    ],
)
CHART = chart(
    "Three lines",
    [line(ROUNDS + n / 10, Style(c), f"<i>{n}") for n, c in enumerate((RED, GREEN, BLUE))],
    rounds_axis(T),
    Axis("total"),
    name="chart",
)
# Press keys, and note the bar, the falling point and the label at once and on each later paint.
FOLLOW = """async (keys) => {
    const find = (term) => document.querySelector(`[data-term=${term}] > *`);
    const look = () => [
        find("bar").getBBox().height, find("falling").getBBox().y, find("words").textContent];
    const seen = [look()];
    for (const key of keys) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }
    do {
        seen.push(look());
        await new Promise(requestAnimationFrame);
    } while (document.querySelector(".ol-player").ariaBusy === "true");
    return [...seen, look()];
}"""
# A clock that gains 20 ms a paint, so that a busy machine sees the same movement as any other.
STEADY_CLOCK = """{
    let now = 0;
    performance.now = () => now;
    const tick = () => { now += 20; requestAnimationFrame(tick); };
    tick();
}"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    frames = Frames(name="round", count=T, start=11)
    data = {"height": np.where(ROUNDS % 2, 2.0, 8.0)}
    scene = Scene(headline="", stage=Row([SKETCH, CHART]), frames=frames, data=data)
    path = tmp_path_factory.mktemp("pictures") / "scene.html"
    path.write_text(one_file(Saved(scene, "Pictures")), encoding="utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def tab(browser, file):
    visitor = Visitor(browser, file).open("")
    yield visitor
    visitor.context.close()


@pytest.fixture
def shown(tab):
    """The scene at an odd round, where the height is 2, in the light theme."""
    tab.page.emulate_media(media="screen", reduced_motion="no-preference")
    tab.player.evaluate("player => { player.dataset.theme = 'light'; }")
    tab.press("Home")
    yield tab.settle()
    assert tab.faults == []


def follow(visitor, *keys):
    """The bar's heights, the point's places and the label's texts, from before the keys on."""
    visitor.page.evaluate(f"() => {{ if (!window.steady) {STEADY_CLOCK} window.steady = true; }}")
    return zip(*visitor.page.evaluate(FOLLOW, keys), strict=True)


def test_a_step_moves_the_marks_and_changes_the_text_at_once(shown):
    heights, falling, texts = follow(shown, "ArrowRight")
    assert heights[0] < heights[1] < heights[2] < heights[-1]
    assert heights[-1] == pytest.approx(4 * heights[0], rel=0.01)
    assert list(heights) == sorted(heights)
    assert 9 <= len(set(heights)) <= 12, "about 200 ms"
    assert set(texts[1:]) == {"h = 8"}
    assert falling[1] < falling[-1] < falling[0], "it falls from the top, and not from below"

    back, falling, _ = follow(shown, "ArrowLeft")
    assert back[0] > back[1] > back[-1] == heights[0]
    assert list(falling) == sorted(falling), "backwards, it comes from where it was"


def test_the_next_key_cuts_a_movement_short(shown):
    heights, _, texts = follow(shown, "ArrowRight", "ArrowRight")
    assert heights[1] > 3 * heights[0], "the second movement starts where the first would end"
    assert (heights[-1], set(texts)) == (heights[0], {"h = 2"})


@pytest.mark.parametrize("case", ["jump", "reduced motion", "drag"])
def test_nothing_moves_in_a_jump_a_drag_or_for_those_who_ask(shown, case):
    if case == "reduced motion":
        shown.page.emulate_media(reduced_motion="reduce")
    if case == "drag":
        shown.grab(shown.page.locator("figcaption").first)
    heights, _, _ = follow(shown, "End" if case == "jump" else "ArrowRight")
    shown.page.mouse.up()
    assert heights[0] < heights[1] == heights[-1]


def test_a_growing_curve_has_its_name_at_its_end_and_a_click_goes_there(shown):
    surface = shown.page.locator("[data-panel=sketch] .ol-surface")
    tick = surface.locator(".ol-tick", has_text="30").bounding_box()
    x = tick["x"] + tick["width"] / 2
    shown.page.mouse.click(x, tick["y"] - 100)
    assert shown.settle().frame == 30
    assert 0 < surface.get_by_text("growing 30").bounding_box()["x"] - x < 12
    grown = surface.locator(".ol-grown rect").evaluate(
        "r => r.x.baseVal.value + r.width.baseVal.value"
    )
    assert surface.bounding_box()["x"] + grown == pytest.approx(x, abs=1)


@pytest.mark.parametrize(("width", "sizes"), [(390, {"15px", "14px"}), (1366, {"18px", "16px"})])
def test_text_is_large_and_names_are_apart_and_inside(shown, width, sizes):
    shown.page.set_viewport_size({"width": width, "height": 768})
    texts = "[...document.querySelectorAll('.ol-surface text')].filter((t) => t.textContent)"
    found = f"[...new Set({texts}.map((t) => getComputedStyle(t).fontSize))]"
    shown.page.wait_for_function(f"sizes => {found}.every((s) => sizes.includes(s))", arg=[*sizes])
    assert set(shown.settle().page.evaluate(found)) == sizes
    picture = shown.page.locator("[data-panel=chart]")
    names, frame = picture.locator(".ol-label"), picture.bounding_box()
    assert names.all_text_contents() == ["<i>0", "<i>1", "<i>2"]
    assert picture.locator(".ol-key").count() == 0
    boxes = [name.bounding_box() for name in names.all()]
    assert all(box["x"] + box["width"] <= frame["x"] + frame["width"] + 3 for box in boxes)
    assert all(lower["y"] - upper["y"] >= 15 for lower, upper in combinations(boxes, 2))


def test_a_chart_follows_the_theme_and_prints_light_with_no_redraw(shown):
    drawn = shown.page.locator(".js-line").first.element_handle()
    stroke = "line => getComputedStyle(line).stroke"
    assert drawn.evaluate(stroke) == LIGHT_RED
    shown.player.evaluate("player => { player.dataset.theme = 'dark'; }")
    assert drawn.evaluate(stroke) == DARK_RED
    shown.page.emulate_media(media="print")
    assert shown.page.locator(".js-line").first.evaluate(stroke) == LIGHT_RED


def saved(visitor, selector, **options):
    save = """async (element, options) =>
        (await import("olviz/snapshot.js")).savePicture(element, options)"""
    with visitor.page.expect_download() as started:
        visitor.page.locator(selector).evaluate(save, options)
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_a_saved_picture_is_light_has_the_size_asked_for_and_needs_no_browser(shown):
    shown.player.evaluate("player => { player.dataset.theme = 'dark'; }")
    name, content = saved(shown, ".ol-stage", format="svg", width=800, name="mine")
    drawing = ElementTree.fromstring(content)
    assert (name, drawing.get("width")) == ("mine.svg", "800")
    texts = drawing.findall(".//{*}text[@stroke='none']") + drawing.findall(".//{*}text[@dy]")
    words = {"".join(text.itertext()) for text in texts}
    assert {"Round\u00a01", "Three lines", "h = 2", "growing 1", "height", "total", "<i>2"} <= words
    for needs_a_browser in ("var(", "paint-order", "dominant-baseline", "class=", DARK_RED):
        assert needs_a_browser not in content.decode()
    label = [t for t in drawing.iterfind(".//{*}text") if t.text == "h = 2"][-1]
    assert label.get("stroke") == "none", "nothing is painted over the label"

    name, content = saved(shown, "[data-panel=chart]", format="png", width=1600)
    picture = Image.open(io.BytesIO(content)).convert("RGBA")
    assert (name, picture.width) == ("three-lines.png", 1600)
    assert picture.getpixel((0, 0)) == (255, 255, 255, 255)
    assert (np.asarray(picture) == (10, 102, 200, 255)).all(axis=2).sum() > 1000, "the blue line"
    assert (
        shown.page.locator(".js-line").first.evaluate("l => getComputedStyle(l).stroke") == DARK_RED
    )


def test_a_drag_draws_lines_without_plotly_and_plotly_draws_them_after_it(visit):
    visitor = visit("/scinol?panels=wealth&knobs=epsilon")
    page = visitor.page
    plotted = "[...document.querySelectorAll('.js-line')].map((line) => line.getAttribute('d'))"
    marks = page.locator(".ol-overlay .ol-so-far")
    before = page.evaluate(plotted)
    x, y = visitor.grab(page.locator("[data-key=epsilon] [type=range]"), 0.3)
    seen = set()
    for n in (1, 2):
        page.mouse.move(x - 20 * n, y)
        assert visitor.settle().page.evaluate(plotted) == before
        assert marks.count() == len(before)
        seen.add(marks.first.get_attribute("d"))
    assert len(seen) == 2
    page.mouse.up()
    assert visitor.settle().page.evaluate(plotted) != before
    assert page.locator(".ol-earlier .ol-so-far").count() == marks.count() == len(before)


def test_a_fixed_curve_is_drawn_again_when_the_window_changes(shown):
    short = """() => { // by how much the curve, which ends at round 40, misses that tick
        const sketch = document.querySelector("[data-panel=sketch]");
        const tick = [...sketch.querySelectorAll(".ol-tick")].find((t) => t.textContent === "40");
        const { x, width } = sketch.querySelector(".ol-ahead").getBBox();
        return Math.abs(tick.getAttribute("x") - x - width);
    }"""
    for width in (1100, 1366):
        shown.page.set_viewport_size({"width": width, "height": 768})
        shown.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert shown.settle().page.evaluate(short) < 1


def test_a_chart_keeps_the_theme_s_colours_when_plotly_draws_it_again(visit):
    page = visit("/proofs?tab=idea").page
    page.evaluate("Plotly.redraw(document.querySelector('.ol-plot')).then(() => null)")
    assert page.evaluate("document.querySelector('.xgrid').style.stroke") == "var(--ol-grid)"
