"""A short journey in Firefox, on the app and on the site.

Playwright drives only its own build of Firefox, so Mozilla's Marionette drives the system's.
"""

import os
import shutil
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.browser.driver import PATIENCE, free_port

SETTLED = """return !document.querySelector(".ol-asking, .ol-player[aria-busy=true]")
    && document.querySelector(".ol-player:not(.ol-waiting)")?.dataset.query?.includes(arguments[0])
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed")
    profile, port = tmp_path_factory.mktemp("firefox"), free_port()
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}) as process:
        try:
            driver = Marionette(port=port)
            driver.start_session(timeout=PATIENCE / 1000)
            driver.set_window_rect(width=1366, height=860)
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


@pytest.mark.parametrize("host", ["server", "site"])
def test_reading_stepping_a_knob_and_back(firefox, host, request):
    url = request.getfixturevalue(host).url
    passing = (NoSuchElementException, StaleElementException)
    wait = Wait(firefox, PATIENCE / 1000, ignored_exceptions=passing)

    def find(selector):
        return wait.until(
            lambda _: firefox.find_element(By.CSS_SELECTOR, selector), message=selector
        )

    def told(setting):
        wait.until(lambda _: firefox.execute_script(SETTLED, [setting]), message=setting)
        return find(".ol-headline").text

    firefox.navigate(f"{url}/")
    find("a[href*='article=']").click()
    firefox.execute_script("arguments[0].scrollIntoView()", [find(".ol-figure")])
    wait.until(lambda _: find(".ol-figure .ol-surface").rect["height"] > 100)
    assert find(".ol-article math").rect["height"] > 5

    firefox.navigate(f"{url}/nnpa")
    told("C=0.2&")
    find(".ol-headline").click()
    keys = firefox.actions.sequence("key", "keyboard")
    keys.send_keys(Keys.HOME + Keys.ARROW_RIGHT * 8).perform()
    before = told("C=0.2&")
    assert (find(".ol-player").get_attribute("data-frame"), before[:8]) == ("9", "Too high")
    find("[data-key=C] .ol-value").click()
    box = find("[data-key=C] [type=text]")
    box.send_keys("0.01", Keys.ENTER)
    assert told("C=0.01&") != before
    firefox.execute_script("history.back()")
    assert told("C=0.2&") == before
