"""The visit's host in a web worker. `player/web/site-worker.js` calls it."""

import json
import pickle
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from olviz.errors import InputError
from olviz.hosts.site.editor import Editor
from olviz.hosts.site.records import name_of
from olviz.kit.context import GET_THE_APP, Upload
from olviz.progress import stoppable
from olviz.registry import load_learners
from olviz.visit.respond import respond
from olviz.visit.visit import Visit

MOST_SECONDS = 60.0
_TICK, _TRIAL = 0.1, 4.0
"""Seconds between signs of life, and before the pace of a stage of work is trusted."""
_ROOT = Path(__file__).parents[3]


class Abandoned(BaseException):
    """A newer action has taken this one's place."""


class TooSlow(BaseException):
    """It is no Exception, so that no page leaves one learner out and goes on with the others."""


class Browser:
    def __init__(
        self, learners: Sequence[str], computed: Sequence[str], fetch: Callable[[str], Any]
    ) -> None:
        """`fetch` gives the bytes of one of the site's files, or None if it is missing."""
        for file in learners:
            load_learners(_ROOT / file)
        self._files, self._fetch = set(computed), fetch
        self._ready: dict[str, Any] = {}
        lent = pickle.loads((_ROOT / "own/files.pickle").read_bytes())
        self.editor = Editor()
        self.visit = Visit(*lent, computed=self._shipped, code=self.editor)

    def run(self, code: str, assignment: str) -> None:
        """The visitor has pressed Run."""
        self.editor.run(code, assignment)

    def add_file(self, name: str, content: Any) -> str:
        """Keep a file that the visitor has chosen. The result is how a link names it."""
        upload = Upload(name, content.to_bytes())  # from a JavaScript ArrayBuffer
        self.visit.files.add(upload)
        return upload.reference

    def _shipped(self, link: str) -> Any:
        """What the site has computed beforehand for a link, or None."""
        file = f"records/{name_of(link)}.pickle"
        if file in self._files and file not in self._ready:
            if not (content := self._fetch(file)):
                raise InputError("A file of this site could not be fetched.")
            self._ready[file] = pickle.loads(bytes(content))
        return self._ready.get(file)

    def answer(self, text: str, tell: Callable[[str], None], wanted: Callable[[], bool]) -> str:
        """The answer as JSON, or nothing if it stopped being `wanted`."""
        message, watch = json.loads(text), Watch(wanted)
        watch.tell = lambda share, words: tell(
            json.dumps({"id": message["id"], "share": share, "words": words})
        )
        try:
            with stoppable(watch.check):
                return respond(self.visit, message, watch.progress)
        except Abandoned:
            return ""
        except TooSlow:
            error = (
                "In a browser this would take more than a minute. Use fewer rounds or learners. "
                f"{GET_THE_APP}"
            )
            return json.dumps({"id": message["id"], "error": error})


class Watch:
    """It reports progress, and stops work that is no longer wanted or would take too long."""

    def __init__(
        self, wanted: Callable[[], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.wanted, self.clock = wanted, clock
        self.tell: Callable[[float, str], None] = lambda share, words: None
        self.began = self.told = self.stage = clock()
        self.share, self.words = 0.0, ""

    def progress(self, share: float, words: str) -> None:
        if share < self.share or not self.words:
            self.stage = self.clock()
        self.share, self.words = float(share), words
        spent = self.clock() - self.stage
        if spent > _TRIAL and share and spent / share > 1.5 * MOST_SECONDS:
            raise TooSlow
        self.check()

    def check(self) -> None:
        if (now := self.clock()) < self.told + _TICK:
            return
        self.told = now
        if not self.wanted():
            raise Abandoned
        if now > self.began + MOST_SECONDS:
            raise TooSlow
        self.tell(self.share, self.words)
