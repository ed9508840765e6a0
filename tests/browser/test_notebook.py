"""`olviz.show` in a real JupyterLab."""

import os
import subprocess
import sys
from contextlib import suppress

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, Visitor, free_port, wait_for

LEARNER = """
class Mine(olviz.CustomLearner):
    def start(self, shape):
        return {"w": np.zeros(shape)}

    def update(self, state, x, y, g, t):
        state.w -= RATE * g * x

second = olviz.show("regret", stream=stream, learners=[Mine()], panels="picture,theorem")
second"""
CELLS = [
    "import numpy as np, olviz\nRATE = 0.1\nstream = olviz.generate('binary', rounds=80)",
    "first = olviz.show('/projection')\nfirst",
    "third = olviz.show('/nnpa?frame=9')\nthird",
    LEARNER,
    "print('link', third.link, 'C', third.runs[0].trace.learner.C)",
]


@pytest.fixture
def lab(browser, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "lab.ipynb")
    port = free_port()
    flags = ["--allow-root", "--no-browser", f"--port={port}", "--IdentityProvider.token=test"]
    flags += [
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    flags += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), str(tmp_path))
    command = [sys.executable, "-m", "jupyterlab", *flags]
    server = subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders)
    visitor = Visitor(browser, f"http://localhost:{port}")
    try:
        wait_for(server, visitor.url, "/api")
        visitor.page.goto(f"{visitor.url}/doc/tree/lab.ipynb?token=test")
        expect(visitor.page.get_by_text("| Idle")).to_be_visible(timeout=PATIENCE)
        yield visitor
    finally:
        visitor.context.close()
        for process in [*psutil.Process(server.pid).children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


def command(lab, name, **arguments):
    lab.page.evaluate(
        "(given) => jupyterapp.commands.execute(...given).then(() => 0)", [name, arguments]
    )


def run(lab, cell, source=None):
    """Run one cell, and give its output."""
    choose = """([n, source]) => {
        document.activeElement.blur();
        const notebook = jupyterapp.shell.currentWidget.content;
        notebook.activeCellIndex = n;
        if (source) notebook.activeCell.model.sharedModel.setSource(source);
    }"""
    lab.page.evaluate(choose, [cell, source])
    command(lab, "notebook:run-cell")
    return lab.page.locator(f'.jp-Cell[data-windowed-list-index="{cell}"] .jp-OutputArea')


def test_several_widgets_live_side_by_side(lab):
    page = lab.page
    run(lab, 0)
    board = run(lab, 1).locator(".ol-player")
    handle = board.locator(".ol-handle[data-action=w]")
    handle.scroll_into_view_if_needed()
    query = lab.settle().player.get_attribute("data-query")
    x, y = lab.grab(handle)
    page.mouse.move(x - 30, y - 20, steps=3)
    page.mouse.up()
    expect(board).not_to_have_attribute("data-query", query)

    rounds = run(lab.settle(), 2).locator(".ol-player")
    expect(rounds).to_have_attribute("data-frame", "9")
    place = board.get_attribute("data-frame")
    rounds.locator(".ol-headline").click()
    lab.press("ArrowRight", "ArrowRight", "b", "a", "d", "d", "m")  # Jupyter's, but for the arrows
    expect(rounds).to_have_attribute("data-frame", "11")
    assert board.get_attribute("data-frame") == place
    kinds = "jupyterapp.shell.currentWidget.content.widgets.map(({ model }) => model.type)"
    assert page.evaluate(kinds) == ["code"] * len(CELLS)
    rounds.locator("[data-key=C] .ol-value").click()
    page.keyboard.type("0.05\n")
    lab.settle()
    printed = run(lab, 4)
    expect(printed).to_contain_text("frame=11")
    expect(printed).to_contain_text("C 0.05")

    headline = run(lab, 3).locator(".ol-headline")
    expect(headline).to_contain_text("By round 80")
    told = lab.settle().page.locator(".ol-player").last.inner_text()
    assert "Mine" in told
    run(lab, 0, "RATE = 3.0")
    expect(run(lab, 3).locator(".ol-headline")).to_contain_text("By round 80")
    assert lab.settle().page.locator(".ol-player").last.inner_text() != told

    expect(rounds).to_have_attribute("data-theme", "light")
    command(lab, "apputils:change-theme", theme="JupyterLab Dark")
    expect(rounds).to_have_attribute("data-theme", "dark")
    assert lab.faults == []
