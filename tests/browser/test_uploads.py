"""A visitor's own data, from the upload to the numbers on screen."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, serving
from tests.visit.walker import TINY

# Worked by hand, for the plain variant with ε = 0. Round 1 takes w from 0 to x = (3, 1). Round 2
# predicts 4 for a target of 1, so it must find θ = 2, and clips the second weight.
BY_HAND = b"first,second,secret target\n3,1,10\n1,1,1\n2,5,2.5\n"
PLAIN = "/nnpa?variant=plain&epsilon=0"


def test_an_upload_is_stepped_into_a_pivot_search(visit):
    visitor = visit(f"{PLAIN}&panels=update,numbers")
    visitor.upload("by hand.csv", BY_HAND)
    visitor.wait_for_setting("stream", "upload")
    visitor.press("Home", "ArrowRight")
    assert visitor.headline.inner_text().startswith("Too high")
    assert [visitor.slot(name) for name in ("before:@loss_digits", "y:@loss_digits")] == [4, 1]
    assert visitor.slot("theta") == 2
    assert [visitor.slot(f"w_after[{j}]:4") for j in (0, 1)] == [1, 0]
    visitor.click("Step into the search")
    trials = {}
    for _ in range(2):
        trials[visitor.slot("trial")] = "accept" in visitor.headline.inner_text().lower()
        visitor.press("ArrowRight")
    assert trials == {2: True, 1.5: False}


@pytest.mark.parametrize(("link", "page"), [("/nnpa", "/nnpa"), ("/read", "/data")])
def test_a_dropped_file_is_uploaded_and_a_second_one_too(visit, link, page):
    visitor = visit(link)
    for name in ("first.csv", "zweite Größe & #1.csv"):
        visitor.drop(name, BY_HAND.decode() + f"1,1,{len(name)}\n")
        expect(visitor.page.locator(".ol-stream")).to_contain_text(name)
    assert visitor.page.url.startswith(f"{visitor.url}{page}?")


@pytest.mark.sweep
def test_the_first_upload_after_a_restart_arrives_and_a_large_one_is_refused(visit):
    port, small = free_port(), {"env": os.environ | {"OLVIZ_MAX_FILE_MB": "1"}}
    with serving(port=port, **small) as first:
        visitor = visit("/data", first.url)
    visitor.upload("mine.csv", BY_HAND)
    expect(visitor.page.locator(".ol-status")).to_contain_text("Waiting for the server")
    with serving(port=port, **small):
        expect(visitor.page.locator(".ol-stream")).to_contain_text("mine.csv")
        refusal = (
            "“big.csv” has 2 MB, and the limit is 1. "
            "Use less data, or start olviz with a larger OLVIZ_MAX_FILE_MB."
        )
        visitor.upload("big.csv", bytes(2**20 + 1))
        expect(visitor.alert).to_have_text(refusal)
        answer = visitor.page.request.post(
            f"{visitor.url}/_olviz/upload?name=big.csv",
            data=bytes(2**20 + 1),
            headers={"X-Olviz-Token": "a tab"},
        )
        assert (answer.status, answer.json()) == (413, {"error": refusal})
        visitor.page.close()


@pytest.mark.sweep
def test_an_upload_follows_its_visitor_and_reaches_no_other(visit):
    owner = visit("/data")
    owner.upload("mine.csv", BY_HAND)
    owner.wait_for_setting("stream", "upload")
    owner.go_to("nnpa")
    expect(owner.page.locator(".ol-stage")).to_contain_text("second")
    assert owner.settle().address["stream"] == "upload"
    expect(owner.drawers.locator("[data-key=stream] option:checked")).to_have_text("mine.csv")

    other = visit("", owner.page.url)
    expect(other.alert).to_contain_text("made from the file “mine.csv”")
    assert other.player.count() == 0
    assert "secret" not in other.page.content()
    assert "secret" not in visit("/data").page.content()

    other.upload("renamed.csv", BY_HAND)
    expect(other.headline).to_have_text(owner.headline.text_content())


def test_a_failed_upload_leaves_the_previous_stream_in_place(visit):
    visitor = visit("/data")
    for content in (b"", b"only,words\nhere,too\n", b"\x89PNG\r\n\x1a\n\0\0"):
        visitor.upload("good.csv", BY_HAND)
        expect(visitor.settle().alert).to_have_count(0)
        visitor.upload("bad.csv", content)
        expect(visitor.alert).to_contain_text("Nothing was changed")
        expect(visitor.headline).to_contain_text("good.csv: 3 rounds of 2 features")


def test_an_ambiguous_file_offers_the_choice(visit):
    visitor = visit("/data")
    visitor.upload("prices.csv", b"a;y\n1,234;1\n2,345;2\n3,456;4\n")
    expect(visitor.alert).to_contain_text("1,234")
    visitor.alert.get_by_role("button").first.click()
    expect(visitor.headline).to_contain_text("prices.csv: 3 rounds of 1 feature")


def test_a_pasted_table_can_be_corrected_and_its_names_stay_text(visit):
    visitor = visit("/data")
    visitor.click("Paste")
    table = "<img src=x>\t**zone**\t[y](http://a.b)\n1\t1\t5\n2\t2\t6\n3\t3\t8\n4\t1\t9"
    visitor.page.get_by_label("Paste a table").fill(table)
    visitor.click("Use this table")
    expect(visitor.headline).to_contain_text("4 rounds of 2 features. The target, [y](http://a.b)")
    visitor.press("Escape")
    visitor.page.locator('button[value="1:category"]').click()
    expect(visitor.headline).to_contain_text("4 rounds of 3 features")
    assert visitor.page.locator('img[src="x"], a[href*="a.b"]').count() == 0


def test_rounds_typed_on_separate_lines_are_separate_rounds(visit):
    visitor = visit("/data?stream=typed&tab=rows")
    box = visitor.drawer("stream").get_by_label("rounds", exact=True)
    box.fill("")
    box.press_sequentially("3 1 10\n1 1 1")
    visitor.click("Apply")
    expect(visitor.headline).to_contain_text("2 rounds of 2 features")

    box.fill("3 1 10\n1 1")
    visitor.click("Apply")
    expect(visitor.alert).to_contain_text("Give each round the same number of features")
    expect(box).to_have_value("3 1 10\n1 1")
    expect(box).to_have_attribute("aria-invalid", "true")

    pasted = "1\t7\n2\t8\n3\t9\n"
    box.fill(pasted)
    box.press("Tab")
    assert visitor.wait_for_setting("rows", pasted).address["rows"] == pasted
    visitor.page.reload()
    expect(visitor.headline).to_contain_text("3 rounds of 1 feature")
    expect(visitor.page.locator(".ol-stage tbody td")).to_have_text(list("718293"))


@pytest.mark.sweep
def test_the_values_can_be_edited(visit):
    visitor = visit("/data?stream=signed&rounds=5&features=2&tab=rows")
    visitor.click("Edit the values")
    grid = visitor.page.get_by_role("dialog").get_by_test_id("data-grid-canvas")
    cell = visitor.page.locator("#portal input")
    first = grid.get_by_test_id("glide-cell-1-0")  # what a screen reader gets of the canvas
    expect(first).to_be_attached()
    grid.click(position={"x": 80, "y": 50}, force=True)
    expect(first).to_have_attribute("aria-selected", "true")
    visitor.press("Enter")
    cell.fill("4321")
    cell.press("Enter")
    expect(first).to_have_text("4321")
    visitor.settle().page.get_by_role("dialog").get_by_text("Use this table").click()
    expect(visitor.headline).to_contain_text("edited table.csv: 5 rounds of 2 features")
    expect(visitor.player).to_contain_text("4,321")


def test_a_link_to_a_file_that_is_not_here_offers_to_choose_it(visit):
    visitor = visit(f"/data?stream=upload&file={TINY.reference}")
    with visitor.page.expect_file_chooser() as dialog:
        visitor.click("Choose the file")
    dialog.value.set_files({"name": TINY.name, "mimeType": "text/csv", "buffer": TINY.data})
    expect(visitor.headline).to_contain_text("tiny.csv: 4 rounds")
