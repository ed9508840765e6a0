"""/completion under the pointer."""

from playwright.sync_api import expect


def test_an_uploaded_list_is_completed_and_an_entry_followed(visit):
    rows = [f"u{a},i{b},{a * b}" for a in range(1, 9) for b in range(1, 7) if (a + b) % 5]
    visitor = visit("/completion?matrix=ratings&rank=2&C=0.1&passes=5")
    visitor.upload("mine.csv", "\n".join(["user,item,rating", *rows]).encode())
    visitor.wait_for_setting("matrix", "upload").press("Escape")
    table = visitor.page.locator("figure", has_text="What the learner sees")
    expect(table).to_contain_text("u8")

    def completed():
        visitor.drawer("share")
        data = visitor.download(visitor.page.get_by_role("button", name="The completed matrix"))
        visitor.press("Escape")
        return data

    last = completed()
    visitor.click("Step back")
    assert (len(last.splitlines()), completed() == last) == (9, False)
    table.locator("image").first.click(force=True)
    expect(visitor.page.locator(".ol-notice")).to_contain_text("From the matrix: row u")
    expect(visitor.page.locator(".ol-notice")).to_contain_text("in pass 4")
