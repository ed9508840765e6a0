"""The visit's host in a notebook. Messages travel on the widget's own channel to the kernel."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import anywidget
import traitlets

from olviz.engine.trace import Trace
from olviz.hosts.notebook.opening import Opening, offering
from olviz.hosts.shell import menu
from olviz.player.assets import WEB, plotly_copy
from olviz.player.export import style_sheet
from olviz.theory.regret import Report
from olviz.visit.lessons import locate
from olviz.visit.respond import respond
from olviz.visit.visit import Visit

_TICK = 0.2


class Page(anywidget.AnyWidget):
    """A page in a cell. `link` is where it now stands, and can be set."""

    _esm = (WEB / "notebook-loader.js").read_text(encoding="utf-8")
    link = traitlets.Unicode().tag(sync=True)

    def __init__(self, opening: Opening) -> None:
        super().__init__(link=opening.link)
        self._visit, self._learners = Visit(*opening.files, code=opening.code), opening.learners
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"<olviz page {self.link.partition('?')[0]}>"

    @property
    def runs(self) -> Sequence[Trace | Report]:
        """The runs on show: reports, or traces where the page measures no regret."""
        with offering(self._learners):
            location = locate(self.link)[0]
            return list(replace(location, panels="all").show(*self._visit.files.all).runs)

    def _receive(self, _: object, message: Mapping[str, Any], buffers: object) -> None:
        if wanted := message.get("wanted"):
            self.send({"id": message["id"], **(_player() if wanted == "player" else _plotly())})
            return
        told = time.monotonic()

        def progress(share: float, words: str) -> None:
            nonlocal told
            if time.monotonic() > told + _TICK:
                told = time.monotonic()
                self.send(
                    {
                        "answer": json.dumps({"id": message["id"], "share": share, "words": words}),
                        "view": message.get("view"),
                    }
                )

        with offering(self._learners):
            self.send(
                {"answer": respond(self._visit, message, progress), "view": message.get("view")}
            )


def _player() -> dict[str, Any]:
    """The browser asks for the player's code once, so that no saved notebook holds a copy."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in WEB.glob("*.js")}
    modules = {name: re.sub(r"/\*\* @import .*", "", code) for name, code in sources.items()}
    return {"modules": modules, "css": style_sheet(), "menu": menu()}


def _plotly() -> dict[str, str]:
    return {"code": plotly_copy()}
