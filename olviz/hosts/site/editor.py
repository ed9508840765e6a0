"""Code that a visitor types on the static site. It runs in their own browser, and nowhere else."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from olviz.checking.definitions import not_loaded
from olviz.checking.loading import execute
from olviz.checking.student_code import CodeError
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.kit.fields import ONLY_ON_REQUEST
from olviz.kit.link import split_link
from olviz.kit.own_code import Code, OwnCode, code_from
from olviz.registry import LEARNERS, offer

FILE = "mine.py"


class Editor(OwnCode):
    """What was last run in the editor (`player/web/editor.js`)."""

    written_in = "editor"

    def __init__(self) -> None:
        self._last: dict[str, Code] = {}
        self.offered: list[type[Learner]] = []
        """Its learners that other pages can show."""

    def run(self, text: str, assignment: str) -> None:
        """Execute and check the code. It takes the place of whatever was run before."""
        if sys.platform != "emscripten":
            raise InputError("Typed code runs only in its author's browser.")
        offer([], replacing=self.offered)
        self._last, self.offered, version = {}, [], uuid4().hex
        try:
            code = code_from(execute(text, FILE), version, FILE, text)
        except CodeError as error:
            code = Code(version, FILE, text, failure=not_loaded(error))
        # Check now, while Stop can end it. The page then finds the results in the cache.
        results = [(rule, code.checked(rule, assignment)) for rule in code.rules_for(assignment)]
        running = [
            type(one)
            for one, result in results
            if isinstance(one, Learner) and not result.code_line
        ]
        try:
            offer(running, replacing=())
            ONLY_ON_REQUEST.update(running)
            self.offered = running
        except InputError as error:
            code = replace(code, not_offered=str(error))
        self._last = {assignment: code}

    def codes(self, assignment: str) -> Sequence[Code]:
        return [self._last[assignment]] if assignment in self._last else []

    def remarks(self, link: str) -> list[str]:
        params = split_link(link)[1]
        named = f"{params.get('learners', '')} {params.get('learner', '')}"
        if set(named.lower().replace(",", " ").split()) <= set(LEARNERS):
            return []
        return ["If it names a learner of yours, press Run on the page “Write it yourself” first."]
