"""A real olviz server, and Chromium looking at it. The benchmarks use these too."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from olviz.kit.page import page_at
from tests.browser.measure import MEASURE, Measures

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE = 90_000
"""Milliseconds. The first run compiles, perhaps on a busy machine."""
expect.set_options(timeout=PATIENCE / 3)
REVEAL = """(control) => {
    const drawer = control.closest(".ol-drawer[hidden]")?.dataset.drawer;
    if (drawer) control.closest(".ol-shell").querySelector(`button[data-drawer=${drawer}]`).click();
    const fold = control.closest(".ol-fold");
    if (fold) fold.open = true;
    if (control.hidden) control.parentNode.querySelector(".ol-value")?.click();
}"""


def sweep_but(quick, cases):
    """A test's cases, all marked as a sweep except for the `quick` one."""
    assert quick in cases
    return [pytest.param(case, marks=() if case == quick else pytest.mark.sweep) for case in cases]


def find_chromium():
    names = (os.environ.get("OLVIZ_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, port=None, command=(sys.executable, "-m", "olviz"), path="", **popen):
    """Run the olviz command. Yield the process, with its `url`, and its output in `log`."""
    port = port or free_port()
    with tempfile.TemporaryFile("w+") as log:
        flags = ["--no-browser", "--port", str(port), *arguments]
        process = subprocess.Popen([*command, *flags], stdout=log, stderr=log, **popen)
        process.url, process.log = f"http://localhost:{port}{path}", log
        try:
            wait_for(process, process.url)
            yield process
        except TimeoutError as error:
            log.seek(0)
            error.add_note(log.read())
            raise
        finally:
            process.kill()
            process.wait()


@contextmanager
def streamlit_serving(script, **popen):
    """The same for `streamlit run`."""
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true", "--logger.level=error"]
    command = [sys.executable, "-m", "streamlit", "run", script, *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **popen) as process:
        process.url = f"http://localhost:{port}"
        try:
            wait_for(process, process.url)
            yield process
        finally:
            process.kill()


@contextmanager
def hosting(folder):
    """A plain file server, with the folder under a sub-path. It lists what it was `asked` for."""

    class Files(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder.parent)

        def log_message(self, *_):
            server.asked.append(Path(self.translate_path(self.path)))

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.url, server.asked = f"http://localhost:{server.server_port}/{folder.name}", []
        server.handle_error = lambda *_: None  # a page that is left drops its downloads
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def wait_for(process, url, sign_of_life="/_stcore/health"):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE / 1000
    while time.monotonic() < deadline and not (process and process.poll() is not None):
        try:
            return direct.open(url + sign_of_life, timeout=5).close()
        except OSError:
            time.sleep(0.05)
    raise TimeoutError(f"No server answered at {url}.")


@contextmanager
def launched_chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    options = {"executable_path": find_chromium(), "args": [*quiet, "--disable-gpu"]}
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser


def _number(text):
    return float(text.replace("−", "-").replace(",", "").strip("()%"))


class Visitor:
    """One person at a 1366 × 768 projector. It notes script errors and requests to other hosts."""

    def __init__(self, browser, url, **options):
        self.url, self.faults = url, []
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("request", self._note)
        self.player = self.page.locator(".ol-player").first
        self.headline = self.page.locator(".ol-headline")
        self.alert = self.page.locator(".ol-notice[role=alert]")
        self.notice = self.page.locator(".ol-notice[role=status]")
        self.menu = self.page.locator(".ol-nav").first
        self.drawers = self.sidebar = self.page.locator(".ol-drawers")

    def _note(self, request):
        parts = urlsplit(request.url)
        if parts.scheme.startswith("http") and parts.hostname not in ("localhost", "127.0.0.1"):
            self.faults.append(f"request to {request.url}")

    def open(self, link):
        self.page.goto(self.url + link)
        return self.settle()

    def settle(self):
        """Wait until the server has answered and every chart is drawn, or an error is shown."""
        self.page.wait_for_function(
            """() => !document.querySelector(
                    "[data-test-script-state=running], .ol-asking, .ol-player[aria-busy=true]")
                && document.querySelector(
                    ".ol-player[aria-busy=false]:not(.ol-waiting), .ol-notice[role=alert]")"""
        )
        return self

    def wait_for_setting(self, key, value):
        """Wait until the scene on show is one whose link has this value."""
        self.page.wait_for_function(
            """([key, value]) => new URLSearchParams(
                document.querySelector(".ol-player")?.dataset.query).get(key) === value""",
            arg=[key, value],
        )
        return self.settle()

    def follow(self, link):
        """On the static site: go to a link as Back would, without loading the page again."""
        path, mark, query = link.partition("?")
        go = "url => { history.pushState(null, '', url); dispatchEvent(new Event('popstate')); }"
        self.page.evaluate(go, f"{self.url}{path.rstrip('/')}/{mark}{query}")
        return self.settle()

    def figures(self):
        """Scroll through an article, and yield each figure once it is drawn."""
        for figure in self.page.locator(".ol-figure").all():
            figure.scroll_into_view_if_needed()
            expect(figure.locator(".ol-player .ol-surface").first).to_be_attached()
            self.settle()
            yield figure

    def wait_for_python(self):
        """On the static site."""
        expect(self.page.locator("html")).to_have_attribute(
            "data-python", "ready", timeout=PATIENCE
        )
        return self.settle()

    def grab(self, locator, across=0.5):
        """Press the mouse on an element, and say where."""
        box = locator.bounding_box()
        x, y = box["x"] + across * box["width"], box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        return x, y

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def reveal(self, controls):
        """The first of these that is in sight. If none is, open the drawer or fold around one."""
        controls.first.wait_for(state="attached")
        if not controls.locator("visible=true").count():
            controls.first.evaluate(REVEAL)
        return controls.locator("visible=true").first

    def drawer(self, name):
        """Open the drawer "stream", "settings" or "share"."""
        return self.reveal(self.page.locator(f".ol-drawer[data-drawer={name}]"))

    def click(self, name):
        named = self.page.get_by_role("button", name=name, exact=True)
        # A hidden button has no accessible name, so one in a drawer is found by its words.
        tucked = self.drawers.locator(f"button:text-is({json.dumps(name, ensure_ascii=False)})")
        self.reveal(named.or_(tucked).or_(self.drawers.get_by_label(name, exact=True))).click()

    def choose(self, label, option):
        """Pick from a list, wherever it is."""
        select = self.reveal(self.page.get_by_label(label).and_(self.page.locator("select")))
        found = select.locator("option").filter(has_text=re.compile(f"^{re.escape(option)}"))
        select.select_option(found.first.get_attribute("value"))

    def type(self, label, text):
        boxes = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        box = self.reveal(boxes)
        box.fill(str(text))
        box.press("Enter")

    def unfold(self, section):
        self.reveal(self.drawers.locator("summary", has_text=section)).evaluate(REVEAL)

    def tab(self, label):
        self.page.locator(".ol-tabs").get_by_role("button", name=label, exact=True).click()
        return self.settle()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def drop(self, name, text):
        """Drop a file on the page, as from a file manager."""
        files = self.page.evaluate_handle(
            """([name, text]) => {
                const files = new DataTransfer();
                files.items.add(new File([text], name));
                return files;
            }""",
            [name, text],
        )
        for kind in ("dragover", "drop"):
            self.page.dispatch_event(".ol-shell > main", kind, {"dataTransfer": files})

    def go_to(self, address):
        """Open a page from the menu."""
        page = page_at(address)
        if (folded := self.menu.get_by_role("button", name="Menu")).count():
            folded.click()
        for name in filter(None, [page.section, page.menu]):
            self.menu.get_by_text(name, exact=True).locator("visible=true").last.click()

    def download(self, button):
        with self.page.expect_download() as started:
            self.reveal(button).click()
        return started.value.path().read_bytes()

    def barriers(self):
        """What axe-core finds serious in our own markup."""
        if not AXE.is_file():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm install`")
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run('.ol-shell')")["violations"]
        return [
            (rule["id"], node["html"][:200], node["failureSummary"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]

    @property
    def frame(self):
        return int(self.player.get_attribute("data-frame"))

    @property
    def address(self):
        """The address bar's parameters, once the player has written them."""
        # A timer of the page's own fires after the player's, however busy the machine is.
        later = "new Promise((done) => setTimeout(() => done(location.href), 250))"
        return dict(parse_qsl(urlsplit(self.page.evaluate(later)).query))

    def slot(self, name):
        """The number that the page shows in a slot."""
        text = self.page.locator(f'[data-slot="{name}"]').locator("visible=true").first.inner_text()
        return _number(text)

    def label(self, name):
        """The number that follows a name at the end of a curve."""
        labels = self.page.locator(".ol-stage .ol-overlay text:not(.ol-earlier *)")
        found = labels.filter(has_text=re.compile(rf"^{re.escape(name)} −?\d"))
        return _number(found.locator("visible=true").first.text_content().split()[-1])

    def redrawn(self):
        """Wait until the pictures have followed a change of size, which takes two frames."""
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        return self.settle()

    def measure(self):
        return Measures(**self.settle().page.evaluate(MEASURE))

    def clipped(self):
        """The panels of the stage that do not fit the window, or that need to scroll."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll(".ol-stage .ol-panel")].filter((panel) =>
                !panel.closest("[hidden]") && (
                    panel.getBoundingClientRect().bottom > innerHeight + 1
                    || (panel.matches(".ol-text") && panel.scrollHeight > panel.clientHeight + 2))
            ).map((panel) => panel.innerText.slice(0, 40))"""
        )
