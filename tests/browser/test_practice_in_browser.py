"""/practice with a keyboard, a mouse and a finger, and the progress that the browser keeps."""

import pytest
from playwright.sync_api import expect

from olviz.course.exercises.catalogue import EXERCISES

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def type_answers(visitor, key, seed, steps=slice(None)):
    """With no click: the focus must follow from step to step."""
    for step in EXERCISES[key].from_seed(seed).steps[steps]:
        if options := step.answer.options:
            visitor.press(str(options.index(step.answer.text) + 1))
        else:
            visitor.page.keyboard.type(f"{step.answer.text}\n")
        visitor.settle()


@pytest.mark.sweep
def test_three_fresh_problems_master_a_skill_until_it_is_reset(visit):
    visitor = visit("/practice?exercise=kt&seed=1", locale="en-GB")  # a browser of its own
    page, streak = visitor.page, visitor.page.locator(".ol-streak").first
    type_answers(visitor, "kt", 1)
    expect(streak).to_have_text("1 of 3 in a row")
    page.go_back()
    expect(streak).to_contain_text("1 of 3 in a row. You have solved this problem before")

    visitor.open("/practice?exercise=kt&seed=2").click("Hint")
    expect(streak).to_contain_text("0 of 3 in a row. This problem does not count")
    page.go_back()
    expect(page.locator(".ol-hint")).to_have_count(0)
    page.get_by_label("Answer").focus()
    type_answers(visitor, "kt", 2)
    expect(streak).to_contain_text("0 of 3 in a row. This problem does not count")
    for seed in (3, 4, 5):
        visitor.press("Tab", "Enter")  # Next problem
        type_answers(visitor.wait_for_setting("seed", str(seed)), "kt", seed)
    expect(streak).to_have_text("Mastered")

    row = visitor.open("/practice?tab=skills").page.locator("ol-skill[data-skill=kt]")
    expect(row).to_contain_text("Mastered")
    assert visitor.barriers() == []
    for name in ("Reset progress", "Keep it", "Reset progress"):
        visitor.click(name)
    expect(row).to_contain_text("Mastered")
    visitor.click("Forget it")
    expect(row).to_contain_text("0 of 3")
    expect(
        visitor.open("/practice?tab=skills").page.get_by_text("Mastered", exact=True)
    ).to_have_count(0)


def test_a_point_is_dragged_or_nudged_and_then_checked(visit):
    visitor = visit("/practice?exercise=ogd&seed=2", reduced_motion="no-preference")
    # The step leads from (1, −1) to (4, −3).
    type_answers(visitor, "ogd", 2, slice(2))
    page, handle = visitor.page, visitor.page.locator(".ol-handle")
    unit = (
        page.locator(".ol-overlay clipPath rect").last.evaluate("r => r.width.baseVal.value") / 10
    )
    x, y = visitor.grab(handle)
    page.mouse.move(x + 2 * unit, y + 2 * unit, steps=4)
    page.mouse.up()
    expect(page.get_by_label("Answer", exact=True)).to_have_value("(3, -3)")
    visitor.settle()
    handle.focus()
    for _ in range(round(unit / 8)):
        visitor.press("ArrowRight")
        expect(visitor.settle().page.locator(".ol-handle")).to_be_focused()
    assert visitor.barriers() == []
    visitor.click("Check")
    expect(visitor.headline).to_contain_text("step 4 of 5")
    drawn = page.locator("g[data-term=played][clip-path]")
    expect(drawn).to_have_css("animation-name", "ol-draw")


@pytest.mark.sweep
def test_a_finger_picks_a_region_and_sorts_the_breakpoints(visit):
    visitor = visit("/practice?exercise=lemma1&seed=3&done=2", **PHONE)
    page = visitor.page
    page.locator(".ol-clickable[data-action='too high']").tap()
    expect(visitor.headline).to_contain_text("step 4 of 5")
    visitor.open("/practice?exercise=pivots&seed=2")
    for index in (0, 1, 2, 4):
        page.locator(f".ol-clickable[data-index='{index}']").tap()
        visitor.settle()
    page.get_by_role("button", name="Check").tap()
    expect(visitor.headline).to_contain_text("step 2 of 20")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def solve_the_article_s_first_exercise(visitor):
    exercise = visitor.page.locator(".ol-figure[data-figure^='/practice']").first
    exercise.scroll_into_view_if_needed()
    exercise.get_by_label("Answer").click()
    type_answers(visitor.settle(), "lemma1", 3)
    expect(exercise.locator(".ol-streak")).to_have_text("1 of 3 in a row")
    exercise.get_by_role("button", name="Next problem").click()
    expect(exercise).to_contain_text("step 1 of 5")
    assert visitor.address["article"] == "nnpa"


def test_an_article_s_exercise_counts(visit):
    solve_the_article_s_first_exercise(visit("/read?article=nnpa", locale="en-GB"))


@pytest.mark.deployed
def test_on_a_site_the_browser_makes_and_marks_the_problems(visit, site):
    visitor = visit("/read/?article=nnpa", url=site.url).wait_for_python()
    solve_the_article_s_first_exercise(visitor)
    for key in EXERCISES:
        visitor.follow(f"/practice?exercise={key}&seed=77")
        type_answers(visitor, key, 77, slice(1))
        expect(visitor.headline).to_contain_text("step 2 of")
    visitor.follow("/nnpa?frame=7").click("Your turn")
    expect(visitor.player).to_contain_text("Round 8 of the stream")
    visitor.click("← Back to where you were")
    assert visitor.wait_for_setting("stream", "nonnegative").frame == 7
