"""The static site on servers that are set up wrongly, and under a rebuild."""

import re
from contextlib import contextmanager
from fnmatch import fnmatch
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, Visitor, hosting

pytestmark = pytest.mark.deployed


@contextmanager
def visiting(browser, folder, *, missing="", types=None, fallback=False):
    """A visitor of a server that lacks some files, or gives some the wrong type."""
    with hosting(folder) as server:

        class Faulty(server.RequestHandlerClass):
            def guess_type(self, path):
                return (types or {}).get(path.rpartition(".")[2]) or super().guess_type(path)

            def translate_path(self, path):
                if fnmatch(urlsplit(path).path, missing):
                    return str(folder / ("index.html" if fallback else "nothing"))
                return super().translate_path(path)

        server.RequestHandlerClass = Faulty
        visitor = Visitor(browser, server.url)
        visitor.fault = visitor.page.locator("#ol-fault")
        yield visitor
        visitor.context.close()


def test_the_types_of_all_but_scripts_and_styles_do_not_matter(browser, site):
    types = dict.fromkeys(("wasm", "mjs", "json", "zip", "woff2", "pickle", "bin"), "text/plain")
    with visiting(browser, site.folder, types=types) as visitor:
        methods = set()
        visitor.page.on("request", lambda request: methods.add(request.method))
        visitor.open("/write/").wait_for_python().choose("assignment", "KT")
        visitor.wait_for_setting("assignment", "kt")
        assert (visitor.fault.count(), visitor.faults) == (0, [])
        assert methods == {"GET"}  # nothing went looking for a fault


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"types": {"js": "text/plain"}}, r"\.js as text/plain.*\.js files to text/javascript"),
        ({"types": {"css": "text/plain"}}, r"\.css as text/plain.*\.css files to text/css"),
        ({"missing": "*/playhead.js"}, r"lacks its file olviz-\w+/playhead\.js .*404.*copy"),
        ({"missing": "*/site.json"}, r"lacks its file olviz-\w+/site\.json"),
        ({"missing": "*/text.css"}, r"lacks its file olviz-\w+/text\.css"),
        ({"missing": "*/records/*"}, r"lacks its file olviz-\w+/records/\w+\.json"),
        ({"missing": "*/site-worker.js"}, r"lacks its file olviz-\w+/site-worker\.js"),
        ({"missing": "*/python_stdlib.zip"}, r"lacks its file python-\w+/python_stdlib\.zip"),
        ({"missing": "*.wasm", "fallback": True}, r"pyodide\.asm\.wasm .*answers with a web page"),
    ],
    ids=lambda given: (
        str(*given.values())[:24] if isinstance(given, dict) and len(given) == 1 else ""
    ),
)
def test_a_fault_of_the_server_is_named_with_its_remedy(browser, site, fault, words):
    with visiting(browser, site.folder, **fault) as visitor:
        visitor.page.goto(f"{visitor.url}/write/")
        expect(visitor.fault).to_contain_text(re.compile(words), timeout=PATIENCE)


def test_a_missing_data_set_is_named_and_python_goes_on(browser, site):
    with visiting(browser, site.folder, missing="*/wine_data.csv.bin") as visitor:
        visitor.open("/write/").wait_for_python().follow("/data?stream=wine")
        expect(visitor.fault).to_contain_text("data/wine_data.csv.bin")
        expect(visitor.wait_for_python().follow("/write?assignment=kt").headline).to_contain_text(
            "KT"
        )


def test_from_a_file_it_says_how_to_serve_it(browser, site):
    visitor = Visitor(browser, site.folder.as_uri())
    visitor.page.goto(f"{visitor.url}/index.html")
    expect(visitor.page.get_by_role("alert")).to_contain_text("python3 -m http.server")
    visitor.context.close()


def test_after_a_rebuild_a_tab_offers_a_reload_that_keeps_its_place(browser, site, tmp_path):
    (assets,) = site.folder.glob("olviz-*")
    (runtime,) = site.folder.glob("python-*")
    folder = tmp_path / "course"

    def build(name):
        """What a build changes: the name of its folder, and the pages that name it."""
        for page in site.folder.glob("**/index.html"):
            copy = folder / page.relative_to(site.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(page.read_bytes().replace(assets.name.encode(), name.encode()))
        for old in folder.glob("olviz-*"):
            old.unlink()
        (folder / name).symlink_to(assets)

    build("olviz-first")
    (folder / runtime.name).symlink_to(runtime)
    with visiting(browser, folder) as visitor:
        visitor.open("/write/").wait_for_python().page.get_by_label("Your code").fill("mine = 1")
        build("olviz-second")
        expect(visitor.follow("/write?assignment=kt").headline).to_contain_text("KT")
        assert visitor.fault.count() == 0  # it carries on for as long as it needs no new file

        visitor.follow("/scinol?stream=wine&frame=7")
        expect(visitor.fault).to_contain_text("This site has been updated.")
        visitor.fault.get_by_role("button", name="Reload").click()
        visitor.wait_for_setting("stream", "wine")
        assert (visitor.frame, visitor.fault.count()) == (7, 0)
        expect(visitor.follow("/write").page.get_by_label("Your code")).to_have_value("mine = 1")
