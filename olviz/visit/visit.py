"""One visitor's conversation with olviz.

    (link, the visitor's belongings, events)  →  (link, controls, scene, notices, downloads)

The link is the whole state of the page, so a request that was lost can simply be sent again.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from olviz import memory
from olviz.course.stops import stops
from olviz.errors import InputError
from olviz.kit.context import Changes, Context, Upload
from olviz.kit.exports import downloads
from olviz.kit.view import Event, Shown, StreamView
from olviz.player.picking import named_panels
from olviz.player.scene import Control, Scene, Text
from olviz.progress import Progress, silent
from olviz.visit import notices
from olviz.visit.belongings import Belongings
from olviz.visit.controls import controls
from olviz.visit.events import ANYWHERE, changes_asked, follow
from olviz.visit.messages import Notice, Remedy, Reply, StreamName, TabButton
from olviz.visit.spot import Spot, open_spot


class Visit:
    def __init__(self, *lent: Upload, computed: Callable[[str], Any] = lambda link: None) -> None:
        """A host may lend it files, and have some views `computed` already (see `Context`)."""
        self.belongings, self._computed = Belongings(lent), computed

    def answer(self, link: str, events: Sequence[Event] = (), progress: Progress = silent) -> Reply:
        """Follow the events in order from the link, and show where they lead."""
        spot, remarks = open_spot(link)
        if not (events or spot.stop):
            self.belongings.note(spot.view, made=False)
        moved, refusals, trail = not events, [], list[str | None]()
        for event in events:
            if moved:  # the event happened on a scene that is gone, so its frame means nothing
                frame, step = spot.place.get("frame", 0), spot.place.get("step", 0)
                event = replace(event, frame=frame, step=step)
            before = spot.placed(frame=event.frame, step=event.step)
            spot, refusal = self._follow(before, event, progress)
            moved |= spot.place is not before.place
            refusals += [refusal] if refusal else []
            trail.append(before.link if spot.page != before.page else None)

        shown, settings, found = self._show(spot, progress)
        remarks += [*self.belongings.news(), *(shown.notices if shown else ())]
        if text := " ".join(dict.fromkeys(remarks)):
            found.append(Notice(text))
        offered = downloads(spot.view, shown, self.context(spot)) if shown else []
        scene, tabs = _tabs(spot, shown.scene) if shown else (None, [])
        return Reply(
            tabs=tabs,
            stream=self._stream_name(spot),
            page=spot.page,
            place=spot.place if moved else None,
            trail=trail,
            title=spot.view.title,
            menu=spot.view.menu,
            scene=scene,
            controls=settings,
            notices=[*refusals[-3:], *found],
            downloads=[(download.file_name, download.label) for download in offered],
        )

    def _stream_name(self, spot: Spot) -> StreamName | None:
        view, context = spot.view, self.context(spot)
        if not (isinstance(view, StreamView) and view.uses_stream):
            return None
        with memory.work():
            removals = [
                Remedy(words, Event(name="set", fields=changes, page=view.address))
                for words, changes in view.stream.transforms(context)
            ]
            return StreamName(view.stream.name(context), removals)

    def aside(self) -> "Visit":
        """A visit for an article's figure: it has the same files, and changes nothing here."""
        return Visit(*self.belongings.uploads, computed=self._computed)

    def download(self, link: str, file_name: str, progress: Progress = silent) -> bytes:
        spot = open_spot(link)[0]
        context = self.context(spot, progress)
        with memory.work(progress):
            for download in downloads(spot.view, spot.view.show(context), context, spot.place):
                if download.file_name == file_name:
                    return download.content()
        raise InputError(f"This view has no file called “{file_name[:60]}” to take away.")

    def context(self, spot: Spot, progress: Progress = silent) -> Context:
        frame = max(spot.place.get("frame", 1), 1)
        return Context(self.belongings.uploads, frame, progress, self._computed)

    def _follow(self, spot: Spot, event: Event, progress: Progress) -> tuple[Spot, Notice | None]:
        if event.name not in ANYWHERE and event.page != spot.view.address:
            return spot, None  # such as the second of two quick clicks on a way out of the page
        mine = self.belongings
        changes: Changes = {}
        try:
            changes = changes_asked(spot.view, event, mine)
            with memory.work(progress):
                new = follow(spot, event, changes, self.context(spot, progress), mine)
        except Exception as error:
            why = notices.explained(error, spot.link)
            return spot, notices.refusal(spot.view, event, changes, why)
        if not new.stop and event.name not in ("page", "lesson", "fetch"):
            mine.note(new.view, made=event.name != "link" and new.view.address == event.page)
        return new, None

    def _show(
        self, spot: Spot, progress: Progress
    ) -> tuple[Shown | None, list[Control], list[Notice]]:
        view, context, mine = spot.view, self.context(spot, progress), self.belongings
        try:
            with memory.work(progress):
                view.check(context)
                mine.note_reading(view)
                shown = view.show(context)
                settings = controls(view, context, mine, _in_the_scene(shown.scene))
        except Exception as error:
            found = [notices.problem(view, notices.explained(error, spot.link))]
            if spot.stop:
                found.append(Notice(f"The lesson cannot go on ({spot.stop.where})."))
            with suppress(InputError), memory.work(progress):
                return None, controls(view, context, mine, ()), found
            return None, [], found
        if spot.stop:
            # Turns are relative, so that two quick presses of a clicker turn two pages.
            back = "" if spot.stop == stops(spot.stop.lesson)[0] else "back"
            shown = replace(shown, scene=spot.stop.guided(shown.scene, back, "onward", "leave"))
        return shown, settings, []


def _tabs(spot: Spot, scene: Scene) -> tuple[Scene, list[TabButton]]:
    found = re.compile(
        '<button type="button" data-action="(mode|topic)" value="(.*?)" aria-pressed="(.*?)">'
        "(.*?)</button>"
    )
    tabs = [
        TabButton(label, on == "true", Event(name=key, value=value, page=spot.view.address))
        for key, value, on, label in found.findall(scene.buttons)[:4]
    ]
    if spot.place.get("embed") and not spot.view.knobs:
        return replace(scene, buttons="", knobs=()), []
    return replace(scene, buttons=found.sub("", scene.buttons)), tabs


def _in_the_scene(scene: Scene) -> set[str]:
    """The settings that have a knob, or a set of buttons on the stage."""
    texts = (panel.html for panel in named_panels(scene.stage) if isinstance(panel, Text))
    tabs = re.findall(r'data-action="(\w+)" value="[^"]*" aria-pressed', "".join(texts))
    return {*tabs, *(knob.key for knob in scene.knobs)}
