"""One visitor's conversation with olviz.

    (link, the visitor's files, events)  →  (link, controls, scene, notices, downloads)

The link is the whole state of the page, so a request that was lost can simply be sent again.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from olviz import memory
from olviz.course.stops import stops
from olviz.errors import InputError
from olviz.kit.context import Context, Upload
from olviz.kit.exports import downloads
from olviz.kit.followed import FollowedFiles
from olviz.kit.location import Location, read_link
from olviz.kit.own_code import OwnCode
from olviz.kit.view import Event, Shown, source_of
from olviz.progress import Progress, silent
from olviz.visit import notices
from olviz.visit.controls import controls, stream_name, tab_buttons
from olviz.visit.events import ANYWHERE, CHANGES, changes_asked, follow, place_for_file
from olviz.visit.files import Files
from olviz.visit.lessons import locate, stop_of
from olviz.visit.messages import Notice, Reply
from olviz.visit.remembered import Remembered

_MOST_REFUSALS = 3


@dataclass
class _Path:
    """Where a request's events have led so far. `Reply` explains the trail."""

    location: Location
    moved: bool
    """Whether the player must go to the location's place."""
    trail: list[str | None] = field(default_factory=list)
    refusals: list[Notice] = field(default_factory=list)


class Visit:
    """The one owner of a visitor's state. Hosts only carry its messages."""

    def __init__(
        self,
        *lent: Upload,
        computed: Callable[[str], Any] = lambda link: None,
        code: OwnCode | None = None,
    ) -> None:
        """A host may lend it files and `code`, and have scenes `computed` (see `Context`)."""
        self.code = code or FollowedFiles()
        self.files, self.remembered, self._computed = Files(lent), Remembered(), computed

    def answer(self, link: str, events: Sequence[Event] = (), progress: Progress = silent) -> Reply:
        """Follow the events in order from the link, and show where they lead."""
        self.code.refresh()
        location, remarks = locate(link)
        remarks += self.code.remarks(link)
        if not (events or location.lesson):
            self.remembered.note(location, made=False)
        with memory.work(progress):
            path = _Path(location, moved=not events)
            for event in events:
                self._take(path, event, progress)
            return self._reply(path, remarks, progress)

    def for_a_figure(self) -> "Visit":
        """A visit for an article's figure: it has the same files, and changes nothing here."""
        return Visit(*self.files.all, computed=self._computed, code=self.code)

    def download(self, link: str, file_name: str, progress: Progress = silent) -> bytes:
        self.code.refresh()
        location = locate(link)[0]
        context = replace(self.context(location, progress), computed=lambda link: None)
        with memory.work(progress):
            shown = location.show_in(context)
            if shown.scene.frames and not location.place.get("frame"):
                location = location.placed(frame=shown.scene.frames.start)
                shown = location.show_in(context)  # a download may depend on the frame on show
            for download in downloads(location, shown, context):
                if download.file_name == file_name:
                    return download.content()
        raise InputError(f"This view has no file called “{file_name[:60]}” to take away.")

    def context(self, location: Location, progress: Progress = silent) -> Context:
        frame = max(location.place.get("frame", 1), 1)
        return Context(self.files.all, frame, progress, self._computed, code=self.code)

    def _take(self, path: _Path, event: Event, progress: Progress) -> None:
        """Add an event to the path."""
        if path.moved:  # the event happened on a scene that is gone, so its frame means nothing
            place = path.location.place
            event = replace(event, frame=place.get("frame", 0), step=place.get("step", 0))
        before = path.location.placed(frame=event.frame, step=event.step)
        after = self._follow(before, event, progress)
        if isinstance(after, Notice):
            path.refusals.append(after)
            after = before
        path.location = after
        path.moved |= after.place is not before.place
        path.trail.append(before.link if after.entry != before.entry else None)

    def _follow(self, location: Location, event: Event, progress: Progress) -> Location | Notice:
        """Where an event leads, or the reason why it leads nowhere."""
        if event.name not in ANYWHERE and event.page != location.page.address:
            return location  # such as the second of two quick clicks on a way out of the page
        start = place_for_file(location) if event.name == "upload" else location
        asked = event
        try:
            if event.name in CHANGES:
                changes = changes_asked(start.view, event, self.files, self.remembered)
                asked = replace(event, name="set", fields=changes)
            with memory.work(progress):
                new = follow(start, asked, self.context(start, progress), self.remembered)
            if event.name == "page":  # a remembered view may hold a learner's earlier code
                new = replace(new, view=read_link(new.link)[0].view)
        except Exception as error:
            tried = asked.fields if asked.name == "set" else {}
            return notices.refusal(location, event, tried, notices.explained(error, location.link))
        if not new.lesson and event.name not in ("page", "lesson", "fetch"):
            own = event.name != "link" and new.page.address == event.page
            self.remembered.note(new, made=own)
        return new

    def _reply(self, path: _Path, remarks: list[str], progress: Progress) -> Reply:
        location = path.location
        context = self.context(location, progress)
        shown, problems = self._show(location, context)
        scene = shown.scene if shown else None
        settings, stream = [], None
        with suppress(InputError), memory.work(progress):
            settings = controls(location, scene, context, self.files, self.remembered)
            stream = stream_name(location, context)
        remarks = [*remarks, *self.files.take_notices(), *(shown.notices if shown else ())]
        if text := " ".join(dict.fromkeys(remarks)):
            problems.append(Notice(text))
        offered = downloads(location, shown, context) if shown else []
        return Reply(
            page=location.entry,
            place=location.place if path.moved else None,
            trail=path.trail,
            title=location.page.question,
            menu=location.page.menu,
            tabs=tab_buttons(location),
            stream=stream,
            scene=scene,
            controls=settings,
            notices=[*path.refusals[-_MOST_REFUSALS:], *problems],
            downloads=[(download.file_name, download.label) for download in offered],
        )

    def _show(self, location: Location, context: Context) -> tuple[Shown | None, list[Notice]]:
        """The scene, or the reasons why there is none."""
        stop = stop_of(location)
        try:
            with memory.work(context.progress):
                if source := source_of(location.view):
                    source.check(context)
                    self.files.note_reading(source)
                shown = location.show_in(context)
        except Exception as error:
            problem = notices.problem(location, notices.explained(error, location.link))
            stuck = [Notice(f"The lesson cannot go on ({stop.where}).")] if stop else []
            return None, [problem, *stuck]
        if stop:
            # Turns are relative, so that two quick presses of a clicker turn two pages.
            way = stops(stop.lesson)
            back = "" if stop == way[0] else "back"
            onward = "" if stop == way[-1] else "onward"
            shown = replace(shown, scene=stop.guided(shown.scene, back, onward, "leave"))
        return shown, []
