"""The code, the verdict and the check's whole report, with links that take a learner further."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from olviz.engine.learner import Learner
from olviz.kit.context import Choices, Context
from olviz.kit.fields import Lineup
from olviz.kit.glossary import COMMON, PASSIVE_AGGRESSIVE, Glossary, for_learners
from olviz.kit.location import link_to
from olviz.kit.page import page_at
from olviz.kit.source import StreamSettings
from olviz.kit.view import Download, Shown, StreamView, View
from olviz.parameters import Choice, Words, parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Panel, Row, Scene, Text
from olviz.player.typeset import pseudocode
from olviz.printed.assignments import ASSIGNMENTS, BLANK_STARTER
from olviz.views.write import words
from olviz.views.write.attempt import Attempt, attempt_at, candidates

TITLES = {key: task.title for key, task in ASSIGNMENTS.items()} | {"own": "A rule of your own"}
OTHER_PAGES = {
    "regret": "Its regret",
    "invariance": "Its invariance",
    "adversary": "Play against it",
}
_ROUNDS = 100
"""Of the streams on those pages. A learner in plain Python is slow, above all in a browser."""


class Findings(NamedTuple):
    """What a check found, as panels."""

    main: Panel
    frames: Frames | None = None
    table: str = ""
    """Markup to show beside the pseudocode."""


@dataclass(frozen=True, kw_only=True)
class Report(View):
    """The `findings` above the pseudocode, and the code beside them."""

    assignment: str = parameter("scinol2", Choice(label="assignment", options=TITLES, main=True))
    name: str = parameter("", Words(label="class or function to check", most=200, main=True))

    restart_when = ("assignment", "name")

    def findings(self, attempt: Attempt | None) -> Findings:
        nothing = m.paragraph("The report appears here once there is code to check.")
        return Findings(Text(words.report(attempt.result) if attempt else nothing))

    def compute(self, context: Context) -> Shown:
        attempt = attempt_at(self.assignment, context.code.codes(self.assignment), self.name)
        written_in = context.code.written_in
        if attempt:
            headline = words.verdict(attempt.result)
        else:
            headline = words.invitation(self.assignment, written_in)
        found, frames, table = self.findings(attempt)
        below: Panel = self._pseudocode(attempt)
        if table:
            below = Row([replace(below, size=1), Text(table, name="variables")], size=0)
        left = Column([replace(found, name="findings"), below], size=1.2)
        scene = Scene(
            headline=headline,
            stage=Row([left, self._code(attempt, written_in)]),
            buttons=self._other_pages(attempt) if attempt else "",
            frames=frames,
        )
        notices = []
        if attempt and isinstance(attempt.rule, Learner) and attempt.code.not_offered:
            notices.append(f"Other pages cannot show your learner. {attempt.code.not_offered}")
        starter = Download("The starter", "mine.py", self.starter.encode)
        return Shown(scene, notices, downloads=[starter])

    def choices(self, context: Context) -> Choices:
        names = candidates(context.code.codes(self.assignment), self.assignment)
        return {"name": {name: name for name in names} if len(names) > 1 else {}}

    @property
    def starter(self) -> str:
        task = ASSIGNMENTS.get(self.assignment)
        return task.starter if task else BLANK_STARTER

    @property
    def reference(self) -> Learner | None:
        """The built-in learner to equal, if the assignment is one."""
        task = ASSIGNMENTS.get(self.assignment)
        return task.reference if task and isinstance(task.reference, Learner) else None

    @property
    def glossary(self) -> Glossary:
        if self.assignment == "pivots":
            return COMMON | PASSIVE_AGGRESSIVE
        return for_learners([self.reference] if self.reference else [])

    def _code(self, attempt: Attempt | None, written_in: str) -> Text:
        text, line = (attempt.code.text, attempt.error_line) if attempt else (self.starter, 0)
        listing = words.listing(text, line)
        if written_in == "editor":  # editor.js puts an editor in the listing's place
            return Text(
                f'<ol-editor data-assignment="{self.assignment}" data-line="{line}" '
                f'data-starter="{m.escape(self.starter)}">{listing}</ol-editor>',
                name="code",
            )
        url = f"data:text/x-python;charset=utf-8,{quote(self.starter)}"
        download = f'<a download="mine.py" href="{url}">Download the starter</a>'
        file = f"{m.escape(Path(attempt.code.file).name)} · " if attempt else ""
        return Text(listing, file + download, name="code")

    def _pseudocode(self, attempt: Attempt | None) -> Text:
        if not (task := ASSIGNMENTS.get(self.assignment)):
            return Text(words.CLAIMS, "What is tested", name="pseudocode", size=0)
        blamed = attempt.result.lines if attempt else ()
        lines = ((line, "at" if n in blamed else "") for n, line in enumerate(task.pseudocode, 1))
        # The padding is room for a tall last line.
        listed = f'<div style="padding-bottom:0.3em">{pseudocode(lines)}</div>'
        return Text(listed, task.title, name="pseudocode", size=0)

    def _other_pages(self, attempt: Attempt) -> str:
        """Links that take a learner which runs to other pages."""
        mine = attempt.rule
        if not isinstance(mine, Learner) or attempt.result.code_line or attempt.code.not_offered:
            return ""
        links = {label: self._link(address, mine) for address, label in OTHER_PAGES.items()}
        return " · ".join(m.link(label, link) for label, link in links.items() if link)

    def _link(self, address: str, mine: Learner) -> str:
        """A page with this learner, beside the reference if it shows several. Empty if it can't."""
        view = page_at(address).tabs[0].view
        for field, spec in view.specs().items():
            if isinstance(spec, Lineup) and mine.key in spec.options:
                beside = [self.reference] if self.reference and not spec.single else []
                settings: dict[str, Any] = {field: (mine, *beside)}
                if isinstance(view, StreamView):
                    suits = mine.signed and mine.learns("binary")
                    stream = view.stream if suits else StreamSettings(stream="nonnegative")
                    settings["stream"] = replace(stream, rounds=_ROUNDS)
                if "moves" in view.specs():  # a new game, since the example's may not suit it
                    settings["moves"] = ()
                return link_to(address, **settings)
        return ""
