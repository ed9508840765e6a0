"""/write in a browser: the editor on the static site, and a followed file in the app."""

import re

import pytest
from playwright.sync_api import expect

from olviz.printed.assignments import ASSIGNMENTS, BLANK_STARTER
from tests.browser.driver import PATIENCE, Visitor, serving

TASK = ASSIGNMENTS["scinol2"]
LOOP = "while True:\n    pass\n"


class Student(Visitor):
    def __init__(self, *given, **options):
        super().__init__(*given, reduced_motion="reduce", **options)
        self.code = self.page.get_by_label("Your code")
        self.status = self.page.locator(".ol-editor-bar [role=status]")

    def select(self, text):
        self.code.focus()
        self.code.evaluate(
            "(box, text) => box.setSelectionRange(box.value.indexOf(text), "
            "box.value.indexOf(text) + text.length)",
            text,
        )

    def run(self, verdict):
        self.click("Run")
        expect(self.headline).to_contain_text(verdict, timeout=PATIENCE)
        return self.settle()


@pytest.fixture
def student(browser, site):
    student = Student(browser, site.url)
    yield student.open("/write/")
    student.context.close()
    assert student.faults == []


@pytest.mark.deployed
def test_from_the_starter_through_a_slip_to_a_game(student):
    page = student.page
    expect(student.code).to_have_value(TASK.starter)
    student.run("line 19: NotImplementedError: weights is not written yet")
    expect(page.locator(".ol-lines .ol-lit")).to_contain_text("weights is not written yet")

    student.select('raise NotImplementedError("weights is not written yet")')
    page.keyboard.type(
        "state.M = np.maximum(state.M, abs(x))\n"
        "r = np.sqrt(state.S2 + state.M**2) + (state.M == 0)\n"
        "state.w = np.clip(state.G / r, -1, 1) * state.eta / (2 * r)\n"
        "return state.w"
    )
    student.select('raise NotImplementedError("update is not written yet")')
    page.keyboard.type("state.G -= g * x\nstate.S2 += x**2\nstate.eta -= g * x * state.w")
    expect(student.status).to_have_text("Changed since the last run.")
    student.run("in round 1: S2 should be [0.25], and is [1].")
    expect(student.headline).to_contain_text("That adds x² to S², and not (gx)².")
    expect(page.locator(".ol-code .ol-lit")).to_contain_text("S")
    row = page.get_by_role("row").filter(has_text="S2")
    expect(row.get_by_role("cell")).to_have_text(["0", "0", "1 ✗", "0.25"])
    student.click("Step forward")
    expect(row.get_by_role("cell")).to_have_text(["1 ✗", "0.25", "2 ✗", "0.4526"])
    assert (student.clipped(), student.barriers()) == ([], [])

    student.select("+= x**2")
    page.keyboard.type("+= (g * x)**2")
    student.press("Control+Enter")
    expect(student.headline).to_have_text("Passed. MyScInOL2 predicts as ScInOL₂ does.")
    expect(student.code).to_be_focused()
    assert set(student.address) <= {"assignment", "tab", "frame"}

    for label in ("Its regret", "Its invariance", "Play against it"):
        page.get_by_role("link", name=label).click()
        page.wait_for_url(re.compile("myscinol2"))
        expect(student.settle().player).to_contain_text("MyScInOL2")
        assert student.alert.count() == 0
        if label != "Play against it":
            page.go_back()
            expect(student.headline).to_contain_text("Passed.")
    before = student.address
    page.locator(".ol-controls button[data-action=y]").first.click()
    assert student.settle().address["moves"] != before.get("moves")
    assert (student.address["learner"], student.alert.count()) == ("myscinol2", 0)

    page.reload()
    expect(student.notice.filter(has_text="press Run")).to_be_visible(timeout=PATIENCE)


@pytest.mark.deployed
def test_stop_ends_a_loop_and_nothing_runs_unasked(student):
    student.wait_for_python().code.fill(LOOP)
    student.click("Run")
    expect(student.status).to_have_text("Running…")
    student.click("Stop")
    expect(student.status).to_have_text("Stopped. Your code is kept.")
    student.page.reload()
    expect(student.wait_for_python().code).to_have_value(LOOP)
    student.choose("assignment", "A rule of your own")  # Python would not answer from the loop
    expect(student.code).to_have_value(BLANK_STARTER)

    student.code.fill(LOOP)
    student.click("Run")
    student.page.locator(".ol-tabs").get_by_text("The report").click()
    student.click("Stop my code")
    student.wait_for_setting("tab", "report").wait_for_python()
    assert student.download(student.page.get_by_role("button", name="Download")).decode() == LOOP
    student.code.fill("import os\nos.abort()")
    student.click("Run")
    expect(student.status).to_contain_text("Python stopped")
    student.code.fill("if x\n")
    student.run("line 1: SyntaxError: expected ':'")


@pytest.mark.deployed
def test_the_editor_s_keys(student):
    student.code.fill("")
    student.page.keyboard.type("if a:\nb\nc")
    student.press("Shift+Tab")
    expect(student.code).to_have_value("if a:\n    b\nc")
    student.press("Control+a", "Tab")
    expect(student.code).to_have_value("    if a:\n        b\n    c")
    student.press("Control+z")
    expect(student.code).to_have_value("if a:\n    b\nc")
    student.press("Control+Shift+z", "Escape", "Tab")
    expect(student.code).not_to_be_focused()

    other = student.context.new_page()
    other.goto(student.page.url)
    expect(other.get_by_label("Your code")).to_have_value("    if a:\n        b\n    c")
    other.get_by_label("Your code").fill("newer")
    expect(student.code).to_have_value("newer")
    student.page.once("dialog", lambda dialog: dialog.accept())
    student.click("Start again")
    expect(student.code).to_have_value(TASK.starter)
    student.code.press("Control+z")
    expect(student.code).to_have_value("newer")


@pytest.mark.sweep
def test_the_app_follows_the_file(visit, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("x = (")
    with serving("--learner", str(file)) as server:
        visitor = visit("/write", server.url)
        expect(visitor.headline).to_contain_text("line 1: SyntaxError")
        file.write_text(TASK.starter, encoding="utf-8")
        expect(visitor.headline).to_contain_text("weights is not written yet")
        assert visitor.page.locator("textarea:visible").count() == 0
        link = visitor.page.get_by_role("link", name="Download the starter")
        assert visitor.download(link).decode() == TASK.starter
        file.write_text("import olviz\nclass Mine(olviz.CustomLearner)\n")
        expect(visitor.headline).to_contain_text("line 2: SyntaxError: expected ':'")
        expect(visitor.page.locator(".ol-source-code .ol-lit")).to_contain_text("class Mine")
        file.write_text(TASK.solution, encoding="utf-8")
        expect(visitor.headline).to_contain_text("Passed.")
