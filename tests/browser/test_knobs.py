"""Knobs, panels, the glossary and sharing, under a real pointer."""

from playwright.sync_api import expect

TICKS = "[...document.querySelectorAll('.ol-stage .ol-tick')].map((tick) => tick.textContent)"
FAINT = "document.querySelectorAll('.ol-stage .ol-earlier path').length"


def test_the_picture_follows_a_drag_and_back_undoes_all_of_it(visit):
    visitor = visit("/nnpa?frame=200&panels=regret&knobs=C")
    page, stage = visitor.page, visitor.page.locator(".ol-stage")
    before = (page.evaluate(TICKS), stage.bounding_box())
    regrets = [visitor.label("NN-PA")]
    assert page.evaluate(FAINT) == 0
    slider = page.get_by_label("Slide aggressiveness C")
    x, y = visitor.grab(slider, slider.evaluate("range => range.value / range.max"))
    for n in (1, 2, 3):  # a smaller C lowers the bound, but the axes wait for the release
        page.mouse.move(x - 4 * n, y)
        regrets.append(visitor.settle().label("NN-PA"))
        assert (page.evaluate(TICKS), stage.bounding_box()) == before
    page.mouse.up()
    assert len(set(regrets)) == 4
    assert visitor.settle().frame == 200
    assert page.evaluate(FAINT) > 0
    assert page.evaluate(TICKS) != before[0]
    page.go_back()
    assert visitor.wait_for_setting("C", "0.2").label("NN-PA") == regrets[0]


def test_a_knob_takes_a_typed_value_and_lets_go_of_a_refused_one(visit):
    visitor = visit("/nnpa?knobs=C")
    assert visitor.page.locator("[data-key=C]").count() == 1
    value = visitor.page.locator(".ol-knobs [data-key=C] .ol-value")
    value.click()
    visitor.page.keyboard.type("0,05\n")
    visitor.wait_for_setting("C", "0.05").press("Enter")  # the slider now has the focus
    visitor.page.keyboard.type("-3\n")
    expect(visitor.alert).to_contain_text("Nothing was changed")
    expect(value).to_have_text("0.05")
    assert visitor.page.locator("[data-key=C] [type=text]").input_value() == "0.05"


def test_a_lecturer_chooses_panels_in_settings(visit):
    visitor = visit("/nnpa?panels=weights")
    visitor.unfold("Panels")
    visitor.page.get_by_role("checkbox", name="regret").check()
    assert visitor.wait_for_setting("panels", "weights,regret").clipped() == []
    visitor.click("Show everything")
    visitor.wait_for_setting("panels", "all").click("The usual picture")
    assert "panels" not in visitor.settle().address


def test_one_drawer_is_open_at_a_time_and_the_picture_makes_room(visit):
    visitor = visit("/scinol?rescale=1:100&rounds=50")
    stage, opened = visitor.page.locator(".ol-stage"), visitor.page.locator(".ol-drawer:visible")
    visitor.page.locator(".ol-stream").get_by_text("50 rounds").click()
    for start in ("Upload a file", "Paste", "by the factor"):
        expect(opened.get_by_text(start, exact=True)).to_be_in_viewport()
    assert stage.bounding_box()["x"] + stage.bounding_box()["width"] < opened.bounding_box()["x"]
    assert visitor.settle().barriers() == []
    for name in ("Share", "Settings"):
        visitor.click(name)
        expect(opened).to_have_attribute("aria-label", name)
        assert visitor.settle().barriers() == []
    visitor.press("Escape")
    expect(opened).to_have_count(0)
    expect(visitor.page.get_by_role("button", name="Settings")).to_be_focused()

    visitor.click("Remove x1 × 100")
    expect(visitor.page.locator(".ol-stream .ol-chip")).to_have_count(0)
    assert "rescale" not in visitor.address


def test_a_chosen_theme_outlasts_a_reload_and_paper_is_light(visit):
    visitor = visit("/scinol?rounds=50", color_scheme="light")
    visitor.drawer("settings").get_by_label("Dark").check()
    visitor.page.reload()
    expect(visitor.settle().player).to_have_css("background-color", "rgb(16, 21, 28)")
    visitor.page.emulate_media(media="print")
    for part in (visitor.player, visitor.page.locator(".ol-shell")):
        expect(part).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(part).to_have_css("color", "rgb(27, 36, 48)")


def test_a_symbol_is_explained_and_lit_for_the_pointer_and_the_keyboard(visit):
    visitor = visit("/projection?variant=plain&tab=numbers")
    page, tip = visitor.page, visitor.page.locator(".ol-tip")
    symbol = page.locator("[data-means=θ][tabindex]:visible").first
    for reach in (symbol.hover, symbol.focus):
        reach()
        expect(tip).to_contain_text("step")
        assert page.locator(".ol-shining").count() > 0
        page.mouse.move(0, 0)
        visitor.press("Escape")
        expect(tip).to_be_hidden()


def test_the_link_is_copied_and_a_qr_code_warns_of_localhost(visit):
    visitor = visit(
        "/nnpa?C=0.5&frame=7&present=1", permissions=["clipboard-read", "clipboard-write"]
    )
    visitor.click("Copy link")
    expect(visitor.drawers).to_contain_text("Copied.")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link == visitor.page.url.replace("&present=1", "")
    assert "frame=7" in link
    visitor.click("QR code")
    expect(visitor.page.get_by_alt_text("A QR code")).to_be_in_viewport()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("no other device can open")
