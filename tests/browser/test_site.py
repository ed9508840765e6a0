"""`olviz site` behind a plain file server, with Python in the browser."""

import base64
import json
import random
import re
import zipfile
from itertools import islice

import numpy as np
import pytest
from playwright.sync_api import expect

from olviz.course.folders import read_course
from olviz.course.stops import stops
from olviz.kit.link import flatten, to_query
from olviz.kit.location import open_link
from olviz.kit.page import all_pages, page_at
from olviz.visit.respond import respond
from olviz.visit.visit import Visit
from tests.browser.driver import Visitor
from tests.browser.test_articles_in_browser import read_through
from tests.browser.test_every_page import PHONE, TOO_WIDE
from tests.browser.test_lessons import reach
from tests.browser.walk import walk
from tests.visit.walker import TINY

ASK = """(link) => new Promise((done) => {
    const id = -Math.random();
    worker.addEventListener("message", ({ data }) => {
        const answer = JSON.parse(data.answer ?? "{}");
        if (answer.id === id && !("share" in answer)) done(data.answer);
    });
    worker.postMessage({ message: { id, link }, wanted: URL.createObjectURL(new Blob(["1"])) });
})"""
LOADED_FONTS = "[...document.fonts].filter((f) => f.status === 'loaded').map((f) => f.family)"
KEEP_THE_WORKER = """Worker = class extends Worker {
    constructor(...given) {
        super(...given);
        Object.assign(window, { worker: this, starts: (window.starts ?? 0) + 1 });
    }
}"""


@pytest.fixture(scope="module")
def tab(browser, site):
    """Python takes seconds to start, so these tests share a tab and never reload it."""
    visitor = Visitor(browser, site.url, reduced_motion="reduce")
    visitor.context.add_init_script(KEEP_THE_WORKER)
    yield visitor.open("/").wait_for_python()
    assert (visitor.faults, visitor.page.evaluate("starts")) == ([], 1)
    visitor.context.close()


def test_it_holds_a_lecturer_s_material_and_nothing_private(tab, site):
    (archive,) = site.folder.glob("*/python.zip")
    own = [name for name in zipfile.ZipFile(archive).namelist() if name.startswith("own/")]
    assert sorted(own) == ["own/0/nudge.py", "own/files.pickle"]
    notices = (site.folder / "NOTICES.txt").read_text(encoding="utf-8")
    assert all(name in notices for name in ("Pyodide", "NumPy", "Plotly", "Open Font License"))

    expect(tab.follow("/read").player).to_contain_text("Größe & <b>units</b>")
    expect(tab.follow("/regret?rounds=60").player).to_contain_text("Nudge")
    tab.follow("/data").choose("stream", TINY.name)
    expect(tab.headline).to_contain_text("tiny.csv: 4 rounds")
    tab.choose("stream", "Wine")
    expect(tab.headline).to_contain_text("178 rounds")
    assert len(tab.download(tab.drawers.get_by_text("The stream")).splitlines()) == 180
    page = tab.follow("/nnpa?C=0.5").download(tab.drawers.get_by_text("to play offline"))
    assert b"Open Font License" in page
    assert "olviz sans" in tab.page.evaluate(LOADED_FONTS)


def test_a_visitor_s_files_are_read_in_the_browser(tab):
    tab.follow("/data").upload("prices.csv", "größe;preis\n1,5;3\n2,5;5\n4;8,5\n".encode())
    expect(tab.headline).to_contain_text("prices.csv: 3 rounds")
    tab.drop(TINY.name, TINY.data.decode().replace("10", "11"))
    expect(tab.headline).to_contain_text("tiny.csv: 4 rounds")
    tab.go_to("compare")
    expect(tab.page.locator(".ol-stream")).to_contain_text("tiny.csv")
    expect(tab.player).to_contain_text("last value")
    tick = tab.page.locator(".xtick text").first
    expect(tick).to_have_css("font-family", re.compile('^"olviz sans"'))
    tab.upload("large.csv", bytes(21 * 2**20))
    expect(tab.alert).to_contain_text("“large.csv” has 21 MB, and the limit is 20.")
    tab.click("This page's example")
    expect(tab.page.locator(".ol-stream")).to_contain_text("Diabetes")


def test_every_page_opens_from_the_menu_and_answers(tab):
    tab.follow("/")
    for page in all_pages():
        tab.go_to(page.address)
        tab.page.wait_for_url(re.compile(f"/{page.address}/?(\\?|$)"))
        assert tab.settle().alert.count() == 0, tab.alert.inner_text()
        assert tab.page.locator("h1:visible").inner_text() == page.question


def test_every_lesson_and_article_works_whole(tab):
    for key, lesson in read_course().lessons.items():
        for stop in stops(lesson):
            reply = json.loads(tab.page.evaluate(ASK, f"/?lesson={key}&stop={stop.name}"))["reply"]
            assert (bool(reply["scene"]), reply["notices"]) == (True, []), stop.where
    for key in read_course().articles:
        for figure in read_through(tab.follow(f"/read?article={key}")):
            for knob in figure.locator(".ol-knobs [type=range]").all():
                query = figure.locator(".ol-player").get_attribute("data-query")
                knob.click(position={"x": 30, "y": 8})
                expect(figure.locator(".ol-player")).not_to_have_attribute("data-query", query)
                assert figure.locator(".ol-notice:visible").count() == 0


def numbers(column):
    if isinstance(column, dict):
        return np.frombuffer(base64.b64decode(column["bdata"]), column["dtype"])
    return np.array([hash(str(entry)) for entry in np.ravel(column)])


def seeded_links(address):
    """Links in the middle of each range. At its edges rounding differs between processors."""
    chance, view = random.Random(address), page_at(address).tabs[0].view
    while True:
        changes = {"seed": chance.randrange(99), "rounds": chance.randrange(20, 60)}
        for setting in flatten(view):
            if type(setting.value) is float and setting.value and chance.random() < 0.5:
                changes[setting.key] = f"{setting.value * chance.uniform(0.5, 1):.3g}"
        keys = {setting.key for setting in flatten(view) if setting.active}
        known = {key: str(text) for key, text in changes.items() if key in keys}
        # Spelt out, the link names its learners, so the site's own learner stays out of it.
        yield open_link(f"/{address}?{to_query(known)}").link


@pytest.mark.parametrize(
    "address",
    sorted({page.address for page in all_pages()} - {"read", "experiments", "completion"}),
)
def test_both_hosts_give_the_same_numbers(tab, address):
    for link in islice(seeded_links(address), 2):
        here = json.loads(respond(Visit(), {"link": link}))["reply"]["scene"]["data"]
        there = json.loads(tab.page.evaluate(ASK, link))["reply"]["scene"]["data"]
        assert here.keys() == there.keys()
        for name in here:
            np.testing.assert_allclose(
                numbers(there[name]), numbers(here[name]), 1e-6, 1e-9, err_msg=f"{name} of {link}"
            )


def test_a_newer_action_cancels_a_long_run_and_a_longer_one_is_refused(tab):
    tab.follow("/scinol?rounds=50")
    tab.type("rounds", 100_000)
    expect(tab.page.locator(".ol-status")).to_be_visible()
    tab.press("Escape")
    tab.page.locator("h1").click()
    tab.press("Home", "ArrowRight")
    assert tab.frame == 2  # the page is not frozen
    tab.type("rounds", 60)
    tab.wait_for_setting("rounds", "60")
    expect(tab.follow("/scinol?rounds=400000&features=60").alert).to_contain_text("olviz app")


def test_a_random_walk(visit, site):
    visitor = visit("/nnpa/", site.url, reduced_motion="reduce").wait_for_python()

    def go_to(chance):
        visitor.go_to(chance.choice(["nnpa", "descent", "betting", "adversary", "regret"]))

    walk(visitor, random.Random(0), go_to, 22, uploads=False)


def test_records_play_at_once_and_a_knob_waits_for_python(browser, site):
    visitor, held = Visitor(browser, site.url), []
    visitor.context.route("**/site-worker.js", lambda route: held.append(route))
    frame = visitor.open("/nnpa/").frame
    visitor.press("ArrowRight")
    assert visitor.frame == frame + 1
    visitor.type("aggressiveness C", 0.05)
    expect(visitor.page.locator(".ol-status")).to_contain_text("Starting Python")

    other = visitor.context.new_page()
    other.goto(f"{site.url}/nnpa/?C=3")
    expect(other.locator(".ol-status")).to_contain_text("Starting Python")
    assert other.locator(".ol-player").count() == 0
    other.close()

    held[0].continue_()
    assert visitor.wait_for_setting("C", "0.05").frame == frame + 1
    visitor.context.close()


def test_without_python_a_phone_still_gets_a_lesson_and_the_reason(browser, site):
    visitor = Visitor(browser, site.url, **PHONE)
    visitor.context.add_init_script("delete window.WebAssembly")
    expect(visitor.open("/?lesson=2-cases").notice).to_contain_text("WebAssembly is switched off")
    for stop in stops(read_course().lessons["2-cases"]):
        reach(visitor, stop, fits=False)
        assert visitor.page.evaluate(TOO_WIDE) == []
        visitor.page.locator(".ol-guide .ol-primary").tap()
    visitor.page.wait_for_url("**/read/?*")
    visitor.context.close()
